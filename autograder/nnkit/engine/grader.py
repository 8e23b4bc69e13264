"""The engine behind every front door: a submission's files in, a result out."""

import math
import os
import sys

from nncheck.guide import GUIDE_FILE, read_guide
from nncheck.values.calls import quote
from nnkit.engine.aids import Aids
from nnkit.engine.cases import load_tests
from nnkit.engine.choosing import choose
from nnkit.engine.notebook_run import NotebookRun, Plan, Stops
from nnkit.engine.scoring import Scorer
from nnkit.model.assignment import Bundle
from nnkit.model.cell import Cell
from nnkit.model.errors import KitError, NeedsReview
from nnkit.model.protection import WallChoice
from nnkit.model.results import Result, Review, grader_fault
from nnkit.reading.files import SubmittedFile
from nnkit.reading.notebooks import Notebook
from nnkit.reading.work import cells_to_run, find_work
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
        self.tests = load_tests(bundle, self.guide)
        self._servers: dict[str, Server] = {}
        self._reference: NotebookRun | None = None

    def warm_up(self) -> None:
        self._server("students")

    def grade(self, files: list[SubmittedFile], *, public_only: bool = False) -> Result:
        """With `public_only`, the notebook meets no hidden input and no reference answer."""
        try:
            work = find_work(files, self.manifest)
            return choose(
                work, lambda copy: self._run(copy, public_only), show_scores=not public_only
            )
        except NeedsReview as doubt:
            review = doubt.review
        except Abandoned as doubt:
            review = Review("over_limit", str(doubt))
        except KitError:
            raise
        except Exception as fault:
            self.close()
            review = grader_fault(f"{type(fault).__name__}: {quote(str(fault))}")
        return self.manifest.needs_review(Review(review.kind, quote(review.reason, 600)))

    def run_course_code(self, sources: list[str], clock: Clock | None = None) -> NotebookRun:
        """The course's own code, behind a wall of its own: students choose an aid's arguments."""
        return NotebookRun(
            self._server("course"),
            [Cell(0, source, own=False) for source in sources],
            self.guide.protected,
            clock or Clock(),
            Plan(patient=True),
            Aids(),
            {},
        )

    def close(self) -> None:
        self._reference = None
        while self._servers:
            self._servers.popitem()[1].close()

    def _server(self, purpose: str) -> Server:
        if purpose not in self._servers:
            support = self.manifest.support_files
            self._servers[purpose] = Server(
                [name for name in self.guide.importable if name not in support],
                self.guide.faked,
                self.manifest.support_modules,
                [self.bundle.files / name for name in support],
                self._wall,
            )
        return self._servers[purpose]

    def _solution(self) -> NotebookRun:
        if self._reference is None:
            self._reference = self.run_course_code(self.manifest.solution_cells, Clock(math.inf))
        return self._reference

    def _run(self, notebook: Notebook, public_only: bool) -> Result:
        server, cells, clock = (
            self._server("students"),
            cells_to_run(notebook, self.manifest),
            Clock(),
        )
        protection = server.protection

        def start(plan: Plan, stops: Stops) -> NotebookRun:
            aids = Aids(self._solution(), plan.aids) if plan.aids else Aids()
            return NotebookRun(server, cells, self.guide.protected, clock, plan, aids, stops)

        try:
            scorer = Scorer(self.manifest, notebook, start)
            # Those that need no aids go first, while the child that ran the notebook is still there.
            graded = {
                question.name: scorer.grade(
                    question,
                    [t for t in self.tests[question.name] if not (public_only and t.case.hidden)],
                    with_aids=not public_only,
                )
                for question in sorted(self.manifest.questions, key=lambda q: bool(q.requires))
            }
            notes = scorer.notes()
        finally:
            server.end_child()
        questions = [graded[question.name] for question in self.manifest.questions]
        reviews = [question.review for question in questions if question.review]
        return Result(
            assignment=self.manifest.name,
            total=None if reviews else round(sum(each.score or 0 for each in questions), 4),
            max_total=self.manifest.points,
            reviews=reviews,
            questions=questions,
            notes=notes,
            protection=protection,
        )
