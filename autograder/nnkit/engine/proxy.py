"""One test case's use of a notebook's objects, made to look as if there were no wall between them."""

import builtins
import random
import sys
from collections import deque
from typing import Any, Protocol

import numpy as np

from nncheck.values.calls import Raised
from nncheck.values.kept import Kept, is_handle
from nncheck.values.plain import pack, pack_or_keep, unpack
from nnkit.model import limits
from nnkit.sandbox import wire
from nnkit.sandbox.child import Abandoned, Stopped
from nnkit.sandbox.write_back import write_back

_COPIES_WATCHED = 8
_PATCHABLE = {name: getattr(builtins, name) for name in ("input", "open", "print")}
ONLY_LOOKING = ("lookup", "names", "print options")


class Run(Protocol):
    @property
    def received_bytes(self) -> int: ...

    def use(self, use: wire.Use, seconds: float, *, exposes: bool) -> wire.Used: ...

    def stop(self, how: str, *, timed_out: bool = False) -> Stopped: ...


class Proxy:
    def __init__(self, run: Run, seconds: float, *, hidden: bool = False) -> None:
        self._run, self._seconds, self._hidden = run, seconds, hidden
        self._stopped: Stopped | Abandoned | None = None
        self._uses, self._first_byte = 0, run.received_bytes
        self.has_acted = False
        """Whether it has done more than look names up."""
        self._errors: list[tuple[BaseException, Raised]] = []
        self._copies: deque[list[Any]] = deque(maxlen=_COPIES_WATCHED)
        """Each with its original and its last packed form, to notice if the test changes it."""
        self._patched = dict(_PATCHABLE)
        self._randomness: Any = None

    def share_randomness(self) -> None:
        """From now on, the notebook's code draws on from wherever the test seeds or draws."""
        self._randomness = _random_state()

    def use(self, operation: str, /, *positional: Any, **keywords: Any) -> Any:
        if operation in ONLY_LOOKING:
            return self._use(operation, *positional)
        self.has_acted = True
        self._pass_changes_on()
        if self._randomness is None:
            return self._use(operation, *positional, **keywords)
        if (state := _random_state()) != self._randomness:
            self._use("set random state", *unpack(state))
        mark = self._use("random mark")
        try:
            return self._use(operation, *positional, **keywords)
        finally:
            # The child's own state is not taken over: with it, it could choose the test's inputs.
            if self._use("random mark") != mark:
                _ = np.random.random(), random.random()
            self._randomness = _random_state()

    def finish(self) -> None:
        """Raises Stopped if the child was lost, even where the test has caught that."""
        if self._stopped:
            raise self._stopped
        self._pass_changes_on()

    def raised_behind(self, error: BaseException | None) -> Raised | None:
        """If it came from the notebook's code."""
        return next((raised for each, raised in self._errors if each is error), None)

    def _use(self, operation: str, /, *positional: Any, **keywords: Any) -> Any:
        used = self._ask(wire.Use(operation, pack((positional, keywords))))
        result = used.result
        sys.stdout.write(used.printed)
        if result.raised:
            error = used.error.thing
            self._errors[:] = [*self._errors[-3:], (error, result.raised)]
            raise error
        if result.changed_arguments is not None:
            write_back((positional, keywords), unpack(result.changed_arguments, live=True))
        if operation not in ONLY_LOOKING and 0 <= used.same_as < len(positional):
            return positional[used.same_as]
        value = unpack(result.value, live=True)
        if isinstance(used.original, Kept) and not is_handle(value):
            self._copies.append([value, used.original.thing, result.value])
        return value

    def _ask(self, use: wire.Use) -> wire.Used:
        self._uses += 1
        if self._stopped:
            raise self._stopped
        try:
            is_too_much = self._run.received_bytes - self._first_byte > limits.BYTES_PER_CASE
            if self._uses > limits.USES_PER_CASE or is_too_much:
                raise self._run.stop("went on giving results without end", timed_out=True)
            exposes = self._hidden and use.operation not in ONLY_LOOKING
            used = self._run.use(use, self._seconds, exposes=exposes)
            error = used.error.thing if isinstance(used.error, Kept) else None
            if used.result.raised and not issubclass(type(error), (Exception, SystemExit)):
                raise self._run.stop("interfered with the grader")
        except (Stopped, Abandoned) as stopped:
            self._stopped = stopped
            raise
        return used

    def _pass_changes_on(self) -> None:
        """What the test has done to its copies of the notebook's data, and to Python's built-ins."""
        for watched in list(self._copies):
            copy, original, before = watched
            if (now := pack_or_keep(copy)) != before:
                watched[2] = now
                # A copy of a set, for one, need not pack as the original did.
                if now != pack_or_keep(unpack(before, live=True)):
                    self._use("write back", original, copy)
        for name, own in _PATCHABLE.items():
            if (function := getattr(builtins, name)) is not self._patched[name]:
                self._patched[name] = function
                self._use("replace builtin", name, None if function is own else function)


def _random_state() -> Any:
    return pack((np.random.get_state(), random.getstate()))
