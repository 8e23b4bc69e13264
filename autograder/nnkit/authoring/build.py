"""Building one assignment on top of stock Otter Assign. Nothing is written where users look."""

import contextlib
import io
import json
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec
import nbformat
from otter.assign import main as otter_assign

from nncheck.guide import GUIDE_FILE, Guide
from nnkit.authoring import contents, describe, packing, student_setup
from nnkit.authoring.course import Course
from nnkit.authoring.leaks import leaks
from nnkit.authoring.master import Master, read_master
from nnkit.authoring.mock_student import fill, solutions, write_in
from nnkit.authoring.packing import Files, below, read_folder
from nnkit.authoring.rehearsal import Rehearsal, rehearse
from nnkit.authoring.traps import grading_traps
from nnkit.catalogue import Variant, read_catalogue
from nnkit.engine.pool import Pool
from nnkit.model.assignment import BATCHES, MANIFEST
from nnkit.model.errors import KitError
from nnkit.reading.files import SubmittedFile

_GUIDE = f"nncheck/{GUIDE_FILE}"


@dataclass(frozen=True)
class Built:
    name: str
    handout: Files
    autograder: Files
    colab: bytes
    solved: bytes
    private: Files
    """The files that only the autograder has."""

    @property
    def downloads(self) -> Files:
        return {
            "autograder.zip": packing.zipped(self.autograder),
            f"{self.name}.zip": packing.zipped(below(self.name, self.handout)),
            f"{self.name}-colab.ipynb": self.colab,
            f"{self.name}-solutions.ipynb": self.solved,
        }


def build(course: Course, name: str) -> Built:
    """Raises KitError unless the solution gets full marks, and the handout gives nothing away."""
    master = read_master(course.master(name))
    if traps := list(grading_traps(master)):
        raise KitError(f"{name} cannot be built. " + " ".join(traps))
    student, instructor = _assign(master)
    handout, solution = (
        nbformat.reads(files.pop(master.path.name).decode(), as_version=4)
        for files in (student, instructor)
    )
    tests = {path: data for path, data in instructor.items() if path.startswith("tests/")}
    public_tests = {path: student.pop(path) for path in tests}
    public_code = [*describe.code_cells(handout), *map(bytes.decode, public_tests.values())]
    support = student | contents.shared_support(course, public_code)
    private = contents.private_files(course, master)
    manifest = describe.make_manifest(course, master, handout, solution, tests, support, private)
    autograder = contents.front_doors(master) | tests | below("files", support | private)

    draft = {
        MANIFEST: msgspec.json.encode(manifest),
        BATCHES: msgspec.msgpack.encode({}),
        f"files/{_GUIDE}": _json(describe.draft_guide(master, manifest, support)),
        "solution.ipynb": packing.notebook_bytes(solution),
        "untouched.ipynb": packing.notebook_bytes(handout),
    }
    so_far = support | public_tests | {master.path.name: draft["untouched.ipynb"]}
    if found := list(leaks(manifest, so_far)):
        raise KitError(f"{name} cannot be built. " + " ".join(found))
    rehearsal = _try_out(autograder | draft, read_catalogue(course.catalogue(name)))
    support[_GUIDE] = _json(rehearsal.guide)
    manifest = msgspec.structs.replace(manifest, faithful_solution=rehearsal.faithful_solution)
    handout.metadata["nnkit"] = {"questions": {q.name: q.signatures for q in manifest.questions}}
    autograder |= {
        MANIFEST: msgspec.json.encode(manifest),
        BATCHES: msgspec.msgpack.encode(rehearsal.batches),
        f"files/{_GUIDE}": support[_GUIDE],
    }
    notebook = packing.notebook_bytes(handout)
    solved = fill(notebook, solutions(manifest))
    for question in manifest.marking.values():
        write_in(solved, question, question.model)
    return Built(
        name,
        student_setup.explanation(master) | support | public_tests | {master.path.name: notebook},
        autograder,
        student_setup.colab_notebook(master, handout, support | public_tests),
        json.dumps(solved, indent=1).encode(),
        private,
    )


def _try_out(draft: Files, variants: list[Variant]) -> Rehearsal:
    """Grade the solution with a draft autograder, and learn from it what the finished one needs."""
    with packing.temporary_bundle(draft) as bundle, Pool(bundle, "if available") as pool:
        result = pool.grade([SubmittedFile("solution.ipynb", bundle.folder / "solution.ipynb")])
        if result.total != result.max_total:
            faults = [f"{each.name}: {each.message}" for each in result.questions if each.cause]
            reason = " ".join((result.review_reason or faults[0]).split())
            raise KitError(f"{result.assignment}'s own solution does not get full marks. {reason}")
        blank = pool.grade([SubmittedFile("untouched.ipynb", bundle.folder / "untouched.ipynb")])
        if scoring := [each.name for each in blank.questions if each.score != 0]:
            reason = f"{', '.join(scoring)}. {blank.review_reason}".strip()
            raise KitError(f"{blank.assignment}'s untouched handout does not get 0 on {reason}")
        return pool.run(rehearse, variants)


def _assign(master: Master) -> tuple[Files, Files]:
    """The student's and the instructor's folders, as stock Otter Assign makes them."""
    with tempfile.TemporaryDirectory(prefix="nnkit-") as folder:
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                otter_assign(str(master.path), folder, no_pdfs=True, no_run_tests=True)
        except Exception as error:  # Otter reports a faulty master with many types of exception.
            reason = " ".join(str(error).split())
            raise KitError(f"Otter Assign rejects {master.path.name}: {reason}") from error
        return read_folder(Path(folder, "student")), read_folder(Path(folder, "autograder"))


def _json(guide: Guide) -> bytes:
    return json.dumps(asdict(guide), separators=(",", ":")).encode() + b"\n"
