"""From Canvas's download and export to the upload."""

import nbformat
import pytest

from helpers import write
from lms_samples import CANVAS, canvas_files, listed, returned, uploaded
from nnkit.lms.registry import read_download, read_gradebook
from nnkit.reading.files import SubmittedFile


@pytest.mark.parametrize("unpacked", [False, True])
def test_canvas(run, tmp_path, unpacked):
    outcome = run(canvas_files(), CANVAS, unpacked=unpacked)
    assert uploaded(tmp_path) == [
        ["Student", "ID", "Section", "HW 1 (55)"],
        ["One, Student", "1001", "A", "12.5"],
        ["O'Twö, Student", "1002", "A", "8.75"],
        ["Three, Student", "1003", "A", "12.5"],
    ]
    assert listed(outcome, "absent") == ["Absent, Student", "Seven, Student"]
    assert listed(outcome, "review") == ["Broken, Student"]
    assert listed(outcome, "unmatched") == ["stranger_2000_90006_hw1.ipynb"]
    assert listed(outcome, "late") == ["O'Twö, Student"]
    files = returned(tmp_path)
    assert len(files.namelist()) == 3 and set(files.namelist()) < set(canvas_files())
    feedback = nbformat.reads(files.read("otwöstudent_LATE_1002_90003_hw1-2.ipynb"), as_version=4)
    nbformat.validate(feedback)
    assert "return sigmoid(a_in @ W) + b" in feedback.cells[0].source


@pytest.mark.parametrize(
    ("name", "user"),
    [
        ("ann_1003_90004_2_hw.ipynb", "1003"),
        ("ann_1003_90004_20260203_hw.ipynb", "1003"),
        ("team_7_1003_90004_hw.ipynb", "1003"),
        ("team_7_LATE_1003_90004_hw.ipynb", "1003"),
        ("7_team_1003_90004_hw.ipynb", "1003"),
        ("ann_LATE_7_90004_1003_hw.ipynb", "7"),
    ],
)
def test_canvas_names_with_numbers(tmp_path, name, user):
    [submission] = read_download([SubmittedFile(name, tmp_path)], {"7", "1003"})
    assert submission.key == user


@pytest.mark.parametrize(
    "names",
    [
        ["hw01_2026_11_03T14_05_09_123456.zip", "hw01_2026_11_04T09_00_00_654321.zip"],
        ["ann_2026_02_03.ipynb", "bob_2026_02_03.ipynb"],
        ["ann_101_1_final.ipynb", "bob_101_1_final.ipynb"],
    ],
)
def test_numbers_in_plain_names_are_not_canvas_ids(tmp_path, names):
    assert read_download([SubmittedFile(name, tmp_path) for name in names], set()) is None


def test_canvas_columns_in_another_order(tmp_path):
    export = "Section,hw01 (5),ID,Student\n,1.25E+01,,Points Possible\nA,,1001.0,Ann\n"
    gradebook = read_gradebook(write(tmp_path / "g.csv", export), "hw01", None)
    assert (gradebook.maximum, [each.id for each in gradebook.students]) == (12.5, ["1001"])
