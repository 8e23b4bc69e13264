"""The engine behind every front door: a submission's files in, a result out."""

import math
import os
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
from nnkit.model.assignment import Bundle
from nnkit.model.cell import Cell
from nnkit.model.errors import KitError, NeedsReview, RivalCopy
from nnkit.model.protection import WallChoice
from nnkit.model.results import Result, Review, grader_fault
from nnkit.reading.files import SubmittedFile
from nnkit.reading.notebooks import Notebook
from nnkit.reading.work import find_work
from nnkit.sandbox.child import Abandoned, Clock
from nnkit.sandbox.server import Server


class Engine:
    """Takes over its process for good. Any program with other work to do uses a `Pool`."""

    def __init__(self, bundle: Bundle, wall: WallChoice) -> None:
        self.bundle, self.manifest, self._wall = bundle, bundle.manifest, wall
        self.guide = read_guide(bundle.files / "nncheck" / GUIDE_FILE)
        # Cases open the assignment's files and import its packages, as they do beside the notebook.
        os.chdir(bundle.files)
        sys.path.insert(0, str(bundle.files))
        sys.dont_write_bytecode = True
        self.tests = load_tests(bundle, self.guide, self._solution)
        self._servers: dict[tuple[bool, str], Server] = {}
        self._reference: NotebookRun | None = None

    def warm_up(self) -> None:
        self._server(faithful=False)

    def grade(self, files: list[SubmittedFile], *, public_only: bool = False) -> Result:
        """With `public_only`, the notebook meets no hidden input and no reference answer."""
        copies: list[Result] = []
        try:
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
        program = Program(cells, self.guide.protected, clock=clock or Clock())
        return NotebookRun(self._server(faithful, "course"), program, Plan(faithful), Aids())

    def close(self) -> None:
        self._reference = None
        while self._servers:
            self._servers.popitem()[1].close()

    def _server(self, faithful: bool, whose: Literal["students", "course"] = "students") -> Server:
        if (faithful, whose) not in self._servers:
            self._servers[faithful, whose] = Server(
                self.guide, self.bundle, self._wall, faithful=faithful
            )
        return self._servers[faithful, whose]

    def _solution(self) -> NotebookRun:
        if self._reference is None:
            self._reference = self.run_course_code(
                self.manifest.solution_cells, self.manifest.faithful_solution, Clock(math.inf)
            )
        return self._reference

    def _run(self, notebook: Notebook, side_files: dict[str, bytes], public_only: bool) -> Result:
        protection = self._server(faithful=False).protection
        program = Program(
            cells_to_run(notebook, self.manifest, self.guide), self.guide.protected, side_files
        )

        def start(plan: Plan) -> NotebookRun:
            aids = Aids(self._solution(), plan.aids) if plan.aids else Aids()
            return NotebookRun(self._server(plan.faithful), program, plan, aids)

        try:
            scorer = Scorer(self.manifest, notebook, start)
            tests = {
                name: [test for test in each if not (public_only and test.case.hidden)]
                for name, each in self.tests.items()
            }
            questions = scorer.grade_all(tests, with_aids=not public_only)
            notes = scorer.notes()
        finally:
            for (_, whose), server in self._servers.items():
                if whose == "students":
                    server.end_child()
        ran = Result(
            assignment=self.manifest.name,
            file=notebook.name,
            notes=notes,
            protection=protection,
            versions=doubts.versions(),
        )
        return ran.with_questions(questions)
