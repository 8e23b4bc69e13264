"""People's decisions: appended to one file for each person, and never rewritten."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import filelock
import msgspec

from nnkit.classroom.late_rules import Amount
from nnkit.model.errors import KitError

DECISIONS = "decisions"
Kind = Literal[
    "score",
    "change",
    "extension",
    "submitted",
    "file",
    "ignore",
    "keep",
    "replace",
    "seen",
    "mark",
    "item",
    "withdraw",
]

OF_MARKING = ("mark", "item")
"""These concern an answer or a rubric, and no one student."""


class Decision(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """docs/outputs.md says what each kind and field means."""

    id: str
    by: str
    at: str
    kind: Kind
    student: str = ""
    name: str = ""
    in_group: bool = False
    attempt: str = ""
    question: str = ""
    amount: Amount | None = None
    time: str = ""
    copy: str = ""
    answer: str = ""
    items: list[str] = []
    reason: str = ""
    among: list[str] = []
    over: str = ""
    replaces: list[str] = []
    row: str = ""
    is_inferred: bool = False

    @property
    def is_penalty(self) -> bool:
        return bool(
            self.kind == "change" and not self.question and self.amount and self.amount.number < 0
        )

    @property
    def substance(self) -> tuple[object, ...]:
        """Two decisions that agree in this are one, made twice."""
        return self.kind, self.student, self.question, self.amount, self.time, self.reason


def in_force(decisions: Iterable[Decision]) -> list[Decision]:
    """Oldest first. Withdrawing a decision brings back those that it replaced."""
    by_id = {each.id: each for each in decisions}
    cancelled_by: dict[str, list[Decision]] = {}
    for each in by_id.values():
        for target in each.replaces if each.kind == "withdraw" else ():
            cancelled_by.setdefault(target, []).append(each)

    def stands(decision: Decision) -> bool:
        return not any(map(stands, cancelled_by.get(decision.id, ())))

    standing = [
        each
        for each in by_id.values()
        if each.kind != "withdraw" and (each.id not in cancelled_by or stands(each))
    ]
    replaced = {target for each in standing for target in each.replaces}
    return sorted((each for each in standing if each.id not in replaced), key=lambda each: each.at)


def read_decisions(folder: Path) -> list[Decision]:
    decoder, found = msgspec.json.Decoder(Decision), []
    for path in sorted((folder / DECISIONS).glob("[!.]*.jsonl")):
        lines = _whole_lines(path.read_bytes()).removeprefix(b"\xef\xbb\xbf").splitlines()
        for number, line in enumerate(lines, 1):
            try:
                found += [decoder.decode(line)] if line.strip() else []
            except (msgspec.DecodeError, ValueError) as error:
                raise KitError(
                    f"{path}, line {number} is damaged or from a newer nnkit: {error}. If two copies "
                    "were merged, keep the lines of both."
                ) from error
    return found


def append_decisions(folder: Path, decisions: list[Decision]) -> None:
    """To the file of whoever made the last. They are on disk when this returns, and none is if it raises."""
    if not decisions:
        return
    stem = re.sub(r"[^\w-]+", "-", decisions[-1].by.casefold()).strip("-")[:60]
    path = folder / DECISIONS / f"by-{stem}.jsonl"
    path.parent.mkdir(exist_ok=True)
    with filelock.FileLock(folder / ".decisions.lock"), path.open("a+b", buffering=0) as file:
        file.seek(0)
        kept = _whole_lines(file.read())
        data = b"\n" * (kept[-1:] not in (b"", b"\n")) + msgspec.json.Encoder().encode_lines(
            decisions
        )
        try:
            file.truncate(len(kept))
            while data:
                data = data[file.write(data) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(len(kept))
            raise


def _whole_lines(data: bytes) -> bytes:
    """Without a line that was being written when the power failed, and so was never confirmed."""
    last = data.rpartition(b"\n")[2]
    try:
        msgspec.json.decode(last)
    except (msgspec.DecodeError, ValueError):
        return data[: len(data) - len(last)]
    return data
