"""Penalties, appeals and reviewed scores."""

import pytest

from helpers import worked
from lms_samples import CANVAS, canvas_files, details, listed, uploaded
from nnkit.model.errors import KitError


def test_adjustments_apply_on_every_run(run, tmp_path):
    adjustments = (
        "Student;Change;Score;Reason\n1006;-10%;;Late\n1006;;80;Read by hand\nstwo;-2,5;;<b>Late</b>\n"
        "Student Absent;;40;Sent by email\n"
    )
    run(canvas_files(), CANVAS)
    outcome = run(canvas_files(), CANVAS, adjustments=adjustments)
    expected = {"1001": "12.5", "1002": "8.44", "1003": "12.5", "1005": "5", "1006": "8.75"}
    assert {row[1]: row[3] for row in uploaded(tmp_path)[1:]} == expected
    assert details(outcome, "changed") == ["from needs review to 70", "from 70 to 67.5"]
    page = (tmp_path / "out/feedback/otwöstudent_LATE_1002_90003_hw1-2.html").read_text("utf-8")
    assert "&lt;b&gt;Late" in page and "70 → 67.5" in page

    assert listed(run(canvas_files(), CANVAS), "changed") == []
    assert {row[1]: row[3] for row in uploaded(tmp_path)[1:]} == expected
    assert (tmp_path / "adjustments.csv").read_text("utf-8") == adjustments


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("9999,-5,,Late", "line 2: '9999' matches nobody"),
        ("1001,-5,80,Both", "either a change or a score"),
        ("1001,five,,Late", "not clearly a number"),
        ("1001,,150,Typo", "out of range.*extra credit, give a change"),
        ("1001,-900,,Typo", "out of range"),
        ("1001,,90,A\n1001,,80,B", "already has a replacement"),
        ("1005,-5,,Absent", "no score to change"),
    ],
)
def test_bad_adjustments_stop_the_run(run, tmp_path, row, message):
    with pytest.raises(KitError, match=message):
        run(canvas_files(), CANVAS, adjustments=f"student,change,score,reason\n{row}\n")
    assert not (tmp_path / "out").exists()


def test_an_adjustment_to_a_number_that_two_students_have(run):
    late = "student,change,reason\n1001,-5,Late\n"
    with pytest.raises(KitError, match="more than one student"):
        run(canvas_files(), CANVAS.replace(",008,", ",1001,"), adjustments=late)


def test_an_adjustment_to_a_student_whose_folder_is_named_by_id(run):
    late = "student,change,reason\n1001,-5,Late\n"
    outcome = run({"1001/hw01.ipynb": worked()}, CANVAS, unpacked=True, adjustments=late)
    assert [result.total for result in outcome.results] == [95]


@pytest.mark.parametrize("student", ["1001", "onestudent", "onestudent_1001_90001_hw1.ipynb"])
def test_without_a_gradebook_the_download_names_the_class(run, student):
    files = {"onestudent_1001_90001_hw1.ipynb": worked(), "two_1002_90002_hw1.ipynb": worked()}
    outcome = run(files, adjustments=f"student,change,reason\n{student},-5,Late\n")
    assert [result.total for result in outcome.results] == [95, 100]
