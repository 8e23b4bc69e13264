"""What the kit asks of an LMS. Each has a module beside this one, and `registry` lists them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from nnkit.lms.gradebook import Gradebook, Layout, Student
from nnkit.lms.roster import Roster
from nnkit.lms.submission import Person, Submission
from nnkit.lms.tables import Table
from nnkit.model.results import Result
from nnkit.reading.files import SubmittedFile

Grades = list[tuple[Student, Result]]


@dataclass(frozen=True)
class Feedback:
    """One submission's feedback. Each form is rendered only if it is asked for."""

    page: Callable[[], bytes]
    notebook: Callable[[], bytes]
    text: Callable[[], str]
    pdf: Callable[[], bytes]


class Lms(Protocol):
    name: str
    needs_own_gradebook: bool = True
    """Whether the ids in its download mean nothing to another LMS."""
    skips_extra_credit: bool = False
    has_late_policy: bool = False
    """Whether it takes its own penalty off whatever is uploaded."""
    gives_times: bool = True
    """Whether its download or its export says when work was handed in."""
    gradebook_step: str = ""
    """How to import the grades, with {file} for their path. Empty if it imports none."""
    feedback_step: str = ""

    def read_download(self, files: list[SubmittedFile], roster_ids: set[str]) -> list[Submission]:
        """Nothing, if the files do not look like its download."""

    def is_export(self, header: list[str]) -> bool: ...

    def layout(self, table: Table, assignment: str, wanted_column: str | None) -> Layout: ...

    def refine(self, student: Student, table: Table, layout: Layout) -> Student | None:
        """A row with what only this LMS says of it. None if the row is not a student's."""
        return student

    def find(self, person: Person, roster: Roster) -> list[Student]:
        """Everyone whom `person` could be."""

    def find_group(self, person: Person, roster: Roster) -> list[Student]:
        """The members, if `person` is really a group."""
        return []

    def is_graded_as_one(self, person: Person, student: Student) -> bool:
        """Whether it gives `student`'s grade to a whole group, whose other members it does not name."""
        return False

    def why_unmatched(self, people: list[Person]) -> str | None:
        return None

    def stated_grade(self, cell: str) -> str:
        """The grade in an export's cell. Empty if it holds none."""
        return "" if cell == "-" else cell

    def gradebook_file(self, gradebook: Gradebook, grades: Grades) -> bytes | None:
        """None if it imports no grades."""

    def feedback_file(self, return_to: str, feedback: Feedback) -> tuple[str, bytes] | None:
        """None if no file can go back."""
        return f"{return_to}feedback.html", feedback.page()
