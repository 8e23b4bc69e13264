"""Adding to the record. Everything that can be refused is refused before any notebook runs."""

import os
import platform
import sysconfig
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime, timezone
from importlib import metadata
from pathlib import Path

import msgspec

from nnkit.classroom.answers import add_written_answers
from nnkit.classroom.attempts import attempt_of, digest
from nnkit.classroom.credit import Credits
from nnkit.classroom.from_otter import OtterScores
from nnkit.classroom.importing import import_adjustments
from nnkit.classroom.intake import gather
from nnkit.classroom.keeping import kept_files, take_in
from nnkit.classroom.late_rules import LateRule
from nnkit.classroom.output_folder import OutputFolder
from nnkit.classroom.record import Entry, Export, Raw, Record
from nnkit.engine.pool import Pool
from nnkit.lms.registry import read_gradebook
from nnkit.lms.submission import Person, Submission
from nnkit.model.assignment import Outline
from nnkit.model.errors import KitError
from nnkit.model.results import Result, Review
from nnkit.reading.files import printable

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]


@dataclass(frozen=True)
class Request:
    paths: list[Path]
    out: Path
    gradebook: Path | None = None
    column: str | None = None
    adjustments: Path | None = None
    late: LateRule | None = None
    """None keeps the one that the record has."""
    otter_scores: OtterScores | None = None
    fresh: bool = False
    all_feedback: bool = False
    by: str = "instructor"

    @property
    def inputs(self) -> list[Path]:
        scores = self.otter_scores.path if self.otter_scores else None
        return [*self.paths, *filter(None, (self.gradebook, self.adjustments, scores))]


@dataclass
class Intake:
    """What a run has to tell, beyond the grades."""

    notices: list[str] = field(default_factory=list)
    outdated: set[str] = field(default_factory=set)
    """The attempts that would have been run again, if there were copies of them."""


def add_to_record(
    request: Request, folder: OutputFolder, outline: Outline, pool: Pool | None, progress: Progress
) -> Intake:
    """With no pool, nothing is run."""
    record, intake = folder.record, Intake()
    if (
        request.otter_scores
        and record.arrival
        and not request.fresh
        and record.outline.worth != outline.worth
    ):
        raise KitError(f"{request.out} holds results for other questions. Choose another --out.")
    record.add(
        Entry(
            fresh=request.fresh,
            outline=outline if record.outline != outline else None,
            late=request.late if request.late != record.late else None,
        )
    )
    export = request.gradebook and read_export(request.gradebook, record, request.column)
    gradebook = export.gradebook if export else record.gradebook
    roster_ids = set(gradebook.by_id) if gradebook else set()
    if request.otter_scores:
        request.otter_scores.add_to(record, roster_ids)
    if request.paths and pool:
        _take_paths(request, folder, pool, roster_ids)
    if not record.arrival:
        raise KitError(
            f"{request.out} has no submissions yet. Name a download, a folder or notebooks."
        )
    if export and not add_export(record, export) and record.has_prepared_an_upload:
        intake.notices.append(
            "This export has been given before. If you have uploaded since, export again first: "
            "otherwise the upload repeats feedback, and cannot see corrections."
        )
    folder.new_decisions += import_adjustments(
        record, folder.decisions(), request.adjustments, request.by, intake.notices
    )
    Credits(record, folder.decisions()).require_own_gradebook()
    if pool:
        _run(folder, pool, progress, intake)
    add_written_answers(record, folder.new_copies)
    return intake


def read_export(path: Path, record: Record, column: str | None = None) -> Export:
    earlier = record.gradebook.column_name if record.gradebook else ""
    gradebook = read_gradebook(path, record.outline.name, column, earlier)
    return Export(gradebook, datetime.fromtimestamp(path.stat().st_mtime, timezone.utc))


def add_export(record: Record, export: Export) -> bool:
    """Whether it is new."""
    is_new = msgspec.json.encode(export) != msgspec.json.encode(record.export)
    record.add(Entry(export=export if is_new else None))
    return is_new


def _take_paths(request: Request, folder: OutputFolder, pool: Pool, roster_ids: set[str]) -> None:
    record, present = folder.record, list(filter(os.path.exists, request.paths))
    if not present:
        raise KitError(f"{request.paths[0]} does not exist.")
    ours = [
        request.out,
        *filter(None, (request.gradebook, request.adjustments)),
        *map(Path, record.sources),
    ]
    if not (submissions := gather(present, pool.bundle.manifest, roster_ids, ours)):
        raise KitError(f"There are no submissions in {present[0]}.")
    # At least this many are new, and copying them leaves the other cores idle.
    pool.warm_up(len(submissions) - len(record.current))
    take_in(record, submissions, folder.new_copies)
    missing = [printable(str(path)) for path in request.paths if path not in present]
    rows = [
        Submission(
            n,
            [],
            [Person()],
            key=f"missing {n}",
            refusal=Review("unreadable", f"{n} does not exist"),
        )
        for n in missing
    ]
    # A mistyped path gets a row in this run, but must not stay in the record.
    record.add(Entry(attempts=[attempt_of(each, "") for each in rows]), keep=False)


def _run(folder: OutputFolder, pool: Pool, progress: Progress, intake: Intake) -> None:
    record = folder.record
    setting = digest(
        pool.bundle.digest(),
        pool.wall == "off",
        platform.python_version(),
        metadata.version("numpy"),
    )
    # A doubt may be cleared by a higher limit, or by a package that has been installed since.
    installed = os.stat(sysconfig.get_path("purelib")).st_mtime_ns
    in_doubt = digest(setting, msgspec.structs.astuple(pool.bundle.manifest.limits), installed)

    def basis(result: Result) -> str:
        kinds = {each.kind for each in result.reviews}
        return setting if kinds.isdisjoint(["cannot_run", "over_limit"]) else in_doubt

    to_run = {}
    for attempt in record.current:
        raw = record.results.get(attempt.id)
        is_sound = raw and all(each.kind != "grader_fault" for each in raw.result.reviews)
        if (
            attempt.refusal
            or attempt.origin == "otter"
            or (raw and is_sound and raw.graded_with == basis(raw.result))
        ):
            continue
        if (files := kept_files(record, attempt, folder.new_copies)) is None:
            intake.outdated.add(attempt.id)
        else:
            to_run[attempt.id] = files
    with progress(len(to_run)) as advance:
        results = pool.grade_all(list(to_run.values()), advance) if to_run else []
    record.add(
        Entry(
            results={
                name: Raw(result, basis(result))
                for name, result in zip(to_run, results, strict=True)
            }
        )
    )
