"""A built assignment: the contents of autograder.zip, which is all that grading needs."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec

from nnkit.model.results import QuestionResult, Result, Review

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

    @property
    def answers(self) -> list[str]:
        return [name for question in self.questions for name in question.answers]

    @property
    def worth(self) -> dict[str, float]:
        """The points of every question, written ones last."""
        return {question.name: question.points for question in self.questions} | self.written

    @property
    def automatic_points(self) -> float:
        return round(sum(question.points for question in self.questions), 4)

    @property
    def points(self) -> float:
        return round(sum(self.worth.values()), 4)

    def needs_review(self, review: Review) -> Result:
        return Result(
            assignment=self.name,
            total=None,
            max_total=self.automatic_points,
            reviews=[review],
            questions=[QuestionResult(each.name, None, each.points) for each in self.questions],
        )


@dataclass(frozen=True)
class Bundle:
    folder: Path

    @cached_property
    def manifest(self) -> Manifest:
        return msgspec.json.decode((self.folder / MANIFEST).read_bytes(), type=Manifest)

    @property
    def files(self) -> Path:
        return self.folder / "files"

    def test_file(self, question: Question) -> Path:
        return self.folder / "tests" / f"{question.name}.py"
