"""Imports run one way. The contracts are in pyproject.toml."""

import ast
import re
import shutil
import sys

from helpers import ROOT, command


def test_the_contracts_hold_and_can_fail(tmp_path):
    shutil.copytree(ROOT / "autograder", tmp_path, dirs_exist_ok=True)
    lint = ["lint-imports", "--config", ROOT / "pyproject.toml", "--no-cache"]
    command(*lint, cwd=tmp_path)
    with (tmp_path / "nnkit/engine/grader.py").open("a") as file:
        file.write("import nnkit.lms.names\n")
    shown = command(*lint, cwd=tmp_path, check=False).stdout
    assert "nnkit.engine is not allowed to import nnkit.lms" in shown


def test_nncheck_needs_only_what_students_install():
    imported = set()
    for path in (ROOT / "autograder/nncheck").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    packages = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    assert packages == {
        "nncheck",
        "numpy",
        "matplotlib",
        "IPython",
        "traitlets",
        "ipylab",
        "google",
    }


def test_the_manuals_picture_shows_every_package():
    picture = (ROOT / "docs/architecture.md").read_text("utf-8").split("```")[1]
    packages = {path.parent.name for path in ROOT.glob("autograder/nnkit/*/__init__.py")}
    assert set(re.findall(r"(\w+)/", picture)) == packages
