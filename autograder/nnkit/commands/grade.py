"""`nnkit grade`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nnkit.commands.options import PATH, announced_course, course_option
from nnkit.model.errors import KitError
from nnkit.model.protection import WallChoice

if TYPE_CHECKING:
    from nnkit.classroom.grading import Request
    from nnkit.model.assignment import Bundle


@click.command()
@click.argument("assignment")
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option(
    "--out",
    type=PATH,
    default="graded",
    metavar="DIR",
    show_default=True,
    help="Where the results go.",
)
@click.option("--gradebook", type=PATH, metavar="FILE", help="Your LMS's gradebook export.")
@click.option("--column", metavar="TEXT", help="The gradebook column, if its name does not say.")
@click.option(
    "--adjustments", type=PATH, metavar="FILE", help="A CSV of student,change,score,reason."
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many to grade at once. By default, one per core.",
)
@click.option("--no-sandbox", is_flag=True, help="Run the notebooks unconfined, with your rights.")
@course_option
def grade(
    assignment: str,
    paths: tuple[Path, ...],
    out: Path,
    gradebook: Path | None,
    column: str | None,
    adjustments: Path | None,
    jobs: int | None,
    no_sandbox: bool,
    course_folder: Path | None,
) -> None:
    """Grade notebooks, zips, folders or an LMS's download."""
    from nnkit.authoring.current_build import current_bundle
    from nnkit.classroom.grading import Request

    if column and not gradebook:
        raise KitError("--column needs --gradebook.")
    course = announced_course(course_folder)
    course.choose((assignment,))
    for path in paths:
        # A course's code is trusted, so it must never be something that a student handed in.
        if course.root.is_relative_to(path.resolve()) and not course.is_packaged:
            raise KitError(f"{path} holds the course itself. Name the folder of submissions.")
    request = Request(list(paths), out, gradebook, column, adjustments)
    with current_bundle(course, assignment) as bundle:
        grade_and_publish(bundle, request, "off" if no_sandbox else "required", jobs)


def grade_and_publish(
    bundle: "Bundle", request: "Request", wall: WallChoice, jobs: int | None = None, label: str = ""
) -> None:
    from nnkit.engine.pool import Pool, available_cores

    started = time.monotonic()
    # The first worker warms up while the rest is imported and read.
    with Pool(bundle, wall, jobs or available_cores()) as pool:
        from nnkit.classroom.grading import grade_class
        from nnkit.classroom.output_folder import open_output_folder
        from nnkit.reports import terminal
        from nnkit.reports.publish import publish

        with open_output_folder(request.out, bundle.manifest.name, request.inputs) as folder:
            outcome = grade_class(pool, request, folder, terminal.progress_bar)
            uploads = publish(outcome, bundle.manifest, folder, label)
    terminal.show_outcome(outcome, uploads, request.out, time.monotonic() - started)
