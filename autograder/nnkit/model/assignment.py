"""A built assignment: the contents of autograder.zip, which is all that grading needs."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from nnkit.model import limits
from nnkit.model.results import QuestionResult, Result, Review, Scale, totals
from nnkit.model.written import Written

MANIFEST = "files/assignment.json"
BATCHES = "files/batches.msgpack"
FORESEEN = "files/foreseen.msgpack"


class Case(msgspec.Struct, frozen=True):
    function: str
    points: float
    hidden: bool
    failure_message: str | None
    doctest: str | None = None
    """Its text, if it is not a function."""


class Question(msgspec.Struct, frozen=True):
    name: str
    answers: list[str]
    requires: list[str]
    """The earlier questions that it may build on, directly or not."""
    points: float
    all_or_nothing: bool
    seconds: float
    cases: list[Case]
    signatures: list[str] = []
    """What the handout asks for, such as `predict(a, threshold)`."""


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An assignment's own, in place of the defaults."""

    minutes: Annotated[float, msgspec.Meta(gt=0, le=limits.MOST_MINUTES)] | None = None
    """For one statement."""
    memory_mb: Annotated[int, msgspec.Meta(ge=100, le=2**20)] | None = None


class Stock(msgspec.Struct, frozen=True):
    """The settings of an assignment that is graded as stock Otter would grade it."""

    assignment_name: str | None = None
    seed: int | None = None
    seed_variable: str | None = None


class Outline(msgspec.Struct, frozen=True):
    """What grades are settled and reported from, with no need of the course."""

    name: str
    title: str
    worth: dict[str, float]
    """The points of every question, written ones last."""
    written: dict[str, Written] = {}
    hints: dict[str, str] = {}
    scale: Scale | None = None

    @property
    def points(self) -> float:
        full = [QuestionResult(name, worth, worth) for name, worth in self.worth.items()]
        return totals(full, self.scale)[1]

    def needs_review(self, review: Review) -> Result:
        """On every question that is not a written one."""
        automatic = {name: worth for name, worth in self.worth.items() if name not in self.written}
        questions = [QuestionResult(name, None, worth) for name, worth in automatic.items()]
        return Result(
            assignment=self.name,
            total=None,
            max_total=totals(questions, self.scale)[1],
            reviews=[review],
            questions=questions,
            scale=self.scale,
        )


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    name: str
    title: str
    fingerprint: str = ""
    questions: list[Question]
    written: dict[str, float] = {}
    """The points of each question that a person marks."""
    given_cells: list[str] = []
    ignored_cells: list[str] = []
    blank_cells: list[str] = []
    solution_cells: list[str] = []
    faithful_solution: bool = False
    """Whether the solution itself fails in a quick run."""
    solution_total: float | None = None
    """What it got when it was built. A wall must give it the same."""
    sources: list[str] = []
    """The files from outside the assignment's folder that went into it, from the course's root."""
    support_files: list[str]
    """Top-level names in files/ that students have too."""
    support_modules: list[str] = []
    private_packages: list[str] = []
    other_assignments: dict[str, list[str]] = {}
    """The answers of the course's other assignments, to recognise the wrong notebook by."""
    hints: dict[str, str] = {}
    """What each catalogued mistake means, for the report."""
    marking: dict[str, Written] = {}
    limits: Limits = Limits()
    stock: Stock | None = None
    scale: Scale | None = None
    notices: list[str] = []
    """The settings that are not honoured, and that change no score."""
    requirements: list[str] = []

    @property
    def patient_seconds(self) -> float:
        default = limits.STOCK_PATIENT_SECONDS if self.stock else limits.PATIENT_SECONDS
        return 60 * self.limits.minutes if self.limits.minutes else default

    @property
    def submission_seconds(self) -> float:
        return limits.PATIENCES_IN_ALL * max(self.patient_seconds, limits.PATIENT_SECONDS)

    @property
    def memory_mb(self) -> int:
        return self.limits.memory_mb or (limits.STOCK_MEMORY_MB if self.stock else limits.MEMORY_MB)

    @property
    def answers(self) -> list[str]:
        return [name for question in self.questions for name in question.answers]

    @property
    def outline(self) -> Outline:
        worth = {question.name: question.points for question in self.questions} | self.written
        return Outline(
            self.name,
            self.title,
            worth,
            {name: self.marking.get(name, Written()) for name in self.written},
            self.hints,
            self.scale,
        )

    def needs_review(self, review: Review) -> Result:
        return self.outline.needs_review(review)


@dataclass(frozen=True)
class Bundle:
    folder: Path

    @cached_property
    def manifest(self) -> Manifest:
        return msgspec.json.decode((self.folder / MANIFEST).read_bytes(), type=Manifest)

    def with_limits(self, minutes: float | None, memory_mb: int | None) -> "Bundle":
        """Its folder must be a private copy."""
        own = self.manifest.limits
        chosen = Limits(minutes or own.minutes, memory_mb or own.memory_mb)
        manifest = msgspec.structs.replace(self.manifest, limits=chosen)
        (self.folder / MANIFEST).write_bytes(msgspec.json.encode(manifest))
        return Bundle(self.folder)

    def digest(self) -> str:
        """Of all that bears on a score. Unlike the fingerprint, it ignores other assignments."""
        bearing = msgspec.structs.replace(
            self.manifest,
            fingerprint="",
            sources=[],
            other_assignments={},
            marking={},
            limits=Limits(),
        )
        digest = hashlib.sha256(msgspec.json.encode(bearing))
        for path in sorted(self.folder.rglob("*")):
            name = path.relative_to(self.folder).as_posix()
            if path.is_file() and name != MANIFEST:
                digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()[:16]

    @property
    def files(self) -> Path:
        return self.folder / "files"

    def test_file(self, question: Question) -> Path:
        return self.folder / "tests" / f"{question.name}.py"
