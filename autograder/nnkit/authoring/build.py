"""Building one assignment on top of stock Otter Assign. Nothing is written where users look."""

import contextlib
import copy
import json
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from nncheck.guide import GUIDE_FILE, guide_json
from nnkit.authoring import (
    contents,
    describe,
    doors,
    packing,
    shown_points,
    stock_settings,
    stock_zip,
    student_setup,
)
from nnkit.authoring.assigning import Assigned, assign
from nnkit.authoring.course import Course
from nnkit.authoring.leaks import likenesses, slips
from nnkit.authoring.marking import describe_written
from nnkit.authoring.master import Master, read_master
from nnkit.authoring.mock_student import fill, solutions, write_in
from nnkit.authoring.packing import Files, below
from nnkit.authoring.rehearsal import rehearse, solution_total
from nnkit.authoring.requirements import require_installed
from nnkit.authoring.traps import grading_traps
from nnkit.catalogue import read_catalogue
from nnkit.engine.pool import Pool
from nnkit.engine.stock.scoring import NUMPY_2
from nnkit.model.assignment import BATCHES, FORESEEN, MANIFEST, Manifest
from nnkit.model.errors import KitError, Problems
from nnkit.model.results import QuestionResult, Result, points
from nnkit.reading.files import SubmittedFile

_GUIDE = f"nncheck/{GUIDE_FILE}"


@dataclass(frozen=True)
class Built:
    name: str
    handout: Files
    autograder: Files
    colab: bytes
    """Empty where the checks could not run there."""
    solved: bytes
    private: Files
    """The files that only the autograder has."""
    notices: list[str]
    advice: list[str]
    """For the audit."""

    @property
    def downloads(self) -> Files:
        downloads = {
            "autograder.zip": packing.zipped(self.autograder),
            f"{self.name}.zip": packing.zipped(below(self.name, self.handout)),
            f"{self.name}-colab.ipynb": self.colab,
            f"{self.name}-solutions.ipynb": self.solved,
        }
        return {name: data for name, data in downloads.items() if data}


def build(course: Course, name: str) -> Built:
    """Raises Problems unless the solution gets full marks, and the handout gives nothing away."""
    problems: list[str] = []
    with _collecting(problems):
        master = read_master(course.master(name), has_catalogue=bool(course.catalogue(name)))
        problems += grading_traps(master, name)
        built = _Builder(course, name, master, assign(master), problems).build()
    if problems:
        raise Problems([f"{name}: {each}" for each in problems])
    return built


@contextlib.contextmanager
def _collecting(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except KitError as error:
        problems += error.lines


class _Builder:
    """It goes on for as long as it can, adding to `problems`."""

    def __init__(
        self, course: Course, name: str, master: Master, assigned: Assigned, problems: list[str]
    ) -> None:
        self._course, self._name, self._master, self._assigned = course, name, master, assigned
        self._problems, self._notices, self._advice = problems, list[str](), list[str]()
        problems += stock_settings.refusals(assigned.settings)
        self._support = assigned.support | contents.shared_support(course, master, assigned)
        self._private = contents.private_files(course, master)

    def build(self) -> Built:
        master, assigned, support = self._master, self._assigned, self._support
        manifest = describe.make_manifest(
            self._course, self._name, master, assigned, support, self._private
        )
        self._notices += [*manifest.notices, *require_installed(manifest.requirements)]
        for notebook in (assigned.handout, assigned.solution):
            shown_points.fill_in(master, notebook, manifest.outline)
        self._advice += shown_points.faults(master, manifest.outline)
        with _collecting(self._problems):
            marking = describe_written(master, assigned.handout, assigned.solution)
            manifest = msgspec.structs.replace(manifest, marking=marking)
        public = support | assigned.public_tests
        self._problems += slips(manifest, assigned.handout, public)
        # Other people's lessons often work an example that is much like the answer.
        (self._problems if master.is_lesson else self._advice).extend(
            likenesses(manifest, assigned.handout, public)
        )
        autograder = (
            doors.front_doors(manifest) | assigned.tests | below("files", support | self._private)
        )
        autograder |= (
            self._finish_lesson(manifest, autograder)
            if master.is_lesson
            else self._finish_stock(manifest, autograder)
        )
        handout = packing.notebook_bytes(assigned.handout)
        public = support | assigned.public_tests
        return Built(
            self._name,
            student_setup.explanation(master, manifest) | public | {master.path.name: handout},
            autograder,
            student_setup.colab_notebook(manifest, assigned.handout, public)
            if assigned.public_tests
            else b"",
            self._solved(manifest, handout),
            self._private,
            self._notices,
            self._advice,
        )

    def _finish_stock(self, manifest: Manifest, autograder: Files) -> Files:
        with self._trying_out(
            autograder | stock_zip.with_guide(msgspec.json.encode(manifest))
        ) as pool:
            total = (
                None if self._assigned.students_own or self._problems else pool.run(solution_total)
            )
        manifest = msgspec.structs.replace(manifest, solution_total=total)
        return stock_zip.with_guide(msgspec.json.encode(manifest))

    def _finish_lesson(self, manifest: Manifest, autograder: Files) -> Files:
        """Grades the solution with a draft, and learns from it what the finished autograder needs."""
        draft = {
            MANIFEST: msgspec.json.encode(manifest),
            BATCHES: msgspec.msgpack.encode({}),
            f"files/{_GUIDE}": guide_json(
                describe.draft_guide(self._master, manifest, self._support, self._assigned.handout)
            ),
        }
        with self._trying_out(autograder | draft) as pool:
            if self._problems:
                return draft
            rehearsal = pool.run(rehearse, read_catalogue(self._course.catalogue(self._name)))
            total = pool.run(solution_total)
        self._support[_GUIDE] = rehearsal.guide
        asked = {each.name: each.signatures for each in manifest.questions}
        self._assigned.handout.metadata["nnkit"] = {"questions": asked}
        manifest = msgspec.structs.replace(
            manifest, faithful_solution=rehearsal.faithful_solution, solution_total=total
        )
        return {
            MANIFEST: msgspec.json.encode(manifest),
            BATCHES: rehearsal.batches,
            FORESEEN: rehearsal.foreseen,
            f"files/{_GUIDE}": rehearsal.guide,
        }

    @contextlib.contextmanager
    def _trying_out(self, draft: Files) -> Iterator[Pool]:
        assigned, is_lesson = self._assigned, self._master.is_lesson
        notebooks = {"solution.ipynb": assigned.solution, "untouched.ipynb": assigned.handout}
        files = {name: packing.notebook_bytes(each) for name, each in notebooks.items()}
        with (
            packing.temporary_bundle(draft | files | assigned.students_own) as bundle,
            Pool(bundle, "if available") as pool,
        ):

            def grade(*names: str) -> Result:
                return pool.grade([SubmittedFile(name, bundle.folder / name) for name in names])

            solved = grade("solution.ipynb", *assigned.students_own)
            for question in solved.questions:
                self._judge_solution(question)
            if all(each.score is None and not each.review for each in solved.questions):
                self._problems.append(
                    f"Its own solution has no grade, because {solved.review_reason}."
                )
            # Otter's own assignments often give points for a case that a blank passes.
            for each in grade("untouched.ipynb").questions:
                if each.score or (each.review and not self._problems):
                    outcome = each.review.reason if each.review else f"It gets {points(each.score)}"
                    line = f"{each.name}: the untouched handout does not get 0. {outcome}."
                    (self._problems if is_lesson else self._advice).append(line)
            yield pool

    def _judge_solution(self, question: QuestionResult) -> None:
        if question.full_marks or (question.score is None and not question.review):
            return
        reason = " ".join(
            (f"{question.review.reason}." if question.review else question.message).split()
        )
        line = f"{question.name}: its own solution does not get full marks. {reason[:400]}"
        # Stock Otter gives these same scores, and hands such an assignment out.
        is_as_otter = question.diagnosis == NUMPY_2 or self._master.config.get("run_tests") is False
        if is_as_otter and not question.review and not self._master.is_lesson:
            self._notices.append(line)
            self._advice.append(line)
        else:
            self._problems.append(line)

    def _solved(self, manifest: Manifest, handout: bytes) -> bytes:
        if manifest.stock:
            # Otter's has the hidden cases in its metadata.
            solution = copy.deepcopy(self._assigned.solution)
            solution.metadata = self._assigned.handout.metadata
            return packing.notebook_bytes(solution)
        solved = fill(handout, solutions(manifest))
        for question in manifest.marking.values():
            write_in(solved, question, question.model)
        return json.dumps(solved, indent=1).encode()
