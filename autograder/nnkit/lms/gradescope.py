"""Gradescope: `submission_ID/FILE`, with the submitters in a YAML index."""

import re
from collections import defaultdict
from dataclasses import replace

from nnkit.lms.gradebook import (
    Gradebook,
    Layout,
    Student,
    choose_column,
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

_COURSE_COLUMN = re.compile(r"(?P<title>.*) - Max Points", re.IGNORECASE)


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
            people, submitted = submitters.get(folder, ([], ""))
            people = people or [Person()]
            key = "+".join(sorted(identifier for person in people for identifier in person.ids))
            submissions.append(
                Submission(
                    main_file(own_files).name,
                    own_files,
                    people,
                    self.name,
                    key or folder,
                    submitted=submitted,
                    serial=int(folder.rpartition("_")[2]),
                )
            )
        return submissions + strays

    def is_export(self, header: list[str]) -> bool:
        labels = set(map(label, header))
        return {"total score", "max points"} <= labels or any(
            f"{n} - max points" in labels for n in labels
        )

    def layout(self, table: Table, assignment: str, wanted_column: str | None) -> Layout:
        if (grade := table.find("total score")) is None:
            chosen = choose_column(table, _COURSE_COLUMN, assignment, wanted_column)
            grade = required_column(
                table, label(table.header[chosen]).removesuffix(" - max points")
            )
        return Layout(
            grade,
            maximum_in_rows(table, required_column(table, _header(table, grade, "max points"))),
            required_column(table, "email", "sid"),
            name_columns(table),
        )

    def refine(self, student: Student, table: Table, layout: Layout) -> Student:
        stated, submitted = (
            table.cell(student.row, _header(table, layout.grade, detail))
            for detail in ("lateness (h:m:s)", "submission time")
        )
        student = replace(student, submitted=submitted)
        if not re.search("[1-9]", stated):
            return student
        clock = re.fullmatch(r"(\d+):(\d\d):(\d\d)", stated)
        seconds = 3600 * int(clock[1]) + 60 * int(clock[2]) + int(clock[3]) if clock else None
        return replace(student, lateness=Lateness(stated, seconds))

    def find(self, person: Person, roster: Roster) -> list[Student]:
        """Gradescope knows a student by the institution's ids, never by Canvas's or Moodle's own."""
        found = union(*(roster.with_any_id(each, internal_too=False) for each in person.ids))
        return [each for each in found if each in roster.named(person.name)] or found

    def gradebook_file(self, gradebook: Gradebook, grades: Grades) -> None:
        return None


def _header(table: Table, grade: int, detail: str) -> str:
    """A course's export puts the assignment's name before each of its details."""
    title = label(table.header[grade])
    return detail if title == "total score" else f"{title} - {detail}"


def _read_submitters(index: SubmittedFile) -> dict[str, tuple[list[Person], str]]:
    """Who handed in each folder, and when."""
    import yaml

    # The base loader keeps every value as text, so an id keeps its leading zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        text = re.sub(rb"(?m)^\.\.\.\r?$", b"", index.read())
        return {
            name.partition(".")[0]: (
                [
                    Person(
                        each.get(":name", ""),
                        tuple(filter(None, (each.get(":sid"), each.get(":email")))),
                    )
                    for each in entry[":submitters"]
                ],
                str(entry.get(":created_at", "")),
            )
            for name, entry in yaml.load(text, loader).items()
        }
    except (NeedsReview, yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise KitError(f"{index.name} is damaged, so nobody's work can be named.") from error
