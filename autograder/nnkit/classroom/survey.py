"""What the lists of things to do and things to know share."""

from collections.abc import Iterator
from dataclasses import dataclass

from nnkit.classroom.difference import Cell, Difference
from nnkit.classroom.settle import Grade, Settlement
from nnkit.lms.gradebook import Student
from nnkit.model.results import Result, points


@dataclass(frozen=True)
class Item:
    who: str
    detail: str = ""
    grade: Grade | None = None
    student: Student | None = None


@dataclass(frozen=True)
class Section:
    kind: str
    title: str
    advice: str
    items: list[Item]
    needs_action: bool = False


class Survey:
    def __init__(self, settlement: Settlement, difference: Difference | None) -> None:
        self._settlement, self._difference = settlement, difference
        self._credits, self._grades = settlement.credits, settlement.grades
        self._cells = difference.cells if difference else []
        self._lms = difference.gradebook.lms if difference else "the LMS"

    def label(self, student: Student) -> str:
        """Namesakes are told apart by their ids."""
        is_shared = len(self._credits.roster.named(student.name)) > 1
        return f"{student.name} ({student.id})" if is_shared else student.name

    def who(self, grade: Grade) -> str:
        return " & ".join(map(self.label, grade.students)) or grade.result.student

    def _item(self, grade: Grade, detail: str) -> Item:
        return Item(self.who(grade), detail, grade, next(iter(grade.students), None))

    def _described(self, verdict: str) -> Iterator[tuple[Item, Cell]]:
        for cell in (each for each in self._cells if each.verdict == verdict):
            assert self._difference
            maximum, result = points(self._difference.gradebook.maximum), cell.grade.result
            detail = f"{cell.theirs} of {maximum} there, and {points(cell.ours)} here"
            if maximum != points(result.max_total):
                detail += f" ({points(result.total)} of {points(result.max_total)})"
            if verdict == "corrected" and cell.grade.is_left_to_the_lms:
                detail += "; it was late, so a penalty may have been taken off there"
            yield Item(self.label(cell.student), detail, cell.grade, cell.student), cell

    def _with_verdict(self, verdict: str) -> list[Item]:
        return [item for item, _ in self._described(verdict)]


def shown(result: Result) -> str:
    return points(result.total) or "needs review"
