"""The trusted end's account of the objects that it and one child have lent each other."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import msgspec
from msgspec.msgpack import Ext

from nncheck.values.kept import Kept, is_handle
from nnkit.model import limits
from nnkit.sandbox import handles, wire

_WITH_EXCEPTIONS = {*sys.stdlib_module_names, "numpy", "pandas", "scipy", "sklearn"}
_LENT = msgspec.msgpack.Decoder(wire.Lent)


class Exchange:
    def __init__(self, user: handles.User, can_import: Callable[[str], bool]) -> None:
        """`can_import` says which packages the child has too."""
        self._user, self._can_import = user, can_import
        self._ours = wire.Loans()
        self._usable: set[int] = set()
        """The identities of what the child may ask to have called here."""
        self._theirs: dict[int, Any] = {}
        self.encoder = msgspec.msgpack.Encoder(enc_hook=self._encode)
        self.decoder = msgspec.msgpack.Decoder(wire.Reply, ext_hook=self._decode)

    @property
    def has_handles(self) -> bool:
        return bool(self._theirs)

    def permits(self, operation: str, thing: Any, *arguments: Any) -> bool:
        """Calls. And on an instance that an aid has made, its public attributes."""
        if id(thing) not in self._usable or operation in ("call", "next"):
            return id(thing) in self._usable
        name = arguments[0] if arguments else None
        return (
            operation in ("getattr", "setattr")
            and issubclass(type(thing), handles.Handle)
            and type(thing).__module__ == "__main__"
            and type(name) is str
            and not name.startswith("_")
        )

    def _encode(self, kept: Kept) -> Ext:
        thing = kept.thing
        if is_handle(thing) and self._theirs.get(own := thing.__remote__.number) is thing:
            return wire.ext(wire.YOURS, own)
        number, name = self._ours.lend(thing), kept.name
        if name and self._can_import(name):
            return wire.ext(wire.NAMED, (number, name))
        self._usable.add(id(thing))
        flavour = (
            "function" if callable(thing) else "iterator" if isinstance(thing, Iterator) else ""
        )
        if not flavour and not is_handle(thing):
            self._user.doubt("passes in an object that is neither data nor a function")
        return wire.ext(wire.MINE, (number, flavour))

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


def _real_exception(kind: wire.Kind) -> list[type]:
    """`except ValueError` goes by real descent."""
    module = (
        sys.modules.get(kind.module) if kind.module.partition(".")[0] in _WITH_EXCEPTIONS else None
    )
    real = vars(module).get(kind.name) if module else None
    is_safe = type(real) is type and issubclass(real, (Exception, SystemExit))
    return [real] if real and is_safe and not hasattr(real, "subgroup") else []
