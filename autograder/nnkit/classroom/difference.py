"""The upload: the difference between the record and the LMS's export."""

from dataclasses import dataclass, field
from operator import itemgetter
from typing import Literal

from nnkit.classroom.decisions import Decision
from nnkit.classroom.record import Record, Sent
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
        _Comparison(settlement, gradebook, student, grade).cell()
        for grade in settlement.grades
        for student in grade.students
        if grade.result.total is not None and not student.held
    ]
    return Difference(gradebook, cells, for_everyone)


def grade_there(record: Record, student: Student) -> str:
    """In the latest export."""
    gradebook = record.gradebook
    row = gradebook.by_id.get(student.id) if gradebook else None
    return LMS[gradebook.lms].stated_grade(row.row[gradebook.column]) if gradebook and row else ""


def last_word(grade: Grade, cell: str) -> Decision | None:
    """The latest decision that was made on this grade of the LMS's."""
    return next((d for d in reversed(grade.decisions) if d.over and _is_same(d.over, cell)), None)


class _Comparison:
    def __init__(
        self, settlement: Settlement, gradebook: Gradebook, student: Student, grade: Grade
    ) -> None:
        record, history = settlement.record, grade.claim.history
        self._record, self._gradebook, self._student, self._grade = (
            record,
            gradebook,
            student,
            grade,
        )
        self._cell, self._ours = grade_there(record, student), gradebook.scaled(grade.result)
        receivers = grade.students if grade.match.is_graded_as_one else [student]
        sent = sorted(
            (each for s in receivers for each in record.sent.get(s.id, ())), key=itemgetter(0)
        )
        # What was prepared from this very export has not been uploaded, or the export would be newer.
        self._uploaded = [each for when, each in sent if when < max(record.exports)]
        self._before_the_record = [
            gradebook.scaled_share(s) for a in history for s in a.earlier_shares
        ]
        self._earlier = [*self._before_the_record, *(each.grade for _, each in sent)]
        same_work = {
            a.id for a in history if grade.attempt and settlement.is_same_work(a, grade.attempt)
        }
        self._is_first = not any(each.attempt in (same_work or {""}) for each in self._uploaded)

    def cell(self) -> Cell:
        return Cell(
            self._student, self._grade, self._cell, self._ours, self._verdict(), self._is_first
        )

    def _verdict(self) -> Verdict:
        theirs, word = read_number(self._cell), last_word(self._grade, self._cell)
        last = self._uploaded[-1] if self._uploaded else None
        is_late = self._grade.is_left_to_the_lms
        if not self._cell:
            return "send"
        if _is_near(theirs, self._ours):
            # An earlier grade, less the LMS's penalty, can happen to equal the new one.
            is_by_chance = is_late and last and last.grade != self._ours
            return "send" if is_by_chance or (last and self._is_first) else "same"
        if word and word.kind == "keep":
            return "kept"
        if (
            theirs is not None
            and is_late
            and self._has_arrived(last)
            and self._may_be_penalty(self._ours, theirs)
        ):
            return "deducted"
        if word or any(_is_near(theirs, each) for each in self._earlier):
            return "send"
        # With no rule to check a gap against, it takes a person's decision to overrule it.
        can_tell = self._record.late.per_day.number or any(
            each.amount for each in self._grade.decisions
        )
        if (
            theirs is not None
            and is_late
            and can_tell
            and any(self._may_be_penalty(each, theirs) for each in self._earlier)
        ):
            return "send"
        return "corrected"

    def _has_arrived(self, last: Sent | None) -> bool:
        if not last:
            return self._ours in self._before_the_record[:1]
        return (
            last.grade == self._ours and not self._is_first and not _is_same(last.over, self._cell)
        )

    def _may_be_penalty(self, raw: float, shown: float) -> bool:
        """Whether the course's rule, if it states one, takes just this much off for some number of days."""
        rule, worth = self._record.late, self._record.outline.points
        per_day, cap = (
            each.of(worth) * self._gradebook.maximum / worth for each in (rule.per_day, rule.cap)
        )
        if shown >= raw or not per_day:
            return shown < raw
        penalties = (min(round((raw - shown) / per_day) * per_day, cap), cap)
        return any(abs(max(raw - each, 0) - shown) < 0.011 for each in penalties)


def _is_near(one: float | None, other: float) -> bool:
    return one is not None and abs(one - other) < 0.005


def _is_same(one: str, other: str) -> bool:
    return one == other or (read_number(one) is not None and read_number(one) == read_number(other))
