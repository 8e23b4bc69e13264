"""Scoring one notebook. A quick run may award points, but only a faithful one may take them."""

import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import msgspec

from nncheck.guide import Guide
from nnkit.engine import doubts
from nnkit.engine.cases import BrokenCase, Test, explain
from nnkit.engine.notebook_run import NotebookRun, Plan
from nnkit.engine.trial import Trial
from nnkit.model import limits
from nnkit.model.assignment import Manifest, Question
from nnkit.model.results import QuestionResult, Review, ReviewKind, grader_fault
from nnkit.reading import editions
from nnkit.reading.notebooks import Notebook
from nnkit.reading.witness import witness_of
from nnkit.sandbox.child import Abandoned


class Scorer:
    def __init__(
        self,
        manifest: Manifest,
        guide: Guide,
        notebook: Notebook,
        start: Callable[[Plan], NotebookRun],
    ) -> None:
        self._manifest, self._guide, self._notebook, self._start = manifest, guide, notebook, start
        self._runs: dict[Plan, NotebookRun] = {}
        self._begun: dict[str, Trial] = {}
        self._as_written = self._run(Plan())
        self._untouched = set(self._as_written.loaded.untouched)
        self._unsound: set[str] = set()
        """The answers that, as the notebook leaves them, cannot be built on."""
        self._unusual: set[str] = set()
        """The right answers whose results, such as lists, may not suit the answers that use them."""

    def grade_all(self, tests: dict[str, list[Test]], *, with_aids: bool) -> list[QuestionResult]:
        questions = self._manifest.questions
        # Public cases go first, so that a failure can be explained before the child is exposed.
        with contextlib.suppress(Abandoned, BrokenCase):
            for question in questions:
                trial = self._begin(question, tests[question.name], Plan(), explains=True)
                self._begun[question.name] = trial
                if not trial.verdict.passed:
                    break
        # Then those that need no aids, while the child that ran the notebook is still there.
        graded = {
            question.name: self._guarded(question, tests[question.name], with_aids)
            for question in sorted(questions, key=lambda each: bool(each.requires))
        }
        return [graded[question.name] for question in questions]

    def notes(self) -> list[str]:
        faithful = self._runs.get(Plan(faithful=True))
        run = faithful if faithful and faithful.has_loaded else self._as_written
        return run.notes()

    def _guarded(self, question: Question, tests: list[Test], with_aids: bool) -> QuestionResult:
        # An untouched answer is 0 whatever aids it has, and aids cost a fresh child.
        is_untouched = set(question.answers) <= self._untouched
        earlier = frozenset(
            name
            for each in self._manifest.questions
            if with_aids and not is_untouched and each.name in question.requires
            for name in each.answers
        )
        try:
            return self._grade(question, tests, earlier)
        except Abandoned as abandoned:
            review = Review("over_limit", f"{question.name} could not be finished: {abandoned}")
        except BrokenCase as broken:
            review = grader_fault(str(broken))
        self._unsound.update(question.answers)
        return QuestionResult(question.name, None, question.points, review.reason, review=review)

    def _grade(
        self, question: Question, tests: list[Test], earlier: frozenset[str]
    ) -> QuestionResult:
        aids = earlier & self._unsound
        trials: list[Trial] = []
        for plan in self._plans(question, aids, earlier & self._unusual, trials):
            begun = self._begun.pop(question.name, None) if plan == Plan() else None
            # The first of its kind wins a tie, so another's hint would seldom be shown.
            is_first = all(each.run.plan.faithful != plan.faithful for each in trials)
            trials.append(begun or self._begin(question, tests, plan, explains=is_first))
            trials[-1].finish()
            if trials[-1].verdict.passed:
                break
        best = max(trials, key=lambda t: (t.verdict.passed, t.verdict.earned, t.run.plan.faithful))
        self._unusual |= best.verdict.unusual
        if not best.verdict.passed or best.run.plan.until:
            self._unsound.update(question.answers)
        result = self._result(question, tests, best)
        if not best.verdict.passed and (doubt := self._doubt(question, trials, aids)):
            return doubts.withheld(result, *doubt)
        return result

    def _plans(
        self, question: Question, aids: frozenset[str], unusual: frozenset[str], tried: list[Trial]
    ) -> Iterator[Plan]:
        """Each is asked for only when those before it have been `tried`, and have lost points."""
        for faithful in (False, True):
            wholes = [Plan(faithful), Plan(faithful, aids)]
            # Aids cost a fresh child, but save waiting again for an earlier answer that never ends.
            if wholes[1] in self._runs or (aids and self._seems_to_use(question, aids)):
                wholes.reverse()
            for whole in dict.fromkeys(wholes):
                yield whole
                # An answer that later cells may have changed counts as it was at its check, too.
                if trace := tried[-1].trace:
                    for check in trace.checks[-limits.CHECKS_TRIED :]:
                        if any(position > check for position in trace.reaching):
                            yield replace(whole, until=check)
            if unusual - aids and tried[-1].verdict.cause in ("raised", "type", "shape"):
                yield Plan(faithful, aids | unusual)
            if not any(trial.departed for trial in tried):
                return
            aided = next(each for each in tried if each.run.plan.aids == aids)
            if aided.repeats(witness_of(question.name, self._notebook)):
                return

    def _seems_to_use(self, question: Question, names: frozenset[str]) -> bool:
        found, reached = self._as_written.loaded.found, self._guide.tried_together(question.answers)
        for each in filter(None, map(found.get, reached)):
            words = re.findall(r"\w+", f"{each.code}\n{each.related_code}")
            reached += (found.keys() & words).difference(reached)
        return not names.isdisjoint(reached)

    def _begin(self, question: Question, tests: list[Test], plan: Plan, *, explains: bool) -> Trial:
        run = self._run(plan)
        run.settle(self._guide.tried_together(question.answers))
        return Trial(question, tests, run, explains=explains)

    def _run(self, plan: Plan) -> NotebookRun:
        if plan not in self._runs:
            self._runs[plan] = self._start(plan)
        return self._runs[plan]

    def _result(self, question: Question, tests: list[Test], trial: Trial) -> QuestionResult:
        run, verdict = trial.run, trial.verdict
        # A child that holds the reference's values could pass them off as its code.
        found = (self._as_written if run.aids.has_values else run).loaded.found
        code = "\n".join(dict.fromkeys(found[name].code for name in question.answers))
        related = "\n".join(dict.fromkeys(found[name].related_code for name in question.answers))
        result = msgspec.structs.replace(
            explain(question, tests, run, verdict), code=code, related_code=related.strip("\n")
        )
        used = sorted(name for name in run.plan.aids if name in trial.calls.aids or name in code)
        if not used or result.cause == "unanswered":
            return result
        names = ", ".join(f"`{name}`" for name in used)
        note = f"This was tried with a right {names}, so that one mistake costs only once."
        if not self._unsound.intersection(used):
            note = f"This was tried with a {names} that gives an array. Yours is right too."
        return msgspec.structs.replace(
            result, message=f"{result.message}\n{note}".strip(), aided_by=used
        )

    def _doubt(
        self, question: Question, trials: list[Trial], aids: frozenset[str]
    ) -> tuple[ReviewKind, str] | None:
        if difference := editions.difference(question, self._notebook, self._manifest):
            return "other_handout", difference
        # What stands in the way of an earlier answer does not matter once an aid replaces it.
        telling = [each for each in trials if each.run.plan.faithful and each.run.plan.aids >= aids]
        for trial in telling:
            for met in trial.in_its_way():
                if obstacle := doubts.obstacle(met, self._notebook, self._manifest):
                    return "cannot_run", obstacle
        witness = witness_of(question.name, self._notebook)
        fails_in_public = not any(each.verdict.passed_public for each in trials)
        # The first release's handouts, whose checks leave no digest, had only the cases with points.
        if (witness and witness.digest) or not any(
            c.points for c in question.cases if not c.hidden
        ):
            fails_in_public |= any(each.verdict.shown_in_public for each in trials)
        if witness and witness.passed and fails_in_public:
            trace = next(each.trace for each in trials if not each.run.plan.aids)
            return "passed_at_home", doubts.contradiction(witness, trace.digest if trace else None)
        return None
