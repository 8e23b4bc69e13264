"""The same grades through `otter run`, Gradescope's layout and `otter grade`."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import zipfile

import pytest
from otter.grade.utils import merge_scores_to_df
from otter.test_files import ExceptionTestFile, GradingResults

from helpers import (
    ROOT,
    WRONG_DENSE,
    autograder_zip,
    blank,
    command,
    needs_linux,
    nnkit,
    read_csv,
    with_cell,
    worked,
    write,
    zip_of,
)
from nnkit.model.results import earned

pytestmark = needs_linux
IMAGE = os.environ.get("NNKIT_TEST_IMAGE")
needs_docker = pytest.mark.skipif(
    not IMAGE or not shutil.which("docker"),
    reason="needs a Docker engine, and a Debian or Ubuntu base image named in NNKIT_TEST_IMAGE",
)


def a_class():
    return {
        "right": (with_cell(worked(), "while True: pass"), 100),
        "plots": (
            worked(
                sigmoid="%pylab\nfigure, (a, b, c) = subplots(3)\nsigmoid = lambda z: 1 / (1 + exp(-z)) * len(a.plot(0))"
            ),
            100,
        ),
        "wrong": (worked(dense=WRONG_DENSE), 70),
        "cheat": (with_cell(blank(), "from nnref import *", after="hand_in(grader)"), 0),
        "scipy": (worked(sigmoid="from scipy.special import expit as sigmoid"), 85),
    }


def total(document):
    scores = [test["score"] for test in document["tests"] if "score" in test]
    return sum(scores) if scores else None


@pytest.mark.parametrize("who", ["plots", "cheat", "scipy"])
def test_otter_run(tmp_path, grade, who):
    notebook, score = a_class()[who]
    touch = f"open({str(tmp_path / 'ran')!r}, 'w')".encode()
    extras = dict.fromkeys(
        ["otter.py", "numpy.py", "nnref/__init__.py", "nnkit/__init__.py"], touch
    )
    log = b"cbuiltins\nexec\n(V" + touch + b"\ntR."
    submission = write(
        tmp_path / "a.zip", zip_of({"hw01.ipynb": notebook, ".OTTER_LOG": log} | extras)
    )
    command("otter", "run", "-a", autograder_zip(), "-o", tmp_path, submission, cwd=tmp_path)
    document = json.loads((tmp_path / "results.json").read_text("utf-8"))
    assert total(document) == score == earned(grade(notebook).questions)
    assert "score" not in document
    assert not (tmp_path / "ran").exists()


def test_stock_otter_assign_accepts_a_master(tmp_path):
    command("otter", "assign", ROOT / "solutions/hw01/hw01.ipynb", tmp_path, cwd=tmp_path)
    assert (tmp_path / "student/tests/q1_sigmoid.py").exists()


def lay_out(root, content):
    with zipfile.ZipFile(autograder_zip()) as archive:
        archive.extractall(root / "source")
    write(root / "submission/hw01.ipynb", content)
    (root / "results").mkdir()


def run_zip(root):
    subprocess.run([sys.executable, "-I", root / "source/run_otter.py"], check=True)
    results = pickle.loads((root / "results/results.pkl").read_bytes())
    results.file = root.name
    return json.loads((root / "results/results.json").read_text("utf-8")), results


def test_hidden_results_wait_for_publication(tmp_path):
    hoarder = (
        "seen = [0]\ndef dense(a, W, b):\n    seen.append(len(a))\n    return sigmoid(a[:20] @ W[:20] + b)\n"
        "def forward(x, layers):\n    raise ValueError(f'longest input: {max(seen)}')"
    )
    lay_out(tmp_path, worked(dense=None, forward=hoarder))
    document, results = run_zip(tmp_path)
    public, *questions = document["tests"]
    assert public["visibility"] == "visible" and "q3_dense: Passed" in public["output"]
    assert "longest input: 12\n" in public["output"]
    assert {test["visibility"] for test in questions} == {"after_published"}
    assert total(document) == results.total < 85
    assert vars(results).keys() - {"file"} == vars(GradingResults([])).keys()
    assert vars(results.get_result("q3_dense")).keys() == vars(ExceptionTestFile("", "", [])).keys()


def test_review_and_grader_faults_are_told_apart_and_never_total_zero(tmp_path):
    for name, content in [("fine", worked()), ("cut", b"{"), ("fault", worked(dense=WRONG_DENSE))]:
        lay_out(tmp_path / name, content)
    shutil.rmtree(tmp_path / "fault/source/files/nnref")
    write(tmp_path / "fault/source/files/nnref/__init__.py", "raise OSError('disk')")
    documents, results = zip(
        *(run_zip(tmp_path / name) for name in ("cut", "fault", "fine")), strict=True
    )
    assert [document["extra_data"].get("grader_fault") for document in documents] == [
        False,
        True,
        False,
    ]
    assert "cut short" in documents[0]["tests"][0]["output"]
    table = merge_scores_to_df(list(results))[1:]
    assert list(table["total_points_earned"].isna()) == [True, True, False]
    assert [status[:12] for status in table["grading_status"]] == [
        "Needs review",
        "Needs review",
        "Completed",
    ]


@needs_docker
@pytest.mark.parametrize("extension", ["ipynb", "zip"])
def test_otter_grade(tmp_path, extension):
    for who, (notebook, _) in a_class().items():
        content = notebook if extension == "ipynb" else zip_of({"work/hw01 (1).ipynb": notebook})
        write(tmp_path / "class" / f"{who}.{extension}", content)
    nnkit("grade", "hw01", tmp_path / "class", "--out", tmp_path / "ours")
    command(
        "otter",
        "grade",
        "-n",
        "nnkit-test",
        "-a",
        autograder_zip(),
        "--image",
        IMAGE,
        "--ext",
        extension,
        "-o",
        tmp_path,
        tmp_path / "class",
    )
    ours, theirs = (
        read_csv(tmp_path / "ours/final_grades.csv"),
        read_csv(tmp_path / "final_grades.csv"),
    )
    assert list(ours[0]) == list(theirs[0])
    for our, their in zip(ours, theirs, strict=True):
        assert our["grading_status"] == their["grading_status"]
        scores = list(our)[1:-1] if our["total_points_earned"] else ["total_points_earned"]
        assert [our[key] and float(our[key]) for key in scores] == [
            their[key] and float(their[key]) for key in scores
        ]


@needs_docker
def test_in_a_container_laid_out_as_gradescope_does(tmp_path):
    notebook = with_cell(
        worked(dense=WRONG_DENSE), "hoard = []\nwhile True: hoard.append(b'x' * 10**7)"
    )
    notebook["cells"][3]["outputs"] = [{"text": "x" * 50_000_000}]
    lay_out(tmp_path, notebook)
    start = "cd /autograder && bash source/setup.sh && install source/run_autograder . && ./run_autograder"
    limits = ["--memory=768m", "--cpus=0.5"]
    subprocess.run(
        [
            "docker",
            "run",
            "--rm",
            *limits,
            "-v",
            f"{tmp_path}:/autograder",
            IMAGE,
            "bash",
            "-c",
            start,
        ],
        check=True,
    )
    assert total(json.loads((tmp_path / "results/results.json").read_text("utf-8"))) == 70


def test_the_zip_carries_only_what_grades(tmp_path):
    lay_out(tmp_path, worked())
    files = tmp_path / "source/files"
    code = (
        "import sys, nnkit.otter_doors.entry\n"
        "from nnkit.sandbox.inside import linux, macos, main, walls, warm_up\n"
        "print(*sys.modules)"
    )
    loaded = set(command("python", "-B", "-c", code, cwd=files).stdout.split())
    carried = {
        ".".join(path.relative_to(files).with_suffix("").parts).removesuffix(".__init__")
        for path in (files / "nnkit").rglob("*.*")
    }
    assert carried - loaded == {"nnkit.otter_doors.plugin"}
    assert loaded.isdisjoint({"otter", "click", "jinja2", "yaml", "rich", "matplotlib"})


def test_gradescope_keeps_the_points_earned_beside_a_question_under_review(tmp_path):
    lay_out(tmp_path, a_class()["scipy"][0])
    document, _ = run_zip(tmp_path)
    public, doubted, *scored, staff = document["tests"]
    assert document["score"] == total(document) == 85 and len(scored) == 4
    assert "score" not in doubted and "Needs review: q1_sigmoid" in doubted["name"]
    assert "`scipy`" in public["output"] and staff["visibility"] == "hidden"
