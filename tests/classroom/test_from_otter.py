"""From `otter grade`'s table to an LMS, with nothing run."""

import pytest

from helpers import nnkit, read_csv, write
from lms_samples import canvas_export

SCORES = """file,q1_sigmoid,q2_neuron,q3_dense,q4_forward,q5_predict,total_points_earned,percent_correct,grading_status,Notes
points-per-question,15.0,15.0,30.0,25.0,15.0,100.0,1.0,--
ann_1_901_hw01.ipynb,15.0,15.0,0.0,25.0,15.0,70.0,0.7,Completed
bob_2_902_hw01.ipynb,0,0,0,0,0,0,0,Executing 'bob' timed out
cat_3_903_hw01.ipynb,15,15,30,25,15,90,0.9,Completed
"""


@pytest.mark.parametrize("assignment", [["hw01"], []])
@pytest.mark.parametrize("first", ["q1_sigmoid", "another_course"])
def test_scores_are_taken_in_and_failures_are_not_zeros(tmp_path, assignment, first):
    write(tmp_path / "final_grades.csv", SCORES.replace("q1_sigmoid", first))
    write(tmp_path / "export.csv", canvas_export())
    is_refused = bool(assignment) and first != "q1_sigmoid"
    options = ["--from-otter", "final_grades.csv", "--gradebook", "export.csv"]
    finished = nnkit("grade", *assignment, *options, cwd=tmp_path, check=not is_refused)
    if is_refused:
        assert "does not have hw01's questions" in finished.stderr
        return
    rows = read_csv(tmp_path / "graded/upload/gradebook.csv")
    assert [(row["ID"], row["HW 1 (55)"]) for row in rows] == [("1", "7")]
    assert "Otter did not grade it" in finished.stdout and "do not add up" in finished.stdout
