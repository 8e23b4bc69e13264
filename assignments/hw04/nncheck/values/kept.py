"""What is not data stays where it is, and packed values only point to it."""

import importlib
import sys
import types
from functools import cached_property
from typing import Any

import numpy as np

_UNNAMED_TYPES = {each: name for name, each in vars(types).items() if isinstance(each, type)}


class Kept:
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kept) and other.thing is self.thing

    def __repr__(self) -> str:
        return "Kept"

    def __deepcopy__(self, memo: object) -> "Kept":
        return self

    @property
    def name(self) -> str | None:
        """`module:name`, for a function or a class that any process can import."""
        thing = self.thing
        if is_handle(thing) or not callable(thing):
            return None
        if type(thing) is type and thing in _UNNAMED_TYPES:
            return f"types:{_UNNAMED_TYPES[thing]}"
        module = "numpy" if isinstance(thing, np.ufunc) else getattr(thing, "__module__", None)
        name = getattr(thing, "__name__", "")
        is_there = getattr(sys.modules.get(module or ""), name, None) is thing
        return f"{module}:{name}" if is_there and module != "__main__" else None


class Named(Kept):
    """Imported when it is first used. Only the course's own files and the grader may name one."""

    def __init__(self, name: str) -> None:
        self._name = name

    @cached_property
    def thing(self) -> Any:
        module, _, name = self._name.partition(":")
        return getattr(importlib.import_module(module), name)

    @property
    def name(self) -> str:
        return self._name

    def __reduce__(self) -> tuple[Any, ...]:
        return Named, (self._name,)


def is_handle(value: Any) -> bool:
    """Whether it stands for an object in another process."""
    return hasattr(type(value), "__is_handle__")
