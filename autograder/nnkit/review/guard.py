"""Keeping other people, and other sites, away from the grades."""

import secrets
from dataclasses import dataclass, field
from urllib.parse import urlencode

from flask import Flask, abort, redirect, request, session
from werkzeug import Response

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _new_token() -> str:
    return secrets.token_hex(24)


@dataclass
class Guard:
    port: int
    token: str = field(default_factory=_new_token)
    token_for_once: str = field(default_factory=_new_token)
    """For opening the browser, whose command line other users of the computer can read."""

    def address(self, token: str) -> str:
        return f"http://127.0.0.1:{self.port}/?token={token}"

    def protect(self, app: Flask) -> None:
        app.secret_key = secrets.token_bytes()
        # A browser shares cookies between ports.
        app.config.update(SESSION_COOKIE_NAME=f"nnkit-{self.port}", SESSION_COOKIE_SAMESITE="Lax")
        app.before_request(self._check)
        app.after_request(_add_headers)

    def _check(self) -> Response | None:
        host = request.headers.get("Host", "")
        # Any port will do, since a tunnel can change it.
        if host.rsplit(":", 1)[0] not in ("127.0.0.1", "localhost"):
            abort(403, "This answers only at 127.0.0.1 or localhost.")
        is_reading, origin = request.method in ("GET", "HEAD"), request.headers.get("Origin")
        has_token = self._takes(request.args.get("token", ""))
        if origin != f"http://{host}" and (origin or not (is_reading or has_token)):
            abort(403, "That came from another site.")
        if not has_token and not session.get("is_let_in"):
            abort(403, "Open the address that `nnkit review` printed, with its token.")
        if has_token and is_reading:
            session["is_let_in"] = True
            rest = urlencode(
                [each for each in request.args.items(multi=True) if each[0] != "token"]
            )
            return redirect("/" + request.path.lstrip("/\\") + f"?{rest}" * bool(rest))
        return None

    def _takes(self, given: str) -> bool:
        if secrets.compare_digest(given.encode(), self.token_for_once.encode()):
            self.token_for_once = _new_token()
            return True
        return secrets.compare_digest(given.encode(), self.token.encode())


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    # Going back must not show a form as it was before it was sent.
    response.headers.setdefault("Cache-Control", "no-store")
    return response
