"""What the subcommands' options share."""

import getpass
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from nnkit.authoring.course import Course

PATH = click.Path(path_type=Path, readable=False)
course_option = click.option(
    "--course",
    "course_folder",
    type=PATH,
    metavar="DIR",
    help="The course's folder. By default the one that you are in, or else the kit's own.",
)
author_option = click.option(
    "--as",
    "author",
    metavar="NAME",
    default=lambda: _login_name(),
    help="Whose decisions these are. By default, your login name.",
)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "instructor"


def shortened(path: Path) -> Path:
    """From the working folder, unless it is on another drive."""
    return Path(os.path.relpath(path)) if path.resolve().drive == Path.cwd().drive else path


def announced_course(folder: Path | None) -> "Course":
    """Two courses can have an assignment of one name, so the choice is never silent."""
    from nnkit.authoring.course import find_course
    from nnkit.reading.files import printable

    course = find_course(folder)
    if course.is_packaged:
        click.echo("Using the kit's own course. For yours, run this inside it or add --course DIR.")
    else:
        click.echo(printable(f"Using the course in {course.root}"))
    return course
