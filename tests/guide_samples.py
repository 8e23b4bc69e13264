"""The assignment that docs/writing-an-assignment.md walks through."""

import re

import nbformat

from helpers import ROOT

GUIDE = (ROOT / "docs/writing-an-assignment.md").read_text(encoding="utf-8")


def relu_master(*edits):
    """The notebook that the guide walks through, cell by cell."""
    makers = {
        "raw": nbformat.v4.new_raw_cell,
        "markdown": nbformat.v4.new_markdown_cell,
        "code": nbformat.v4.new_code_cell,
    }
    text = GUIDE.partition("## Written questions")[0]
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    cells = re.findall(r"^\*\*(Raw|Markdown|Code) cell.*?\n```\w*\n(.*?)\n```", text, re.M | re.S)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [makers[kind.lower()](source) for kind, source in cells]
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def relu_catalogue():
    return re.search(r"```python\n(import numpy as np\n\nfrom nnkit.catalogue.*?)```", GUIDE, re.S)[
        1
    ]


PLAIN_TEST = (
    '    from nncheck import Answer\n\n    Answer(env, "relu").expect(np.array([-2.0, 0.0, 3.0]), gives=[0, 0, 3])',
    '    z = np.array([-2.0, 0.0, 3.0])\n    np.testing.assert_allclose(env["relu"](z), [0, 0, 3])\n    assert z[0] == -2',
)

_LAST_CELL = "**Code cell**\n```python\nhand_in(grader)"
WRITTEN = (_LAST_CELL, f"{GUIDE.partition('## Written questions')[2]}\n{_LAST_CELL}")
"""The edit that adds the guide's written question."""
