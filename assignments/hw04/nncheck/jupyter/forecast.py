"""What the grader will make of a notebook, as far as the public cases can tell."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nncheck.guide import HANDOUT, Guide
from nncheck.running.cells import COLAB_SETUP, Cells, recovered

_START = "from nncheck.running.dry_run import main; main()"


@dataclass(frozen=True)
class Outlook:
    question: str
    failure: str | None
    obstacle: str | None = None
    """Why the grader will ask a person to look, instead of taking points."""
    uses: list[str] = field(default_factory=list)


def forecast(code: Cells, text: Cells, guide: Guide) -> list[Outlook]:
    """As in grading, a question that fails in a forgiving run is tried again in a faithful one."""
    cells = recovered([source for _, source in code], text, guide) + [
        (number, source)
        for number, source in code
        if source.strip() not in guide.demonstrations and not source.startswith(COLAB_SETUP)
    ]
    outlooks: dict[str, Outlook] = {}
    for faithful in (False, True):
        findings = _dry_run(cells, faithful, guide)
        for each in (Outlook(**finding) for finding in findings if "question" in finding):
            if each.question not in outlooks or outlooks[each.question].failure:
                outlooks[each.question] = each
        where = next((each["at"] for each in reversed(findings) if "at" in each), "the start")
        for question in guide.questions.keys() - outlooks.keys():
            outlooks[question] = Outlook(
                question, f"It could not be checked: Python crashed or hung at {where}."
            )
        said = {key for finding in findings for key in finding}
        if (
            "departed" not in said
            or "stalled" in said
            or not any(o.failure for o in outlooks.values())
        ):
            break
    return [outlooks[question] for question in guide.questions]


def _dry_run(cells: Cells, faithful: bool, guide: Guide) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name in ["nncheck", "tests", *guide.support_files]:
            copy = shutil.copytree if (HANDOUT / name).is_dir() else shutil.copy
            copy(HANDOUT / name, Path(folder, name))
        try:
            output = subprocess.run(
                [sys.executable, "-c", _START],
                input=json.dumps({"cells": cells, "faithful": faithful}).encode(),
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=os.environ | {"MPLBACKEND": "agg", "PYTHONSAFEPATH": ""},
                timeout=3 * guide.patient_seconds,
                check=False,
            ).stdout
        except subprocess.TimeoutExpired as expired:
            output = expired.stdout or b""
    return [json.loads(line) for line in output.split(b"\n")[:-1]]
