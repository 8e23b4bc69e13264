"""Who gets which result: submissions, gradebook rows and adjustments, brought together."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import msgspec

from nnkit.classroom.adjustments import Rule
from nnkit.lms import names
from nnkit.lms.gradebook import Gradebook, Student
from nnkit.lms.matching import Match, match_all
from nnkit.lms.roster import Roster
from nnkit.lms.submission import Person, Submission
from nnkit.model.errors import KitError
from nnkit.model.results import Result, Review


@dataclass(eq=False)
class Entry:
    """One submission and those who are credited with it."""

    submission: Submission
    match: Match
    rules: list[Rule] = field(default_factory=list)

    @property
    def name(self) -> str:
        people = self.match.students or self.submission.people
        return " & ".join(filter(None, (each.name for each in people))) or self.submission.file


class Credits:
    def __init__(self, submissions: list[Submission], gradebook: Gradebook | None) -> None:
        self.gradebook = gradebook
        if gradebook:
            self._roster = Roster(gradebook.students)
            matches = match_all(submissions, gradebook, self._roster)
        else:
            matches = [Match(list(map(_as_student, each.people))) for each in submissions]
            self._roster = Roster([student for match in matches for student in match.students])
        self.entries = [Entry(*pair) for pair in zip(submissions, matches, strict=True)]

    @property
    def absent(self) -> list[Student]:
        present = {s for entry in self.entries for s in entry.match.students + entry.match.possible}
        return [s for s in (self.gradebook.students if self.gradebook else []) if s not in present]

    def assign(self, rules: list[Rule]) -> None:
        """Give each rule to the one student or file that it names."""
        files: dict[str, set[str]] = defaultdict(set)
        for file in (entry.submission.file for entry in self.entries):
            for spelling in (file, file.rpartition("/")[2]):
                files[names.key(spelling)].add(file)
        for rule in rules:
            for entry in self._entries_for(rule, files.get(names.key(rule.student), set())):
                if rule.replaces and any(earlier.replaces for earlier in entry.rules):
                    raise KitError(
                        f"{rule.place}: {rule.student!r} already has a replacement score."
                    )
                entry.rules.append(rule)

    def _entries_for(self, rule: Rule, files: set[str]) -> list[Entry]:
        """An id outranks a file's name, which outranks a person's."""
        students = self._roster.with_any_id(rule.student)
        if not students and not files:
            students = self._roster.named(rule.student)
        if len(students or files) != 1:
            problem = "more than one student; use an id" if students or files else "nobody"
            raise KitError(f"{rule.place}: {rule.student!r} matches {problem}.")
        if not students:
            return [entry for entry in self.entries if entry.submission.file in files]
        return [self._entry_for(students[0], rule)]

    def _entry_for(self, student: Student, rule: Rule) -> Entry:
        """An entry that is this student's alone, so that teammates are not adjusted with them."""
        entry = next((each for each in self.entries if student in each.match.students), None)
        # Without a gradebook, a group has one row between them.
        if entry and (len(entry.match.students) == 1 or not self.gradebook):
            return entry
        if entry:
            entry.match.students.remove(student)
            submission = replace(
                entry.submission, key=f"{entry.submission.key}/{student.id}", return_to=""
            )
            own = Entry(submission, Match([student]), list(entry.rules))
        elif rule.replaces:
            file = f"(no submission from {student.id})"
            person = Person(student.name, (student.id,))
            own = Entry(
                Submission(
                    file,
                    [],
                    [person],
                    key=student.id,
                    refusal=Review("no_work", "nothing was handed in"),
                ),
                Match([student]),
            )
        else:
            raise KitError(
                f"{rule.place}: {student.name} has no score to change. Give a score instead."
            )
        self.entries.append(own)
        return own

    def finish(self, entry: Entry, graded: Result) -> Result:
        submission, students = entry.submission, entry.match.students
        result = msgspec.structs.replace(
            graded,
            file=submission.file,
            student=entry.name,
            key=submission.key,
            notes=[*submission.notes, *graded.notes],
            lateness=next(filter(None, (each.lateness for each in students)), submission.lateness),
        )
        for rule in entry.rules:
            result = rule.apply(result)
        return result


def _as_student(person: Person) -> Student:
    """Without a gradebook, the class is whoever the download names."""
    return Student("", "", person.name, person.ids, [])
