"""A made-up Canvas class. Its answers come from the assignment's own catalogue."""

import json
import random
from collections.abc import Iterator
from typing import Any

from nnkit.authoring.mock_extras import Extras
from nnkit.authoring.mock_student import code_cell, fill, solutions, write_in
from nnkit.authoring.packing import Files, zipped
from nnkit.catalogue import Variant
from nnkit.lms.tables import write_csv
from nnkit.model.assignment import Manifest
from nnkit.model.written import SavedCell

LABEL = "A made-up class. None of these students exists."
SIZE = 40
_COMMON_MISTAKES = 5


def made_up_class(
    manifest: Manifest, handout: bytes, variants: list[Variant], extras: Extras | None
) -> Files:
    """A Canvas download, its gradebook export and an adjustments file."""
    rng = random.Random(4)
    hinted = [variant for variant in variants if variant.hint and not variant.right]
    common = rng.sample(hinted, min(_COMMON_MISTAKES, len(hinted)))
    texts = [each.text for each in extras.answers for _ in range(each.students)] if extras else []
    texts += [""] * (SIZE - len(texts))
    random.Random(1).shuffle(texts)
    download: Files = {}
    roster = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{manifest.name} (501)"],
        ["    Points Possible", "", "", "", "", "10.00"],
    ]
    for number in range(1, SIZE + 1):
        answers = solutions(manifest)
        chosen = [variant for variant in variants if variant.right and rng.random() < 0.3]
        chosen += [each for rank, each in enumerate(common) if rng.random() < 0.35 / (rank + 1)]
        chosen += rng.sample(variants, 1) if variants and rng.random() < 0.3 else []
        for variant in chosen:
            answers = variant.among(answers)
        if extras and number in (19, 32):
            answers |= extras.doubtful
        if number % 13 == 0:
            answers = dict(list(answers.items())[: len(answers) // 2])
        user = 1000 + number
        grade = {SIZE: "EX", 8: "9.50"}.get(number, "")
        notebook = fill(handout, answers)
        if extras and (text := texts[number - 1]):
            write_in(notebook, manifest.marking[extras.name], [SavedCell("markdown", text)])
        roster.append(
            [
                f"Made-up, Student {number:02}",
                str(user),
                f"{number:06}",
                f"s{number:02}",
                "Demo",
                grade,
            ]
        )
        late = "_LATE" if number % 17 == 0 else ""
        for attachment, (name, data) in enumerate(_files(number, manifest.name, notebook)):
            download[
                f"madeupstudent{number:02}{late}_{user}_{9000 + 2 * number + attachment}_{name}"
            ] = data
        if number == SIZE - 1:
            # Sent by email, with two digits of the id swapped.
            download[f"{manifest.name}_{str(user)[:2]}{str(user)[:1:-1]}.ipynb"] = json.dumps(
                notebook
            ).encode()
    adjustments = [
        ["student", "change", "score", "reason"],
        ["1005", "+2", "", "Found a slip in the handout"],
    ]
    return {
        "submissions.zip": zipped(download),
        "gradebook.csv": write_csv(roster),
        "adjustments.csv": write_csv(adjustments),
        "README.txt": f"{LABEL}\n".encode(),
    }


def _files(number: int, assignment: str, notebook: dict[str, Any]) -> Iterator[tuple[str, bytes]]:
    """What student `number` hands in. Some do what real students do."""
    scratch = {
        3: "while True:\n    pass",
        6: "from google.colab import drive\ndrive.mount('/content/drive')\n!pip install numpy",
        9: "answer = input('Ready? ')",
    }
    if number in scratch:
        notebook["cells"].insert(4, code_cell(scratch[number]))
    data = json.dumps(notebook, indent=1).encode()
    answer_cells = [
        c for c in notebook["cells"] if "otter_answer_cell" in c["metadata"].get("tags", [])
    ]
    if number == 12:
        yield f"{assignment}.zip", zipped({f"work/{assignment} (1).ipynb": data})
    elif number == 15:
        # The notebook, and an unfinished copy of it.
        answer_cells[-1]["source"] = ""
        yield f"{assignment}.ipynb", data
        yield f"{assignment}-Copy1.ipynb", json.dumps(notebook).encode()
    elif number == 21:
        yield f"{assignment}.ipynb", data[: len(data) // 2]
    elif number == 28:
        yield f"{assignment}.pdf", b"%PDF-1.7\n"
    elif number < SIZE - 1:
        yield f"{assignment}.ipynb", data
