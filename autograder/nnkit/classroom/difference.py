"""The upload: the difference between the record and the LMS's export."""

from dataclasses import dataclass, field
from typing import Literal

from nnkit.classroom.record import Sent
from nnkit.classroom.settle import Grade, Settlement
from nnkit.lms.gradebook import Gradebook, Student
from nnkit.lms.registry import LMS
from nnkit.lms.tables import read_number

Verdict = Literal["send", "same", "deducted", "kept", "corrected"]


@dataclass(frozen=True)
class Cell:
    """One student's place in the gradebook."""

    student: Student
    grade: Grade
    theirs: str
    ours: float
    verdict: Verdict
    """`deducted` is ours, less the LMS's own late penalty. `corrected` is somebody else's grade, and
    `kept` is one that a person has said should stay."""
    is_first: bool
    """Whether no feedback on this attempt can have reached the LMS."""


@dataclass(frozen=True)
class Difference:
    gradebook: Gradebook
    cells: list[Cell] = field(default_factory=list)
    for_everyone: bool = False

    @property
    def rows(self) -> list[Cell]:
        wanted = ("send", "same") if self.for_everyone else ("send",)
        return [cell for cell in self.cells if cell.verdict in wanted]

    @property
    def feedback(self) -> list[Grade]:
        """One grade for each upload that a file can be returned to."""
        found: dict[object, Grade] = {}
        for cell in self.cells if self.for_everyone else self.rows:
            attempt = cell.grade.attempt
            # A word to one member changes nothing in the group's file.
            is_news = self.for_everyone or cell.is_first or not cell.grade.is_personal
            if attempt and attempt.lms and attempt.return_to and is_news:
                found.setdefault(attempt.serial or attempt.return_to, cell.grade)
        return list(found.values())

    @property
    def sent(self) -> list[Sent]:
        return [
            Sent(cell.student.id, cell.ours, cell.grade.result.attempt, cell.theirs)
            for cell in self.cells
            if cell.verdict in ("send", "same")
        ]


def find_difference(settlement: Settlement, for_everyone: bool = False) -> Difference | None:
    gradebook = settlement.record.gradebook
    if not gradebook or not LMS[gradebook.lms].gradebook_step:
        return None
    cells = [
        _compare(settlement, gradebook, student, grade)
        for grade in settlement.grades
        for student in grade.students
        if grade.result.total is not None and not student.held
    ]
    return Difference(gradebook, cells, for_everyone)


def _compare(settlement: Settlement, gradebook: Gradebook, student: Student, grade: Grade) -> Cell:
    record, ours = settlement.record, gradebook.scaled(grade.result)
    cell = LMS[gradebook.lms].stated_grade(student.row[gradebook.column])
    theirs, sent = read_number(cell), record.sent.get(student.id, [])
    # What was prepared from this very export has not been uploaded, or the export would be newer.
    uploaded = [each for when, each in sent if when < max(record.exports)]
    before_the_record = [
        gradebook.scaled_share(s) for a in grade.claim.history for s in a.earlier_shares
    ]
    earlier = [*before_the_record, *(each.grade for _, each in sent)]
    is_first = all(each.attempt != grade.result.attempt for each in uploaded)
    words = [each.kind for each in grade.decisions if each.over and _is_same(each.over, cell)]

    def verdict() -> Verdict:
        if not cell:
            return "send"
        if theirs is not None and abs(theirs - ours) < 0.005:
            return "send" if uploaded and is_first else "same"
        if words and words[-1] == "keep":
            return "kept"
        may_be_deducted = grade.is_left_to_the_lms and theirs is not None
        if may_be_deducted and theirs is not None and theirs < ours:
            last = uploaded[-1] if uploaded else None
            has_arrived = (
                last and last.grade == ours and not is_first and not _is_same(last.over, cell)
            )
            if has_arrived or (not uploaded and ours in before_the_record[:1]):
                return "deducted"
        if words or (theirs is not None and any(abs(theirs - each) < 0.005 for each in earlier)):
            return "send"
        if (
            may_be_deducted
            and theirs is not None
            and any(_is_deduction(settlement, each - theirs) for each in earlier)
        ):
            return "send"
        return "corrected"

    return Cell(student, grade, cell, ours, verdict(), is_first)


def _is_same(one: str, other: str) -> bool:
    return one == other or (read_number(one) is not None and read_number(one) == read_number(other))


def _is_deduction(settlement: Settlement, amount: float) -> bool:
    """Whether the course's own rule would take just this much off, for some number of days."""
    record, rule = settlement.record, settlement.record.late
    assert record.gradebook
    scale = record.gradebook.maximum / record.outline.points
    per_day, cap = (each.of(record.outline.points) * scale for each in (rule.per_day, rule.cap))
    if not per_day or amount <= 0:
        return False
    return (
        abs(amount - min(round(amount / per_day) * per_day, cap)) < 0.011
        or abs(amount - cap) < 0.011
    )
