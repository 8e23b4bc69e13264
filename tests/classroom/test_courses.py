"""Grading with a course of the instructor's own: its tests, its written questions, its edits."""

import json

from helpers import nnkit, read_csv, worked, write
from lesson_samples import PLAIN_TEST, WRITTEN, relu_master
from nnkit.authoring.mock_student import fill

RIGHT = {"relu": "def relu(z):\n    return z.clip(0)"}
_WHY = WRITTEN[1]
ON_PAPER = _WHY[_WHY.index("--- raw\n# BEGIN SOL") : _WHY.index("--- raw\n# END QUESTION")], ""
"""The edit that leaves the written question no place for its answer."""


def grade_class(folder, edits, answers, *options):
    write(folder / "solutions/relu/relu.ipynb", relu_master(*edits))
    if not (folder / "assignments").exists():
        nnkit("build", cwd=folder)
    for name, answer in answers.items():
        write(
            folder / f"class/{name}.ipynb",
            fill((folder / "assignments/relu/relu.ipynb").read_bytes(), answer),
        )
    nnkit("grade", "relu", "class", *options, cwd=folder)
    return [
        json.loads(line)
        for line in (folder / "graded/results.jsonl").read_text("utf-8").splitlines()
    ]


def test_written_points_count_and_are_never_given_away(tmp_path):
    write(
        tmp_path / "export.csv",
        "Student,ID,Section,relu (1)\nPoints Possible,,,30\nAnn,1001,,\nBob,1002,,\n",
    )
    write(tmp_path / "marks.csv", "student,score,reason\n1002,12,Proof: 2 of 5\n")
    options = ["--gradebook", "export.csv", "--adjustments", "marks.csv"]
    ann, bob = grade_class(tmp_path, [WRITTEN, ON_PAPER], {"1001": RIGHT, "1002": RIGHT}, *options)
    assert (ann["total"], ann["max_total"], bob["total"]) == (None, 15, 12)
    assert [each["score"] for each in ann["questions"]] == [10, None]
    assert "q2_why (5 points), and the other questions earn 10" in ann["status"]
    assert [
        (row["ID"], row["relu (1)"]) for row in read_csv(tmp_path / "graded/upload/gradebook.csv")
    ] == [("1002", "24")]


def test_a_test_that_trips_over_a_wrong_answer_or_names_its_own_cause(tmp_path):
    test = (
        '    from nncheck import Failure\n\n    low, _, high = env["relu"](np.array([-2.0, 0.0, 3.0]))\n'
        '    if low != 0:\n        raise Failure("sign", "Below zero it is 0.")'
    )
    answers = {
        "none": {"relu": "def relu(z):\n    z.clip(0)"},
        "sign": {"relu": "relu = lambda z: -abs(z)"},
    }
    none, sign = grade_class(tmp_path, [(PLAIN_TEST[0], test)], answers)
    assert (none["total"], sign["total"], sign["questions"][0]["cause"]) == (0, 0, "value")
    assert "cannot unpack" in none["questions"][0]["message"]


def test_work_made_from_a_handout_with_other_questions(tmp_path):
    grade_class(tmp_path, [], {"recorded": RIGHT})
    unrecorded = json.loads((tmp_path / "class/recorded.ipynb").read_text("utf-8"))
    del unrecorded["metadata"]["nnkit"]
    write(tmp_path / "class/unrecorded.ipynb", unrecorded)
    renaming = [("def relu(", "def rectify("), ('"relu"', '"rectify"')]
    results = grade_class(tmp_path, renaming, {})
    assert [[review["kind"] for review in each["reviews"]] for each in results] == [
        ["other_handout"]
    ] * 2
    assert "`rectify(z)`, but this notebook's handout asked for `relu(z)`" in results[0]["status"]


def test_a_misspelt_or_deleted_answer_is_not_another_handout(grade):
    notebook = worked(predict="def predcit(a, threshold=0.5):\n    return a >= threshold")
    assert grade(notebook).total == 85
    del notebook["metadata"]["nnkit"]
    assert grade(notebook).total == 85


def test_the_kits_own_course_is_named(tmp_path):
    notebook = write(tmp_path / "a.ipynb", worked())
    assert "Using the kit's own course" in nnkit("grade", "hw01", notebook, cwd=tmp_path).stdout


def test_a_solution_that_needs_a_real_shell(tmp_path):
    edit = ("return np.maximum(z, 0.0)  #", "return np.maximum(z, get_ipython().ev('0.0'))  #")
    assert grade_class(tmp_path, [edit], {"a": RIGHT})[0]["total"] == 10


def test_a_hidden_cases_own_words_cannot_repeat_a_result(tmp_path):
    test = (
        'from nncheck import Failure\n        if isinstance(got := env["relu"](z), str):\n'
        '            raise Failure("type", f"It gave {got}")'
    )
    edit = ('Answer(env, "relu").expect(z, gives=np.where(z > 0, z, 0))', test)
    answer = {"relu": "def relu(z):\n    return z.clip(0) if len(z) == 3 else 'sec' + 'ret'"}
    [result] = grade_class(tmp_path, [edit], {"a": answer})
    assert result["total"] == 5 and "secret" not in json.dumps(result)
