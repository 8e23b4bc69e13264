"""From Brightspace's download and export to the upload."""

from helpers import worked, zip_of
from lms_samples import BRIGHTSPACE, listed, returned, uploaded, wrong


def test_brightspace(run, tmp_path):
    outcome = run(
        {
            "index.html": b"<html>",
            "7001-880 - Student One - Feb 3, 2026 905 PM/hw1.ipynb": worked(),
            "7001-880 - Student One - Feb 10, 2026 1005 AM/hw1.ipynb": wrong(),
            "7001-880 - Student One - Feb 11, 2026 4_17 PM/notes.txt": b"forgot this",
            "7002-880 - s_two2 Student O'Twö - 03 February 2026 612 PM - hw1.ipynb": worked(),
            "7003-880 - Student Same - Feb 3, 2026 9:05 PM/hw1.ipynb": worked(),
        },
        BRIGHTSPACE,
    )
    assert uploaded(tmp_path) == [
        ["OrgDefinedId", "Username", "HW 1 Points Grade", "End-of-Line Indicator"],
        ["#001", "#sone", "35", "#"],
        ["#002", "#s_two2", "50", "#"],
    ]
    assert listed(outcome, "unmatched") == [
        "7003-880 - Student Same - Feb 3, 2026 9:05 PM/hw1.ipynb"
    ]
    assert (
        returned(tmp_path).namelist()[0]
        == "7001-880 - Student One - Feb 11, 2026 4_17 PM/feedback.html"
    )


def test_brightspaces_latest_upload_that_holds_the_work(run):
    later = {
        "hw1": worked(),
        "w.zip": zip_of({"a.ipynb": worked()}),
        "helper.py": b"x = 1",
        "hw1.ipynb": b"{",
    }
    files = {}
    for user, (name, content) in enumerate(later.items()):
        files[f"{user}-880 - Student - Feb 3, 2026 905 PM/hw1.ipynb"] = wrong()
        files[f"{user}-880 - Student - Feb 4, 2026 905 PM/{name}"] = content
    assert [result.total for result in run(files).results] == [100, 100, 70, None]
