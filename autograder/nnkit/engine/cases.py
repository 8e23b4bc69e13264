"""Running a question's Otter test cases, in the trusted process, against one run of a notebook."""

import contextlib
import random
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from typing import cast, get_args

import msgspec
import numpy as np

from nncheck.answer import Answer
from nncheck.compare import Failure, raised_problem
from nncheck.guide import Guide
from nncheck.running.cases import load_cases, run_case
from nncheck.values.calls import quote
from nncheck.values.inspection import code_objects
from nncheck.values.plain import is_float_array
from nnkit.engine.foresight import Foreseen
from nnkit.engine.libraries import BUILT_IN
from nnkit.engine.namespace import CaseNamespace, Made
from nnkit.engine.notebook_run import NotebookRun
from nnkit.model.assignment import BATCHES, FORESEEN, Bundle, Case, Question
from nnkit.model.results import Cause, QuestionResult
from nnkit.sandbox import wire
from nnkit.sandbox.child import Stopped

Batches = dict[str, dict[str, list[wire.Call]]]
"""By question and case, the calls to send ahead."""


class BrokenCase(Exception):
    """A case failed for a reason of its own."""


@dataclass(frozen=True, eq=False)
class Test:
    case: Case
    function: Callable[..., None]
    batch: list[wire.Call]
    """The calls that it made of the solution, in order."""
    guide: Guide
    seconds: float
    solution: Callable[[], NotebookRun]
    foreseen: Foreseen | None

    def namespace(
        self, run: NotebookRun, ahead: Iterable[Made] = (), *, wants_hint: bool
    ) -> CaseNamespace:
        """It takes its batch from `ahead`, or else sends it now."""
        return CaseNamespace(
            run,
            self.guide,
            self.seconds,
            list(islice(ahead, len(self.batch))) or list(_send([self], run)),
            hidden_case=self.case.hidden,
            wants_hint=wants_hint,
        )

    def run(self, env: CaseNamespace) -> None:
        if self.foreseen and env.meets(self.foreseen):
            return
        code = self.function.__code__
        if not self.uses_nncheck or "random" in code.co_names:
            random.seed(0)
            np.random.seed(0)
        if "seed" in code.co_names:
            env.proxy.share_randomness()
        try:
            with np.errstate(all="ignore"):
                run_case(self.function, env)
        finally:
            env.proxy.finish()

    @property
    def uses_nncheck(self) -> bool:
        return "nncheck" in self.function.__code__.co_names


def _send(tests: list[Test], run: NotebookRun) -> Iterator[Made]:
    """The batches of these cases, which are all public or all hidden, in one round trip."""
    calls = [call for test in tests for call in test.batch]
    called, results = {call.name for call in calls}, []
    if called and all(run.found(name).kind == "function" for name in called):
        results = run.call_batch(calls, tests[0].seconds, hidden=tests[0].case.hidden)
    return zip(calls, results, strict=False)


def _send_together(tests: list[Test], run: NotebookRun) -> Iterator[Made]:
    """A foreseen case does nothing but its batch, so the next can follow it at once.

    If the child is lost, each has to be tried again to see which is to blame. So public cases, where
    an endless loop nearly always shows first, go one at a time.
    """
    together = list(takewhile(lambda test: test.foreseen and test.case.hidden, tests))
    with contextlib.suppress(Stopped):
        return _send(together if len(together) > 1 else [], run)
    return iter(())


def load_tests(
    bundle: Bundle, guide: Guide, solution: Callable[[], NotebookRun]
) -> dict[str, list[Test]]:
    batches = msgspec.msgpack.decode(
        (bundle.folder / BATCHES).read_bytes(), type=Batches, ext_hook=wire.stored
    )
    foreseen: dict[str, dict[str, Foreseen]] = {}
    if (file := bundle.folder / FORESEEN).exists():
        foreseen = msgspec.msgpack.decode(file.read_bytes(), type=dict[str, dict[str, Foreseen]])
    tests = {}
    for question in bundle.manifest.questions:
        functions, own = (
            load_cases(bundle.test_file(question), BUILT_IN),
            batches.get(question.name, {}),
        )
        tests[question.name] = [
            Test(
                case,
                functions[case.function],
                own.get(case.function, []),
                guide,
                question.seconds,
                solution,
                foreseen.get(question.name, {}).get(case.function),
            )
            for case in question.cases
        ]
    return tests


@dataclass
class Verdict:
    """What a question's cases have found so far."""

    wants_hint: bool = True
    earned: float = 0.0
    failed: Test | None = None
    """The first case that failed."""
    cause: Cause | None = None
    failure: Failure | None = None
    """Its words, unless they lack their hint or may have come from an exposed child."""
    is_final: bool = False
    shown_in_public: bool = False
    """Whether a public case failed too, when the failure was looked at afresh."""
    unusual: set[str] = field(default_factory=set)
    """The functions that gave something other than NumPy's own floats."""

    @property
    def passed(self) -> bool:
        return self.failed is None

    @property
    def passed_public(self) -> bool:
        return self.failed is None or self.failed.case.hidden


def run_tests(question: Question, tests: list[Test], run: NotebookRun, verdict: Verdict) -> None:
    """Adds to `verdict`."""
    ahead = iter(()) if verdict.is_final else _send_together(tests, run)
    for test in tests:
        # After a stop, the other cases would each cost the same wait.
        if verdict.is_final:
            return
        try:
            is_private = run.is_exposed or test.case.hidden
            env = test.namespace(run, ahead, wants_hint=verdict.wants_hint and not is_private)
            failure = _failure_of(question, test, env)
        except Stopped as stopped:
            failure = Failure.stopped(question.answers, stopped.how, timed_out=stopped.timed_out)
            verdict.is_final = is_safe = True
        else:
            is_safe = env.wants_hint
            verdict.unusual.update(
                call.name for call, got in env.calls if not is_float_array(got.value)
            )
        if failure is None:
            verdict.earned += test.case.points
        elif verdict.passed:
            verdict.failed, verdict.cause = test, _cause(failure)
            verdict.failure, verdict.wants_hint = failure if is_safe else None, False


def explain(
    question: Question, tests: list[Test], run: NotebookRun, verdict: Verdict
) -> QuestionResult:
    if verdict.failed is None:
        return QuestionResult(question.name, question.points, question.points)
    failure = verdict.failure or _afresh(
        question, tests[: tests.index(verdict.failed) + 1], run, verdict
    )
    if failure is None:
        names = ", ".join(f"`{name}`" for name in question.answers)
        failure = Failure(
            verdict.cause or "value",
            f"{names} failed a case that it passes from a fresh start, so it depends on earlier calls.",
        )
    score = 0.0 if question.all_or_nothing else round(verdict.earned, 4)
    return QuestionResult(
        question.name,
        score,
        question.points,
        str(failure),
        _cause(failure),
        failure.mistake,
        diagnosis=failure.idea,
    )


def _afresh(
    question: Question, tests: list[Test], run: NotebookRun, verdict: Verdict
) -> Failure | None:
    """The first failure again, in the words of a child that has met no hidden input."""
    with contextlib.suppress(Stopped):
        if any(run.loaded.found[name].kind in ("function", "value") for name in question.answers):
            run.restart()
        for test in tests:
            for name in test.guide.subjects(question.answers) if test.case.hidden else ():
                run.hint(name, None, test.seconds)
            env = test.namespace(run, wants_hint=True)
            if failure := _failure_of(question, test, env):
                verdict.shown_in_public = not test.case.hidden
                return _as_hidden(failure, test, env) if test.case.hidden else failure
    return None


def _as_hidden(failure: Failure, test: Test, env: CaseNamespace) -> Failure:
    """A test that words its own failure may have put the result of a hidden call in it."""
    message = str(failure)
    is_fixed = any(message in code.co_consts for code in code_objects(test.function.__code__))
    is_ours = not failure.__traceback__ or _passed_through_answer(failure)
    if (env.calls or env.proxy.has_acted) and not is_fixed and not is_ours:
        return Failure(failure.cause, "In a hidden case: The result is not what was asked for.")
    return Failure(failure.cause, f"In a hidden case: {message}", failure.mistake, failure.idea)


def _passed_through_answer(error: BaseException) -> bool:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return any(frame.f_globals.get("__name__") == Answer.__module__ for frame in frames)


def _cause(failure: Failure) -> Cause:
    """A test may name any cause, but results have only the documented ones."""
    return cast(Cause, failure.cause) if failure.cause in get_args(Cause) else "value"


def _failure_of(question: Question, test: Test, env: CaseNamespace) -> Failure | None:
    try:
        test.run(env)
    except Failure as failure:
        return failure
    except (Exception, SystemExit) as error:
        if raised := env.proxy.raised_behind(error):
            problem = raised_problem(raised)
            return Failure(problem.cause, f"Your answer {problem.text}")
        asserted = isinstance(error, AssertionError)
        if not asserted:
            _require_sound(test, error)
        for name in question.answers:
            if env.answer(name) is None:
                return env.why_blank(name) or Failure("unanswered", f"`{name}` is not attempted.")
        detail = "" if test.case.hidden else quote(str(error)).strip()
        if detail and not asserted:
            detail = f"The check could not use the result: {detail}"
        message = test.case.failure_message or detail or "The result is not what was asked for."
        return Failure("value" if asserted else "type", message)
    return None


def _require_sound(test: Test, error: BaseException) -> None:
    """A test trips over a wrong answer in all sorts of ways. That is the student's error only if
    the test passes the solution, and if it was not `Answer`, which copes with any result."""
    if not _passed_through_answer(error) and not isinstance(error, MemoryError):
        with contextlib.suppress(Exception, Stopped):
            # Foresight would pass the solution without running the case that is in question.
            itself = replace(test, foreseen=None)
            return itself.run(test.namespace(test.solution(), wants_hint=False))
    raise BrokenCase(f"the case {test.case.function} raised {type(error).__name__}") from error
