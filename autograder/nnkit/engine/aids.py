"""Aids: the reference's answers, lent to a notebook in place of its own wrong ones."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

from nncheck.values.calls import CallResult
from nncheck.values.plain import pack, unpack
from nnkit.sandbox import wire


class Reference(Protocol):
    def found(self, name: str) -> wire.Found: ...

    def call(self, call: wire.Call, seconds: float) -> CallResult: ...

    def renew_proxy(self, seconds: float) -> None: ...


class Aids:
    """Values are copied into the notebook. Functions and classes stay in the reference's child, so
    that their source never enters the notebook's, and its calls to them are passed on."""

    def __init__(
        self, reference: Reference | None = None, names: Iterable[str] = (), seconds: float = 0
    ) -> None:
        self.packed: dict[str, Any] = {}
        self.has_values = False
        self.called: set[str] = set()
        for name in sorted(names):
            assert reference
            found = reference.found(name)
            self.has_values |= found.kind == "value"
            if found.kind in ("function", "value"):
                is_value = found.kind == "value"
                self.packed[name] = (
                    found.value if is_value else pack(self._aid(reference, name, seconds))
                )

    def _aid(self, reference: Reference, name: str, seconds: float) -> Callable[..., Any]:
        def aid(*positional: Any, **keywords: Any) -> Any:
            self.called.add(name)
            # A scratch cell may have used the last one up, or been stopped in the middle of it.
            reference.renew_proxy(seconds)
            result = reference.call(wire.Call(name, pack((positional, keywords))), seconds)
            if raised := result.raised:
                # The reference's own traceback would quote its source.
                raise ValueError(f"a right `{name}` cannot take these arguments ({raised.kind})")
            return unpack(result.value, live=True)

        return aid
