"""From Canvas's download and export to the upload."""

import nbformat
import pytest

from helpers import worked, write
from lms_samples import CANVAS, canvas_export, canvas_files, listed, returned, sent, uploaded, wrong
from nnkit.lms.registry import read_download, read_gradebook
from nnkit.model.errors import KitError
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


def test_a_quizs_uploads(run, tmp_path):
    export = 'Student,ID,Section,hw01 (5)\nPoints Possible,,,10\n"Alpha, Ada",1001,,\n"Beta, Bo 2",1002,,\n'
    files = {
        "alpha_ada1001_question_555_90001_hw01.ipynb": worked(),
        "beta_bo_21002_question_555_90002_hw01.ipynb": wrong(),
    }
    run(files, export)
    assert sent(tmp_path) == {"1001": "10", "1002": "7"}
    assert not (tmp_path / "out/upload/feedback.zip").exists()


@pytest.mark.parametrize("member", ["1", "2"])
def test_one_member_of_a_group_that_is_graded_as_one_cannot_be_adjusted(run, tmp_path, member):
    files = {"team_7_1_901_hw1.ipynb": worked()}
    outcome = run(files, canvas_export())
    assert (listed(outcome, "absent"), listed(outcome, "teammates")) == ([], ["Bob", "Cat"])
    with pytest.raises(KitError, match="Each Student Individually"):
        run({}, canvas_export(), adjustments=f"student,score,reason\n{member},0,Misconduct\n")
    run(
        {},
        canvas_export(),
        adjustments="student,change,reason\nteam_7_1_901_hw1.ipynb,-10,All of you\n",
    )
    assert sent(tmp_path) == {"1": "9"}


def test_members_graded_individually_share_one_impersonal_file(run, tmp_path):
    files = {"ann_1_901_hw1.ipynb": worked(), "bob_2_901_hw1.ipynb": worked()}
    run(files, canvas_export(), adjustments="student,score,reason\n1,0,Misconduct\n")
    [name] = returned(tmp_path).namelist()
    assert sent(tmp_path) == {"1": "0", "2": "10"}
    assert b"Misconduct" not in returned(tmp_path).read(name)


@pytest.mark.parametrize(
    ("ending", "start"),
    [
        ("pdf", b"%PDF-"),
        ("py", b"# Feedback"),
        ("html", b"<!doctype"),
        ("zip", b"PK"),
        ("ipynb.json", b'{"cells"'),
        ("docx", None),
    ],
)
def test_a_returned_file_is_what_its_name_says(run, tmp_path, ending, start):
    name = f"ann_1_901_hw1.{ending}"
    run(
        {name: b"%PDF-1.7"},
        canvas_export(),
        adjustments="student,score,reason\n1,80,Read by hand\n",
    )
    assert (
        returned(tmp_path).read(name).startswith(start)
        if start
        else "No feedback can go back" in run.notices[-1]
    )


def test_the_steps_warn_of_complete_incomplete_and_manual_posting(demo):
    assert "Complete/Incomplete" in demo[1] and "Post grades" in demo[1]


@pytest.mark.parametrize(
    ("name", "is_group"),
    [
        ("deltadiana", False),
        ("marrieddi", False),
        ("teamdelta", True),
        ("deltagroup", True),
        ("delta2", True),
        ("theowls", True),
    ],
)
def test_a_changed_name_is_not_a_group(run, name, is_group):
    outcome = run(
        {f"{name}_1_901_hw1.ipynb": worked()}, canvas_export().replace("Ann", '"Delta, Di"')
    )
    assert outcome.grades[0].match.is_graded_as_one == is_group
