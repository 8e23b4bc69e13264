"""Ending a call that runs too long, inside a student's own kernel and on any system."""

import ctypes
import math
import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
# As in grading, the limit is on processor time. This is for a call that only waits.
_WAITING_FACTOR = 10


class OutOfTime(BaseException):
    """Not an Exception, so that the code being timed does not catch it."""


class _Unbroken:
    """If time runs out in here, that is raised afterwards."""

    depth, is_overdue = 0, False

    def __enter__(self) -> None:
        self.is_overdue &= bool(self.depth)
        self.depth += 1

    def __exit__(self, error: object, *rest: object) -> None:
        self.depth -= 1
        if self.is_overdue and not self.depth and not error:
            raise OutOfTime


in_one_piece = _Unbroken()


def within(seconds: float, work: Callable[[], T]) -> T:
    watchdog = Watchdog()
    return watchdog.guarding(lambda: watchdog.within(seconds, work))


class Watchdog:
    """Times many small pieces of work with one thread, which takes longer to start than they do."""

    def __init__(self) -> None:
        self._busy_until = self._waiting_until = math.inf

    def guarding(self, job: Callable[[], T]) -> T:
        """`within` works only during `job`."""
        finished = threading.Event()
        watcher = threading.Thread(
            target=self._watch, args=[threading.get_ident(), finished], daemon=True
        )
        watcher.start()
        try:
            try:
                return job()
            finally:
                finished.set()
        finally:
            # Once more, since the exception can land in the line above.
            finished.set()
            watcher.join()

    def within(self, seconds: float, work: Callable[[], T]) -> T:
        self._busy_until = time.process_time() + seconds
        self._waiting_until = time.monotonic() + _WAITING_FACTOR * seconds
        try:
            return work()
        finally:
            self._busy_until = self._waiting_until = math.inf

    def _watch(self, thread: int, finished: threading.Event) -> None:
        while not finished.wait(0.05):
            if time.process_time() > self._busy_until or time.monotonic() > self._waiting_until:
                if in_one_piece.depth:
                    in_one_piece.is_overdue = True
                    continue
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(OutOfTime)
                )
