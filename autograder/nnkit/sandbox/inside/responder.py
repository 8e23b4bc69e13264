"""One child's life: run a notebook, then answer the grader's requests about it."""

import ast
import builtins
import mmap
import socket
import sys
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any, Literal

from nncheck.running import slicing
from nncheck.running.driver import Driver
from nncheck.running.statements import Statement, split
from nncheck.values import calls, inspection
from nncheck.values.plain import pack, unpack
from nnkit.model import limits
from nnkit.sandbox import wire
from nnkit.sandbox.inside.fakes import Absorber, Sink

_BUILTINS = frozenset(vars(builtins))


class Responder:
    _driver: Driver

    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        self._incoming = channel.makefile("rb")
        self._sink = Sink()
        self._lacking: dict[int, str] = {}

    def serve(self) -> None:
        farewell = wire.frame(wire.OutOfMemory())
        try:
            while True:
                self._send(self._reply_to(self._receive()))
        except MemoryError:
            self._channel.sendall(farewell)

    def _receive(self) -> wire.Request:
        [size] = wire.HEADER.unpack(self._incoming.read(wire.HEADER.size))
        request: wire.Request = wire.REQUESTS.decode(self._incoming.read(size))
        return request

    def _send(self, message: wire.Message) -> None:
        self._channel.sendall(wire.frame(message))

    def _reply_to(self, request: wire.Request) -> wire.Message:
        sys.stdout = sys.stderr = self._sink
        if isinstance(request, wire.Load):
            return self._load(request)
        if isinstance(request, wire.Batch):
            return self._call_batch(request.calls)
        assert not isinstance(request, wire.Returned)
        value = self._driver.namespace.get(request.name)
        if isinstance(request, wire.Call):
            result = calls.call(value, request.arguments, count_lines=request.count_lines)
            return wire.Returned(result)
        if isinstance(request, wire.AskRemarks):
            return wire.Remarks(inspection.remarks(value)[: limits.NOTES])
        return self._describe(request.name, value)

    def _call_batch(self, batch: list[wire.Call]) -> wire.BatchReturned:
        """Slow calls are left to be made one by one, so that each has the whole time limit."""
        deadline = time.process_time() + limits.BATCH_SECONDS
        results = []
        for call in batch:
            results.append(calls.call(self._driver.namespace.get(call.name), call.arguments))
            if results[-1].raised or time.process_time() > deadline:
                break
        return wire.BatchReturned(results)

    def _describe(self, name: str, value: Any) -> wire.Found:
        kind: Literal["missing", "blank", "function", "value"]
        if inspection.is_stub(value):
            kind = "blank" if name in self._driver.namespace else "missing"
        else:
            kind = "function" if callable(value) else "value"
        source = self._driver.sources.get(name)
        return wire.Found(
            kind,
            calls.pack_or_name(value) if kind == "value" else None,
            source.text[: limits.SHOWN_CODE_CHARACTERS] if source else "",
            self._driver.errors.get(name),
        )

    def _load(self, request: wire.Load) -> wire.Loaded:
        statements = [each for cell in request.cells for each in split(cell.number, cell.source)]
        own_cells = {cell.number for cell in request.cells if cell.own}
        pinned = {name: unpack(value) for name, value in request.aid_values.items()}
        pinned |= {name: self._aid(name) for name in request.aid_functions}
        sys.modules["__main__"] = notebook = ModuleType("__main__")
        self._driver = Driver(request.answers, vars(notebook), pinned)

        notes: dict[int, str] = {}

        def step(position: int, run: Callable[[], calls.Raised | None]) -> None:
            statement = statements[position]
            note = self._watch(position, statement, run)
            if note and statement.cell in own_cells:
                notes.setdefault(statement.cell, note)

        self._driver.run(
            statements[: request.until], step, skip=request.skip, needed_only=request.needed_only
        )
        # What follows is the grader's own work, which must not be charged to the last statement.
        self._send(wire.Running(-1, 0, ""))
        needs = {
            name: slicing.needed_for([name], statements)
            for name in (request.answers if request.skip or self._lacking else ())
        }
        cut_off = [name for name in needs if needs[name].intersection(request.skip)]
        lacking = {
            name: self._lacking[n] for name in needs for n in needs[name] & self._lacking.keys()
        }
        written = {name for each in statements if each.cell in own_cells for name in each.binds}
        namespace = self._driver.namespace
        return wire.Loaded(
            list(notes.values())[: limits.NOTES],
            _disturbed_checks(statements, own_cells),
            cut_off,
            [
                n
                for n in request.answers
                if n not in written and inspection.is_stub(namespace.get(n))
            ],
            lacking,
            calls.quote(self._driver.untraced_import),
        )

    def _watch(
        self, position: int, statement: Statement, run: Callable[[], calls.Raised | None]
    ) -> str | None:
        """Run one statement, and say what was amiss with it."""
        opening = calls.quote(statement.text.partition("\n")[0], 60)
        self._send(wire.Running(position, statement.cell, opening))
        sys.stdout = sys.stderr = self._sink
        printed, absorbed = self._sink.characters, Absorber.uses
        raised = run()
        _require_headroom()
        # A failed import leaves a placeholder, so only its later uses count.
        if raised and raised.lacks and not statement.is_definition:
            self._lacking[position] = calls.quote(raised.lacks)
        if raised and Absorber.uses == absorbed:
            kind = calls.quote(raised.kind, 60)
            return f"Cell {statement.cell}, at `{opening}`: {kind}: {raised.message}"
        if self._sink.characters - printed > limits.PRINTED_CHARACTERS:
            return f"Cell {statement.cell}, at `{opening}`: printed over 1 MB, which was dropped."
        return None

    def _aid(self, name: str) -> Callable[..., Any]:
        """A right `name`. It runs elsewhere, so its source never enters this process."""

        def aid(*positional: Any, **keywords: Any) -> Any:
            self._send(wire.Call(name, pack((positional, keywords))))
            reply = self._receive()
            assert isinstance(reply, wire.Returned)
            if raised := reply.result.raised:
                raise ValueError(f"a right `{name}` cannot take these arguments ({raised.kind})")
            return unpack(reply.result.value)

        def untraced(*positional: Any, **keywords: Any) -> Any:
            # The lines spent on crossing the wall are not the student's loop.
            tracer = sys.gettrace()
            sys.settrace(None)
            try:
                return aid(*positional, **keywords)
            finally:
                sys.settrace(tracer)

        return untraced


def _require_headroom() -> None:
    """A statement that leaves no memory for the answers is blamed now, and not they."""
    try:
        mmap.mmap(-1, limits.HEADROOM_BYTES, mmap.MAP_PRIVATE).close()
    except OSError as error:
        raise MemoryError from error


def _disturbed_checks(statements: list[Statement], own_cells: set[int]) -> dict[str, list[int]]:
    """The checks that are followed by more than printing and new names. An answer that fails at
    the end of the notebook may have been right at one of these."""
    seen = set(_BUILTINS)
    last_disturbance = -1
    for position, statement in enumerate(statements):
        only_binds = statement.is_definition or (
            isinstance(statement.node, ast.Assign)
            and all(isinstance(target, ast.Name) for target in statement.node.targets)
        )
        harmless = slicing.only_shows(statement) or (only_binds and "*" not in statement.binds)
        if statement.binds & seen or (statement.cell in own_cells and not harmless):
            last_disturbance = position
        seen |= statement.binds
    checks: dict[str, list[int]] = {}
    for position, statement in enumerate(statements[: max(last_disturbance, 0)]):
        for question in statement.checks:
            checks[question] = [position, *checks.get(question, [])][: limits.CHECKS_TRIED]
    return checks
