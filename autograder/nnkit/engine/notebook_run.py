"""One way of running one notebook: a child is started when needed, and again if it is lost."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec

from nncheck.hints.diagnose import HINT_SECONDS
from nncheck.running.statements import Position
from nncheck.values.calls import COUNTING_SLOWDOWN, CallResult, Hint, quote
from nncheck.values.departures import Departure
from nnkit.engine.aids import Aids
from nnkit.engine.conversation import Conversation
from nnkit.engine.program import Program, Stall
from nnkit.engine.proxy import ONLY_LOOKING, Proxy
from nnkit.model import limits
from nnkit.sandbox import wire
from nnkit.sandbox.child import Abandoned, Stopped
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
    def __init__(
        self, server: Server, program: Program, plan: Plan, aids: Aids, *, patient: bool = True
    ) -> None:
        """Unless it is `patient`, it skips every slow statement until an answer needs one."""
        self.plan, self.aids, self._is_patient = plan, aids, patient
        self.departures: list[tuple[Position, Departure | Stall]] = []
        """Every way in which its top-level statements were not run as the student's Jupyter would."""
        self._server, self._program = server, program
        self._hopeless = program.hopeless[bool(plan.aids)]
        self._conversation: Conversation | None = None
        self._loaded: wire.Loaded | None = None
        self._found: dict[str, wire.Found] = {}
        self._hints: dict[str, Hint] = {}
        self._activity = Activity()
        self.proxy = Proxy(self, limits.CALL_SECONDS)
        """Through which handles are used. Each case puts its own here."""
        self.on_check: Callable[[str], None] = lambda question: None
        self.actions = 0
        """How often the notebook's code may have run."""
        self._names: tuple[int, frozenset[str]] | None = None
        self._at: Position | None = None
        """The statement that is running."""

    @property
    def is_exposed(self) -> bool:
        """Whether its child has met a hidden input, so that none of its words are passed on."""
        return bool(self._conversation and self._conversation.is_exposed)

    @property
    def received_bytes(self) -> int:
        return self._conversation.child.received_bytes if self._conversation else 0

    @property
    def has_lent_objects(self) -> bool:
        return bool(self._conversation and self._conversation.child.exchange.has_handles)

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
        self._latest.doubt(what)

    def depart(self, departure: Departure) -> None:
        if len(self._activity.departures) < limits.DEPARTURES:
            self._activity.departures.append(departure)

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
        found = self._ask(wire.Get(name, with_value=False), wire.Found, self._program.patience)
        return self._latest.checked_found(found)

    def found(self, name: str) -> wire.Found:
        if name not in self._found:
            self.settle([name])
            found = self.loaded.found.get(name)
            if found is None or found.kind == "value":
                found = self._ask(wire.Get(name), wire.Found, limits.CALL_SECONDS)
            self._found[name] = self._latest.checked_found(found)
        return self._found[name]

    def use(self, use: wire.Use, seconds: float, *, exposes: bool) -> wire.Used:
        used = self._ask(use, wire.Used, seconds, exposes)
        self.actions += use.operation not in ONLY_LOOKING
        return msgspec.structs.replace(used, result=self.checked(used.result))

    def stop(self, how: str, *, timed_out: bool = False) -> Stopped:
        return self._latest.child.stop(how, timed_out=timed_out)

    def checked(self, result: CallResult) -> CallResult:
        return self._latest.checked(result)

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
        if self._latest.is_censored:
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

    def restart(self) -> Conversation:
        """Run the notebook in a fresh child, and again after each statement that stalls."""
        program, calls = self._program, self._activity
        while len(program.slow[self.plan.faithful] | self._hopeless) < limits.RESTARTS:
            self._found, self._conversation = {}, Conversation(self._server, program, self)
            if loaded := self._load(self._conversation):
                self._loaded, self._activity = loaded, calls
                return self._conversation
        raise Abandoned(f"over {limits.RESTARTS} of its statements hang or crash")

    def _load(self, conversation: Conversation) -> wire.Loaded | None:
        program, plan, child = self._program, self.plan, conversation.child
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
            while isinstance(reply := conversation.receive(), (wire.Running, wire.Check)):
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
    def _latest(self) -> Conversation:
        return self._conversation or self.restart()

    def _ask(
        self, request: wire.Message, expected: type[R], seconds: float, hidden: bool = False
    ) -> R:
        conversation = self._latest if self._latest.child.alive else self.restart()
        return conversation.ask(request, expected, seconds, hidden)
