"""One notebook as every child gets it, and what running it has taught so far."""

import builtins
import re
from dataclasses import dataclass, field
from functools import cached_property

from nncheck.running.statements import Position
from nncheck.values.calls import Raised, quote
from nncheck.values.departures import Departure
from nnkit.model.cell import Cell
from nnkit.sandbox.child import Clock


@dataclass(frozen=True)
class Stall:
    """A top-level statement that hung, or killed its child."""

    cell: int
    opening: str
    how: str


@dataclass(frozen=True)
class Program:
    cells: list[Cell]
    protected: list[str]
    side_files: dict[str, bytes] = field(default_factory=dict)
    clock: Clock = field(default_factory=Clock)
    slow: dict[bool, dict[Position, Stall]] = field(default_factory=lambda: {False: {}, True: {}})
    """What outlasted a glance, in a quick run and in a faithful one."""
    hopeless: dict[Position, Stall] = field(default_factory=dict)
    """What crashed or outlasted all patience. No run tries these again."""

    def censored(self, raised: Raised) -> Raised:
        """Only what was written before the run: a built-in's name, and the notebook's own lines."""
        known = getattr(builtins, raised.kind, None)
        is_built_in = isinstance(known, type) and issubclass(known, BaseException)
        line, caller = (text * (text in self._lines) for text in (raised.line, raised.caller))
        return Raised(raised.kind if is_built_in else "an error", "", line, caller=caller)

    def censored_departure(self, departure: Departure) -> Departure:
        return departure if departure.subject in self._words else Departure(departure.kind)

    @cached_property
    def _lines(self) -> set[str]:
        return {quote(line.strip()) for cell in self.cells for line in cell.source.splitlines()}

    @cached_property
    def _words(self) -> set[str]:
        text = "\n".join(cell.source for cell in self.cells)
        return {*re.findall(r"\w+", text), *re.findall(r"[\w./-]+", text), "NumPy 1"}
