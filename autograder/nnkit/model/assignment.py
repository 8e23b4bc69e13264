"""A built assignment: the contents of autograder.zip, which is all that grading needs."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec

from nnkit.model.results import QuestionResult, Result, Review
from nnkit.model.written import Written

MANIFEST = "files/assignment.json"
BATCHES = "files/batches.msgpack"


class Case(msgspec.Struct, frozen=True):
    function: str
    points: float
    hidden: bool
    failure_message: str | None


class Question(msgspec.Struct, frozen=True):
    name: str
    answers: list[str]
    signatures: list[str]
    """What the handout asks for, such as `predict(a, threshold)`."""
    requires: list[str]
    """The earlier questions that it may build on, directly or not."""
    points: float
    all_or_nothing: bool
    seconds: float
    cases: list[Case]


class Outline(msgspec.Struct, frozen=True):
    """What grades are settled and reported from, with no need of the course."""

    name: str
    title: str
    worth: dict[str, float]
    """The points of every question, written ones last."""
    written: dict[str, Written] = {}
    hints: dict[str, str] = {}

    @property
    def points(self) -> float:
        return round(sum(self.worth.values()), 4)

    def needs_review(self, review: Review) -> Result:
        """On every question that is not a written one."""
        automatic = {name: worth for name, worth in self.worth.items() if name not in self.written}
        return Result(
            assignment=self.name,
            total=None,
            max_total=round(sum(automatic.values()), 4),
            reviews=[review],
            questions=[QuestionResult(name, None, worth) for name, worth in automatic.items()],
        )


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    name: str
    title: str
    fingerprint: str
    questions: list[Question]
    written: dict[str, float]
    """The points of each question that a person marks."""
    given_cells: list[str]
    ignored_cells: list[str]
    blank_cells: list[str]
    solution_cells: list[str]
    faithful_solution: bool = False
    """Whether the solution itself fails in a quick run."""
    support_files: list[str]
    """Top-level names in files/ that students have too."""
    support_modules: list[str]
    private_packages: list[str]
    other_assignments: dict[str, list[str]]
    """The answers of the course's other assignments, to recognise the wrong notebook by."""
    hints: dict[str, str]
    """What each catalogued mistake means, for the report."""
    marking: dict[str, Written] = {}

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
        )

    def needs_review(self, review: Review) -> Result:
        return self.outline.needs_review(review)


@dataclass(frozen=True)
class Bundle:
    folder: Path

    @cached_property
    def manifest(self) -> Manifest:
        return msgspec.json.decode((self.folder / MANIFEST).read_bytes(), type=Manifest)

    def digest(self) -> str:
        """Of all that can bear on a result. Unlike the fingerprint, it ignores other assignments."""
        digest = hashlib.sha256(
            msgspec.json.encode(msgspec.structs.replace(self.manifest, fingerprint="", marking={}))
        )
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
