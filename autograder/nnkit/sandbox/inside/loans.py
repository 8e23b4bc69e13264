"""The child's account of the objects that it and the grader have lent each other."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.msgpack import Ext

from nncheck.values.kept import Kept, Named
from nnkit.sandbox import wire

Ask = Callable[..., Any]


class Borrowed:
    """Something of the grader's."""

    __is_handle__ = True
    __ask__: Ask

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.__ask__("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self.__ask__("setattr", self, name, value)


class BorrowedFunction(Borrowed):
    __name__ = "function"

    def __call__(self, /, *positional: Any, **keywords: Any) -> Any:
        return self.__ask__("call", self, *positional, **keywords)


class BorrowedIterator(Borrowed):
    def __iter__(self) -> "BorrowedIterator":
        return self

    def __next__(self) -> Any:
        return self.__ask__("next", self)


_FLAVOURS = {"function": BorrowedFunction, "iterator": BorrowedIterator, "": Borrowed}


class Loans:
    def __init__(self, ask: Ask) -> None:
        self._ask, self._ours = ask, wire.Loans()
        self._described: set[int] = set()
        self._theirs: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        """Of the grader's things, by the identity of what stands for each here."""
        self.encoder = msgspec.msgpack.Encoder(enc_hook=self._encode)
        self.decoder = msgspec.msgpack.Decoder(wire.Request, ext_hook=self._decode)

    def _encode(self, kept: Kept) -> Ext:
        thing = kept.thing
        if id(thing) in self._numbers:
            return wire.ext(wire.YOURS, self._numbers[id(thing)])
        kind = thing if issubclass(type(thing), type) and thing is not object else type(thing)
        return wire.ext(wire.MINE, wire.Lent(self._ours.lend(thing), self._kind(kind)))

    def _kind(self, kind: type) -> wire.Kind | int:
        if (number := self._ours.lend(kind)) in self._described:
            return number
        self._described.add(number)
        return wire.Kind(
            number,
            str(kind.__module__)[:200],
            kind.__qualname__[:200],
            [name for name, member in vars(kind).items() if name in wire.ABILITIES and member],
            [self._kind(each) for each in kind.__bases__ if each is not object],
        )

    def _decode(self, code: int, payload: memoryview) -> Kept:
        if code == wire.YOURS:
            return Kept(self._ours.things[msgspec.msgpack.decode(payload)])
        number, detail = msgspec.msgpack.decode(payload)
        if number not in self._theirs:
            thing = Named(detail).thing if code == wire.NAMED else _FLAVOURS[detail]()
            if code == wire.MINE:
                vars(thing).update(__ask__=self._ask)
            self._theirs[number], self._numbers[id(thing)] = thing, number
        return Kept(self._theirs[number])
