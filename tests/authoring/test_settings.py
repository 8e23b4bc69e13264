"""Each setting in the manual has its effect on a grade."""

import json
import zipfile

from helpers import nnkit, write
from lesson_samples import relu_master
from nnkit.authoring.mock_student import fill


def test_seconds_and_requirements(tmp_path):
    edits = [
        ("points: 10", "points: 10\nseconds: 0.2"),
        ("init_cell: false", "init_cell: false\nrequirements: [pyyaml]"),
    ]
    write(tmp_path / "solutions/relu/relu.ipynb", relu_master(*edits))
    nnkit("build", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "dist/relu/autograder.zip") as archive:
        assert "pyyaml" in archive.read("requirements.txt").decode().split()
    answers = {
        "declared": "import yaml\ndef relu(z):\n    return z.clip(yaml.safe_load('0'))",
        "slow": "import time\ndef relu(z):\n    end = time.process_time() + 0.6\n    while time.process_time() < end: pass\n    return z.clip(0)",
        "undeclared": "import scipy\ndef relu(z):\n    return z.clip(0 * len(scipy.__name__))",
    }
    handout = (tmp_path / "assignments/relu/relu.ipynb").read_bytes()
    for name, code in answers.items():
        write(tmp_path / f"class/{name}.ipynb", fill(handout, {"relu": code}))
    nnkit("grade", "relu", "class", cwd=tmp_path)
    declared, slow, undeclared = map(
        json.loads, (tmp_path / "graded/results.jsonl").read_text("utf-8").splitlines()
    )
    assert (declared["total"], slow["total"], undeclared["total"]) == (10, 0, None)
    assert "still running after 0.2 s" in slow["questions"][0]["message"]


def test_a_requirement_that_is_not_installed_stops_the_build(tmp_path):
    edit = ("init_cell: false", "init_cell: false\nrequirements: [not-a-real-package]")
    write(tmp_path / "solutions/relu/relu.ipynb", relu_master(edit))
    assert "requires not-a-real-package" in nnkit("build", cwd=tmp_path, check=False).stderr
