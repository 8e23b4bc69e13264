"""Marks: made once, kept through regrades, and never lost or silently overwritten."""

import errno
import json
import shutil

import pytest

from helpers import write
from review_samples import STUB, Marker, make_course


def start(term, *answers):
    for number, answer in enumerate(answers, 1):
        term.hand_in(number, answer)
    term.grade()
    return Marker(term.out)


def test_identical_answers_are_marked_once_and_blanks_not_at_all(term):
    marker = start(term, "It bends.", "It   bends.\n", STUB, "Because $x$.")
    assert term.uploaded() == {3: "10"}
    page = marker.first_to_mark()
    assert "Pupil" not in str(page) and "100" not in page.place.replace(
        page.place.split("answer=")[1], ""
    )
    assert "Pupil" in marker.send(page, "#answer form", names="").text
    if "2 students" not in page.text:
        page = marker.get(page.select_one("[data-key=ArrowRight]")["href"])
    marker.mark(page, 1, 3, comment="Check the <sum>.")
    marker.publish()
    assert term.uploaded() == {1: "12", 2: "12", 3: "10"}
    feedback = next((term.out / "feedback").glob("pupil2_*")).read_text(encoding="utf-8")
    assert (
        "☑ Gives two inputs" in feedback
        and "☐ Says what linear" in feedback
        and "&lt;sum&gt;" in feedback
    )


def test_an_items_points_change_everyone_who_has_it(term):
    marker = start(term, "One.", "Two.")
    page = marker.first_to_mark()
    marker.mark(marker.mark(page, 1), 1, 2)
    marker.send(page, "form.edit", points="1.5", text="Gives two inputs")
    marker.publish()
    assert sorted(term.uploaded().values()) == ["11.5", "13.5"]


def test_marks_survive_a_regrade_and_a_changed_answer_comes_back(term, tmp_path):
    term.course = shutil.copytree(term.course, tmp_path / "course")
    marker = start(term, "One.", "Two.")
    marker.mark(marker.mark(marker.first_to_mark(), 1), 1)
    term.hand_in(3, "Three.")
    write(term.folder / "marks.csv", "student,question,score,reason\n1003,q2,4,Nearly\n")
    again = [term.notebook("One.", "relu = lambda z: z * (z > 0)"), term.notebook("Two, and more.")]
    make_course(
        term.course,
        ("Show that `relu`", "Prove that `relu`"),
        ("points: 3, text", "points: 4, text"),
    )
    term.grade("--adjustments", "marks.csv")
    assert term.uploaded() == {1: "14", 2: "14", 3: "14"}

    term.course = make_course(term.course)
    for number, notebook in enumerate(again, 1):
        term.hand_in(number, notebook, 9100 + number)
        next((term.folder / "class").glob(f"*_900{number}_*")).unlink()
    term.grade()
    assert term.uploaded() == {1: "13", 3: "14"}
    assert "Two, and more." in marker.first_to_mark().select_one("#answer").text


@pytest.mark.parametrize(
    "where",
    [
        "in the prompt",
        "at the end",
        "in a comment",
        "in a PDF",
        "in a text file",
        "in a fresh notebook",
    ],
)
def test_an_answer_out_of_its_place_is_no_blank(term, where):
    notebook = term.notebook()
    answer = {"cell_type": "markdown", "metadata": {}, "source": "My own words."}
    if where == "in the prompt":
        next(c for c in notebook["cells"] if "not linear" in c["source"])["source"] += (
            "\nMy own words."
        )
    elif where == "at the end":
        notebook["cells"].append(answer)
    elif where == "in a comment":
        notebook["cells"].append(
            answer | {"cell_type": "code", "source": "# Here it is. My own words."}
        )
    elif where == "in a PDF":
        term.hand_in(1, b"%PDF", 8000, "proof.pdf")
    elif where == "in a text file":
        term.hand_in(1, b"Words.", 8000, "answers.txt")
    else:
        notebook["cells"] = [c for c in notebook["cells"] if "def relu" in c["source"]] + [answer]
    shown = start(term, notebook).first_to_mark().select_one("#answer").text
    assert term.uploaded() == {} and "whole notebook" in shown
    assert ("My own words." in shown) == (where not in ("in a PDF", "in a text file"))


def test_answers_that_point_elsewhere_share_no_mark(term):
    term.hand_in(1, b"%PDF one", 8001, "proof.pdf")
    term.hand_in(2, b"%PDF two", 8002, "proof.pdf")
    below = [term.notebook("See my proof.") for _ in range(2)]
    for notebook, text in zip(below, ["It bends.", "It is linear."], strict=True):
        notebook["cells"].append({"cell_type": "markdown", "metadata": {}, "source": text})
    marker = start(term, "See my proof.", "See my proof.", *below)
    page, shown = marker.first_to_mark(), []
    while page.select_one("#mark"):
        shown.append(page.select_one("#answer").text)
        page = marker.mark(page, 1)
    assert [sum(w in each for each in shown) for w in ("Other files", "It bends", "is linear")] == [
        2,
        1,
        1,
    ]


def test_a_marker_sees_all_that_was_typed_but_no_name(term):
    text = "1001 here: if x<y and y>z, ![](mine.png)\n\n| a |\n| - |\n| $|z|$ is 37 |"
    term.hand_in(1, b"%PDF", 8000, "Pupil1.pdf")
    marker = start(term, text)
    answer = marker.first_to_mark().select_one("#answer")
    assert "if x<y and y>z" in answer.p.text and "mine.png" in answer.mark.text
    assert "37" in answer.select_one("details[open]").text
    whole = marker.get(answer.select_one("[data-key=w]")["href"])
    assert "1001" not in answer.text + whole.text and "upil" not in whole.text


def test_one_disputed_item_is_one_case(term):
    marker = start(term, "One.", "Two.")
    page = marker.first_to_mark()
    marker.mark(marker.mark(page, 1), 1)
    for amount in ("1", "2"):
        marker.send(page, "form.edit", points=amount, text="Gives two inputs")
    assert len(marker.get("/").select(".card li")) == 1
    case = marker.case("A rubric item")
    marker.send(case, choice=case.select("[name=choice]")[1]["value"])
    marker.publish()
    assert term.uploaded() == {1: "12", 2: "12"}


def test_actions_are_undone_one_after_another(term):
    marker = start(term, "One.", "Two.")
    page = marker.mark(marker.mark(marker.first_to_mark(), 1), 1)
    for _ in range(2):
        page = marker.send(page, "#status form")
    marker.publish()
    assert term.uploaded() == {}


def test_copies_that_differ_only_in_what_is_written_are_rivals(term):
    term.hand_in(1, "The other.", 8000, "relu-Copy1.ipynb")
    marker = start(term, "The one.")
    case = marker.case("Which copy counts")
    assert "-The other." in case.text and "+The one." in case.text
    assert "likely" not in case.text
    marker.send(case, choice="copy 1")
    assert "The one." in marker.first_to_mark().select_one("#answer").text


def test_two_tabs_that_disagree_withhold_the_grade(term):
    marker = start(term, "One.")
    first, second = marker.first_to_mark(), marker.first_to_mark()
    marker.mark(first, 1)
    page = marker.mark(second, 1, 2)
    assert "These marks disagree" in page.text
    marker.publish()
    assert term.uploaded() == {} and "Marks that disagree" in marker.get("/").text
    marker.mark(page, 2)
    marker.publish()
    assert term.uploaded() == {1: "12"}


def test_two_markers_folders_are_merged(term, tmp_path):
    term.export(12)
    ann = start(term, *(f"Answer {n}." for n in range(12)))
    bob = Marker(shutil.copytree(term.out, tmp_path / "bobs"), "bob")
    contested = ann.first_to_mark().place
    for part, marker in enumerate([ann, bob], 1):
        marker.send(marker.get("/marking"), "main form", part=part, parts=2)
        page = marker.first_to_mark()
        while page.select_one("#mark"):
            page = marker.mark(page, 1)
    for marker, item in [(ann, 1), (bob, 2)]:
        marker.mark(marker.get(contested), item)
    bob.publish()
    shutil.copytree(tmp_path / "bobs", term.out, dirs_exist_ok=True)
    ann.publish()
    assert list(term.uploaded().values()) == ["13"] * 11
    assert [each.strong.text for each in ann.get(contested).select(".rubric .warning")] == [
        "ann: 3",
        "bob: 2",
    ]


def test_a_full_disk_saves_nothing_and_says_so(term, monkeypatch):
    marker = start(term, "One.", "Two.")
    second = marker.mark(marker.first_to_mark(), 1)
    path = term.out / "decisions/by-ann.jsonl"
    before = path.read_bytes()

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr("os.fsync", full)
        assert "Nothing was saved: No space left" in marker.mark(second, 2).text
    assert path.read_bytes() == before
    assert "Saved 2 of 5" in marker.mark(second, 2).text


def test_marking_goes_on_while_a_class_is_graded(term):
    marker = start(term, "One.")
    with marker.client.application.extensions["desk"].open_folder():
        assert "Saved 3 of 5" in marker.mark(marker.first_to_mark(), 1).text
        assert "Another run is using" in marker.publish().text
    term.hand_in(2, "One.")
    term.grade()
    assert term.uploaded() == {1: "13", 2: "13"}


def test_the_solutions_notebook_has_the_model_answer_and_the_handout_no_rubric(written_course):
    solved = json.loads((written_course / "dist/relu/relu-solutions.ipynb").read_bytes())
    sources = ["".join(cell["source"]) for cell in solved["cells"]]
    assert STUB not in sources and any(each.startswith("A linear") for each in sources)
    for path in (written_course / "assignments").rglob("*"):
        assert not path.is_file() or not any(
            secret in path.read_bytes() for secret in (b"A linear $f$", b"do not add up")
        )
