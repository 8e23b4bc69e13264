"""Comparing results that are more than one array: tuples, dicts, text and tables."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from nncheck.compare import Numbers, Problem, as_numbers, find_problem, name_type
from nncheck.values.calls import quote

Way = tuple[Any, ...]
"""The keys and positions that lead to one piece of a result."""


def pieces(want: Any, way: Way = ()) -> Iterator[tuple[Way, Numbers]]:
    """Those that are numbers."""
    for key, part in _parts(want) or ():
        yield from pieces(part, (*way, key))
    if _parts(want) is None and (numbers := as_numbers(want)) is not None:
        yield way, numbers


def one_array(want: Any) -> Numbers | None:
    """If it is compared as one array of finite numbers."""
    numbers = None if _parts(want) is not None or _is_exact(want) else as_numbers(want)
    return numbers if numbers is not None and np.isfinite(numbers).all() else None


def first_problem(
    got: Any, want: Any, within: float | None, *, reveal: bool, way: Way = ()
) -> tuple[Way, Problem] | None:
    parts = _parts(want)
    if parts is None or got is ...:
        problem = _in_a_piece(got, want, within, reveal)
        return (way, problem) if problem else None
    if problem := _in_the_layout(got, want, reveal):
        return way, problem
    found = (
        first_problem(_part(got, key), part, within, reveal=reveal, way=(*way, key))
        for key, part in parts
    )
    return next(filter(None, found), None)


def _is_table(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return bool(pandas and isinstance(value, (pandas.DataFrame, pandas.Series)))


def _parts(want: Any) -> list[tuple[Any, Any]] | None:
    """None for what is compared whole."""
    if isinstance(want, dict) or _is_table(want):
        return list(want.items())
    if isinstance(want, np.ndarray):
        return list(enumerate(want)) if want.ndim and as_numbers(want) is None else None
    if not isinstance(want, (list, tuple)):
        return None
    is_several = isinstance(want, tuple) and any(isinstance(each, np.ndarray) for each in want)
    is_one_array = as_numbers(want) is not None and not any(map(_is_exact, want))
    return list(enumerate(want)) if is_several or not is_one_array else None


def _part(got: Any, key: Any) -> Any:
    return got.loc[key] if _is_table(got) and got.ndim == 1 else got[key]


def _in_the_layout(got: Any, want: Any, reveal: bool) -> Problem | None:
    if isinstance(want, dict) or _is_table(want):
        wanted = f"a {type(want).__name__}"
        is_of_the_kind = isinstance(got, dict if isinstance(want, dict) else type(want))
    else:
        wanted = f"{len(want)} things"
        is_of_the_kind = isinstance(got, (list, tuple)) or np.ndim(got) > 0
    if not is_of_the_kind:
        gave = name_type(got) if reveal or got is None else "something else"
        return Problem("type", f"gave {gave}, but should give {wanted}.")
    if isinstance(want, dict):
        labels = [("keys", sorted(got, key=repr), sorted(want, key=repr))]
    elif _is_table(want):
        names = ("row labels", "columns")
        labels = [
            (n, list(a), list(b)) for n, a, b in zip(names, got.axes, want.axes, strict=False)
        ]
    else:
        count = f"{len(got)} thing{'s' * (len(got) != 1)}" if reveal else "another number of things"
        return (
            Problem("shape", f"gave {count}, but should give {wanted}.")
            if len(got) != len(want)
            else None
        )
    for what, ours, theirs in labels:
        if ours != theirs:
            shown = f"the {what} {_short(ours)}, but should give {_short(theirs)}"
            return Problem("shape", f"gave {shown if reveal else f'the wrong {what}'}.")
    return None


def _in_a_piece(got: Any, want: Any, within: float | None, reveal: bool) -> Problem | None:
    numbers = one_array(want)
    if got is ... or numbers is not None:
        return find_problem(
            got, np.zeros(()) if numbers is None else numbers, within, reveal=reveal
        )
    if _are_equal(got, want):
        return None
    if not reveal:
        return Problem("value", "gave a wrong value.")
    return Problem("value", f"gave {_short(got)}, but should give {_short(want)}.")


def _is_exact(value: Any) -> bool:
    """A whole number too large for a float is meant to its last digit."""
    return type(value) is int and abs(value) > 2**53


def _are_equal(got: Any, want: Any) -> bool:
    ours, theirs = as_numbers(got), as_numbers(want)
    if ours is not None and theirs is not None and not _is_exact(want):
        return ours.shape == theirs.shape and bool(np.isclose(ours, theirs, 1e-6, 1e-9, True).all())
    # A missing value, such as pandas's NA, is not even equal to itself.
    return got is want or (type(equal := got == want) in (bool, np.bool_) and bool(equal))


def _short(value: Any) -> str:
    try:
        return quote(repr(value.item() if isinstance(value, np.generic) else value), 120)
    except ValueError:
        return "a number with thousands of digits"
