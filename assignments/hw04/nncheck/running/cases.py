"""Running Otter's test cases without Otter, which takes seconds to import."""

import ast
import builtins
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from nncheck.compare import Failure
from nncheck.guide import HANDOUT, Guide, handout_guide
from nncheck.values.calls import quote
from nncheck.values.invocation import Invocation
from nncheck.values.time_limit import OutOfTime, within

Case = Callable[..., None]
TEST = "__test__"
"""The module that a case's own functions and classes belong to."""


class Expectation(NamedTuple):
    subject: str
    invocation: Invocation
    gives: Any
    within: float | None
    is_the_only_way: bool = True
    """If not, `gives` is merely what the solution gave."""


class GraderNamespace:
    """A notebook as a test case sees it, which also says how much a failure should tell."""

    guide: Guide
    hidden_case: bool
    wants_hint: bool
    expectations: list[Expectation] | None = None
    """In a build, each that has been made of it."""

    def answer(self, name: str) -> Any:
        raise NotImplementedError

    def why_blank(self, name: str) -> Failure | None:
        """The reason, if the notebook tried to define `name` and failed."""
        return None


class _Quiet(dict[str, Any], GraderNamespace):
    hidden_case = wants_hint = False

    def answer(self, name: str) -> Any:
        return self.get(name)


def load_cases(path: Path, built_in: dict[str, Any] | None = None) -> dict[str, Case]:
    """The file's functions, without Otter's decorators."""
    functions = [
        node for node in ast.parse(path.read_bytes()).body if isinstance(node, ast.FunctionDef)
    ]
    for function in functions:
        function.decorator_list.clear()
    namespace: dict[str, Any] = {"__name__": TEST, "__builtins__": built_in or vars(builtins)}
    exec(compile(ast.Module(list(functions), []), path.name, "exec"), namespace)
    return {function.name: namespace[function.name] for function in functions}


def run_case(case: Case, env: Any) -> None:
    """As Otter does: `env` is the namespace, and any other parameter is a name in it."""
    parameters = case.__code__.co_varnames[: case.__code__.co_argcount]
    case(*(env if name == "env" else env.get(name) for name in parameters))


def public_failure(question: str, namespace: dict[str, Any]) -> Failure | None:
    """The first of the handout's own cases that fails, with no hint."""
    env = _Quiet(namespace)
    env.guide = handout_guide()
    for case in load_cases(HANDOUT / "tests" / f"{question}.py").values():
        try:
            within(env.guide.patient_seconds, partial(run_case, case, env))
        except Failure as failure:
            return failure
        except OutOfTime:
            return Failure("timed_out", "It never finishes. Look for a loop that never ends.")
        except Exception as error:
            return Failure("value", quote(str(error)) or "The result is not what was asked for.")
    return None
