"""From a failed call to a hint that rests on an experiment or on the student's own code.

This runs beside the notebook, in its kernel or behind the wall. Hints never change the points.
"""

import contextlib
import io
from collections.abc import Iterator
from types import FunctionType
from typing import Any

import numpy as np

from nncheck.compare import Numbers, as_numbers, same
from nncheck.guide import AnswerGuide, Guide, KnownMistake
from nncheck.hints import errors, patterns
from nncheck.hints.repair import Outputs, Repair, find_repair
from nncheck.values.calls import CallResult, Hint, call
from nncheck.values.inspection import names_used, remarks
from nncheck.values.plain import pack, unpack

_ABOUT_A_NAME = ("NameError", "UnboundLocalError", "AttributeError")
HINT_SECONDS = 3
"""On top of a call's own time, for all of a hint's experiments."""


def diagnose(name: str, function: Any, guide: Guide, arguments: Any) -> Hint:
    """`arguments` are those of the failed call. Without them, the first public input that fails."""
    with contextlib.redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
        return _earlier_fault(name, function, guide) or _own_fault(name, function, guide, arguments)


def _earlier_fault(name: str, function: Any, guide: Guide) -> Hint | None:
    """A fault in an earlier function would be mistaken for a misconception about this one."""
    if name not in guide.answers or not isinstance(function, FunctionType):
        return None
    used = names_used(function)
    for earlier in filter(used.__contains__, guide.answers[name].builds_on):
        its, value = guide.answers[earlier], function.__globals__[earlier]
        if not all(map(same, _probe(value, its.probes), _numbers(its.outputs))):
            return Hint(f"Get `{earlier}` ({its.question}) right first: this uses it.")
    return None


def _own_fault(name: str, function: Any, guide: Guide, arguments: Any) -> Hint:
    own = guide.answers.get(name) or AnswerGuide(question="")
    outputs, right = _probe(function, own.probes), _numbers(own.outputs)
    failing = [n for n, passed in enumerate(map(same, outputs, right)) if not passed]
    noticed = remarks(function)
    if arguments is None and not failing:
        return Hint(" ".join(noticed))
    arguments = arguments or own.probes[failing[0]]
    if signature := errors.wrong_signature(function, own, arguments):
        return Hint(signature)
    got, again = _probe(function, [arguments] * 2)
    if got is not None and not same(again, got):
        changing = "Called again with the same arguments, it gives something else."
        return Hint(" ".join([changing, *noticed]))
    stored = pack(unpack(arguments), as_json=True)
    want = right[own.probes.index(stored)] if stored in own.probes else None
    if want is not None and _has_wrong_default(function, own, arguments, want):
        return Hint(
            "It is right when every argument is given, so check the default in its `def` line."
        )

    def resembled(outputs: Outputs) -> KnownMistake | None:
        return _resembled(outputs, right, own.mistakes)

    result = call(function, arguments)
    raised = result.raised
    cause, facts = errors.explain_error(
        function, arguments, [n for n in guide.protected if n != name]
    )
    # An error that explains itself says more than a likeness among the calls that did not raise it.
    mistake = None if cause else resembled(outputs)
    steps = guide.given_functions + [
        n for n in own.builds_on if len(guide.answers[n].parameters) == 1
    ]
    repair = None
    if failing:
        repair = find_repair(
            function, own, steps, lambda each: bool(resembled(each)), briefly=bool(mistake)
        )
    if repair and len(repair.edits) == 1 and cause:
        is_telling = repair.is_complete and repair.edits[0].is_particular
        repair = repair if is_telling and raised and raised.kind not in _ABOUT_A_NAME else None
    # Half a repair says less than a fact about the student's own code.
    if repair and (repair.is_complete or not noticed):
        lines = [cause] * bool(cause and len(repair.edits) > 1)
        lines.append(_describe(repair, None if repair.is_complete else resembled(repair.outputs)))
        return Hint("\n".join(lines), mistake.id if mistake else None)
    if mistake:
        return Hint(f"This looks like what comes out when {mistake.hint}", mistake.id)

    def observations() -> Iterator[str]:
        yield from filter(None, [cause])
        if result == CallResult():
            yield errors.WHERE_NONE_COMES_FROM
        if got is not None and len(outputs) > 2 and all(same(each, got) for each in outputs):
            yield "It gives the same result whatever the input."
        if got is not None and want is not None:
            yield from patterns.in_one_result(got, want, reveal=True)

    pattern = "" if cause or noticed else next(_across_inputs(own, outputs, right, arguments), "")
    facts *= not raised or raised.kind not in _ABOUT_A_NAME
    return Hint(" ".join(filter(None, [next(observations(), ""), pattern, facts, *noticed])))


def _describe(repair: Repair, left: KnownMistake | None) -> str:
    places: dict[str, list[str]] = {}
    for edit in repair.edits:
        places.setdefault(edit.line, []).append(edit.idea)
    text = "\n".join(
        f"    {line}\n{' '.join(dict.fromkeys(ideas))}" for line, ideas in places.items()
    )
    if not repair.is_complete:
        rest = (
            f"\nOnce that is fixed, the result looks like what comes out when {left.hint}"
            if left
            else ""
        )
        return f"There is more than one thing to fix. The first is on this line:\n{text}{rest}"
    changes = "One small change" if len(repair.edits) == 1 else "Two small changes"
    return f"{changes} here would make it pass:\n{text}"


def _probe(function: Any, arguments: list[Any]) -> Outputs:
    """The function's output for each packed set of arguments, or None where it gives no numbers."""
    return _numbers([call(function, each).value for each in arguments])


def _numbers(packed: list[Any]) -> Outputs:
    return [as_numbers(unpack(output)) for output in packed]


def _has_wrong_default(function: Any, guide: AnswerGuide, arguments: Any, want: Numbers) -> bool:
    given = unpack(arguments)[0]
    omitted = len(guide.parameters) - len(given)
    if not 0 < omitted <= len(guide.defaults):
        return False
    return same(_probe(function, [pack(((*given, *guide.defaults[-omitted:]), {}))])[0], want)


def _across_inputs(
    guide: AnswerGuide, outputs: Outputs, right: Outputs, arguments: Any
) -> Iterator[str]:
    passed = list(map(same, outputs, right))
    pairs = [(a, b) for a, b in zip(outputs, right, strict=True) if a is not None and b is not None]
    if len({got.shape for got, _ in pairs}) == 1 < len({want.shape for _, want in pairs}):
        yield "Its result always has one shape, although the shape should vary with the input."
    calls = [(unpack(each)[0], ok) for each, ok in zip(guide.probes, passed, strict=True)]
    passing, failing = (
        [given for given, ok in calls if ok == verdict] for verdict in (True, False)
    )
    yield from patterns.in_the_inputs(guide.parameters, passing, [unpack(arguments)[0], *failing])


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
