"""The child's account of the objects that it and the grader have lent each other."""

import contextlib
from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
import numpy as np
from msgspec.msgpack import Ext

from nncheck.values.kept import Kept, Named
from nnkit.sandbox import wire

Ask = Callable[..., Any]
_ARRAYS_WATCHED = 64


def _borrowed_function(ask: Ask, name: str, description: str | None) -> Any:
    def function(*positional: Any, **keywords: Any) -> Any:
        return ask("special", function, "__call__", *positional, **keywords)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = description
    return function


class Loans:
    def __init__(self, ask: Ask) -> None:
        self._ask_grader, self._ours = ask, wire.Loans()
        self._arrays: dict[tuple[int, str], tuple[Any, Any, bytes]] = {}
        """Each copy of an attribute, with its owner and its last contents, to notice a change."""
        self._described: set[int] = set()
        self._theirs: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        """Of the grader's things, by the identity of what stands for each here."""
        self._class_with = cache(self._borrowed_class)
        self.encoder = msgspec.msgpack.Encoder(enc_hook=self._encode)
        self.decoder = msgspec.msgpack.Decoder(wire.Request, ext_hook=self._decode)

    def pass_changes_on(self) -> None:
        """An attribute that is changed in place must change where its owner is."""
        for key, (owner, array, contents) in list(self._arrays.items()):
            if array.tobytes() != contents:
                self._arrays[key] = owner, array, array.tobytes()
                # A property that cannot be set has given a copy anyway.
                with contextlib.suppress(AttributeError):
                    self._ask_grader("setattr", owner, key[1], array)

    def _ask(self, operation: str, /, *positional: Any, **keywords: Any) -> Any:
        self.pass_changes_on()
        return self._ask_grader(operation, *positional, **keywords)

    def _borrowed_class(self, *abilities: str) -> type:
        def attribute(owner: Any, name: str) -> Any:
            if name.startswith("_"):
                raise AttributeError(name)
            return self._watched(owner, name, self._ask("getattr", owner, name))

        def assign(owner: Any, name: str, value: Any) -> None:
            self._arrays.pop((id(owner), name), None)
            self._ask("setattr", owner, name, value)
            self._watched(owner, name, value)

        def special(name: str) -> Ask:
            return lambda owner, /, *positional, **keywords: self._ask(
                "special", owner, name, *positional, **keywords
            )

        members = {name: special(name) for name in abilities} | {
            "__is_handle__": True,
            "__getattr__": attribute,
            "__setattr__": assign,
        }
        return type("Borrowed", (), members)

    def _watched(self, owner: Any, name: str, value: Any) -> Any:
        """The same array as last time, for as long as the attribute is unchanged."""
        _, held, _ = self._arrays.pop((id(owner), name), (None, None, None))
        if type(value) is np.ndarray:
            value = held if held is not None and np.array_equal(held, value) else value
            self._arrays[id(owner), name] = owner, value, value.tobytes()
            if len(self._arrays) > _ARRAYS_WATCHED:
                del self._arrays[next(iter(self._arrays))]
        return value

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
        number, *details = msgspec.msgpack.decode(payload)
        if number not in self._theirs:
            if code == wire.NAMED:
                thing = Named(*details).thing
            elif details[0]:
                thing = _borrowed_function(self._ask, *details[0])
            else:
                thing = self._class_with(*details[1])()
            self._theirs[number], self._numbers[id(thing)] = thing, number
        return Kept(self._theirs[number])
