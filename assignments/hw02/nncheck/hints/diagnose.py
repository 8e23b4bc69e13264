"""Turning a failed call into a hint. Hints change the wording, never the points."""

import contextlib
import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from nncheck.compare import Numbers, as_numbers, same
from nncheck.guide import AnswerGuide, KnownMistake
from nncheck.hints import patterns
from nncheck.values.calls import CallResult, Raised, Remote, call
from nncheck.values.inspection import remarks
from nncheck.values.plain import pack, unpack

Outputs = list[Numbers | None]

_ERROR_ADVICE = {
    "truth value of an array": "`if`, `and`, `or`, `min` and `max` need one True or False, but an "
    "array holds many. NumPy has operations that decide entry by entry.",
    "can be converted to Python scalars": "That operation takes one number, and was given an "
    "array. The `math` functions, `float` and `int` are like that; NumPy's take whole arrays.",
    "^OverflowError": "Far from zero, `math.exp` and `**` on plain numbers give up, where `np.exp` "
    "carries on.",
    "mismatch in its core dimension|not aligned": "In a matrix product, the last axis on the left "
    "must be as long as the first axis on the right. Write down both shapes.",
    "could not be broadcast": "`*` and `+` pair entries one by one, so the shapes have to line "
    "up. Write down the shape of each side.",
    "required positional argument|positional arguments? but": "The checks pass exactly the "
    "arguments in the handout's `def` line, in that order.",
    "^IndexError": "Positions count from 0. Check which axis is meant, and that no "
    "size is fixed in the code.",
    "'NoneType'|'ellipsis'": "Something here is still None or `...`: perhaps a function that is "
    "not written yet, or that has no `return`.",
    "Cannot cast ufunc": "An array of whole numbers cannot hold fractions.",
}


def probe(function: Any, arguments: list[Any]) -> Outputs:
    """The function's output for each packed set of arguments, or None where it gives no numbers."""
    if isinstance(function, Remote):
        function.expect_calls(arguments)
    with contextlib.redirect_stdout(io.StringIO()):
        return _numbers([call(function, each).value for each in arguments])


def passes_probes(function: Any, guide: AnswerGuide) -> bool:
    return all(map(same, probe(function, guide.probes), _numbers(guide.outputs)))


def diagnose(
    function: Any,
    guide: AnswerGuide,
    arguments: Any,
    result: CallResult,
    want: Numbers,
    reveal: bool,
) -> tuple[str, str | None]:
    """A hint, which may be empty, and the id of the known mistake that it names."""
    [got], [again] = _numbers([result.value]), probe(function, [arguments])
    if got is not None and not same(again, got):
        changing = "Called again with the same arguments, it gives something else."
        return " ".join([changing, *remarks(function)]), None
    outputs, right = probe(function, guide.probes), _numbers(guide.outputs)
    if mistake := _resembled(outputs, right, guide.mistakes):
        return f"This looks like what comes out when {mistake.hint}", mistake.id
    # A worked example states its figures to two places, which is too rough to see patterns in.
    with contextlib.suppress(ValueError):
        exact = right[guide.probes.index(pack(unpack(arguments), as_json=True))]
        want = want if exact is None else exact

    def observations() -> Iterator[str]:
        if result.raised:
            yield from _advice_on(result.raised)
        elif result.value is None:
            yield "A function gives None when it ends without `return`."
        if len(outputs) > 2 and all(same(output, outputs[0]) for output in outputs):
            yield "It gives the same result whatever the input."
        if _has_wrong_default(function, guide, arguments, want):
            yield "It is right when every argument is given, so check the default in its `def` line."
        if got is not None:
            yield from patterns.in_one_result(got, want, reveal)
        yield from _across_inputs(guide, outputs, right, arguments)

    with np.errstate(all="ignore"):
        return " ".join([next(observations(), ""), *remarks(function)]).strip(), None


def _numbers(packed: list[Any]) -> Outputs:
    return [as_numbers(unpack(output)) for output in packed]


def _advice_on(raised: Raised) -> Iterator[str]:
    summary = f"{raised.kind}: {raised.message}"
    return (text for pattern, text in _ERROR_ADVICE.items() if re.search(pattern, summary))


def _has_wrong_default(function: Any, guide: AnswerGuide, arguments: Any, want: Numbers) -> bool:
    given = unpack(arguments)[0]
    omitted = len(guide.parameters) - len(given)
    if not 0 < omitted <= len(guide.defaults):
        return False
    return same(probe(function, [pack(((*given, *guide.defaults[-omitted:]), {}))])[0], want)


def _across_inputs(
    guide: AnswerGuide, outputs: Outputs, right: Outputs, arguments: Any
) -> Iterator[str]:
    passed = list(map(same, outputs, right))
    if passed and all(passed):
        yield (
            "It is right on the notebook's own checks, so look for a size, a value or a range that "
            "holds only for those."
        )
    pairs = [(a, b) for a, b in zip(outputs, right, strict=True) if a is not None and b is not None]
    if len({got.shape for got, _ in pairs}) == 1 < len({want.shape for _, want in pairs}):
        yield "Its result has that shape whatever the input. Look for a size fixed in the code."
    calls = [(unpack(each)[0], ok) for each, ok in zip(guide.probes, passed, strict=True)]
    passing, failing = (
        [given for given, ok in calls if ok == verdict] for verdict in (True, False)
    )
    yield from patterns.in_the_inputs(guide.parameters, passing, [unpack(arguments)[0], *failing])
    if passing:
        yield "It is right on other inputs, so look at what is special about this one."


def _resembled(
    outputs: Outputs, right: Outputs, mistakes: list[KnownMistake]
) -> KnownMistake | None:
    """The one mistake that fits. A loop and a matrix product with the same misconception can
    raise on different inputs, so it is enough to agree wherever both give numbers."""
    fitting, exact = [], []
    for mistake in mistakes:
        telling, same_errors = False, True
        for got, stored, want in zip(outputs, mistake.outputs, right, strict=True):
            [wrong] = _numbers([stored])
            same_errors &= (got is None) == (wrong is None)
            if got is None:
                continue
            if same(got, want) if wrong is None else not same(got, wrong):
                break
            telling |= wrong is not None and not same(wrong, want)
        else:
            fitting += [mistake] * telling
            exact += [mistake] * (telling and same_errors)
    best = exact or fitting
    return best[0] if len(best) == 1 else None
