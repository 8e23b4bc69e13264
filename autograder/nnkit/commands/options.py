"""What the subcommands' options share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)
course_option = click.option(
    "--course",
    "course_folder",
    type=PATH,
    metavar="DIR",
    help="The course's folder. By default the one that you are in, or else the kit's own.",
)
