"""Aids: the reference's answers, lent to a notebook in place of its own wrong ones."""

from collections.abc import Iterable
from typing import Any, Protocol

from nncheck.values.calls import CallResult, Raised
from nnkit.sandbox import wire
from nnkit.sandbox.child import Stopped


class Reference(Protocol):
    def found(self, name: str) -> wire.Found: ...

    def call(self, call: wire.Call, seconds: float) -> CallResult: ...


class Aids:
    """Values are copied into the notebook. Functions stay in the reference's child, and the
    notebook's calls to them are passed on."""

    def __init__(self, reference: Reference | None = None, names: Iterable[str] = ()) -> None:
        found = {name: reference.found(name) for name in sorted(names)} if reference else {}
        self.functions = [name for name, aid in found.items() if aid.kind == "function"]
        self.values: dict[str, Any] = {
            name: aid.value for name, aid in found.items() if aid.kind == "value"
        }
        self._reference = reference

    def answer(self, call: wire.Call, seconds: float) -> wire.Returned:
        assert self._reference
        try:
            result = self._reference.call(wire.Call(call.name, call.arguments), seconds)
        except Stopped:
            result = CallResult(raised=Raised("RuntimeError", ""))
        # The reference's own traceback would quote its source.
        raised = result.raised and Raised(result.raised.kind, "")
        return wire.Returned(CallResult(result.value, raised))
