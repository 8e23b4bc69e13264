"""One way of running one notebook: a child is started when needed, and again if it is lost."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import msgspec

from nncheck.hints.diagnose import HINT_SECONDS
from nncheck.running.statements import Position
from nncheck.values.calls import COUNTING_SLOWDOWN, CallResult, Hint, Raised, quote
from nncheck.values.departures import Departure
from nncheck.values.plain import NotPlain, unpack
from nnkit.engine.aids import Aids
from nnkit.engine.lending import serve
from nnkit.engine.program import Program, Stall
from nnkit.engine.proxy import ONLY_LOOKING, Proxy
from nnkit.model import limits
from nnkit.sandbox import wire
from nnkit.sandbox.child import Abandoned, Child, Stopped
from nnkit.sandbox.exchange import Exchange
from nnkit.sandbox.server import Server

R = TypeVar("R", bound=wire.Message)


@dataclass(frozen=True)
class Plan:
    faithful: bool = False
    aids: frozenset[str] = frozenset()
    """Names that the reference answers in the student's place."""
    until: Position | None = None
    """Run only the statements before this one."""
    as_otter: bool = False


@dataclass
class Activity:
    """What a child has done besides replying."""

    aids: set[str] = field(default_factory=set)
    departures: list[Departure] = field(default_factory=list)


class NotebookRun:
    """A child that has met a hidden input is exposed, and none of its words are passed on."""

    def __init__(
        self, server: Server, program: Program, plan: Plan, aids: Aids, *, patient: bool = True
    ) -> None:
        """Unless it is `patient`, it skips every slow statement until an answer needs one."""
        self.plan, self.aids, self._is_patient = plan, aids, patient
        self.departures: list[tuple[Position, Departure | Stall]] = []
        """Every way in which its top-level statements were not run as the student's Jupyter would."""
        self._server, self._program = server, program
        self._hopeless = program.hopeless[bool(plan.aids)]
        self._child: Child | None = None
        self._loaded: wire.Loaded | None = None
        self._found: dict[str, wire.Found] = {}
        self._hints: dict[str, Hint] = {}
        self._activity = Activity()
        self.is_exposed = False
        self.proxy = Proxy(self, limits.CALL_SECONDS)
        """Through which handles are used. Each case puts its own here."""
        self.on_check: Callable[[str], None] = lambda question: None
        self.actions = 0
        """How often the notebook's code may have run."""
        self._names: tuple[int, frozenset[str]] | None = None
        self._depth = 0
        """How many of its child's own requests are being answered."""
        self._at: Position | None = None
        """The statement that is running."""

    @property
    def received_bytes(self) -> int:
        return self._child.received_bytes if self._child else 0

    @property
    def has_lent_objects(self) -> bool:
        return bool(self._child and self._child.exchange.has_handles)

    @property
    def departures_so_far(self) -> list[tuple[Position, Departure | Stall]]:
        skipped = self._hopeless.items()
        return [*self.departures, *(each for each in skipped if not self._at or each[0] < self._at)]

    @property
    def has_loaded(self) -> bool:
        return self._loaded is not None

    @property
    def loaded(self) -> wire.Loaded:
        if self._loaded is None:
            self.restart()
        assert self._loaded
        return self._loaded

    def settle(self, answers: list[str]) -> None:
        """Waits for the slow statements, if one of them can reach these."""
        if not self._is_patient and not set(answers).isdisjoint(self.loaded.unsettled):
            if self.has_lent_objects:
                self.doubt("asks for a slow answer while it holds another's objects")
            self._is_patient = True
            self.restart()

    @contextlib.contextmanager
    def recording_in(self, activity: Activity) -> Iterator[None]:
        outer, self._activity = self._activity, activity
        self.aids.called = activity.aids
        try:
            yield
        finally:
            self._activity, self.aids.called = outer, set()

    def doubt(self, what: str) -> None:
        """A test has done something that works otherwise across the wall."""
        if len(self._activity.departures) < limits.DEPARTURES:
            self._activity.departures.append(Departure("crossing", what))

    def notes(self) -> list[str]:
        """What went wrong in the student's own cells, whether or not it cost anything."""
        skipped = {
            met.cell: f"Cell {met.cell}, at `{met.opening}`: {met.how}, so it was skipped."
            for _, met in self.departures
            if isinstance(met, Stall)
        }
        return [*skipped.values(), *(quote(note, 500) for note in self.loaded.notes)]

    def names(self, proxy: Proxy) -> frozenset[str]:
        if not self._names or self._names[0] != self.actions:
            self._names = (
                self.actions,
                frozenset(each for each in proxy.use("names") if type(each) is str),
            )
        return self._names[1]

    def described(self, name: str) -> wire.Found:
        """As it is now, without its value."""
        return self._tamed_found(
            self._ask(wire.Get(name, with_value=False), wire.Found, self._program.patience)
        )

    def found(self, name: str) -> wire.Found:
        if name not in self._found:
            self.settle([name])
            found = self.loaded.found.get(name)
            if found is None or found.kind == "value":
                found = self._ask(wire.Get(name), wire.Found)
                self._require_plain(found.value)
            self._found[name] = self._tamed_found(found)
        return self._found[name]

    def use(self, use: wire.Use, seconds: float, *, exposes: bool) -> wire.Used:
        used = self._ask(use, wire.Used, seconds, exposes)
        self.actions += use.operation not in ONLY_LOOKING
        return msgspec.structs.replace(used, result=self.checked(used.result))

    def relay(self, request: wire.Borrow, seconds: float) -> CallResult:
        child = self._child
        if not (child and child.alive and child.exchange.is_theirs(request.kept.thing)):
            raise Stopped("no longer has that object")
        return self.checked(self._ask(request, wire.Returned, seconds).result)

    def stop(self, how: str, *, timed_out: bool = False) -> Stopped:
        return self._child.stop(how, timed_out=timed_out) if self._child else Stopped(how)

    def call(self, call: wire.Call, seconds: float, *, hidden: bool = False) -> CallResult:
        seconds *= COUNTING_SLOWDOWN if call.count_lines else 1
        return self.checked(self._ask(call, wire.Returned, seconds, hidden).result)

    def call_batch(
        self, calls: list[wire.Call], seconds: float, *, hidden: bool
    ) -> list[CallResult]:
        """The results of the first few calls, or of all of them. Their values may not be data."""
        returned = self._ask(wire.Batch(calls), wire.BatchReturned, seconds, hidden)
        return [self.checked(each) if each.raised else each for each in returned.results]

    def hint(self, name: str, arguments: Any, seconds: float) -> Hint:
        """The last one is kept, for a hidden case to use once the child is exposed."""
        if self._is_censored:
            return self._hints.get(name, Hint())
        try:
            reply = self._ask(wire.AskHint(name, arguments), wire.Hinted, seconds + HINT_SECONDS)
        except Stopped:
            return Hint()
        text = "\n".join(quote(line, limits.HINT_CHARACTERS) for line in reply.text.split("\n"))
        self._hints[name] = Hint(text, reply.mistake and quote(reply.mistake), quote(reply.idea))
        return self._hints[name]

    def trace(self, question: str, answers: list[str]) -> wire.Traced | None:
        try:
            return self._ask(wire.Trace(question, answers), wire.Traced, self._program.patience)
        except Stopped:
            return None

    def restart(self) -> Child:
        """Run the notebook in a fresh child, and again after each statement that stalls."""
        program, calls = self._program, self._activity
        while len(program.slow[self.plan.faithful] | self._hopeless) < limits.RESTARTS:
            self.is_exposed, self._found = False, {}
            exchange = Exchange(_CurrentUser(self), program.can_import)
            child = self._child = self._server.spawn(program.clock, program.side_files, exchange)
            if loaded := self._load(child):
                self._loaded, self._activity = loaded, calls
                return child
        raise Abandoned(f"over {limits.RESTARTS} of its statements hang or crash")

    def _load(self, child: Child) -> wire.Loaded | None:
        program, plan = self._program, self.plan
        slow = program.slow[plan.faithful]
        # What was slow in a quick run needs no second glance, but Matplotlib is slow only here.
        slow |= program.slow[False]
        glance = limits.FAITHFUL_GLANCE_SECONDS if plan.faithful else limits.GLANCE_SECONDS
        child.send(
            wire.Load(
                program.cells,
                program.protected,
                self.aids.packed,
                list(self._hopeless),
                list(slow),
                plan.until,
                plan.as_otter,
                self._is_patient,
            )
        )
        running, skipped = wire.Running(None), slow | self._hopeless
        self.departures, self._activity = [], Activity()
        try:
            while isinstance(reply := self._receive(child), (wire.Running, wire.Check)):
                self.actions += 1
                if isinstance(reply, wire.Check):
                    self.on_check(reply.question)
                    child.begin_step(program.patience)
                    child.send(wire.Resume())
                    continue
                if running.position and len(self.departures) < limits.DEPARTURES:
                    self.departures += [
                        (running.position, met) for met in self._activity.departures
                    ]
                running, self._at, self._activity = reply, reply.position, Activity()
                is_patient = plan.as_otter or not running.position or running.position in slow
                child.begin_step(program.patience if is_patient else glance)
                if running.position:
                    skipped.pop(running.position, None)
            described = set() if plan.as_otter else set(program.protected)
            if not isinstance(reply, wire.Loaded) or reply.found.keys() != described:
                raise child.stop("interfered with the grader")
        except Stopped as stopped:
            if not running.position or running.position in self._hopeless:
                raise Abandoned(f"reading its code {stopped.how}") from None
            may_finish = stopped.timed_out and running.position not in slow and not plan.as_otter
            opening = (
                program.own_opening(running.opening) if self.is_exposed else quote(running.opening)
            )
            stall = Stall(program.number_at(running.position), opening, stopped.how)
            (slow if may_finish else self._hopeless)[running.position] = stall
            return None
        self.departures += [
            pair for pair in skipped.items() if not plan.until or pair[0] < plan.until
        ]
        return msgspec.structs.replace(reply, notes=[]) if self.is_exposed else reply

    @property
    def _is_censored(self) -> bool:
        return self.is_exposed or self.aids.has_values

    def _tamed_found(self, found: wire.Found) -> wire.Found:
        lookalike = self._program.own_word(found.lookalike)
        return msgspec.structs.replace(found, error=self._tamed(found.error), lookalike=lookalike)

    def checked(self, result: CallResult) -> CallResult:
        self._require_plain(result.value)
        self._require_plain(result.changed_arguments)
        return CallResult(raised=self._tamed(result.raised)) if result.raised else result

    def _require_plain(self, data: Any) -> None:
        try:
            unpack(data)
        except NotPlain:
            raise self.stop("gave something that is not data") from None

    def _tamed(self, raised: Raised | None) -> Raised | None:
        if raised is None:
            return None
        texts = (raised.kind, raised.message, raised.line, raised.place, raised.caller)
        kind, message, line, place, caller = (quote(text, 310) for text in texts)
        raised = Raised(kind, message, line, place, caller, raised.function)
        return self._program.censored(raised) if self._is_censored else raised

    def _ask(
        self,
        request: wire.Message,
        expected: type[R],
        seconds: float = limits.CALL_SECONDS,
        hidden: bool = False,
    ) -> R:
        child = self._child if self._child and self._child.alive else self.restart()
        self.is_exposed |= hidden
        # A call that is made on behalf of another shares its time.
        if not self._depth:
            child.begin_step(seconds)
        elif self._depth > limits.NESTED_CALLS:
            raise child.stop("called a test's function and was called by it without end")
        try:
            child.send(request)
            reply = self._receive(child)
        except BaseException:
            # It would be out of step for whatever is asked next.
            child.stop("was interrupted")
            raise
        if not isinstance(reply, expected):
            raise child.stop("interfered with the grader")
        return reply

    def _receive(self, child: Child) -> wire.Reply:
        """The next reply. Its own requests are answered along the way, and departures recorded."""
        for _ in range(limits.MESSAGES_PER_STEP):
            match reply := child.receive():
                case wire.Departed(departure):
                    if self._is_censored:
                        departure = self._program.censored_departure(departure)
                    if len(self._activity.departures) < limits.DEPARTURES:
                        self._activity.departures.append(
                            replace(departure, subject=quote(departure.subject))
                        )
                case wire.Borrow():
                    self._require_plain(reply.arguments)
                    self._depth += 1
                    try:
                        child.send(wire.Returned(serve(reply, child, self.aids.seconds)))
                    finally:
                        self._depth -= 1
                case _:
                    return reply
        raise child.stop("never stopped calling a function that it was lent", timed_out=True)


class _CurrentUser:
    """A handle can outlast the case that fetched it."""

    def __init__(self, run: NotebookRun) -> None:
        self._run = run
        self.doubt, self.relay = run.doubt, run.relay

    def use(self, operation: str, /, *positional: Any, **keywords: Any) -> Any:
        return self._run.proxy.use(operation, *positional, **keywords)
