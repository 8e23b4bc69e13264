"""What a notebook's saved checks say. Anyone can forge one, so it never earns a point."""

import re
from dataclasses import dataclass

from nnkit.reading.notebooks import Notebook


@dataclass(frozen=True)
class Witness:
    passed: bool
    python: str = ""
    numpy: str = ""
    digest: str = ""
    """These three are empty if the check gave only Otter's own text."""


def witness_of(question: str, notebook: Notebook) -> Witness | None:
    """The last check that passed, or else the last that failed."""
    # The outputs are still JSON, in which a line break is a backslash and an n.
    name = rf'(?:"|\\n|\s){re.escape(question)}'
    record = re.compile(rf"{name} python=([\w.+]{{,20}}) numpy=([\w.+]{{,40}}) code=(\w{{16}})")
    witnesses = []
    for outputs in reversed(notebook.check_outputs):
        text = outputs.decode(errors="replace")
        if verdict := re.search(rf"{name} results:( All test cases passed)?", text):
            details = record.search(text)
            witnesses.append(Witness(bool(verdict[1]), *(details.groups() if details else ())))
    return max(witnesses, key=lambda witness: witness.passed, default=None)
