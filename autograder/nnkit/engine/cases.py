"""Running a question's Otter test cases, in the trusted process, against one run of a notebook."""

import ast
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import msgspec
import numpy as np

from nncheck.compare import Failure, raised_problem
from nncheck.guide import Guide
from nncheck.values.calls import Raised, quote
from nnkit.engine.namespace import CaseNamespace
from nnkit.engine.notebook_run import NotebookRun
from nnkit.engine.proxy import StudentError
from nnkit.model.assignment import BATCHES, Bundle, Case, Question
from nnkit.model.results import Cause, QuestionResult
from nnkit.sandbox import wire
from nnkit.sandbox.child import Stopped

Batches = dict[str, dict[str, list[wire.Call]]]
"""By question and case, the calls to send ahead."""
_NEVER_THE_STUDENTS_DOING = (ImportError, NameError, OSError, MemoryError)


@dataclass(frozen=True)
class Test:
    case: Case
    function: Callable[..., None]
    batch: list[wire.Call]
    """The calls that it made of the solution, in order."""
    guide: Guide
    seconds: float

    def namespace(self, run: NotebookRun, *, wants_hint: bool) -> CaseNamespace:
        return CaseNamespace(
            run,
            self.guide,
            self.seconds,
            self.batch,
            hidden_case=self.case.hidden,
            wants_hint=wants_hint,
        )

    def run(self, env: Any) -> None:
        """As Otter does: `env` is the namespace, and any other parameter is a name in it."""
        code = self.function.__code__
        if not self.uses_nncheck or "random" in code.co_names:
            random.seed(0)
            np.random.seed(0)
        parameters = code.co_varnames[: code.co_argcount]
        self.function(*(env if name == "env" else env.get(name) for name in parameters))

    @property
    def uses_nncheck(self) -> bool:
        return "nncheck" in self.function.__code__.co_names


def load_tests(bundle: Bundle, guide: Guide) -> dict[str, list[Test]]:
    batches = msgspec.msgpack.decode((bundle.folder / BATCHES).read_bytes(), type=Batches)
    tests = {}
    for question in bundle.manifest.questions:
        functions, own = _functions(bundle.test_file(question)), batches.get(question.name, {})
        tests[question.name] = [
            Test(
                case, functions[case.function], own.get(case.function, []), guide, question.seconds
            )
            for case in question.cases
        ]
    return tests


def _functions(path: Path) -> dict[str, Any]:
    """The file's functions without Otter's decorators, since importing Otter takes seconds.

    What the decorators say was read by Otter itself at build time, and is in the manifest.
    """
    module = ast.parse(path.read_bytes())
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    for function in functions:
        function.decorator_list.clear()
    namespace: dict[str, Any] = {}
    exec(compile(ast.Module(list(functions), []), path.name, "exec"), namespace)
    return namespace


def run_tests(
    question: Question, tests: list[Test], run: NotebookRun
) -> tuple[QuestionResult, list[Raised]]:
    """The result, and the errors that the notebook's functions raised."""
    first: Failure | None = None
    earned = 0.0
    errors: list[Raised] = []
    for test in tests:
        try:
            env = test.namespace(run, wants_hint=first is None)
            failure = _run_test(question, test, env)
            errors += [result.raised for _, result in env.calls if result.raised]
        except Stopped as stopped:
            # The other cases would each cost the same wait.
            names = ", ".join(f"`{name}`" for name in question.answers)
            advice = " Look for a loop that never ends." if stopped.timed_out else ""
            cause = "timed_out" if stopped.timed_out else "raised"
            first = first or Failure(cause, f"{names} {stopped.how}.{advice}")
            break
        if failure is None:
            earned += test.case.points
        elif first is None:
            first = failure
            if test.case.hidden:
                first = Failure(failure.cause, f"In a hidden case: {failure}", failure.mistake)
    if first is None:
        return QuestionResult(question.name, question.points, question.points), errors
    score = 0.0 if question.all_or_nothing else round(earned, 4)
    return QuestionResult(
        question.name, score, question.points, str(first), cast(Cause, first.cause), first.mistake
    ), errors


def _run_test(question: Question, test: Test, env: CaseNamespace) -> Failure | None:
    try:
        with np.errstate(all="ignore"):
            test.run(env)
    except Failure as failure:
        return failure
    except StudentError as error:
        raised = error.raised
        problem = raised_problem(raised.without_message() if test.case.hidden else raised)
        return Failure(problem.cause, f"Your answer {problem.text}")
    except Exception as error:
        # A plain test trips over a wrong answer in all sorts of ways. `Answer` never does.
        asserted = isinstance(error, AssertionError)
        if isinstance(error, _NEVER_THE_STUDENTS_DOING) or (test.uses_nncheck and not asserted):
            raise RuntimeError(
                f"the case {test.case.function} raised {type(error).__name__}: {error}"
            ) from error
        for name in question.answers:
            if env.get(name) is None:
                blank = Failure("unanswered", f"`{name}` is not attempted.")
                return env.why_blank(name) or blank
        detail = "" if test.case.hidden else quote(str(error)).strip()
        message = test.case.failure_message or detail or "The result is not what was asked for."
        return Failure("value" if asserted else "type", message)
    return None
