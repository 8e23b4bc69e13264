"""The queue, a student's page, and publishing."""

import io

from helpers import unpack_released, write
from review_samples import STUB, WRONG, Marker

NEEDS_A_PACKAGE = "import torch\ndef relu(z):\n    return torch.relu(z)"


def test_one_action_settles_all_of_a_kind_and_one_undoes_it(term):
    for number in (1, 2, 3):
        term.hand_in(number, term.notebook(code=NEEDS_A_PACKAGE))
    term.grade()
    marker = Marker(term.out)
    case = marker.case("needs torch")
    assert "torch.relu" in case.select(".panel")[0].text
    term.hand_in(4, term.notebook(code=NEEDS_A_PACKAGE))
    term.grade()
    page = marker.send(case, choice="full", all="")
    assert "Settled 3" in page.text and "Pupil4" in page.text
    assert "settled meanwhile" in marker.send(case, choice="nothing").text
    marker.publish()
    assert term.uploaded() == {1: "10", 2: "10", 3: "10"}
    assert "(4)" in marker.send(page, "#status form").select_one(".card h2").text


def test_new_work_reopens_a_score_and_either_can_stand(term):
    term.hand_in(1, STUB)
    write(term.folder / "zeros.csv", "student,score,reason\n1002,0,Absent\n1003,0,Absent\n")
    term.grade("--adjustments", "zeros.csv")
    term.hand_in(2, STUB)
    term.hand_in(3, STUB)
    term.grade()
    marker = Marker(term.out)
    marker.send(marker.send(marker.case("reopens"), choice="new"), choice="again")
    term.grade()
    assert term.uploaded() == {1: "10", 2: "10", 3: "0"}


def test_an_appeal_an_extension_and_two_people_at_once(term):
    term.hand_in(1, term.notebook(code=WRONG))
    term.grade()
    ann, bob = Marker(term.out), Marker(term.out, "bob")
    hers, his = ann.get("/student?id=1001"), bob.get("/student?id=1001")
    assert "out of range" in ann.send(hers, question="q1_relu", value="11", reason="Typo").text
    assert "Give a reason" in ann.send(hers, question="q1_relu", value="5", reason=" ").text
    assert (
        ann.send(hers, question="q1_relu", value="5", reason="Half right").select_one("#total").text
        == "5 / 15"
    )
    assert "No grade" in bob.send(his, question="q1_relu", value="7", reason="Most of it").text
    case = ann.case("Scores that disagree")
    ann.send(case, choice=case.select("button[data-key='2']")[0]["value"])
    page = ann.send(ann.get("/student?id=1001"), value="+1", reason="Bonus")
    assert page.select_one("#total").text == "8 / 15"
    page = ann.send(page, "form:has([value=extension])", value="2 days", reason="Ill")
    assert "Extension 2 days" in page.text
    for _ in range(2):
        page = ann.send(page, "form:has([data-key=z])")
    assert page.select_one("#total").text == "7 / 15"


def test_publishing_shows_the_changes_and_takes_a_new_export(term):
    for number in (1, 2):
        term.hand_in(number, STUB)
    term.grade()
    marker = Marker(term.out)
    stale = marker.get("/publish")
    assert "meanwhile" in marker.send(stale, "form:has([name=version])").text
    marker.send(marker.get("/student?id=1002"), value="+2", reason="Appeal")
    assert (
        "Grades have changed"
        in marker.send(stale, "form:has([name=version])", nothing_uploaded="").text
    )
    assert (
        "mine.csv has no header" in marker.send(stale, export=(io.BytesIO(b"a,b"), "mine.csv")).text
    )
    fresh = io.BytesIO(term.export(n1="10", n2="10").read_bytes())
    page = marker.send(stale, export=(fresh, "export.csv"))
    assert page.select_one("#changes").text.split()[-1] == "Pupil21012"
    marker.send(page, "form:has([name=version])")
    assert term.uploaded() == {2: "12"}


def test_a_folder_of_the_first_format_opens(tmp_path):
    out = unpack_released("term", tmp_path) / "graded"
    upload = (out / "upload/gradebook.csv").read_bytes()
    marker = Marker(out)
    assert (
        "Nothing needs you"
        in marker.send(marker.case("could not be graded"), choice="score", typed="80").text
    )
    assert (out / "upload/gradebook.csv").read_bytes() == upload
    assert marker.get("/student?id=1002").select_one("#total").text == "60 / 100"
