"""Exports as people save them, and those that cannot be trusted."""

import csv
import io

import pytest

from helpers import write
from lms_samples import BLACKBOARD, CANVAS, MOODLE, canvas_files
from nnkit.lms.registry import read_gradebook
from nnkit.model.errors import KitError


def test_a_gradebook_as_excel_saves_it(tmp_path):
    rows = list(csv.reader(io.StringIO(CANVAS.replace("12.50", '"12,50"'))))
    for delimiter, encoding in [(";", "cp1252"), (",", "utf-8-sig"), ("\t", "utf-16")]:
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows(
            [["Spring grades", ""], [], *rows[:4], [""] * 8, *rows[4:]]
        )
        gradebook = read_gradebook(
            write(tmp_path / "g.csv", text.getvalue().encode(encoding)), "hw01", None
        )
        assert (gradebook.maximum, gradebook.column_name) == (12.5, "HW 1 (55)")
        assert [(each.name, each.other_ids[0]) for each in gradebook.students[:2]] == [
            ("One, Student", "007"),
            ("O'Twö, Student", "008"),
        ]


@pytest.mark.parametrize(
    ("export", "column", "message"),
    [
        (
            CANVAS.replace("HW 10", "Homework 1 resit"),
            None,
            "--column: 'HW 1 \\(55\\)', 'Homework 1 resit",
        ),
        (CANVAS, "Quiz", "No gradebook column fits 'Quiz'"),
        (CANVAS.replace("HW 1 ", "Final Score hw1 "), None, "silently ignore"),
        (CANVAS.replace("12.50", ""), None, "maximum"),
        (CANVAS.replace("1001", "1.23E+11"), None, "line 4: a spreadsheet has rounded"),
        (CANVAS.replace("1002", "1001"), None, "2 rows with the id"),
        (CANVAS.replace(",100", ",300"), None, "another course"),
        (MOODLE, None, "from Canvas, but the gradebook is from Moodle"),
        (BLACKBOARD.replace("10 Score", "20 Percentage"), None, "Primary Display to Score"),
        ("name,grade\nAnn,1\n", None, "no header row"),
    ],
)
def test_a_gradebook_that_cannot_be_trusted_stops_the_run(run, tmp_path, export, column, message):
    with pytest.raises(KitError, match=message):
        run(canvas_files(), export, column=column)
    assert not (tmp_path / "out").exists()
