"""What the gradebook files that LMSs import have in common.

Each has a row only for a student who has a grade, and changes one column. Leaving a row out is the
only way to leave a grade alone everywhere: Canvas erases on a blank, and Moodle reads `EX` as 0.
"""

import html
import re

from nnkit.lms.gradebook import Gradebook
from nnkit.lms.protocol import Grades
from nnkit.lms.tables import as_text
from nnkit.model.results import Result, points

_OURS = "Autograder: "
_END = "(end of autograder comment)"


def rows_with_grades(gradebook: Gradebook, grades: Grades, columns: list[int]) -> list[list[str]]:
    """The export's own `columns`, with the grade and the comment filled in."""
    rows = [[gradebook.table.header[n] for n in columns]]
    for student, result in grades:
        cells = [
            cell if n == gradebook.id_column else as_text(cell)
            for n, cell in enumerate(student.row)
        ]
        cells[gradebook.column] = points(gradebook.scaled(result))
        if (comments := gradebook.comments_column) is not None:
            cells[comments] = _comment(result, student.row[comments])
        rows.append([cells[n] for n in columns])
    return rows


def _comment(result: Result, existing: str) -> str:
    """Ours, then whatever the instructor had written. An earlier one of ours is replaced."""
    parts = [f"{points(result.total)} of {points(result.max_total)}."]
    for question in result.questions:
        if question.score is not None and not question.full_marks:
            applying = [
                f"{each.text} ({each.points:+g})." for each in question.rubric if each.applies
            ]
            summary = " ".join(" ".join([*applying, question.message]).split())
            parts.append(
                f"{question.name} ({points(question.score)} of {points(question.max_score)}): {summary}"
            )
    parts += [f"{each.heading}: {each.reason}" for each in result.adjustments]
    ours = html.escape(" ".join(parts).replace(_END, ""), quote=False)
    theirs = re.sub(f"{_OURS}.*?{re.escape(_END)}", "", existing, flags=re.DOTALL).strip()
    return f"{_OURS}{ours} {_END} {theirs}".strip()
