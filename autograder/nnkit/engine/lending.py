"""Doing what a child asks of something that it was lent: an aid, or a test's own function."""

from collections.abc import Callable
from typing import Any

from nncheck.values.calls import CallResult, Raised, call
from nncheck.values.kept import is_handle
from nnkit.sandbox import wire
from nnkit.sandbox.child import Child, Stopped

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "special": lambda thing, name, /, *rest, **keywords: getattr(type(thing), name)(
        thing, *rest, **keywords
    ),
    "getattr": getattr,
    "setattr": setattr,
}


def serve(use: wire.Use, child: Child) -> CallResult:
    def perform(thing: Any, /, *positional: Any, **keywords: Any) -> Any:
        if not child.exchange.permits(use.operation, thing, *positional):
            raise AttributeError("that cannot be asked of something that a test has passed in")
        try:
            return _OPERATIONS[use.operation](thing, *positional, **keywords)
        except Exception as error:
            if is_handle(thing) and not isinstance(
                error, (AttributeError, LookupError, StopIteration)
            ):
                kind = type(error).__name__
                raise ValueError(f"a right answer cannot take these arguments ({kind})") from None
            raise

    match use.arguments:
        case ["tuple", [["tuple", _], ["dict", _]]]:
            pass
        case _:
            raise child.stop("interfered with the grader")
    try:
        result = call(perform, use.arguments)
    except Stopped:
        # Unless it was the reference that stopped.
        if not child.alive:
            raise
        result = CallResult(
            raised=Raised("ValueError", "a right answer cannot take these arguments")
        )
    if not child.alive:
        raise Stopped("was stopped while a test's function ran")
    return (
        CallResult(raised=Raised(result.raised.kind, result.raised.message))
        if result.raised
        else result
    )
