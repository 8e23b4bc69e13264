"""What a test would have shared with the notebook, had they been in one process."""

import contextlib
import os
import random
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from nncheck.values.time_limit import OutOfTime, within
from nnkit.engine.proxy import Proxy

T = TypeVar("T")
_OF_NUMPY = "edgeitems floatmode legacy linewidth precision sign suppress threshold".split()
_OF_PANDAS = [f"display.{n}" for n in "max_colwidth max_rows min_rows precision width".split()]
_FILE_NAME = re.compile(r"""["']((?:\w[\w -]*/)*\w[\w -]*\.[A-Za-z]\w{1,6})["']""")
_holds_students_files = False


def seed(number: int) -> None:
    np.random.seed(number)
    random.seed(number)


@contextlib.contextmanager
def printing_alike(proxy: Proxy) -> Iterator[None]:
    """A doctest compares what is printed, and a notebook may have changed how."""
    of_numpy, of_pandas = proxy.use("print options", _OF_NUMPY, _OF_PANDAS)
    with contextlib.ExitStack() as stack:
        stack.enter_context(np.printoptions())
        with contextlib.suppress(Exception):
            np.set_printoptions(**{name: _simple(of_numpy[name]) for name in _OF_NUMPY})
        with contextlib.suppress(Exception):
            pairs = [each for name in _OF_PANDAS for each in (name, _simple(of_pandas[name]))]
            # That is a notebook's default. In a terminal, it goes by the width.
            stack.enter_context(
                __import__("pandas").option_context(*pairs, "display.max_columns", 20)
            )
        yield


def _simple(value: Any) -> Any:
    if type(value) not in (type(None), bool, int, str) or (type(value) is int and value > 2**63):
        raise ValueError
    return value


@contextlib.contextmanager
def files_written(source: str, proxy: Proxy) -> Iterator[None]:
    """Those that the test names, and the notebook has written, are in the working folder."""
    global _holds_students_files
    home = Path.cwd()
    names = [name for name in set(_FILE_NAME.findall(source)) if not (home / name).exists()]
    files = {name: data for name in names if type(data := proxy.use("read", name)) is bytes}
    if not files:
        yield
        return
    _refuse_pickles()
    with tempfile.TemporaryDirectory(prefix="nnkit-") as folder:
        for name, data in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        for path in filter(Path.is_file, home.rglob("*")):
            link = Path(folder, path.relative_to(home))
            link.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copy if os.name == "nt" else os.symlink)(path, link)
        os.chdir(folder)
        _holds_students_files = True
        try:
            yield
        finally:
            _holds_students_files = False
            os.chdir(home)


@cache
def _refuse_pickles() -> None:
    def audit(event: str, _: object) -> None:
        if _holds_students_files and event == "pickle.find_class":
            raise PermissionError("a pickle that a notebook wrote is never loaded")

    sys.addaudithook(audit)


def in_time(seconds: float, work: Callable[[], T]) -> T:
    """For the test's own work. A signal, where there is one, can stop a regular expression too."""
    if sys.platform == "win32":
        return within(seconds, work)

    def interrupt(*_: object) -> None:
        raise OutOfTime

    signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
