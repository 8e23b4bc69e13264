"""Grades as tables and uploads."""

import io
import zipfile
from collections.abc import Iterator
from functools import partial

from nnkit.classroom.credit import Credits
from nnkit.classroom.output_folder import FEEDBACK_ZIP, GRADEBOOK
from nnkit.lms.protocol import Feedback, Grades
from nnkit.lms.registry import LMS
from nnkit.lms.tables import as_text, write_csv
from nnkit.model.assignment import Manifest
from nnkit.model.results import Result, points
from nnkit.reports import pages


def final_grades(results: list[Result], manifest: Manifest) -> bytes:
    """The columns and the first row are `otter grade`'s."""
    worth = dict(sorted(manifest.worth.items()))
    rows = [
        ["file", *worth, "total_points_earned", "percent_correct", "grading_status"],
        ["points-per-question", *map(points, worth.values()), points(manifest.points), "1", "--"],
    ]
    for result in results:
        scores = {question.name: points(question.score) for question in result.questions}
        share = None if result.total is None else result.total / result.max_total
        rows.append(
            [
                as_text(result.file),
                *(scores[name] for name in worth),
                points(result.total),
                points(share),
                result.status,
            ]
        )
    return write_csv(rows)


def uploads(
    credits: Credits, results: list[Result], manifest: Manifest
) -> Iterator[tuple[str, bytes]]:
    if credits.gradebook is None:
        return
    grades: Grades = []
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for entry, result in zip(credits.entries, results, strict=True):
            students = [student for student in entry.match.students if not student.held]
            if result.total is None or not students:
                continue
            grades += [(student, result) for student in students]
            if entry.submission.lms and (return_to := entry.submission.return_to):
                feedback = Feedback(
                    partial(pages.feedback_page, result, manifest),
                    partial(pages.feedback_markdown, result, manifest),
                )
                archive.writestr(*LMS[entry.submission.lms].feedback_file(return_to, feedback))
    if archive.filelist:
        yield FEEDBACK_ZIP, buffer.getvalue()
    if table := LMS[credits.gradebook.lms].gradebook_file(credits.gradebook, grades):
        yield GRADEBOOK, table
