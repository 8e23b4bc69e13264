"""Running a saved notebook. The grader, the audit and the hand-in cell all use this.

With a faithful kernel it does what Jupyter's Run All does. With a quick one it is forgiving, and
reports each time that it has been.
"""

import ast
import re
import sys
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, partial
from itertools import groupby
from typing import Any

from nncheck.running.dependence import Dependence
from nncheck.running.kernels import Kernel
from nncheck.running.statements import CAUGHT, Position, Statement
from nncheck.values.calls import Raised, describe
from nncheck.values.departures import Departure, departure_behind
from nncheck.values.inspection import is_stub

Step = Callable[[Statement, Callable[[], Raised | None]], Raised | None]
"""Is given a statement and a function that runs it, to call when it is ready."""


class Driver:
    def __init__(
        self,
        kernel: Kernel,
        statements: list[Statement],
        answers: Iterable[str],
        pinned: dict[str, Any] | None = None,
        on_departure: Callable[[Departure], None] = lambda departure: None,
        *,
        mends: bool = True,
    ) -> None:
        """The `pinned` names keep their values whatever the notebook assigns to them.

        If it `mends`, no leftover stub is the last word on an answer.
        """
        self._mends = mends
        self.namespace, self.statements = kernel.namespace, statements
        self.sources: dict[str, Statement] = {}
        """The statement that last gave, or tried to give, each answer its value."""
        self.errors: dict[str, Raised] = {}
        self._kernel, self._answers, self._pinned = kernel, list(answers), pinned or {}
        self._on_departure = on_departure
        self._kept: dict[str, Any] = {}
        self._departed: set[Position] = set()
        self._position: Position = (0, 0)
        self._cell_ends = {each.position[0]: each for each in statements}
        self.namespace.update(self._pinned, **{CAUGHT: self._caught})

    @cached_property
    def dependence(self) -> Dependence:
        return Dependence(self.statements, self._pinned)

    def run(self, step: Step = lambda _, run: run(), skip: Collection[Position] = ()) -> None:
        self._departed.update(skip)
        if self._kernel.faithful:
            for _, cell in groupby(self.statements, lambda statement: statement.position[0]):
                self._run_cell(list(cell), step, skip)
            self._restore()
        else:
            self._run_forgivingly([s for s in self.statements if s.position not in skip], step)
        for statement in self.statements if skip else ():
            if statement.position in skip:
                blank = statement.binds.intersection(self._answers).difference(self._kept)
                self.sources.update(dict.fromkeys(blank, statement))

    def depart(self, departure: Departure) -> None:
        self._departed.add(self._position)
        self._on_departure(departure)

    def report_error(self, raised: Raised) -> None:
        """For an error in a call of an answer."""
        if raised.departure:
            self.depart(raised.departure)
        elif raised.kind == "NameError":
            # The name may be one that Jupyter, a magic or a demonstration supplies.
            self._forgave()

    def _run_cell(self, cell: list[Statement], step: Step, skip: Collection[Position]) -> None:
        broken = [each for each in cell if each.syntax_error and not each.syntax_error.departure]
        for statement in broken[:1] or cell:
            if statement.position in skip:
                continue
            raised = step(statement, partial(self._execute, statement))
            if raised and (broken or self._would_raise_at_home(statement)):
                for unrun in cell if broken else cell[cell.index(statement) :]:
                    self._record_failure(unrun, raised)
                break
        self._kernel.end_cell()

    def _would_raise_at_home(self, statement: Statement) -> bool:
        return not self._departed or self._departed.isdisjoint(
            {statement.position, *self.dependence.reaching_statement(statement)}
        )

    def _run_forgivingly(self, statements: list[Statement], step: Step) -> None:
        """A bad line costs only itself, and cells may have been run in any order."""
        too_early = []
        for statement in statements:
            if step(statement, partial(self._execute, statement)) or self._restore():
                self._forgave()
                self._restore()
            if self._leaves_blank(statement):
                too_early.append(statement)
        for statement in too_early:
            if self._leaves_blank(statement):
                step(statement, partial(self._execute, statement))
                self._forgave()
                self._restore()

    def _forgave(self) -> None:
        if not self._kernel.faithful:
            self.depart(Departure("imitation"))

    def _caught(self) -> None:
        """An error that the notebook handles may still have changed its course."""
        if isinstance(error := sys.exc_info()[1], NameError):
            self._forgave()
        elif error and (departure := departure_behind(error)):
            self.depart(departure)

    def _execute(self, statement: Statement) -> Raised | None:
        self._position, raised = statement.position, None
        try:
            if statement.node is None:
                self._kernel.execute_unparsed(statement.text)
            elif statement.reads_history:
                self.depart(Departure("history"))
            value = statement.run(self.namespace)
            if statement is self._cell_ends[statement.position[0]] and not re.search(
                r";\s*(#.*)?$", statement.text
            ):
                self._kernel.show(value)
        except (MemoryError, KeyboardInterrupt):
            raise
        except BaseException as error:
            is_known = statement.syntax_error and isinstance(error, SyntaxError)
            raised = statement.syntax_error if is_known else describe(error)
        if raised:
            self.report_error(raised)
            self._record_failure(statement, raised)
        self.namespace.update(self._pinned)
        for name in self._answers:
            self._follow(name, statement)
        return raised

    def _leaves_blank(self, statement: Statement) -> bool:
        """Whether it builds a value from other names, and that value is still missing."""
        return (
            isinstance(statement.node, ast.Assign)
            and not isinstance(statement.node.value, ast.Constant)
            and any(is_stub(self.namespace.get(name)) for name in statement.binds)
        )

    def _record_failure(self, statement: Statement, raised: Raised) -> None:
        for name, source in self.sources.items():
            # Such as a `return` that has lost its indent, and left only the stub behind.
            if (
                raised.kind == "SyntaxError"
                and source.cell == statement.cell
                and name not in self._kept
            ):
                self.errors[name] = raised
        for name in statement.binds.intersection(self._answers):
            self.errors[name] = raised
            if name not in self._kept:
                self.sources[name] = statement

    def _follow(self, name: str, statement: Statement) -> None:
        value = self.namespace.get(name)
        if name in self._kept and value is self._kept[name]:
            return
        if not self._is_lost(name):
            self._kept[name] = value
            self.sources[name] = statement
            self.errors.pop(name, None)
        elif name in statement.binds:
            self.sources.setdefault(name, statement)

    def _is_lost(self, name: str) -> bool:
        value = self.namespace.get(name)
        return (callable(self._kept.get(name)) and not callable(value)) or is_stub(value)

    def _restore(self) -> bool:
        """Undo a leftover stub, or `f = f(0)`, that has replaced a real answer."""
        lost = {n: value for n, value in self._kept.items() if self.namespace.get(n) is not value}
        self.namespace.update(lost if self._mends else {})
        return bool(lost)
