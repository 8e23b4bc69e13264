"""`nnkit grade`."""

import contextlib
import time
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nnkit.commands.options import PATH, announced_course, author_option, course_option
from nnkit.model import limits
from nnkit.model.errors import KitError
from nnkit.model.protection import WallChoice

if TYPE_CHECKING:
    from nnkit.authoring.course import Course
    from nnkit.classroom.from_otter import OtterScores
    from nnkit.classroom.grading import Request
    from nnkit.engine.pool import Pool
    from nnkit.model.assignment import Bundle, Manifest, Outline


@click.command()
@click.argument("assignment", required=False)
@click.argument("paths", nargs=-1, type=PATH)
@click.option(
    "--out",
    type=PATH,
    default="graded",
    metavar="DIR",
    show_default=True,
    help="The assignment's record, which each run adds to.",
)
@click.option("--gradebook", type=PATH, metavar="FILE", help="Your LMS's gradebook export.")
@click.option("--column", metavar="TEXT", help="The gradebook column, if its name does not say.")
@click.option(
    "--adjustments",
    type=PATH,
    metavar="FILE",
    help="A CSV of decisions, such as student,change,score,reason.",
)
@click.option(
    "--from-otter",
    type=PATH,
    metavar="FILE",
    help="Take the scores in Otter's final_grades.csv, and run nothing.",
)
@click.option("--fresh", is_flag=True, help="Start the record again. Decisions are kept.")
@click.option(
    "--all-feedback", is_flag=True, help="Upload everyone's feedback, not only what is new."
)
@author_option
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many to grade at once. By default, one per core.",
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, limits.MOST_MINUTES, min_open=True),
    metavar="N",
    help="How long one statement may run, in place of the assignment's limit.",
)
@click.option(
    "--memory-mb",
    type=click.IntRange(100, 2**20),
    metavar="N",
    help="The same, for a notebook's memory.",
)
@click.option("--no-sandbox", is_flag=True, help="Run the notebooks unconfined, with your rights.")
@course_option
def grade(
    assignment: str | None,
    paths: tuple[Path, ...],
    out: Path,
    gradebook: Path | None,
    column: str | None,
    adjustments: Path | None,
    from_otter: Path | None,
    fresh: bool,
    all_feedback: bool,
    author: str,
    jobs: int | None,
    minutes: float | None,
    memory_mb: int | None,
    no_sandbox: bool,
    course_folder: Path | None,
) -> None:
    """Add notebooks, zips, folders or an LMS's download to the record, and publish its grades.

    ASSIGNMENT is one of the course's, or the path of any Otter autograder zip.

    With no PATHS, it applies new adjustments or a new export to what the record has.
    """
    from nnkit.container.pool import PoolOrContainer

    if (column or all_feedback) and not gradebook:
        raise KitError(f"{'--column' if column else '--all-feedback'} needs --gradebook.")
    if from_otter and paths:
        raise KitError("--from-otter runs nothing, so it takes no submissions.")
    if not assignment and not from_otter:
        raise click.UsageError("Missing argument 'ASSIGNMENT'.")
    is_zip, started = (assignment or "").lower().endswith(".zip"), time.monotonic()
    course = None if is_zip else announced_course(course_folder)
    for path in paths:
        # A course's code is trusted, so it must never be something that a student handed in.
        if course and course.root.is_relative_to(path.resolve()) and not course.is_packaged:
            raise KitError(f"{path} holds the course itself. Name the folder of submissions.")
    with contextlib.ExitStack() as stack:
        pool = scores = None
        if from_otter:
            from nnkit.classroom.from_otter import read_otter_scores

            scores = read_otter_scores(from_otter)
            outline = (
                _outline_for(scores, assignment, course)
                if course
                else stack.enter_context(_bundle(assignment or "", None)).manifest.outline
            )
        else:
            bundle = stack.enter_context(_bundle(assignment or "", course)).with_limits(
                minutes, memory_mb
            )
            _announce(bundle.manifest)
            wall: WallChoice = "off" if no_sandbox else "required"
            pool = stack.enter_context(PoolOrContainer(bundle, wall, jobs, _say))
            outline = bundle.manifest.outline
            if paths:
                # The first worker warms up while the rest is imported and read.
                pool.warm_up()
        from nnkit.classroom.grading import Request
        from nnkit.classroom.late_rules import LATE_FILE, read_late_rule

        rules = course.root / LATE_FILE if course and not course.is_packaged else Path(LATE_FILE)
        known = course.assignments if course else None
        late = read_late_rule(rules, outline.name, known) if rules.exists() else None
        request = Request(
            list(paths),
            out,
            gradebook,
            column,
            adjustments,
            late,
            scores,
            fresh,
            all_feedback,
            author,
        )
        grade_and_publish(request, outline, pool, started)


def _bundle(assignment: str, course: "Course | None") -> "AbstractContextManager[Bundle]":
    if course:
        from nnkit.authoring.current_build import current_bundle

        return current_bundle(course, *course.choose((assignment,)))
    from nnkit.authoring.packing import temporary_bundle
    from nnkit.authoring.stock_zip import read_autograder

    return temporary_bundle(read_autograder(Path(assignment)))


def _announce(manifest: "Manifest") -> None:
    """Stops the run if a package is missing."""
    notices = manifest.notices
    if manifest.requirements:
        from nnkit.authoring.requirements import require_installed

        notices = [*notices, *require_installed(manifest.requirements)]
    for notice in notices:
        _say(notice)


def _say(text: str) -> None:
    from nnkit.reading.files import printable

    click.echo(printable(text))


def grade_and_publish(
    request: "Request", outline: "Outline", pool: "Pool | None", started: float, label: str = ""
) -> None:
    from nnkit.reports import terminal
    from nnkit.reports.publish import update

    outcome, notices, uploads = update(request, outline, pool, terminal.progress_bar, label)
    terminal.show_outcome(outcome, notices, uploads, request.out, time.monotonic() - started)


def _outline_for(scores: "OtterScores", assignment: str | None, course: "Course") -> "Outline":
    """The course's own assignment may have written questions, which Otter's file leaves out."""
    from nnkit.authoring.current_build import current_bundle
    from nnkit.model.assignment import Outline

    for name in [assignment] if assignment else course.assignments:
        if name not in course.assignments:
            break
        master = course.master(name).read_text(encoding="utf-8-sig", errors="replace")
        if assignment or all(question in master for question in scores.worth):
            with current_bundle(course, name) as bundle:
                if assignment or {each.name for each in bundle.manifest.questions} == set(
                    scores.worth
                ):
                    return bundle.manifest.outline
    name = assignment or scores.likely_name
    return Outline(name, name, scores.worth)
