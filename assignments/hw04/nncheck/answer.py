"""What a test case uses to examine an answer."""

import contextlib
import copy
import io
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np

from nncheck import choices
from nncheck.compare import (
    Failure,
    Numbers,
    Problem,
    as_numbers,
    name_argument,
    raised_problem,
    same,
)
from nncheck.expected import Way, first_problem, pieces
from nncheck.guide import handout_guide
from nncheck.hints import patterns
from nncheck.hints.diagnose import HINT_SECONDS, diagnose
from nncheck.jupyter import display, history
from nncheck.running.cases import Expectation, GraderNamespace
from nncheck.values.calls import COUNTING_SLOWDOWN, CallResult, Hint, Raised, Remote, call, describe
from nncheck.values.inspection import is_stub
from nncheck.values.invocation import Invocation, Step, invocation_of, needed_by
from nncheck.values.plain import pack, pack_or_keep, unpack
from nncheck.values.time_limit import OutOfTime, within

# Set-up code can differ a little between two sizes of input; a loop differs by far more.
_SPARE_LINES = 40
# Adding to an entry and taking it away again can leave this much behind.
_ROUNDING = 1e-12
_NOT_AS_ASKED = "did not do what the exercise asks."


class Namespace(Protocol):
    def get(self, name: str, /) -> Any: ...


class Answer:
    """The student's `name`, looked up in the `env` that Otter passes to a test case."""

    def __init__(
        self, env: Namespace, name: str, *, through: Callable[..., Any] | None = None
    ) -> None:
        """`through` runs beside the notebook, in each call's place. It gets the answer and the
        arguments, and the notebook's own value for each of its keyword-only parameters."""
        self.name, self._helper = name, through
        self._grader = grader = env if isinstance(env, GraderNamespace) else None
        if grader:
            self._guide, self._hidden, self._hints = (
                grader.guide,
                grader.hidden_case,
                grader.wants_hint,
            )
        else:
            self._guide, self._hidden, self._hints = handout_guide(), False, True
            display.install()
        self._seconds = self._guide.of(name).seconds
        self._found = grader.answer(name) if grader else env.get(name)
        if not grader and (failure := history.unparsed(name)):
            raise failure
        if is_stub(self._found):
            reason = grader.why_blank(name) if grader else history.why_blank(name, env, self._guide)
            raise reason or Failure(
                "unanswered",
                f"`{name}` is not attempted yet. Replace the `...` in its cell, then run that cell.",
            )
        for needed in filter(self._guide.answers.__contains__, needed_by(through)):
            Answer(env, needed)

    @property
    def value(self) -> Any:
        """A plain copy, for an answer that is data."""
        return unpack(pack_or_keep(self._found))

    def expect(
        self, /, *arguments: Any, gives: Any, within: float | None = None, **keywords: Any
    ) -> None:
        """Fail unless the call gives `gives` and leaves its arguments as they were."""
        self._expect(Invocation(arguments, keywords, helper=self._helper), gives, within)

    def judge(
        self, /, *arguments: Any, by: Callable[[Any], str], within: float | None = None
    ) -> None:
        """For a call with many right results. `by` gets the result, and gives "" or the end of a
        sentence that starts with the call. Hints look for the solution's result, to `within`."""
        invocation = Invocation(arguments, {}, helper=self._helper)
        result = self._call(invocation.packed())
        if result.raised:
            problem = raised_problem(self._blamed(result.raised))
        else:
            self._note(invocation, unpack(result.value), within, is_the_only_way=False)
            if changed := self._changed(invocation, result):
                raise changed
            try:
                fault = by(unpack(result.value))
            except Exception:  # The build has shown that it copes with a right result.
                fault = _NOT_AS_ASKED
            if not fault:
                return
            # The test's own words may repeat a result that spells out a hidden input.
            problem = Problem("value", _NOT_AS_ASKED if self._hidden else fault)
        hint = self._hint(problem, invocation, result, None)
        raise self._failure(invocation, problem, hint)

    def expect_value(self, value: Any, within: float | None = None) -> None:
        """For an answer that is data."""
        if found := first_problem(self.value, value, within, reveal=not self._hidden):
            way, problem = found
            text = problem.text.replace("gave", "is", 1).replace("should give", "should be")
            raise Failure(problem.cause, f"`{self.name}{_written(way)}` {text}")

    def expect_one_of(self, *options: str, several: bool = False) -> None:
        """For multiple choice, in a public case: only that the answer is well formed."""
        choices.require_one_of(self.name, self.value, options, several)

    def expect_choice(self, *right: str) -> None:
        """For multiple choice, in a hidden case. Without this, the question earns nothing."""
        choices.require_choice(self.name, self.value, right)

    def expect_no_loop(self, small: tuple[Any, ...], large: tuple[Any, ...], over: str) -> None:
        """Fail if the `large` arguments make more lines of Python run than the `small` ones."""
        few, many = (Invocation(each, {}, helper=self._helper) for each in (small, large))
        fewer, more = (self._call(each.packed(), count_lines=True) for each in (few, many))
        if raised := fewer.raised or more.raised:
            problem = raised_problem(raised)
            raise Failure(problem.cause, f"{self._name_call(many)} {problem.text}")
        if more.lines_run > fewer.lines_run + _SPARE_LINES:
            raise Failure(
                "loop",
                f"`{self.name}` runs more lines of Python when there are more {over}, so it loops "
                "over them. Comprehensions, `map`, `np.vectorize` and `np.apply_along_axis` are "
                f"loops too. Let one array operation handle all the {over}.",
            )

    def instance(self, /, *arguments: Any, **keywords: Any) -> "Instance":
        """For an answer that is a class."""
        return Instance(self, [("__init__", arguments, keywords)])

    def _note(
        self, invocation: Invocation, gives: Any, within: float | None, is_the_only_way: bool = True
    ) -> None:
        if self._grader and self._grader.expectations is not None:
            # The case may go on to change its own.
            copies = invocation_of(invocation.packed()), copy.deepcopy(gives)
            self._grader.expectations.append(
                Expectation(self._subject(invocation), *copies, within, is_the_only_way)
            )

    def _expect(self, invocation: Invocation, gives: Any, within: float | None) -> None:
        self._note(invocation, gives, within)
        result = self._call(invocation.packed())
        found: tuple[Way, Problem] | None
        if result.raised:
            found = (), raised_problem(self._blamed(result.raised))
        else:
            found = first_problem(unpack(result.value), gives, within, reveal=not self._hidden)
        changed = self._changed(invocation, result)
        if changed and (not found or found[1].cause == "value"):
            raise changed
        if not found:
            return
        (way, problem), wanted = found, dict(pieces(gives))
        # Experiments compare numbers, so they look at the piece that is wrong, or else the first.
        nearest = next((each for each in wanted if each[: len(way)] == way), None)
        hint = Hint()
        if nearest == way or (nearest is not None and result.raised):
            hint = self._hint(problem, invocation._replace(part=nearest), result, wanted[nearest])
        raise self._failure(invocation._replace(part=way), problem, hint)

    def _failure(self, invocation: Invocation, problem: Problem, hint: Hint) -> Failure:
        message = f"{self._name_call(invocation)} {problem.text}\n{hint.text}"
        return Failure(problem.cause, message.strip(), hint.mistake, hint.idea)

    def _call(self, packed: Any, count_lines: bool = False) -> CallResult:
        if not callable(self._found) and not isinstance(self._found, Remote):
            raise Failure(
                "type",
                f"`{self.name}` should be a function, but the name now holds something else. "
                "Run the cell that defines it again.",
            )
        work = partial(call, self._found, packed, count_lines=count_lines, heed_warnings=True)
        if isinstance(self._found, Remote):
            return work()
        seconds = self._seconds * (COUNTING_SLOWDOWN if count_lines else 1)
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
        every, own = map(self._guide.with_methods, (self._guide.protected, [self.name]))
        if raised.caller and raised.function in every and raised.function not in own:
            return Raised(
                raised.kind,
                raised.message,
                raised.caller,
                f"in `{raised.function}`, called from this line",
            )
        return raised

    def _hint(
        self, problem: Problem, invocation: Invocation, result: CallResult, want: Numbers | None
    ) -> Hint:
        if not self._hints or problem.cause == "unanswered":
            return Hint()
        # With no one right result, the hint finds a piece that differs from the solution's.
        packed = invocation.packed() if result.raised or want is not None else None
        subject = self._subject(invocation)
        if not isinstance(self._found, Remote):
            with contextlib.suppress(OutOfTime), contextlib.redirect_stdout(io.StringIO()):
                work = partial(diagnose, subject, self._found, self._guide, packed)
                return within(self._seconds + HINT_SECONDS, work)
            return Hint()
        hint = self._found.hint(subject, None if self._hidden else packed)
        if self._hidden and not hint.text:
            got = None if invocation.part else as_numbers(unpack(result.value))
            seen = (
                iter(())
                if got is None or want is None
                else patterns.in_one_result(got, want, reveal=False)
            )
            return Hint(
                next(
                    seen,
                    "It is right on the notebook's own checks, so look for a size, a value or a "
                    "range that holds only for those.",
                )
            )
        return hint

    def _subject(self, invocation: Invocation) -> str:
        return f"{self.name}.{invocation.method}" if invocation.method else self.name

    def _parameter(self, subject: str, position: int) -> str:
        names = self._guide.of(subject).parameters
        return names[position] if position < len(names) else f"argument {position + 1}"

    def _name_call(self, invocation: Invocation) -> str:
        subject, reveal = self._subject(invocation), not self._hidden
        given = [(self._parameter(subject, n), a) for n, a in enumerate(invocation.positional)]
        shown = (
            f"{name}: {name_argument(argument, reveal)}"
            for name, argument in [*given, *invocation.keywords.items()]
        )
        called, way = f"{subject}({', '.join(shown)})", _written(invocation.part)
        if invocation.attribute:
            return f"After `{called}`, `self.{invocation.attribute}{way}`"
        return f"`{called}{way}`"

    def _changed(self, invocation: Invocation, result: CallResult) -> Failure | None:
        if result.changed_arguments is None:
            return None
        which, subject = "an argument", self._subject(invocation)
        match unpack(result.changed_arguments):
            case (tuple(positional), dict(keywords)):
                before, after = (
                    {self._parameter(subject, n): each for n, each in enumerate(given)} | named
                    for given, named in (invocation[:2], (positional, keywords))
                )
                changed = [n for n, old in before.items() if _differs(old, after.get(n))]
                if not changed:
                    return None
                which = f"`{changed[-1]}`"
        return Failure(
            "changed_argument",
            f"{self._name_call(invocation._replace(attribute=''))} changed {which}. An argument is "
            "the caller's own object, not a copy, so `*=`, `+=`, `pop` and assigning to a slice "
            "all alter the original. Build a new value instead.",
        )


class Instance:
    """Of a student's class. Each expectation makes a new one, and repeats the calls before it."""

    def __init__(self, answer: Answer, history: list[Step]) -> None:
        self._answer, self._history = answer, history

    def call(self, method: str, /, *arguments: Any, **keywords: Any) -> None:
        """A step on the way, whose result does not matter."""
        self._history.append((method, arguments, keywords))

    def expect(
        self,
        method: str,
        /,
        *arguments: Any,
        gives: Any,
        within: float | None = None,
        **keywords: Any,
    ) -> None:
        self.call(method, *arguments, **keywords)
        self._expect("", gives, within)

    def expect_attribute(self, name: str, value: Any, within: float | None = None) -> None:
        """As the last call leaves it."""
        self._expect(name, value, within)

    def _expect(self, attribute: str, gives: Any, within: float | None) -> None:
        *earlier, (method, positional, keywords) = self._history
        invocation = Invocation(positional, keywords, method, earlier, attribute)
        self._answer._expect(invocation, gives, within)


def _written(way: Way) -> str:
    return "".join(f"[{key!r}]" for key in way)


def _differs(old: Any, new: Any) -> bool:
    if type(old) is type(new) is np.ndarray and old.dtype == new.dtype == float:
        return not same(new, old, _ROUNDING)
    return not callable(old) and pack(old) != pack(new)
