"""Reading an adjustments file: a spreadsheet of decisions."""

import re
from dataclasses import dataclass
from pathlib import Path

from nnkit.classroom.decisions import Kind
from nnkit.classroom.late_rules import Amount, read_amount
from nnkit.classroom.lateness import ANY_TIME
from nnkit.lms.tables import label, read_table
from nnkit.model.errors import KitError

_HEADERS = {
    "student": ("student",),
    "question": ("question",),
    "change": ("change",),
    "score": ("score", "replacement", "replacement score", "new score"),
    "extension": ("extension",),
    "submitted": ("submitted",),
    "file": ("file",),
    "action": ("action",),
    "reason": ("reason",),
}
_ACTIONS: dict[str, Kind] = {
    "keep": "keep",
    "replace": "replace",
    "ignore": "ignore",
    "seen": "seen",
}


@dataclass(frozen=True)
class Wish:
    """One of the things that a row asks for."""

    place: str
    kind: Kind
    student: str
    reason: str
    question: str = ""
    amount: Amount | None = None
    time: str = ""
    file: str = ""

    @property
    def text(self) -> str:
        """The same however the file is laid out or saved, and wherever the row stands in it."""
        who = self.student.casefold()
        parts = (
            who.lstrip("0") or who,
            label(self.question),
            self.reason,
            self.kind,
            self.amount,
            self.time,
            self.file,
        )
        return " | ".join(" ".join(str(part or "").replace("|", "/").split()) for part in parts)


def topic(text: str) -> str:
    """The student, question and reason in a wish's text, which stay when its amount is corrected."""
    return text.rsplit(" | ", 4)[0]


def read_adjustments(path: Path, notices: list[str]) -> list[Wish]:
    def is_header(cells: list[str]) -> bool:
        found = {
            name for name, spellings in _HEADERS.items() if set(spellings) & set(map(label, cells))
        }
        return {"student", "reason"} <= found and bool(found - {"student", "reason", "question"})

    table = read_table(path, is_header, "student,change,score,reason")
    columns = {name: table.find(*spellings) for name, spellings in _HEADERS.items()}
    unread = [
        repr(cell) if cell else f"number {n + 1}"
        for n, cell in enumerate(table.header)
        if n not in columns.values() and (cell or any(row[n] for row in table.rows))
    ]
    if unread:
        notices.append(
            f"{path}: the column {' and the column '.join(unread)} was not read. "
            f"Those that are: {', '.join(_HEADERS)}."
        )
    wishes: dict[str, Wish] = {}
    for line, row in zip(table.lines, table.rows, strict=True):
        place = f"{path}, line {line}"
        try:
            found = _wishes(
                place, {name: "" if n is None else row[n] for name, n in columns.items()}
            )
        except KitError as error:
            raise KitError(f"{place}: {error}") from None
        if all(each.text in wishes for each in found):
            notices.append(f"{place} repeats an earlier row, so it counts once.")
        for each in found:
            wishes.setdefault(each.text, each)
    return list(wishes.values())


def _wishes(place: str, cells: dict[str, str]) -> list[Wish]:
    student, reason, action = cells["student"], cells["reason"], label(cells["action"])
    if action and action not in _ACTIONS:
        raise KitError(f"the action {action!r} is none of {', '.join(_ACTIONS)}.")
    if cells["question"] and not (cells["change"] or cells["score"]):
        raise KitError("a question needs a change or a score.")
    found = []
    if cells["file"] and action != "ignore":
        found.append(Wish(place, "file", student, reason, file=cells["file"]))
    if action:
        found.append(
            Wish(
                place,
                _ACTIONS[action],
                student or cells["file"],
                reason,
                file=cells["file"] * bool(student and action == "ignore"),
            )
        )
    if text := cells["score"] or cells["change"]:
        kind: Kind = "score" if cells["score"] else "change"
        found.append(Wish(place, kind, student, reason, cells["question"], read_amount(text)))
    if time := cells["extension"]:
        is_endless = re.fullmatch(rf"{ANY_TIME}( time)?", label(time))
        found.append(
            Wish(place, "extension", student, reason, time=ANY_TIME if is_endless else time)
        )
    if time := cells["submitted"]:
        found.append(Wish(place, "submitted", student, reason, time=time))
    if not found or not found[0].student or not reason or (cells["change"] and cells["score"]):
        raise KitError(
            "give a student, a reason, and either a change or a score, or another decision."
        )
    return found
