"""What is plainly true of a wrong result, whatever the subject. Each function yields its
observations, the most telling first."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nncheck.compare import Numbers, as_numbers, matches, same


def in_one_result(got: Numbers, want: Numbers, reveal: bool) -> Iterator[str]:
    if got.shape != want.shape:
        if same(got.squeeze(), want.squeeze()):
            axis = "an extra" if got.ndim > want.ndim else "a missing"
            fault = "an axis out of place" if got.ndim == want.ndim else f"{axis} axis of length 1"
            yield f"The numbers are right, but there is {fault}."
        if same(got.T, want):
            yield "The numbers are right, but rows and columns are swapped."
        return
    if not np.isfinite(got).all():
        yield (
            "NaN and infinity come from steps such as inf / inf, 0 / 0 or the log of 0. Formulas "
            "that agree on paper can differ like this on a computer, above all far from zero."
        )
    right = matches(got, want)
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


def in_the_inputs(
    parameters: list[str], passing: list[tuple[Any, ...]], failing: list[tuple[Any, ...]]
) -> Iterator[str]:
    """What sets the calls that work apart from those that do not."""
    if not passing or not failing:
        return
    good, bad = (
        [list(_traits(parameters, each)) for each in calls] for calls in (passing, failing)
    )
    for these, others, verdict in ((bad, good, "goes wrong"), (good, bad, "works")):
        for trait in these[0]:
            if all(trait in each for each in these) and not any(trait in each for each in others):
                yield f"On the inputs tried, it {verdict} only when {trait}."


def _traits(parameters: list[str], arguments: tuple[Any, ...]) -> Iterator[str]:
    for name, argument in zip(parameters, arguments, strict=False):
        array = as_numbers(argument)
        if isinstance(argument, list):
            yield from (f"`{name}` has more than {n} items" for n in (3, 2) if len(argument) > n)
            yield f"`{name}` has {len(argument)} item{'s' * (len(argument) != 1)}"
        if array is None:
            continue
        if array.ndim == 2 and array.shape[0] == array.shape[1] > 1:
            yield f"`{name}` is square"
        if array.ndim == 2 and 1 in array.shape:
            yield f"`{name}` has a single {'row' if len(array) == 1 else 'column'}"
        if array.shape == (1,):
            yield f"`{name}` has a single entry"
        if np.abs(array).max(initial=0) > 100:
            yield f"`{name}` has values far from zero"
        if array.ndim == 1 and len(np.unique(array)) < len(array):
            yield f"`{name}` has a repeated value"
        if array.ndim > 1:
            yield f"`{name}` has more than one axis"
