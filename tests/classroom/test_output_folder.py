"""What a run may and may not touch."""

from helpers import blank, nnkit, worked, write
from nnkit.classroom.output_folder import open_output_folder


def test_grading_again_touches_only_its_own_files(tmp_path):
    folder, out = tmp_path / "class", tmp_path / "class/graded"
    write(folder / "ann.ipynb", blank())
    leaving = write(folder / "bob.ipynb", worked())
    nnkit("grade", "hw01", folder, "--out", out)
    mine = [write(out / name, "mine") for name in ("notes.txt", "feedback/cat.html")]
    leaving.rename(folder / "cat.ipynb")
    write(folder / "ann.ipynb", worked())
    shown = nnkit("grade", "hw01", folder, "--out", out).stdout
    assert "ann: from 0 to 100" in shown and "bob: had 100" in shown
    assert {path.read_text() for path in mine} == {"mine"}
    assert sorted(path.name for path in (out / "feedback").iterdir()) == [
        "ann.html",
        "cat-2.html",
        "cat.html",
    ]
    assert "bob.ipynb" in (out / "results.previous.jsonl").read_text()
    assert "results of hw01" in nnkit("grade", "hw02", folder, "--out", out, check=False).stderr


def test_somebody_elses_grades_are_not_overwritten(tmp_path):
    theirs = write(tmp_path / "out/final_grades.csv", "theirs")
    notebook = write(tmp_path / "a.ipynb", worked())
    assert (
        "not written by nnkit"
        in nnkit("grade", "hw01", notebook, "--out", theirs.parent, check=False).stderr
    )
    assert theirs.read_text() == "theirs"


def test_a_second_run_into_one_folder_is_refused(tmp_path):
    notebook, out = write(tmp_path / "a.ipynb", worked()), tmp_path / "out"
    with open_output_folder(out, "hw01", []):
        assert (
            "Another run is using"
            in nnkit("grade", "hw01", notebook, "--out", out, check=False).stderr
        )
    nnkit("grade", "hw01", notebook, "--out", out)
