"""A class of 60, from the queue to the upload, with nothing but the keyboard."""

import re

from browser import expect, needs_chromium, open_page
from helpers import write
from review_samples import STUB, WRONG, serving

pytestmark = needs_chromium
# What an answer says, the keys that mark it, and what those are worth.
KINDS = {"thorough": ("12", 5), "brief": ("1", 3), "careless": ("123", 4), "lost": ("0", 0)}


def test_a_class_of_sixty(term):
    term.export(60, n7="14.00")
    expected = {}
    for n in range(1, 59):
        kind = list(KINDS)[n % 4]
        text = STUB if n % 10 == 0 else f"A {kind} answer" + f", number {n}" * (n > 20)
        term.hand_in(n, term.notebook(text, WRONG) if n % 9 == 0 else text)
        expected[n] = 10 * (n % 9 > 0) + KINDS[kind][1] * (text != STUB)
    term.hand_in(3, term.notebook("A lost answer", "import torch\nrelu = lambda z: torch.relu(z)"))
    term.hand_in(4, b"{")
    term.hand_in(5, term.notebook("A brief answer", WRONG), 8000, "old.ipynb")
    write(term.folder / "class/relu_1095.ipynb", term.notebook("A thorough answer"))
    expected |= {4: 12, 59: 15, 11: expected[11] + 2}
    del expected[7]
    term.grade()

    with serving(term.out, "--as", "ann") as (_, address), open_page() as page:

        def go(key):
            with page.expect_navigation():
                page.keyboard.press(key)

        page.goto(address)
        go("Enter")
        while "/case" in page.url:
            heading = page.locator("h1").inner_text()
            if "could not be graded" in heading:
                page.keyboard.type("112")
                go("Enter")
            else:
                go(
                    page.locator("button.main").get_attribute("data-key")
                    if "torch" not in heading
                    else "1"
                )
        go("m")
        go("1")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Pick an item")
        read = 0
        while "/answer" in page.url:
            kind = re.search("|".join(KINDS), page.locator("#answer .cell").inner_text())[0]
            page.keyboard.type(KINDS[kind][0])
            expect(page.locator("#sum")).to_have_text(str(KINDS[kind][1]))
            if kind == "lost" and page.locator("[data-comment]").count():
                page.keyboard.press("Shift+Digit1")
            elif kind == "lost":
                page.keyboard.type("cSee the second lecture.")
            go("Enter")
            read += 1
            if read == 3:
                go("u")
                expect(page.locator("#answer .cell")).to_contain_text(kind)
        assert read == 4 + 35 + 1
        go("q")
        go("Enter")
        go("1")
        expect(page.locator("main")).to_contain_text("Nothing needs you")
        go("s")
        page.keyboard.type("1011")
        go("Enter")
        for keys in ("c", "\t", "+2", "\t", "Appeal"):
            page.keyboard.press("Tab") if keys == "\t" else page.keyboard.type(keys)
        go("Enter")
        go("p")
        expect(page.locator("#changes tbody tr")).to_have_count(58)
        page.keyboard.press("y")
        go("Enter")
        expect(page.locator("h2")).to_contain_text("To upload 58 grades")
    assert term.uploaded() == {n: str(points) for n, points in expected.items()}
    assert (
        sum(
            "second lecture" in each.read_text(encoding="utf-8")
            for each in (term.out / "feedback").iterdir()
        )
        == 14
    )


def test_a_killed_server_loses_nothing_that_it_confirmed(term):
    for number in (1, 2):
        term.hand_in(number, f"Answer {number}.")
    term.grade()
    with open_page() as page:
        with serving(term.out) as (server, address):
            page.goto(address)
            for key in ("m", "1", "1", "Enter"):
                if key == "1" and "/answer" in page.url:
                    page.keyboard.press(key)
                    continue
                with page.expect_navigation():
                    page.keyboard.press(key)
            server.kill()
            server.wait()
            page.keyboard.type("2cNot lost\n")
            expect(page.get_by_role("alert")).to_contain_text("has stopped")
            expect(page.get_by_label("Comment", exact=True)).to_have_value("Not lost")
        with serving(term.out) as (_, address):
            page.goto(address.replace("/?", "/marking?"))
            expect(page.locator("main")).to_contain_text("1 of 2 students done")
