"""Whose each attempt is, which of a student's counts, and which decisions concern whom."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from nnkit.classroom.attempts import Attempt, Series, is_later
from nnkit.classroom.decisions import OF_MARKING, Decision, in_force
from nnkit.classroom.record import NOT_IN_THE_EXPORT, Record
from nnkit.lms.gradebook import Student
from nnkit.lms.matching import Match, match
from nnkit.lms.registry import LMS
from nnkit.lms.roster import Roster
from nnkit.model.errors import KitError


@dataclass(frozen=True)
class Claim:
    """A student's attempts."""

    history: list[Attempt] = field(default_factory=list)
    """Oldest first."""
    counting: Attempt | None = None
    rivals: list[Attempt] = field(default_factory=list)
    """Those that came with it, and may be later."""
    choice: Decision | None = None
    """The last word on which counts, unless it only said whose a file is and more has come."""


class Credits:
    def __init__(self, record: Record, decisions: list[Decision]) -> None:
        self.record, self.decisions = record, in_force(decisions)
        self.students = record.students()
        if record.gradebook:
            self.roster = Roster(self.students)
            self.matches = {a.id: match(a.people, a.lms, self.roster) for a in record.current}
        else:
            self.matches = self._named_by_the_download()
            self.students = list(
                dict.fromkeys(s for m in self.matches.values() for s in m.students)
            )
            self.roster = Roster(self.students)
        self._in_series: dict[Series, list[Attempt]] = defaultdict(list)
        for attempt in record.current:
            self._in_series[attempt.series].append(attempt)
        self._personal: dict[Student, list[Decision]] = defaultdict(list)
        self._on_work: dict[Series, list[Decision]] = defaultdict(list)
        self._strangers: dict[str, Student] = {}
        self._set_aside: set[str] = set()
        for decision in self.decisions:
            if decision.kind not in OF_MARKING:
                self._place(decision)
        if self._strangers:
            self.roster = Roster(self.students)
        self._find_shared_uploads()
        self._join_groups()
        histories: dict[Student, list[Attempt]] = defaultdict(list)
        for attempt in record.current:
            for student in self.matches[attempt.id].students:
                histories[student].append(attempt)
        self.claims = {s: self._claim(s, histories[s]) for s in self.students}

    @property
    def unclaimed(self) -> list[Claim]:
        """The latest work of each series, where nobody is credited with it."""
        series = (
            [a for a in each if a.id not in self._set_aside] for each in self._in_series.values()
        )
        found = []
        for attempts in series:
            if not all(self.matches[each.id].students for each in attempts):
                latest = self.latest(attempts)
                found += [Claim(attempts, a) for a in latest if not self.matches[a.id].students]
        return found

    @property
    def without_work(self) -> list[Student]:
        possible = {student for each in self.matches.values() for student in each.possible}
        return [
            student
            for student, claim in self.claims.items()
            if not claim.counting and student not in possible and student.held != NOT_IN_THE_EXPORT
        ]

    @cached_property
    def graded_as_one(self) -> list[bool]:
        """For each student's work, whether the LMS passes its grade on to teammates."""
        counting = (claim.counting for claim in self.claims.values())
        return [self.matches[each.id].is_graded_as_one for each in counting if each]

    def concerning(self, student: Student | None, claim: Claim) -> list[Decision]:
        """Oldest first. With no student, only those on the work itself."""
        renamed = (self.record.attempts.get(each.renamed_from) for each in claim.history)
        series = dict.fromkeys(each.series for each in [*claim.history, *filter(None, renamed)])
        found = [each for one in series for each in self._on_work.get(one, ())]
        found += self._personal.get(student, []) if student else []
        return sorted(found, key=lambda each: each.at)

    def require_own_gradebook(self) -> None:
        if not (gradebook := self.record.gradebook):
            return
        attempts = [claim.counting for claim in [*self.claims.values(), *self.unclaimed]]
        latest = {each.id: each for each in attempts if each}
        origins = [LMS[name] for name in {each.lms for each in latest.values()} if name]
        for lms in origins:
            if lms.needs_own_gradebook and lms.name != gradebook.lms:
                raise KitError(
                    f"The submissions are from {lms.name}, but the gradebook is from {gradebook.lms}."
                )
        listed, matches = set(gradebook.students), [self.matches[each] for each in latest]
        matched = listed.intersection(student for each in matches for student in each.students)
        known = sum(not listed.isdisjoint(each.students + each.possible) for each in matches)
        # One section's export matches few submissions, and a few late ones match few rows. Not both.
        if 2 * known < len(matches) and 2 * len(matched) < len(listed):
            reasons = (
                lms.why_unmatched(
                    [p for a in latest.values() if a.lms == lms.name for p in a.people]
                )
                for lms in origins
            )
            reason = next(
                filter(None, reasons),
                "Is it from another course or assignment, or are the files not named by id?",
            )
            raise KitError(
                f"Only {known} of {len(matches)} submissions match the gradebook. {reason}"
            )

    def _named_by_the_download(self) -> dict[str, Match]:
        students: dict[str, Student] = {}
        matches = {}
        for attempt in self.record.current:
            found = []
            for person in attempt.people:
                own_id = next(iter(person.ids), attempt.key)
                student = Student(own_id, own_id, person.name or attempt.file, person.ids, [])
                found.append(students.setdefault(own_id, student))
            matches[attempt.id] = Match(list(dict.fromkeys(found)), is_group=len(found) > 1)
        return matches

    def _place(self, decision: Decision) -> None:
        attempt, student = self.record.attempts.get(decision.attempt), self._student_of(decision)
        if student:
            self._personal[student].append(decision)
        elif attempt:
            self._on_work[attempt.series].append(decision)
        if not attempt:
            return
        if decision.kind == "ignore" and attempt.id in self.matches:
            found = self.matches[attempt.id]
            found.students = [each for each in found.students if student and each is not student]
            found.problems = [f"is not {decision.name}'s"] * (not found.students)
            self._set_aside.update([] if student else [attempt.id])
        elif student and (decision.kind == "file" or student in self._strangers.values()):
            # An LMS knows who handed in, so there a resubmission is the same person's too.
            for each in self._in_series[attempt.series]:
                if attempt.lms or each.contents == attempt.contents or attempt.origin != "files":
                    self._credit(each, student)

    def _credit(self, attempt: Attempt, student: Student) -> None:
        found = self.matches[attempt.id]
        if not attempt.lms and not found.is_decided:
            found.students = []
        found.is_strangers |= bool(attempt.lms and not found.students and not found.possible)
        found.students = list(dict.fromkeys([*found.students, student]))
        found.is_group |= len(found.students) > 1
        found.problems, found.possible, found.is_decided = [], [], True

    def _student_of(self, decision: Decision) -> Student | None:
        """The gradebook may have come, or changed, since the decision was made."""
        if not decision.student:
            return None
        for find in (self.roster.with_id, self.roster.with_any_id, self.roster.named):
            if len(found := find(decision.student)) == 1:
                return found[0]
        if decision.attempt and not decision.in_group:
            return None
        if decision.student not in self._strangers:
            stranger = Student(decision.student, "", decision.name, (), [], held=NOT_IN_THE_EXPORT)
            self._strangers[decision.student] = stranger
            self.students.append(stranger)
        return self._strangers[decision.student]

    def _find_shared_uploads(self) -> None:
        """Canvas lists a group's one upload under each member, if they are graded individually."""
        owners = Counter(
            upload for upload, _ in {((a.lms, a.serial), a.key) for a in self.record.current}
        )
        for attempt in self.record.current:
            if attempt.serial and owners[attempt.lms, attempt.serial] > 1:
                self.matches[attempt.id].is_group = True

    def _join_groups(self) -> None:
        """Each download may file a Canvas group's work under another of its members."""
        groups: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in self.record.current:
            if self.matches[attempt.id].is_graded_as_one:
                groups[attempt.people[0].name].append(attempt)
        for name, attempts in groups.items():
            # Two files that came together may be from groups whose names differ only in punctuation.
            if not name or len({self.record.arrival[each.id] for each in attempts}) < len(attempts):
                continue
            matches = [self.matches[each.id] for each in attempts]
            members = list(dict.fromkeys(student for each in matches for student in each.students))
            for each in matches:
                each.students = members if each.students else []

    def _claim(self, student: Student, attempts: list[Attempt]) -> Claim:
        if not attempts:
            return Claim()
        history = sorted(
            attempts,
            key=lambda a: (sum(is_later(a, b) for b in attempts), self.record.arrival[a.id]),
        )
        # A PDF from elsewhere is no rival to a notebook.
        with_work = {each.series for each in history if each.may_be_work}
        *rivals, latest = self.latest([a for a in history if a.series in with_work] or history)
        choices = [d for d in self.concerning(student, Claim(history)) if d.kind == "file"]
        if not choices:
            return Claim(history, latest, rivals)
        choice = choices[-1]
        chosen = next((each for each in history if each.id == choice.attempt), None)
        if chosen and all(each.id in choice.among for each in [*rivals, latest]):
            return Claim(history, chosen, [], choice)
        was_a_choice = bool(choice.copy or len(choice.among) > 1)
        return Claim(history, latest, rivals, choice if was_a_choice else None)

    def latest(self, attempts: list[Attempt]) -> list[Attempt]:
        """Several, if they came together and nothing says in which order they were handed in."""
        unbeaten = [a for a in attempts if not any(is_later(b, a) for b in attempts)] or attempts
        last = max((self.record.arrival[each.id] for each in unbeaten), default=0)
        return [each for each in unbeaten if self.record.arrival[each.id] == last]
