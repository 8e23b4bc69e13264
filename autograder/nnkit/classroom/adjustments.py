"""The instructor's second thoughts: late penalties, appeals and reviewed work."""

import re
from dataclasses import dataclass
from pathlib import Path

import msgspec

from nnkit.lms.tables import label, read_number, read_table
from nnkit.model.errors import KitError
from nnkit.model.results import Adjustment, Result

_REPLACEMENT = ("score", "replacement", "replacement score", "new score")


@dataclass(frozen=True)
class Rule:
    place: str
    student: str
    amount: float
    replaces: bool
    is_percent: bool
    reason: str

    def apply(self, result: Result) -> Result:
        amount = self.amount * result.max_total / 100 if self.is_percent else self.amount
        if self.replaces:
            total = amount
        elif result.total is None:
            # There is nothing to change until the work has been reviewed.
            return result
        else:
            total = max(0.0, result.total + amount)
        total = round(total, 4)
        return msgspec.structs.replace(
            result,
            total=total,
            reviews=[],
            adjustments=[*result.adjustments, Adjustment(self.reason, result.total, total)],
        )


def read_adjustments(path: Path, max_total: float) -> list[Rule]:
    """Replacements come first, so that a late penalty applies to a reviewed score too."""

    def is_header(cells: list[str]) -> bool:
        labels = set(map(label, cells))
        return {"student", "reason"} <= labels and not labels.isdisjoint(["change", *_REPLACEMENT])

    table = read_table(path, is_header, "student,change,score,reason")
    columns = [table.find(*names) for names in (["student"], ["change"], _REPLACEMENT, ["reason"])]
    rules = []
    for line, row in zip(table.lines, table.rows, strict=True):
        student, change, score, reason = ("" if n is None else row[n] for n in columns)
        place = f"{path}, line {line}"
        if not student or not reason or bool(change) == bool(score):
            raise KitError(f"{place}: give a student, a reason, and either a change or a score.")
        text = change or score
        amount = read_number(re.sub(r"^'|%$", "", text))
        is_percent = text.endswith("%")
        if amount is None:
            raise KitError(
                f"{place}: {text!r} is not clearly a number. Write it like -10, 87.5 or -10%."
            )
        if abs(amount) > 2 * (100 if is_percent else max_total) or (score and amount < 0):
            raise KitError(
                f"{place}: {text} is out of range for an assignment worth {max_total:g}."
            )
        rules.append(Rule(place, student, amount, bool(score), is_percent, reason))
    return sorted(rules, key=lambda rule: not rule.replaces)
