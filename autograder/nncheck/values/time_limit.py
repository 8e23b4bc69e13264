"""Ending a call that runs too long, inside a student's own kernel and on any system."""

import contextlib
import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

T = TypeVar("T")
# As in grading, the limit is on processor time. This is for a call that only waits.
_WAITING_FACTOR = 10
_unbroken: list[threading.Event] = []
"""For each step in progress that must not be cut short, whether time ran out during it."""


class OutOfTime(BaseException):
    """Not an Exception, so that the code being timed does not catch it."""


@contextlib.contextmanager
def in_one_piece() -> Iterator[None]:
    """If time runs out in here, that is raised afterwards."""
    _unbroken.append(is_overdue := threading.Event())
    try:
        yield
    finally:
        _unbroken.pop()
    if is_overdue.is_set() and not _unbroken:
        raise OutOfTime


def within(seconds: float, work: Callable[[], T]) -> T:
    thread, finished = ctypes.c_ulong(threading.get_ident()), threading.Event()
    busy_until = time.process_time() + seconds
    waiting_until = time.monotonic() + _WAITING_FACTOR * seconds

    def watch() -> None:
        while not finished.wait(0.05):
            if time.process_time() > busy_until or time.monotonic() > waiting_until:
                if _unbroken:
                    _unbroken[0].set()
                    continue
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(OutOfTime))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        try:
            return work()
        finally:
            finished.set()
    finally:
        # Once more, since the exception can land in the line above.
        finished.set()
        watcher.join()
