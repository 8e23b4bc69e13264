"""How `grader.check` looks in a notebook.

Otter lists every case, quotes the test's source and puts messages into the page unescaped, so
that `if a<b` in a student's line would vanish. This shows the first failure alone, as text.
"""

import html
import platform
import re
import sys
from typing import Any

import numpy as np

from nncheck.guide import handout_guide
from nncheck.values.calls import Raised
from nncheck.values.inspection import digest, is_stub

GREEN, RED, AMBER = "#2e8540", "#c9372c", "#b7791f"
deprecations: dict[str, Raised] = {}
"""By answer, what the check that is running has been warned of."""
_last_failed: dict[str, str] = {}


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
        f'</strong><div style="white-space: pre-wrap; overflow-wrap: anywhere">{body}</div></div>'
    )


def _render(test_file: Any) -> str:
    name, failure = test_file.name, first_failure(test_file)
    guide = handout_guide()
    answers = guide.answers_of(name)
    namespace = vars(sys.modules["__main__"])
    code = digest(answers, namespace)
    warning = next(filter(None, [deprecations.pop(each, None) for each in answers]), None)
    if failure:
        if _last_failed.get(name) == code and not all(
            is_stub(namespace.get(each)) for each in answers
        ):
            failure += (
                "\n\nThis is the same code as at your last check. If you have edited it, run its "
                "cell first."
            )
        _last_failed[name] = code
        shown = panel(f"✗ {name}: not there yet", failure, RED)
    elif warning:
        advice = (
            "Newer versions of NumPy or Python may refuse this, and the grader may have one. "
            f"Rewrite the line, then check again.\n{warning}"
        )
        shown = panel(f"! {name} passes here, but uses something deprecated", advice, AMBER)
    else:
        worth = guide.questions.get(name)
        remaining = (
            ""
            if not worth
            else "It is well formed. Whether it is the right choice is known only when it is graded."
            if worth.is_choice
            else (
                f"{worth.hidden_points:g} of its {worth.points:g} points rest on hidden cases, "
                "which try the same rules on other inputs."
                if worth.hidden_points
                else "There are no hidden cases."
            )
        )
        shown = panel(f"✓ {name} passed the public cases", remaining, GREEN)
    return shown + _witness(name, code)


def _witness(question: str, code: str) -> str:
    """Saved with the notebook, this tells the grader where the check ran, and on what code."""
    record = f"{question} python={platform.python_version()} numpy={np.__version__} code={code}"
    return f'<span hidden data-witness="{html.escape(record)}"></span>'
