"""A term's runs add up: late work, resubmissions, and regrades."""

import json
import shutil

import pytest

from helpers import blank, worked, write, zip_of
from lms_samples import CANVAS, MOODLE, details, listed, sent, to_do, wrong

ONE, TWO = "onestudent_1001_90001_hw1.ipynb", "otwostudent_1002_90002_hw1.ipynb"
BLANK = CANVAS.replace("A,9.00", "A,").replace("A,4.00", "A,")


def totals(outcome):
    return {result.student: result.total for result in outcome.results}


@pytest.fixture
def ran(remembering, monkeypatch):
    """The names of the files that have been run."""
    names, grade_all = [], remembering.grade_all

    def noting(submissions, advance):
        names.extend(files[0].name for files in submissions)
        return grade_all(submissions, advance)

    monkeypatch.setattr(remembering, "grade_all", noting)
    return names


def test_a_late_student_joins_and_nobody_is_run_again(run, tmp_path, ran):
    run({ONE: worked()}, BLANK)
    outcome = run({TWO: wrong()}, BLANK)
    assert totals(outcome) == {"One, Student": 100, "O'Twö, Student": 70}
    assert listed(outcome, "new") == ["O'Twö, Student"]
    assert not any("No grade has changed" in each for each in run.notices)
    assert len(list((tmp_path / "out/feedback").iterdir())) == 2
    run({ONE: worked(), TWO: wrong()}, BLANK, unpacked=True)
    assert ran == [ONE, TWO] and "No grade has changed since the last run." in run.notices


def test_the_lmss_order_outranks_the_order_of_runs(run, tmp_path):
    again = {"onestudent_1001_90009_hw1-1.ipynb": worked()}
    run(again, BLANK)
    outcome = run({ONE: wrong()}, BLANK)
    assert totals(outcome) == {"One, Student": 100}
    assert details(outcome, "attempts") == ["attempt 1: 70; attempt 2: 100 (counts)"]
    assert sorted(
        json.loads(p.read_text("utf-8")) == wrong()
        for p in (tmp_path / "out/record/work").iterdir()
    ) == [False, True]


def test_a_resubmission_beside_the_first_download(run, tmp_path):
    name = "Student One_501_assignsubmission_file/hw1.ipynb"
    run({name: wrong()}, MOODLE)
    later = write(tmp_path / "later.zip", zip_of({name: worked()}))
    outcome = run({name: wrong()}, MOODLE, beside=[later])
    assert (totals(outcome), to_do(outcome)) == ({"Student One": 100}, [])

    outcome = run({name: wrong()}, MOODLE, beside=[later], fresh=True)
    assert (
        "score: 70" in details(outcome, "review")[0]
        and "score: 100" in details(outcome, "review")[0]
    )
    outcome = run({}, MOODLE, adjustments="student,file,reason\n501,attempt 2,Handed in last\n")
    assert (totals(outcome), to_do(outcome)) == ({"Student One": 100}, [])


def test_a_changed_assignment_regrades_from_the_copies(run, tmp_path, ran, monkeypatch):
    run({ONE: worked(), TWO: wrong()}, BLANK)
    (tmp_path / "download.zip").write_bytes(b"")
    monkeypatch.setattr("nnkit.model.assignment.Bundle.digest", lambda _: "changed")
    assert totals(run({}, BLANK)) == {"One, Student": 100, "O'Twö, Student": 70}
    assert ran == [ONE, TWO] * 2
    shutil.rmtree(tmp_path / "out/record/work")
    monkeypatch.setattr("nnkit.model.assignment.Bundle.digest", lambda _: "changed again")
    outcome = run({ONE: worked()}, BLANK)
    assert (
        listed(outcome, "outdated") == ["O'Twö, Student"]
        and totals(outcome)["O'Twö, Student"] == 70
    )


def test_a_fresh_start_keeps_the_decisions(run):
    run({ONE: wrong(), TWO: worked()}, BLANK, adjustments="student,change,reason\n1001,5,Appeal\n")
    outcome = run({ONE: wrong()}, BLANK, fresh=True)
    assert totals(outcome) == {"One, Student": 75} and details(outcome, "dropped") == ["had 100"]


def test_one_sections_export_leaves_the_other_alone(run, tmp_path):
    run({ONE: worked()}, BLANK)
    section = "".join(line for line in BLANK.splitlines(True) if "One, " not in line)
    outcome = run({TWO: wrong()}, section)
    assert (listed(outcome, "unlisted"), to_do(outcome)) == (["One, Student"], [])
    assert sent(tmp_path) == {"1002": "8.75"}


def test_files_with_anybodys_name_are_different_students(run, tmp_path):
    run({}, beside=[write(tmp_path / "ann/hw01.ipynb", worked())])
    outcome = run({}, beside=[write(tmp_path / "bob/hw01.ipynb", blank())])
    assert sorted(result.total for result in outcome.results) == [0, 100]


def test_renaming_a_file_moves_its_credit(run, tmp_path):
    run({"sone.ipynb": worked(), "sthree.ipynb": wrong()}, BLANK, unpacked=True)
    (tmp_path / "download/sthree.ipynb").unlink()
    run({"stwo.ipynb": wrong()}, BLANK, unpacked=True)
    assert sent(tmp_path) == {"1001": "12.5", "1002": "8.75"}


def test_no_upload_is_made_from_a_remembered_export(run, tmp_path):
    run({ONE: worked()}, BLANK)
    assert totals(run({TWO: wrong()})) == {"One, Student": 100, "O'Twö, Student": 70}
    assert not list((tmp_path / "out/upload").iterdir())


def test_a_file_that_is_changed_back(run):
    found = [
        run({"a.ipynb": each}, unpacked=True).results[0].total
        for each in (worked(), wrong(), worked())
    ]
    assert found == [100, 70, 100]


def test_a_gradescope_group_that_loses_a_member(run):
    index = "submission_1:\n  :submitters:\n  - :sid: '007'\n"
    for listing in (f"{index}  - :sid: '009'\n", index):
        outcome = run(
            {"submission_metadata.yml": listing.encode(), "submission_1/a.ipynb": worked()}, BLANK
        )
    assert totals(outcome) == {"One, Student": 100}
