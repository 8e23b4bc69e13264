"""The app's pages, put together."""

import re
from functools import cache
from pathlib import Path

import jinja2
from flask import Flask, g, render_template, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from nnkit.model import limits
from nnkit.model.errors import KitError
from nnkit.reports import templating
from nnkit.review import marking, publishing, queue, rendering, students
from nnkit.review.desk import Desk
from nnkit.review.guard import Guard

_HERE = Path(__file__).parent
_ASSETS = {
    "style.css": ("text/css", [templating.TEMPLATES / "style.css", _HERE / "static/review.css"]),
    "keys.js": ("text/javascript", [templating.TEMPLATES / "search.js", _HERE / "static/keys.js"]),
}


def make_app(desk: Desk, guard: Guard) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=limits.TABLE_BYTES)
    app.jinja_options = {
        "undefined": jinja2.StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.jinja_env.filters.update(
        templating.FILTERS, cell=rendering.cell, code=rendering.code, maths=rendering.inline
    )
    app.jinja_env.globals["desk"] = app.extensions["desk"] = desk
    guard.protect(app)
    for module in (queue, marking, students, publishing):
        app.register_blueprint(module.pages)
    app.add_url_rule("/static/<any('style.css', 'keys.js'):name>", "asset", _asset)

    @app.before_request
    def take_turns() -> None:
        if request.endpoint != "asset":
            g.has_the_desk = desk.lock.acquire()
            desk.refresh()

    @app.teardown_request
    def leave(_: BaseException | None) -> None:
        if g.pop("has_the_desk", False):
            desk.lock.release()

    for kind in (HTTPException, KitError, OSError):
        app.register_error_handler(kind, _refusal)
    return app


def _asset(name: str) -> Response:
    return Response(
        _text_of(name), mimetype=_ASSETS[name][0], headers={"Cache-Control": "private, max-age=60"}
    )


@cache
def _text_of(name: str) -> str:
    texts = [path.read_text(encoding="utf-8") for path in _ASSETS[name][1]]
    return "\n".join(texts + [rendering.code_styles()] * name.endswith(".css"))


def _refusal(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        message, status = error.description or "", error.code or 400
    elif isinstance(error, OSError):
        message, status = f"Nothing was saved: {error.strerror}. Mend that, and try again.", 507
    else:
        message, status = re.sub(r"^[a-z]+ ", lambda word: word[0].capitalize(), str(error)), 409
    # Whoever has not been let in is told nothing of the class.
    return render_template("refusal.html", message=message, is_let_in=status != 403), status
