"""What a run may and may not touch."""

from pathlib import Path
from types import SimpleNamespace

from helpers import blank, nnkit, worked, write
from nnkit.classroom.output_folder import open_output_folder
from nnkit.reports.publish import _page_names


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
    assert {path.read_text("utf-8") for path in mine} == {"mine"}
    assert sorted(path.name for path in (out / "feedback").iterdir()) == [
        "ann.html",
        "cat-2.html",
        "cat.html",
    ]
    assert "bob.ipynb" in (out / "results.previous.jsonl").read_text("utf-8")
    assert "results of hw01" in nnkit("grade", "hw02", folder, "--out", out, check=False).stderr


def test_somebody_elses_grades_are_not_overwritten(tmp_path):
    theirs = write(tmp_path / "out/final_grades.csv", "theirs")
    notebook = write(tmp_path / "a.ipynb", worked())
    assert (
        "not written by nnkit"
        in nnkit("grade", "hw01", notebook, "--out", theirs.parent, check=False).stderr
    )
    assert theirs.read_text("utf-8") == "theirs"


def test_a_second_run_into_one_folder_is_refused(tmp_path):
    notebook, out = write(tmp_path / "a.ipynb", worked()), tmp_path / "out"
    with open_output_folder(out, "hw01", []):
        assert (
            "Another run is using"
            in nnkit("grade", "hw01", notebook, "--out", out, check=False).stderr
        )
    nnkit("grade", "hw01", notebook, "--out", out)


def test_pages_have_names_that_windows_allows_and_tells_apart():
    names = ["con", "Aux.final", "Ann", "ann", "what?", "conrad"]
    pages = _page_names([SimpleNamespace(file=f"{each}.ipynb") for each in names], lambda _: True)
    assert [Path(each).stem for each in pages] == [
        *("con_", "Aux_.final", "Ann", "ann-2", "what", "conrad")
    ]
