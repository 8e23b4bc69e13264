"""Filling in a handout as a student would, by editing its answer cells."""

import json
import re
import zlib
from typing import Any

from nncheck.running.statements import split
from nnkit.model.assignment import Manifest
from nnkit.model.written import SavedCell, Written, key_of


def solutions(manifest: Manifest) -> dict[str, str]:
    """The master's code for each answer, with any helpers from the same cell."""
    found: dict[str, str] = {}
    for cell in manifest.solution_cells:
        if cell not in manifest.given_cells:
            pending: list[str] = []
            for statement in split(0, cell):
                pending.append(unmarked(statement.text))
                if names := sorted(statement.binds.intersection(manifest.answers)):
                    found[names[0]] = "\n".join(filter(None, [found.get(names[0]), *pending]))
                    pending.clear()
    return found


def unmarked(code: str) -> str:
    return re.sub(r"\s*# (BEGIN |END )?SOLUTION.*", "", code)


def fill(handout: bytes, answers: dict[str, str]) -> dict[str, Any]:
    """The handout with each stub in `answers` replaced by its code."""
    notebook: dict[str, Any] = json.loads(handout)
    left = dict(answers)
    cells = [
        cell
        for cell in notebook["cells"]
        if cell["cell_type"] == "code" and "otter_answer_cell" in cell["metadata"].get("tags", [])
    ]
    for cell in cells:
        source = "".join(cell["source"])
        for statement in split(0, source):
            for name in statement.binds & left.keys():
                source = source.replace(statement.text, left.pop(name).strip(), 1)
        cell["source"] = source
    # A stub that is only `...` does not show which name it stands for.
    cells[-1]["source"] = "\n".join([cells[-1]["source"], *left.values()])
    return notebook


def write_in(notebook: dict[str, Any], question: Written, answer: list[SavedCell]) -> None:
    """Puts `answer` where the handout has the written question's stubs."""
    keys = [key_of("".join(cell["source"])) for cell in notebook["cells"]]
    start = max((n for n, key in enumerate(keys) if key == question.before[-1]), default=-1) + 1
    cells = [
        code_cell(each.source)
        if each.kind == "code"
        else {"cell_type": each.kind, "metadata": {}, "source": each.source}
        for each in answer
    ]
    notebook["cells"][start : start + len(question.within)] = [
        cell | {"id": f"written-{question.before[-1]}-{n}"} for n, cell in enumerate(cells)
    ]


def code_cell(source: str) -> dict[str, Any]:
    return {
        "cell_type": "code",
        "execution_count": None,
        "id": f"added-{zlib.crc32(source.encode()):x}",
        "metadata": {},
        "outputs": [],
        "source": source,
    }
