"""The LMSs that the kit knows, and telling which one a download or an export is from."""

from pathlib import Path

from nnkit.lms.blackboard import Blackboard
from nnkit.lms.brightspace import Brightspace
from nnkit.lms.canvas import Canvas
from nnkit.lms.gradebook import Gradebook, read_students
from nnkit.lms.gradescope import Gradescope
from nnkit.lms.moodle import Moodle
from nnkit.lms.protocol import Lms
from nnkit.lms.submission import Submission
from nnkit.lms.tables import Table, read_table
from nnkit.model.errors import KitError
from nnkit.reading.files import SubmittedFile

# Canvas's file names are the least distinctive, and so are a translated Moodle worksheet's headers.
_BY_DOWNLOAD: list[Lms] = [Gradescope(), Moodle(), Brightspace(), Blackboard(), Canvas()]
_BY_EXPORT: list[Lms] = [Canvas(), Brightspace(), Blackboard(), Gradescope(), Moodle()]
LMS = {lms.name: lms for lms in _BY_EXPORT}


def read_download(files: list[SubmittedFile], roster_ids: set[str]) -> list[Submission] | None:
    """None if these files do not look like any LMS's download."""
    return next(filter(None, (lms.read_download(files, roster_ids) for lms in _BY_DOWNLOAD)), None)


def read_gradebook(
    path: Path, assignment: str, wanted_column: str | None, earlier_column: str = ""
) -> Gradebook:
    table = read_table(
        path,
        lambda header: any(lms.is_export(header) for lms in _BY_EXPORT),
        "a Canvas, Moodle, Blackboard, Brightspace or Gradescope gradebook's",
    )
    lms = next(each for each in _BY_EXPORT if each.is_export(table.header))
    if not wanted_column and earlier_column and earlier_column in table.header:
        wanted_column = earlier_column
    layout = lms.layout(table, assignment, wanted_column)
    students = read_students(path, table, layout, lambda row: lms.refine(row, table, layout))
    if not layout.maximum or layout.maximum < 0:
        raise KitError(
            f"{path} does not give a maximum in points for {table.header[layout.grade]!r}, so grades "
            "cannot be scaled to it. Set the item's points in the LMS, and export again."
        )
    return Gradebook(
        lms.name,
        Table(table.header, [], []),
        layout.grade,
        layout.id,
        layout.maximum,
        lms.skips_extra_credit,
        students,
        layout.comments,
    )
