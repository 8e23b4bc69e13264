"""Scores that `otter grade` has already found, from its final_grades.csv."""

import re
import statistics
from dataclasses import dataclass
from pathlib import Path

from nnkit.classroom.attempts import attempt_of, digest
from nnkit.classroom.intake import named_only
from nnkit.classroom.record import Entry, Raw, Record
from nnkit.lms.tables import Table, label, read_number, read_table
from nnkit.model.assignment import Outline
from nnkit.model.errors import KitError
from nnkit.model.results import QuestionResult, Result, Review, earned, points
from nnkit.reading.files import printable

_NOT_QUESTIONS = {"file", "total points earned", "percent correct", "grading status", ""}
_POINTS_ROW = "points-per-question"


@dataclass(frozen=True)
class OtterScores:
    path: Path
    table: Table

    @property
    def likely_name(self) -> str:
        """What most of the files call the assignment."""
        files = " ".join(self.table.cell(row, "file") for row in self.table.rows).casefold()
        found: list[str] = re.findall(r"(?:hw|homework|lab|proj(?:ect)?|assignment)\d+", files)
        return statistics.mode(found or ["assignment"])

    @property
    def worth(self) -> dict[str, float]:
        """The questions are the columns that have points."""
        for row in self.table.rows:
            found = {
                name: self._number(row, name)
                for name in self.table.header
                if label(name) not in _NOT_QUESTIONS
            }
            if label(self.table.cell(row, "file")) == _POINTS_ROW and any(found.values()):
                return {name: worth for name, worth in found.items() if worth is not None}
        raise KitError(
            f"{self.path} has no {_POINTS_ROW} row with each question's points, so the maximum is not known."
        )

    def add_to(self, record: Record, roster_ids: set[str]) -> None:
        outline = record.outline
        automatic = {
            name: worth for name, worth in outline.worth.items() if name not in outline.written
        }
        if automatic != self.worth:
            listed = ", ".join(f"{name} ({points(worth)})" for name, worth in automatic.items())
            raise KitError(
                f"{self.path} does not have {outline.name}'s questions and points: {listed}."
            )
        rows = [
            row for row in self.table.rows if label(self.table.cell(row, "file")) != _POINTS_ROW
        ]
        names = [printable(self.table.cell(row, "file").removeprefix("'")) for row in rows]
        if "" in names:
            raise KitError(f"{self.path} has a row with no file.")
        attempts, results = [], {}
        for row, submission in zip(rows, named_only(names, roster_ids), strict=True):
            result = self._result(row, outline)
            attempt = attempt_of(
                submission, digest(submission.file, result), origin="otter", refusal=None
            )
            if attempt.id not in record.arrival:
                attempts.append(attempt)
                results[attempt.id] = Raw(result)
        record.add(Entry(attempts=attempts, results=results))

    def _number(self, row: list[str], column: str) -> float | None:
        return read_number(self.table.cell(row, label(column)))

    def _result(self, row: list[str], outline: Outline) -> Result:
        """Otter writes zeros for a notebook that it could not grade, so those are not scores."""
        status = self.table.cell(row, "grading status")
        if self.table.find("grading status") is not None and label(status) != "completed":
            said = printable(" ".join(status.removeprefix("Needs review: ").split()), 300)
            return outline.needs_review(Review("cannot_run", f"Otter did not grade it: {said}"))
        questions = [
            QuestionResult(name, score if score is None else round(score, 4), worth)
            for name, worth in outline.worth.items()
            if name not in outline.written
            for score in [self._number(row, name)]
        ]
        total = self._number(row, "total points earned")
        is_in_range = all(
            each.score is not None and 0 <= each.score <= each.max_score for each in questions
        )
        if total is None or not is_in_range or abs(total - earned(questions)) > 0.01:
            reason = "its scores from Otter are missing, out of range or do not add up to its total"
            return outline.needs_review(Review("unreadable", reason))
        return Result(assignment=outline.name).with_questions(questions)


def read_otter_scores(path: Path) -> OtterScores:
    def is_header(cells: list[str]) -> bool:
        return {"file", "total points earned"} <= set(map(label, cells))

    return OtterScores(path, read_table(path, is_header, "that of Otter's final_grades.csv"))
