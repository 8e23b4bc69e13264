"""All that has been taken in, found by running it, and sent. Each run adds a file, and edits none."""

import os
import secrets
from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

import msgspec

from nnkit.classroom.attempts import Attempt
from nnkit.classroom.late_rules import LateRule
from nnkit.lms.gradebook import Gradebook, Student
from nnkit.lms.tables import read_number
from nnkit.model.assignment import Outline
from nnkit.model.errors import KitError
from nnkit.model.results import Result
from nnkit.model.written import RubricItem, WrittenAnswer

RUNS = "record/runs"
WORK = "record/work"
NOT_IN_THE_EXPORT = "not in this export"
Answers = dict[str, dict[str, WrittenAnswer]]
"""An attempt's written answers, by notebook and question."""


class Raw(msgspec.Struct, frozen=True):
    result: Result
    graded_with: str = ""
    """A digest of the assignment, the engine and its setting."""


class Export(msgspec.Struct, frozen=True):
    gradebook: Gradebook
    saved: datetime
    """When its file was last written."""


class Source(msgspec.Struct, frozen=True):
    """An adjustments file, as it was last read."""

    rows: list[str]
    given_to: str
    """Where the output folder was then."""


class Sent(msgspec.Struct, frozen=True):
    """A grade that went into an upload, or that the LMS was seen to hold."""

    student: str
    grade: float
    attempt: str
    over: str
    """What the LMS held then."""


class Entry(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A line of a run's file. Each has one or two of these fields."""

    fresh: bool = False
    outline: Outline | None = None
    late: LateRule | None = None
    attempts: list[Attempt] = []
    changed_back: list[str] = []
    """Earlier attempts whose files hold them again, and that are therefore the latest."""
    results: dict[str, Raw] = {}
    answers: dict[str, Answers] = {}
    export: Export | None = None
    sources: dict[str, Source] | None = None
    sent: list[Sent] = []


class Record:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.outline = Outline("", "", {})
        self.late = LateRule()
        self.attempts: dict[str, Attempt] = {}
        """With those that were renamed or came before a fresh start, since decisions name them."""
        self.arrival: dict[str, int] = {}
        """The attempts that are current, and when each came in, counted in entries."""
        self.results: dict[str, Raw] = {}
        self.answers: dict[str, Answers] = {}
        self.rubric_items: dict[tuple[str, str], RubricItem] = {}
        """By question and id, with those that the master no longer has, since marks name them."""
        self.exports: dict[int, Export] = {}
        """By when each was given."""
        self.sources: dict[str, Source] = {}
        self.sent: dict[str, list[tuple[int, Sent]]] = defaultdict(list)
        """By student, with when."""
        self._entries = 0
        self._unsaved: list[Entry] = []
        self._runs = run_files(folder)
        decoder = msgspec.json.Decoder(Entry)
        for path in self._runs:
            try:
                entries = decoder.decode_lines(path.read_bytes())
            except (msgspec.DecodeError, ValueError) as error:
                raise KitError(
                    f"{path} is damaged or from a newer nnkit. Restore it, or move it away and give "
                    "its submissions again."
                ) from error
            for entry in entries:
                self._apply(entry)

    @property
    def is_new(self) -> bool:
        return not self._entries

    @property
    def current(self) -> list[Attempt]:
        return [self.attempts[each] for each in self.arrival]

    @property
    def export(self) -> Export | None:
        return next(reversed(self.exports.values()), None)

    @property
    def gradebook(self) -> Gradebook | None:
        return self.export.gradebook if self.export else None

    @property
    def has_prepared_an_upload(self) -> bool:
        """From the latest export, which cannot show whether it was then uploaded."""
        since = max(self.exports, default=0)
        return any(
            when > since and read_number(each.over) != each.grade
            for sent in self.sent.values()
            for when, each in sent
        )

    def students(self) -> list[Student]:
        """One section's export must not take the other sections' work away from them."""
        if not (latest := self.gradebook):
            return []
        found = {student.id: student for student in latest.students}
        for export in reversed(self.exports.values()):
            for student in export.gradebook.students if export.gradebook.lms == latest.lms else ():
                if student.id not in found:
                    found[student.id] = replace(student, held=NOT_IN_THE_EXPORT)
        return list(found.values())

    def add(self, entry: Entry, *, keep: bool = True) -> None:
        if entry != Entry():
            self._apply(entry)
            self._unsaved += [entry] * keep

    def save(self, staging: Path) -> None:
        if not self._unsaved:
            return
        with (staging / "run").open("wb") as file:
            file.write(msgspec.json.Encoder().encode_lines(self._unsaved))
            file.flush()
            os.fsync(file.fileno())
        # The random part keeps two people's runs apart when their folders are merged.
        number = int(self._runs[-1].name[:5]) + 1 if self._runs else 1
        name = (
            f"{number:05}-{datetime.now(timezone.utc):%Y%m%dT%H%M%S}-{secrets.token_hex(2)}.jsonl"
        )
        (self.folder / RUNS).mkdir(parents=True, exist_ok=True)
        self._runs.append((staging / "run").replace(self.folder / RUNS / name))
        self._unsaved = []

    def _apply(self, entry: Entry) -> None:
        self._entries += 1
        if entry.fresh:
            self.arrival, self.exports = {}, {}
            self.results = {name: Raw(raw.result) for name, raw in self.results.items()}
        self.outline = entry.outline or self.outline
        for name, question in entry.outline.written.items() if entry.outline else ():
            self.rubric_items |= {(name, item.id): item for item in question.rubric}
        self.answers |= entry.answers
        self.late = entry.late or self.late
        for attempt in entry.attempts:
            self.attempts[attempt.id] = attempt
            self.arrival.setdefault(
                attempt.id, self.arrival.pop(attempt.renamed_from, self._entries)
            )
        self.arrival |= {each: self._entries for each in entry.changed_back if each in self.arrival}
        self.results |= entry.results
        if entry.export:
            self.exports[self._entries] = entry.export
        if entry.sources is not None:
            self.sources = entry.sources
        for sent in entry.sent:
            self.sent[sent.student].append((self._entries, sent))


def run_files(folder: Path) -> list[Path]:
    return sorted((folder / RUNS).glob("[0-9]" * 5 + "-*.jsonl"))
