"""Running a saved notebook's statements the way their author meant them.

The grader, the audit and the hand-in cell all use this, so they agree on what a file holds.
"""

import ast
import shlex
import sys
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from nncheck.running.slicing import needed_for
from nncheck.running.statements import Statement
from nncheck.values.calls import Raised, describe
from nncheck.values.inspection import is_stub

Step = Callable[[int, Callable[[], Raised | None]], object]
"""Is given a statement's position and a function that runs it, to call when it is ready."""


def _nothing() -> None:
    pass


class Lacking:
    """Holds the place of a name whose package is absent, so that its use is traced to that."""

    def __init__(self, package: str) -> None:
        self._package = package

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise ModuleNotFoundError(f"No module named {self._package!r}", name=self._package)

    __getattr__ = __getitem__ = __iter__ = __neg__ = __call__


class Magics:
    """A fake of `get_ipython()`. Only magics that can define something have an effect."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("writefile", "file"):
            *options, target = shlex.split(line)
            with open(target, "a" if options else "w", encoding="utf-8") as file:
                file.write(body)

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "run":
            exec(Path(shlex.split(line)[-1]).read_bytes(), self._namespace)

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


class Driver:
    def __init__(
        self,
        answers: Iterable[str],
        namespace: dict[str, Any],
        pinned: dict[str, Any] | None = None,
    ) -> None:
        """The `pinned` names keep their values whatever the notebook assigns to them."""
        self.namespace = namespace
        self.sources: dict[str, Statement] = {}
        """The statement that last gave, or tried to give, each answer its value."""
        self.errors: dict[str, Raised] = {}
        self.untraced_import = ""
        """A lacking package whose names are simply undefined: it was imported with * or in `try`."""
        self._answers = list(answers)
        self._pinned = pinned or {}
        self._kept: dict[str, Any] = {}
        magics = Magics(namespace)
        namespace.update(self._pinned, __name__="__main__", get_ipython=lambda: magics)

    def run(
        self,
        statements: list[Statement],
        step: Step = lambda position, run: run(),
        *,
        skip: Collection[int] = (),
        needed_only: bool = False,
    ) -> None:
        """With `needed_only`, `step` still meets every statement, but most do nothing."""
        needed = needed_for(self._answers, statements) if needed_only else range(len(statements))
        too_early = []
        for position, statement in enumerate(statements):
            if position in skip:
                continue
            step(position, partial(self._execute, statement) if position in needed else _nothing)
            if position in needed and self._leaves_blank(statement):
                too_early.append(position)
        # These came to nothing, perhaps as their cells were run in another order.
        for position in [each for each in too_early if self._leaves_blank(statements[each])]:
            step(position, partial(self._execute, statements[position]))

    def _execute(self, statement: Statement) -> Raised | None:
        raised = statement.syntax_error
        try:
            exec(statement.code, self.namespace)
        except (MemoryError, KeyboardInterrupt):
            raise
        except BaseException as error:
            raised = describe(error)
        if raised:
            self._record_failure(statement, raised)
        if isinstance(statement.node, ast.Try):
            absent = statement.imports - sys.modules.keys() - sys.stdlib_module_names
            self.untraced_import = min(absent, default=self.untraced_import)
        self.namespace.update(self._pinned)
        for name in self._answers:
            self._protect(name, statement)
        return raised

    def _leaves_blank(self, statement: Statement) -> bool:
        return isinstance(statement.node, ast.Assign) and any(
            is_stub(self.namespace.get(name)) for name in statement.binds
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
        for name in statement.binds:
            if name in self._answers:
                self.errors[name] = raised
                if name not in self._kept:
                    self.sources[name] = statement
            elif raised.lacks and name == "*":
                self.untraced_import = raised.lacks
            elif raised.lacks:
                self.namespace.setdefault(name, Lacking(raised.lacks))

    def _protect(self, name: str, statement: Statement) -> None:
        """Undo a leftover stub, or `f = f(0)`, that has replaced a real answer."""
        value, kept = self.namespace.get(name), self._kept.get(name)
        if value is kept:
            return
        if (callable(kept) and not callable(value)) or is_stub(value):
            if name in self._kept:
                self.namespace[name] = kept
            elif name in statement.binds:
                self.sources.setdefault(name, statement)
        else:
            self._kept[name] = value
            self.sources[name] = statement
            self.errors.pop(name, None)
