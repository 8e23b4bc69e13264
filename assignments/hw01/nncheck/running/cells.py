"""What runs before a notebook's own cells."""

import re
from collections.abc import Collection

from nncheck.guide import Guide

COLAB_SETUP = "# @title Run this first: it installs Otter and unpacks the checks"
"""How the first cell of a Colab handout starts. The rest differs from build to build."""
# A newline is found much sooner than `^` is.
_DEFINITION = re.compile(r"\n(?:def +(\w+) *\(|(\w+) *=(?=[^=]))")
Cells = list[tuple[int, str]]
"""Each cell's number and text."""


def recovered(code: Collection[str], text_cells: Cells, guide: Guide) -> Cells:
    """Cells are known by their text alone: ids and tags do not survive copying and retyping."""
    present = {source.strip() for source in code}
    # Given cells that were deleted or edited still run first, since answers may rely on them.
    given = [
        (0, source)
        for source in guide.given_cells
        if source not in present and not source.startswith("grader.check(")
    ]
    # An answer whose cell was switched to Markdown comes next, so that any real code replaces it.
    return given + [cell for cell in text_cells if is_code_for(guide.answers, cell[1])]


def is_code_for(answers: Collection[str], text: str) -> bool:
    defined = ("".join(each) for each in _DEFINITION.findall(f"\n{text}"))
    return "```" not in text and any(name in answers for name in defined)
