"""Gradescope: `submission_ID/FILE`, with the submitters in a YAML index."""

import re
from collections import defaultdict
from dataclasses import replace

from nnkit.lms.gradebook import (
    Gradebook,
    Layout,
    Student,
    maximum_in_rows,
    name_columns,
    required_column,
)
from nnkit.lms.protocol import Grades, Lms
from nnkit.lms.roster import Roster, union
from nnkit.lms.submission import Person, Submission, basename, main_file, recognise
from nnkit.lms.tables import Table, label
from nnkit.model.errors import KitError, NeedsReview
from nnkit.model.results import Lateness
from nnkit.reading.files import SubmittedFile


class Gradescope(Lms):
    name = "Gradescope"
    needs_own_gradebook = False

    def read_download(self, files: list[SubmittedFile], roster_ids: set[str]) -> list[Submission]:
        index = min(
            (file for file in files if basename(file) == "submission_metadata.yml"),
            key=lambda file: file.name.count("/"),
            default=None,
        )
        if index is None:
            return []
        pattern = re.compile(
            re.escape(index.name.removesuffix(basename(index))) + r"(submission_\d+)(/|\.)"
        )
        fitting, strays = recognise(files, lambda file: pattern.match(file.name))
        folders: dict[str, list[SubmittedFile]] = defaultdict(list)
        for found, file in fitting:
            folders[found[1]].append(file)
        submitters = _read_submitters(index) if folders else {}
        submissions = []
        for folder, own_files in folders.items():
            people = submitters.get(folder) or [Person()]
            key = "+".join(sorted(identifier for person in people for identifier in person.ids))
            submissions.append(
                Submission(main_file(own_files).name, own_files, people, self.name, key or folder)
            )
        return submissions + strays

    def is_export(self, header: list[str]) -> bool:
        return {"total score", "max points"} <= set(map(label, header))

    def layout(self, table: Table, assignment: str, wanted_column: str | None) -> Layout:
        return Layout(
            required_column(table, "total score"),
            maximum_in_rows(table, required_column(table, "max points")),
            required_column(table, "email", "sid"),
            name_columns(table),
        )

    def refine(self, student: Student, table: Table) -> Student:
        stated = table.cell(student.row, "lateness (h:m:s)")
        if not re.search("[1-9]", stated):
            return student
        clock = re.fullmatch(r"(\d+):(\d\d):(\d\d)", stated)
        seconds = 3600 * int(clock[1]) + 60 * int(clock[2]) + int(clock[3]) if clock else None
        return replace(student, lateness=Lateness(stated, seconds))

    def find(self, person: Person, roster: Roster) -> list[Student]:
        """Gradescope knows a student by the institution's ids, never by Canvas's or Moodle's own."""
        return union(*(roster.with_any_id(each, internal_too=False) for each in person.ids))

    def gradebook_file(self, gradebook: Gradebook, grades: Grades) -> None:
        return None


def _read_submitters(index: SubmittedFile) -> dict[str, list[Person]]:
    import yaml

    # The base loader keeps every value as text, so an id keeps its leading zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        text = re.sub(rb"(?m)^\.\.\.\r?$", b"", index.read())
        return {
            name.partition(".")[0]: [
                Person(
                    each.get(":name", ""),
                    tuple(filter(None, (each.get(":sid"), each.get(":email")))),
                )
                for each in entry[":submitters"]
            ]
            for name, entry in yaml.load(text, loader).items()
        }
    except (NeedsReview, yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise KitError(f"{index.name} is damaged, so nobody's work can be named.") from error
