"""The output folder. Files appear whole, and only files that an earlier run wrote are replaced."""

import contextlib
import os
import shutil
import signal
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath
from threading import current_thread, main_thread
from typing import Literal

import filelock
import msgspec

from nnkit.classroom import results_file
from nnkit.classroom.decisions import Decision, append_decisions, read_decisions
from nnkit.classroom.first_format import migrate
from nnkit.classroom.record import WORK, Record
from nnkit.model.errors import KitError
from nnkit.model.results import Result

RESULTS = "results.jsonl"
PREVIOUS_RESULTS = "results.previous.jsonl"
FINAL_GRADES = "final_grades.csv"
REPORT = "report.html"
GRADEBOOK = "upload/gradebook.csv"
FEEDBACK_ZIP = "upload/feedback.zip"
_LEDGER = ".nnkit.json"
_LOCK = ".nnkit.lock"
_STAGING = ".nnkit-staging"
_MAIN_FILES = [RESULTS, FINAL_GRADES, REPORT, GRADEBOOK, FEEDBACK_ZIP]


class _Ledger(msgspec.Struct, kw_only=True):
    format: Literal[1, 2] = 2
    assignment: str
    files: list[str] = []
    adjustments: str | None = None
    """In format 1, the file that was last given, relative to the output folder."""


def assignment_in(path: Path) -> str:
    if not (ledger := _read_ledger(path)):
        raise KitError(f"{path} is not a folder that `nnkit grade` has written.")
    return ledger.assignment


@contextlib.contextmanager
def open_output_folder(path: Path, assignment: str, inputs: list[Path]) -> Iterator["OutputFolder"]:
    """For one run at a time. The system drops the lock if the run is killed."""
    if path.exists() and not path.is_dir():
        raise KitError(f"{path} is a file. --out needs a folder.")
    is_new = not path.exists()
    path.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(path / _LOCK, blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise KitError(
            f"Another run is using {path}. Wait for it to end, or choose another --out."
        ) from None
    try:
        yield OutputFolder(path, assignment, inputs)
    finally:
        shutil.rmtree(path / _STAGING, ignore_errors=True)
        # Windows cannot delete a file that is open.
        lock.release()
        # A run that was refused leaves nothing behind.
        if is_new and set(os.listdir(path)) <= {_LOCK}:
            shutil.rmtree(path, ignore_errors=True)


class OutputFolder:
    def __init__(self, path: Path, assignment: str, inputs: list[Path]) -> None:
        """Refuses now, before any grading, what could not be written afterwards."""
        self.path = path
        self._ledger = _read_ledger(path) or _Ledger(assignment=assignment)
        if self._ledger.assignment != assignment:
            raise KitError(
                f"{path} holds the results of {self._ledger.assignment}. Choose another --out."
            )
        self._ours = set(self._ledger.files)
        self._refuse_foreign(_MAIN_FILES)
        root = path.resolve()
        for given in map(Path.resolve, inputs):
            if given == root or (
                given.is_relative_to(root) and given.relative_to(root).as_posix() in self._ours
            ):
                raise KitError(
                    f"{given} is an input, but this run would write over it. Choose another --out."
                )
        self.earlier_file = (path / RESULTS).read_bytes() if (path / RESULTS).exists() else b""
        self.earlier = self._read_results(RESULTS)
        self.record = Record(path)
        self.new_decisions: list[Decision] = []
        self.new_copies = path / _STAGING / "work"
        shutil.rmtree(path / _STAGING, ignore_errors=True)
        self.new_copies.mkdir(parents=True)
        if self._ledger.format == 1 and self.record.is_new:
            adjustments = path / self._ledger.adjustments if self._ledger.adjustments else None
            previous = (
                self._read_results(PREVIOUS_RESULTS) if PREVIOUS_RESULTS in self._ours else []
            )
            self.new_decisions = migrate(self.record, self.earlier, previous, adjustments)

    def decisions(self) -> list[Decision]:
        """Read afresh each time, since people go on deciding while a class is graded."""
        return read_decisions(self.path) + self.new_decisions

    def is_free(self, name: str) -> bool:
        return name in self._ours or not os.path.lexists(self.path / name)

    def write(self, files: Iterable[tuple[str, bytes]]) -> None:
        """Saves what is new in the record too."""
        staging = self.path / _STAGING
        names: list[str] = []
        changed: dict[str, Path] = {}
        for name, data in files:
            names.append(name)
            if not self._holds(name, data):
                changed[name] = staging / str(len(names))
                changed[name].write_bytes(data)
        self._refuse_foreign(list(changed))
        with _uninterrupted():
            self._save_record()
            # Listed before they are moved, so that a run killed here still knows them as its own.
            self._write_ledger(self._ours.union(names))
            for folder in {(self.path / name).parent for name in changed}:
                folder.mkdir(exist_ok=True)
            for name, path in changed.items():
                path.replace(self.path / name)
            for name in self._ours.difference(names, [PREVIOUS_RESULTS]):
                (self.path / name).unlink(missing_ok=True)
            self._write_ledger({*names, *self._ours.intersection([PREVIOUS_RESULTS])})

    def save_record(self) -> None:
        """Without publishing."""
        with _uninterrupted():
            self._save_record()
            self._write_ledger(self._ours)

    def _holds(self, name: str, data: bytes) -> bool:
        """A file that has not changed is left alone, so that a shared drive does not send it again."""
        with contextlib.suppress(OSError):
            return name in self._ours and (self.path / name).read_bytes() == data
        return False

    def _save_record(self) -> None:
        """In this order, a run that is killed half way leaves nothing that the next one misreads."""
        (self.path / WORK).mkdir(parents=True, exist_ok=True)
        for copy in self.new_copies.iterdir():
            copy.replace(self.path / WORK / copy.name)
        append_decisions(self.path, self.new_decisions)
        self.record.save(self.path / _STAGING)

    def _refuse_foreign(self, names: list[str]) -> None:
        for name in names:
            if not self.is_free(name):
                raise KitError(
                    f"{self.path / name} was not written by nnkit. Move it, or choose another --out."
                )

    def _write_ledger(self, names: set[str]) -> None:
        self._ledger = _Ledger(assignment=self._ledger.assignment, files=sorted(names))
        partial = self.path / _STAGING / _LEDGER
        partial.write_bytes(msgspec.json.encode(self._ledger))
        partial.replace(self.path / _LEDGER)

    def _read_results(self, name: str) -> list[Result]:
        try:
            return results_file.decode((self.path / name).read_bytes())
        except FileNotFoundError:
            return []
        except (msgspec.DecodeError, ValueError) as error:
            raise KitError(
                f"{self.path / name} is damaged or from a newer nnkit. Move it, or choose another --out."
            ) from error


def _read_ledger(path: Path) -> _Ledger | None:
    try:
        ledger = msgspec.json.decode((path / _LEDGER).read_bytes(), type=_Ledger)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, ValueError) as error:
        raise KitError(
            f"{path / _LEDGER} is damaged or from a newer nnkit. Choose another --out."
        ) from error
    ledger.files = [name for name in ledger.files if _stays_inside(PureWindowsPath(name))]
    return ledger


def _stays_inside(path: PureWindowsPath) -> bool:
    """Read as Windows would, which has every other system's ways out, and more."""
    return not path.anchor and ".." not in path.parts


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Moving the files takes a moment. Stopping in the middle would mix two runs' files."""
    stops = (signal.SIGINT, signal.SIGTERM) if current_thread() is main_thread() else ()
    handlers = {each: signal.signal(each, signal.SIG_IGN) for each in stops}
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
