"""Building, auditing, and extending the course as an instructor would."""

import json
import re
import shutil
import zipfile

import pytest

from helpers import ASSIGNMENTS, COURSE, ROOT, nnkit, totals, write
from lesson_samples import PLAIN_TEST, relu_catalogue, relu_master
from nnkit.authoring.audit import audit
from nnkit.authoring.course import Course
from nnkit.authoring.mock_student import fill


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_course_passes_its_audit(name):
    assert "passed" in nnkit("audit", name).stdout


def test_the_committed_handouts_are_current():
    assert nnkit("build", "--check").stdout.count("up to date") == len(ASSIGNMENTS)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_handout_holds_nothing_private(name):
    with zipfile.ZipFile(ROOT / "dist" / name / f"{name}.zip") as archive:
        for member in archive.namelist():
            assert not re.search(rb"nnref|hidden=True|SOLUTION", archive.read(member)), member
            assert not re.search(r"nnlesson/hw\d+", member) or f"nnlesson/{name}" in member


def test_an_instructor_changes_points_and_adds_an_assignment(tmp_path):
    course = tmp_path / "course"
    nnkit("init", course, cwd=tmp_path)
    assert "not an empty folder" in nnkit("init", course, check=False).stderr
    hw01 = course / "solutions/hw01/hw01.ipynb"
    hw01.write_text(hw01.read_text("utf-8").replace("points: 30", "points: 50"), "utf-8")
    write(course / "solutions/relu/relu.ipynb", relu_master())
    write(course / "solutions/relu/mistakes.py", relu_catalogue())
    assert "passed" in nnkit("audit", "relu", cwd=course).stdout
    mine = write(course / "assignments/relu/my try.ipynb", "mine")
    nnkit("build", "relu", "hw01", cwd=course)
    assert mine.read_text("utf-8") == "mine"

    handout = (course / "assignments/relu/relu.ipynb").read_bytes()
    write(course / "class/right.ipynb", fill(handout, {"relu": "relu = lambda z: z * (z > 0)"}))
    write(course / "class/wrong.ipynb", fill(handout, {"relu": "def relu(z):\n    return abs(z)"}))
    nnkit("grade", "relu", "class", cwd=course)
    assert totals(course / "graded") == {"right.ipynb": "10", "wrong.ipynb": "0"}
    assert "made positive" in (course / "graded/feedback/wrong.html").read_text("utf-8")
    nnkit("grade", "hw01", "assignments/hw01", "--out", "blank", cwd=course)
    shown = (course / "assignments/hw01/hw01.ipynb").read_text("utf-8")
    assert "`dense` (50 points)" in shown and "There are 120 points" in shown
    assert json.loads((course / "blank/results.jsonl").read_text("utf-8"))["max_total"] == 120


def test_plain_otter_tests_work_across_the_wall(tmp_path):
    write(tmp_path / "solutions/relu/relu.ipynb", relu_master(PLAIN_TEST))
    nnkit("build", cwd=tmp_path)
    handout = (tmp_path / "assignments/relu/relu.ipynb").read_bytes()
    answers = {
        "blank": {},
        "changes": {"relu": "def relu(z):\n    z[z < 0] = 0\n    return z"},
        "raises": {"relu": "def relu(z):\n    return max(z, 0)"},
        "right": {"relu": "def relu(z):\n    return z.clip(0)"},
    }
    for name, answer in answers.items():
        write(tmp_path / f"class/{name}.ipynb", fill(handout, answer))
    nnkit("grade", "relu", "class", cwd=tmp_path)
    lines = (tmp_path / "graded/results.jsonl").read_text("utf-8").splitlines()
    outcomes = [json.loads(line)["questions"][0] for line in lines]
    assert [(each["score"], each["cause"]) for each in outcomes] == [
        (0, "unanswered"),
        (0, "value"),
        (0, "raised"),
        (10, None),
    ]


@pytest.mark.parametrize(
    ("edit", "finding"),
    [
        (("test_relu_on_random_inputs", "test_relu_by_hand"), "two tests are named"),
        (
            ("def test_relu_by_hand", "# Like a hidden layer\ndef test_relu_by_hand"),
            "makes Otter hide",
        ),
        (("by_hand(env):\n    import numpy as np", "by_hand(env):"), "uses `np`"),
        (
            ("def test_relu_by_hand", "import math\ndef test_relu_by_hand"),
            "Put imports and helpers inside",
        ),
        (("default_rng(1)", "default_rng()"), "unseeded"),
        (("ok_format: false", "ok_format: true"), "ok_format: false"),
        (("init_cell: false", "init_cell: false\nfiles: [absent.csv]"), "absent.csv"),
        (("init_cell: false", "init_cell: false\nlimits: {hours: 1}"), "`minutes` and `memory_mb`"),
        (
            ("--- raw\n# BEGIN SOL", "--- markdown\n## One (12 points)\n--- raw\n# BEGIN SOL"),
            "worth 10",
        ),
        (("export_cell: false\n", ""), "zips the last save"),
        (("gives=[0, 0, 3]", "gives=[0, 0, 4]"), "does not get full marks"),
        (("points: 10", "points: 10\nrequires: [q0]"), "not an earlier question"),
        (("every entry.", "every entry. Try `np.maximum(z, 0.0)`."), "holds the answer to `relu`"),
        ((PLAIN_TEST[0], '    assert "relu" in env'), "untouched handout does not get 0"),
        (("by_hand(env):\n", "by_hand(env):\n    import nnref\n"), "imports nnref"),
    ],
)
def test_the_audit_finds_authoring_traps(tmp_path, edit, finding):
    write(tmp_path / "solutions/relu/relu.ipynb", relu_master(edit))
    write(tmp_path / "nnref/__init__.py", "")
    assert finding in " ".join(audit(Course(tmp_path), "relu").problems)


def test_the_audit_finds_weak_tests(tmp_path):
    weak = [
        ("[-2.0, 0.0, 3.0]", "[0.0, 0.0, 3.0]"),
        ("rng.normal(size=shape)", "rng.random(shape)"),
    ]
    write(tmp_path / "solutions/relu/relu.ipynb", relu_master(*weak))
    write(tmp_path / "solutions/relu/mistakes.py", relu_catalogue())
    assert audit(Course(tmp_path), "relu").problems == [
        "relu: The mistake relu_takes_size gets 10 points."
    ]


def test_a_failed_build_changes_nothing(tmp_path):
    write(tmp_path / "solutions/relu/relu.ipynb", relu_master())
    shutil.copytree(COURSE.root / "solutions/hw01", tmp_path / "solutions/zz")
    (tmp_path / "solutions/zz/hw01.ipynb").rename(tmp_path / "solutions/zz/zz.ipynb")
    earlier = write(tmp_path / "assignments/relu/relu.ipynb", "earlier")
    before = set(tmp_path.rglob("*"))
    [line] = nnkit("build", cwd=tmp_path, check=False).stderr.splitlines()
    assert "zz: To use nncheck" in line
    assert set(tmp_path.rglob("*")) == before and earlier.read_text("utf-8") == "earlier"


def test_every_problem_is_reported_at_once_a_line_each(tmp_path):
    unseeded = ("default_rng(1)", "default_rng()")
    wrong = ("gives=[0, 0, 3]", "gives=[0, 0, 4]")
    leak = ("every entry.", "every entry. Try `np.maximum(z, 0.0)`.")
    write(tmp_path / "solutions/relu/relu.ipynb", relu_master(unseeded, wrong, leak))
    write(tmp_path / "solutions/other/other.ipynb", "{")
    lines = nnkit("build", cwd=tmp_path, check=False).stderr.splitlines()
    beginnings = [
        "other: other.ipynb cannot be read",
        "relu: q1_relu: test_relu_on_random_inputs",
        "relu: q1_relu: the handout's cell 1 holds the answer",
        "relu: q1_relu: its own solution does not get full marks",
    ]
    for line, beginning in zip(lines, beginnings, strict=True):
        assert line.startswith(f"Error: {beginning}")


def test_cases_read_the_assignments_data_and_a_longer_stub_is_unanswered(tmp_path):
    edits = [
        ("init_cell: false", "init_cell: false\nfiles: [z.csv]\nautograder_files: [key]"),
        ("np.array([-2.0, 0.0, 3.0])", 'np.loadtxt("z.csv")'),
        ("default_rng(1)", 'default_rng(int(np.loadtxt("key/seed.txt")))'),
        (
            "    return np.maximum(z, 0.0)",
            "    floor = 0.0  # SOLUTION\n    return np.maximum(z, floor)",
        ),
    ]
    write(tmp_path / "solutions/relu/relu.ipynb", relu_master(*edits))
    write(tmp_path / "solutions/relu/z.csv", "-2\n0\n3\n")
    write(tmp_path / "solutions/relu/key/seed.txt", "1")
    assert audit(Course(tmp_path), "relu").problems == []
    nnkit("build", cwd=tmp_path)
    nnkit("grade", "relu", "assignments/relu", "--no-sandbox", cwd=tmp_path)
    assert '"cause":"unanswered"' in (tmp_path / "graded/results.jsonl").read_text("utf-8")
    assert not (tmp_path / "assignments/relu/key").exists()


def test_the_audit_finds_a_mistake_that_only_hidden_cases_catch(tmp_path):
    write(
        tmp_path / "solutions/relu/relu.ipynb", relu_master(("[-2.0, 0.0, 3.0]", "[0.0, 0.0, 3.0]"))
    )
    write(tmp_path / "solutions/relu/mistakes.py", relu_catalogue())
    [problem] = audit(Course(tmp_path), "relu").problems
    assert "relu_takes_size passes every check, and then loses points" in problem
