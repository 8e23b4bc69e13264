"""`nnkit init`."""

from pathlib import Path

import click

from nnkit.commands.options import PATH


@click.command()
@click.argument("folder", type=PATH)
def init(folder: Path) -> None:
    """Make an editable copy of the course in FOLDER."""
    from nnkit.authoring.course import packaged_course

    packaged_course().copy_to(folder)
    click.echo(
        f"The course is in {folder}. Edit solutions/ there, then run `nnkit audit` and `nnkit build`."
    )
