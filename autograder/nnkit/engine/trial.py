"""One question's cases, tried against one run of a notebook."""

from nncheck.running.statements import Position
from nncheck.values.departures import Departure
from nnkit.engine.cases import Test, Verdict, run_tests
from nnkit.engine.notebook_run import Activity, NotebookRun
from nnkit.engine.program import Stall
from nnkit.model.assignment import Question
from nnkit.reading.witness import Witness
from nnkit.sandbox import wire


class Trial:
    def __init__(
        self, question: Question, tests: list[Test], run: NotebookRun, *, explains: bool
    ) -> None:
        """Runs the public cases. Unless it `explains` a failure now, that can be done afresh."""
        self.run, self.verdict, self.calls = run, Verdict(wants_hint=explains), Activity()
        self.trace: wire.Traced | None = None
        """Only for a trial that lost points, and None if its child would not say."""
        self._question, self._tests = question, tests
        self._run_cases(hidden=False)

    def finish(self) -> None:
        self._run_cases(hidden=True)
        if not self.verdict.passed:
            self.trace = self.run.trace(self._question.name, self._question.answers)

    @property
    def departed(self) -> bool:
        return bool(self.calls.departures or self.run.departures)

    def in_its_way(self, after: Position = (-1, 0)) -> list[Departure | Stall]:
        """The departures that can have had a hand in its answers."""
        return self.calls.departures + [
            met
            for at, met in self.run.departures
            if at > after and (not self.trace or at in self.trace.reaching)
        ]

    def repeats(self, witness: Witness | None) -> bool:
        """Whether the student's own check failed on this very code, with nothing to mend it since."""
        return bool(
            witness
            and self.trace
            and self.trace.checks
            and (witness.passed, witness.digest) == (False, self.trace.digest)
            and not self.in_its_way(after=self.trace.checks[0])
        )

    def _run_cases(self, hidden: bool) -> None:
        tests = [test for test in self._tests if test.case.hidden == hidden]
        # A case that is worth nothing matters only for explaining a hidden one's failure.
        if any(test.case.hidden for test in self._tests) and not self._question.all_or_nothing:
            tests = [test for test in tests if test.case.points]
        with self.run.recording_in(self.calls):
            run_tests(self._question, tests, self.run, self.verdict)
