"""Blackboard: `TITLE_USERNAME_attempt_TIME_FILE`, with a receipt for each attempt."""

import re
from collections import defaultdict
from dataclasses import replace

from nnkit.lms.gradebook import (
    Gradebook,
    Layout,
    Student,
    choose_column,
    name_columns,
    read_maximum,
)
from nnkit.lms.protocol import Grades, Lms
from nnkit.lms.roster import Roster
from nnkit.lms.submission import Person, Submission, basename, main_file, recognise
from nnkit.lms.tables import Table, write_csv
from nnkit.lms.upload import rows_with_grades
from nnkit.model.errors import KitError, NeedsReview
from nnkit.model.results import Review
from nnkit.reading.files import SubmittedFile

_COLUMN = re.compile(r"(?P<title>.*?)\s*\[(?P<details>[^\[\]]*)\]\s*\|\d+")
_NOT_POINTS = re.compile(r"(?i)\b(?:p(?:er|ro|our|or)[cz]ent|letter|complete|text)[\w/]*")
_NAME = re.compile(r"(?P<who>.+?_.+?)_[^\W\d_]+_(?P<when>\d{4}(?:-\d\d){5})(?P<file>_.+|\.txt)")


class Blackboard(Lms):
    name = "Blackboard"
    gradebook_step = (
        "In the Grade Center, choose Work Offline > Upload (in Ultra, Upload Gradebook) and upload "
        "{file}."
    )

    def read_download(self, files: list[SubmittedFile], roster_ids: set[str]) -> list[Submission]:
        fitting, strays = recognise(files, lambda file: _NAME.fullmatch(basename(file)))
        attempts: dict[str, dict[str, list[SubmittedFile]]] = defaultdict(lambda: defaultdict(list))
        people: dict[str, Person] = {}
        for found, file in fitting:
            own_files = attempts[found["who"]][found["when"]]
            if found["file"] != ".txt":
                own_files.append(replace(file, own_name=found["file"][1:]))
            elif person := _read_receipt(file, found["who"]):
                people[found["who"]] = person
        # Titles and usernames can both hold underscores. One receipt shows where the title ends.
        titles = {who.removesuffix(person.ids[0]) for who, person in people.items()}
        submissions = []
        for who, by_time in attempts.items():
            known = [who.removeprefix(title) for title in titles if who.startswith(title)]
            possible = known or [
                who[n + 1 :] for n, character in enumerate(who) if character == "_"
            ]
            person = people.get(who) or Person(
                possible[0] if len(possible) == 1 else who, tuple(possible)
            )
            submissions += [
                Submission(
                    basename(main_file(own_files)) if own_files else f"{who} ({when})",
                    own_files,
                    [person],
                    self.name,
                    who,
                    refusal=None if own_files else Review("no_work", "that attempt has no file"),
                    submitted="{}-{}-{} {}:{}:{}".format(*when.split("-")),
                )
                for when, own_files in by_time.items()
            ]
        return submissions + strays

    def is_export(self, header: list[str]) -> bool:
        return sum(map(bool, header)) > 1 and any(map(_COLUMN.fullmatch, header))

    def layout(self, table: Table, assignment: str, wanted_column: str | None) -> Layout:
        grade = choose_column(table, _COLUMN, assignment, wanted_column)
        stated = re.search(r"\[[^\[\d]*([\d.,]+)[^\[]*$", table.header[grade])
        if shown := _NOT_POINTS.search(table.header[grade].rpartition("[")[2]):
            raise KitError(
                f"{table.header[grade]!r} is displayed as {shown[0]}, so Blackboard may not read an "
                "upload to it as points. Set its Primary Display to Score, and export again."
            )
        # The headers are translated, but keep their order.
        username = table.find("username")
        return Layout(
            grade,
            read_maximum(stated[1] if stated else ""),
            2 if username is None else username,
            name_columns(table) or [1, 0],
            id_is_public=True,
            comments=table.find("feedback to learner"),
        )

    def find(self, person: Person, roster: Roster) -> list[Student]:
        if found := roster.with_id(*person.ids):
            return found
        # Blackboard imports by username, so zeros that a spreadsheet dropped must be put back.
        for username in filter(str.isdecimal, person.ids):
            for student in roster.with_id(username.lstrip("0")):
                student.row[:] = [username if cell == student.id else cell for cell in student.row]
                return [student]
        return []

    def stated_grade(self, cell: str) -> str:
        """A status such as "Needs Grading" is followed by the earlier attempt's grade if it had one."""
        return number[0] if (number := re.search(r"-?\d[\d.,]*", cell)) else ""

    def gradebook_file(self, gradebook: Gradebook, grades: Grades) -> bytes:
        table = gradebook.table
        identity = [table.find("last name"), table.find("first name"), gradebook.id_column]
        extras = ("grading notes", "notes format", "feedback to learner", "feedback format")
        columns = [
            n for n in (*identity, gradebook.column, *map(table.find, extras)) if n is not None
        ]
        rows = rows_with_grades(gradebook, grades, columns)
        return write_csv(rows, quote_all=True)


def _read_receipt(file: SubmittedFile, who: str) -> Person | None:
    """Only the first line is read: the labels are translated, and students write the comments."""
    try:
        first_line = file.read()[:500].decode(errors="replace").partition("\n")[0]
    except NeedsReview:
        return None
    found = re.fullmatch(r"[^:]+: *(.*?) *\(([^()]+)\)\s*", first_line)
    return Person(found[1], (found[2],)) if found and who.endswith(f"_{found[2]}") else None
