"""Assignments for stock Otter, and what Otter itself makes of a notebook."""

import json
import textwrap

from helpers import fresh, zip_of
from nnkit.authoring.starter import notebook_of


def ok_file(name, *cases, **settings):
    """A case is a doctest's text. One that starts with ? is hidden."""
    listed = [
        {"code": textwrap.dedent(each.removeprefix("?")), "hidden": each.startswith("?")}
        for each in cases
    ]
    test = {"name": name, "points": len(cases), "suites": [{"cases": listed}], **settings}
    return f"OK_FORMAT = True\ntest = {test!r}".encode()


def exception_file(name, body):
    header = f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n"
    return (header + textwrap.dedent(body)).encode()


def autograder(tests, files=None, requirements=(), **settings):
    """Laid out as `otter generate` lays it out."""
    environment = {"dependencies": ["python=3.12", {"pip": ["otter-grader==7.0.0", *requirements]}]}
    return zip_of(
        {
            "run_autograder": b"#!/usr/bin/env bash",
            "environment.yml": json.dumps(environment).encode(),
            "otter_config.json": json.dumps(settings).encode(),
            **{f"tests/{name}.py": data for name, data in tests.items()},
            **{f"files/{name}": data for name, data in (files or {}).items()},
        }
    )


def notebook(*cells):
    made = fresh("import otter\ngrader = otter.Notebook()", *map(textwrap.dedent, cells))
    for number, cell in enumerate(made["cells"]):
        cell["id"] = f"cell-{number}"
    made["metadata"]["kernelspec"] = {
        "name": "python3",
        "display_name": "Python 3",
        "language": "python",
    }
    return made


MASTER = """\
--- raw
# ASSIGNMENT CONFIG
name: Lab 3
requirements: [pandas]
files: [sales.csv]
autograder_files: [key.txt]
generate:
  points_possible: 20
  pdf: true
seed: {variable: lucky, autograder_value: 42, student_value: 7}
--- code
import pandas as pd
lucky = 42
--- raw
# BEGIN QUESTION
name: q1
points: 4
--- raw
# BEGIN SOLUTION
--- code
totals = pd.read_csv("sales.csv").groupby("shop").sum() + lucky  # SOLUTION
--- raw
# END SOLUTION
--- raw
# BEGIN TESTS
--- code
assert type(totals) is pd.DataFrame
--- code
# HIDDEN
assert totals.loc["a", "sold"] == int(open("key.txt").read())
--- raw
# END TESTS
--- raw
# END QUESTION
"""


def stock_master(*edits):
    text = MASTER
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return {
        "lab.ipynb": notebook_of(text),
        "sales.csv": b"shop,sold\na,1\nb,2\na,3\n",
        "key.txt": b"46",
    }
