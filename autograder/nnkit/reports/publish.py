"""Writing everything that a grading run leaves in its output folder."""

import re
import sys
from collections.abc import Callable, Iterator

from nnkit.classroom import results_file
from nnkit.classroom.grading import Outcome
from nnkit.classroom.output_folder import (
    FINAL_GRADES,
    PREVIOUS_RESULTS,
    REPORT,
    RESULTS,
    OutputFolder,
)
from nnkit.model.assignment import Manifest
from nnkit.model.results import Result
from nnkit.reports import exports, pages


def publish(outcome: Outcome, manifest: Manifest, folder: OutputFolder, label: str) -> list[str]:
    """Returns the names of the files to upload. `label` heads the report."""
    results = outcome.results
    names = _page_names(results, folder.is_free)
    uploads = dict(exports.uploads(outcome.credits, results, manifest))

    def files() -> Iterator[tuple[str, bytes]]:
        if folder.earlier and folder.earlier != results:
            yield PREVIOUS_RESULTS, folder.earlier_file
        for name, result in zip(names, results, strict=True):
            yield name, pages.feedback_page(result, manifest)
        yield REPORT, pages.report_page(results, names, outcome.attention, manifest, label)
        yield from uploads.items()
        yield FINAL_GRADES, exports.final_grades(results, manifest)
        yield RESULTS, results_file.encode(results)

    folder.write(files(), outcome.adjustments)
    return list(uploads)


def _page_names(results: list[Result], is_free: Callable[[str], bool]) -> list[str]:
    """Safe on any file system, distinct even where case is ignored, and none a stranger's file."""
    taken: set[str] = set()
    names = []
    for result in results:
        stem = re.sub(r"\.(ipynb|zip|py)$", "", result.file)
        stem = re.sub(r"[^\w.-]+", "_", stem).strip("._-")
        stem = stem.encode(sys.getfilesystemencoding(), "ignore")[:150].decode(errors="ignore")
        name, copy = f"feedback/{stem or 'submission'}.html", 1
        while name.casefold() in taken or not is_free(name):
            copy += 1
            name = f"feedback/{stem}-{copy}.html"
        taken.add(name.casefold())
        names.append(name)
    return names
