"""What an assignment's demo.yml adds to the demo: a written question, and work that needs a person."""

from pathlib import Path
from typing import Any

import msgspec
import nbformat
import yaml

from nnkit.authoring.course import Course, files_below
from nnkit.authoring.packing import below, notebook_bytes, write_folder
from nnkit.classroom.decisions import Decision
from nnkit.classroom.finding_answers import digest_of_text
from nnkit.model.written import Written, key_of

_FILE = "demo.yml"


class MockAnswer(msgspec.Struct):
    students: int
    text: str
    items: list[int] | None = None
    comment: str = ""


class Extras(msgspec.Struct):
    question: dict[str, Any]
    prompt: str
    model: str
    answers: list[MockAnswer]
    doubtful: dict[str, str] = {}
    """Code that the grader cannot run, by answer."""

    @property
    def name(self) -> str:
        return str(self.question["name"])

    def added_to(self, course: Course, assignment: str, folder: Path) -> Course:
        """A copy of the course in `folder`, with the question before the assignment's last cell."""
        for part in [course.root / "solutions", *course.private_packages]:
            write_folder(
                folder, below(part.name, {n: path.read_bytes() for n, path in files_below(part)})
            )
        master = nbformat.reads(course.master(assignment).read_text(encoding="utf-8-sig"), 4)
        master.cells[-1:-1] = [
            nbformat.v4.new_raw_cell(
                "# BEGIN QUESTION\n"
                + yaml.safe_dump(self.question | {"manual": True}, sort_keys=False)
            ),
            nbformat.v4.new_markdown_cell(self.prompt),
            nbformat.v4.new_raw_cell("# BEGIN SOLUTION"),
            nbformat.v4.new_markdown_cell(self.model),
            nbformat.v4.new_raw_cell("# END SOLUTION"),
            nbformat.v4.new_raw_cell("# END QUESTION"),
        ]
        copy = Course(folder.resolve())
        copy.master(assignment).write_bytes(notebook_bytes(master))
        return copy

    def marks(self, question: Written) -> list[Decision]:
        return [
            Decision(
                id=key_of(each.text),
                by="made-up-marker",
                at="2027-01-01T12:00:00+00:00",
                kind="mark",
                question=self.name,
                answer=digest_of_text(each.text),
                items=[question.rubric[number - 1].id for number in each.items],
                reason=each.comment,
            )
            for each in self.answers
            if each.items is not None
        ]


def read_extras(course: Course, assignment: str) -> Extras | None:
    path = course.master(assignment).with_name(_FILE)
    return msgspec.yaml.decode(path.read_bytes(), type=Extras) if path.exists() else None
