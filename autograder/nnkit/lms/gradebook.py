"""An instructor's gradebook export: who is in the class, and which column the grades go in."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nnkit.lms import names
from nnkit.lms.tables import Table, label, read_number
from nnkit.model.errors import KitError
from nnkit.model.results import Lateness, Result

_OTHER_IDS = (
    *("sis user id", "sis login id", "integration id", "username", "student id", "sid"),
    *("orgdefinedid", "id number", "email", "email address"),
)
_NOT_TO_BE_GRADED = {
    "ex": "excused",
    "excused": "excused",
    "exempt": "excused",
    "n/a": "not assigned",
}


@dataclass(frozen=True, eq=False)
class Student:
    id: str
    """What the LMS's own download and import go by."""
    id_cell: str
    """As the export writes it, such as "Participant 501"."""
    name: str
    other_ids: tuple[str, ...]
    """Those that mean something outside this LMS: usernames, student numbers, emails."""
    row: list[str]
    groups: tuple[str, ...] = ()
    """Their group's name. Where the export's headers cannot be read, every cell that may be it."""
    lateness: Lateness | None = None
    submitted: str = ""
    """When they last handed in, as the export writes it."""
    own_due: str = ""
    """The time to which the LMS has extended their deadline."""
    is_draft: bool = False
    held: str = ""
    """Why their grade must stay as it is: excused, not assigned or locked."""


@dataclass(frozen=True)
class Layout:
    """Which of an export's columns hold what."""

    grade: int
    maximum: float | None
    id: int
    names: list[int]
    id_is_public: bool = False
    """Whether the id means something outside this LMS, whatever its column is called."""
    other_ids: tuple[int, ...] = ()
    """Those whose headers are translated."""
    comments: int | None = None


@dataclass(frozen=True)
class Gradebook:
    lms: str
    table: Table
    """Only its header: each student has their row."""
    column: int
    id_column: int
    maximum: float
    skips_extra_credit: bool
    students: list[Student]
    comments_column: int | None = None

    @cached_property
    def by_id(self) -> dict[str, Student]:
        return {student.id: student for student in self.students}

    @property
    def column_name(self) -> str:
        return self.table.header[self.column]

    def scaled(self, result: Result) -> float:
        assert result.total is not None
        return self.scaled_share(result.total / result.max_total)

    def scaled_share(self, share: float) -> float:
        score = round(share * self.maximum, 2)
        return min(score, self.maximum) if self.skips_extra_credit or share <= 1 else score


def choose_column(
    table: Table, pattern: re.Pattern[str], assignment: str, wanted: str | None
) -> int:
    """Among the headers that `pattern` gives a title to."""
    titles = {
        n: found["title"]
        for n, cell in enumerate(table.header)
        if (found := pattern.fullmatch(cell))
    }
    if wanted:
        text = label(wanted)
        fits = [n for n in titles if text in (label(titles[n]), label(table.header[n]))]
        fits = fits or [n for n in titles if text in label(table.header[n])]
    else:
        own = f" {_title_words(assignment)} "
        fits = [n for n in titles if own in f" {_title_words(titles[n])} "]
        # A lone column is the one, unless its number says that it is another assignment's.
        if not fits and len(titles) == 1 and not re.search(r"\d", "".join(titles.values())):
            fits = list(titles)
    if len(fits) != 1:
        choices = ", ".join(repr(table.header[n]) for n in fits or titles) or "it has none"
        problem = "Several gradebook columns fit" if fits else "No gradebook column fits"
        raise KitError(f"{problem} {wanted or assignment!r}. Choose one with --column: {choices}.")
    return fits[0]


def _title_words(title: str) -> str:
    """`hw01`, `HW 1` and `Homework #1` all give "hw 1"."""
    found = re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?", re.sub(r"home ?work", "hw", title.casefold()))
    return " ".join(word.lstrip("0") or "0" for word in found)


def required_column(table: Table, *headers: str) -> int:
    column = table.find(*headers)
    if column is None:
        raise KitError(f"The gradebook has no {' or '.join(headers)} column. Export it with one.")
    return column


def name_columns(table: Table) -> list[int]:
    if (whole := table.find("student", "full name", "name")) is not None:
        return [whole]
    parts = [table.find("first name", "firstname"), table.find("last name", "lastname")]
    return [n for n in parts if n is not None]


def read_maximum(text: str) -> float | None:
    # No LMS writes a maximum to three places, so here 1,000 is a thousand.
    return read_number(re.sub(r"(?<=\d),(?=\d{3}$)", "", text))


def maximum_in_rows(table: Table, column: int) -> float | None:
    """For an export that repeats it for each student."""
    stated = (row[column] for row in table.rows if row[column:])
    return read_maximum(next(filter(read_number, stated), ""))


def read_students(
    path: Path, table: Table, layout: Layout, refine: Callable[[Student], Student | None]
) -> list[Student]:
    id_columns = [n for name in _OTHER_IDS if (n := table.find(name)) is not None]
    id_columns = list(
        dict.fromkeys([*id_columns, *layout.other_ids, *[layout.id] * layout.id_is_public])
    )
    students = []
    for line, row in zip(table.lines, table.rows, strict=True):
        id_cell = row[layout.id]
        listed = Student(
            id_cell.removeprefix("#"),
            id_cell,
            " ".join(filter(None, (row[n] for n in layout.names))) or id_cell,
            tuple(row[n] for n in id_columns if row[n].strip("#")),
            row,
            held=_NOT_TO_BE_GRADED.get(label(row[layout.grade]), ""),
        )
        student = refine(listed)
        if not student or not student.id:
            continue
        if re.fullmatch(r"\d[.,]\d+E\+\d+", id_cell, re.I):
            raise KitError(
                f"{path}, line {line}: a spreadsheet has rounded the id to {id_cell}. "
                "Use the export as it came."
            )
        students.append(student)
    if not students:
        raise KitError(f"{path} lists no students.")
    [(commonest, count)] = Counter(names.key(each.id) for each in students).most_common(1)
    if count > 1:
        raise KitError(f"{path} has {count} rows with the id {commonest!r}.")
    return students
