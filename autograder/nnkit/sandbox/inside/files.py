"""A notebook, or a library, may be denied a file and carry on without an error. That is reported."""

import builtins
import errno
import io
import os
import shutil
import sys
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from nncheck.values.departures import Departure

# Libraries learn about the machine from these, and do without on a system that has none.
_OF_THE_SYSTEM = ("/proc/", "/sys/", "/etc/")
# Except this one, in which scikit-learn looks for thread pools to limit. Here each has one thread.
_LOADED_LIBRARIES = "/proc/self/maps"


def watch(depart: Callable[[Departure], None]) -> None:
    real_stat, real_open = os.stat, open

    def stat(path: Any, **options: Any) -> os.stat_result:
        try:
            _hide_the_system(path)
            return real_stat(path, **options)
        except FileNotFoundError:
            if _is_the_notebooks():
                depart(Departure("file", str(path)))
            raise

    def open_file(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        try:
            if file == _LOADED_LIBRARIES:
                return io.BytesIO() if "b" in mode else io.StringIO()
            _hide_the_system(file)
            return real_open(file, mode, *args, **options)
        except FileNotFoundError:
            if _is_the_notebooks() or not os.path.isabs(file):
                depart(Departure("file", str(file)))
            raise
        except PermissionError:
            depart(Departure("refused", str(file)))
            raise

    def listing(real: Callable[..., Any], path: Any = ".") -> Any:
        if _is_the_notebooks() or not (isinstance(path, int) or os.path.isabs(path or ".")):
            depart(Departure("file"))
        return real(path)

    for module in (builtins, io):
        vars(module).update(open=open_file)
    vars(os).update(
        stat=stat, scandir=partial(listing, os.scandir), listdir=partial(listing, os.listdir)
    )
    # The wall lets no file's mode or times be changed, and a copy is as good without them.
    vars(shutil).update(dict.fromkeys(["copymode", "copystat"], lambda *args, **options: None))


def _hide_the_system(path: Any) -> None:
    if str(path).startswith(_OF_THE_SYSTEM):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))


def _is_the_notebooks() -> bool:
    """Whether its own code asked. Libraries ask about all sorts of files that need not exist."""
    frames = traceback.walk_stack(sys._getframe(2))
    modules = (frame.f_globals.get("__name__", "") for frame, _ in frames)
    helpers = {"genericpath", "glob", "pathlib"}
    return next((m for m in modules if m.partition(".")[0] not in helpers), "") == "__main__"
