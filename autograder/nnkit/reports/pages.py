"""Results as pages: a student's feedback, and the report on the class."""

import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from nnkit.classroom.attention import Section
from nnkit.model.assignment import Manifest
from nnkit.model.protection import NOT_RUN
from nnkit.model.results import Result, points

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


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(points=points, prose=_prose, literal=_literal)
    return environment.get_template(name)


def _prose(text: str) -> Markup:
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def _literal(text: str) -> str:
    """An indented block, which Markdown shows exactly as it is."""
    return "\n".join(f"    {line}" for line in text.splitlines())


def feedback_page(result: Result, manifest: Manifest) -> bytes:
    return _template("feedback.html").render(result=result, title=manifest.title).encode()


def feedback_markdown(result: Result, manifest: Manifest) -> str:
    return _template("feedback.md").render(result=result, title=manifest.title)


@dataclass(frozen=True)
class Misconception:
    question: str
    description: str
    students: int
    example: int
    """The position of a result that shows it."""


@dataclass(frozen=True)
class QuestionSummary:
    name: str
    pass_rate: float
    mean: float
    max_score: float
    commonest: str


def report_page(
    results: list[Result],
    pages: list[str],
    attention: list[Section],
    manifest: Manifest,
    label: str,
) -> bytes:
    totals = [result.total for result in results if result.total is not None]
    tenths = Counter(min(int(10 * total / manifest.points + 1e-9), 9) for total in totals)
    return (
        _template("report.html")
        .render(
            manifest=manifest,
            label=label,
            results=results,
            pages=pages,
            attention=attention,
            totals=totals,
            median=statistics.median(totals) if totals else None,
            mean=round(statistics.fmean(totals), 1) if totals else None,
            tenths=[tenths[n] for n in range(10)],
            questions=_summarise_questions(results, manifest),
            misconceptions=_misconceptions(results, manifest),
            protections=sorted({result.protection for result in results} - {NOT_RUN}),
            versions=next(filter(None, (result.versions for result in results)), None),
            rows_at_first=_ROWS_AT_FIRST,
        )
        .encode()
    )


def _summarise_questions(results: list[Result], manifest: Manifest) -> list[QuestionSummary]:
    summaries = []
    for position, question in enumerate(manifest.questions):
        graded = [q for r in results if (q := r.questions[position]).score is not None]
        causes = Counter(_CAUSES[each.cause] for each in graded if each.cause).most_common(1)
        if graded:
            summaries.append(
                QuestionSummary(
                    question.name,
                    statistics.fmean(each.full_marks for each in graded),
                    round(statistics.fmean(each.score or 0 for each in graded), 1),
                    question.points,
                    "".join(f"{cause} ({count})" for cause, count in causes),
                )
            )
    return summaries


def _misconceptions(results: list[Result], manifest: Manifest) -> list[Misconception]:
    # Two causes are misconceptions in themselves.
    meanings = manifest.hints | {
        "changed_argument": "an argument is changed, as if it were a private copy.",
        "loop": "a Python loop does what one array operation should.",
    }
    rows: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, result in enumerate(results):
        for question in result.questions:
            if meaning := meanings.get(question.mistake or question.cause or "", question.mistake):
                rows[question.name, meaning].append(row)
    found = [
        Misconception(question, meaning, len(showing), showing[0])
        for (question, meaning), showing in rows.items()
    ]
    return sorted(found, key=lambda each: -each.students)[:10]
