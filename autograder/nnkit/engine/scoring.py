"""Grading one notebook: each question gets the best of a few fair ways of running it."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

import msgspec

from nncheck.values.calls import Raised, quote
from nnkit.engine.cases import Test, run_tests
from nnkit.engine.notebook_run import NotebookRun, Plan, Stops
from nnkit.model import limits
from nnkit.model.assignment import Manifest, Question
from nnkit.model.results import QuestionResult, Review
from nnkit.reading.notebooks import Notebook
from nnkit.sandbox.child import Stopped

# An import of one of these fails by design. It is no sign that the grader lacks something.
_OUT_OF_BOUNDS = {"nnkit", "autograder", "solutions", "assignments", "tests", "dist", "source"}


class Scorer:
    def __init__(
        self, manifest: Manifest, notebook: Notebook, start: Callable[[Plan, Stops], NotebookRun]
    ) -> None:
        self._manifest, self._notebook, self._start = manifest, notebook, start
        self._as_written = start(Plan(), {})
        self._runs = {Plan(): self._as_written}
        self._unsound: set[str] = set()
        """Questions whose answers, as the notebook leaves them, cannot be built on."""

    def grade(self, question: Question, tests: list[Test], *, with_aids: bool) -> QuestionResult:
        # An untouched answer is 0 whatever aids it has, and aids cost a fresh child.
        with_aids = with_aids and not set(question.answers) <= set(
            self._as_written.loaded.untouched
        )
        aids = frozenset(
            name
            for earlier in self._manifest.questions
            if with_aids and earlier.name in question.requires and earlier.name in self._unsound
            for name in earlier.answers
        )
        best, best_plan, doubt = None, Plan(), None
        for plan in self._plans(question, aids):
            run = self._run(plan)
            result, errors = self._score(question, tests, run)
            if best is None:
                doubt = None if result.full_marks else self._doubt(question, run, errors)
            # Among equals, a patient run explains more than one that skipped a slow statement.
            if best is None or (result.score, plan.patient) > (best.score, best_plan.patient):
                best, best_plan = result, plan
            if best.full_marks:
                break
        assert best
        if not best.full_marks or best_plan.until is not None:
            self._unsound.add(question.name)
        if doubt and not best.full_marks:
            return QuestionResult(
                question.name,
                None,
                question.points,
                doubt,
                code=best.code,
                review=Review("cannot_run", doubt),
            )
        return best

    def notes(self) -> list[str]:
        """What went wrong in the student's own cells, whether or not it cost anything."""
        run = self._as_written
        reported = [quote(note, 500) for note in run.loaded.notes]
        stopped = {
            at.cell: f"Cell {at.cell}, at `{quote(at.opening)}`: {stop.how}, so it was skipped."
            for at, stop in run.stops.values()
        }
        return [*stopped.values(), *reported]

    def _plans(self, question: Question, aids: frozenset[str]) -> Iterator[Plan]:
        # Aided first: if the earlier answer loops for ever, that saves waiting for it again.
        first = Plan(aids)
        yield first
        if aids:
            yield Plan()
        loaded = self._run(first).loaded
        patient = not set(loaded.cut_off).isdisjoint(question.answers)
        if patient:
            yield replace(first, patient=True)
        for position in loaded.disturbed_checks.get(question.name, [])[: limits.CHECKS_TRIED]:
            yield Plan(aids, position, patient)

    def _run(self, plan: Plan) -> NotebookRun:
        if plan not in self._runs:
            self._runs[plan] = self._start(plan, {} if plan.patient else self._as_written.stops)
        return self._runs[plan]

    def _score(
        self, question: Question, tests: list[Test], run: NotebookRun
    ) -> tuple[QuestionResult, list[Raised]]:
        run.aids.take_called()
        result, errors = run_tests(question, tests, run)
        called = run.aids.take_called()
        try:
            code = "\n".join(dict.fromkeys(run.found(name).code for name in question.answers))
        except Stopped:
            code = ""
        used = sorted(n for n in run.plan.aids if n in called or n in code)
        message = result.message
        if used and result.cause != "unanswered":
            names = ", ".join(f"`{name}`" for name in used)
            message += (
                f"\nThis was tried with a right {names}, so that one mistake costs only once."
            )
        else:
            used = []
        return msgspec.structs.replace(
            result, message=message.strip(), aided_by=used, code=code
        ), errors

    def _doubt(self, question: Question, run: NotebookRun, errors: list[Raised]) -> str | None:
        """Why the failure may lie with the grader's environment instead of the answer."""
        try:
            found = [run.found(name) for name in question.answers]
        except Stopped:
            return None
        errors = [*errors, *(each.error for each in found if each.error)]
        lacking = [error.lacks for error in errors]
        lacking += [quote(run.loaded.lacking.get(name, "")) for name in question.answers]
        if any(e.kind == "NameError" for e in errors) or any(f.kind == "missing" for f in found):
            lacking.append(quote(run.loaded.untraced_import))
        out_of_bounds = {"", self._manifest.name, *self._manifest.private_packages, *_OUT_OF_BOUNDS}
        if package := next((name for name in lacking if name not in out_of_bounds), None):
            return f"{question.name} needs `{package}`, which the grader lacks"
        if self._notebook.python > sys.version_info[:2] and any(map(_may_be_new_syntax, errors)):
            return f"{question.name} may use syntax that the grader's older Python lacks"
        return None


def _may_be_new_syntax(error: Raised) -> bool:
    """Python 3.12 relaxed f-strings, and added `def f[T]`."""
    return error.kind == "SyntaxError" and bool(re.search(r"\bf[\"']|def \w+\[", error.line))
