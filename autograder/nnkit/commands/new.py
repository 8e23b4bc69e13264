"""`nnkit new`."""

from pathlib import Path

import click

from nnkit.commands.options import course_option, shortened


@click.command()
@click.argument("name")
@course_option
def new(name: str, course_folder: Path | None) -> None:
    """Write a small working assignment called NAME, to make your own."""
    from nnkit.authoring.course import find_course
    from nnkit.authoring.starter import write_starter

    # Outside any course, this starts one.
    course = find_course(None)
    root = course_folder or (Path.cwd() if course.is_packaged else course.root)
    master = write_starter(shortened(root) / "solutions", name)
    click.echo(f"Edit {master}, then run `nnkit audit {name}` and `nnkit build {name}`.")
