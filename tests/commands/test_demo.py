"""`nnkit demo`."""

from helpers import read_csv


def test_the_demo_makes_the_whole_trip(demo):
    out, shown = demo
    assert "made-up" in shown and f"Open the report: {out / 'report.html'}" in shown
    assert shown.index("upload/gradebook.csv") < shown.index("upload/feedback.zip")
    assert len(read_csv(out / "upload/gradebook.csv")) == 27
