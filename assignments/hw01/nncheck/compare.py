"""The one comparator. It reports the earliest problem: raised, type, shape, not finite, value."""

from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncheck.values.calls import Raised, quote
from nncheck.values.plain import Opaque

RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-9
WHERE_NONE_COMES_FROM = (
    "None comes from a function that ends without `return`, or from a list's `append`, `insert` "
    "or `reverse`."
)
Numbers = NDArray[np.float64]


class Failure(AssertionError):
    """A failed case, in words meant for the student."""

    def __init__(
        self, cause: str, message: str, mistake: str | None = None, idea: str = ""
    ) -> None:
        super().__init__(message)
        self.cause = cause
        self.mistake = mistake
        self.idea = idea

    @classmethod
    def misspelt(cls, name: str, near: str) -> "Failure":
        advice = "The checks go by the exact name."
        return cls("unanswered", f"`{name}` has no answer, but there is a `{near}`. {advice}")

    @classmethod
    def is_none(cls, name: str) -> "Failure":
        return cls("unanswered", f"`{name}` is None. {WHERE_NONE_COMES_FROM}")

    @classmethod
    def stopped(cls, names: list[str], how: str, *, timed_out: bool) -> "Failure":
        message = f"{', '.join(f'`{name}`' for name in names)} {how}."
        if timed_out:
            return cls("timed_out", f"{message} Look for a loop that never ends.")
        return cls("raised", message)


@dataclass(frozen=True)
class Problem:
    cause: str
    text: str
    """Completes a sentence that starts with the call."""


def as_numbers(value: Any) -> Numbers | None:
    """An unpacked value as an array of real numbers, or None if it is not one."""
    try:
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(each, (Real, Decimal)) for each in array.flat):
            return array.astype(float)
    except (ValueError, OverflowError):
        return None
    return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None


def matches(got: Numbers, want: Numbers, within: float | None = None) -> NDArray[np.bool_]:
    """Entry by entry, for arrays of one shape."""
    return np.abs(got - want) <= tolerance(want, within)


def tolerance(want: Numbers, within: float | None) -> Numbers | float:
    return ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * np.abs(want) if within is None else within


def same(got: Numbers | None, want: Numbers | None, within: float | None = None) -> bool:
    """Equal in shape and value, where NaN and infinity count as one value."""
    if got is None or want is None or got.shape != want.shape:
        return False
    with np.errstate(all="ignore"):
        right = np.where(np.isfinite(want), matches(got, want, within), ~np.isfinite(got))
    return bool(right.all())


def raised_problem(raised: Raised) -> Problem:
    if raised.kind == "NotImplementedError":
        return Problem("unanswered", "has not been written yet.")
    return Problem("raised", f"raised {raised}")


def find_problem(
    value: Any, want: Numbers, within: float | None = None, *, reveal: bool = True
) -> Problem | None:
    """Without `reveal`, the text repeats nothing of `value`, which could spell out a secret."""
    got = as_numbers(value)
    if value is ...:
        return Problem("unanswered", "still gives `...`.")
    if got is None:
        gave = name_type(value) if reveal or value is None else "something that is not numbers"
        return Problem("type", f"gave {gave}, but should give {name_shape(want.shape)}.")
    if got.shape != want.shape:
        gave = name_shape(got.shape) if reveal else "the wrong shape"
        return Problem("shape", f"gave {gave}, but should give {name_shape(want.shape)}.")
    right = matches(got, want, within)
    if right.all():
        return None
    finite = np.isfinite(got)
    cause, fine = ("value", right) if finite.all() else ("not_finite", finite)
    if not reveal:
        return Problem(cause, "gave a wrong value." if finite.all() else "gave NaN or infinity.")
    index = tuple(int(i) for i in np.argwhere(~np.atleast_1d(fine))[0])[: got.ndim]
    position = f" at position {list(index)}" if index else ""
    return Problem(cause, f"gave {got[index]:.8g}{position}, but should give {want[index]:.8g}.")


def name_shape(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number, shape ()"


def name_type(value: Any) -> str:
    if value is None or value is ...:
        return "None" if value is None else "`...`"
    if isinstance(value, Opaque):
        return f"an object of type {quote(value.type_name)}"
    if isinstance(value, (list, tuple)):
        return f"a {type(value).__name__} whose items are not numbers or differ in shape"
    if isinstance(value, (np.ndarray, np.generic)):
        return f"{value.dtype} values"
    return f"an object of type {type(value).__name__}"


def name_argument(value: Any, reveal: bool) -> str:
    """Small arguments in full, and large or hidden ones by their shape."""
    if isinstance(value, (list, tuple)) and not all(np.isscalar(item) for item in value):
        return f"a list of {len(value)}"
    if callable(value):
        name = getattr(value, "__name__", "")
        return name if reveal and name.isidentifier() else "a function"
    array = as_numbers(value)
    if array is None and getattr(value, "shape", None):
        return f"shape {value.shape}"
    if array is None:
        return quote(repr(value), 60) if reveal else "..."
    if reveal and array.size <= 6:
        return repr(np.asarray(value).tolist())
    return f"shape {array.shape}" if array.ndim else "a number"
