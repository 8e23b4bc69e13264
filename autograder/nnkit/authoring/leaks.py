"""Ways in which a handout can give an answer or a hidden case away."""

import ast
import difflib
import re
from collections.abc import Iterator
from typing import Any

from nncheck.running.statements import split
from nnkit.authoring.mock_student import solutions
from nnkit.authoring.packing import Files
from nnkit.model.assignment import Manifest

_LINE_MARKERS = ["SOLUTION", "SOLUTIONNOPROMPT"]
_BLOCK_MARKERS = ["BEGINSOLUTION", "BEGINSOLUTIONNOPROMPT", "ENDSOLUTION"]
# Anything shorter, such as `x + 1`, can turn up by chance.
_TELLING_LENGTH = 12


def slips(manifest: Manifest, handout: Any, files: Files) -> Iterator[str]:
    """A marker that Otter has not acted on."""
    texts = _texts(handout, files)
    for question in manifest.questions:
        public = f"tests/{question.name}.py"
        for case in question.cases:
            if case.hidden and f"def {case.function}(" in texts.get(public, ""):
                yield f"{question.name}: {public} holds the hidden case {case.function}."
    for place, text in texts.items():
        if re.search(r"# *BEGIN SOLUTION|\S *# *SOLUTION( NO PROMPT)? *$", text, re.MULTILINE):
            yield f"The handout's {place} has a solution outside a solution block."
    for cell in manifest.blank_cells:
        for code, comment in re.findall(r"^(.*)#([^#\n]*)$", cell, re.MULTILINE):
            markers = _LINE_MARKERS if code.strip(" #") else _BLOCK_MARKERS
            # "Your solution" is a prompt to the student, and "solutoin" is a slip.
            if difflib.get_close_matches(_squeeze(comment).upper(), markers, 1, 0.85):
                yield f"`#{comment}` is not one of Otter's markers, so the code with it stays in the handout."


def likenesses(manifest: Manifest, handout: Any, files: Files) -> Iterator[str]:
    """Code that is the same as an answer."""
    owners = {name: each.name for each in reversed(manifest.questions) for name in each.answers}
    solved = set(map(_squeeze, manifest.solution_cells))
    statements = {
        _squeeze(each.text) for cell in manifest.solution_cells for each in split(0, cell)
    }
    for cell in manifest.blank_cells:
        for statement in split(0, cell):
            is_whole = (
                isinstance(statement.node, (ast.FunctionDef, ast.ClassDef))
                and _squeeze(statement.text) in statements
            )
            for name in sorted(statement.binds.intersection(owners)):
                if is_whole or _squeeze(cell) in solved:
                    yield (
                        f"{owners[name]}: the handout holds the answer to `{name}`. Mark its "
                        "lines with `# SOLUTION`."
                    )
    stubs = _squeeze("\n".join(manifest.blank_cells))
    texts = {place: _squeeze(text) for place, text in _texts(handout, files).items()}
    for name, code in solutions(manifest).items():
        lines = [_squeeze(line).removeprefix("return") for line in code.splitlines()]
        secrets = [line for line in lines if line not in stubs]
        for place, text in texts.items() if len("".join(secrets)) >= _TELLING_LENGTH else ():
            if all(line in text for line in secrets):
                yield f"{owners[name]}: the handout's {place} holds the answer to `{name}`."


def _texts(handout: Any, files: Files) -> dict[str, str]:
    texts = {path: data.decode(errors="replace") for path, data in files.items()}
    return texts | {f"cell {n}": cell.source for n, cell in enumerate(handout.cells, 1)}


def _squeeze(code: str) -> str:
    return "".join(code.split())
