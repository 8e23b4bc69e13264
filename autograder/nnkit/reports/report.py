"""The report on the class. Its figures count people, so a group weighs as much as its members."""

import builtins
import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from nnkit.classroom.outcome import Outcome
from nnkit.classroom.settle import Grade
from nnkit.lms.gradebook import Student
from nnkit.model.assignment import Outline
from nnkit.model.protection import NOT_RUN
from nnkit.model.results import QuestionResult, Result
from nnkit.reports.templating import template

_ROWS_AT_FIRST = 100
_CAUSES = {
    "unanswered": "not attempted",
    "raised": "raised an error",
    "timed_out": "ran too long",
    "type": "wrong type",
    "shape": "wrong shape",
    "not_finite": "NaN or infinity",
    "changed_argument": "changed an argument",
    "loop": "looped where it should not",
    "value": "wrong value",
}
_CAUSES_THAT_EXPLAIN = {
    "changed_argument": "an argument is changed, as if it were a private copy.",
    "loop": "a Python loop does what one array operation should.",
    "timed_out": "a loop never ends.",
}


@dataclass(frozen=True)
class Misconception:
    question: str
    description: str
    students: int
    example: Grade


@dataclass(frozen=True)
class QuestionSummary:
    name: str
    pass_rate: float
    mean: float
    max_score: float
    commonest: str


@dataclass(frozen=True)
class Row:
    name: str
    search: str
    """What else it is found by."""
    notes: str
    grade: Grade | None = None
    questions: tuple[QuestionResult | None, ...] = ()


def report_page(outcome: Outcome, pages: dict[Grade, str], label: str) -> bytes:
    results, outline = outcome.each_students, outcome.record.outline
    totals = [result.total for result in results if result.total is not None]
    tenths = Counter(min(int(10 * total / outline.points + 1e-9), 9) for total in totals)
    return (
        template("report.html")
        .render(
            outline=outline,
            label=label,
            outcome=outcome,
            students=len(results),
            rows=_rows(outcome),
            pages=pages,
            totals=totals,
            median=statistics.median(totals) if totals else None,
            mean=round(statistics.fmean(totals), 1) if totals else None,
            tenths=[tenths[n] for n in range(10)],
            questions=_summarise_questions(results, outline),
            misconceptions=_misconceptions(outcome.grades, outline),
            protections=sorted({result.protection for result in results} - {NOT_RUN}),
            versions=next(filter(None, (result.versions for result in results)), None),
            rows_at_first=_ROWS_AT_FIRST,
        )
        .encode()
    )


def _rows(outcome: Outcome) -> list[Row]:
    def ids(students: list[Student]) -> str:
        return " ".join(each for student in students for each in (student.id, *student.other_ids))

    rows = []
    for grade in outcome.grades:
        result = grade.result
        notes = [
            "needs review" * (result.total is None),
            "matched nobody" * (not grade.students),
            result.lateness.stated if result.lateness else "",
            "adjusted" * any(not each.by_late_rule for each in result.adjustments),
            *(each.held for each in grade.students),
            *(each.mistake.replace("_", " ") for each in result.questions if each.mistake),
        ]
        search = f"{result.file} {ids(grade.students)}"
        by_name = {each.name: each for each in result.questions}
        questions = tuple(map(by_name.get, outcome.record.outline.worth))
        rows.append(
            Row(outcome.survey.who(grade), search, ", ".join(filter(None, notes)), grade, questions)
        )
    for section in outcome.information:
        for item in section.items if section.kind in ("absent", "teammates") else ():
            assert item.student
            rows.append(Row(item.who, ids([item.student]), item.detail or section.title.lower()))
    return sorted(rows, key=lambda row: row.name.casefold())


def _summarise_questions(results: list[Result], outline: Outline) -> list[QuestionSummary]:
    scored: dict[str, list[QuestionResult]] = defaultdict(list)
    for each in (q for result in results for q in result.questions if q.score is not None):
        scored[each.name].append(each)
    return [
        QuestionSummary(
            name,
            statistics.fmean(each.full_marks for each in graded),
            round(statistics.fmean(each.score or 0 for each in graded), 1),
            worth,
            "".join(
                f"{cause} ({count})"
                for cause, count in Counter(
                    _CAUSES[q.cause] for q in graded if q.cause
                ).most_common(1)
            ),
        )
        for name, worth in outline.worth.items()
        if (graded := scored[name])
    ]


def _misconceptions(grades: list[Grade], outline: Outline) -> list[Misconception]:
    alike: dict[tuple[str, str], list[tuple[str, Grade]]] = defaultdict(list)
    for grade in grades:
        for question in grade.result.questions:
            meaning = (
                outline.hints.get(question.mistake or "")
                or question.diagnosis
                or (question.mistake or "").replace("_", " ")
                or _CAUSES_THAT_EXPLAIN.get(question.cause or "")
            )
            if meaning and not question.full_marks:
                alike[question.name, _gist(meaning)] += [(meaning, grade)] * len(grade.students)
    found = [
        Misconception(question, meaning, len(showing), dict(showing)[meaning])
        for (question, _), showing in alike.items()
        for meaning, _ in Counter(each for each, _ in showing).most_common(1)
    ]
    return sorted(found, key=lambda each: -each.students)


def _gist(meaning: str) -> str:
    """Students name their variables differently, but a library's function has one name."""
    if library_function := re.match(r"[^`]*`(math\.\w+)`", meaning):
        return library_function[1]
    return re.sub(r"`([^`]*)`", lambda name: name[0] * hasattr(builtins, name[1]), meaning)
