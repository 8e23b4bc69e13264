"""Moodle's grading worksheet. Its headers are translated, but keep their order:

identifier, name, other ids, status, override dates, group, marker, grade, maximum, workflow,
can be changed, last modified (submission), online text, last modified (grade), comments
"""

import re
from dataclasses import dataclass, replace

from nnkit.lms.gradebook import Layout, Student, maximum_in_rows, name_columns
from nnkit.lms.tables import Table, label
from nnkit.lms.times import read_span
from nnkit.model.errors import KitError
from nnkit.model.results import Lateness

_STATUS = ("status", "estado", "statut", "stato", "estat", "stav", "durum", "статус", "状态")
_NO = {"no", "nein", "non", "nee", "não", "nie", "ne", "nej", "nei", "ei", "hayır", "нет", "否"}
_DRAFT = re.compile("draft|entwurf|brouillon|borrador|bozza|concept|rascunho|черновик")
_YEAR = re.compile(r"\b20\d\d")


@dataclass(frozen=True, kw_only=True)
class Columns(Layout):
    status: int | None
    groups: list[int]
    due: int | None
    can_change: int | None
    submitted: int | None

    def refine(self, student: Student) -> Student:
        def cell(column: int | None) -> str:
            return "" if column is None else student.row[column]

        state, *remarks = re.split(r"\s[-–]\s", cell(self.status))
        # After a colon stands an extension's end, or how long missing work is overdue.
        late = next((each for each in remarks if re.search(r"\d", each) and ":" not in each), "")
        dates = [each.partition(": ")[2] for each in remarks] + [cell(self.due)]
        return replace(
            student,
            id=re.sub(r"^\D+", "", student.id_cell),
            groups=tuple(filter(None, map(cell, self.groups))),
            lateness=Lateness(late.strip(" -"), read_span(late)) if late else None,
            submitted=cell(self.submitted).strip("-"),
            own_due=next((each.strip(" -") for each in dates if _YEAR.search(each)), ""),
            is_draft=bool(_DRAFT.search(label(state))),
            held=student.held or "locked" * (label(cell(self.can_change)) in _NO),
        )


def is_worksheet(header: list[str]) -> bool:
    labels = [label(cell) for cell in header if cell]
    return {"identifier", "grade"} <= set(labels) or bool(labels[4:] and _modified(header))


def layout(table: Table, wanted_column: str | None) -> Columns:
    submitted, marked, grade_word = _modified(table.header) or (None, None, "")
    grade = table.find("grade", grade_word, label(wanted_column or "grade"))
    if grade is None:
        choices = ", ".join(map(repr, table.header))
        raise KitError(f"Name the worksheet's grade column with --column: {choices}.")
    maximum = maximum_in_rows(table, table.find("maximum grade") or grade + 1)
    status, identifier = table.find(*_STATUS), table.find("identifier")
    if identifier is not None or submitted is None or marked is None:
        return Columns(
            grade,
            maximum,
            identifier or 0,
            name_columns(table),
            comments=table.find("feedback comments"),
            status=status,
            groups=[n for n in [table.find("group")] if n is not None],
            due=table.find("due date"),
            can_change=table.find("grade can be changed"),
            submitted=table.find("last modified (submission)"),
        )
    between = list(range((status or 1) + 1, grade))
    dates = [
        n for n in between if any(_YEAR.search(row[n]) and ":" in row[n] for row in table.rows)
    ]
    return Columns(
        grade,
        maximum,
        0,
        # Under anonymous marking, the status comes straight after the identifier.
        [1] * (status != 1),
        other_ids=tuple(range(2, status or 2)),
        comments=marked + 1 if table.header[marked + 1 :] else None,
        status=status,
        groups=[n for n in between if n not in dates],
        due=between[1] if len(between) >= 3 and between[1] in dates else None,
        can_change=submitted - 1 if submitted > grade + 2 else None,
        submitted=submitted,
    )


def _modified(header: list[str]) -> tuple[int, int, str] | None:
    """The two "Last modified (...)" columns, and the word for a grade that the second gives."""
    bracketed = [
        (n, found)
        for n, cell in enumerate(header)
        if (found := re.fullmatch(r"([^\d(]+)\((\D+)\)", cell))
    ]
    if len(bracketed) < 2 or bracketed[-1][1][1] != bracketed[-2][1][1]:
        return None
    (submitted, _), (marked, found) = bracketed[-2:]
    return submitted, marked, label(found[2])
