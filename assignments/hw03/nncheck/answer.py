"""What a test case uses to examine an answer."""

import contextlib
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from nncheck.compare import (
    Failure,
    Numbers,
    Problem,
    as_numbers,
    find_problem,
    name_argument,
    raised_problem,
)
from nncheck.guide import AnswerGuide, handout_guide
from nncheck.hints import patterns
from nncheck.hints.diagnose import HINT_SECONDS, diagnose
from nncheck.jupyter import display, history
from nncheck.running.cases import GraderNamespace
from nncheck.values.calls import COUNTING_SLOWDOWN, CallResult, Hint, Raised, Remote, call, describe
from nncheck.values.inspection import is_stub
from nncheck.values.plain import pack, unpack
from nncheck.values.time_limit import OutOfTime, within

# Set-up code can differ a little between two sizes of input; a loop differs by far more.
_SPARE_LINES = 40


class Namespace(Protocol):
    def get(self, name: str, /) -> Any: ...


class Answer:
    """The student's `name`, looked up in the `env` that Otter passes to a test case."""

    def __init__(self, env: Namespace, name: str) -> None:
        self.name = name
        self._env = env
        if isinstance(env, GraderNamespace):
            self._guide, self._hidden, self._hints = env.guide, env.hidden_case, env.wants_hint
        else:
            self._guide, self._hidden, self._hints = handout_guide(), False, True
            display.install()
        self._own_guide = self._guide.answers.get(name) or AnswerGuide(question="")
        self._found = env.get(name)
        if not isinstance(env, GraderNamespace) and (failure := history.unparsed(name)):
            raise failure
        if is_stub(self._found):
            if isinstance(env, GraderNamespace):
                reason = env.why_blank(name)
            else:
                reason = history.why_blank(name, env, self._guide)
            raise reason or Failure(
                "unanswered",
                f"`{name}` is not attempted yet. Replace the `...` in its cell, then run that cell.",
            )

    @property
    def value(self) -> Any:
        """A plain copy, for an answer that is data."""
        return unpack(pack(self._found))

    def expect(self, *arguments: Any, gives: ArrayLike, within: float | None = None) -> None:
        """Fail unless the call gives `gives` and leaves its arguments as they were."""
        packed = pack((arguments, {}))
        want = np.asarray(gives, dtype=float)
        result = self._call(packed)
        if result.raised:
            problem: Problem | None = raised_problem(self._blamed(result.raised))
        else:
            problem = find_problem(unpack(result.value), want, within, reveal=not self._hidden)
        if result.changed_arguments is not None and (not problem or problem.cause == "value"):
            raise self._changed(arguments, result)
        if problem:
            hint = self._hint(problem, packed, result, want)
            message = f"{self._name_call(arguments)} {problem.text}\n{hint.text}"
            raise Failure(problem.cause, message.strip(), hint.mistake, hint.idea)

    def expect_no_loop(self, small: tuple[Any, ...], large: tuple[Any, ...], over: str) -> None:
        """Fail if the `large` arguments make more lines of Python run than the `small` ones."""
        fewer, more = (
            self._call(pack((arguments, {})), count_lines=True) for arguments in (small, large)
        )
        if raised := fewer.raised or more.raised:
            problem = raised_problem(raised)
            raise Failure(problem.cause, f"{self._name_call(large)} {problem.text}")
        if more.lines_run > fewer.lines_run + _SPARE_LINES:
            raise Failure(
                "loop",
                f"`{self.name}` runs more lines of Python when there are more {over}, so it loops "
                "over them. Comprehensions, `map`, `np.vectorize` and `np.apply_along_axis` are "
                f"loops too. Let one array operation handle all the {over}.",
            )

    def _call(self, packed: Any, count_lines: bool = False) -> CallResult:
        if not callable(self._found):
            raise Failure(
                "type",
                f"`{self.name}` should be a function, but the name now holds something else. "
                "Run the cell that defines it again.",
            )
        work = partial(call, self._found, packed, count_lines=count_lines, heed_warnings=True)
        if isinstance(self._found, Remote):
            return work()
        seconds = self._own_guide.seconds * (COUNTING_SLOWDOWN if count_lines else 1)
        try:
            result = within(seconds, work)
        except OutOfTime as stop:
            # The loop may be in an earlier answer that this one calls.
            running = describe(stop).function
            culprit = running if running in self._guide.answers else self.name
            how = f"was still running after {seconds:g} s"
            raise Failure.stopped([culprit], how, timed_out=True) from None
        if result.deprecated:
            display.deprecations.setdefault(self.name, result.deprecated)
        return result

    def _blamed(self, raised: Raised) -> Raised:
        """An error inside another of the lesson's functions comes from what it was given."""
        if (
            raised.caller
            and raised.function != self.name
            and raised.function in self._guide.protected
        ):
            return Raised(
                raised.kind,
                raised.message,
                raised.caller,
                f"in `{raised.function}`, called from this line",
            )
        return raised

    def _hint(self, problem: Problem, packed: Any, result: CallResult, want: Numbers) -> Hint:
        if not self._hints or problem.cause == "unanswered":
            return Hint()
        if not isinstance(self._found, Remote):
            with contextlib.suppress(OutOfTime):
                work = partial(diagnose, self.name, self._found, self._guide, packed)
                return within(self._own_guide.seconds + HINT_SECONDS, work)
            return Hint()
        hint = self._found.hint(None if self._hidden else packed)
        if self._hidden and not hint.text:
            got = as_numbers(unpack(result.value))
            seen = patterns.in_one_result(got, want, reveal=False) if got is not None else iter(())
            return Hint(
                next(
                    seen,
                    "It is right on the notebook's own checks, so look for a size, a value or a "
                    "range that holds only for those.",
                )
            )
        return hint

    def _parameter(self, position: int) -> str:
        names = self._own_guide.parameters
        return names[position] if position < len(names) else f"argument {position + 1}"

    def _name_call(self, arguments: tuple[Any, ...]) -> str:
        shown = (
            f"{self._parameter(position)}: {name_argument(argument, not self._hidden)}"
            for position, argument in enumerate(arguments)
        )
        return f"`{self.name}({', '.join(shown)})`"

    def _changed(self, arguments: tuple[Any, ...], result: CallResult) -> Failure:
        which = "an argument"
        match unpack(result.changed_arguments):
            case (tuple(after), _):
                for position, (old, new) in enumerate(zip(arguments, after, strict=False)):
                    if pack(old) != pack(new):
                        which = f"`{self._parameter(position)}`"
        return Failure(
            "changed_argument",
            f"{self._name_call(arguments)} changed {which}. An argument is the caller's own "
            "object, not a copy, so `*=`, `+=`, `pop` and assigning to a slice all alter the "
            "original. Build a new value instead.",
        )
