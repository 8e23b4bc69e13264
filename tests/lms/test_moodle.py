"""From Moodle's download and export to the upload."""

import pytest

from helpers import read_csv, worked, write
from lms_samples import MOODLE, listed, returned, uploaded, wrong
from nnkit.lms.registry import LMS, read_gradebook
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
    assert uploaded(tmp_path)[1][:-1] == [
        "Teilnehmer/in501",
        "Abgegeben",
        "5.25",
        "7,50",
        "-",
        "-",
    ]
    assert uploaded(tmp_path)[1][-1].endswith("(end of autograder comment) Gut")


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


@pytest.mark.parametrize("group", ["Team_B & co", "Team_B &amp; co"])
def test_a_group_whose_name_moodle_has_escaped(run, tmp_path, group):
    run(
        {"Team B amp; co_2_assignsubmission_file/a.ipynb": worked()},
        MOODLE.replace("Team 7", group),
    )
    assert [row[0][-3:] for row in uploaded(tmp_path)[1:]] == ["503", "504"]


def test_a_long_online_text(tmp_path):
    export = write(tmp_path / "g.csv", MOODLE.replace("See me", "word " * 60_000))
    assert len(read_gradebook(export, "hw01", None).students) == 5


def test_a_german_worksheet_keeps_groups_lateness_and_locks(run, tmp_path):
    export = (
        'ID,"Vollständiger Name",E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)","Feedback als Kommentar"\n'
        'Teilnehmer/in501,Anna A,a@example.org,"Zur Bewertung abgegeben - 1 Tag 2 Stunden zu spät",Gruppe 1,,"20,00",Ja,"Mittwoch, 4. Februar 2026, 14:05",-,\n'
        'Teilnehmer/in502,Bernd B,b@example.org,"Zur Bewertung abgegeben - 1 Tag 2 Stunden zu spät",Gruppe 1,,"20,00",Nein,"Mittwoch, 4. Februar 2026, 14:05",-,\n'
    )
    rule = "zone: Europe/Berlin\ndue:\n  hw01: 2026-02-03 12:00\nper_day: 10%\n"
    extra = "student,change,reason\na@example.org,-5,Eigenes\n"
    outcome = run(
        {"Gruppe 1_7_assignsubmission_file/a.ipynb": worked()}, export, late=rule, adjustments=extra
    )
    assert [(row[1], row[5]) for row in uploaded(tmp_path)[1:]] == [("Anna A", "15")]
    assert (listed(outcome, "held"), outcome.actions) == (["Bernd B"], [])


@pytest.mark.parametrize("adjusted", [["503"], ["504"], ["503", "504"]])
def test_nothing_personal_goes_into_a_groups_file(run, tmp_path, adjusted):
    rows = "".join(f"{each},-37,Misconduct finding\n" for each in adjusted)
    name = "Team 7_38_assignsubmission_file/a.ipynb"
    run({name: worked()}, MOODLE, adjustments=f"student,change,reason\n{rows}{name},-10,For all\n")
    page = returned(tmp_path).read("Team 7_38_assignsubmission_file/feedback.html").decode()
    assert (
        "For all" in page
        and "100 → 90" in page
        and "Misconduct" not in page
        and "53" not in page.partition("</style>")[2]
    )
    assert sorted(row[0][-3:] for row in uploaded(tmp_path) if "Misconduct" in row[-1]) == adjusted


def test_the_steps_name_the_box_for_regrades_and_the_workflow():
    step = LMS["Moodle"].gradebook_step
    assert (
        "Allow updating records that have been modified more recently" in step
        and "Released" in step
    )
