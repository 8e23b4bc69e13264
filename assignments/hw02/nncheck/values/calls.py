"""Calling a student's function and reporting, as plain data, what it did."""

import linecache
import sys
import traceback
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from nncheck.values.departures import Departure, departure_behind
from nncheck.values.invocation import invocation_of
from nncheck.values.plain import pack_or_keep

MAX_QUOTE = 300
COUNTING_SLOWDOWN = 5
"""How many times longer a call may take while its lines are counted."""


@dataclass(frozen=True)
class Raised:
    """An exception, with the last line of the student's own code that it passed through."""

    kind: str
    message: str
    line: str = ""
    place: str = ""
    caller: str = ""
    """The first line of the student's that it passed through, if that is another."""
    function: str = ""
    """The one that `line` is in."""
    departure: Departure | None = None

    def __str__(self) -> str:
        summary = f"{self.kind}: {self.message}" if self.message else self.kind
        if not self.line:
            return summary
        text = f"{summary}\nIt happened {self.place or 'on this line'}:\n    {self.line}"
        return f"{text}\nwhich was reached from:\n    {self.caller}" if self.caller else text


class CallResult(NamedTuple):
    """One call. `value` and `changed_arguments` are packed."""

    value: Any = None
    raised: Raised | None = None
    changed_arguments: Any = None
    lines_run: int = 0
    deprecated: Raised | None = None
    """The first warning that a later version will refuse what the student's code does."""


@dataclass(frozen=True)
class Hint:
    text: str = ""
    mistake: str | None = None
    """The id of the catalogued mistake that it names."""
    idea: str = ""
    """The one sentence that names the cause, by which the class's report counts it."""


class Remote(ABC):
    """A function that lives in another process."""

    @abstractmethod
    def call(self, arguments: Any, count_lines: bool) -> CallResult: ...

    @abstractmethod
    def hint(self, subject: str, arguments: Any) -> Hint:
        """`arguments` are those of the failed call, or None if they are hidden."""


def call(
    function: Any, arguments: Any, *, count_lines: bool = False, heed_warnings: bool = False
) -> CallResult:
    """Call `function` on its own copy of `arguments`, a packed Invocation."""
    if issubclass(type(function), Remote):
        remote: Remote = function
        return remote.call(arguments, count_lines)
    invocation = copies = invocation_of(arguments)
    if count_lines:
        invocation = copies._replace(positional=tuple(map(_watched, copies.positional)))
    counter = _LineCounter()
    earlier_tracer = sys.gettrace()
    try:
        # Overflow warnings cost nothing, even in a notebook that turned warnings into errors.
        with np.errstate(all="ignore"), warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("ignore")
            for category in (DeprecationWarning, FutureWarning) if heed_warnings else ():
                warnings.filterwarnings("default", category=category, module="__main__")
            if count_lines:
                sys.settrace(counter.trace)
            try:
                value = invocation.on(function)
            finally:
                if count_lines:
                    sys.settrace(earlier_tracer)
    except (Exception, SystemExit) as error:
        return CallResult(raised=describe(error))
    after = pack_or_keep(copies[:2])
    # A copy of a set, for one, need not pack as the original did.
    is_same = after[1] == arguments[1][:2] or after == pack_or_keep(invocation_of(arguments)[:2])
    return CallResult(
        pack_or_keep(value),
        None,
        None if is_same else after,
        counter.lines,
        _describe_warning(warned[0]) if warned else None,
    )


class _Watched(np.ndarray[Any, Any]):
    """`map` runs no line of Python between one row and the next, so this supplies one."""

    def __iter__(self) -> Iterator[Any]:
        for position in range(len(self)):
            yield self[position]


def _watched(value: Any) -> Any:
    return value.view(_Watched) if type(value) is np.ndarray and value.ndim else value


class _LineCounter:
    lines = 0

    def trace(self, frame: FrameType, event: str, argument: Any) -> Callable[..., Any]:
        self.lines += 1
        return self.trace


def describe(error: BaseException) -> Raised:
    line = place = first = function = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") == "__main__":
            filename = frame.f_code.co_filename
            line = linecache.getline(filename, number or 0).strip()
            first, function = first or line, frame.f_code.co_name
            if filename.startswith("<cell "):
                place = f"in {filename.strip('<>')}, line {number}"
    caller = quote(first) if first != line else ""
    message = str(error).strip()
    return Raised(
        type(error).__name__,
        quote(message),
        quote(line),
        place,
        caller,
        function,
        departure_behind(error),
    )


def _describe_warning(warning: warnings.WarningMessage) -> Raised:
    line = linecache.getline(warning.filename, warning.lineno).strip()
    return Raised(warning.category.__name__, quote(str(warning.message)), quote(line))


def quote(text: str, limit: int = MAX_QUOTE) -> str:
    """A student's text on one printable line of bounded length."""
    if not (shown := text[:limit]).isprintable():
        shown = "".join(c if c.isprintable() else " " for c in shown)
    return shown + ("..." if len(text) > limit else "")
