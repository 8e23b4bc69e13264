"""Writing everything that a grading run leaves in its output folder."""

import re
import sys
from collections.abc import Callable, Iterator

from nnkit.classroom import results_file
from nnkit.classroom.grading import Progress, Request, add_to_record
from nnkit.classroom.outcome import Outcome, conclude
from nnkit.classroom.output_folder import (
    FINAL_GRADES,
    PREVIOUS_RESULTS,
    REPORT,
    RESULTS,
    OutputFolder,
    open_output_folder,
)
from nnkit.classroom.record import Entry
from nnkit.engine.pool import Pool
from nnkit.model.assignment import Outline
from nnkit.model.results import Result
from nnkit.reports import exports, feedback, report
from nnkit.reports.templating import template

_WINDOWS_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?=\.|$)")


def update(
    request: Request, outline: Outline, pool: Pool | None, progress: Progress, label: str = ""
) -> tuple[Outcome, list[str], list[str]]:
    """Adds to the record, and publishes. Returns the outcome, what else to tell, and what to upload."""
    # Compiled while the first worker warms up, and not when everything waits for them.
    for name in ("feedback.html", "report.html"):
        template(name)
    with open_output_folder(request.out, outline.name, request.inputs) as folder:
        intake = add_to_record(request, folder, outline, pool, progress)
        outcome = conclude(
            folder.record,
            folder.decisions(),
            folder.earlier,
            outdated=frozenset(intake.outdated),
            all_feedback=request.all_feedback,
        )
        kinds = {each.kind for each in outcome.information}
        if folder.earlier and kinds.isdisjoint(["new", "changed", "dropped"]):
            intake.notices.append("No grade has changed since the last run.")
        # An export that was not given just now may not show what has been corrected since.
        uploads = publish(
            outcome, folder, intake.notices, with_upload=bool(request.gradebook), label=label
        )
    return outcome, intake.notices, uploads


def publish(
    outcome: Outcome,
    folder: OutputFolder,
    notices: list[str],
    *,
    with_upload: bool,
    label: str = "",
) -> list[str]:
    """Returns the names of the files to upload. `label` heads the report."""
    results, record = outcome.results, outcome.record
    pages = dict(zip(outcome.grades, _page_names(results, folder.is_free), strict=True))
    uploads = dict(exports.uploads(outcome, notices)) if with_upload else {}
    if outcome.difference and with_upload:
        record.add(
            Entry(
                sent=[
                    each
                    for each in outcome.difference.sent
                    if all(each != old for _, old in record.sent[each.student][-1:])
                ]
            )
        )

    def files() -> Iterator[tuple[str, bytes]]:
        encoded = results_file.encode(results)
        if folder.earlier and folder.earlier_file != encoded:
            yield PREVIOUS_RESULTS, folder.earlier_file
        for grade, name in pages.items():
            yield name, feedback.forms(grade.result, record.outline).page()
        yield REPORT, report.report_page(outcome, pages, label)
        yield from uploads.items()
        yield FINAL_GRADES, exports.final_grades(results, record.outline)
        yield RESULTS, encoded

    folder.write(files())
    return list(uploads)


def _page_names(results: list[Result], is_free: Callable[[str], bool]) -> list[str]:
    """Safe on any file system, distinct even where case is ignored, and none a stranger's file."""
    taken: set[str] = set()
    names = []
    for result in results:
        stem = re.sub(r"\.(ipynb|zip|py)$", "", result.file)
        stem = re.sub(r"[^\w.-]+", "_", stem).strip("._-")
        stem = _WINDOWS_DEVICE.sub(r"\1_", stem)
        stem = stem.encode(sys.getfilesystemencoding(), "ignore")[:150].decode(errors="ignore")
        name, copy = f"feedback/{stem or 'submission'}.html", 1
        while name.casefold() in taken or not is_free(name):
            copy += 1
            name = f"feedback/{stem}-{copy}.html"
        taken.add(name.casefold())
        names.append(name)
    return names
