"""Everything else that a user waits for: the other commands, the LMS readers, checks and figures."""

import json
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click
import nbformat
from grading import COURSE
from nbclient import NotebookClient
from timing import BIN, median_seconds, timed

from nnkit.authoring.current_build import current_bundle
from nnkit.authoring.mock_student import fill, solutions
from nnkit.authoring.packing import zipped
from nnkit.catalogue import read_catalogue
from nnkit.classroom.attempts import attempt_of
from nnkit.classroom.credit import Credits
from nnkit.classroom.grading import read_export
from nnkit.classroom.intake import gather
from nnkit.classroom.record import Entry, Record

# A student's file, the export's heading, and the student's row in it.
_FORMATS = {
    "Canvas": (
        "s_{n}_9{n}_hw01.ipynb",
        "Student,ID,Section,hw01 (1)\nPoints Possible,,,10",
        "Student {n},{n},A,",
    ),
    "Moodle": (
        "Student {n}_{n}_assignsubmission_file/hw01.ipynb",
        "Identifier,Full name,Grade,Maximum grade",
        "Participant {n},Student {n},,10",
    ),
    "Blackboard": (
        "hw01_s{n}_attempt_2026-02-03-14-05-09_hw01.ipynb",
        "Last Name,First Name,Username,hw01 [Total Pts: 10] |1",
        "{n},Student,s{n},",
    ),
    "Brightspace": (
        "{n}-880 - Student {n} - Feb 3, 2026 905 PM/hw01.ipynb",
        "Username,Last Name,First Name,hw01 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator",
        "#s{n},{n},Student,,#",
    ),
    "Gradescope": (
        "export/submission_{n}/hw01.ipynb",
        "Name,SID,Email,Total Score,Max Points",
        "Student {n},{n},s{n}@example.org,,10",
    ),
}


def commands(work: Path) -> Iterator[tuple[str, float]]:
    course = work / "course"
    yield "init", median_seconds([BIN / "nnkit", "init", course], runs=1)
    for words in ("--help", "build hw01", "build", "audit hw01", "audit", "demo"):
        if words.startswith("build"):
            shutil.rmtree(course / "dist", ignore_errors=True)
        yield words, timed([BIN / "nnkit", *words.split()], course).seconds
    yield "build, with nothing changed", median_seconds([BIN / "nnkit", "build"], course)
    master = course / "solutions/hw02/hw02.ipynb"
    master.write_bytes(master.read_bytes().replace(b"Homework 2", b"Week 2"))
    yield "build, after editing hw02", timed([BIN / "nnkit", "build"], course).seconds


def lms_readers(work: Path) -> Iterator[tuple[str, float]]:
    with current_bundle(COURSE, "hw01") as bundle:
        manifest = bundle.manifest
    for lms, (file, heading, row) in _FORMATS.items():
        for size in (30, 10_000):
            ids = range(1000, 1000 + size)
            files = {file.format(n=n): b"{}" for n in ids}
            if lms == "Gradescope":
                index = "".join(f"submission_{n}:\n  :submitters:\n  - :sid: '{n}'\n" for n in ids)
                files["export/submission_metadata.yml"] = index.encode()
            download, export = work / f"{lms}{size}.zip", work / "export.csv"
            download.write_bytes(zipped(files))
            export.write_text("\n".join([heading, *(row.format(n=n) for n in ids)]))
            started = time.perf_counter()
            record = Record(work)
            record.add(Entry(outline=manifest.outline))
            record.add(Entry(export=(given := read_export(export, record))))
            found = gather([download], manifest, set(given.gradebook.by_id), [])
            record.add(Entry(attempts=[attempt_of(each, "") for each in found]))
            assert not Credits(record, []).without_work
            yield f"read and match {size} from {lms}", time.perf_counter() - started


def in_a_kernel(work: Path) -> Iterator[tuple[str, float]]:
    """The slowest cell of each kind, in a right handout and in one where every answer is wrong."""
    for name in COURSE.assignments:
        folder = shutil.copytree(COURSE.root / "assignments" / name, work / name)
        file = folder / f"{name}.ipynb"
        with current_bundle(COURSE, name) as bundle:
            right = wrong = solutions(bundle.manifest)
        for variant in read_catalogue(COURSE.catalogue(name)):
            wrong = wrong if variant.right else variant.among(wrong)
        handout = file.read_bytes()
        for label, answers in (("right", right), ("wrong", wrong)):
            file.write_text(json.dumps(fill(handout, answers)))
            for kind, seconds in _slowest_cells(file).items():
                yield f"{name} slowest {kind} with {label} answers", seconds


def _slowest_cells(file: Path) -> dict[str, float]:
    """As the kernel's client sees them."""
    client = NotebookClient(nbformat.read(file, as_version=4), allow_errors=True)
    slowest = dict.fromkeys(["grader.check", "show.", "hand_in"], 0.0)
    with client.setup_kernel(cwd=str(file.parent)):
        for position, cell in enumerate(client.nb.cells):
            started = time.perf_counter()
            client.execute_cell(cell, position)
            for kind in filter(cell.source.startswith, slowest):
                slowest[kind] = max(slowest[kind], time.perf_counter() - started)
    return slowest


@click.command()
def main() -> None:
    for part in (commands, lms_readers, in_a_kernel):
        with tempfile.TemporaryDirectory() as work:
            for label, seconds in part(Path(work)):
                click.echo(f"{label}: {seconds:.3f} s")


if __name__ == "__main__":
    main()
