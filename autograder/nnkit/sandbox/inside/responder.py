"""One child's life: run a notebook, then answer the grader's requests about it."""

import builtins
import mmap
import socket
import sys
import time
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from nncheck.guide import Guide
from nncheck.hints.diagnose import diagnose
from nncheck.running.driver import Driver
from nncheck.running.kernels import Kernel, PlainKernel
from nncheck.running.statements import Statement, split_all
from nncheck.values import calls, inspection
from nncheck.values.departures import Departure
from nncheck.values.kept import Kept
from nncheck.values.plain import pack, pack_or_keep, unpack
from nncheck.values.time_limit import in_one_piece
from nnkit.model import limits
from nnkit.sandbox import wire
from nnkit.sandbox.inside import fakes, operations, proof, related
from nnkit.sandbox.inside.loans import Loans
from nnkit.sandbox.write_back import write_back

M = TypeVar("M", bound=wire.Message)


class Responder:
    channel: socket.socket
    _driver: Driver
    _own: list[Statement]
    """The statements that the student wrote."""

    def __init__(self, guide: Guide, shell: Kernel | None) -> None:
        """A server makes one ahead, of which each child gets a copy."""
        self._guide, self._shell = guide, shell
        self._loans = Loans(self._ask)
        self._is_experimenting = False
        self._sink = fakes.Sink()
        self._departures: set[Departure] = set()
        """Those of the current statement or request."""

    def serve(self, channel: socket.socket) -> None:
        self.channel, farewell = channel, wire.frame(wire.OutOfMemory())
        try:
            while True:
                self._begin()
                self.handle(self.receive())
        except MemoryError:
            self.channel.sendall(farewell)

    def handle(self, request: wire.Request) -> None:
        reply = self._reply_to(request)
        self._loans.pass_changes_on()
        self._send(reply)

    def receive(self) -> wire.Request:
        [size] = wire.HEADER.unpack(self.channel.recv(wire.HEADER.size, socket.MSG_WAITALL))
        request: wire.Request = self._loans.decoder.decode(
            self.channel.recv(size, socket.MSG_WAITALL)
        )
        return request

    def _send(self, message: wire.Message) -> None:
        self.channel.sendall(wire.frame(message, self._loans.encoder))

    def _await(self, message: wire.Message, expected: type[M]) -> M:
        """Before it answers, the grader may have requests of its own."""
        self._send(message)
        while not isinstance(request := self.receive(), expected):
            self._departures.clear()
            self.handle(request)
        return request

    def _ask(
        self, operation: str, thing: Any, name: str, /, *positional: Any, **keywords: Any
    ) -> Any:
        """Has something done with what the grader has lent: an aid, or a test's own function."""
        # The lines spent on crossing the wall are not the student's loop.
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            request = wire.Borrow(operation, Kept(thing), name, pack((positional, keywords)))
            # A hint's experiment that was stopped between question and reply would be out of step.
            with in_one_piece:
                result = self._await(request, wire.Returned).result
            if result.raised:
                kind = getattr(builtins, result.raised.kind, ValueError)
                raise kind(result.raised.message)
            if result.changed_arguments is not None:
                write_back((positional, keywords), unpack(result.changed_arguments, live=True))
            return unpack(result.value, live=True)
        finally:
            sys.settrace(tracer)

    def _check(self, question: str) -> None:
        self._await(wire.Check(calls.quote(question)), wire.Resume)

    def _reply_to(self, request: wire.Request) -> wire.Message:
        match request:
            case wire.Prove():
                return wire.Proved([calls.quote(each) for each in proof.faults(request)])
            case wire.Load():
                return self._load(request)
            case wire.Batch(batch):
                return self._call_batch(batch)
            case wire.Call():
                return wire.Returned(self._call(request))
            case wire.Borrow():
                return wire.Returned(self._reported(request.perform()))
            case wire.Use():
                used = operations.perform(request, self._driver.namespace)
                self._reported(used.result)
                return used
            case wire.Trace(question, answers):
                return wire.Traced(
                    self._driver.dependence.reaching(answers),
                    [each.position for each in self._driver.statements if question in each.checks],
                    inspection.digest(answers, self._driver.namespace),
                )
            case wire.AskHint(subject, arguments):
                return self._hint(subject, arguments)
        assert isinstance(request, wire.Get)
        return self._describe(request.name, with_value=request.with_value)

    def _begin(self) -> None:
        sys.stdout = sys.stderr = self._sink
        self._departures.clear()

    def _depart(self, departure: Departure) -> None:
        if self._is_experimenting:
            return
        if departure not in self._departures and len(self._departures) < limits.NOTES:
            self._departures.add(departure)
            self._send(wire.Departed(Departure(departure.kind, calls.quote(departure.subject))))

    def _call(self, call: wire.Call) -> calls.CallResult:
        function = self._driver.namespace.get(call.name)
        return self._reported(calls.call(function, call.arguments, count_lines=call.count_lines))

    def _reported(self, result: calls.CallResult) -> calls.CallResult:
        if result.raised:
            self._driver.report_error(result.raised)
        return result

    def _hint(self, subject: str, arguments: Any) -> wire.Hinted:
        # What a hint's experiments run into says nothing about the student's own code.
        self._is_experimenting = True
        hint = diagnose(
            subject, self._driver.namespace.get(subject.partition(".")[0]), self._guide, arguments
        )
        self._is_experimenting = False
        return wire.Hinted(
            hint.text[: limits.HINT_CHARACTERS], hint.mistake, calls.quote(hint.idea)
        )

    def _call_batch(self, batch: list[wire.Call]) -> wire.BatchReturned:
        deadline = time.monotonic() + limits.BATCH_SECONDS
        results = []
        for call in batch:
            results.append(self._call(call))
            if results[-1].raised or time.monotonic() > deadline:
                break
        return wire.BatchReturned(results)

    def _describe(self, name: str, *, with_value: bool) -> wire.Found:
        value = self._driver.namespace.get(name)
        kind: Literal["missing", "blank", "none", "function", "value"]
        if inspection.is_stub(value):
            blank: Literal["blank", "none"] = "none" if value is None else "blank"
            kind = blank if name in self._driver.namespace else "missing"
        else:
            kind = "function" if callable(value) else "value"
        source, near = self._driver.sources.get(name), ""
        beside = []
        if kind in ("function", "value"):
            if source and not with_value:
                beside = related.helpers(source, self._own, self._guide.protected)
        elif answer := self._guide.answers.get(name):
            near = inspection.lookalike(
                name, self._driver.namespace, self._guide.protected, bool(answer.parameters)
            )
            beside = related.in_its_place(answer.question, near, self._driver.statements, self._own)
        return wire.Found(
            kind,
            pack_or_keep(value) if with_value and kind == "value" else None,
            source.text[: limits.SHOWN_CODE_CHARACTERS] if source else "",
            self._driver.errors.get(name),
            calls.quote(near),
            "\n".join(each.text for each in beside if each is not source)[
                : limits.SHOWN_CODE_CHARACTERS
            ],
        )

    def _load(self, request: wire.Load) -> wire.Loaded:
        driver = self._driver = self._new_driver(request)
        fakes.listeners.append(driver.depart)
        fakes.check_listeners[:] = [self._check] * request.as_otter
        own = {index for index, cell in enumerate(request.cells) if cell.own}
        self._own = [each for each in driver.statements if each.position[0] in own]
        notes: dict[int, str] = {}
        names_may_be_missing = False

        def step(
            statement: Statement, run: Callable[[], calls.Raised | None]
        ) -> calls.Raised | None:
            nonlocal names_may_be_missing
            opening = calls.quote(statement.text.partition("\n")[0], 60)
            self._send(wire.Running(statement.position, opening))
            self._begin()
            printed = self._sink.characters
            raised, trouble = run(), ""
            _require_headroom()
            # An error that a shortcut may have caused is not the student's to hear about.
            imitated = any(each.kind == "imitation" and each.subject for each in self._departures)
            if raised and not imitated and not names_may_be_missing:
                trouble = f"{calls.quote(raised.kind, 60)}: {raised.message}"
            elif self._sink.characters - printed > limits.PRINTED_CHARACTERS:
                trouble = "printed over 1 MB, which was dropped."
            if trouble and statement.position[0] in own:
                notes.setdefault(
                    statement.cell, f"Cell {statement.cell}, at `{opening}`: {trouble}"
                )
            names_may_be_missing |= bool(
                self._departures
                and not self._shell
                and statement.may_define_anything
                and not raised
            )
            return raised

        slow = set(request.slow).difference(request.skip)
        unaided = [name for name in request.answers if slow and name not in request.aids]
        needed = {name: slow & driver.dependence.reaching([name]) for name in unaided}
        idle = slow.difference(*needed.values()) if request.patient else slow
        driver.run(step, {*request.skip, *idle})
        # What follows is the grader's own work, which must not be charged to the last statement.
        self._send(wire.Running(None))
        fakes.check_listeners.clear()
        described = [] if request.as_otter else request.answers
        found = {name: self._describe(name, with_value=False) for name in described}
        written = {n for each in self._own for n in each.binds}
        blank = [
            n for n in found if n not in written and found[n].kind not in ("function", "value")
        ]
        untouched = [] if any(each.may_define_anything for each in driver.statements) else blank
        unsettled = [name for name in needed if needed[name]]
        return wire.Loaded(list(notes.values())[: limits.NOTES], found, untouched, unsettled)

    def _new_driver(self, request: wire.Load) -> Driver:
        statements = split_all(
            (cell.number, "" if cell.is_demonstration and not self._shell else cell.source)
            for cell in request.cells
        )
        if request.until:
            statements = [each for each in statements if each.position < request.until]
        pinned = {name: unpack(value, live=True) for name, value in request.aids.items()}
        # The scratch folder has changed since the server last looked in it.
        sys.path_importer_cache.pop(sys.path[-1], None)
        kernel = self._shell or PlainKernel(fakes.depart)
        return Driver(
            kernel, statements, request.answers, pinned, self._depart, mends=not request.as_otter
        )


def _require_headroom() -> None:
    """A statement that leaves no memory for the answers is blamed now, and not they."""
    try:
        if sys.platform == "linux":
            mmap.mmap(-1, limits.HEADROOM_BYTES, mmap.MAP_PRIVATE).close()
    except OSError as error:
        raise MemoryError from error
