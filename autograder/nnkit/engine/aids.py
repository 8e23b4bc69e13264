"""Aids: the reference's answers, lent to a notebook in place of its own wrong ones."""

from collections.abc import Iterable
from typing import Any, Protocol

from nncheck.values.calls import CallResult
from nncheck.values.plain import pack
from nnkit.sandbox import wire
from nnkit.sandbox.exchange import PassesForAFunction


class Reference(Protocol):
    def found(self, name: str) -> wire.Found: ...

    def call(self, call: wire.Call, seconds: float) -> CallResult: ...


class Aids:
    """Values are copied into the notebook. Functions and classes stay in the reference's child, so
    that their source never enters the notebook's, and its calls to them are passed on."""

    def __init__(
        self, reference: Reference | None = None, names: Iterable[str] = (), seconds: float = 0
    ) -> None:
        self.packed: dict[str, Any] = {}
        self.has_values = False
        self.called: set[str] = set()
        self.seconds = seconds
        """For the reference, each time that it is used."""
        for name in sorted(names):
            assert reference
            found = reference.found(name)
            if found.kind == "value":
                self.has_values, self.packed[name] = True, found.value
            elif found.kind == "function":
                self.packed[name] = pack(Aid(name, reference, self))


class Aid(PassesForAFunction):
    def __init__(self, name: str, reference: Reference, among: Aids) -> None:
        self.__name__, self._reference, self._among = name, reference, among

    def call(self, arguments: Any, seconds: float) -> CallResult:
        self._among.called.add(self.__name__)
        return self._reference.call(wire.Call(self.__name__, arguments), seconds)
