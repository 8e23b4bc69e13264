"""One way of running one notebook: a child is started when needed, and again if it is lost."""

from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from nncheck.values.calls import CallResult, Raised, quote
from nncheck.values.plain import NotPlain, unpack
from nnkit.engine.aids import Aids
from nnkit.model import limits
from nnkit.model.cell import Cell
from nnkit.sandbox import wire
from nnkit.sandbox.child import Abandoned, Child, Clock, Stopped
from nnkit.sandbox.server import Server

R = TypeVar("R", bound=wire.Message)
Stops = dict[int, tuple[wire.Running, Stopped]]
"""The statements that hung or killed the child, by position. They are skipped from then on."""


@dataclass(frozen=True)
class Plan:
    aids: frozenset[str] = frozenset()
    """Names that the reference answers in the student's place."""
    until: int | None = None
    """Run only the statements before this position."""
    patient: bool = False
    """Run only what the answers need, and give it longer."""


class NotebookRun:
    def __init__(
        self,
        server: Server,
        cells: list[Cell],
        protected: list[str],
        clock: Clock,
        plan: Plan,
        aids: Aids,
        stops: Stops,
    ) -> None:
        self.plan, self.aids, self.stops = plan, aids, dict(stops)
        self._server, self._cells, self._protected, self._clock = server, cells, protected, clock
        self._child: Child | None = None
        self._loaded: wire.Loaded | None = None
        self._found: dict[str, wire.Found] = {}

    @property
    def loaded(self) -> wire.Loaded:
        if self._loaded is None:
            self._start()
        assert self._loaded
        return self._loaded

    def found(self, name: str) -> wire.Found:
        if name not in self._found:
            found = self._ask(wire.Get(name), wire.Found)
            self._require_plain(found.value)
            self._found[name] = msgspec.structs.replace(found, error=self._tamed(found.error))
        return self._found[name]

    def call(self, call: wire.Call, seconds: float) -> CallResult:
        seconds *= limits.COUNTING_SLOWDOWN if call.count_lines else 1
        return self._checked(self._ask(call, wire.Returned, seconds).result)

    def call_batch(self, calls: list[wire.Call], seconds: float) -> list[CallResult]:
        """The results of the first few calls, or of all of them."""
        returned = self._ask(wire.Batch(calls), wire.BatchReturned, seconds)
        return [self._checked(result) for result in returned.results]

    def remarks(self, name: str) -> list[str]:
        return [quote(text) for text in self._ask(wire.AskRemarks(name), wire.Remarks).remarks]

    def _checked(self, result: CallResult) -> CallResult:
        self._require_plain(result.value)
        self._require_plain(result.changed_arguments)
        return CallResult(raised=self._tamed(result.raised)) if result.raised else result

    def _require_plain(self, data: Any) -> None:
        try:
            unpack(data)
        except NotPlain:
            assert self._child
            raise self._child.stop("gave something that is not data") from None

    def _tamed(self, raised: Raised | None) -> Raised | None:
        if raised is None:
            return None
        raised = Raised(*(quote(text, 310) for text in vars(raised).values()))
        return raised.without_message() if self.aids.values else raised

    def _ask(
        self, request: wire.Message, expected: type[R], seconds: float = limits.CALL_SECONDS
    ) -> R:
        child = self._child if self._child and self._child.alive else self._start()
        child.begin_step(seconds)
        child.send(request)
        reply = self._receive(child, seconds)
        if not isinstance(reply, expected):
            raise child.stop("interfered with the grader")
        return reply

    def _receive(self, child: Child, seconds: float) -> wire.Reply:
        """The next message that is not a call to an aid. Those are answered along the way."""
        for _ in range(limits.MESSAGES_PER_STEP):
            reply = child.receive()
            if not isinstance(reply, wire.Call) or reply.name not in self.aids.functions:
                return reply
            self._require_plain(reply.arguments)
            child.send(self.aids.answer(reply, seconds))
        raise child.stop("never stopped calling an earlier answer", timed_out=True)

    def _start(self) -> Child:
        seconds = limits.PATIENT_SECONDS if self.plan.patient else limits.GLANCE_SECONDS
        while len(self.stops) < limits.RESTARTS:
            child = self._child = self._server.spawn(self._clock)
            child.send(
                wire.Load(
                    self._cells,
                    self._protected,
                    self.aids.functions,
                    self.aids.values,
                    list(self.stops),
                    self.plan.until,
                    self.plan.patient or len(self.stops) >= limits.RESTARTS_BEFORE_ONLY_THE_NEEDED,
                )
            )
            running = None
            try:
                while isinstance(reply := self._receive(child, limits.CALL_SECONDS), wire.Running):
                    running = reply
                    child.begin_step(seconds if reply.position >= 0 else limits.PATIENT_SECONDS)
                if not isinstance(reply, wire.Loaded):
                    raise child.stop("interfered with the grader")
            except Stopped as stopped:
                if running is None or running.position < 0 or running.position in self.stops:
                    raise Abandoned(f"reading its code {stopped.how}") from None
                self.stops[running.position] = running, stopped
            else:
                self._loaded = reply
                return child
        raise Abandoned(f"over {limits.RESTARTS} of its statements hang or crash")
