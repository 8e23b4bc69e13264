"""When work was handed in, and what the late rule makes of that."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from nnkit.classroom.attempts import Attempt
from nnkit.classroom.credit import Claim
from nnkit.classroom.decisions import Decision
from nnkit.classroom.late_rules import LateRule, read_deadline
from nnkit.classroom.record import Record
from nnkit.lms.gradebook import Student
from nnkit.lms.registry import LMS
from nnkit.lms.times import read_span, read_time, span
from nnkit.model.results import Lateness, Review, points

ANY_TIME = "any"
"""An extension that never ends."""
_DAY = 86400
# Moodle states lateness in two units, so it can be short by up to an hour.
_CLOCKS_AGREE = 3600


@dataclass(frozen=True)
class Timing:
    """What the LMS says of one attempt."""

    submitted: str = ""
    lateness: Lateness | None = None
    own_due: str = ""
    newer: str = ""
    """When the export says that they last handed in, if that is after this attempt."""


@dataclass(frozen=True)
class Assessment:
    lateness: Lateness | None
    penalty: float = 0.0
    working: str = ""
    review: Review | None = None
    disagreement: str = ""


class Timekeeper:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._exports = {when: each.gradebook.by_id for when, each in record.exports.items()}

    def timing(self, student: Student | None, claim: Claim) -> Timing:
        """An export's time is the attempt's only if the attempt was there, and the time is new."""
        if not (attempt := claim.counting):
            return Timing()
        arrival = self._record.arrival
        rows = {
            when: each[student.id]
            for when, each in self._exports.items()
            if student and student.id in each
        }
        # The same work, handed in again, is no later than it was.
        first_time = next(each for each in claim.history if each.contents == attempt.contents)
        since = [row for when, row in rows.items() if when > arrival[first_time.id]]
        taken = {
            next(
                (
                    row.submitted
                    for when, row in rows.items()
                    if arrival[each.id] < when < arrival[first_time.id]
                ),
                "",
            )
            for each in claim.history
            if each.origin == "files"
        }
        since = [
            row
            for row in since or [*rows.values()][-1:]
            if not row.submitted or row.submitted not in taken
        ]
        if not since:
            return Timing(first_time.submitted, attempt.lateness)
        first = next((row for row in since if row.submitted), since[-1])
        *_, own = (row for row in since if row.submitted == first.submitted)
        submitted, last = first_time.submitted or own.submitted, since[-1]
        times = [read_time(each.submitted) for each in (own, last) if own is not last]
        is_newer = bool(times and times[0] and times[1] and times[1] > times[0])
        lateness = own.lateness or attempt.lateness
        return Timing(
            submitted, lateness, last.own_due, last.submitted * (is_newer and not claim.choice)
        )

    def is_left_to_the_lms(self, attempt: Attempt | None) -> bool:
        gradebook = self._record.gradebook
        name = gradebook.lms if gradebook else attempt and attempt.lms
        return bool(
            name and LMS[name].has_late_policy and not self._record.late.canvas_policy_is_off
        )

    def assess(
        self, attempt: Attempt | None, timing: Timing, decisions: list[Decision], maximum: float
    ) -> Assessment:
        rule = self._record.late
        if not attempt or not rule.due:
            return Assessment(timing.lateness)
        said = {each.kind: each for each in decisions if each.kind in ("extension", "submitted")}
        zone = ZoneInfo(rule.zone)
        stated = said["submitted"].time if "submitted" in said else timing.submitted
        handed_in = read_time(stated, zone)
        if not handed_in and timing.lateness and timing.lateness.seconds:
            handed_in = rule.due + timedelta(seconds=timing.lateness.seconds)
        if self.is_left_to_the_lms(attempt):
            return Assessment(
                timing.lateness or (_lateness(rule.due, handed_in) if handed_in else None)
            )
        extension = said.get("extension")
        if not handed_in:
            return _without_a_time(rule, attempt, timing, extension, maximum)
        return _by_the_clock(rule, handed_in.astimezone(zone), timing, extension, maximum)


def _lateness(due: datetime, handed_in: datetime) -> Lateness | None:
    """The minute that is due counts to its end."""
    seconds = int(handed_in.timestamp() - due.timestamp())
    return Lateness(f"{span(seconds)} late", seconds) if seconds >= 60 else None


def _without_a_time(
    rule: LateRule, attempt: Attempt, timing: Timing, extension: Decision | None, maximum: float
) -> Assessment:
    is_expected = timing.submitted or (attempt.lms and LMS[attempt.lms].gives_times)
    per_day, cap = rule.per_day.of(maximum), rule.cap.of(maximum)
    if (
        not (timing.lateness or is_expected)
        or not per_day
        or (extension and extension.time == ANY_TIME)
    ):
        return Assessment(timing.lateness)
    if timing.lateness and cap <= per_day and not rule.grace_seconds and not extension:
        return Assessment(timing.lateness, cap, f"It was late, which costs {points(cap)}.")
    if timing.submitted:
        reason = f"the time at which it was handed in, {timing.submitted}, is not clear"
    elif timing.lateness:
        reason = f"it was late, and {attempt.lms} does not say by how much"
    else:
        reason = f"no export from {attempt.lms} has said when it was handed in"
    return Assessment(timing.lateness, review=Review("late", reason))


def _by_the_clock(
    rule: LateRule, handed_in: datetime, timing: Timing, extension: Decision | None, maximum: float
) -> Assessment:
    zone = handed_in.tzinfo
    assert rule.due and zone
    original = rule.due.astimezone(zone)
    due = max(original, (read_time(timing.own_due, zone) or original).astimezone(zone))
    ours, theirs, disagreement = _lateness(due, handed_in), timing.lateness, ""
    if (
        theirs
        and theirs.seconds
        and abs(max(0, handed_in.timestamp() - due.timestamp()) - theirs.seconds) >= _CLOCKS_AGREE
    ):
        disagreement = (
            f"the LMS says {theirs.stated}, and the rule {ours.stated if ours else 'on time'}"
        )
    if not _lateness(original, handed_in):
        return Assessment(None, disagreement=disagreement)
    steps = [f"Handed in {_shown(handed_in)}.", f"Due {_shown(original)}."]
    if extension and extension.time == ANY_TIME:
        return Assessment(ours, 0, " ".join([*steps, "Your instructor has excused that."]))
    if extension:
        until = read_deadline(extension.time, zone)
        until = until or original + timedelta(seconds=read_span(extension.time) or 0)
        due = max(due, until.astimezone(zone))
    steps += [f"Extended to {_shown(due)}."] * (due != original)
    if not (lateness := _lateness(due, handed_in)):
        return Assessment(None, 0, " ".join([*steps, "So it was on time."]), None, disagreement)
    # When the clocks change, a day is 23 or 25 hours. Whichever reading is kinder counts.
    seconds = min(lateness.seconds or 0, (handed_in - due).total_seconds()) // 60 * 60
    days, grace = math.ceil((seconds - rule.grace_seconds) / _DAY), span(rule.grace_seconds)
    if days <= 0:
        steps.append(f"That is {lateness.stated}, within the grace of {grace}.")
        return Assessment(lateness, 0, " ".join(steps), None, disagreement)
    full, cap = days * rule.per_day.of(maximum), rule.cap.of(maximum)
    steps.append(
        f"That is {lateness.stated}, which{f' after {grace} of grace' * bool(rule.grace_seconds)} "
        f"counts as {days} day{'s' * (days > 1)}: {days} × {points(rule.per_day.of(maximum))} = "
        f"{points(full)} points{f', capped at {points(cap)}' * (cap < full)}."
    )
    return Assessment(lateness, min(full, cap), " ".join(steps), None, disagreement)


def _shown(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M %Z}"
