"""Making a decision: checking it, and tying it to the work and the grade that it was made on."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any
from zoneinfo import ZoneInfo

from nnkit.classroom.attempts import Attempt
from nnkit.classroom.credit import Claim, Credits
from nnkit.classroom.decisions import Decision, Kind
from nnkit.classroom.late_rules import Amount, read_deadline
from nnkit.classroom.lateness import ANY_TIME
from nnkit.lms.gradebook import Student
from nnkit.lms.matching import Match
from nnkit.lms.registry import LMS
from nnkit.lms.times import read_span, read_time
from nnkit.model.errors import KitError
from nnkit.model.results import points

_ONE_AT_A_TIME = ("score", "extension", "submitted")
_LONGEST_EXTENSION = 366 * 86400


@dataclass(frozen=True)
class Subject:
    """A student and their work. With no student, the work itself, whoever has a share in it."""

    student: Student | None
    attempt: Attempt | None


def new_decision(by: str, kind: Kind, **details: Any) -> Decision:
    now = datetime.now(timezone.utc).isoformat(timespec="microseconds")
    return Decision(id=secrets.token_hex(6), by=by, at=now, kind=kind, **details)


class Decider:
    def __init__(self, credits: Credits, by: str) -> None:
        self.credits, self.by = credits, by
        self._record = credits.record

    def claim(self, subject: Subject) -> Claim:
        if subject.student:
            return self.credits.claims[subject.student]
        owners = self._match(subject).students
        return (
            self.credits.claims[owners[0]]
            if owners
            else Claim([*filter(None, [subject.attempt])], subject.attempt)
        )

    def standing(self, subject: Subject) -> list[Decision]:
        """The decisions in force about this subject: for a group's member, not the group's."""
        student = self.sole_owner(subject)
        found = self.credits.concerning(student, self.claim(subject))
        return [d for d in found if d.student or not (student and self._match(subject).is_group)]

    def check(
        self,
        subject: Subject,
        kind: Kind,
        question: str = "",
        amount: Amount | None = None,
        time: str = "",
    ) -> None:
        if amount:
            self._check_amount(kind, question, amount)
        if (
            kind == "change"
            and not subject.attempt
            and not any(each.kind == "score" for each in self.standing(subject))
        ):
            assert subject.student
            raise KitError(f"{subject.student.name} has no score to change. Give a score instead.")
        if kind == "extension" and time != ANY_TIME:
            self._check_extension(time)
        if kind == "submitted" and not read_time(time):
            raise KitError(f"{time!r} is not clearly a time. Write it like 2027-01-22 17:00.")
        if kind in ("keep", "replace") and not self._cell(self._owner(subject), -1):
            raise KitError(f"the gradebook has no grade to {kind} for them.")
        if kind in ("score", "change", "extension") and subject.student:
            self._refuse_if_it_reaches_teammates(subject, subject.student)

    def make(self, subject: Subject, kind: Kind, **details: Any) -> Decision:
        """Unless `details` say otherwise, it replaces whatever it cannot stand beside."""
        is_about_a_file = kind in ("file", "ignore")
        student = subject.student if is_about_a_file else self.sole_owner(subject)
        question = details.get("question", "")
        replaced = [
            d.id for d in self.standing(subject) if (d.kind, d.question) == (kind, question)
        ]
        found: dict[str, Any] = {
            "student": student.id if student else "",
            "name": student.name if student else "",
            "in_group": bool(student and self._match(subject).is_group and not is_about_a_file),
            "attempt": subject.attempt.id if subject.attempt else "",
            "replaces": replaced if kind in _ONE_AT_A_TIME else [],
            "over": self._overruled(subject, kind, question),
        }
        if kind == "file" and subject.attempt:
            found["among"] = sorted(
                {subject.attempt.id, *(a.id for a in self.claim(subject).history)}
            )
        return new_decision(self.by, kind, **found | details)

    def withdraw(self, decisions: list[Decision]) -> Decision:
        return new_decision(self.by, "withdraw", replaces=[each.id for each in decisions])

    def _match(self, subject: Subject) -> Match:
        return self.credits.matches[subject.attempt.id] if subject.attempt else Match()

    def _owner(self, subject: Subject) -> Student | None:
        return subject.student or next(iter(self._match(subject).students), None)

    def sole_owner(self, subject: Subject) -> Student | None:
        found = self._match(subject)
        is_shared = (
            found.is_graded_as_one
            or len(found.students) > 1
            or (found.is_group and not (subject.attempt and subject.attempt.serial))
        )
        return subject.student or (None if is_shared else self._owner(subject))

    def _check_amount(self, kind: Kind, question: str, amount: Amount) -> None:
        outline = self._record.outline
        maximum = outline.worth[question] if question else outline.points
        what, value = f"{question or 'an assignment'} worth {points(maximum)}", amount.of(maximum)
        if kind == "score" and value > maximum:
            raise KitError(
                f"{amount} is out of range for {what}. For extra credit, give a change, such as +5."
            )
        if abs(value) > 2 * maximum or (kind == "score" and value < 0):
            raise KitError(f"{amount} is out of range for {what}.")

    def _check_extension(self, time: str) -> None:
        rule = self._record.late
        until = read_deadline(time, ZoneInfo(rule.zone))
        if not until and (not read_span(time) or time.startswith(("-", "−"))):
            raise KitError(
                f"{time!r} is not clearly an extension. Write it like 2 days, 2027-01-22 17:00 or {ANY_TIME}."
            )
        seconds = (until - (rule.due or until)).total_seconds() if until else read_span(time) or 0
        if seconds < 0:
            raise KitError(f"{time} is before the due time, so it is no extension.")
        if seconds > _LONGEST_EXTENSION:
            raise KitError(
                f"{time} is an extension of over a year. For no limit, write {ANY_TIME}."
            )

    def _refuse_if_it_reaches_teammates(self, subject: Subject, student: Student) -> None:
        together = self.credits.graded_as_one
        is_teammate = not subject.attempt and 2 * sum(together) > len(together)
        if is_teammate or self._match(subject).is_graded_as_one:
            assert self._record.gradebook
            lms, file = (
                self._record.gradebook.lms,
                f" ({subject.attempt.file})" if subject.attempt else "",
            )
            raise KitError(
                f"{lms} would give {student.name}'s grade to their whole group. To adjust one member, "
                'tick "Assign Grades to Each Student Individually" in the assignment, and download '
                f"again. To adjust the group, name its file{file} instead of the student."
            )

    def _overruled(self, subject: Subject, kind: Kind, question: str) -> str:
        """The LMS's grade, if this is a word on it. A change does not overrule one that is news."""
        student = self._owner(subject)
        cell = self._cell(student, -1)
        if kind in ("keep", "replace") or (kind == "score" and not question):
            return cell
        return cell * (kind in ("score", "change") and cell == self._cell(student, -2))

    def _cell(self, student: Student | None, position: int) -> str:
        exports = list(self._record.exports.values())
        if not student or len(exports) < -position:
            return ""
        gradebook = exports[position].gradebook
        row = gradebook.by_id.get(student.id)
        return LMS[gradebook.lms].stated_grade(row.row[gradebook.column]) if row else ""
