"""Grading a class. Everything that can be refused is refused before any notebook runs."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from nnkit.classroom.adjustments import read_adjustments
from nnkit.classroom.attention import Section, find_attention
from nnkit.classroom.credit import Credits
from nnkit.classroom.intake import gather
from nnkit.classroom.output_folder import OutputFolder
from nnkit.classroom.written import with_written_questions
from nnkit.engine.pool import Pool
from nnkit.lms.registry import read_gradebook
from nnkit.model.errors import KitError
from nnkit.model.results import Result

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]


@dataclass(frozen=True)
class Request:
    paths: list[Path]
    out: Path
    gradebook: Path | None = None
    column: str | None = None
    adjustments: Path | None = None

    @property
    def inputs(self) -> list[Path]:
        return [*self.paths, *filter(None, (self.gradebook, self.adjustments))]


@dataclass(frozen=True)
class Outcome:
    credits: Credits
    results: list[Result]
    """One for each of the credits' entries."""
    attention: list[Section]
    adjustments: Path | None
    is_regrade: bool


def grade_class(pool: Pool, request: Request, folder: OutputFolder, progress: Progress) -> Outcome:
    manifest = pool.bundle.manifest
    # Forgetting the option on a later run must not quietly undo a penalty or an appeal.
    adjustments = request.adjustments or folder.remembered_adjustments
    gradebook = None
    if request.gradebook:
        gradebook = read_gradebook(request.gradebook, manifest.name, request.column)
    roster_ids = {student.id for student in gradebook.students} if gradebook else set()
    ours = [request.out, *filter(None, (request.gradebook, adjustments))]
    submissions = gather(request.paths, manifest, roster_ids, ours)
    if not any(path.exists() for path in request.paths):
        raise KitError(f"{request.paths[0]} does not exist.")
    if not submissions:
        raise KitError(f"There are no submissions in {request.paths[0]}.")
    credits = Credits(submissions, gradebook)
    if adjustments:
        credits.assign(read_adjustments(adjustments, manifest.points))

    to_run = [submission for submission in submissions if not submission.refusal]
    with progress(len(to_run)) as advance:
        ran = pool.grade_all([submission.files for submission in to_run], advance)
    graded = {submission.file: result for submission, result in zip(to_run, ran, strict=True)}
    graded |= {
        entry.submission.file: manifest.needs_review(entry.submission.refusal)
        for entry in credits.entries
        if entry.submission.refusal
    }
    results = [
        credits.finish(entry, with_written_questions(graded[entry.submission.file], manifest))
        for entry in credits.entries
    ]
    attention = find_attention(credits, results, folder.earlier)
    return Outcome(credits, results, attention, adjustments, bool(folder.earlier))
