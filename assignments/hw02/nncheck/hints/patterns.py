"""What is plainly true of a wrong result, whatever the subject. Each function yields its
observations, the most telling first."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from nncheck.compare import Numbers, as_numbers, matches, same

Calls = list[tuple[Any, ...]]
Traits = Callable[[list[str], tuple[Any, ...]], Iterator[str]]


def in_one_result(
    got: Numbers, want: Numbers, reveal: bool, within: float | None = None
) -> Iterator[str]:
    if got.shape != want.shape:
        if same(got.squeeze(), want.squeeze(), within):
            axis = "an extra" if got.ndim > want.ndim else "a missing"
            fault = "an axis out of place" if got.ndim == want.ndim else f"{axis} axis of length 1"
            yield f"The numbers are right, but there is {fault}."
        if same(got.T, want, within):
            yield "The numbers are right, but rows and columns are swapped."
        return
    if not np.isfinite(got).all():
        yield (
            "NaN and infinity come from steps such as inf / inf, 0 / 0 or the log of 0. Formulas "
            "that agree on paper can differ like this on a computer, above all far from zero."
        )
    right = matches(got, want, within)
    whole = same(want, np.round(want))
    if not whole and any(np.array_equal(got, np.round(want, places)) for places in range(1, 10)):
        yield "These are the right numbers rounded. Return them as they are."
    if not whole and np.abs(got - want).max() < 2e-3:
        yield "It is close but not equal. Look for rounding, clipping or an approximate constant."
    if got.size == 1:
        return
    part = "row" if got.ndim > 1 else "entry"
    if len(got) > 2 and (got == got[0]).all() and not whole:
        yield f"Every {part} of the result is the same, although they should differ."
    if same(np.sort(got, axis=None), np.sort(want, axis=None)):
        yield "The same numbers are there, but in other positions."
    if not whole and np.ptp(got - want) < 1e-7:
        amount = f", {(got - want).flat[0]:.4g}" * reveal
        yield f"Every entry is off by the same amount{amount}."
    if not whole and np.ptp(got / want) < 1e-6:
        factor = f"{(got / want).flat[0]:.4g} times" if reveal else "the same multiple of"
        yield f"Every entry is {factor} what it should be."
    rows = np.array([row.all() for row in right])
    for place, odd_one in (("first", rows[0] != rows[1:]), ("last", rows[-1] != rows[:-1])):
        if len(rows) > 1 and odd_one.all() and not (whole and got.ndim == 1):
            is_right = rows[0 if place == "first" else -1]
            yield f"Only the {place} {part} is {'right' if is_right else 'wrong'}."


def in_the_inputs(parameters: list[str], passing: Calls, failing: Calls) -> Iterator[str]:
    """What sets the calls that work apart from those that do not."""
    if not passing or not failing:
        return

    def apart(these: Calls, others: Calls, traits: Traits) -> list[str]:
        here, there = ([list(traits(parameters, c)) for c in calls] for calls in (these, others))
        elsewhere = {trait for each in there for trait in each}
        return [t for t in here[0] if t not in elsewhere and all(t in each for each in here)][:1]

    # Where a size and a value both set the failures apart, either may be the cause.
    if wrong := apart(failing, passing, _values) + apart(failing, passing, _sizes):
        yield f"On the inputs tried, it goes wrong only when {' and '.join(wrong)}."
    for size in apart(passing, failing, _sizes):
        yield f"On the inputs tried, it works only when {size}."


def _sizes(parameters: list[str], arguments: tuple[Any, ...]) -> Iterator[str]:
    for name, argument in zip(parameters, arguments, strict=False):
        shape: tuple[int, ...] = getattr(argument, "shape", ())
        if isinstance(argument, list) or len(shape) == 1:
            yield from (f"`{name}` has more than {n} items" for n in (8, 3, 2) if len(argument) > n)
            yield f"`{name}` has {len(argument)} item{'s' * (len(argument) != 1)}"
        if len(shape) == 2 and shape[0] == shape[1] > 1:
            yield f"`{name}` is square"
        if len(shape) == 2 and 1 in shape:
            yield f"`{name}` has a single {'row' if shape[0] == 1 else 'column'}"
        if len(shape) > 1:
            yield f"`{name}` has more than one axis"


def _values(parameters: list[str], arguments: tuple[Any, ...]) -> Iterator[str]:
    for name, array in zip(parameters, map(as_numbers, arguments), strict=False):
        if array is not None and np.abs(array).max(initial=0) > 100:
            yield f"`{name}` has values far from zero"
        if array is not None and array.ndim == 1 and len(np.unique(array)) < len(array):
            yield f"`{name}` has a repeated value"
