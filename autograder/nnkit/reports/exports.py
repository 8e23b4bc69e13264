"""Grades as tables and uploads."""

import io
import zipfile
from collections.abc import Iterator

from nnkit.classroom.outcome import Outcome
from nnkit.classroom.output_folder import FEEDBACK_ZIP, GRADEBOOK
from nnkit.lms.registry import LMS
from nnkit.lms.tables import as_text, write_csv
from nnkit.model.assignment import Outline
from nnkit.model.results import Result, points
from nnkit.reports import feedback


def final_grades(results: list[Result], outline: Outline) -> bytes:
    """The columns and the first row are `otter grade`'s."""
    worth = dict(sorted(outline.worth.items()))
    rows = [
        ["file", *worth, "total_points_earned", "percent_correct", "grading_status"],
        ["points-per-question", *map(points, worth.values()), points(outline.points), "1", "--"],
    ]
    for result in results:
        scores = {question.name: points(question.score) for question in result.questions}
        share = None if result.total is None else result.total / result.max_total
        rows.append(
            [
                as_text(result.file),
                *(scores.get(name, "") for name in worth),
                points(result.total),
                points(share),
                result.status,
            ]
        )
    return write_csv(rows)


def uploads(outcome: Outcome, notices: list[str]) -> Iterator[tuple[str, bytes]]:
    if not (difference := outcome.difference):
        return
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for grade in difference.feedback:
            assert grade.attempt and grade.attempt.lms
            is_shared = grade.match.is_group
            result = outcome.settlement.shared(grade) if is_shared else grade.result
            forms = feedback.forms(result, outcome.record.outline, is_shared=is_shared)
            file = LMS[grade.attempt.lms].feedback_file(grade.attempt.return_to, forms)
            if file and (is_shared or not grade.match.is_strangers):
                archive.writestr(*file)
            else:
                notices.append(
                    f"No feedback can go back under the name {grade.attempt.return_to}. Send "
                    f"{grade.result.student} their page from feedback/."
                )
    if archive.filelist:
        yield FEEDBACK_ZIP, buffer.getvalue()
    rows = [(cell.student, cell.grade.result) for cell in difference.rows]
    if table := LMS[difference.gradebook.lms].gradebook_file(difference.gradebook, rows):
        yield GRADEBOOK, table
