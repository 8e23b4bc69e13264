"""The report, the feedback and the exports."""

from browser import expect, needs_chromium, open_page
from helpers import needs_wall, nnkit, read_csv, worked, write


@needs_wall
def test_students_text_stays_text(tmp_path):
    markup = "def dense(a_in, W, b):\n    raise ValueError('<script>alert(1)</script>\\x1b[2J')"
    write(tmp_path / "class/=cmd|<img src=x>\x1b[31m.ipynb", worked(dense=markup))
    write(tmp_path / "class/@<img src=y>\x1b[31m.ipynb", b"")
    shown = nnkit("grade", "hw01", tmp_path / "class", "--out", tmp_path / "out").stdout
    assert "\x1b" not in shown
    assert all(
        row["file"].startswith("'") for row in read_csv(tmp_path / "out/final_grades.csv")[1:]
    )
    for page in (tmp_path / "out").rglob("*.html"):
        assert "<img" not in page.read_text() and "<script>alert" not in page.read_text()


@needs_chromium
def test_the_report_and_feedback_on_a_phone(demo):
    with open_page(width=375, height=700) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((demo[0] / "report.html").as_uri())
        fits = "document.documentElement.scrollWidth <= 375"
        assert page.evaluate(fits)
        assert page.locator("h2").first.inner_text() == "Needs your attention"
        page.get_by_role("button", name="Total").click()
        shown = [
            float(text or -1) for text in page.locator("tbody td:nth-child(2)").all_inner_texts()
        ]
        assert shown == sorted(shown) and len(shown) == 38
        page.get_by_role("searchbox").fill("student 17")
        page.locator("tbody a").click()
        expect(page.locator("body")).to_contain_text("One day late")
        assert page.evaluate(fits) and page.content().count("Made-up, Student") == 1
        assert all(url.startswith("file:") for url in requests)
