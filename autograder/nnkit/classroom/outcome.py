"""The record, settled and surveyed: all that is published."""

from dataclasses import dataclass

from nnkit.classroom.attention import Attention
from nnkit.classroom.credit import Credits
from nnkit.classroom.decisions import Decision
from nnkit.classroom.difference import Difference, find_difference
from nnkit.classroom.information import Information
from nnkit.classroom.record import Record
from nnkit.classroom.settle import Grade, Settlement
from nnkit.classroom.survey import Section, Survey
from nnkit.model.results import Result


@dataclass(frozen=True)
class Outcome:
    settlement: Settlement
    difference: Difference | None
    survey: Survey
    actions: list[Section]
    information: list[Section]

    @property
    def record(self) -> Record:
        return self.settlement.record

    @property
    def grades(self) -> list[Grade]:
        return self.settlement.grades

    @property
    def results(self) -> list[Result]:
        return [each.result for each in self.grades]

    @property
    def each_students(self) -> list[Result]:
        """A group's result stands once for each member, and one that matched nobody not at all."""
        return [each.result for each in self.grades for _ in each.students]


def conclude(
    record: Record,
    decisions: list[Decision],
    earlier: list[Result],
    *,
    outdated: frozenset[str] = frozenset(),
    all_feedback: bool = False,
) -> Outcome:
    settlement = Settlement(Credits(record, decisions))
    difference = find_difference(settlement, all_feedback)
    survey = Attention(settlement, difference)
    return Outcome(
        settlement,
        difference,
        survey,
        survey.sections(),
        Information(settlement, difference).sections(earlier, outdated),
    )
