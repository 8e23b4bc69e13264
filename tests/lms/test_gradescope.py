"""From Gradescope's download and export to the upload."""

from helpers import worked, write
from lms_samples import CANVAS, uploaded, wrong
from nnkit.lms.registry import read_gradebook
from nnkit.model.results import Lateness


def test_gradescope_credits_every_submitter(run, tmp_path):
    metadata = (
        "---\nsubmission_9001:\n  :submitters:\n  - :name: Student One\n    :sid: 007\n    :email: a@example.org\n"
        "  - :name: Student Three\n    :sid: '009'\n    :email: b@example.org\n...\n"
        "submission_9002:\n  :submitters:\n  - :name: Two\n    :sid: ''\n    :email: STWO\n"
    )
    files = {
        "assignment_4400_export/submission_metadata.yml": metadata.encode(),
        "assignment_4400_export/submission_9001/hw1.ipynb": wrong(),
        "assignment_4400_export/submission_9002/Twö's hw1 (1).ipynb": worked(),
    }
    run(files, CANVAS)
    assert [(row[1], row[3]) for row in uploaded(tmp_path)[1:]] == [
        ("1001", "8.75"),
        ("1003", "8.75"),
        ("1002", "12.5"),
    ]
    run(files, CANVAS, adjustments="student,change,reason\nsthree,-20,Did not take part\n")
    assert {row[1]: row[3] for row in uploaded(tmp_path)[1:]} == {
        "1001": "8.75",
        "1003": "6.25",
        "1002": "12.5",
    }


def test_lateness_is_a_time(tmp_path):
    export = "Name,Email,Total Score,Max Points,Lateness (H:M:S)\nA,a@example.org,,10,26:00:05\nB,b@example.org,,10,00:00:00\n"
    students = read_gradebook(write(tmp_path / "g.csv", export), "hw01", None).students
    assert [each.lateness for each in students] == [Lateness("26:00:05", 93605), None]


def test_a_courses_export(tmp_path):
    details = "{0},{0} - Max Points,{0} - Submission Time,{0} - Lateness (H:M:S)"
    export = (
        f"First Name,Last Name,SID,Email,{details.format('HW 10')},{details.format('HW 1')},Total Lateness (H:M:S)\n"
        "A,B,7,a@example.org,1,5,,00:00:00,8,20.0,2026-02-03 14:05:09 -0800,02:05:09,02:05:09\n"
    )
    gradebook = read_gradebook(write(tmp_path / "g.csv", export), "hw01", None)
    [student] = gradebook.students
    assert (gradebook.column_name, gradebook.maximum) == ("HW 1", 20)
    assert (student.submitted, student.lateness.seconds) == ("2026-02-03 14:05:09 -0800", 7509)
