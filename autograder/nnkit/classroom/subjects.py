"""Finding the student, the file or the question that a person has named."""

import re
from collections import defaultdict

from nnkit.classroom.attempts import Attempt
from nnkit.classroom.credit import Credits
from nnkit.classroom.deciding import Subject
from nnkit.classroom.settle import copies_named
from nnkit.lms import names
from nnkit.lms.gradebook import Student
from nnkit.lms.tables import label
from nnkit.model.assignment import Outline
from nnkit.model.errors import KitError


class Directory:
    def __init__(self, credits: Credits) -> None:
        self._credits = credits
        self._files: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in credits.record.current:
            for spelling in {
                attempt.file,
                attempt.key if attempt.path else attempt.file,
                attempt.file.rpartition("/")[2],
                attempt.file.partition("/")[0],
            }:
                self._files[names.key(spelling)].append(attempt)

    def subject(self, text: str) -> Subject:
        """An id outranks a file's name, which outranks a person's."""
        roster, files = self._credits.roster, self._files.get(names.key(text), [])
        students = roster.with_any_id(text) or ([] if files else roster.named(text))
        if len(students) == 1:
            return Subject(students[0], self._credits.claims[students[0]].counting)
        if students:
            raise KitError(f"{text!r} matches more than one student; use an id.")
        if not files:
            hint = " Give --gradebook, if they are named only there." * (
                not self._credits.record.gradebook
            )
            raise KitError(f"{text!r} matches nobody.{hint}")
        return Subject(None, self._one(text, files))

    def file_of(self, student: Student, text: str) -> tuple[Attempt, str]:
        """An attempt, and the name of a copy inside it if that is what was meant."""
        claim, record = self._credits.claims[student], self._credits.record
        if found := re.fullmatch(r"attempt (\d+)", label(text)):
            if not 0 < int(found[1]) <= len(claim.history):
                raise KitError(f"{student.name} has no {label(text)}.")
            return claim.history[int(found[1]) - 1], ""
        files, counting = self._files.get(names.key(text), []), claim.counting
        raw = record.results.get(counting.id) if counting else None
        if counting and raw and len(copies := copies_named(raw.result, text)) == 1:
            return counting, copies[0].file
        if own := [each for each in files if each in claim.history]:
            if len({each.contents for each in own}) > 1 and all(each.lms for each in own):
                raise KitError(
                    f"{student.name} has several files called {text!r}. Write attempt 1, attempt 2 and so on."
                )
            # What it holds is not known until it has run, and the name may be that of a copy.
            return self._one(text, own), "" if raw else text
        if files:
            return self._one(text, files), ""
        if counting and not raw and not counting.refusal:
            return counting, text
        raise KitError(f"{text!r} is not the name of one file or copy in the record.")

    def _one(self, text: str, attempts: list[Attempt]) -> Attempt:
        if len({each.series for each in attempts}) > 1:
            attempts = [a for a in attempts if not self._credits.matches[a.id].students] or attempts
        if len({each.series for each in attempts}) > 1:
            listed = ", ".join(
                sorted({repr(each.key if each.path else each.file) for each in attempts})
            )
            raise KitError(f"{text!r} matches more than one file. Write one of {listed}.")
        return self._credits.latest(attempts)[-1]


def question_named(text: str, outline: Outline) -> str:
    """`q3_dense` may be written `q3`, `Q3` or `3`. Nothing, or `total`, means the total."""
    wanted = label(text).removesuffix(".0")
    if not wanted or (wanted == "total" and "total" not in outline.worth):
        return ""
    found = [name for name in outline.worth if label(name) == wanted]
    found = found or [
        name for name in outline.worth if label(name).split()[0] in (wanted, f"q{wanted}")
    ]
    if len(found) != 1:
        raise KitError(f"{text!r} is not one of the questions: {', '.join(outline.worth)}.")
    return found[0]
