"""The engine behind every front door: a submission's files in, a result out."""

import contextlib
import os
import re
import sys
from typing import Literal

import msgspec

from nncheck.guide import GUIDE_FILE, read_guide
from nncheck.values.calls import quote
from nnkit.engine import doubts
from nnkit.engine.aids import Aids
from nnkit.engine.cases import load_tests
from nnkit.engine.choosing import choose
from nnkit.engine.notebook_run import NotebookRun, Plan
from nnkit.engine.program import Program, cells_to_run
from nnkit.engine.scoring import Scorer
from nnkit.engine.stock import preloading
from nnkit.engine.stock import scoring as stock
from nnkit.model import limits
from nnkit.model.assignment import Bundle
from nnkit.model.cell import Cell
from nnkit.model.errors import KitError, NeedsReview, RivalCopy
from nnkit.model.protection import WallChoice
from nnkit.model.results import QuestionResult, Result, Review, grader_fault
from nnkit.reading.files import SubmittedFile
from nnkit.reading.notebooks import Notebook
from nnkit.reading.work import find_work
from nnkit.sandbox.child import Abandoned, Clock
from nnkit.sandbox.server import Server
from nnkit.sandbox.ways import Ways

_Scored = tuple[Server, list[QuestionResult], list[str]]


class Engine:
    """Takes over its process for good. Any program with other work to do uses a `Pool`."""

    def __init__(self, bundle: Bundle, wall: WallChoice) -> None:
        self.bundle, self.manifest, self._ways = bundle, bundle.manifest, Ways(wall)
        self._is_proven = self.manifest.solution_total is None
        self.guide = read_guide(bundle.files / "nncheck" / GUIDE_FILE)
        # Cases open the assignment's files and import its packages, as they do beside the notebook.
        os.chdir(bundle.files)
        sys.path.insert(0, str(bundle.files))
        sys.dont_write_bytecode = True
        # What a notebook prints during a case is passed on to it, and must go no further.
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
        self.tests = {} if self.manifest.stock else load_tests(bundle, self.guide, self._solution)
        self._preloading = preloading.Preloading(bundle) if self.manifest.stock else None
        self._servers: dict[tuple[bool, str, preloading.Libraries], Server] = {}
        self._reference: NotebookRun | None = None
        self._reference_clock = Clock(self.manifest.submission_seconds)
        """A notebook chooses what its aids work on, so their time is limited as its own is."""

    def warm_up(self) -> None:
        with contextlib.suppress(KitError):
            if self.manifest.stock:
                self._prove()
            else:
                self._server(faithful=False)

    def grade(self, files: list[SubmittedFile], *, public_only: bool = False) -> Result:
        """With `public_only`, the notebook meets no hidden input and no reference answer."""
        copies: list[Result] = []
        try:
            self._prove()
            work = find_work(files, self.manifest)
            return choose(
                work,
                lambda copy: self._run(copy, work.beside(copy), public_only),
                show_scores=not public_only,
            )
        except NeedsReview as doubt:
            review, copies = doubt.review, doubt.copies if isinstance(doubt, RivalCopy) else []
        except Abandoned as doubt:
            review = Review("over_limit", str(doubt))
        except KitError:
            raise
        except Exception as fault:
            self.close()
            review = grader_fault(f"{type(fault).__name__}: {quote(str(fault))}")
        withheld = self.manifest.needs_review(Review(review.kind, quote(review.reason, 600)))
        return msgspec.structs.replace(withheld, copies=copies)

    def run_course_code(
        self, sources: list[str], faithful: bool, clock: Clock | None = None
    ) -> NotebookRun:
        """The course's own code, behind a wall of its own: students choose an aid's arguments."""
        cells = [Cell(0, source, own=False) for source in sources]
        program = self._program(cells, {}, clock)
        return NotebookRun(self._server(faithful, "course"), program, Plan(faithful), Aids())

    def try_solution(self) -> Result:
        cells = [Cell(number, text) for number, text in enumerate(self.manifest.solution_cells, 1)]
        return self._run(Notebook("the solution", cells, []), {}, public_only=False)

    def _prove(self) -> None:
        """A wall that would cost the solution a point would cost students theirs."""
        while not self._is_proven:
            result = self.try_solution()
            self._is_proven = result.total == self.manifest.solution_total
            if not self._is_proven:
                lost = (each.message for each in result.questions if not each.full_marks)
                why = quote(" ".join((result.review_reason or next(lost, "")).split()))
                way = next(each for each in self._ways.left if each.wall == result.protection)
                self._ways.reject(way, f"the course's own solution loses points ({why})")
                self.close()

    def close(self) -> None:
        self._reference = None
        while self._servers:
            self._servers.popitem()[1].close()

    def can_import(self, name: str) -> bool:
        """Whether notebooks have the package of this `module:name`."""
        package = re.split("[.:]", name)[0]
        if self.manifest.stock:
            withheld = [*self.guide.faked, *self.manifest.private_packages]
            return package not in (each.removesuffix(".py") for each in withheld)
        return package in sys.stdlib_module_names or package in self.guide.importable

    def _program(
        self, cells: list[Cell], side_files: dict[str, bytes], clock: Clock | None = None
    ) -> Program:
        manifest = self.manifest
        return Program(
            cells,
            list(dict.fromkeys(manifest.answers)) if manifest.stock else self.guide.protected,
            clock or Clock(manifest.submission_seconds),
            manifest.patient_seconds,
            self.can_import,
            side_files,
        )

    def _server(
        self,
        faithful: bool,
        whose: Literal["students", "course"] = "students",
        libraries: preloading.Libraries = frozenset(),
    ) -> Server:
        key = faithful, whose, libraries
        if key not in self._servers:
            preloaded = preloading.modules_of(libraries)
            self._servers[key] = Server(
                self.guide,
                self.bundle,
                self._ways,
                faithful=faithful,
                preloaded=preloaded,
            )
        return self._servers[key]

    def _solution(self) -> NotebookRun:
        if self._reference is None:
            self._reference = self.run_course_code(
                self.manifest.solution_cells, self.manifest.faithful_solution, self._reference_clock
            )
        return self._reference

    def _run(self, notebook: Notebook, side_files: dict[str, bytes], public_only: bool) -> Result:
        self._reference_clock.reset()
        score = self._score_as_otter if self.manifest.stock else self._score
        try:
            server, questions, notes = score(notebook, side_files, public_only)
        finally:
            for (_, whose, _), each in self._servers.items():
                if whose == "students":
                    each.end_child()
            # What one student has done to its objects must not reach the next.
            if self._reference and self._reference.has_lent_objects:
                self._reference = None
        ran = Result(
            assignment=self.manifest.name,
            file=notebook.name,
            notes=notes,
            protection=server.way.wall,
            versions=doubts.versions(),
            scale=self.manifest.scale,
        )
        return ran.with_questions(questions)

    def _score(
        self, notebook: Notebook, side_files: dict[str, bytes], public_only: bool
    ) -> _Scored:
        program = self._program(cells_to_run(notebook, self.manifest, self.guide), side_files)

        def start(plan: Plan) -> NotebookRun:
            aids = Aids()
            if plan.aids:
                seconds = max(
                    limits.CALL_SECONDS, *(each.seconds for each in self.manifest.questions)
                )
                aids = Aids(self._solution(), plan.aids, seconds)
            return NotebookRun(self._server(plan.faithful), program, plan, aids, patient=False)

        scorer = Scorer(self.manifest, self.guide, notebook, start)
        tests = {
            name: [test for test in each if not (public_only and test.case.hidden)]
            for name, each in self.tests.items()
        }
        return (
            self._server(False),
            scorer.grade_all(tests, with_aids=not public_only),
            scorer.notes(),
        )

    def _score_as_otter(
        self, notebook: Notebook, side_files: dict[str, bytes], public_only: bool
    ) -> _Scored:
        assert self.manifest.stock and self._preloading
        server = self._server(True, libraries=self._preloading.choose(notebook))
        program = self._program(stock.cells_to_run(notebook, self.manifest.stock), side_files)
        run = NotebookRun(server, program, Plan(faithful=True, as_otter=True), Aids())
        scorer = stock.StockScorer(self.bundle, notebook, run, public_only)
        return server, scorer.grade_all(), scorer.notes()
