"""Doing what a child asks of something that it was lent: an aid, or a test's own function.

What is meant for another child goes on as it came, packed.
"""

from nncheck.values.calls import CallResult, Raised
from nncheck.values.kept import Kept, is_handle
from nnkit.engine.aids import Aid
from nnkit.sandbox import wire
from nnkit.sandbox.child import Child, Stopped

# Python's own protocols go by these. Any other error's words may quote the reference's source.
_PASSED_ON = ("AttributeError", "IndexError", "KeyError", "LookupError", "StopIteration")


def serve(request: wire.Borrow, child: Child, seconds: float) -> CallResult:
    """Another child has `seconds` for it."""
    match request.kept, request.arguments:
        case Kept(thing=thing), ["tuple", [["tuple", _], ["dict", _]]]:
            pass
        case _:
            raise child.stop("interfered with the grader")
    if not child.exchange.permits(request.operation, thing, request.name):
        return _error(
            "AttributeError", "that cannot be asked of something that a test has passed in"
        )
    try:
        if type(thing) is Aid:
            result = thing.call(request.arguments, seconds)
            if result.raised:
                result = _refusal(f"`{thing.__name__}`", result.raised)
        elif is_handle(thing):
            result = thing.__remote__.user.relay(request, seconds)
            if result.raised and result.raised.kind not in _PASSED_ON:
                result = _refusal("answer", result.raised)
        else:
            result = request.perform()
    except Stopped:
        result = _refusal("answer")
    if not child.alive:
        raise child.stop("was stopped while a test's function ran")
    return _error(result.raised.kind, result.raised.message) if result.raised else result


def _refusal(subject: str, raised: Raised | None = None) -> CallResult:
    kind = f" ({raised.kind})" if raised else ""
    return _error("ValueError", f"a right {subject} cannot take these arguments{kind}")


def _error(kind: str, message: str) -> CallResult:
    return CallResult(raised=Raised(kind, message))
