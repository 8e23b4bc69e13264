"""What comes with a handout."""

import json
import zipfile

from helpers import ROOT


def test_the_zip_explains_itself():
    with zipfile.ZipFile(ROOT / "dist/hw01/hw01.zip") as archive:
        assert b"pip install -r requirements.txt" in archive.read("hw01/README.md")
        needs = archive.read("hw01/requirements.txt").decode().splitlines()
    assert "jupyterlab" in needs and needs[0].startswith("otter-grader==")


def test_the_solutions_notebook_is_right_and_holds_no_test(grade):
    data = (ROOT / "dist/hw02/hw02-solutions.ipynb").read_bytes()
    assert grade(data, assignment="hw02").total == 100
    assert b"SOLUTION" not in data and b"def test_" not in data and json.loads(data)["cells"]
