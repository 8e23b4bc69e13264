"""Moodle: `NAME_ID_assignsubmission_file/FILE`, in its three layouts."""

import re
from dataclasses import replace

from nnkit.lms import names
from nnkit.lms.gradebook import (
    Gradebook,
    Layout,
    Student,
    maximum_in_rows,
    name_columns,
)
from nnkit.lms.protocol import Grades, Lms
from nnkit.lms.roster import Roster
from nnkit.lms.submission import Person, Submission, main_file, recognise
from nnkit.lms.tables import Table, label, write_csv
from nnkit.lms.upload import rows_with_grades
from nnkit.model.errors import KitError
from nnkit.model.results import Lateness
from nnkit.reading.files import SubmittedFile

_NAME = re.compile(
    r"(?:.*?/)??(?P<prefix>(?P<name>[^/_]*)_(?:(?P<id>\d+)_|_)?assignsubmission_)"
    r"[a-z]+(?P<tail>_/|/|_)"
)


_SECONDS = {"sec": 1, "min": 60, "hour": 3600, "day": 86400, "year": 365 * 86400}


class Moodle(Lms):
    name = "Moodle"
    skips_extra_credit = True
    gradebook_step = (
        "First, on the assignment's Submissions page, choose Upload grading worksheet and upload "
        "{file}. If grades have changed since the export, export again and regrade, or Moodle "
        "skips those rows."
    )
    feedback_step = (
        "Then choose Upload multiple feedback files in a zip, and upload {file}. In the other "
        "order, Moodle would skip the grades."
    )

    def read_download(self, files: list[SubmittedFile], roster_ids: set[str]) -> list[Submission]:
        fitting, strays = recognise(files, lambda file: _NAME.match(file.name))
        groups: dict[str, Submission] = {}
        for found, file in fitting:
            person = Person(found["name"], (found["id"],) if found["id"] else ())
            entry = groups.setdefault(found["prefix"], Submission("", [], [person], self.name))
            entry.key = found["id"] or found["name"]
            entry.files.append(replace(file, own_name=file.name[found.end() :]))
            entry.return_to = f"{found['prefix']}file{found['tail']}" if found["id"] else ""
        for entry in groups.values():
            entry.file = main_file(entry.files).name
        return [*groups.values(), *strays]

    def is_export(self, header: list[str]) -> bool:
        labels = [label(cell) for cell in header if cell]
        return {"identifier", "grade"} <= set(labels) or bool(labels[4:] and _grade_word(header))

    def layout(self, table: Table, assignment: str, wanted_column: str | None) -> Layout:
        grade = table.find(
            "grade", _grade_word(table.header) or "", label(wanted_column or "grade")
        )
        if grade is None:
            choices = ", ".join(map(repr, table.header))
            raise KitError(f"Name the worksheet's grade column with --column: {choices}.")
        maximum = maximum_in_rows(table, table.find("maximum grade") or grade + 1)
        # The headers are translated, but keep their order.
        identifier = table.find("identifier")
        return Layout(
            grade, maximum, identifier or 0, name_columns(table) or [1] * (identifier is None)
        )

    def refine(self, student: Student, table: Table) -> Student:
        status = table.cell(student.row, "status")
        locked = label(table.cell(student.row, "grade can be changed")) == "no"
        return replace(
            student,
            id=re.sub(r"^\D+", "", student.id_cell),
            group=table.cell(student.row, "group"),
            lateness=_lateness(status),
            is_draft="draft" in label(status),
            held=student.held or "locked" * locked,
        )

    def find(self, person: Person, roster: Roster) -> list[Student]:
        """The name must agree too, since a group's id, or another site's, may equal a participant's."""

        def agrees(student: Student) -> bool:
            # Under anonymous marking, the file or the worksheet has only the word "Participant".
            identifier = student.id_cell
            is_anonymous = student.name == identifier or names.key(identifier).startswith(
                names.key(person.name)
            )
            given, listed = set(names.words(person.name)), set(names.words(student.name))
            return is_anonymous or 2 * len(given & listed) >= len(listed)

        return list(filter(agrees, roster.with_id(*person.ids)))

    def find_group(self, person: Person, roster: Roster) -> list[Student]:
        """A group's id looks just like a participant's, and may equal one."""
        is_participant = set(roster.with_id(*person.ids)) & set(roster.named(person.name))
        return [] if is_participant else roster.in_group(person.name)

    def gradebook_file(self, gradebook: Gradebook, grades: Grades) -> bytes:
        # Every column goes back, since the required ones are named in the uploader's language.
        columns = list(range(len(gradebook.table.header)))
        comments = gradebook.table.find("feedback comments")
        return write_csv(rows_with_grades(gradebook, grades, columns, comments))


def _grade_word(header: list[str]) -> str | None:
    """In any language, a worksheet has "Last modified (submission)" and "Last modified (grade)"."""
    bracketed = [found for cell in header if (found := re.fullmatch(r"([^\d(]+)\((\D+)\)", cell))]
    pair = len(bracketed) > 1 and bracketed[-1][1] == bracketed[-2][1]
    return label(bracketed[-1][2]) if pair else None


def _lateness(status: str) -> Lateness | None:
    """From a status such as "Submitted for grading - 1 day 2 hours late"."""
    found = re.search(r"[^-–]*\blate\b", status)
    if not found:
        return None
    spans = re.findall(rf"(\d+) ({'|'.join(_SECONDS)})", found[0])
    seconds = sum(int(count) * _SECONDS[unit] for count, unit in spans)
    return Lateness(found[0].strip(), seconds or None)
