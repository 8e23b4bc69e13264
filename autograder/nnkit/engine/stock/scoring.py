"""Scoring one notebook as stock Otter does: in one run, each question at its last check."""

import re
from collections import Counter
from collections.abc import Iterable

import msgspec

from nncheck.compare import Failure, raised_problem
from nncheck.values.calls import quote
from nncheck.values.departures import Departure
from nncheck.values.plain import NotPlain
from nncheck.values.time_limit import OutOfTime
from nnkit.engine import doubts
from nnkit.engine.namespace import why_blank
from nnkit.engine.notebook_run import Activity, NotebookRun
from nnkit.engine.program import Stall
from nnkit.engine.proxy import Proxy
from nnkit.engine.stock import cases, setting
from nnkit.engine.stock.cases import Miss
from nnkit.engine.stock.scope import Scope
from nnkit.model import limits
from nnkit.model.assignment import Bundle, Case, Question, Stock
from nnkit.model.cell import Cell
from nnkit.model.results import QuestionResult, Review, ReviewKind
from nnkit.reading.notebooks import Notebook
from nnkit.reading.witness import witness_of
from nnkit.sandbox.child import Abandoned, Stopped

NUMPY_2 = (
    "The case expects a number printed as NumPy 1 printed it, so a right answer can fail it too."
)
# What a test does to its own process does not reach the notebook's.
_OUT_OF_REACH = {
    "patches something": r"patch(\.\w+\((?!builtins|sys)|\((?!.(builtins.(input|open|print)|sys.stdout)))",
    "watches for warnings": r"warns\(|assertWarns|catch_warnings\(record",
    "reads the kernel's history": r"\b(In|Out|_ih|_oh)\[|\b_i+\b|__main__['\"]\]",
    "loads a pickle": r"read_pickle|allow_pickle",
}


class _Lost(Exception):
    """The child was stopped during a check, so the notebook has to be run again."""


def cells_to_run(notebook: Notebook, stock: Stock) -> list[Cell]:
    seeding = (
        f"{stock.seed_variable} = {stock.seed}"
        if stock.seed_variable
        else f"__import__('numpy').random.seed({stock.seed}), __import__('random').seed({stock.seed});"
    )
    cells = []
    for cell in (each for each in notebook.cells if not each.is_ignored):
        checks = "\n".join(f"__import__('otter').Notebook().check({q!r})" for q in cell.checks)
        for each in [cell, *[Cell(0, checks, own=False)] * bool(checks)]:
            if stock.seed is not None and not each.source.startswith("%%"):
                cells.append(Cell(0, seeding, own=False))
            cells.append(each)
    return cells


class StockScorer:
    def __init__(
        self, bundle: Bundle, notebook: Notebook, run: NotebookRun, public_only: bool
    ) -> None:
        self._bundle, self._notebook, self._run = bundle, notebook, run
        self._manifest, self._public_only = bundle.manifest, public_only
        self._questions = {each.name: each for each in bundle.manifest.questions}
        self._results: dict[str, QuestionResult] = {}
        self._given_up: dict[str, QuestionResult] = {}
        self._checks: Counter[str] = Counter()
        run.on_check = self._at_a_check

    def grade_all(self) -> list[QuestionResult]:
        try:
            while not self._run_through():
                pass
        except Abandoned as abandoned:
            for question in self._questions.values():
                if question.name not in self._results:
                    self._give_up(question, "over_limit", f"could not be finished: {abandoned}")
        results = self._results | self._given_up
        return [results[name] for name in self._questions]

    def notes(self) -> list[str]:
        return self._run.notes() if self._run.has_loaded else []

    def _run_through(self) -> bool:
        try:
            self._run.restart()
            for name in sorted(self._questions):
                if not 0 < self._checks[name] <= limits.CHECKS_OF_ONE_QUESTION:
                    self._check(self._questions[name])
        except _Lost:
            self._checks.clear()
            return False
        return True

    def _at_a_check(self, name: str) -> None:
        if name in self._questions:
            self._checks[name] += 1
            if self._checks[name] <= limits.CHECKS_OF_ONE_QUESTION:
                self._check(self._questions[name])

    def _check(self, question: Question) -> None:
        if question.name in self._given_up:
            return
        try:
            self._results[question.name] = self._grade(question)
        except Stopped as stopped:
            # Stock Otter would give no score either: it would wait for ever, or lose its kernel.
            self._give_up(
                question, "over_limit", f"has a case during which the notebook {stopped.how}"
            )
            raise _Lost from None
        except OutOfTime:
            self._give_up(question, "over_limit", "has a case that never finishes with this answer")
            raise _Lost from None

    def _give_up(self, question: Question, kind: ReviewKind, reason: str) -> None:
        review = Review(kind, f"{question.name} {reason}")
        self._given_up[question.name] = QuestionResult(
            question.name,
            None,
            question.points,
            review.reason,
            code=self._code(question),
            review=review,
        )

    def _grade(self, question: Question) -> QuestionResult:
        assert self._manifest.stock
        earned, activity = 0.0, Activity()
        failures: list[tuple[Case, Failure]] = []
        setting.seed(0 if self._manifest.stock.seed_variable else self._manifest.stock.seed or 0)
        for case in (each for each in question.cases if not (each.hidden and self._public_only)):
            with self._run.recording_in(during := Activity()):
                failure = self._failure_of(question, case)
            if failure:
                failures.append((case, failure))
                activity.departures += during.departures
            else:
                earned += case.points
        result = QuestionResult(
            question.name, question.points, question.points, code=self._code(question)
        )
        if not failures:
            return result
        case, failure = min(failures, key=lambda pair: pair[0].hidden)
        score = 0.0 if question.all_or_nothing else round(earned, 4)
        result = msgspec.structs.replace(
            result, score=score, message=str(failure), cause=failure.cause, diagnosis=failure.idea
        )
        doubt = None if result.full_marks else self._doubt(question, case, failure, activity)
        return doubts.withheld(result, *doubt) if doubt else result

    def _failure_of(self, question: Question, case: Case) -> Failure | None:
        file, run = self._bundle.test_file(question), self._run
        proxy = run.proxy = Proxy(run, self._manifest.patient_seconds, hidden=case.hidden)
        scope, source = (
            Scope(run, proxy, self._bundle, question.answers),
            cases.source_of(case, file),
        )
        if re.search("seed|random", source):
            proxy.share_randomness()
        with setting.files_written(source, proxy), setting.printing_alike(proxy):
            miss = setting.in_time(
                self._manifest.patient_seconds, lambda: cases.run(case, file, scope)
            )
        proxy.finish()
        if not miss:
            return None
        for what, sign in _OUT_OF_REACH.items():
            if re.search(sign, source):
                run.doubt(what)
        if isinstance(miss.error, NotPlain):
            run.doubt("passes on something very large")
        if isinstance(miss.error, ImportError) and not proxy.raised_behind(miss.error):
            run.doubt(f"imports `{miss.error.name}`, though it is not installed")
        return self._explained(question, case, miss, scope, proxy)

    def _explained(
        self, question: Question, case: Case, miss: Miss, scope: Scope, proxy: Proxy
    ) -> Failure:
        for name in (each for each in scope.asked if each in question.answers):
            found = self._run.described(name)
            if found.kind == "blank" or (found.kind == "missing" and name not in scope.built_in):
                # What is missing may have been kept from being defined.
                cause = "unanswered" if found.kind == "blank" else "raised"
                words = "is not attempted" if found.kind == "blank" else "is not defined"
                return why_blank(name, found) or Failure(cause, f"`{name}` {words}.")
        raised, is_safe = proxy.raised_behind(miss.error), not self._run.is_exposed
        lines = [f"This check failed:\n    {_indented(miss.line)}"] * (not case.hidden)
        if raised:
            lines.append(f"Your answer {raised_problem(raised).text}")
        elif case.hidden:
            lines.append("The result is not what was asked for." * (not case.failure_message))
        elif miss.error and is_safe:
            said = f"{type(miss.error).__name__}: {miss.error}".removeprefix("AssertionError: ")
            lines.append(quote(said.strip()))
        elif not miss.error and (is_safe or miss.got in ("True", "False")):
            lines.append(
                f"It should give:\n    {_indented(miss.want)}\nbut it gave:\n    {_indented(miss.got)}"
            )
        idea = NUMPY_2 * miss.is_only_numpy_2s_printing
        text = "\n".join(filter(None, [case.failure_message, *lines, idea]))
        cause = raised_problem(raised).cause if raised else "value"
        return Failure(cause, f"In a hidden case: {text}" if case.hidden else text, idea=idea)

    def _doubt(
        self, question: Question, case: Case, failure: Failure, calls: Activity
    ) -> tuple[ReviewKind, str] | None:
        def obstacles(met: Iterable[Departure | Stall]) -> list[str]:
            return [
                o for each in met if (o := doubts.obstacle(each, self._notebook, self._manifest))
            ]

        found, earlier = obstacles(calls.departures), self._run.departures_so_far
        if failure.cause != "unanswered":
            if not found and obstacles([met for _, met in earlier]):
                trace = self._run.trace(question.name, question.answers)
                if not trace:
                    raise Stopped("ended the Python interpreter")
                found = obstacles([met for at, met in earlier if at in trace.reaching])
            if found:
                return "cannot_run", found[0]
        witness = witness_of(question.name, self._notebook)
        if witness and witness.passed and not case.hidden:
            return "passed_at_home", doubts.contradiction(witness, None)
        return None

    def _code(self, question: Question) -> str:
        """The cells that assign to its names: those since the check before its own, or else the last."""
        names = "|".join(map(re.escape, question.answers)) or "(?!)"
        assigning = re.compile(
            rf"(?m)^(?:(?:def|class) +(?:{names})\b|[\w, ]*\b(?:{names})\b[^=\n(]*=[^=])"
        )
        found: list[str] = []
        earlier: list[str] = []
        for cell in self._notebook.cells:
            checked = re.findall(r"""\.check\(\s*["']([\w.-]+)""", cell.source)
            found += [cell.source.strip()] * bool(assigning.search(cell.source))
            if question.name in checked:
                break
            if checked:
                earlier, found = found[-1:] or earlier, []
        return "\n\n".join(found or earlier)[: limits.SHOWN_CODE_CHARACTERS]


def _indented(text: str) -> str:
    lines = text.split("\n") if text else ["nothing"]
    return "\n    ".join([*map(quote, lines[:12]), *["..."] * bool(lines[12:])])
