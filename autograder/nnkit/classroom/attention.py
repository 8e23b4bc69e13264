"""What an instructor should look at after a run, most urgent first."""

from dataclasses import dataclass
from typing import Literal

from nnkit.classroom.credit import Credits
from nnkit.lms.tables import read_number
from nnkit.model.results import Result, points

Kind = Literal[
    "review", "unmatched", "changed", "dropped", "replaces", "held", "draft", "absent", "late"
]


@dataclass(frozen=True)
class Item:
    who: str
    detail: str
    row: int | None = None
    """The position of its result."""


@dataclass(frozen=True)
class Section:
    kind: Kind
    title: str
    advice: str
    items: list[Item]


def find_attention(credits: Credits, results: list[Result], earlier: list[Result]) -> list[Section]:
    rows = list(enumerate(zip(credits.entries, results, strict=True)))
    credited = [(n, s, result) for n, (entry, result) in rows for s in entry.match.students]
    before = {result.key: result for result in earlier}
    now = {result.key for result in results}
    sections = [
        Section(
            "review",
            "Needs review",
            "These have no grade and are not in the upload. Give each a score with --adjustments.",
            [Item(r.student, r.review_reason, n) for n, (_, r) in rows if r.total is None],
        ),
        Section(
            "unmatched",
            "Matched nobody",
            "These are graded, but nobody is credited. Give the right student the score with --adjustments.",
            [
                Item(result.file, f"{problem} (score: {_shown(result)})", n)
                for n, (entry, result) in rows
                for problem in entry.match.problems
            ],
        ),
        Section(
            "changed",
            "Grade changed",
            "Compared with the last run into this folder.",
            [
                Item(result.student, f"from {_shown(before[result.key])} to {_shown(result)}", n)
                for n, (_, result) in rows
                if result.key in before and before[result.key].total != result.total
            ],
        ),
        Section(
            "dropped",
            "No longer in the results",
            "These were in the last run but not in this one. results.previous.jsonl keeps them.",
            [Item(r.student, f"had {_shown(r)}") for r in earlier if r.key not in now],
        ),
        Section(
            "replaces",
            "Replaces a grade in the gradebook",
            "The upload would change these. To keep one, give it with --adjustments.",
            [
                Item(student.name, f"from {points(old)} to {points(new)}", n)
                for n, student, result in credited
                if credits.gradebook and result.total is not None and not student.held
                if (old := read_number(student.row[credits.gradebook.column])) is not None
                if old != (new := credits.gradebook.scaled(result))
            ],
        ),
        Section(
            "held",
            "Left as they are",
            "They handed in work, but the gradebook says not to grade them.",
            [Item(student.name, student.held, n) for n, student, _ in credited if student.held],
        ),
        Section(
            "draft",
            "Drafts",
            "These were graded, although the student never pressed submit.",
            [Item(student.name, "", n) for n, student, _ in credited if student.is_draft],
        ),
        Section(
            "absent",
            "Not submitted",
            "Their gradebook cells are left as they are.",
            [Item(student.name, student.held) for student in credits.absent],
        ),
        Section(
            "late",
            "Late",
            "No penalty is applied unless --adjustments gives one.",
            [
                Item(r.student, r.lateness.stated if r.lateness.seconds else "", n)
                for n, (_, r) in rows
                if r.lateness
            ],
        ),
    ]
    return [section for section in sections if section.items]


def _shown(result: Result) -> str:
    return points(result.total) or "needs review"
