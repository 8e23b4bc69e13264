"""Who is let in, and what a notebook can do to the page that shows it."""

import http.server
import threading

import psutil
import pytest

from browser import expect, needs_chromium, open_page
from nnkit.classroom.saved_cells import read_cells
from nnkit.model.written import SavedCell
from nnkit.review import rendering
from review_samples import STUB, Marker, serving

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


def test_only_the_token_from_this_site_is_let_in(term):
    term.hand_in(1, "One.")
    term.grade()
    marker = Marker(term.out)
    stranger, once = (
        marker.client.application.test_client(use_cookies=False),
        marker.guard.token_for_once,
    )
    refused = [
        stranger.get("/students"),
        stranger.get("/?token=é"),
        stranger.get(f"/?token={marker.guard.token}", headers={"Host": "grades.example"}),
        marker.client.get("/students", headers={"Origin": "http://localhost:1"}),
        marker.client.post("/publish", headers={"Origin": "http://grades.example"}),
        marker.client.post("/publish", headers={"Origin": "null"}),
        marker.client.post("/publish"),
    ]
    assert [each.status_code for each in refused] == [403] * 7
    assert not any("relu" in each.text or "Pupil" in each.text for each in refused)
    assert [stranger.get(f"/?token={once}").status_code for _ in range(2)] == [302, 403]


@needs_chromium
def test_a_notebook_neither_runs_nor_loads_anything(term):
    asked = []

    class Listener(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    listener = http.server.HTTPServer(("127.0.0.1", 0), Listener)
    threading.Thread(target=listener.serve_forever, daemon=True).start()
    remote = f"http://127.0.0.1:{listener.server_port}/x"
    markup = (
        f"<script>window.ran = 1</script><img src={remote} onerror='window.ran = 1'><iframe src={remote}></iframe>"
        f"<link rel=stylesheet href={remote}><meta http-equiv=refresh content='0;{remote}'><style>nav {{ display: none }}</style>"
        f"<form id=mark action={remote}><button data-key=Enter>Go</button></form><a href='javascript:window.ran = 1'>here</a>"
    )
    notebook = term.notebook(
        f"Words, $x^2 \\text{{<img src={remote}>}} \\href{{{remote}}}{{y}}$ ![a]({remote})\n\n{markup}"
    )
    svg = f"<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9' onload='window.ran = 1'><image href='{remote}'/></svg>"
    outputs = [
        {"text/html": markup},
        {"image/svg+xml": svg},
        {"image/png": PIXEL},
        {"image/png": f'"><img src={remote}>'},
    ]
    at = next(n for n, cell in enumerate(notebook["cells"]) if cell["source"].startswith("Words"))
    notebook["cells"].insert(
        at + 1,
        {"cell_type": "code", "source": "plot()", "outputs": [{"data": each} for each in outputs]},
    )
    term.hand_in(1, notebook)
    term.hand_in(2, STUB)
    term.grade()
    try:
        with serving(term.out) as (server, address), open_page() as page:
            assert {each.laddr.ip for each in psutil.Process(server.pid).net_connections()} == {
                "127.0.0.1"
            }
            page.goto(address)
            for key in "m1w":
                with page.expect_navigation():
                    page.keyboard.press(key)
                if key != "m":
                    expect(page.locator(".cell msup").first).to_be_visible()
                    assert (
                        page.evaluate(
                            "[...document.images].filter(each => each.naturalWidth).length"
                        )
                        == 2
                    )
                    assert (
                        page.locator(
                            ".cell :is(a, form, button, iframe, link, meta, style, script)"
                        ).count()
                        == 0
                    )
                    assert page.evaluate("window.ran") is None
    finally:
        listener.shutdown()
    assert asked == []


@pytest.mark.parametrize(
    "data",
    [
        b"{",
        b'{"cells": 3}',
        b'{"cells": [1, {"source": [1, "\\ud800"], "outputs": [{"data": 2}, {"ename": []}], "attachments": {"a": 1}}]}',
        b"{" + b'"a":[' * 10**5,
    ],
    ids=["cut short", "no list", "odd types", "deep"],
)
def test_an_odd_notebook_can_still_be_shown(data):
    assert "".join(map(rendering.cell, read_cells(data))).encode() in (
        b"",
        b'<div class="cell"><pre>?</pre><div class="output"><pre>: </pre></div></div>',
    )


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("$a < b$", "<mo>&lt;</mo>"),
        ("$\\frac{1$", "<pre>$\\frac{1$</pre>"),
        ("![p](attachment:a%20b.png)", PIXEL),
        ("so a <b then", "&lt;b then"),
        ("a <vector> here", "&lt;vector&gt;"),
    ],
)
def test_what_was_written_is_shown(source, shown):
    assert shown in rendering.cell(
        SavedCell("markdown", source, [], {"a b.png": ("image/png", PIXEL)})
    )
