"""A notebook as one test case sees it: an ordinary namespace, whose functions run elsewhere."""

from collections import deque
from typing import Any

from nncheck.compare import Failure
from nncheck.guide import Guide
from nncheck.hints.errors import plain_cause
from nncheck.running.cases import GraderNamespace
from nncheck.values.calls import CallResult, Hint, quote
from nncheck.values.plain import unpack
from nnkit.engine.notebook_run import NotebookRun
from nnkit.engine.proxy import RemoteFunction
from nnkit.sandbox import wire


class CaseNamespace(GraderNamespace):
    def __init__(
        self,
        run: NotebookRun,
        guide: Guide,
        seconds: float,
        batch: list[wire.Call],
        *,
        hidden_case: bool,
        wants_hint: bool,
    ) -> None:
        """`batch` is the calls that the case is expected to make. They go in one round trip."""
        self.guide, self.hidden_case, self.wants_hint = guide, hidden_case, wants_hint
        self.calls: list[tuple[wire.Call, CallResult]] = []
        """Every call that the case has made."""
        self._run, self._seconds = run, seconds
        called, results = {call.name for call in batch}, []
        if called and all(run.found(name).kind == "function" for name in called):
            results = run.call_batch(batch, seconds, hidden=hidden_case)
        self._ahead = deque(zip(batch, results, strict=False))

    def get(self, name: str, default: Any = None, /) -> Any:
        found = self._run.found(name)
        if found.kind == "function":
            return RemoteFunction(self, name)
        return unpack(found.value) if found.kind == "value" else default

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        return self.get(name)

    def __contains__(self, name: str) -> bool:
        return self._run.found(name).kind != "missing"

    def why_blank(self, name: str) -> Failure | None:
        found = self._run.found(name)
        if found.kind in ("function", "value"):
            return None
        if found.error:
            cause = plain_cause(f"{found.error.kind}: {found.error.message}", found.error.line)
            message = f"The code that should define `{name}` raised {found.error}\n{cause}"
            return Failure("raised", message.strip(), idea=cause)
        if near := found.lookalike:
            return Failure.misspelt(name, quote(near))
        if found.kind == "none" and name not in self._run.loaded.untouched:
            return Failure.is_none(name)
        return None

    def hint(self, name: str, arguments: Any) -> Hint:
        hint = self._run.hint(name, arguments, self._seconds)
        known = self.guide.answers[name].mistakes if name in self.guide.answers else []
        return (
            hint
            if any(each.id == hint.mistake for each in known)
            else Hint(hint.text, idea=hint.idea)
        )

    def call(self, call: wire.Call) -> CallResult:
        if self._ahead and self._ahead[0][0] == call:
            _, result = self._ahead.popleft()
        else:
            self._ahead.clear()
            result = self._run.call(call, self._seconds, hidden=self.hidden_case)
        self.calls.append((call, result))
        return result
