"""The `nnkit` command."""

import gc
import os
import signal
import sys
from typing import Any

import click

from nnkit.commands.audit import audit
from nnkit.commands.build import build
from nnkit.commands.demo import demo
from nnkit.commands.grade import grade
from nnkit.commands.init import init
from nnkit.commands.new import new
from nnkit.commands.review import review
from nnkit.model.errors import KitError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        # Grading uses a process per core, so more threads would only slow NumPy's start.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # A record is many small objects and few cycles, and the default would keep searching them.
        gc.set_threshold(100_000)
        # JupyterLab installs this, and Otter's jsonschema would then spend seconds on a grammar for
        # web addresses, which no notebook's schema uses.
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise  # Click ends quietly when its reader, such as `head`, has gone.
        except (KitError, OSError) as error:
            from nnkit.reading.files import printable

            lines = error.lines if isinstance(error, KitError) else [str(error)]
            raise click.ClickException("\nError: ".join(map(printable, lines))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="nn-assignment-kit")
def main() -> None:
    """Build, audit, grade and mark the course's assignments. Start with `nnkit demo`."""


for command in (audit, build, demo, grade, init, new, review):
    main.add_command(command)
