"""Matching files that students named themselves."""

from helpers import worked
from lms_samples import CANVAS, listed, uploaded, wrong


def test_a_plain_folder_matches_by_id_or_whole_name(run, tmp_path):
    files = {
        "sone.ipynb": worked(),
        "1002_hw01.ipynb": wrong(),
        "Student Three/work/hw01.ipynb": worked(),
        "sfive.ipynb": worked(),
        "hw01_sfive.ipynb": wrong(),
        "hw01 (7).ipynb": worked(),
    }
    outcome = run(files, CANVAS, unpacked=True)
    assert "Absent, Student" not in listed(outcome, "absent")
    assert {row[1]: row[3] for row in uploaded(tmp_path)[1:]} == {
        "1001": "12.5",
        "1002": "8.75",
        "1003": "12.5",
    }
    assert listed(outcome, "unmatched") == ["hw01 (7).ipynb"]
    assert listed(outcome, "review") == ["Absent, Student"]


def test_a_number_that_happens_to_be_a_canvas_id_credits_nobody(run, tmp_path):
    files = {
        "sone.ipynb": worked(),
        "stwo.ipynb": worked(),
        "stwo.pdf": b"%PDF",
        "sthree.ipynb": worked(),
    }
    run(files | {"zed_hw01_1005.ipynb": worked(), "hw01-7.ipynb": worked()}, CANVAS, unpacked=True)
    assert [row[1] for row in uploaded(tmp_path)[1:]] == ["1001", "1003", "1002"]
    index = "submission_1:\n  :submitters:\n  - :sid: '1005'\n  - :sid: '007'\n"
    run(
        {"submission_metadata.yml": index.encode(), "submission_1/a.ipynb": worked()},
        CANVAS,
        fresh=True,
    )
    assert [row[1] for row in uploaded(tmp_path)[1:]] == ["1001"]
