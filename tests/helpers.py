import csv
import errno
import json
import os
import shutil
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

import msgspec
import pytest

from nnkit.authoring.course import Course
from nnkit.authoring.mock_student import code_cell, fill, solutions
from nnkit.authoring.packing import zipped
from nnkit.model.assignment import MANIFEST, Manifest

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
COURSE = Course(ROOT)
ASSIGNMENTS = COURSE.assignments
_MAINS = {"nnkit": "main", "otter": "cli"}
WRONG_SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(z))"
WRONG_DENSE = "def dense(a_in, W, b):\n    return sigmoid(a_in @ W) + b"

HAS_WALL = sys.platform != "win32"
needs_wall = pytest.mark.skipif(not HAS_WALL, reason="Windows has no wall of its own")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="tries Linux's own features")


def autograder_zip(name="hw01"):
    return ROOT / "dist" / name / "autograder.zip"


@cache
def manifest(name="hw01"):
    with zipfile.ZipFile(autograder_zip(name)) as archive:
        return msgspec.json.decode(archive.read(MANIFEST), type=Manifest)


def handout(name="hw01"):
    return (ROOT / "assignments" / name / f"{name}.ipynb").read_bytes()


def blank(name="hw01", **answers):
    return fill(handout(name), answers)


def worked(name="hw01", **answers):
    """A right notebook, but for `answers`. An answer of None keeps its stub."""
    chosen = solutions(manifest(name)) | answers
    return fill(handout(name), {key: code for key, code in chosen.items() if code is not None})


def fresh(*sources):
    cells = [code_cell(source) for source in sources]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}


def position(notebook, text):
    return next(n for n, cell in enumerate(notebook["cells"]) if text in "".join(cell["source"]))


def with_cell(notebook, source, after="grader = otter.Notebook()"):
    notebook["cells"].insert(position(notebook, after) + 1, code_cell(source))
    return notebook


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def zip_of(files):
    return zipped({name: as_bytes(content) for name, content in files.items()})


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else as_bytes(content))
    return path


def lost(result):
    return [question.name for question in result.questions if not question.full_marks]


def question(result, name):
    return next(each for each in result.questions if each.name == name)


def on_a_kernel_without(*syscalls, error=errno.ENOSYS):
    """A command prefix under which these calls do not exist or, with no `error`, do nothing."""
    return [
        sys.executable,
        "-c",
        "import os, sys, seccompy; rules = seccompy.Filter()\n"
        f"for name in {syscalls}: rules.errno(name, {error})\n"
        "rules.load(); os.execv(sys.argv[1], sys.argv[1:])",
    ]


def stop_forking(engine):
    """For `Pool.run`: as on a system that cannot fork."""
    engine.close()
    engine._ways.left = [way._replace(forks=False) for way in engine._ways.left]


def invocation(program):
    """An install into a plain folder has no launchers on Windows."""
    if path := shutil.which(program, path=os.pathsep.join(map(str, [BIN, BIN / "Scripts"]))):
        return [path]
    return [sys.executable, "-c", f"from {program}.cli import {_MAINS[program]} as main; main()"]


def command(program, *arguments, cwd=ROOT, check=True, prefix=(), env=None):
    finished = subprocess.run(
        [*prefix, *invocation(program), *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | (env or {}),
        capture_output=True,
        text=True,
        errors="replace",
        timeout=900,
        check=False,
    )
    # Stock Otter now and then prints one of its own. Its exit code says whether that mattered.
    if program != "otter" or "nnkit" in finished.stderr:
        assert "Traceback" not in finished.stderr, finished.stderr
    assert (finished.returncode == 0) == check, finished.stdout + finished.stderr
    return finished


def nnkit(*arguments, **options):
    unconfined = ["--no-sandbox"] * (arguments[0] == "grade" and not HAS_WALL)
    return command("nnkit", *arguments, *unconfined, **options)


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def totals(out):
    return {
        row["file"]: row["total_points_earned"] for row in read_csv(out / "final_grades.csv")[1:]
    }


def unpack_released(sample, folder):
    with zipfile.ZipFile(ROOT / "tests/released" / f"{sample}.zip") as archive:
        archive.extractall(folder)
    return folder
