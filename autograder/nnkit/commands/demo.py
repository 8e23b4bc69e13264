"""`nnkit demo`."""

import time
from pathlib import Path

import click

from nnkit.commands.grade import grade_and_publish
from nnkit.commands.options import PATH, announced_course, course_option


@click.command()
@click.option(
    "--out",
    type=PATH,
    default="demo",
    metavar="DIR",
    show_default=True,
    help="Where the class and its results go.",
)
@course_option
def demo(out: Path, course_folder: Path | None) -> None:
    """Make up a Canvas class and grade it, from the download to the upload."""
    from nnkit.authoring import mock_class
    from nnkit.authoring.build import build as build_one
    from nnkit.authoring.mock_extras import read_extras
    from nnkit.authoring.packing import temporary_bundle, write_folder
    from nnkit.catalogue import read_catalogue
    from nnkit.classroom.decisions import append_decisions
    from nnkit.classroom.grading import Request
    from nnkit.engine.pool import Pool, available_cores

    course = announced_course(course_folder)
    name, canvas = course.assignments[0], out / "made-up-class"
    click.echo(f"Building {name}. {mock_class.LABEL}")
    if extras := read_extras(course, name):
        course = extras.added_to(course, name, canvas / "course")
    built = build_one(course, name)
    with temporary_bundle(built.autograder) as bundle:
        handout, variants = built.handout[f"{name}.ipynb"], read_catalogue(course.catalogue(name))
        write_folder(canvas, mock_class.made_up_class(bundle.manifest, handout, variants, extras))
        if extras:
            append_decisions(out, extras.marks(bundle.manifest.marking[extras.name]))
        download, gradebook, adjustments = (
            canvas / file for file in ("submissions.zip", "gradebook.csv", "adjustments.csv")
        )
        click.echo(
            f"\n$ nnkit grade {name} {download} --gradebook {gradebook} "
            f"--adjustments {adjustments} --out {out}{f' --course {course.root}' * bool(extras)}\n"
        )
        # These notebooks are the course's own code, so they may run where there is no wall.
        with Pool(bundle, "if available", available_cores()) as pool:
            request = Request(
                [download], out, gradebook, None, adjustments, fresh=True, by="made-up-instructor"
            )
            grade_and_publish(
                request, bundle.manifest.outline, pool, time.monotonic(), mock_class.LABEL
            )
