"""A thing that needs a person, with its evidence and the ways to settle it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from nnkit.classroom.attempts import digest
from nnkit.classroom.deciding import Decider, Subject
from nnkit.classroom.decisions import Decision, Kind
from nnkit.classroom.difference import grade_there
from nnkit.classroom.late_rules import read_amount
from nnkit.classroom.settle import Grade
from nnkit.lms.gradebook import Student
from nnkit.model.results import points
from nnkit.review.desk import desk
from nnkit.review.evidence import Panel

_BY_HAND = "Checked by hand"
Make = Callable[[str, str], list[Decision]]
"""From what was typed, and the reason."""


@dataclass(frozen=True)
class Choice:
    name: str
    """The same for the same answer to cases of one kind."""
    label: str
    make: Make
    asks: str = ""
    """What has to be typed."""
    is_likely: bool = False
    suits_all: bool = True


@dataclass(frozen=True)
class Case:
    kind: str
    """A heading. The cases that share one can be settled together."""
    grade: Grade
    detail: str
    panels: Callable[[], list[Panel]]
    choices: Callable[[], list[Choice]]
    student: Student | None = None
    link: str = ""
    """Where it is settled, if not here."""
    is_reason_shown: bool = False
    """To the student."""
    about: tuple[str, str] | None = None
    """A label and an id, if it concerns something that many students share."""
    id: str = field(init=False)

    def __post_init__(self) -> None:
        # It changes with the evidence, so that a page that has gone stale settles nothing.
        whose = self.student.id if self.student else self.grade.result.student_ids
        subject = self.about or (self.grade.result.attempt, whose)
        object.__setattr__(self, "id", digest(self.kind, *subject, self.detail))

    @property
    def who(self) -> str:
        if self.about:
            return self.about[0]
        survey = desk().outcome.survey
        return survey.label(self.student) if self.student else survey.who(self.grade)


class CaseMaker:
    def __init__(self, decider: Decider) -> None:
        self._decider = decider

    def _decide(
        self, grade: Grade, kind: Kind, students: list[Student] | None = None, **details: Any
    ) -> list[Decision]:
        """About the work, and so a whole group, unless `students` are named."""
        subjects = [Subject(each, grade.attempt) for each in students or ()] or [
            Subject(None, grade.attempt)
        ]
        if not grade.attempt:
            subjects = [Subject(each, None) for each in grade.students]
        for subject in subjects:
            self._decider.check(
                subject,
                kind,
                details.get("question", ""),
                details.get("amount"),
                details.get("time", ""),
            )
        return [self._decider.make(subject, kind, **details) for subject in subjects]

    def _score(self, grade: Grade, question: str, text: str, reason: str) -> list[Decision]:
        return self._decide(
            grade, "score", question=question, amount=read_amount(text), reason=reason or _BY_HAND
        )

    def _typed_score(self, grade: Grade, question: str, maximum: float) -> Choice:
        return Choice(
            "score",
            "Give",
            partial(self._score, grade, question),
            f"a score out of {points(maximum)}",
        )

    def _keeping(self, grade: Grade) -> list[Choice]:
        cell = grade_there(desk().record, grade.students[0])

        def keep(_: str, reason: str) -> list[Decision]:
            return self._decide(grade, "keep", grade.students, reason=reason)

        return [Choice("keep", f"Keep the gradebook's {cell}", keep)] * bool(cell)
