"""How `grader.check` looks in a notebook.

Otter lists every case, quotes the test's source and puts messages into the page unescaped, so
that `if a<b` in a student's line would vanish. This shows the first failure alone, as text.
"""

import html
import re
import sys
from typing import Any

GREEN, RED, AMBER = "#2e8540", "#c9372c", "#b7791f"


def install() -> None:
    if test_files := sys.modules.get("otter.test_files"):
        test_files.ExceptionTestFile._repr_html_ = _render


def first_failure(test_file: Any) -> str | None:
    for result in test_file.test_case_results:
        if not result.passed:
            # Otter's three lines come first: a cross, a line number and the test's source.
            return str(result.message).split("\n", 3)[-1].removeprefix("Failure: ")
    return None


def panel(title: str, text: str, colour: str) -> str:
    body = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(text))
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="border-left: 4px solid {colour}; '
        f'padding: 0.4em 0.8em; max-width: 52em; line-height: 1.5"><strong>{html.escape(title)}'
        f'</strong><div style="white-space: pre-wrap">{body}</div></div>'
    )


def _render(test_file: Any) -> str:
    message = first_failure(test_file)
    if message is None:
        remaining = "Hidden cases remain: grading tries the same rules on other inputs."
        return panel(f"✓ {test_file.name} passed the public cases", remaining, GREEN)
    return panel(f"✗ {test_file.name}: not there yet", message, RED)
