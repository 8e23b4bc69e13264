"""`nnkit grade` as an instructor types it."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from helpers import (
    BIN,
    ROOT,
    WRONG_DENSE,
    blank,
    needs_linux,
    nnkit,
    totals,
    with_cell,
    worked,
    write,
)

pytestmark = needs_linux


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_batch_with_bad_members(tmp_path):
    write(tmp_path / "class/ann.ipynb", worked())
    write(tmp_path / "class/bob/hw01.ipynb", worked(dense=WRONG_DENSE))
    write(tmp_path / "class/cat.ipynb", b"{")
    write(tmp_path / "late/ann.ipynb", blank())
    shown = nnkit(
        "grade",
        "hw01",
        "class",
        "late/ann.ipynb",
        "gone.ipynb",
        "--out",
        "out",
        "--course",
        ROOT,
        cwd=tmp_path,
    )
    assert "gone.ipynb does not exist" in shown.stdout
    assert (tmp_path / "out/final_grades.csv").read_text("utf-8").splitlines() == [
        "file,q1_sigmoid,q2_neuron,q3_dense,q4_forward,q5_predict,total_points_earned,percent_correct,grading_status",
        "points-per-question,15,15,30,25,15,100,1,--",
        "bob,15,15,0,25,15,70,0.7,Completed",
        "cat.ipynb,,,,,,,,Needs review: cat.ipynb is cut short or damaged: it is not valid JSON",
        "class/ann.ipynb,15,15,30,25,15,100,1,Completed",
        "gone.ipynb,,,,,,,,Needs review: gone.ipynb does not exist",
        "late/ann.ipynb,0,0,0,0,0,0,0,Completed",
    ]
    first = json.loads((tmp_path / "out/results.jsonl").read_text("utf-8").splitlines()[0])
    assert (
        first["questions"][2].items()
        >= {
            "name": "q3_dense",
            "score": 0,
            "max_score": 30,
            "cause": "value",
            "mistake": "dense_bias_after_g",
        }.items()
    )
    assert len(list((tmp_path / "out/feedback").iterdir())) == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hw99", "README.md"], "no assignment 'hw99'"),
        (["hw01", "nowhere"], "nowhere does not exist"),
        (["hw01", "."], "holds the course itself"),
        (["hw01", "README.md", "--gradebook", "nowhere.csv"], "nowhere.csv cannot be read"),
    ],
)
def test_a_refusal_is_one_line(tmp_path, arguments, cause):
    [line] = nnkit("grade", *arguments, "--out", tmp_path / "out", check=False).stderr.splitlines()
    assert cause in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("how", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_an_interrupted_run_leaves_nothing_behind(tmp_path, how, jobs):
    folder, out = tmp_path / "class", tmp_path / "out"
    write(folder / "0.ipynb", worked())
    nnkit("grade", "hw01", folder, "--out", out)
    before = snapshot(out)
    for n in range(1, 40):
        write(folder / f"{n}.ipynb", worked(predict="def predict(a):\n    while True: pass"))
    (tmp_path / "temp").mkdir()
    with subprocess.Popen(
        [BIN / "nnkit", "grade", "hw01", folder, "--out", out, "--jobs", str(jobs)],
        cwd=ROOT,
        env=os.environ | {"TMPDIR": str(tmp_path / "temp")},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        # A worker, a server and a child for each job, and multiprocessing's one helper.
        while len(family := psutil.Process(grader.pid).children(recursive=True)) < 3 * jobs + 1:
            assert grader.poll() is None
            time.sleep(0.05)
        (os.killpg if how == signal.SIGINT else os.kill)(grader.pid, how)
        assert b"Traceback" not in grader.stderr.read()
    _, alive = psutil.wait_procs(family, timeout=5)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    # A killed run cannot clear its staging folder away, but the next one does.
    assert before.items() <= snapshot(out).items()
    assert all(
        how == signal.SIGKILL and ".nnkit-staging" in each.parts
        for each in snapshot(out).keys() - before
    )
    assert how == signal.SIGKILL or not any((tmp_path / "temp").iterdir())
    for n in range(1, 40):
        write(folder / f"{n}.ipynb", blank()) if n < 3 else (folder / f"{n}.ipynb").unlink()
    nnkit("grade", "hw01", folder, "--out", out)
    assert len(totals(out)) == 3 and not (out / ".nnkit-staging").exists()


def test_a_busy_machine_and_any_jobs_give_the_same_results(tmp_path):
    slow = (
        "import time\ndef predict(a, threshold=0.5):\n    end = time.process_time() + 0.5 * (a.shape == (120,))\n"
        "    while time.process_time() < end: pass\n    return a >= threshold"
    )
    write(tmp_path / "class/slow.ipynb", worked(predict=slow))
    write(tmp_path / "class/loop.ipynb", with_cell(worked(), "while True: pass"))
    for n in range(10):
        write(
            tmp_path / f"class/{n}.ipynb",
            worked(dense=WRONG_DENSE) if n % 2 else worked(sigmoid=None),
        )
    nnkit("grade", "hw01", tmp_path / "class", "--out", tmp_path / "calm", "--jobs", 1)
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    hogs = [
        subprocess.Popen([*one_core, sys.executable, "-c", "while True: pass"]) for _ in range(2)
    ]
    try:
        nnkit(
            "grade",
            "hw01",
            tmp_path / "class",
            "--out",
            tmp_path / "busy",
            "--jobs",
            3,
            prefix=one_core,
        )
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert totals(tmp_path / "busy")["slow.ipynb"] == "100"
    assert (tmp_path / "busy/results.jsonl").read_text("utf-8") == (
        tmp_path / "calm/results.jsonl"
    ).read_text("utf-8")
