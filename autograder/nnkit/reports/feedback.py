"""A student's feedback: as a page, and in the forms that an LMS's file names call for."""

import io
import json
import textwrap
import warnings
from functools import partial

from nnkit.lms.protocol import Feedback
from nnkit.model.assignment import Outline
from nnkit.model.results import Result
from nnkit.reports.templating import template

_LINES_A_PAGE = 66
_COLUMNS = 92


def forms(result: Result, outline: Outline, *, is_shared: bool = False) -> Feedback:
    """With `is_shared`, a whole group reads it."""

    def render(name: str) -> str:
        lost = {each.name for each in result.questions if each.cause and not each.full_marks}
        return template(name).render(
            result=result,
            title=outline.title,
            written=outline.written,
            is_shared=is_shared,
            has_wrong_code=bool(lost.difference(outline.written)),
        )

    text = partial(render, "feedback.txt")
    return Feedback(
        page=lambda: render("feedback.html").encode(),
        notebook=lambda: _notebook(render("feedback.md")),
        text=text,
        pdf=lambda: _pdf(text()),
    )


def _notebook(markdown: str) -> bytes:
    """Jupyter asks which kernel to use for a notebook that names none."""
    cell = {
        "cell_type": "markdown",
        "id": "feedback",
        "metadata": {"editable": False},
        "source": markdown,
    }
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps(
        {"cells": [cell], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    ).encode()


def _pdf(text: str) -> bytes:
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    lines = [piece for line in text.splitlines() for piece in textwrap.wrap(line, _COLUMNS) or [""]]
    buffer = io.BytesIO()
    with rc_context({"pdf.fonttype": 42}), warnings.catch_warnings(), PdfPages(buffer) as document:
        # A letter that the font lacks shows as a box.
        warnings.simplefilter("ignore")
        for start in range(0, len(lines), _LINES_A_PAGE):
            page = Figure(figsize=(8.27, 11.69))
            shown = "\n".join(lines[start : start + _LINES_A_PAGE])
            page.text(
                0.08, 0.95, shown, va="top", family="DejaVu Sans Mono", size=9, parse_math=False
            )
            document.savefig(page)
    return buffer.getvalue()
