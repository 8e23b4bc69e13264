"""The late rule, with each LMS's times."""

import pytest

from helpers import worked
from lms_samples import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, canvas_export, details, to_do
from nnkit.model.errors import KitError

RULE = "zone: America/New_York\ndue:\n  hw01: 2026-02-03 12:00\ngrace: 15 minutes\nper_day: 10%\ncap: 25%\n"
MOODLES = {"Student One_501_assignsubmission_file/hw1.ipynb": worked()}


def at(time):
    return {f"HW_1_sone_attempt_{time}_hw1.ipynb": worked()}


@pytest.mark.parametrize(
    ("time", "total"),
    [
        ("02-03-12-00-59", 100),
        ("02-03-12-15-30", 100),
        ("02-03-12-16-00", 90),
        ("02-04-12-15-00", 90),
        ("02-04-12-16-00", 80),
        ("02-20-00-00-00", 75),
    ],
)
def test_grace_days_and_the_cap(run, time, total):
    assert run(at(f"2026-{time}"), BLACKBOARD, late=RULE).results[0].total == total


def test_the_student_sees_the_working(run, tmp_path):
    run(at("2026-02-06-14-05-09"), BLACKBOARD, late=RULE)
    [page] = (tmp_path / "out/feedback").iterdir()
    assert (
        "Handed in 2026-02-06 14:05 EST. Due 2026-02-03 12:00 EST. That is 3 days 2 hours late, which "
        "after 15 minutes of grace counts as 4 days: 4 × 10 = 40 points, capped at 25."
    ) in page.read_text(encoding="utf-8")


def test_the_night_that_the_clocks_go_back_is_one_day(run):
    rule = "zone: America/New_York\ndue:\n  hw01: 2026-10-31\nper_day: 10\n"
    assert run(at("2026-11-01-23-30-00"), BLACKBOARD, late=rule).results[0].total == 90


@pytest.mark.parametrize(
    ("extension", "total"),
    [("2 days", 90), ("2026-02-05", 100), ("any", 100), ("2/13/2026 9:00", 100)],
)
def test_an_extension_outlasts_a_resubmission(run, extension, total):
    run(
        at("2026-02-03-11-00-00"),
        BLACKBOARD,
        late=RULE,
        adjustments=f"student,extension,reason\nsone,{extension},Ill\n",
    )
    later = {"HW_1_sone_attempt_2026-02-05-20-00-00_hw1.ipynb": worked(predict=None)}
    assert run(later, BLACKBOARD).results[0].total == total - 15


@pytest.mark.parametrize(
    ("extension", "cause"),
    [("99999999999 days", "over a year"), ("2025-02-05", "before the due"), ("-2 days", "clearly")],
)
def test_what_is_no_extension_is_refused(run, extension, cause):
    rows = f"student,extension,reason\nsone,{extension},Ill\n"
    with pytest.raises(KitError, match=cause):
        run(at("2026-02-03-11-00-00"), BLACKBOARD, late=RULE, adjustments=rows)


def test_brightspaces_time(run):
    files = {"7001-880 - Student One - Feb 4, 2026 905 PM/hw1.ipynb": worked()}
    assert run(files, BRIGHTSPACE, late=RULE).results[0].total == 80


@pytest.mark.parametrize(
    ("time", "total"), [("17:10:00.000000000 Z", 100), ("09:30:00.5 -08:00", 90)]
)
def test_gradescopes_time_has_its_own_zone(run, time, total):
    index = f"submission_1:\n  :submitters:\n  - :sid: '007'\n  :created_at: 2026-02-03 {time}\n"
    files = {"submission_metadata.yml": index.encode(), "submission_1/a.ipynb": worked()}
    assert run(files, late=RULE).results[0].total == total


def test_moodles_time_stays_with_its_attempt(run):
    outcome = run(MOODLES, MOODLE, late=RULE)
    assert (outcome.results[0].total, to_do(outcome)) == (90, [])
    resubmitted = MOODLE.replace("Tuesday, 3 Feb", "Wednesday, 4 Feb").replace(
        "2 hours", "1 day 2 hours"
    )
    outcome = run(MOODLES, resubmitted)
    assert (outcome.results[0].total, to_do(outcome)) == (90, ["newer"])


def test_new_work_with_an_old_worksheet_waits_for_its_time(run):
    run(MOODLES, MOODLE, late=RULE)
    again = {"Student One_501_assignsubmission_file/hw1.ipynb": worked(predict=None)}
    assert "no export from Moodle has said when" in details(run(again, MOODLE), "review")[0]
    resubmitted = MOODLE.replace("Tuesday, 3 Feb", "Wednesday, 4 Feb").replace(
        "2 hours", "1 day 2 hours"
    )
    assert run({}, resubmitted).results[0].total == 65


def test_an_extension_given_in_moodle(run):
    extended = '"Submitted for grading - Extension granted until: Friday, 6 February 2026, 9:00 AM"'
    worksheet = MOODLE.replace("Submitted for grading - 2 hours late", extended)
    assert run(MOODLES, worksheet, late=RULE).results[0].total == 100


def test_a_wrong_zone_or_due_time_is_noticed(run):
    assert to_do(run(MOODLES, MOODLE, late=RULE.replace("12:00", "06:00"))) == ["clocks"]
    assert to_do(run({}, MOODLE, adjustments="student,action,reason\n501,seen,On purpose\n")) == []


def test_canvas_with_its_policy_off_says_only_that_work_is_late(run):
    files = {"ann_LATE_1_901_hw1.ipynb": worked(), "bob_2_902_hw1.ipynb": worked()}
    outcome = run(files, canvas_export(), late=f"{RULE}canvas_policy: off\n")
    assert [each.total for each in outcome.results] == [None, 100]
    outcome = run(
        {},
        canvas_export(),
        adjustments="student,submitted,reason\n1,2026-02-04 18:00,From SpeedGrader\n",
    )
    assert [each.total for each in outcome.results] == [80, 100]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("America/New_York", "New York", "zone must be"),
        ("2026-02-03", "03/02/2026", "not clearly a time"),
        ("15 minutes", "15", "grace must be"),
        ("per_day", "perday", "unknown field `perday`"),
        ("hw01", "hw1", "no assignment 'hw1'"),
        ("10%", "ten", "not clearly a number"),
    ],
)
def test_a_rule_that_is_not_clear_is_refused(run, old, new, message):
    with pytest.raises(KitError, match=message):
        run(MOODLES, MOODLE, late=RULE.replace(old, new))


def test_a_worksheet_may_come_before_the_work_that_it_tells_of(run):
    run(MOODLES, MOODLE, late=RULE)
    resubmitted = MOODLE.replace("Tuesday, 3 Feb", "Wednesday, 4 Feb").replace(
        "2 hours", "1 day 2 hours"
    )
    run({}, resubmitted)
    again = {"Student One_501_assignsubmission_file/hw1.ipynb": worked(predict=None)}
    assert run(again, resubmitted).results[0].total == 65


@pytest.mark.parametrize(
    ("name", "export"),
    [
        ("HW_1_sone_attempt_2026-02-0{}-11-00-00_a.ipynb", BLACKBOARD),
        ("7001-880 - Student One - Feb {}, 2026 1100 AM/a.ipynb", BRIGHTSPACE),
    ],
)
def test_an_earlier_attempt_in_the_same_download_can_be_chosen(run, name, export):
    files = {name.format(3): worked(predict=None), name.format(9): worked()}
    assert run(files, export, late=RULE).results[0].total == 75
    assert (
        run({}, export, adjustments="student,file,reason\nsone,attempt 1,On time\n")
        .results[0]
        .total
        == 85
    )


def test_the_same_work_sent_again_is_no_later(run):
    run(at("2026-02-03-11-00-00"), BLACKBOARD, late=RULE)
    assert run(at("2026-02-09-11-00-00"), BLACKBOARD).results[0].total == 100


def test_work_that_canvas_never_saw_is_not_left_unpenalised_in_silence(run):
    index = "submission_1:\n  :submitters:\n  - :sid: '007'\n  :created_at: 2026-02-04 01:00:00 Z\n"
    files = {"submission_metadata.yml": index.encode(), "submission_1/a.ipynb": worked()}
    assert to_do(run(files, CANVAS, late=RULE)) == ["unpenalised"]
    assert run({}, CANVAS, late=f"{RULE}canvas_policy: off").results[0].total == 90
