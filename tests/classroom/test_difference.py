"""An upload holds only what the LMS lacks, and reverts nobody's correction."""

from helpers import worked
from lms_samples import canvas_export, details, listed, returned, sent, to_do, wrong

FILES = {
    "ann_1_901_hw1.ipynb": worked(),
    "bob_2_902_hw1.ipynb": wrong(),
    "cat_LATE_3_903_hw1.ipynb": wrong(),
}
RULE = "zone: UTC\ndue:\n  hw01: 2026-02-03\nper_day: 10%\n"


def test_an_appeal_sends_one_grade_and_one_feedback_file(run, tmp_path):
    run(FILES, canvas_export())
    run({}, canvas_export(), adjustments="student,change,reason\n1,-5,Before any upload\n")
    assert sent(tmp_path) == {"1": "9.5", "2": "7", "3": "7"}
    uploaded = canvas_export(ann="9.50", bob="7.00", cat="7.00")
    run({}, uploaded, adjustments="student,change,reason\n1,-5,Before any upload\n2,10,Appeal\n")
    assert (sent(tmp_path), returned(tmp_path).namelist()) == ({"2": "8"}, ["bob_2_902_hw1.ipynb"])
    run({}, uploaded, all_feedback=True)
    assert len(returned(tmp_path).namelist()) == 3


def test_a_correction_stays_until_a_decision_replaces_it(run, tmp_path):
    run(FILES, canvas_export())
    corrected = canvas_export(ann="8.00", bob="B+", cat="7.00")
    outcome = run(FILES, corrected)
    assert sent(tmp_path) == {} and not (tmp_path / "out/upload/feedback.zip").exists()
    assert details(outcome, "corrected")[0] == "8.00 of 10 there, and 10 here (100 of 100)"
    outcome = run(
        {}, corrected, adjustments="student,action,reason\n1,keep,Right\n2,replace,Typo\n"
    )
    assert (sent(tmp_path), to_do(outcome), listed(outcome, "kept")) == ({"2": "7"}, [], ["Ann"])
    assert listed(run({}, canvas_export(ann="8", bob="9.00", cat="7")), "corrected") == ["Bob"]


def test_an_older_decision_does_not_overrule_a_later_correction(run, tmp_path):
    run(FILES, canvas_export(), adjustments="student,score,reason\n2,80,Appeal\n")
    assert listed(run({}, canvas_export(ann="10", bob="9", cat="7")), "corrected") == ["Bob"]
    run(
        {},
        canvas_export(ann="10", bob="9", cat="7"),
        adjustments="student,score,reason\n2,85,Appeal\n",
    )
    assert sent(tmp_path) == {"2": "8.5"}


def test_new_work_with_the_same_grade_gets_its_feedback(run, tmp_path):
    run(FILES, canvas_export())
    run({"bob_2_909_hw1-1.ipynb": worked(dense=None)}, canvas_export(ann="10", bob="7", cat="7"))
    assert returned(tmp_path).namelist() == ["bob_2_909_hw1-1.ipynb"]


def test_canvas_takes_its_own_late_penalty(run, tmp_path):
    run(FILES, canvas_export(), late=RULE)
    assert sent(tmp_path)["3"] == "7"
    reduced = canvas_export(ann="10", bob="7", cat="5.00")
    outcome = run({}, reduced)
    assert (sent(tmp_path), to_do(outcome), listed(outcome, "deducted")) == ({}, [], ["Cat"])
    assert listed(outcome, "replaces") == listed(outcome, "changed") == []
    for _ in range(2):
        run({"cat_LATE_3_909_hw1.ipynb": worked()}, reduced)
        assert sent(tmp_path) == {"3": "10"}


def test_a_typed_penalty_on_late_work_in_canvas_is_questioned(run):
    penalty = "student,change,reason\n3,-10%,One day late\n"
    assert listed(run(FILES, canvas_export(), adjustments=penalty), "twice") == ["Cat"]
    assert to_do(run({}, canvas_export(), late="canvas_policy: off")) == []


def test_a_new_raw_score_that_equals_the_penalised_cell_is_sent(run, tmp_path):
    run(FILES, canvas_export())
    run(
        {},
        canvas_export(ann="10", bob="7", cat="6"),
        adjustments="student,change,reason\n3,-10,Regrade\n",
    )
    assert sent(tmp_path) == {"3": "6"}


def test_a_gap_that_the_rule_cannot_explain_is_a_correction(run):
    run(FILES, canvas_export(), late=f"{RULE}cap: 50%\n")
    appeal = "student,change,reason\n3,5,Appeal\n"
    assert listed(
        run({}, canvas_export(ann="10", bob="7", cat="0"), adjustments=appeal), "corrected"
    ) == ["Cat"]


def test_rewording_a_reason_overrules_nothing(run):
    run(FILES, canvas_export(), adjustments="student,score,reason\n2,90,Apeal\n")
    outcome = run(
        {},
        canvas_export(ann="10", bob="9.5", cat="7"),
        adjustments="student,score,reason\n2,90,Appeal\n",
    )
    assert listed(outcome, "corrected") == ["Bob"]


def test_a_grade_that_is_withdrawn_after_its_upload_is_pointed_out(run):
    run({"Ann.ipynb": wrong()}, canvas_export(), unpacked=True)
    moved = "student,file,action,reason\n2,Ann.ipynb,,Wrong name\n"
    outcome = run({}, canvas_export(ann="7.00"), adjustments=moved)
    assert [listed(outcome, kind) for kind in ("orphaned", "new", "dropped")] == [
        ["Ann"],
        ["Bob"],
        ["Ann"],
    ]
    assert to_do(run({}, canvas_export(ann="7.00"), adjustments=f"{moved}1,,keep,Leave it\n")) == []


def test_a_review_that_was_settled_in_the_lms(run):
    outcome = run({"ann_1_901_hw1.ipynb": b"{"}, canvas_export(ann="8"))
    assert details(outcome, "review")[0].endswith("(Canvas has 8)")
    assert (
        to_do(
            run({}, canvas_export(ann="8"), adjustments="student,action,reason\n1,keep,By hand\n")
        )
        == []
    )


def test_a_canvas_groups_resubmission_under_another_member(run, tmp_path):
    run({"teamb_1_901_hw1.ipynb": wrong()}, canvas_export())
    outcome = run({"teamb_2_905_hw1.ipynb": worked()}, canvas_export(ann="7", bob="7"))
    assert (sent(tmp_path), to_do(outcome), len(returned(tmp_path).namelist())) == (
        {"1": "10", "2": "10"},
        [],
        1,
    )
