"""From a failed call to a hint that rests on an experiment or on the student's own code.

This runs beside the notebook, in its kernel or behind the wall. Hints never change the points.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from nncheck.compare import WHERE_NONE_COMES_FROM, Numbers, same
from nncheck.guide import AnswerGuide, Guide, KnownMistake
from nncheck.hints import errors, patterns, reading
from nncheck.hints.probing import Outputs, numbers_in, probe
from nncheck.hints.repair import Repair, find_repair
from nncheck.values.calls import CallResult, Hint, call
from nncheck.values.inspection import names_used, remarks
from nncheck.values.invocation import Invocation, invocation_of
from nncheck.values.plain import pack, unpack

_ABOUT_A_NAME = ("NameError", "UnboundLocalError", "AttributeError")
_REPEATED = " The same slip is made more than once."
HINT_SECONDS = 3
"""On top of a call's own time, for all of a hint's experiments."""


def diagnose(subject: str, answer: Any, guide: Guide, arguments: Any) -> Hint:
    """`subject` is the answer's name, or that of one of its methods.

    `arguments` are those of the failed call. Without them, the first public input that fails.
    """
    with np.errstate(all="ignore"):
        return _earlier_fault(subject, answer, guide) or _own_fault(
            subject, answer, guide, arguments
        )


def _earlier_fault(subject: str, answer: Any, guide: Guide) -> Hint | None:
    """A fault in an earlier answer would be mistaken for a misconception about this one."""
    used = names_used(answer).union(guide.of(subject).tried_with)
    for earlier in filter(used.__contains__, guide.of(subject).builds_on):
        value = vars(sys.modules["__main__"]).get(earlier)
        methods = [each for name, each in guide.methods.items() if name.startswith(f"{earlier}.")]
        for its in [guide.answers[earlier], *methods]:
            agree = partial(same, within=its.within)
            if not all(map(agree, probe(value, its.probes), numbers_in(its.outputs))):
                return Hint(f"Get `{earlier}` ({its.question}) right first: this uses it.")
    return None


def _own_fault(subject: str, answer: Any, guide: Guide, arguments: Any) -> Hint:
    own, method = guide.of(subject), subject.partition(".")[2]
    function = getattr(answer, method, None) if method else answer
    outputs, right = list(probe(answer, own.probes)), numbers_in(own.outputs)
    failing = [
        each
        for each, got, want in zip(own.probes, outputs, right, strict=True)
        if not same(got, want, own.within)
    ]
    if arguments is None and not failing:
        return Hint(" ".join(remarks(function)))
    evidence = _Evidence(answer, function, guide, own, arguments or failing[0], outputs, right)
    return (
        evidence.of_the_call()
        or (evidence.of_a_repair() if failing else None)
        or evidence.of_a_resemblance()
        or evidence.observations()
    )


@dataclass
class _Evidence:
    """Each kind gives a hint, or None if it shows nothing. No experiment is run until it is needed."""

    answer: Any
    function: Any
    """The answer, or the method that was called."""
    guide: Guide
    own: AnswerGuide
    arguments: Any
    """Those of the failed call."""
    outputs: Outputs
    right: Outputs

    def of_the_call(self) -> Hint | None:
        if signature := errors.wrong_signature(self.function, self.own, self.arguments):
            return Hint(signature, idea=signature)
        if self._got is not None and not same(
            next(probe(self.answer, [self.arguments])), self._got
        ):
            changing = "Called again with the same arguments, it gives something else."
            return Hint(" ".join([changing, *self._remarks]), idea=changing)
        if self._want is not None and _has_wrong_default(
            self.answer, self.own, self.arguments, self._want
        ):
            idea = (
                "It is right when every argument is given, so check the default in its `def` line."
            )
            return Hint(idea, idea=idea)
        return None

    def of_a_repair(self) -> Hint | None:
        earlier = {n: self.guide.answers[n] for n in self.own.builds_on}
        steps = self.guide.given_functions + [
            n
            for n, its in earlier.items()
            if len(its.parameters) == 1 and its.question != self.own.question
        ]
        mistake, (cause, _) = self._mistake, self._error
        repair = find_repair(
            self.answer,
            self.function,
            self.own,
            steps,
            lambda each: bool(self._resembled(each)),
            briefly=bool(mistake),
        )
        # Half a repair says less than a fact about the student's own code.
        if not repair or (not repair.is_complete and (self._remarks or self._flaws)):
            return None
        is_single = (
            len({edit.line for edit in repair.edits}) == 1
            if self._is_about_a_name
            else len(repair.edits) == 1
        )
        is_telling = repair.is_complete and repair.edits[0].is_particular
        # If one slip explains everything, it is the known one that explains a piece.
        is_vague = repair.is_complete and len(repair.edits) == 1 and not is_telling
        if is_vague and self._mistake_in_one_piece:
            return None
        if cause and is_single and (not is_telling or self._is_about_a_name):
            return None
        left = None if repair.is_complete else self._resembled(repair.outputs)
        lines = [cause] * bool(cause and not is_single) + [_describe(repair, left)]
        return Hint("\n".join(lines), mistake.id if mistake else None, repair.edits[0].idea)

    def of_a_resemblance(self) -> Hint | None:
        if mistake := self._mistake or self._mistake_in_one_piece:
            return Hint(f"This looks like what comes out when {mistake.hint}", mistake.id)
        return None

    def observations(self) -> Hint:
        cause, facts = self._error
        in_the_code = [*self._remarks, *([] if cause else self._flaws)]
        in_the_result = "" if cause else next(self._in_the_result(), "")
        patterns_seen = _across_inputs(self.own, self.outputs, self.right, self.arguments)
        said = [
            cause or in_the_result,
            "" if cause or self._remarks else next(patterns_seen, ""),
            "" if self._is_about_a_name else facts,
            *in_the_code,
        ]
        got, want = self._got, self._want
        if not any(said) and got is not None and want is not None and got.shape != want.shape:
            said = [
                reading.where_the_shape_comes_from(
                    self.answer, self.function, self.arguments, got.shape
                )
            ]
        idea = cause.rpartition("\n")[2] or next(iter(in_the_code), in_the_result)
        return Hint(" ".join(filter(None, said)), idea=idea)

    def _in_the_result(self) -> Iterator[str]:
        got, outputs = self._got, self.outputs
        if self._result == CallResult():
            attribute = invocation_of(self.arguments).attribute
            unstored = (
                f"Nothing has stored a value in `self.{attribute}`. Spelling and capitals count."
            )
            yield unstored if attribute else WHERE_NONE_COMES_FROM
        if got is not None and len(outputs) > 2 and all(same(each, got) for each in outputs):
            yield "It gives the same result whatever the input."
        # What a helper gives is not a result that the student has seen.
        if got is not None and self._want is not None and not invocation_of(self.arguments).helper:
            yield from patterns.in_one_result(got, self._want, True, self.own.within)

    @cached_property
    def _mistake_in_one_piece(self) -> KnownMistake | None:
        """Each of a call's several results may have a slip of its own, and so may their shape."""
        pieces = [(each.attribute, each.part) for each in map(invocation_of, self.own.probes)]
        shaped = [
            got is not None and want is not None and got.shape == want.shape
            for got, want in zip(self.outputs, self.right, strict=True)
        ]
        groups = [[each == piece for each in pieces] for piece in dict.fromkeys(pieces)]
        for group in [*groups, shaped] if not self._error[0] else ():
            some = [got if is_in else None for got, is_in in zip(self.outputs, group, strict=True)]
            if 1 < sum(group) < len(group) and (mistake := self._resembled(some)):
                return mistake
        return None

    def _resembled(self, outputs: Outputs) -> KnownMistake | None:
        return _resembled(outputs, self.right, self.own)

    @cached_property
    def _result(self) -> CallResult:
        return call(self.answer, self.arguments)

    @cached_property
    def _got(self) -> Numbers | None:
        return numbers_in([self._result.value])[0]

    @cached_property
    def _want(self) -> Numbers | None:
        stored = pack(unpack(self.arguments, live=True), as_json=True)
        return self.right[self.own.probes.index(stored)] if stored in self.own.probes else None

    @cached_property
    def _remarks(self) -> list[str]:
        return remarks(self.function)

    @cached_property
    def _flaws(self) -> list[str]:
        return list(reading.flaws(self.function, self.own))

    @cached_property
    def _error(self) -> tuple[str, str]:
        """The cause and the values. If the failed call raised nothing, another's cause will do."""
        others = self.guide.with_methods([*self.guide.given_functions, *self.own.builds_on])
        if self._result.raised:
            return errors.explain_error(self.answer, self.arguments, others)
        for each, output in zip(self.own.probes, self.outputs, strict=True):
            if output is None and (raised := call(self.answer, each).raised):
                cause, _ = errors.explain_error(self.answer, each, others)
                return (
                    cause
                    and f"On another input, this line raises an error:\n    {raised.line}\n{cause}",
                    "",
                )
        return "", ""

    @property
    def _is_about_a_name(self) -> bool:
        return bool(self._result.raised and self._result.raised.kind in _ABOUT_A_NAME)

    @cached_property
    def _mistake(self) -> KnownMistake | None:
        mistake = self._resembled(self.outputs)
        if not mistake or not self._error[0]:
            return mistake
        # An error that explains itself says more than a likeness among the calls that did not raise
        # it, unless it is the wrong value that was shown and the mistake raises just the same.
        raises_alike = [each is None for each in mistake.outputs] == [
            each is None for each in self.outputs
        ]
        return mistake if raises_alike and not self._result.raised else None


def _describe(repair: Repair, left: KnownMistake | None) -> str:
    places: dict[str, list[str]] = {}
    for edit in repair.edits:
        places.setdefault(edit.line, []).append(edit.idea + _REPEATED * (len(edit.changes) > 1))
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


def _has_wrong_default(function: Any, guide: AnswerGuide, arguments: Any, want: Numbers) -> bool:
    given = invocation_of(arguments)
    omitted = len(guide.parameters) - len(given.positional) - len(given.keywords)
    if not 0 < omitted <= len(guide.defaults):
        return False
    whole = given._replace(positional=(*given.positional, *guide.defaults[-omitted:]))
    return same(next(probe(function, [whole.packed()])), want, guide.within)


def _across_inputs(
    guide: AnswerGuide, outputs: Outputs, right: Outputs, arguments: Any
) -> Iterator[str]:
    failed = invocation_of(arguments)
    alike = [
        (each, got, want)
        for each, got, want in zip(map(invocation_of, guide.probes), outputs, right, strict=True)
        if (each.attribute, each.part) == (failed.attribute, failed.part)
    ]
    pairs = [(got, want) for _, got, want in alike if got is not None and want is not None]
    if len({got.shape for got, _ in pairs}) == 1 < len({want.shape for _, want in pairs}):
        yield "Its result always has one shape, although the shape should vary with the input."
    calls = [(given, same(got, want, guide.within)) for given, got, want in alike]
    passing, failing = (
        [given for given, ok in calls if ok == verdict] for verdict in (True, False)
    )
    if (
        passing
        and not any(map(_is_repeated, passing))
        and all(map(_is_repeated, [failed, *failing]))
    ):
        yield "It goes wrong only when it has been called before, so something is carried over."
        return
    given = ([each.positional for each in calls] for calls in (passing, [failed, *failing]))
    yield from patterns.in_the_inputs(guide.parameters, *given)


def _is_repeated(invocation: Invocation) -> bool:
    return any(method == invocation.method for method, *_ in invocation.history)


def _resembled(outputs: Outputs, right: Outputs, guide: AnswerGuide) -> KnownMistake | None:
    """The one mistake that fits. A loop and a matrix product with the same misconception can
    raise on different inputs, so it is enough to agree wherever both give numbers."""
    fitting, exact = [], []
    agree = partial(same, within=guide.within)
    for mistake in guide.mistakes:
        telling, same_errors = False, True
        for got, stored, want in zip(outputs, mistake.outputs, right, strict=True):
            [wrong] = numbers_in([stored])
            same_errors &= (got is None) == (wrong is None)
            if got is None:
                continue
            if agree(got, want) if wrong is None else not agree(got, wrong):
                break
            telling |= wrong is not None and not agree(wrong, want)
        else:
            fitting += [mistake] * telling
            exact += [mistake] * (telling and same_errors)
    best = exact or fitting
    return best[0] if len(best) == 1 else None
