"""With no LMS: telling whose a file is from the name that its student gave it."""

import re
from pathlib import PurePosixPath

from nnkit.lms import names
from nnkit.lms.gradebook import Student
from nnkit.lms.roster import Roster, union
from nnkit.lms.submission import Person

_EXTENSIONS = (".ipynb", ".zip", ".py", ".json", ".txt", ".md", ".pdf", ".html")
_FILLER = re.compile(r"(?i)(hw|homework|assignment)\d*|\(\d+\)|v?\d\d?|final|copy|submission")


def person(file: str) -> Person:
    while PurePosixPath(file).suffix.lower() in _EXTENSIONS:
        file = PurePosixPath(file).stem
    return Person(file)


def names_nobody(person: Person, assignment: str) -> bool:
    """As `hw01 (1)` does, which any student's file might be called."""
    return all(map(_FILLER.fullmatch, re.findall(r"[^_\s-]+", person.name.replace(assignment, ""))))


def find(person: Person, roster: Roster) -> list[Student]:
    if whole := union(roster.with_any_id(person.name), roster.named(person.name)):
        return whole
    parts = [part for part in re.split(r"[_\s-]+", person.name) if part]
    phrases = [
        " ".join(parts[a:b]) for a in range(len(parts)) for b in range(a + 2, len(parts) + 1)
    ]
    named = union(*map(roster.named, phrases))
    # A short number or a first name inside a file's name is too likely to be an accident.
    ids = [part for part in parts if "@" in part or (len(part) >= 4 and re.search(r"\d", part))]
    own_parts = [part for part in parts if not _FILLER.fullmatch(part)]
    words = set(names.words(" ".join(part for part in own_parts if part.isalpha())))
    by_id = [
        student
        for student in roster.with_any_id(*ids, "_".join(own_parts))
        # A year can equal an id, so any name beside the number has to be this student's.
        if not words or words & set(names.words(" ".join([student.name, *student.other_ids])))
    ]
    return by_id if by_id and set(by_id) <= set(named) else union(by_id, named)
