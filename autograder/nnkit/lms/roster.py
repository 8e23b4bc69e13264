"""Finding students by an id, a name or a group."""

from collections import defaultdict
from collections.abc import Iterable

from nnkit.lms import names
from nnkit.lms.gradebook import Student


class Roster:
    def __init__(self, students: list[Student]) -> None:
        self._index: dict[tuple[str, object], list[Student]] = defaultdict(list)
        for student in students:
            every_id = set(map(names.key, student.other_ids))
            self._add(student, "id", [names.key(student.id)])
            self._add(student, "any id", every_id)
            self._add(student, "unpadded", {n.lstrip("0") for n in every_id if n.isdecimal()})
            self._add(student, "name", [names.words(student.name)])
            self._add(student, "group", map(names.words_in_order, student.groups))

    def _add(self, student: Student, kind: str, keys: Iterable[object]) -> None:
        for key in filter(None, keys):
            self._index[kind, key].append(student)

    def _find(self, kind: str, keys: Iterable[object]) -> list[Student]:
        return union(*(self._index.get((kind, key), []) for key in keys))

    def with_id(self, *ids: str) -> list[Student]:
        return self._find("id", map(names.key, ids))

    def with_any_id(self, *ids: str, internal_too: bool = True) -> list[Student]:
        """A spreadsheet may have dropped an id's leading zeros, on either side.

        No kind of id outranks another: one student's number can be another's Canvas id.
        """
        keys = [names.key(each) for each in ids]
        exact = union(self._find("any id", keys), self._find("id", keys if internal_too else []))
        return exact or self._find("unpadded", (k.lstrip("0") for k in keys))

    def named(self, name: str) -> list[Student]:
        return self._find("name", [names.words(name)])

    def in_group(self, name: str) -> list[Student]:
        """Nobody, if two groups' names differ only in what a file's name leaves out."""
        key = names.words_in_order(name)
        members = self._find("group", [key])
        spellings = {g for s in members for g in s.groups if names.words_in_order(g) == key}
        return members if len(spellings) == 1 else []


def union(*groups: list[Student]) -> list[Student]:
    return list(dict.fromkeys(student for group in groups for student in group))
