"""Noticing work that was made from a handout whose questions were not today's."""

import re

from nnkit.model.assignment import Manifest, Question
from nnkit.reading.notebooks import Notebook


def difference(question: Question, notebook: Notebook, manifest: Manifest) -> str | None:
    """How the notebook's handout differed on this question, if it did."""
    if notebook.asked is not None and question.signatures:
        asked = notebook.asked.get(question.name)
        # A question that has only been renamed still asks for the same answers.
        if question.signatures in notebook.asked.values():
            return None
        was = f"asked for `{', '.join(asked)[:200]}`" if asked else "had no such question"
        return f"asks for `{', '.join(question.signatures)}`, but this notebook's handout {was}"
    # With no record to go by: a handout names each answer in its stub and again in its text.
    code = "\n".join(cell.source for cell in notebook.cells)
    prose = "\n".join(cell.source for cell in notebook.text_cells)
    if notebook.assignment != manifest.name and "grader.check(" not in code:
        return None
    known = {*re.findall(r"\w+", code), *re.findall(r"`(\w+)", prose)}
    if absent := [name for name in question.answers if name not in known]:
        return f"asks for `{absent[0]}`, which this notebook's handout never mentions"
    return None
