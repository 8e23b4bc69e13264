"""What a grading run shows in the terminal."""

import contextlib
import shlex
import statistics
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from nnkit.classroom.outcome import Outcome
from nnkit.classroom.output_folder import FEEDBACK_ZIP, GRADEBOOK, REPORT
from nnkit.lms.registry import LMS
from nnkit.model.protection import NO_WALL
from nnkit.model.results import points
from nnkit.reading.files import printable

_ITEMS_SHOWN = 15


@contextlib.contextmanager
def progress_bar(total: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Grading", total=total)
        yield lambda: bar.advance(task)


def show_outcome(
    outcome: Outcome, notices: list[str], uploads: list[str], out: Path, seconds: float
) -> None:
    results = outcome.each_students
    totals = [result.total for result in results if result.total is not None]
    noun = "student" if len(results) == 1 else "students"
    headline = f"Graded {len(totals)} of {len(results)} {noun} in {seconds:.1f} s."
    if totals:
        score = f"{points(statistics.median(totals))} of {points(outcome.record.outline.points)}"
        headline += f" {'Median' if len(totals) > 1 else 'Score'}: {score}."
    click.secho(headline, bold=True)
    if any(result.protection == NO_WALL for result in results):
        click.secho("The notebooks ran with no sandbox.", fg="yellow")
    for notice in notices:
        _say(notice)
    for section in [*outcome.actions, *outcome.information]:
        colour = "yellow" if section.needs_action else None
        click.secho(f"\n{section.title} ({len(section.items)})", fg=colour, bold=True)
        for item in section.items[:_ITEMS_SHOWN]:
            _say(f"  {item.who}: {item.detail}" if item.detail else f"  {item.who}")
        if len(section.items) > _ITEMS_SHOWN:
            _say(f"  ... and {len(section.items) - _ITEMS_SHOWN} more in the report")
        if section.needs_action:
            click.secho(click.wrap_text(section.advice, 96, "  ", "  "), dim=True)
    click.echo()
    if outcome.actions:
        _say(
            f"Settle those in the browser, or with rows for --adjustments: nnkit review {shlex.quote(str(out))}"
        )
    _say(f"Open the report: {out / REPORT}")
    for line in upload_steps(outcome, uploads, out):
        _say(line)


def upload_steps(outcome: Outcome, uploads: list[str], out: Path) -> Iterator[str]:
    """A heading, and then any steps."""
    if not (gradebook := outcome.record.gradebook):
        return
    lms = LMS[gradebook.lms]
    if not outcome.difference:
        yield f"{lms.name} imports no grades, so there is nothing to upload."
        return
    if not uploads:
        yield f"For an upload, export the gradebook from {lms.name} again, and give it with --gradebook."
        return
    count = len(outcome.difference.rows)
    steps = {GRADEBOOK: lms.gradebook_step * bool(count), FEEDBACK_ZIP: lms.feedback_step}
    steps = {file: step for file, step in steps.items() if step and file in uploads}
    if not steps:
        yield f"There is nothing to upload to {lms.name}."
        return
    yield (
        f"To upload {count} grade{'s' * (count != 1)} to {lms.name}, into {gradebook.column_name!r} "
        f"(out of {points(gradebook.maximum)}):"
    )
    for number, (file, step) in enumerate(steps.items(), 1):
        yield f"  {number}. {step.format(file=out / file)}"


def _say(line: str) -> None:
    """Names come from students, and must not be able to steer the terminal."""
    click.echo(printable(line))
