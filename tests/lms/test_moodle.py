"""From Moodle's download and export to the upload."""

import pytest

from helpers import read_csv, worked, write
from lms_samples import MOODLE, listed, returned, uploaded, wrong
from nnkit.lms.registry import read_gradebook
from nnkit.model.results import Lateness


def test_moodle(run, tmp_path):
    outcome = run(
        {
            "Course/Student One_501_assignsubmission_file/hw1.ipynb": wrong(),
            "Course/Student One_501_assignsubmission_onlinetext/onlinetext.html": b"<p>hi",
            "Course/Student OTwö_502_assignsubmission_file_hw_1.ipynb": worked(),
            "Course/Team 7_38_assignsubmission_file_/src/hw1 (1).ipynb": worked(),
        },
        MOODLE,
    )
    rows = {row["Identifier"]: row for row in read_csv(tmp_path / "out/upload/gradebook.csv")}
    assert {key[-3:]: row["Grade"] for key, row in rows.items()} == {
        "501": "14",
        "502": "20",
        "503": "20",
        "504": "20",
    }
    first = rows["Participant 501"]
    assert first["Last modified (grade)"] == "-"
    assert "added after g" in first["Feedback comments"] and first["Feedback comments"].endswith(
        "See me"
    )
    assert (listed(outcome, "draft"), listed(outcome, "late")) == (
        ["Student O'Twö"],
        ["Student One"],
    )
    assert returned(tmp_path).namelist() == [
        "Student OTwö_502_assignsubmission_file_feedback.html",
        "Student One_501_assignsubmission_file/feedback.html",
        "Team 7_38_assignsubmission_file_/feedback.html",
    ]


def test_moodle_anonymous_and_in_german(run, tmp_path):
    export = (
        "ID;Status;Bewertung;Bestwertung;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar\n"
        "Teilnehmer/in501;Abgegeben;;7,50;-;-;Gut\n"
    )
    run({"Teilnehmer_501_assignsubmission_file/hw1.ipynb": wrong()}, export)
    assert uploaded(tmp_path)[1] == [
        "Teilnehmer/in501",
        "Abgegeben",
        "5.25",
        "7,50",
        "-",
        "-",
        "Gut",
    ]


def test_a_moodle_group_whose_name_loses_its_punctuation(run, tmp_path):
    run({"RD 12_38_assignsubmission_file/a.ipynb": worked()}, MOODLE.replace("Team 7", "R&D 1/2"))
    assert [row[0][-3:] for row in uploaded(tmp_path)[1:]] == ["503", "504"]


@pytest.mark.parametrize(
    ("stated", "seconds"),
    [("2 hours late", 7200), ("1 day 3 hours late", 97200), ("5 mins 1 sec late", 301)],
)
def test_lateness_is_a_time(tmp_path, stated, seconds):
    export = write(tmp_path / "g.csv", MOODLE.replace("2 hours late", stated))
    late, on_time, *_ = read_gradebook(export, "hw01", None).students
    assert (late.lateness, on_time.lateness) == (Lateness(stated, seconds), None)
