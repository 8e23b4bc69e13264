"""Ways in which a handout can give an answer or a hidden case away. Each one stops a build."""

import ast
import difflib
import json
import re
from collections.abc import Iterator

from nncheck.running.statements import split
from nnkit.authoring.mock_student import solutions
from nnkit.authoring.packing import Files
from nnkit.model.assignment import Manifest

_LINE_MARKERS = ["SOLUTION", "SOLUTIONNOPROMPT"]
_BLOCK_MARKERS = ["BEGINSOLUTION", "BEGINSOLUTIONNOPROMPT", "ENDSOLUTION"]
# Anything shorter, such as `x + 1`, can turn up by chance.
_TELLING_LENGTH = 12


def leaks(manifest: Manifest, handout: Files) -> Iterator[str]:
    texts = {path: data.decode(errors="replace") for path, data in handout.items()}
    cells = json.loads(texts.pop(f"{manifest.name}.ipynb"))["cells"]
    texts |= {f"cell {n}": "".join(cell["source"]) for n, cell in enumerate(cells, 1)}
    yield from _in_the_stubs(manifest)
    for question in manifest.questions:
        public = f"tests/{question.name}.py"
        for case in question.cases:
            if case.hidden and f"def {case.function}(" in texts[public]:
                yield f"{public} holds the hidden case {case.function}."
    stubs = _squeeze("\n".join(manifest.blank_cells))
    secrets = {
        name: [
            s
            for line in code.splitlines()
            if (s := _squeeze(line).removeprefix("return")) not in stubs
        ]
        for name, code in solutions(manifest).items()
    }
    for place, text in texts.items():
        text = _squeeze(text)
        if "#BEGINSOLUTION" in text or "#SOLUTION" in text:
            yield f"The handout's {place} has a solution outside a solution block."
        for name, lines in secrets.items():
            if len("".join(lines)) >= _TELLING_LENGTH and all(line in text for line in lines):
                yield f"The handout's {place} holds the answer to `{name}`."


def _in_the_stubs(manifest: Manifest) -> Iterator[str]:
    solved = set(map(_squeeze, manifest.solution_cells))
    statements = {
        _squeeze(each.text) for cell in manifest.solution_cells for each in split(0, cell)
    }
    for cell in manifest.blank_cells:
        for code, comment in re.findall(r"^(.*)#([^#\n]*)$", cell, re.MULTILINE):
            markers = _LINE_MARKERS if code.strip(" #") else _BLOCK_MARKERS
            # "Your solution" is a prompt to the student, and "solutoin" is a slip.
            if difflib.get_close_matches(_squeeze(comment).upper(), markers, 1, 0.85):
                yield f"`#{comment}` is not one of Otter's markers, so the code with it stays in the handout."
        for statement in split(0, cell):
            is_whole = (
                isinstance(statement.node, ast.FunctionDef)
                and _squeeze(statement.text) in statements
            )
            for name in statement.binds.intersection(manifest.answers):
                if is_whole or _squeeze(cell) in solved:
                    yield f"The handout holds the answer to `{name}`. Mark its lines with `# SOLUTION`."


def _squeeze(code: str) -> str:
    return "".join(code.split())
