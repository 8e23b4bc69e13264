"""One person's view of a record that others may be adding to."""

import contextlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from flask import current_app, flash, redirect
from werkzeug import Response

from nnkit.classroom.attempts import Attempt
from nnkit.classroom.deciding import Decider, new_decision
from nnkit.classroom.decisions import (
    OF_MARKING,
    Decision,
    append_decisions,
    in_force,
    read_decisions,
)
from nnkit.classroom.keeping import kept_files
from nnkit.classroom.marks import Marks
from nnkit.classroom.outcome import Outcome, conclude
from nnkit.classroom.output_folder import OutputFolder, assignment_in, open_output_folder
from nnkit.classroom.record import Record, run_files
from nnkit.classroom.saved_cells import contents_of, read_cells
from nnkit.model.errors import KitError
from nnkit.model.written import SavedCell

T = TypeVar("T")


@dataclass(frozen=True)
class Published:
    heading: str
    steps: list[str]
    uploads: list[str]
    notices: list[str]


@dataclass
class Desk:
    folder: Path
    author: str
    share: tuple[int, int] = (1, 1)
    """Which part of the answers this marker takes, and of how many."""
    shows_names: bool = False
    actions: list[list[Decision]] = field(default_factory=list)
    """What has been done at this desk, to undo."""
    published: Published | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)
    _kept: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.assignment = assignment_in(self.folder)
        if not run_files(self.folder):
            with self.open_folder() as folder:
                if not folder.record.arrival:
                    raise KitError(f"{self.folder} has no record. Run `nnkit grade` into it first.")
                folder.save_record()
        self.refresh()

    def open_folder(self) -> contextlib.AbstractContextManager[OutputFolder]:
        return open_output_folder(self.folder, self.assignment, [])

    def refresh(self) -> None:
        """Before each request, since `grade` or another marker may have written meanwhile."""
        self._runs = run_files(self.folder)
        self.record: Record = self._remembered("record", self._runs, lambda: Record(self.folder))
        self.decisions = read_decisions(self.folder)
        self.marks = Marks(self.record, in_force(self.decisions))

    @property
    def outcome(self) -> Outcome:
        return self._concluded("outcome", self.decisions)

    @property
    def apart_from_marks(self) -> Outcome:
        """Marking needs only whose each answer is, so a mark need not settle the whole class again."""
        of_marking: set[str] = set()
        for _ in range(2):
            of_marking |= {
                d.id
                for d in self.decisions
                if d.kind in OF_MARKING or (d.replaces and of_marking.issuperset(d.replaces))
            }
        return self._concluded("apart", [d for d in self.decisions if d.id not in of_marking])

    @property
    def decider(self) -> Decider:
        return Decider(self.outcome.settlement.credits, self.author)

    def cells(self, attempt: Attempt | None, name: str) -> list[SavedCell]:
        return (
            read_cells(contents_of(kept_files(self.record, attempt) or [], name)) if attempt else []
        )

    def done(self, decisions: list[Decision], message: str, place: str) -> Response:
        """The screen says so only once it is on disk."""
        append_decisions(self.folder, decisions)
        self.actions += [decisions] * bool(decisions)
        flash(message[:300], decisions[0].id if decisions else "")
        return go_to(place)

    def undo(self, decisions: list[Decision], place: str) -> Response:
        """After the last action, the one before it can be undone."""
        withdrawal = new_decision(self.author, "withdraw", replaces=[d.id for d in decisions])
        append_decisions(self.folder, [withdrawal])
        was_last = self.actions[-1:] == [decisions]
        self.actions = [each for each in self.actions if each != decisions]
        flash("Undone.", self.actions[-1][0].id if was_last and self.actions else "")
        return go_to(place)

    def _concluded(self, name: str, decisions: list[Decision]) -> Outcome:
        version = (self._runs, [each.id for each in decisions])
        return self._remembered(name, version, lambda: conclude(self.record, decisions, []))

    def _remembered(self, name: str, version: object, make: Callable[[], T]) -> T:
        if name not in self._kept or self._kept[name][0] != version:
            self._kept[name] = version, make()
        found: T = self._kept[name][1]
        return found


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found


def go_to(place: str) -> Response:
    return redirect(place, 303)
