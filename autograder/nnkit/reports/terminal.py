"""What a grading run shows in the terminal."""

import contextlib
import os
import statistics
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from nnkit.classroom.grading import Outcome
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


def show_outcome(outcome: Outcome, uploads: list[str], out: Path, seconds: float) -> None:
    results = outcome.results
    totals = [result.total for result in results if result.total is not None]
    noun = "submission" if len(results) == 1 else "submissions"
    headline = f"Graded {len(totals)} of {len(results)} {noun} in {seconds:.1f} s."
    if totals:
        score = f"{points(statistics.median(totals))} of {points(results[0].max_total)}"
        headline += f" {'Median' if len(totals) > 1 else 'Score'}: {score}."
    click.secho(headline, bold=True)
    if any(result.protection == NO_WALL for result in results):
        click.secho("The notebooks ran with no sandbox.", fg="yellow")
    if outcome.adjustments:
        _say(f"Applied the adjustments in {os.path.normpath(outcome.adjustments)}.")
    if outcome.is_regrade and not any(each.kind == "changed" for each in outcome.attention):
        _say("No grade has changed since the last run.")
    for section in outcome.attention:
        click.secho(f"\n{section.title} ({len(section.items)})", fg="yellow", bold=True)
        for item in section.items[:_ITEMS_SHOWN]:
            _say(f"  {item.who}: {item.detail}" if item.detail else f"  {item.who}")
        if len(section.items) > _ITEMS_SHOWN:
            _say(f"  ... and {len(section.items) - _ITEMS_SHOWN} more in the report")
    click.echo()
    _say(f"Open the report: {out / REPORT}")
    if gradebook := outcome.credits.gradebook:
        if not uploads:
            _say(f"{gradebook.lms} imports no grades, so there is nothing to upload.")
            return
        lms = LMS[gradebook.lms]
        _say(
            f"To upload to {lms.name}, into {gradebook.column_name!r} (out of {points(gradebook.maximum)}):"
        )
        steps = {GRADEBOOK: lms.gradebook_step, FEEDBACK_ZIP: lms.feedback_step}
        for number, (file, step) in enumerate(steps.items(), 1):
            if file in uploads:
                _say(f"  {number}. {step.format(file=out / file)}")


def _say(line: str) -> None:
    """Names come from students, and must not be able to steer the terminal."""
    click.echo(printable(line))
