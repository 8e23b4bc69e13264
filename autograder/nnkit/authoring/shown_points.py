"""The points that students are told of, which come from the questions' settings."""

import re
from collections.abc import Iterator
from typing import Any

from nnkit.authoring.master import Master
from nnkit.model.assignment import Outline
from nnkit.model.results import points

_PLACEHOLDER = re.compile(r"\{\{ *(points|total_points) *\}\}")


def fill_in(master: Master, notebook: Any, outline: Outline) -> None:
    cells = iter(notebook.cells)
    for question, text in master.prose:
        if _PLACEHOLDER.search(text) and any(text in each.source for each in notebook.cells):
            values = {"points": outline.worth.get(question), "total_points": outline.points}
            filled = _PLACEHOLDER.sub(lambda found: points(values[found[1]]) or found[0], text)  # noqa: B023
            if cell := next((each for each in cells if text in each.source), None):
                cell.source = cell.source.replace(text, filled)


def faults(master: Master, outline: Outline) -> Iterator[str]:
    for question, text in master.prose:
        worth = outline.worth.get(question)
        if worth is None and "points" in _PLACEHOLDER.findall(text):
            yield "`{{points}}` stands outside any question that has points."
        for stated in re.findall(r"(?m)^#.*\((\d+(?:\.\d+)?) points?\)", text) if worth else ():
            if float(stated) != worth:
                yield (
                    f"{question}: its heading says {stated} points, but it is worth {points(worth)}. "
                    "Write {{points}} there."
                )
