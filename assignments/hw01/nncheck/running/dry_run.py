"""The hand-in cell's own process: it runs a notebook as the grader would, on the public cases.

It starts in a folder that holds only the assignment's files. The job comes as JSON on standard
input, and each finding goes out as a line of JSON.
"""

import builtins
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from nncheck.guide import Guide, handout_guide
from nncheck.running.cases import public_failure
from nncheck.running.cells import Cells
from nncheck.running.driver import Driver
from nncheck.running.kernels import PlainKernel, ShellKernel
from nncheck.running.statements import Position, Statement, split_all
from nncheck.values.calls import Raised, quote
from nncheck.values.departures import Departure, obstacle_of
from nncheck.values.inspection import digest
from nncheck.values.time_limit import OutOfTime, within


class _DryRun:
    def __init__(
        self, guide: Guide, cells: Cells, faithful: bool, report: Callable[..., None]
    ) -> None:
        self._guide, self._report = guide, report
        self._obstacles: dict[Position, str] = {}
        self._position: Position = (0, 0)
        self._tried: dict[str, set[str]] = {question: set() for question in guide.questions}
        self._passed: set[str] = set()
        kernel = (
            ShellKernel(str(Path(".ipython").resolve())) if faithful else PlainKernel(self._depart)
        )
        self._driver = Driver(kernel, split_all(cells), guide.protected, None, self._depart)
        # The rest cannot change a grade, and may be slow.
        self._needed = self._driver.dependence.reaching(guide.answers)

    def run(self) -> None:
        self._driver.run(self._step)
        for question in self._guide.questions:
            self._check(question)

    def _depart(self, departure: Departure) -> None:
        self._report(departed=True)
        if obstacle := obstacle_of(departure):
            self._obstacles.setdefault(self._position, obstacle)

    def _step(self, statement: Statement, run: Callable[[], Raised | None]) -> Raised | None:
        raised, self._position = None, statement.position
        if statement.position in self._needed and "hand_in(" not in statement.text:
            opening = quote(statement.text.partition("\n")[0], 60)
            self._report(at=f"`{opening}`")
            raised = within(self._guide.patient_seconds, run)
            if raised and raised.kind == OutOfTime.__name__:
                self._report(stalled=True)
                self._obstacles[statement.position] = (
                    f"may depend on `{opening}`, which never finishes"
                )
        # As in grading, an answer counts if it is right at its own check or at the end.
        for question in self._guide.questions.keys() & statement.checks:
            self._check(question)
        return raised

    def _check(self, question: str) -> None:
        answers, namespace = self._guide.answers_of(question), self._driver.namespace
        involved = self._guide.tried_together(answers)
        code = digest(involved, namespace)
        if question in self._passed or code in self._tried[question]:
            return
        self._tried[question].add(code)
        self._report(at=question)
        failure = public_failure(question, namespace)
        if failure is None:
            self._passed.add(question)
            self._report(question=question, failure=None)
            return
        reaching = self._driver.dependence.reaching(involved)
        error = next(filter(None, map(self._driver.errors.get, answers)), None)
        is_blank = failure.cause == "unanswered"
        self._report(
            question=question,
            failure=f"Its cell stops at {error}" if error and is_blank else str(failure),
            obstacle=next((text for at, text in self._obstacles.items() if at in reaching), None),
            uses=[
                n
                for s in self._driver.statements
                if s.position in reaching and not is_blank
                for n in s.binds
            ],
        )


def _refuse_other_packages(guide: Guide) -> None:
    """What is installed here does not help if the grader lacks it."""
    real_import, known = (
        builtins.__import__,
        {*sys.stdlib_module_names, *guide.importable, *guide.faked, "pylab"},
    )

    def guarded(name: str, importer: Any = None, *args: Any, **kwargs: Any) -> ModuleType:
        package = name.partition(".")[0]
        is_notebooks = (importer or {}).get("__name__") == "__main__"
        if is_notebooks and package not in known and not any(Path().glob(f"{package}*")):
            raise ModuleNotFoundError(f"No module named {package!r}", name=package)
        return real_import(name, importer, *args, **kwargs)

    vars(builtins).update(__import__=guarded)


def main() -> None:
    job, findings = json.load(sys.stdin), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    _refuse_other_packages(handout_guide())

    def report(**finding: object) -> None:
        print(json.dumps(finding), file=findings, flush=True)

    _DryRun(handout_guide(), job["cells"], job["faithful"], report).run()
    report(at=None)
    # A thread of the notebook's must not keep this process alive.
    os._exit(0)
