"""Looking for a line or two of a function that, slightly changed, make it pass."""

import ast
import contextlib
import copy
import inspect
import linecache
import re
import textwrap
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from types import FunctionType
from typing import Any

import numpy as np

from nncheck.compare import Numbers, same
from nncheck.guide import AnswerGuide
from nncheck.hints.edits.proposals import Edit, proposals
from nncheck.hints.edits.scope import scope_of
from nncheck.hints.probing import Outputs, numbers_in, probe
from nncheck.values.inspection import functions_of, names_used
from nncheck.values.time_limit import OutOfTime, Watchdog

_SECONDS = 1.5
_TRIES = 3000
_FOLLOWED_UP = 8
_SECONDS_A_TRY = 0.1
"""An edit may have made a loop endless."""


@dataclass(frozen=True)
class Repair:
    edits: list[Edit]
    outputs: Outputs
    """On the public inputs, with the edits made."""
    is_complete: bool


def find_repair(
    answer: Any,
    function: Any,
    guide: AnswerGuide,
    earlier: list[str],
    is_known: Callable[[Outputs], bool],
    *,
    briefly: bool,
) -> Repair | None:
    """The fewest edits that pass every public input. Failing that, one that is clearly a step on
    the way: it passes more of them, or leaves a mistake that `is_known`.

    To look `briefly` is to try only single edits, of kinds that outputs alone do not tell apart.
    """
    watchdog = Watchdog()
    try:
        search = _Search(answer, function, guide, earlier, briefly, watchdog)
    except (SyntaxError, IndexError, AttributeError):
        return None
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return watchdog.guarding(partial(search.run, is_known))


class _Search:
    def __init__(
        self,
        answer: Any,
        function: FunctionType,
        guide: AnswerGuide,
        earlier: list[str],
        briefly: bool,
        watchdog: Watchdog,
    ) -> None:
        self._globals, self._name, self._guide = function.__globals__, answer.__name__, guide
        self._used = names_used(answer)
        # Of a class, the method that failed is edited first. What it finds stored may be at fault.
        self._class: Any = answer if answer is not function else None
        self._methods = functions_of(self._class)
        helpers = [
            each
            for name in sorted(self._used - {*earlier, *guide.builds_on})
            if isinstance(each := self._globals.get(name), FunctionType)
            and each.__globals__ is self._globals
            and each.__name__ == name
        ]
        self._definitions = {
            each: definition_of(each)
            for each in dict.fromkeys([function, *self._methods, *helpers])
        }
        # Taken once, since what a first edit removes has not been left out by the student.
        trees = list(self._definitions.values())
        self._scopes = {f: scope_of(tree, trees, earlier) for f, tree in self._definitions.items()}
        self._briefly, self._watchdog = briefly, watchdog
        self._right = numbers_in(guide.outputs)
        self._same = partial(same, within=guide.within)
        self._order = list(range(len(self._right)))
        self._tries, self._deadline = 0, time.process_time() + _SECONDS

    def run(self, is_known: Callable[[Outputs], bool]) -> Repair | None:
        if self._briefly:
            edit = next(self._passing(with_swaps=True), None)
            return Repair([edit], self._right, True) if edit else None
        start = self._outputs()
        base = self._progress(start)
        # An input that fails now is the quickest way to tell that an edit has not helped.
        self._order.sort(key=lambda n: self._same(start[n], self._right[n]))
        steps: list[tuple[Edit, Outputs]] = []
        for edit in self._edits(with_swaps=True):
            with edit.applied():
                outputs = self._outputs()
            if self._progress(outputs)[0] == len(outputs):
                return Repair([edit], outputs, True)
            if any(each is not None for each in outputs) and not all(map(_alike, outputs, start)):
                steps.append((edit, outputs))
        steps.sort(key=lambda step: self._progress(step[1]), reverse=True)
        known = [step for step in steps if is_known(step[1])]
        better = [step for step in steps if self._progress(step[1]) > base]

        def is_a_step(edit: Edit, outputs: Outputs) -> bool:
            passed, _, ran = self._progress(outputs)
            gains = passed > base[0] or (
                is_known(outputs) and (passed == base[0] > 0 or ran > base[2])
            )
            breaks = any(a is None and b is not None for a, b in zip(outputs, start, strict=True))
            return edit.is_particular and gains and not breaks

        promising = zip_longest(better[:_FOLLOWED_UP], known[:_FOLLOWED_UP])
        for first, after in {
            id(each): each for pair in promising for each in pair if each
        }.values():
            if second := self._completing(first):
                # A known mistake is likelier than whatever edit happens to undo it.
                if is_known(after) and is_a_step(first, after) and not second.is_particular:
                    return Repair([first], after, False)
                return Repair([first, second], self._right, True)
        halves = (step for step in [*known, *better] if is_a_step(*step))
        return next((Repair([edit], outputs, False) for edit, outputs in halves), None)

    def _completing(self, first: Edit) -> Edit | None:
        with first.applied():
            return next(filter(self._quotes_truly, self._passing()), None)

    def _passing(self, *, with_swaps: bool = False) -> Iterator[Edit]:
        for edit in self._edits(with_swaps=with_swaps):
            with edit.applied():
                outputs = self._outputs(must_pass=True)
            if self._progress(outputs)[0] == len(outputs):
                yield edit

    def _quotes_truly(self, edit: Edit) -> bool:
        """A second edit's idea may quote code that only the first edit wrote."""
        return all(
            _bare(code) in _bare(edit.line)
            for code in re.findall(r"`([^`]*[\[(][^`]*)`", edit.idea)
        )

    def _progress(self, outputs: Outputs) -> tuple[int, int, int]:
        """How many outputs are right, are of the right shape, and are numbers at all."""
        pairs = [
            (a, b)
            for a, b in zip(outputs, self._right, strict=True)
            if a is not None and b is not None
        ]
        return (
            sum(self._same(a, b) for a, b in pairs),
            sum(a.shape == b.shape for a, b in pairs),
            len(pairs),
        )

    def _outputs(self, *, must_pass: bool = False) -> Outputs:
        self._tries += 1
        outputs: Outputs = [None] * len(self._right)
        # The notebook's own data is copied, since an edited line might change it.
        data = {
            n: copy.copy(v)
            for n in self._used
            if type(v := self._globals.get(n)) in (np.ndarray, list, dict)
        }
        namespace: dict[str, Any] = self._globals | data | {"__np__": np}

        def attempt() -> None:
            members: dict[str, Any] = {}
            for function, definition in self._definitions.items():
                code = compile(ast.Module([definition], []), function.__code__.co_filename, "exec")
                exec(code, namespace, members if function in self._methods else namespace)
            if self._class:
                namespace[self._name] = type(self._name, (self._class,), members)
            found = probe(namespace[self._name], (self._guide.probes[n] for n in self._order))
            for tried, (n, output) in enumerate(zip(self._order, found, strict=True), 1):
                outputs[n] = output
                is_hopeless = tried == 3 and all(each is None for each in outputs)
                if is_hopeless or (must_pass and not self._same(outputs[n], self._right[n])):
                    return

        with contextlib.suppress(Exception, OutOfTime):
            self._watchdog.within(_SECONDS_A_TRY, attempt)
        return outputs

    def _edits(self, *, with_swaps: bool = False) -> Iterator[Edit]:
        """As a second edit, swapping two steps is more often luck than the cure."""
        for edit in proposals(self._definitions, self._scopes, self._briefly, with_swaps):
            if self._tries > _TRIES or time.process_time() > self._deadline:
                return
            yield edit


def definition_of(function: FunctionType) -> ast.FunctionDef:
    code = function.__code__
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    source = "\n" * (code.co_firstlineno - 1) + textwrap.dedent("".join(inspect.getblock(lines)))
    definition = ast.parse(source).body[0]
    if not isinstance(definition, ast.FunctionDef) or definition.decorator_list:
        raise SyntaxError
    return definition


def _alike(a: Numbers | None, b: Numbers | None) -> bool:
    return a is b or same(a, b)


def _bare(code: str) -> str:
    return re.sub(r"[\s()]", "", code)
