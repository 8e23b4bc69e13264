"""Moodle: `NAME_ID_assignsubmission_file/FILE`, in its three layouts."""

import re
from dataclasses import replace

from nnkit.lms import moodle_worksheet as worksheet
from nnkit.lms import names
from nnkit.lms.gradebook import (
    Gradebook,
    Layout,
    Student,
)
from nnkit.lms.protocol import Grades, Lms
from nnkit.lms.roster import Roster
from nnkit.lms.submission import Person, Submission, main_file, recognise
from nnkit.lms.tables import Table, write_csv
from nnkit.lms.upload import rows_with_grades
from nnkit.reading.files import SubmittedFile

_NAME = re.compile(
    r"(?:.*?/)??(?P<prefix>(?P<name>[^/_]*)_(?:(?P<id>\d+)_|_)?assignsubmission_)"
    r"[a-z]+(?P<tail>_/|/|_)"
)


class Moodle(Lms):
    name = "Moodle"
    skips_extra_credit = True
    gradebook_step = (
        "First, on the assignment's Submissions page, choose Upload grading worksheet, with {file}. "
        'Tick "Allow updating records that have been modified more recently", or Moodle skips '
        "regrades. With marking workflow on, also set the state to Released."
    )
    feedback_step = "Then choose Upload multiple feedback files in a zip, and upload {file}."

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
        return worksheet.is_worksheet(header)

    def layout(self, table: Table, assignment: str, wanted_column: str | None) -> Layout:
        return worksheet.layout(table, wanted_column)

    def refine(self, student: Student, table: Table, layout: Layout) -> Student:
        assert isinstance(layout, worksheet.Columns)
        return layout.refine(student)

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
        return write_csv(rows_with_grades(gradebook, grades, columns))
