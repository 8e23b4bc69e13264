"""One notebook as every child gets it, and what running it has taught so far."""

import builtins
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from nncheck.guide import Guide
from nncheck.running.cells import COLAB_SETUP, recovered
from nncheck.running.statements import Position
from nncheck.values.calls import Raised, quote
from nncheck.values.departures import Departure
from nnkit.model.assignment import Manifest
from nnkit.model.cell import Cell
from nnkit.reading.notebooks import Notebook
from nnkit.sandbox.child import Clock


@dataclass(frozen=True)
class Stall:
    """A top-level statement that hung, or killed its child."""

    cell: int
    opening: str
    how: str


def _neither() -> dict[bool, dict[Position, Stall]]:
    return {False: {}, True: {}}


@dataclass(frozen=True)
class Program:
    cells: list[Cell]
    protected: list[str]
    clock: Clock
    patience: float
    """In seconds, for one statement."""
    can_import: Callable[[str], bool]
    side_files: dict[str, bytes] = field(default_factory=dict)
    slow: dict[bool, dict[Position, Stall]] = field(default_factory=_neither)
    """What outlasted a glance, in a quick run and in a faithful one."""
    hopeless: dict[bool, dict[Position, Stall]] = field(default_factory=_neither)
    """What crashed or outlasted all patience, without aids and with them. It is not tried again."""

    def censored(self, raised: Raised) -> Raised:
        """Only what was written before the run: a built-in's name, and the notebook's own lines."""
        known = getattr(builtins, raised.kind, None)
        is_built_in = isinstance(known, type) and issubclass(known, BaseException)
        line, caller = (text * (text in self._lines) for text in (raised.line, raised.caller))
        return Raised(
            raised.kind if is_built_in else "an error", "", line, "", caller, raised.function
        )

    def censored_departure(self, departure: Departure) -> Departure:
        return Departure(departure.kind, self.own_word(departure.subject))

    def number_at(self, position: Position) -> int:
        return self.cells[position[0]].number if 0 <= position[0] < len(self.cells) else 0

    def own_opening(self, text: str) -> str:
        return (
            text if any(line.startswith(text.removesuffix("...")) for line in self._lines) else ""
        )

    def own_word(self, word: str) -> str:
        return word if word and word in self._words else ""

    @cached_property
    def _lines(self) -> set[str]:
        return {quote(line.strip()) for cell in self.cells for line in cell.source.splitlines()}

    @cached_property
    def _words(self) -> set[str]:
        text = "\n".join(cell.source for cell in self.cells)
        return {*re.findall(r"\w+", text), *re.findall(r"[\w./-]+", text), "NumPy 1"}


def cells_to_run(notebook: Notebook, manifest: Manifest, guide: Guide) -> list[Cell]:
    handed_out = {*guide.given_cells, *guide.demonstrations, *manifest.blank_cells}
    text_cells = [(cell.number, cell.source) for cell in notebook.text_cells]
    before = recovered([cell.source for cell in notebook.cells], text_cells, guide)
    return [Cell(number, source, own=False) for number, source in before] + [
        Cell(cell.number, cell.source, source not in handed_out, source in guide.demonstrations)
        for cell in notebook.cells
        if (source := cell.source.strip()) and not source.startswith(COLAB_SETUP)
    ]
