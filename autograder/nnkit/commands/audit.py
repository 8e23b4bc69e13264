"""`nnkit audit`."""

import sys
from pathlib import Path

import click

from nnkit.commands.options import announced_course, course_option


@click.command()
@click.argument("assignments", nargs=-1)
@course_option
def audit(assignments: tuple[str, ...], course_folder: Path | None) -> None:
    """Prove that the tests pass right answers, fail wrong ones and leak nothing."""

    course = announced_course(course_folder)
    names = course.choose(assignments)

    from nnkit.authoring.audit import audit as audit_one

    failed = False
    for name in names:
        found = audit_one(course, name)
        failed |= bool(found.problems)
        for problem in found.problems:
            click.echo(problem)
        if not found.problems:
            click.echo(
                f"{name}: passed. The solution and {found.right_answers} other right answers get "
                f"full marks, the blank gets 0, {found.mistakes} known mistakes fail a check and lose points, and "
                "the handout holds no answer."
            )
    sys.exit(failed)
