"""What autograder.zip runs: grade `submission/`, and write `results/`."""

import contextlib
import json
import os
from pathlib import Path

from nnkit.engine.grader import Engine
from nnkit.model.assignment import Bundle
from nnkit.model.errors import KitError, NoWall
from nnkit.model.results import Result, grader_fault
from nnkit.otter_doors.gradescope import results_json
from nnkit.otter_doors.pickled import results_pickle
from nnkit.reading.files import list_folder


def main(root: Path) -> None:
    bundle = Bundle(root / "source")

    def write(result: Result, public: Result) -> None:
        files = {
            "results.json": json.dumps(results_json(result, public), indent=1).encode(),
            "results.pkl": results_pickle(result, public),
        }
        for name, data in files.items():
            partial = root / "results" / f".{name}"
            partial.write_bytes(data)
            partial.replace(root / "results" / name)

    def write_fault(reason: str) -> None:
        fault = bundle.manifest.needs_review(grader_fault(reason))
        write(fault, fault)

    # If the container is killed, this is what remains.
    write_fault("it stopped before it had finished")
    files = list_folder(root / "submission")
    trusted = os.environ.get("NNKIT_NO_SANDBOX") == "1"
    try:
        with contextlib.closing(Engine(bundle, "off" if trusted else "required")) as engine:
            write(engine.grade(files), engine.grade(files, public_only=True))
    except NoWall as lack:
        advice = "For code that you trust, set NNKIT_NO_SANDBOX=1"
        write_fault(f"students' code cannot be confined here: {lack}. {advice}")
    except KitError as error:
        write_fault(str(error))
