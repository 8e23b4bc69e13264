"""The report, the feedback and the exports."""

import json

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from browser import expect, needs_chromium, open_page
from helpers import nnkit, read_csv, worked, write
from lms_samples import MOODLE, canvas_export, returned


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
        assert "<img" not in page.read_text("utf-8") and "<script>alert" not in page.read_text(
            "utf-8"
        )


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
        assert shown == sorted(shown) and len(shown) == 41
        page.get_by_role("searchbox").fill("student 05")
        page.locator("tbody a").click()
        expect(page.locator("body")).to_contain_text("Found a slip")
        assert page.evaluate(fits) and page.content().count("Made-up, Student") == 1
        assert all(url.startswith("file:") for url in requests)


@needs_chromium
def test_search_printing_and_width(run, tmp_path):
    people = ["Smith, John", "García, José", "Smith, John", *(f"Other, No {n}" for n in range(150))]
    rows = [f'"{name}",{2000 + n},u{n}@example.org,A,' for n, name in enumerate(people)]
    export = "\n".join(["Student,ID,SIS Login ID,Section,hw01 (5)", "Points Possible,,,,10", *rows])
    run({"garcíajosé_2001_9_hw01.ipynb": worked()}, export)
    with open_page(width=1280) as page:
        page.goto((tmp_path / "out/report.html").as_uri())
        expect(page.locator("#attention")).to_have_text("Nothing does.")
        names, search = page.locator("tbody td:first-child"), page.get_by_role("searchbox")
        search.fill("John Smith")
        expect(names).to_have_text(["Smith, John (2000)", "Smith, John (2002)"])
        search.fill("nobody at all")
        expect(page.get_by_role("status")).to_be_visible()
        for wanted in ("garcia", "José García", "u1@example.org", "2001"):
            search.fill(wanted)
            expect(names).to_have_text(["García, José"])
        page.locator("tbody a").click()
        page.go_back()
        expect(search).to_have_value("2001")
        expect(names).to_have_count(1)
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        expect(names).to_have_count(153)


def test_every_diagnosis_is_counted_by_people(run, tmp_path):
    def using_math(name):
        return worked(
            sigmoid=f"import math\ndef sigmoid({name}):\n    return 1 / (1 + math.exp(-{name}))"
        )

    files = {
        "Team 7_38_assignsubmission_file/a.ipynb": using_math("z"),
        "Student One_501_assignsubmission_file/a.ipynb": using_math("x"),
    }
    run(files, MOODLE)
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "3 students, q1_sigmoid:</strong> <code>math.exp</code>" in report


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        (
            "def flip(v):\n    return v\ndef sigmoid(z):\n    return 1 / (1 + np.exp(flip(z)))",
            "def flip(v)",
        ),
        ("def sigmiod(z):\n    return z", "def sigmiod(z)"),
        ("def squash(z):\n    return z", "def squash(z)"),
    ],
)
def test_feedback_shows_helpers_and_an_answer_that_was_not_found(run, tmp_path, code, shown):
    run({"a.ipynb": worked(sigmoid=code)}, unpacked=True)
    assert shown in (tmp_path / "out/feedback/a.html").read_text(encoding="utf-8")


def test_a_students_text_has_no_meaning_in_the_feedback_notebook(run, tmp_path):
    code = "def dense(a_in, W, b):\n    '```'\n    raise ValueError('<img src=x> ![a](http://b.example) $x$ **b**')"
    run({"ann_1_901_hw1.ipynb": worked(dense=code)}, canvas_export())
    [cell] = json.loads(returned(tmp_path).read("ann_1_901_hw1.ipynb"))["cells"]
    page = BeautifulSoup(MarkdownIt().render(cell["source"]), "html.parser")
    assert (
        not page.select("img, a")
        and "<img src=x> ![a](http://b.example) $x$ **b**" in page.select("p")[0].text
    )
