"""Brightspace: a folder `USER-ASSIGNMENT - NAME - TIME` for each upload."""

import re
from collections import defaultdict
from dataclasses import replace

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
from nnkit.lms.protocol import Grades, Lms
from nnkit.lms.roster import Roster, union
from nnkit.lms.submission import Person, Submission, Upload, main_file, recognise
from nnkit.lms.tables import Table, label, write_csv
from nnkit.lms.times import readings
from nnkit.lms.upload import rows_with_grades
from nnkit.reading.files import SubmittedFile

_COLUMN = re.compile(r"(?P<title>.*?) Points Grade(\s*<.*>)?", re.IGNORECASE)
_NAME = re.compile(
    r"(?:.*?/)??(?P<folder>(?P<id>\d+)-\d+ - (?P<name>[^/]+?) - "
    r"(?P<when>(?:(?! - )[^/])*\d{4}(?:(?! - )[^/])*))(?:/| - )"
)


class Brightspace(Lms):
    name = "Brightspace"
    gradebook_step = "In Grades, choose Import and upload {file}. That publishes the grades."
    feedback_step = (
        "On the assignment's submissions page, choose Add Feedback Files and upload {file}. Then "
        "publish the drafts."
    )

    def read_download(self, files: list[SubmittedFile], roster_ids: set[str]) -> list[Submission]:
        fitting, strays = recognise(files, lambda file: _NAME.match(file.name))
        uploads: dict[str, list[tuple[re.Match[str], SubmittedFile]]] = defaultdict(list)
        for found, file in fitting:
            uploads[found["id"]].append((found, replace(file, own_name=file.name[found.end() :])))
        submissions = []
        for user, uploaded in uploads.items():
            dates, by_date = {found["when"] for found, _ in uploaded}, []
            while dates:
                latest = _latest(dates)
                by_date.append(
                    Upload(
                        [file for found, file in uploaded if found["when"] in latest],
                        min(latest) * (len(latest) == 1),
                    )
                )
                dates -= latest
            found = next(found for found, file in uploaded if file in by_date[0].files)
            submissions.append(
                Submission(
                    main_file(by_date[0].files).name,
                    by_date[0].files,
                    [Person(found["name"])],
                    self.name,
                    user,
                    return_to=f"{found['folder']}/",
                    earlier=by_date[1:],
                    submitted=by_date[0].submitted,
                )
            )
        return submissions + strays

    def is_export(self, header: list[str]) -> bool:
        labels = [label(cell) for cell in header if cell]
        return len(labels) > 1 and not {"orgdefinedid", "end-of-line indicator"}.isdisjoint(labels)

    def layout(self, table: Table, assignment: str, wanted_column: str | None) -> Layout:
        grade = choose_column(table, _COLUMN, assignment, wanted_column)
        stated = re.search(r"MaxPoints: *([\d.,]+)", table.header[grade], re.IGNORECASE)
        return Layout(
            grade,
            read_maximum(stated[1] if stated else ""),
            required_column(table, "username", "orgdefinedid"),
            name_columns(table),
        )

    def find(self, person: Person, roster: Roster) -> list[Student]:
        """The folder's number is internal. Some sites put a username or student number first."""
        first, _, rest = person.name.partition(" ")
        keyed = [
            student
            for student in roster.with_any_id(first)
            if set(names.words(rest)) <= set(names.words(student.name))
            or student.name == student.id_cell
        ]
        return union(keyed, roster.named(person.name))

    def gradebook_file(self, gradebook: Gradebook, grades: Grades) -> bytes:
        keys = [
            n for n in (gradebook.table.find("orgdefinedid"), gradebook.id_column) if n is not None
        ]
        columns = [*dict.fromkeys(keys), gradebook.column]
        header, *rows = rows_with_grades(gradebook, grades, columns)
        header[-1] = re.sub(r"\s*<[^<]*>$", "", header[-1])
        return write_csv([[*header, "End-of-Line Indicator"], *([*row, "#"] for row in rows)])


def _latest(dates: set[str]) -> set[str]:
    """All of them, if their order is not certain. Copies that differ then go to review."""
    times = {date: readings(date) for date in dates} if len(dates) > 1 else {}
    if not times or not all(times.values()):
        return dates
    return {
        date
        for way in (0, -1)
        for date in dates
        if times[date][way] == max(each[way] for each in times.values())
    }
