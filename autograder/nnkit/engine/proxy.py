"""A student's function as a test case sees it: callable here, but running behind the wall."""

import builtins
import contextlib
from typing import Any, Protocol

import numpy as np

from nncheck.values.calls import CallResult, Hint, Raised, Remote
from nncheck.values.plain import pack, unpack
from nnkit.sandbox import wire


class StudentError(Exception):
    """Mixed into an exception that an answer raised, so that it is never taken for the grader's."""

    raised: Raised


class Caller(Protocol):
    def call(self, call: wire.Call) -> CallResult: ...

    def hint(self, name: str, arguments: Any) -> Hint: ...


class RemoteFunction(Remote):
    def __init__(self, caller: Caller, name: str) -> None:
        self._caller, self._name = caller, name

    def call(self, arguments: Any, count_lines: bool) -> CallResult:
        return self._caller.call(wire.Call(self._name, arguments, count_lines))

    def hint(self, arguments: Any) -> Hint:
        return self._caller.hint(self._name, arguments)

    def __call__(self, *positional: Any, **keywords: Any) -> Any:
        """For plain Otter tests, which call an answer and assert on what happens."""
        result = self.call(pack((positional, keywords)), count_lines=False)
        if result.raised:
            raise _rebuild(result.raised)
        if result.changed_arguments is not None:
            _write_back((positional, keywords), unpack(result.changed_arguments))
        return unpack(result.value)


def _rebuild(raised: Raised) -> StudentError:
    """An exception of the same built-in type, so that a test can expect a ValueError."""
    error = StudentError(raised.message)
    base = getattr(builtins, raised.kind, None)
    if isinstance(base, type) and issubclass(base, Exception):
        # A few built-in exceptions need more than a message.
        with contextlib.suppress(TypeError):
            error = type(raised.kind, (StudentError, base), {})(raised.message)
    error.raised = raised
    return error


def _write_back(original: Any, changed: Any) -> None:
    """Repeat on the test's own objects what the answer did to its copies."""
    if type(original) is not type(changed):
        return
    if isinstance(original, np.ndarray) and original.size == changed.size:
        original.flat[:] = changed.ravel()
        if original.shape != changed.shape and original.flags.owndata:
            original.resize(changed.shape, refcheck=False)
    elif isinstance(original, (list, tuple)):
        for old, new in zip(original, changed, strict=False):
            _write_back(old, new)
        if isinstance(original, list):
            original[:] = changed
    elif isinstance(original, dict):
        for key in original.keys() & changed.keys():
            _write_back(original[key], changed[key])
        original.clear()
        original.update(changed)
