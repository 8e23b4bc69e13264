"""What a person is shown in order to settle a doubt."""

import difflib
import re
from dataclasses import dataclass

from flask import render_template
from markupsafe import Markup

from nnkit.classroom.attempts import Attempt
from nnkit.classroom.keeping import kept_files
from nnkit.classroom.saved_cells import contents_of
from nnkit.classroom.settle import Grade
from nnkit.lms import names
from nnkit.lms.gradebook import Student
from nnkit.model.errors import NeedsReview
from nnkit.model.results import QuestionResult, Result
from nnkit.reading.notebooks import read_notebook
from nnkit.reading.witness import witness_of
from nnkit.reports.templating import prose
from nnkit.review import rendering
from nnkit.review.desk import desk

_LIKELIEST = 3


@dataclass(frozen=True)
class Panel:
    heading: str
    body: Markup


def words(heading: str, *lines: str) -> Panel:
    return Panel(
        heading,
        Markup().join(
            Markup('<p class="message">{}</p>').format(prose(each)) for each in lines if each
        ),
    )


def files(attempt: Attempt | None, notebook: str = "", *, to_download: bool = True) -> Panel:
    return Panel(
        "What was handed in",
        Markup(
            render_template(
                "files.html", attempt=attempt, notebook=notebook, to_download=to_download
            )
        ),
    )


def saved_work(grade: Grade, question: QuestionResult) -> Panel:
    """The cells that hold the answer, and its check, as they were on the student's computer."""
    openings = [
        line
        for line in f"{question.code}\n{question.related_code}".splitlines()
        if line[:1].strip()
    ]
    cells = [
        each
        for each in desk().cells(grade.attempt, grade.raw.file)
        if each.kind == "code"
        and (
            re.search(rf"check\(.{re.escape(question.name)}\W", each.source)
            or any(line in each.source for line in openings)
        )
    ]
    shown = Markup().join(map(rendering.cell, cells)) or rendering.code(question.code)
    return Panel("Their code and saved output", shown + files(grade.attempt, grade.raw.file).body)


def passed_at_home(grade: Grade, question: QuestionResult) -> bool:
    """By the check's saved output, which a student could forge. It only says which answer is likely."""
    files = kept_files(desk().record, grade.attempt) if grade.attempt else None
    try:
        notebook = read_notebook(grade.raw.file, contents_of(files or [], grade.raw.file))
    except NeedsReview:
        return False
    witness = witness_of(question.name, notebook)
    return bool(witness and witness.passed) and "not what was checked" not in question.message


def difference(
    one: tuple[Attempt, Result], other: tuple[Attempt, Result], labels: tuple[str, str]
) -> Panel:
    old, new = (
        "\n\n".join(each.source for each in desk().cells(attempt, raw.file))
        for attempt, raw in (one, other)
    )
    return Panel("Their difference", rendering.difference(old, new, labels))


def likeliest_owners(grade: Grade) -> dict[Student, bool]:
    """Those whom it fits, or else the students without work whose names or ids it most resembles.

    With whether each stands out from the rest.
    """
    if grade.match.possible:
        return dict.fromkeys(grade.match.possible, False)
    assert grade.attempt
    file = "".join(
        names.words_in_order(
            " ".join([grade.attempt.file, *(p.name for p in grade.attempt.people)])
        )
    )
    numbers = re.findall(r"\d{3,}", grade.attempt.file)
    text = set(
        names.words(" ".join(each.source for each in desk().cells(grade.attempt, grade.raw.file)))
    )

    def likeness(student: Student) -> float:
        name, ids = names.words(student.name), [student.id, *student.other_ids]
        in_the_name = sum(len(word) > 2 and word in file for word in name) / max(len(name), 1)
        in_the_text = set(name) <= text or any(
            len(each) > 3 and set(names.words(each)) <= text for each in ids
        )
        # A mistyped id often has the right digits in the wrong order.
        near = (
            sum(
                difflib.SequenceMatcher(None, a, b).ratio()
                for a, b in ((number, each), (sorted(number), sorted(each)))
            )
            / 2
            for number in numbers
            for each in ids
        )
        return in_the_name + in_the_text + max(near, default=0)

    absent = desk().outcome.settlement.credits.without_work
    scores = {student: likeness(student) for student in absent if not student.held}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:_LIKELIEST]
    bar = max([0.6, *(scores[each] + 0.1 for each in ranked[1:])])
    return {student: scores[student] > bar for student in ranked}
