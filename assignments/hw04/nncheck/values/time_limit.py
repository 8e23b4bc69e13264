"""Ending a call that runs too long, inside a student's own kernel and on any system."""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
# As in grading, the limit is on processor time. This is for a call that only waits.
_WAITING_FACTOR = 10


class OutOfTime(BaseException):
    """Not an Exception, so that the code being timed does not catch it."""


def within(seconds: float, work: Callable[[], T]) -> T:
    thread, finished = ctypes.c_ulong(threading.get_ident()), threading.Event()
    busy_until = time.process_time() + seconds
    waiting_until = time.monotonic() + _WAITING_FACTOR * seconds

    def watch() -> None:
        while not finished.wait(0.05):
            if time.process_time() > busy_until or time.monotonic() > waiting_until:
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
