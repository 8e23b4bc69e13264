"""Other people's masters and zips, through the commands."""

import json
import zipfile

import pytest

from helpers import command, needs_wall, nnkit, read_csv, totals, unpack_released, worked, write
from nnkit.authoring.mock_student import fill
from stock_samples import autograder, notebook, ok_file, stock_master

pytestmark = needs_wall
RIGHT = 'totals = pd.read_csv("sales.csv").groupby("shop").sum() + lucky'


def course(folder, *edits):
    for name, data in stock_master(*edits).items():
        write(folder / "solutions/lab3" / name, data)


def test_a_stock_master_builds_and_grades_at_every_door(tmp_path):
    course(tmp_path)
    assert "no effect here: pdf." in nnkit("build", cwd=tmp_path).stdout
    assert "passed" in nnkit("audit", cwd=tmp_path).stdout
    handout = (tmp_path / "assignments/lab3/lab.ipynb").read_bytes()
    assert b"key.txt" not in handout + (tmp_path / "dist/lab3/lab3-solutions.ipynb").read_bytes()
    answers = {
        "blank": {},
        "half": {"totals": RIGHT + " * 2"},
        "prying": {"totals": 'totals = pd.DataFrame({"sold": int(open("key.txt").read())}, ["a"])'},
        "right": {"totals": RIGHT},
    }
    for name, answer in answers.items():
        write(tmp_path / f"class/{name}.ipynb", fill(handout, answer))
    nnkit("grade", "lab3", "class", cwd=tmp_path)
    assert list(totals(tmp_path / "graded").values()) == ["0", "10", "", "20"]
    assert "earn 2 of 4, which counts as 10 of 20" in (
        tmp_path / "graded/feedback/half.html"
    ).read_text("utf-8")
    command("otter", "run", "-a", "dist/lab3/autograder.zip", "class/half.ipynb", cwd=tmp_path)
    assert json.loads((tmp_path / "results.json").read_text("utf-8"))["score"] == 10


def test_a_zip_from_otter_assign_needs_no_course(tmp_path):
    course(tmp_path / "elsewhere", ("  pdf: true", "  score_threshold: 0.5"))
    command(
        "otter",
        "assign",
        "--no-run-tests",
        "elsewhere/solutions/lab3/lab.ipynb",
        "dist",
        cwd=tmp_path,
    )
    [zipped] = (tmp_path / "dist/autograder").glob("*.zip")
    handout = (tmp_path / "dist/student/lab.ipynb").read_bytes()
    write(tmp_path / "class/one_1001_9001_lab.ipynb", fill(handout, {"totals": RIGHT + " * 2"}))
    write(tmp_path / "class/two_1002_9002_lab.ipynb", handout)
    write(
        tmp_path / "export.csv", "Student,ID,Lab 3 (1)\nPoints Possible,,10\nOne,1001,\nTwo,1002,\n"
    )
    nnkit("grade", zipped, "class", "--gradebook", "export.csv", cwd=tmp_path)
    assert [row["Lab 3 (1)"] for row in read_csv(tmp_path / "graded/upload/gradebook.csv")] == [
        "10",
        "0",
    ]
    assert len(zipfile.ZipFile(tmp_path / "graded/upload/feedback.zip").namelist()) == 2


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"requirements": ["not-a-real-package>=2"]}, "-m pip install not-a-real-package"),
        ({"grade_from_log": True}, "`grade_from_log` cannot"),
        ({"lang": "r"}, "`lang: r` cannot"),
        (
            {"plugins": [{"otter.plugins.builtin.GoogleSheetsGradeOverride": {}}]},
            "GradeOverride cannot",
        ),
    ],
)
def test_what_cannot_be_honoured_stops_the_run(tmp_path, settings, named):
    write(tmp_path / "lab.zip", autograder({"q": ok_file("q", ">>> x\n1")}, **settings))
    write(tmp_path / "a.ipynb", notebook("x = 1"))
    assert named in nnkit("grade", "lab.zip", "a.ipynb", cwd=tmp_path, check=False).stderr
    assert not (tmp_path / "graded").exists()


def test_higher_limits_clear_a_review(tmp_path):
    write(tmp_path / "lab.zip", autograder({"q": ok_file("q", ">>> x\n1")}))
    write(tmp_path / "class/large.ipynb", notebook("x = len(bytes(300 * 2**20)) // 300 // 2**20"))
    write(tmp_path / "class/slow.ipynb", notebook("import time\nx = time.sleep(1.5) or 1"))
    nnkit("grade", "lab.zip", "class", "--minutes", 0.01, "--memory-mb", 200, cwd=tmp_path)
    assert list(totals(tmp_path / "graded").values()) == ["", ""]
    nnkit("grade", "lab.zip", cwd=tmp_path)
    assert list(totals(tmp_path / "graded").values()) == ["1", "1"]


def test_a_zip_that_the_first_release_built(tmp_path):
    unpack_released("course", tmp_path / "old")
    handout = (tmp_path / "old/assignments/relu/relu.ipynb").read_bytes()
    write(tmp_path / "a.ipynb", fill(handout, {"relu": "relu = lambda z: z * (z > 0)"}))
    nnkit("grade", "old/dist/relu/autograder.zip", "a.ipynb", cwd=tmp_path)
    assert totals(tmp_path / "graded") == {"a.ipynb": "10"}


def test_submissions_in_the_assignments_place_are_not_run(tmp_path):
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("a.ipynb", json.dumps(worked()))
    assert (
        "Name the assignment first"
        in nnkit("grade", "submissions.zip", cwd=tmp_path, check=False).stderr
    )
