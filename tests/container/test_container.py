"""With no wall of its own, `nnkit grade` turns to one container."""

import json
import os
import shutil
import subprocess

import pytest

from helpers import (
    ROOT,
    WRONG_DENSE,
    needs_linux,
    nnkit,
    on_a_kernel_without,
    totals,
    worked,
    write,
)

IMAGE = os.environ.get("NNKIT_TEST_IMAGE")
pytestmark = needs_linux
NO_WALL = on_a_kernel_without("landlock_create_ruleset", "chroot")


def prying(action):
    """Right, unless `action` succeeds."""
    return worked(
        predict=f"def predict(a, threshold=0.5):\n    import socket\n    try:\n        {action}\n"
        "    except OSError:\n        return a >= threshold"
    )


@pytest.mark.skipif(not IMAGE, reason="needs a Docker engine, and NNKIT_TEST_IMAGE")
def test_a_container_gives_the_same_outputs(tmp_path):
    notebooks = {
        "damaged": b"{",
        "host": prying(f"open({str(ROOT / 'README.md')!r})"),
        "other": prying("open('/sent/work/0-0')"),
        "socket": prying("socket.socket()"),
        "tests": prying("open('/sent/bundle/tests/q5_predict.py')"),
        "wrong": worked(dense=WRONG_DENSE),
    }
    for name, notebook in notebooks.items():
        write(tmp_path / f"class/{name}.ipynb", notebook)
    grade = ["grade", "hw01", tmp_path / "class", "--out"]
    nnkit(*grade, tmp_path / "native")
    for out in ("first", "second"):
        shown = nnkit(
            *grade, tmp_path / out, prefix=NO_WALL, env={"NNKIT_BASE_IMAGE": IMAGE}
        ).stdout
    assert "Grading in a container" in shown and "Building the container" not in shown
    assert totals(tmp_path / out) == totals(tmp_path / "native")
    assert list(totals(tmp_path / out).values()) == ["", "100", "100", "100", "100", "70"]
    last = json.loads((tmp_path / out / "results.jsonl").read_text("utf-8").splitlines()[-1])
    assert last["protection"].startswith("docker+") and last["protection"].endswith("+seccomp")
    assert not subprocess.check_output(
        [shutil.which("docker"), "ps", "-aq", "--filter=name=nnkit-"]
    )


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("exit 1", "Start Docker or Podman"),
        ('[ "$1" = info ] || { echo no route >&2; exit 1; }', "image could not be built: no route"),
        ('[ "$1" != run ] || { echo killed >&2; exit 137; }', "before it had finished. killed"),
    ],
)
def test_an_engine_that_fails_loses_nothing(tmp_path, script, said):
    write(tmp_path / "bin/podman", f"#!/bin/sh\n{script}").chmod(0o755)
    notebook, options = (
        write(tmp_path / "a.ipynb", worked()),
        {"env": {"PATH": str(tmp_path / "bin")}},
    )
    refusal = nnkit(
        "grade", "hw01", notebook, "--out", tmp_path / "out", prefix=NO_WALL, check=False, **options
    )
    assert said in refusal.stderr and not (tmp_path / "out").exists()
