"""The trusted end's account of the objects that it and one child have lent each other."""

import sys
from collections.abc import Callable, Iterator
from types import FunctionType, SimpleNamespace
from typing import Any

import msgspec
from msgspec.msgpack import Ext

from nncheck.running.cases import TEST
from nncheck.values.kept import Kept, is_handle
from nnkit.model import limits
from nnkit.sandbox import handles, wire

_WITH_EXCEPTIONS = {*sys.stdlib_module_names, "numpy", "pandas", "scipy", "sklearn"}
_OF_AN_OPEN_OBJECT = sorted(
    wire.ABILITIES | {f"__{n}__" for n in "eq ge gt hash le lt repr str".split()}
)
_LENT = msgspec.msgpack.Decoder(wire.Lent)


class PassesForAFunction:
    """A child gets a function in its place, and whoever lent it answers the calls."""

    __name__: str


class Exchange:
    def __init__(self, user: handles.User | None, can_import: Callable[[str], bool]) -> None:
        """`can_import` says which packages the child has too."""
        self._user: Any = user
        self._can_import = can_import
        self._ours = wire.Loans()
        self._usable: set[int] = set()
        """The identities of what the child may ask to have called here."""
        self._theirs: dict[int, Any] = {}
        self.encoder = msgspec.msgpack.Encoder(enc_hook=self._encode)
        self.decoder = msgspec.msgpack.Decoder(wire.Reply, ext_hook=self._decode)

    @property
    def has_handles(self) -> bool:
        return bool(self._theirs)

    def permits(self, operation: str, thing: Any, name: str) -> bool:
        """A function can only be called. An instance of a class of the test's own, or of an aid's,
        also has its public attributes and special methods."""
        if id(thing) not in self._usable:
            return False
        if operation in ("getattr", "setattr"):
            is_permitted = _is_open(thing) and not name.startswith("_")
        else:
            is_permitted = operation == "special" and name in _abilities(thing)
        if not is_permitted and not is_handle(thing):
            self._user.doubt("passes in a function, and the answer does more than call it")
        return is_permitted

    def _encode(self, kept: Kept) -> Ext:
        thing = kept.thing
        if is_handle(thing) and self._theirs.get(own := thing.__remote__.number) is thing:
            return wire.ext(wire.YOURS, own)
        number, name = self._ours.lend(thing), kept.name
        if name and self._can_import(name):
            return wire.ext(wire.NAMED, (number, name))
        self._usable.add(id(thing))
        abilities = _abilities(thing)
        if not (abilities or _is_open(thing) or is_handle(thing) or type(thing) is object):
            self._user.doubt("passes in an object of a library's")
        described = (
            [getattr(thing, each) for each in ("__name__", "__doc__")]
            if _is_function(thing)
            else None
        )
        return wire.ext(wire.MINE, (number, described, abilities))

    def _decode(self, code: int, payload: memoryview) -> Kept:
        if code == wire.YOURS:
            return Kept(self._ours.things[msgspec.msgpack.decode(payload, type=int)])
        if code != wire.MINE or len(self._theirs) > limits.HANDLES:
            raise ValueError
        lent = _LENT.decode(payload)
        kind = self._mirror(lent.kind)
        if lent.number not in self._theirs:
            self._theirs[lent.number] = handles.instance(kind, lent.number)
        return Kept(self._theirs[lent.number])

    def _mirror(self, kind: wire.Kind | int) -> type:
        if not isinstance(kind, int):
            if len(self._theirs) > limits.HANDLES or not set(kind.abilities) <= wire.ABILITIES:
                raise ValueError
            bases = [*map(self._mirror, kind.bases)] or [handles.Handle]
            self._theirs[kind.number] = handles.mirror(
                kind, bases + _real_exception(kind), self._user
            )
        found = self._theirs[kind if isinstance(kind, int) else kind.number]
        if type(found) is not handles.Mirror:
            raise ValueError
        return found


def _is_function(thing: Any) -> bool:
    return issubclass(type(thing), (FunctionType, PassesForAFunction))


def _is_open(thing: Any) -> bool:
    kind = type(thing)
    return kind is SimpleNamespace or kind.__module__ == ("__main__" if is_handle(thing) else TEST)


def _abilities(thing: Any) -> list[str]:
    if _is_function(thing):
        return ["__call__"]
    if _is_open(thing):
        return [name for name in _OF_AN_OPEN_OBJECT if getattr(type(thing), name, None) is not None]
    return ["__call__"] * callable(thing) + ["__iter__", "__next__"] * isinstance(thing, Iterator)


def _real_exception(kind: wire.Kind) -> list[type]:
    """`except ValueError` goes by real descent."""
    module = (
        sys.modules.get(kind.module) if kind.module.partition(".")[0] in _WITH_EXCEPTIONS else None
    )
    real = vars(module).get(kind.name) if module else None
    is_safe = type(real) is type and issubclass(real, (Exception, SystemExit))
    return [real] if real and is_safe and not hasattr(real, "subgroup") else []
