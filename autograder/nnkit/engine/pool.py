"""Engines at work, each in a process of its own.

Test cases open files and import packages by name, so an engine needs the working folder and the
import path to itself. Here it has them without disturbing the caller's, which may be a server's.
"""

import atexit
import contextlib
import gc
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import chain
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

import psutil

from nnkit.model.assignment import Bundle
from nnkit.model.protection import WallChoice
from nnkit.model.results import Result, grader_fault
from nnkit.reading.files import SubmittedFile

if TYPE_CHECKING:
    from nnkit.engine.grader import Engine

T = TypeVar("T")
Submissions = list[list[SubmittedFile]]
# Starting a worker costs about as much as grading this many.
_WORTH_A_WORKER = 4
# A worker that was sent one at a time would wait for the caller after each.
_HANDFUL = 12
_MOMENT_SECONDS = 0.3
_engine: "Engine"
"""In a worker's process, the engine that it holds."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Pool:
    def __init__(self, bundle: Bundle, wall: WallChoice, jobs: int = 1) -> None:
        self.bundle, self.wall, self._jobs = bundle, wall, jobs
        self._context = multiprocessing.get_context("spawn")
        # Workers end when this closes, which it does even if the caller is killed.
        self._their_end, self._lifeline = self._context.Pipe(duplex=False)
        self._workers: list[ProcessPoolExecutor] = []
        self._idle: SimpleQueue[ProcessPoolExecutor] = SimpleQueue()
        self._started = 0
        """Not counting those that took a dead one's place."""

    def warm_up(self, submissions: int = 1) -> int:
        """Starts as many workers as this many are worth, ahead of the work. Returns that number."""
        jobs = max(1, min(self._jobs, submissions // _WORTH_A_WORKER))
        while self._started < jobs:
            self._started += 1
            self._idle.put(self._new_worker())
        return jobs

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *exception: object) -> None:
        self._lifeline.close()
        for worker in self._workers:
            worker.shutdown()
        self._their_end.close()

    def run(self, task: Callable[..., T], *arguments: Any) -> T:
        """`task(engine, *arguments)`, in a worker."""
        self.warm_up()
        worker = self._idle.get()
        try:
            return worker.submit(_with_engine, task, *arguments).result()
        except BrokenProcessPool:
            if not self._lifeline.closed:
                worker = self._new_worker()
            raise
        finally:
            self._idle.put(worker)

    def grade(self, files: list[SubmittedFile]) -> Result:
        try:
            return self.run(_grade, files)
        except BrokenProcessPool:
            return self.bundle.manifest.needs_review(grader_fault("its process was killed"))

    def grade_all(
        self, submissions: Submissions, advance: Callable[[], None] = lambda: None
    ) -> list[Result]:
        jobs = self.warm_up(len(submissions))
        if sys.platform == "linux" and jobs == available_cores() > 1:
            for core, worker in zip(os.sched_getaffinity(0), self._workers[-jobs:], strict=True):
                with contextlib.suppress(BrokenProcessPool):
                    worker.submit(_keep_to, core)

        waiters = ThreadPoolExecutor(jobs)
        try:
            grade = partial(self._grade_handful, advance=advance)
            return list(chain.from_iterable(waiters.map(grade, _handfuls(submissions, jobs))))
        finally:
            waiters.shutdown(wait=False, cancel_futures=True)

    def _grade_handful(self, handful: Submissions, advance: Callable[[], None]) -> list[Result]:
        results: list[Result] = []
        while left := handful[len(results) :]:
            try:
                graded = self.run(_grade_for_a_moment, left)
            except BrokenProcessPool:
                # Only one that does the same again, alone, is to blame.
                graded = list(map(self.grade, left))
            results += graded
            for _ in graded:
                advance()
        return results

    def _new_worker(self) -> ProcessPoolExecutor:
        """An executor to each process, since a death fails everything that its executor holds."""
        arguments = (self.bundle.folder, self.wall, self._their_end)
        worker = ProcessPoolExecutor(1, self._context, _start, arguments)
        self._workers.append(worker)
        with _deaf_to_interrupts():
            worker.submit(_with_engine, _warm_up)
        return worker


def _handfuls(submissions: Submissions, jobs: int) -> Iterator[Submissions]:
    """They shrink towards the end, so that the workers finish together."""
    start = 0
    while left := len(submissions) - start:
        size = max(1, min(_HANDFUL, left // (8 * jobs)))
        yield submissions[start : start + size]
        start += size


@contextlib.contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """A new process inherits this, so Ctrl-C cannot catch it half started."""
    if sys.platform == "win32":
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start(folder: Path, wall: WallChoice, lifeline: Connection) -> None:
    # Imported here, so that the caller's process does not wait for NumPy.
    from nnkit.engine.grader import Engine

    global _engine
    _engine = Engine(Bundle(folder), wall)
    # The end can come at any line, so it does not rely on the engine knowing what it has started.
    temporary = tempfile.tempdir = tempfile.mkdtemp(prefix="nnkit-")
    os.chmod(temporary, 0o711)

    def leave(*_: object) -> None:
        with contextlib.suppress(Exception):
            _engine.close()
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                process.kill()
                process.wait(timeout=1)
        shutil.rmtree(temporary, ignore_errors=True)
        os._exit(0)

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        if sys.platform == "win32":
            leave()
        signal.pthread_kill(main_thread, signal.SIGTERM)

    main_thread = threading.get_ident()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, leave)
    atexit.register(leave)
    threading.Thread(target=watch, daemon=True).start()


def _keep_to(core: int) -> None:
    """A worker and its child take turns, which is quickest where neither has to wake another core."""
    worker = psutil.Process()
    for process in [worker, *worker.children()]:
        process.cpu_affinity([core])
    # Nor should every message from the child interrupt it.
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _with_engine(task: Callable[..., T], *arguments: Any) -> T:
    return task(_engine, *arguments)


def _warm_up(engine: "Engine") -> None:
    engine.warm_up()
    gc.freeze()


def _grade(engine: "Engine", files: list[SubmittedFile]) -> Result:
    return engine.grade(files)


def _grade_for_a_moment(engine: "Engine", submissions: Submissions) -> list[Result]:
    """The first few, so that progress shows however slow they are."""
    results, deadline = [], time.monotonic() + _MOMENT_SECONDS
    for files in submissions:
        results.append(engine.grade(files))
        if time.monotonic() > deadline:
            break
    return results
