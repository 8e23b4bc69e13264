"""Running one of Otter's cases, a doctest or a function, and saying what went wrong."""

import ast
import doctest
import re
import traceback
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

from nncheck.running.cases import TEST, run_case
from nncheck.values.time_limit import OutOfTime
from nnkit.engine.stock.scope import Scope
from nnkit.model.assignment import Case

_OF_NUMPY_2 = re.compile(r"np\.(True|False)_|np\.\w+\(('[^']*'|[^()]*)\)")


@dataclass(frozen=True)
class Miss:
    line: str
    """The test's."""
    error: BaseException | None = None
    want: str = ""
    got: str = ""

    @property
    def is_only_numpy_2s_printing(self) -> bool:
        """It prints `np.True_` and `np.float64(0.5)`, for what were `True` and `0.5`."""
        return bool(self.got) and _OF_NUMPY_2.sub(lambda m: m[1] or m[2], self.got) == self.want


def source_of(case: Case, file: Path) -> str:
    return case.doctest if case.doctest is not None else _read(file)[1][case.function]


def run(case: Case, file: Path, scope: Scope) -> Miss | None:
    if case.doctest is not None:
        test = doctest.DocTest(_examples(case.doctest), {}, case.function, None, None, None)
        test.globs = scope
        runner = _Runner(verbose=False)
        runner.run(test, out=lambda _: None, clear_globs=False)
        return runner.miss
    try:
        module: dict[str, Any] = {"__builtins__": scope.built_in, "__name__": TEST}
        module["test_case"] = _Decorator(case.function)
        exec(_read(file)[0], module)
        run_case(module["test_case"].found, scope)
    except BaseException as error:
        # pytest's failures are not Exceptions either.
        if not isinstance(error, (Exception, SystemExit)) and type(error).__name__ != "Failed":
            raise
        lines = [
            n
            for frame, n in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename == file.name
        ]
        return Miss(_read(file)[2][lines[-1] - 1].strip() if lines else "", error)
    return None


class _Decorator:
    """In place of Otter's `test_case`, it picks out the wanted function."""

    found: Any

    def __init__(self, wanted: str) -> None:
        self._wanted = wanted

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        def note(function: Any) -> Any:
            if function.__name__ == self._wanted:
                self.found = function
            return function

        return note


class _Runner(doctest.DocTestRunner):
    miss: Miss | None = None

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        self.miss = self.miss or Miss(
            example.source.strip(), None, example.want.strip(), got.strip()
        )

    def report_unexpected_exception(
        self, out: Any, test: Any, example: doctest.Example, exc_info: Any
    ) -> None:
        if isinstance(exc_info[1], OutOfTime):
            raise exc_info[1]
        self.miss = self.miss or Miss(example.source.strip(), exc_info[1])


@cache
def _examples(text: str) -> list[doctest.Example]:
    return doctest.DocTestParser().get_examples(text)


@cache
def _read(file: Path) -> tuple[CodeType, dict[str, str], list[str]]:
    """Its code without the import of Otter, the text of each function, and its lines."""
    text = file.read_text(encoding="utf-8-sig")
    tree = ast.parse(text)
    tree.body = [
        n
        for n in tree.body
        if not (isinstance(n, ast.ImportFrom) and (n.module or "").startswith("otter"))
    ]
    functions = {n.name: ast.unparse(n) for n in tree.body if isinstance(n, ast.FunctionDef)}
    return compile(tree, file.name, "exec"), functions, text.split("\n")
