"""Opening an output folder of format 1, which held only the last run's results."""

import re
from collections import defaultdict
from pathlib import Path

import msgspec

from nnkit.classroom.attempts import Attempt, attempt_of, digest
from nnkit.classroom.decisions import Decision
from nnkit.classroom.importing import UNKNOWN_PLACE
from nnkit.classroom.intake import named_only
from nnkit.classroom.late_rules import Amount
from nnkit.classroom.record import Entry, Raw, Record, Source
from nnkit.lms import plain_folder
from nnkit.lms.gradescope import Gradescope
from nnkit.lms.submission import Person, Submission
from nnkit.model.assignment import Outline
from nnkit.model.results import Result, Review, earned

_NO_SUBMISSION = re.compile(r"\(no submission from .*\)")
_BEFORE_THE_RECORD = "0001-01-01T00:00:00+00:00"


def migrate(
    record: Record, results: list[Result], previous: list[Result], adjustments: Path | None
) -> list[Decision]:
    """Its results become attempts, without copies. Returns what its adjustments did, as decisions."""
    by_file: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.review_reason != f"{result.file} does not exist":
            by_file[result.file].append(result)
    shares: dict[str, list[float]] = defaultdict(list)
    for result in results + previous:
        shares[result.key] += [] if result.total is None else [result.total / result.max_total]
    attempts, raws, decisions = [], {}, []
    for file, rows in by_file.items():
        attempt = None
        if not _NO_SUBMISSION.fullmatch(file):
            attempt = _attempt(rows, [share for row in rows for share in shares[row.key]])
            attempts.append(attempt)
            raws[attempt.id] = Raw(_unadjusted(rows[0]))
        for row in rows:
            decisions += _decisions(row, attempt, rows)
    for each in results[:1]:
        worth = {question.name: question.max_score for question in each.questions}
        record.add(Entry(outline=Outline(each.assignment, each.assignment, worth)))
    record.add(Entry(attempts=attempts, results=raws))
    if adjustments:
        source = Source([each.row for each in decisions], UNKNOWN_PLACE)
        record.add(Entry(sources={str(adjustments.resolve()): source}))
    return decisions


def _attempt(rows: list[Result], shares: list[float]) -> Attempt:
    first = rows[0]
    [submission] = named_only([first.file], {first.key})
    if re.search(r"(^|/)submission_\d+[/.]", first.file) and first.key != first.file:
        names = [name for row in rows for name in row.student.split(" & ")]
        people = [Person(name, tuple(first.key.split("+"))) for name in names]
        submission = Submission(first.file, [], people, Gradescope.name, first.key)
    elif submission.key != first.key or not submission.lms:
        person = plain_folder.person(first.file.rpartition("/")[2])
        submission = Submission(first.file, [], [person], key=first.key)
    return attempt_of(
        submission,
        digest("first format", first.file, [each.code for each in first.questions]),
        origin="first format",
        lateness=first.lateness,
        refusal=None,
        earlier_shares=shares,
    )


def _unadjusted(result: Result) -> Result:
    if not result.adjustments:
        return result
    is_whole = all(each.score is not None for each in result.questions)
    return msgspec.structs.replace(
        result,
        total=earned(result.questions) if is_whole else None,
        reviews=[]
        if is_whole
        else [Review("unrecorded", "it needed review when it was first graded")],
        adjustments=[],
    )


def _decisions(row: Result, attempt: Attempt | None, rows: list[Result]) -> list[Decision]:
    """Only a first adjustment can have been a score. Taken as one, it gives the same total either way."""
    if not attempt:
        students = {row.key: row.student}
    elif row is not rows[0]:
        students = {row.key.rpartition("/")[2]: row.student}
    else:
        students = {name: name for name in row.student.split(" & ")} if rows[1:] else {"": ""}
    return [
        Decision(
            id=(own_id := digest(row.key, student, number)),
            by="first-format",
            at=_BEFORE_THE_RECORD,
            kind="change" if number else "score",
            student=student,
            name=name,
            in_group=bool(rows[1:]),
            attempt=attempt.id if attempt else "",
            amount=Amount(round((each.after or 0) - (each.before or 0) * bool(number), 4)),
            reason=each.reason,
            row=f"{own_id} | {each.reason}",
            is_inferred=True,
        )
        for student, name in students.items()
        for number, each in enumerate(row.adjustments)
    ]
