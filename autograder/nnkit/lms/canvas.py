"""Canvas: `NAME[_LATE]_USER_ATTACHMENT_FILE`, all in one folder."""

import io
import re
import statistics
import zipfile
from dataclasses import dataclass, replace

from nnkit.lms import names
from nnkit.lms.gradebook import (
    Gradebook,
    Layout,
    Student,
    choose_column,
    name_columns,
    read_maximum,
    required_column,
)
from nnkit.lms.protocol import Feedback, Grades, Lms
from nnkit.lms.roster import Roster
from nnkit.lms.submission import Person, Submission, basename, main_file, recognise
from nnkit.lms.tables import Table, as_text, label, write_csv
from nnkit.model.errors import KitError
from nnkit.model.results import Lateness, Review, points
from nnkit.reading.files import SubmittedFile

_COLUMN = re.compile(r"(?P<title>.*) \(\d+\)", re.DOTALL)
_REST = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
_NAMED = r"(?P<name>[^A-Z .]*?%s)(?P<late>_LATE|_late)?_(?P<user>\d+)" + _REST
_PLAIN, _ENDING_IN_A_NUMBER = re.compile(_NAMED % ""), re.compile(_NAMED % r"_\d+")
_QUIZ = re.compile(
    r"(?P<name>[^A-Z .]*?)(?P<user>\d+)_question_\d+_(?P<attachment>\d+)_(?P<file>.+)"
)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<alias>(?!\d+_\d+_)[A-Za-z0-9]+)" + _REST)


@dataclass(frozen=True)
class _Reading:
    name: str
    user: str
    attachment: int | None
    late: bool
    file: str


class Canvas(Lms):
    name = "Canvas"
    has_late_policy = True
    gives_times = False
    gradebook_step = (
        "In Grades, choose Import and upload {file}. Check the preview, then save. If the grade is "
        "displayed as Complete/Incomplete, change that to Points first: Canvas makes any score above "
        "0 complete. Under manual posting, finish with Post grades, in the column's menu."
    )
    feedback_step = (
        "On the assignment's page, choose Re-Upload Submissions and upload {file}. Do that once: "
        "each upload adds another comment."
    )

    def read_download(self, files: list[SubmittedFile], roster_ids: set[str]) -> list[Submission]:
        fitting, strays = recognise(
            files,
            lambda each: next(
                filter(
                    None, (form.fullmatch(basename(each)) for form in (_ANONYMOUS, _QUIZ, _PLAIN))
                ),
                None,
            ),
        )
        # A file in a student's own folder can look like this too, but Canvas makes no folders.
        if len({file.name.rpartition("/")[0] for _, file in fitting}) > 1:
            return []
        all_readings = [_readings(found, roster_ids) for found, _ in fitting]
        if not _is_consistent(all_readings, roster_ids):
            return []
        certain = [
            only[0].attachment for only in all_readings if len(only) == 1 and only[0].attachment
        ]
        typical = statistics.median(certain) if certain else None
        groups: dict[str, Submission] = {}
        for readings, (_, file) in zip(all_readings, fitting, strict=True):
            likely = _likeliest_first(readings, roster_ids, typical)
            person = Person(likely[0].name, tuple(each.user for each in likely if each.user))
            key = likely[0].user or person.name
            entry = groups.setdefault(key, Submission("", [], [person], self.name, key))
            entry.files.append(replace(file, own_name=likely[0].file))
            entry.lateness = Lateness("late") if likely[0].late else entry.lateness
            entry.serial = max(entry.serial or 0, likely[0].attachment or 0) or None
        for entry in groups.values():
            entry.file = basename(main_file(entry.files))
            if re.search(r"\d_(text|link)\.html$", entry.file):
                entry.refusal = Review("no_work", "it is a text entry or a link, not a file")
            elif not _QUIZ.fullmatch(entry.file):
                entry.return_to = entry.file
        return [*groups.values(), *strays]

    def is_export(self, header: list[str]) -> bool:
        labels = set(map(label, header))
        return "id" in labels and not labels.isdisjoint({"student", "lastname"})

    def layout(self, table: Table, assignment: str, wanted_column: str | None) -> Layout:
        grade = choose_column(table, _COLUMN, assignment, wanted_column)
        if re.search(r"(Current|Final) (Score|Points|Grade)", table.header[grade]):
            raise KitError(
                f"Canvas would silently ignore {table.header[grade]!r}, taking it for a total. "
                "Rename the assignment, and export again."
            )
        maximum = next((row[grade] for row in table.rows if _is_points_row(row)), "")
        return Layout(
            grade, read_maximum(maximum), required_column(table, "id"), name_columns(table)
        )

    def refine(self, student: Student, table: Table, layout: Layout) -> Student | None:
        if _is_points_row(student.row) or student.name in ("Student, Test", "Test Student"):
            return None
        return replace(student, id=student.id_cell.removesuffix(".0"))

    def find(self, person: Person, roster: Roster) -> list[Student]:
        """If the file's name can be read as two students' ids, the name in it may settle which."""
        found = roster.with_id(*person.ids)
        return [each for each in found if _is_own_name(person.name, each)] or found

    def is_graded_as_one(self, person: Person, student: Student) -> bool:
        """Only then does a file bear the group's name."""
        return student.id in person.ids and not _is_own_name(person.name, student)

    def why_unmatched(self, people: list[Person]) -> str | None:
        if any(not each.ids for each in people):
            return "Anonymous submissions cannot be matched: download them again with names shown."
        return None

    def gradebook_file(self, gradebook: Gradebook, grades: Grades) -> bytes:
        rows = [
            [
                as_text(student.name),
                student.id,
                as_text(gradebook.table.cell(student.row, "section")),
                points(gradebook.scaled(result)),
            ]
            for student, result in grades
        ]
        return write_csv([["Student", "ID", "Section", gradebook.column_name], *rows])

    def feedback_file(self, return_to: str, feedback: Feedback) -> tuple[str, bytes] | None:
        """A returned file gets the name of the student's upload, so it must be of that type."""
        match return_to.lower().rpartition(".")[2]:
            case "ipynb" | "json":
                return return_to, feedback.notebook()
            case "html" | "htm":
                return return_to, feedback.page()
            case "pdf":
                return return_to, feedback.pdf()
            case "txt" | "md":
                return return_to, feedback.text().encode()
            case "py":
                return return_to, "".join(f"# {n}\n" for n in feedback.text().splitlines()).encode()
            case "zip":
                buffer = io.BytesIO()
                with zipfile.ZipFile(buffer, "w") as archive:
                    archive.writestr("feedback.html", feedback.page())
                return return_to, buffer.getvalue()
        return None


def _is_own_name(written: str, student: Student) -> bool:
    """Canvas runs the surname and the rest together. Either may have changed since."""
    rest = whole = "".join(names.words_in_order(written))
    words = names.words_in_order(student.name)
    for word in sorted(words, key=len, reverse=True):
        rest = rest.replace(word, "", 1)
    has_a_part = bool(words) and (whole.startswith(words[0]) or whole.endswith(words[-1]))
    return not rest or (has_a_part and not re.search(r"team|gr[ou]*p|\d", rest))


def _is_points_row(row: list[str]) -> bool:
    return "points possible" in map(label, row)


def _is_consistent(all_readings: list[list[_Reading]], roster_ids: set[str]) -> bool:
    """Dated names look like Canvas's, as Otter's `hw01_2026_11_03T14_05.zip` does. Taking the year
    for a user id would merge a whole class into one student."""
    names: dict[str, str] = {}
    dates = 0
    for first, *others in all_readings:
        is_date = re.fullmatch(r"20\d\d", first.user) and (first.attachment or 13) <= 12
        dates += bool(is_date) and first.user not in roster_ids
        if first.user and not others and names.setdefault(first.user, first.name) != first.name:
            return False
    return 2 * dates < len(all_readings)


def _readings(found: re.Match[str], roster_ids: set[str]) -> list[_Reading]:
    """`team_7_1003_90004_hw.ipynb` could be user 1003, or user 7 with a file `90004_hw.ipynb`."""
    if found.re is _ANONYMOUS:
        return [
            _Reading(
                f"anonymous {found['alias']}", "", None, bool(found["late"]), found["file"] or ""
            )
        ]
    if found.re is _QUIZ:
        # A quiz runs the name and the id together, and a name can end in a digit.
        digits = found["user"]
        cuts = [n for n in range(len(digits)) if digits[n:] in roster_ids][:1] or [0]
        name, user = found["name"] + digits[: cuts[0]], digits[cuts[0] :]
        return [_Reading(name, user, int(found["attachment"]), False, found["file"])]
    other = None if found["late"] else _ENDING_IN_A_NUMBER.fullmatch(found.string)
    return [
        _Reading(
            each["name"],
            each["user"],
            int(each["attachment"] or 0) or None,
            bool(each["late"]),
            each["file"] or "",
        )
        for each in (found, other)
        if each
    ]


def _likeliest_first(
    readings: list[_Reading], roster_ids: set[str], typical_attachment: float | None
) -> list[_Reading]:
    """The roster decides; then the attachment id, since one download's are of a similar size."""
    readings = [each for each in readings if each.user in roster_ids] or readings
    if typical := typical_attachment:
        similar = [each for each in readings if 0.1 < (each.attachment or typical) / typical < 10]
        readings = similar or readings
    # Ids are large, and a number in a name is usually small.
    return sorted(readings, key=lambda each: -min(int(each.user or 0), each.attachment or 10**18))
