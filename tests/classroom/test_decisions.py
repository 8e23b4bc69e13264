"""A decision belongs to the work that it was made on."""

import shutil
import zipfile

import pytest

from helpers import WRONG_DENSE, worked, write, zip_of
from lms_samples import CANVAS, details, listed, sent, to_do, wrong
from nnkit.classroom.deciding import new_decision
from nnkit.classroom.decisions import append_decisions, in_force, read_decisions
from nnkit.model.errors import KitError

ONE, TWO = "onestudent_1001_90001_hw1.ipynb", "otwostudent_1002_90002_hw1.ipynb"
AGAIN = "onestudent_1001_90009_hw1-1.ipynb"
HEADER = "student,question,change,score,reason\n"


def test_an_absentees_zero_is_reopened_by_their_work(run, tmp_path):
    run({ONE: worked()}, CANVAS, adjustments=f"{HEADER}1002,,,0,Absent\n")
    assert sent(tmp_path)["1002"] == "0"
    outcome = run({TWO: wrong()}, CANVAS)
    assert details(outcome, "reopened") == [
        "the score 0 was decided before this was handed in, and this earns 70"
    ]
    assert "1002" not in sent(tmp_path)
    copy = write(tmp_path / "v2.csv", f"{HEADER}1002,,,0,Absent\n1001,,-1,,Other\n")
    assert to_do(run({}, CANVAS, adjustments_file=copy)) == ["reopened"]
    assert to_do(run({}, CANVAS, adjustments=f"{HEADER}1002,,,0,Too late\n")) == []
    assert sent(tmp_path)["1002"] == "0"


def test_feedback_does_not_go_back_to_a_strangers_account(run, tmp_path):
    stray = "stranger_9999_90003_hw1.ipynb"
    run(
        {ONE: worked(), stray: worked()},
        CANVAS,
        adjustments=f"student,file,reason\n1002,{stray},Hers\n",
    )
    assert sent(tmp_path)["1002"] == sent(tmp_path)["1001"]
    assert zipfile.ZipFile(tmp_path / "out/upload/feedback.zip").namelist() == [ONE]
    assert any("their page" in each for each in run.notices)


def test_deleting_the_row_lets_the_new_work_stand(run, tmp_path):
    run({ONE: wrong()}, CANVAS, adjustments=f"{HEADER}1001,,5,,Appeal\n")
    assert to_do(run({AGAIN: worked()}, CANVAS)) == ["reopened"]
    write(tmp_path / "adjustments.csv", HEADER)
    assert [result.total for result in run({}, CANVAS).results] == [100]
    assert [each.kind for each in read_decisions(tmp_path / "out")] == ["change", "withdraw"]


def test_a_questions_score_stays_while_its_answer_does(run):
    [result] = run({ONE: wrong()}, CANVAS, adjustments=f"{HEADER}1001,Q3,,15,Half right\n").results
    assert (result.total, result.questions[2].score) == (85, 15)
    assert run({AGAIN: worked(dense=WRONG_DENSE, predict=None)}, CANVAS).results[0].total == 70
    assert to_do(run({AGAIN.replace("09_", "10_"): worked()}, CANVAS)) == ["reopened"]


def test_scores_for_every_question_settle_a_review(run):
    rows = "".join(f"1001,{n},,100%,Read by hand\n" for n in range(1, 5))
    assert to_do(run({ONE: b"{"}, CANVAS, adjustments=HEADER + rows)) == ["review"]
    assert (
        run({}, CANVAS, adjustments=f"{HEADER}{rows}1001,5,,5,Half done\n").results[0].total == 90
    )


def test_a_row_counts_once_and_an_unread_column_is_named(run):
    rows = "student,change,reason,Marker\n1001,-5,Late,A\n1001,-5,Late,B\nsone,-5.0,Late,\n"
    assert run({ONE: worked()}, CANVAS, adjustments=rows).results[0].total == 95
    assert "'Marker' was not read" in run.notices[0] and "line 3 repeats" in run.notices[1]


def test_a_second_file_adds_and_a_missing_one_still_holds(run, tmp_path):
    run({ONE: worked(), TWO: worked()}, CANVAS, adjustments=f"{HEADER}1001,,-5,,First\n")
    (tmp_path / "adjustments.csv").unlink()
    second = write(tmp_path / "week2.csv", f"{HEADER}1002,,-10,,Second\n")
    assert [each.total for each in run({}, CANVAS, adjustments_file=second).results] == [95, 90]
    assert "give the file with" in run.notices[0]
    assert [each.total for each in run({}, CANVAS, adjustments=HEADER).results] == [100, 90]


def test_a_copied_folder_reads_no_stranger_of_the_same_name(run, tmp_path):
    run({ONE: worked()}, CANVAS, adjustments=f"{HEADER}1001,,-5,,Ours\n")
    copy = shutil.copytree(tmp_path / "out", tmp_path / "elsewhere/out")
    write(tmp_path / "elsewhere/adjustments.csv", f"{HEADER}1001,,,0,Another course's\n")
    assert run({}, CANVAS, out=copy).results[0].total == 95


def test_whose_a_file_is(run, tmp_path):
    files = {
        "sone.ipynb": worked(),
        "sthree.ipynb": worked(),
        "9999.ipynb": wrong(),
        "x.ipynb": worked(),
    }
    outcome = run(files, CANVAS, unpacked=True, adjustments=f"{HEADER}stwo,,,70,Wrong id\n")
    assert len(outcome.each_students) == 3 and listed(outcome, "unmatched") == [
        "9999.ipynb",
        "x.ipynb",
    ]
    rows = "student,file,action,reason\nstwo,9999.ipynb,,Wrong id\nx.ipynb,,ignore,A test\nsseven,sthree.ipynb,,Typo\n"
    outcome = run({}, CANVAS, adjustments=rows)
    assert (to_do(outcome), len(outcome.results)) == ([], 3)
    assert sent(tmp_path) == {"1001": "12.5", "1002": "8.75", "7": "12.5"}
    assert "added after g" in (tmp_path / "out/feedback/9999.html").read_text("utf-8")

    run({"sthree.ipynb": wrong()}, CANVAS, unpacked=True)
    assert sent(tmp_path) == {"1001": "12.5", "1002": "8.75", "7": "12.5", "1003": "8.75"}


@pytest.mark.parametrize("at_once", [False, True])
def test_which_copy_in_a_submission_counts(run, at_once):
    files = {ONE.replace(".ipynb", ".zip"): zip_of({"old.ipynb": worked(), "new.ipynb": wrong()})}
    assert at_once or to_do(run(files, CANVAS)) == ["review"]
    outcome = run(files, CANVAS, adjustments="student,file,reason\n1001,new.ipynb,Asked them\n")
    assert (outcome.results[0].total, to_do(outcome)) == (70, [])


def test_choosing_the_earlier_attempt_is_reopened_by_a_third(run):
    run({ONE: wrong()}, CANVAS)
    choice = f"student,file,reason\n1001,{ONE},The second was too late\n"
    assert run({AGAIN: worked()}, CANVAS, adjustments=choice).results[0].total == 70
    assert to_do(run({AGAIN.replace("09_", "10_"): worked(predict=None)}, CANVAS)) == ["reopened"]


def test_a_decision_made_before_the_gradebook_came(run):
    run({"sone.ipynb": worked()}, unpacked=True, adjustments=f"{HEADER}sone,,-5,,Late\n")
    assert [(each.student, each.total) for each in run({}, CANVAS).results] == [
        ("One, Student", 95)
    ]


def test_undoing_brings_back_what_was_replaced():
    first = new_decision("a", "score")
    second = new_decision("b", "score", replaces=[first.id])
    undo = new_decision("a", "withdraw", replaces=[second.id])
    redo = new_decision("a", "withdraw", replaces=[undo.id])
    assert [in_force([first, second, undo, redo][:n]) for n in (2, 3, 4)] == [
        [second],
        [first],
        [second],
    ]


def test_a_line_cut_short_was_never_made_and_a_damaged_one_is_named(tmp_path):
    first, second = new_decision("A b", "seen"), new_decision("A b", "seen")
    append_decisions(tmp_path, [first])
    path = tmp_path / "decisions/by-a-b.jsonl"
    path.write_bytes(path.read_bytes() + b'{"id": "12')
    assert read_decisions(tmp_path) == [first]
    append_decisions(tmp_path, [second])
    assert read_decisions(tmp_path) == [first, second]
    path.write_bytes(b"<<<<<<< HEAD\n" + path.read_bytes())
    with pytest.raises(KitError, match="line 1 is damaged"):
        read_decisions(tmp_path)


def test_a_colleagues_file_of_the_same_name_withdraws_nothing(run, tmp_path):
    run({ONE: worked(), TWO: worked()}, CANVAS, adjustments=f"{HEADER}1001,,-5,,Ours\n")
    copy = shutil.copytree(tmp_path / "out", tmp_path / "ta/out")
    theirs = write(tmp_path / "ta/adjustments.csv", f"{HEADER}1002,,-1,,Theirs\n")
    assert [each.total for each in run({}, CANVAS, out=copy, adjustments_file=theirs).results] == [
        95,
        99,
    ]


def test_two_emailed_files_of_one_name(run, tmp_path):
    run({ONE: worked()}, CANVAS)
    rows = "student,file,reason\n1002,hw01.ipynb,Emailed\n"
    run({}, CANVAS, beside=[write(tmp_path / "mail1/hw01.ipynb", wrong())], adjustments=rows)
    run(
        {},
        CANVAS,
        beside=[write(tmp_path / "mail2/hw01.ipynb", worked())],
        adjustments=f"{rows}1003,hw01.ipynb,Emailed\n",
    )
    assert sent(tmp_path) == {"1001": "12.5", "1002": "8.75", "1003": "12.5"}


def test_one_change_under_two_ids_in_two_runs_counts_once(run):
    rows = f"{HEADER}1001,,+5,,Appeal\n"
    run({ONE: wrong()}, CANVAS, adjustments=rows)
    export = CANVAS.replace("sone,A,", "sone,A,9.38")
    run({}, export)
    assert run({}, export, adjustments=f"{rows}sone,,5,,Appeal\n").results[0].total == 75
