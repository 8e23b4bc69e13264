"""What users stored with a release opens whole. released/README.md describes the samples."""

import json
import zipfile

import pytest

from helpers import (
    ROOT,
    command,
    nnkit,
    read_csv,
    totals,
    unpack_released,
    worked,
    write,
)
from nnkit.authoring.mock_student import fill


def test_an_output_folder_and_its_adjustments(tmp_path):
    out = unpack_released("term", tmp_path) / "graded"
    stored = (out / "results.jsonl").read_text("utf-8")
    grades, upload = totals(out), read_csv(out / "upload/gradebook.csv")
    again = ["grade", "hw01", "submissions.zip", "--gradebook", "export.csv", "--course", ROOT]

    assert "No grade has changed" in nnkit(*again, cwd=tmp_path).stdout
    assert (totals(out), read_csv(out / "upload/gradebook.csv")) == (grades, upload)
    for old, new in zip(
        stored.splitlines(), (out / "results.jsonl").read_text("utf-8").splitlines(), strict=True
    ):
        old, new = json.loads(old), json.loads(new)
        for question, regraded in zip(old.pop("questions"), new.pop("questions"), strict=True):
            del question["message"]
            assert question.items() <= regraded.items()
        assert old.items() <= new.items()


def test_the_earlier_results_are_kept_as_they_were_written(tmp_path):
    out = unpack_released("term", tmp_path) / "graded"
    stored = (out / "results.jsonl").read_bytes()
    write(
        tmp_path / "adjustments.csv",
        "student,change,score,reason\n1003,,80,Read by hand\n1004,,55,Sent by email\n",
    )
    again = ["grade", "hw01", "submissions.zip", "--gradebook", "export.csv", "--course", ROOT]
    shown = nnkit(*again, cwd=tmp_path).stdout
    assert (
        "from needs review to 80" in shown and "from 60 to 70" in shown and "from 50 to 55" in shown
    )
    assert (out / "results.previous.jsonl").read_bytes() == stored


def grade_term(folder, *arguments):
    return nnkit("grade", "hw01", *arguments, "--course", ROOT, cwd=folder).stdout


@pytest.mark.parametrize("adjustments", ["kept", "deleted", "a stranger's"])
def test_late_work_joins_a_folder_whose_download_is_gone(tmp_path, adjustments):
    out = unpack_released("term", tmp_path) / "graded"
    before = totals(out)
    if adjustments != "kept":
        (tmp_path / "adjustments.csv").unlink()
    if adjustments == "a stranger's":
        write(tmp_path / "adjustments.csv", "student,score,reason\n1001,0,Another course\n")
    assert "No grade has changed" in grade_term(tmp_path)
    assert totals(out) == before

    write(tmp_path / "fourstudent_LATE_1004_90009_hw01.ipynb", worked())
    export = (tmp_path / "export.csv").read_text("utf-8")
    write(
        tmp_path / "export.csv",
        export.replace("1001,A,", "1001,A,10").replace("1002,A,", "1002,A,6"),
    )
    shown = grade_term(
        tmp_path, "fourstudent_LATE_1004_90009_hw01.ipynb", "--gradebook", "export.csv"
    )
    assert "the score 50 was decided before this was handed in, and this earns 100" in shown
    assert totals(out)["twostudent_LATE_1002_90002_hw01.ipynb"] == "60"
    assert read_csv(out / "upload/gradebook.csv") == []


def test_an_absentees_score_is_reopened_by_the_very_first_run(tmp_path):
    unpack_released("term", tmp_path)
    late = write(tmp_path / "fourstudent_LATE_1004_90009_hw01.ipynb", worked())
    shown = grade_term(
        tmp_path,
        "submissions.zip",
        late,
        "--gradebook",
        "export.csv",
        "--adjustments",
        "adjustments.csv",
    )
    assert "New work reopens a decision (1)\n  Four, Student" in shown


def test_giving_the_download_again_later_sends_nothing_twice(tmp_path):
    unpack_released("term", tmp_path)
    export = (tmp_path / "export.csv").read_text("utf-8")
    for number, grade in [(1, 10), (2, 6), (4, 5)]:
        export = export.replace(f"100{number},A,", f"100{number},A,{grade}")
    for download in ([], ["submissions.zip"]):
        write(tmp_path / "export.csv", export)
        shown = grade_term(tmp_path, *download, "--gradebook", "export.csv")
        assert "nothing to upload" in shown and "More than one attempt" not in shown


def test_submitted_notebooks(grade, tmp_path):
    folder = unpack_released("notebooks", tmp_path / "class")
    right, wrong = (grade((folder / f"{name}.ipynb").read_bytes()) for name in ("right", "wrong"))
    assert (right.total, right.notes, wrong.total) == (100, [], 70)


def test_an_edited_course_and_its_handouts(tmp_path):
    unpack_released("course", tmp_path)
    answer = {"relu": "def relu(z):\n    return z.clip(0)"}
    write(
        tmp_path / "class/a.ipynb",
        fill((tmp_path / "assignments/relu/relu.ipynb").read_bytes(), answer),
    )
    write(
        tmp_path / "class/b.ipynb",
        fill((tmp_path / "dist/relu/relu-colab.ipynb").read_bytes(), answer),
    )
    nnkit("grade", "relu", "class", cwd=tmp_path)
    assert totals(tmp_path / "graded") == {"a.ipynb": "10", "b.ipynb": "10"}
    nnkit("grade", "hw02", "solutions/hw02/hw02.ipynb", "--out", "own", cwd=tmp_path)
    assert totals(tmp_path / "own") == {"hw02.ipynb": "120"}


def test_a_built_zip_under_todays_plugin(tmp_path):
    unpack_released("course", tmp_path)
    with zipfile.ZipFile(tmp_path / "dist/relu/relu.zip") as archive:
        notebook = fill(archive.read("relu/relu.ipynb"), {"relu": "relu = lambda z: z * (z > 0)"})
    submission = write(tmp_path / "a.ipynb", notebook)
    command("otter", "run", "-a", "dist/relu/autograder.zip", submission, cwd=tmp_path)
    assert json.loads((tmp_path / "results.json").read_text("utf-8"))["tests"][1]["score"] == 10
