"""A notebook as one test case sees it: an ordinary namespace, whose functions run elsewhere."""

from collections import deque
from typing import Any

from nncheck.compare import Failure
from nncheck.guide import Guide
from nncheck.hints.errors import plain_cause
from nncheck.running.cases import GraderNamespace
from nncheck.values.calls import CallResult, Hint, Remote, quote
from nncheck.values.plain import unpack
from nnkit.engine import libraries
from nnkit.engine.foresight import Foreseen
from nnkit.engine.notebook_run import NotebookRun
from nnkit.engine.proxy import Proxy
from nnkit.sandbox import wire

Made = tuple[wire.Call, CallResult]


class CaseNamespace(GraderNamespace):
    def __init__(
        self,
        run: NotebookRun,
        guide: Guide,
        seconds: float,
        ahead: list[Made],
        *,
        hidden_case: bool,
        wants_hint: bool,
    ) -> None:
        """`ahead` is the calls that the case is expected to begin with, already made."""
        self.guide, self.hidden_case, self.wants_hint = guide, hidden_case, wants_hint
        self.calls: list[Made] = []
        """Every call that the case has made."""
        self.has_only_called = True
        """Whether it has learnt nothing of the notebook but through calls of its answers."""
        self._run, self._seconds = run, seconds
        self.proxy = run.proxy = Proxy(run, seconds, hidden=hidden_case)
        self._ahead = deque(ahead)

    def meets(self, foreseen: Foreseen) -> bool:
        is_met = foreseen.is_met([result for _, result in self._ahead])
        self.calls += self._ahead if is_met else ()
        return is_met

    def answer(self, name: str) -> Any:
        found = self._run.found(name)
        if found.kind == "function":
            return _RemoteAnswer(self, name)
        self.has_only_called = False
        return unpack(found.value) if found.kind == "value" else None

    def get(self, name: str, default: Any = None, /) -> Any:
        """For plain Otter tests, which use an answer and assert on what happens."""
        self.has_only_called = False
        if self._run.found(name).kind not in ("function", "value"):
            return default
        return libraries.own_version(name, self.proxy.use("lookup", name), list(self.guide.answers))

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        return self.get(name)

    def __contains__(self, name: str) -> bool:
        self.has_only_called = False
        return self._run.found(name).kind != "missing"

    def why_blank(self, name: str) -> Failure | None:
        found = self._run.found(name)
        is_emptied = found.kind == "none" and name not in self._run.loaded.untouched
        return why_blank(name, found) or (Failure.is_none(name) if is_emptied else None)

    def hint(self, name: str, arguments: Any) -> Hint:
        hint = self._run.hint(name, arguments, self._seconds)
        known = self.guide.of(name).mistakes
        return (
            hint
            if any(each.id == hint.mistake for each in known)
            else Hint(hint.text, idea=hint.idea)
        )

    def call(self, call: wire.Call) -> CallResult:
        if self._ahead and self._ahead[0][0] == call:
            result = self._run.checked(self._ahead.popleft()[1])
        else:
            self._ahead.clear()
            result = self._run.call(call, self._seconds, hidden=self.hidden_case)
        self.calls.append((call, result))
        return result


class _RemoteAnswer(Remote):
    def __init__(self, namespace: CaseNamespace, name: str) -> None:
        self._namespace, self._name = namespace, name

    def call(self, arguments: Any, count_lines: bool) -> CallResult:
        return self._namespace.call(wire.Call(self._name, arguments, count_lines))

    def hint(self, subject: str, arguments: Any) -> Hint:
        return self._namespace.hint(subject, arguments)


def why_blank(name: str, found: wire.Found) -> Failure | None:
    """If the notebook tried to define it, and failed."""
    if found.kind in ("function", "value"):
        return None
    if found.error:
        cause = plain_cause(f"{found.error.kind}: {found.error.message}", found.error.line)
        message = f"The code that should define `{name}` raised {found.error}\n{cause}"
        return Failure("raised", message.strip(), idea=cause)
    return Failure.misspelt(name, quote(found.lookalike)) if found.lookalike else None
