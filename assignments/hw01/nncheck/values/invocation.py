"""One use of an answer, whole: so that it can be sent ahead, stored, or tried on an edited copy."""

import dis
import sys
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any, NamedTuple

from nncheck.values.plain import pack, unpack

_IDLE = {"RESUME", "NOP", "POP_TOP", "RETURN_VALUE", "STORE_FAST"}
_CONSTANTS = {"LOAD_CONST", "RETURN_CONST"}
Step = tuple[str, tuple[Any, ...], dict[str, Any]]
"""A method's name and its arguments."""


class Invocation(NamedTuple):
    positional: tuple[Any, ...]
    keywords: dict[str, Any]
    method: str = ""
    """If the answer is a class."""
    history: Sequence[Step] = ()
    """How the instance is made, and what is done with it before this."""
    attribute: str = ""
    """The instance's, to give in place of the result."""
    part: tuple[Any, ...] = ()
    """The way to one piece of a nested result."""
    helper: Callable[..., Any] | None = None
    """Is called in the answer's place, with the answer as its first argument."""

    def packed(self) -> Any:
        return pack(tuple(self) if self.method or self.part or self.helper else self[:2])

    def on(self, answer: Any) -> Any:
        return piece_of(self.whole(answer), self.part)

    def whole(self, answer: Any) -> Any:
        if self.helper:
            notebook = vars(sys.modules["__main__"])
            needed = {name: notebook.get(name) for name in needed_by(self.helper)}
            value = self.helper(answer, *self.positional, **self.keywords, **needed)
        elif not self.method:
            value = answer(*self.positional, **self.keywords)
        else:
            (_, positional, keywords), *steps = [*self.history, (self.method, *self[:2])]
            value = instance = answer(*positional, **keywords)
            for name, positional, keywords in steps:
                if does_nothing(getattr(answer, name, None)):
                    raise NotImplementedError
                value = getattr(instance, name)(*positional, **keywords)
            if self.attribute:
                value = getattr(instance, self.attribute)
        return value


def piece_of(value: Any, part: tuple[Any, ...]) -> Any:
    for key in part:
        value = value[key]
    return value


def needed_by(helper: Callable[..., Any] | None) -> list[str]:
    """Its keyword-only parameters, which are names in the notebook."""
    if not helper:
        return []
    code = helper.__code__
    return list(code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount])


def invocation_of(packed: Any) -> Invocation:
    return Invocation(*unpack(packed, live=True))


def call_and_part(packed: Any) -> tuple[list[Any], tuple[Any, ...]]:
    """Its other fields stay packed, since they are only for telling one call from another."""
    fields, at = list(packed[1]), Invocation._fields.index("part")
    return fields, unpack(fields.pop(at)) if len(fields) > at else ()


def does_nothing(function: Any) -> bool:
    return (
        type(function) is FunctionType
        and not function.__code__.co_names
        and all(
            step.opname in _IDLE or (step.opname in _CONSTANTS and step.argval in (None, ...))
            for step in dis.get_instructions(function)
        )
    )
