"""Stock Otter Assign, up to where it would make a zip, PDFs or a call to Gradescope."""

import contextlib
import io
import shutil
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from otter.assign import Assignment, tests_manager
from otter.assign import assignment as assignment_module
from otter.assign.output import write_output_directories
from otter.utils import chdir

from nnkit.authoring.master import Master
from nnkit.authoring.packing import Files, below, read_folder
from nnkit.model.errors import KitError

# Otter opens these files in the system's encoding, which on Windows cannot hold every test.
for _module in (assignment_module, tests_manager):
    vars(_module)["open"] = partial(open, encoding="utf-8", newline="\n")


class _Assignment(Assignment):  # type: ignore[misc]
    def update(self, user_config: dict[str, Any]) -> Any:
        """Otter refuses a key that it does not know."""
        return super().update({k: value for k, value in user_config.items() if k != "limits"})


@dataclass(frozen=True)
class Assigned:
    handout: Any
    solution: Any
    tests: Files
    public_tests: Files
    """Empty if they are in the handout's metadata."""
    support: Files
    students_own: Files
    """The solution's versions of the files that students write."""
    settings: dict[str, Any]
    """What Otter would put in otter_config.json."""


def assign(master: Master) -> Assigned:
    assignment = _Assignment(require_valid_keys=True)
    with tempfile.TemporaryDirectory(prefix="nnkit-") as folder:
        assignment.master, assignment.result = master.path.resolve(), Path(folder)
        try:
            with contextlib.redirect_stdout(io.StringIO()), chdir(assignment.master.parent):
                write_output_directories(assignment)
        except Exception as error:  # Otter reports a faulty master with many types of exception.
            reason = " ".join(str(error).split()) or type(error).__name__
            raise KitError(f"Otter Assign rejects {master.path.name}: {reason}") from error
        tests = below("tests", read_folder(Path(assignment.generate_tests_dir)))
        shutil.rmtree(assignment.generate_tests_dir)
        student, instructor = (
            read_folder(Path(folder, each)) for each in ("student", "autograder")
        )
    handout, solution = (
        nbformat.reads(files.pop(master.path.name).decode(), as_version=4)
        for files in (student, instructor)
    )
    public_tests = {path: student.pop(path) for path in tests if path in student}
    own = {Path(name).as_posix() for name in assignment.student_files}
    students_own = {name: data for name, data in instructor.items() if name in own}
    return Assigned(
        handout, solution, tests, public_tests, student, students_own, _settings(assignment)
    )


def _settings(assignment: Any) -> dict[str, Any]:
    settings = dict(assignment.generate.get_user_config()) if assignment.generate else {}
    settings["plugins"] = [*settings.get("plugins", []), *assignment.plugins]
    settings["lang"] = assignment.lang or "python"
    settings["assignment_name"] = assignment.name
    if assignment.seed and assignment.seed.variable:
        settings |= {
            "seed": assignment.seed.autograder_value,
            "seed_variable": assignment.seed.variable,
        }
    return settings
