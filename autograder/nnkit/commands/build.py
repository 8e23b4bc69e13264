"""`nnkit build`."""

from pathlib import Path

import click

from nnkit.commands.options import announced_course, course_option, shortened
from nnkit.model.errors import KitError, Problems


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a handout is out of date.")
@course_option
def build(assignments: tuple[str, ...], check: bool, course_folder: Path | None) -> None:
    """Make handouts in assignments/, and their downloads and autograders in dist/."""

    course = announced_course(course_folder)
    names = course.choose(assignments)

    from nnkit.authoring import folders
    from nnkit.authoring.current_build import is_current
    from nnkit.reading.files import printable

    root = shortened(Path.cwd() if course.is_packaged else course.root)
    # All are built and looked over before any is written, so that one failure changes nothing.
    planned, all_built, problems = [], [], list[str]()
    for name in names:
        handout, dist = root / "assignments" / name, root / "dist" / name
        if (
            not check
            and is_current(course, name, dist / "autograder.zip")
            and folders.is_as_built(handout, dist)
        ):
            click.echo(
                f"{name} is up to date: the handout is in {handout}, and the downloads are in {dist}"
            )
            continue
        # Importing Otter takes longer than finding that there is nothing to do.
        from nnkit.authoring.build import build as build_one

        try:
            all_built.append(build_one(course, name))
        except Problems as error:
            problems += error.lines
    if problems:
        raise Problems(problems)
    for built in all_built:
        handout, dist = root / "assignments" / built.name, root / "dist" / built.name
        old = folders.outdated(handout, built.handout, built.private, dist / f"{built.name}.zip")
        planned.append((built, handout, dist, old))
    for built, handout, dist, old in planned:
        if not check:
            folders.replace_handout(handout, built.handout, old)
            folders.replace_files(dist, built.downloads)
            click.echo(
                f"{built.name}: the handout is in {handout}, and the downloads are in {dist}"
            )
            for notice in built.notices:
                click.echo(printable(f"{built.name}: {notice}"))
        elif stale := sorted(old | folders.differences(handout, built.handout)):
            raise KitError(f"{handout} is out of date ({', '.join(stale)}). Run `nnkit build`.")
        else:
            click.echo(f"{handout} is up to date")
