"""What passes between the grader and one child, and how much of the child's words can be kept."""

from dataclasses import replace
from typing import Any, Protocol, TypeVar

import msgspec

from nncheck.values.calls import CallResult, Raised, quote
from nncheck.values.departures import Departure
from nncheck.values.plain import NotPlain, unpack
from nnkit.engine.aids import Aids
from nnkit.engine.lending import serve
from nnkit.engine.program import Program
from nnkit.engine.proxy import Proxy
from nnkit.model import limits
from nnkit.sandbox import wire
from nnkit.sandbox.exchange import Exchange
from nnkit.sandbox.server import Server

R = TypeVar("R", bound=wire.Message)


class Run(Protocol):
    aids: Aids
    proxy: Proxy

    def depart(self, departure: Departure) -> None: ...


class Conversation:
    def __init__(self, server: Server, program: Program, run: Run) -> None:
        """Starts the child."""
        self._program, self._run = program, run
        self.is_exposed = False
        """Whether the child has met a hidden input."""
        self._depth = 0
        """How many of the child's own requests are being answered."""
        self._requests = 0
        """How many it has made in this step."""
        exchange = Exchange(self, program.can_import)
        self.child = server.spawn(program.clock, program.side_files, exchange)

    @property
    def is_censored(self) -> bool:
        return self.is_exposed or self._run.aids.has_values

    def ask(
        self, request: wire.Message, expected: type[R], seconds: float, hidden: bool = False
    ) -> R:
        child = self.child
        self.is_exposed |= hidden
        # A call that is made on behalf of another shares its time.
        if not self._depth:
            child.begin_step(seconds)
            self._requests = 0
        elif self._depth > limits.NESTED_CALLS:
            raise child.stop("called a test's function and was called by it without end")
        try:
            child.send(request)
            reply = self.receive()
        except BaseException:
            # It would be out of step for whatever is asked next.
            stopped = child.stop("was interrupted")
            # A question's time does not allow for aids, which cost far more than a notebook's own.
            if stopped.timed_out and self._run.aids.packed and self._requests > limits.QUICK_USES:
                self._run.depart(Departure("slowed"))
            raise
        if not isinstance(reply, expected):
            raise child.stop("interfered with the grader")
        return reply

    def receive(self) -> wire.Reply:
        """The next reply. Its own requests are answered along the way, and departures recorded."""
        child = self.child
        for _ in range(limits.MESSAGES_PER_STEP):
            match reply := child.receive():
                case wire.Departed(departure):
                    if self.is_censored:
                        departure = self._program.censored_departure(departure)
                    self._run.depart(replace(departure, subject=quote(departure.subject)))
                case wire.Borrow():
                    self._require_plain(reply.arguments)
                    self._requests += 1
                    self._depth += 1
                    try:
                        child.send(wire.Returned(serve(reply, child, self._run.aids.seconds)))
                    finally:
                        self._depth -= 1
                case _:
                    return reply
        raise child.stop("never stopped calling a function that it was lent", timed_out=True)

    def use(self, operation: str, /, *positional: Any, **keywords: Any) -> Any:
        """A handle can outlast the case that fetched it, so it goes through the current one."""
        return self._run.proxy.use(operation, *positional, **keywords)

    def relay(self, request: wire.Borrow, seconds: float) -> CallResult:
        if not self.child.alive:
            raise self.child.stop("has ended")
        return self.checked(self.ask(request, wire.Returned, seconds).result)

    def doubt(self, what: str) -> None:
        self._run.depart(Departure("crossing", what))

    def checked(self, result: CallResult) -> CallResult:
        self._require_plain(result.value)
        self._require_plain(result.changed_arguments)
        return CallResult(raised=self._tamed(result.raised)) if result.raised else result

    def checked_found(self, found: wire.Found) -> wire.Found:
        self._require_plain(found.value)
        lookalike = self._program.own_word(found.lookalike)
        return msgspec.structs.replace(found, error=self._tamed(found.error), lookalike=lookalike)

    def _require_plain(self, data: Any) -> None:
        try:
            unpack(data)
        except NotPlain:
            raise self.child.stop("gave something that is not data") from None

    def _tamed(self, raised: Raised | None) -> Raised | None:
        if raised is None:
            return None
        texts = (raised.kind, raised.message, raised.line, raised.place, raised.caller)
        kind, message, line, place, caller = (quote(text, 310) for text in texts)
        raised = Raised(kind, message, line, place, caller, raised.function)
        return self._program.censored(raised) if self.is_censored else raised
