"""Finding and reading the file that a running notebook is saved in."""

import contextlib
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from nncheck.guide import HANDOUT
from nncheck.running.cells import Cells

_SECONDS_TO_SAVE = 5


def code_and_text(notebook: Any) -> tuple[Cells, Cells]:
    code: Cells = []
    text: Cells = []
    for number, cell in enumerate(notebook["cells"], 1):
        (code if cell["cell_type"] == "code" else text).append((number, "".join(cell["source"])))
    return code, text


def read(path: Path) -> tuple[Cells, Cells]:
    """Nothing, if the file is not a whole notebook."""
    try:
        return code_and_text(json.loads(path.read_bytes()))
    except (OSError, ValueError, KeyError, TypeError):
        return [], []


def on_colab() -> bool:
    return "google.colab" in sys.modules


def fetch_from_colab() -> tuple[Cells, Cells] | None:
    """Colab keeps the notebook in the browser, so ask the page for a copy."""
    try:
        from google.colab import _message

        return code_and_text(_message.blocking_request("get_ipynb", timeout_sec=20)["ipynb"])
    except Exception:  # A private interface, which may change in any way.
        return None


def candidates() -> list[Path]:
    """The files that this kernel's notebook could be in, the latest saved first.

    A kernel is not told when its notebook is renamed, so only VS Code's word is taken.
    """
    if (named := Path(vars(sys.modules["__main__"]).get("__vsc_ipynb_file__", ""))).is_file():
        return [named]
    started_as = Path(os.environ.get("JPY_SESSION_NAME", ""))
    folders = {HANDOUT, *([started_as.parent.resolve()] * started_as.is_absolute())}
    # While it saves, Jupyter keeps the old contents in a hidden `.~name.ipynb`.
    paths = [path for folder in folders for path in folder.glob("[!.]*.ipynb") if read(path)[0]]
    return sorted(paths, key=lambda path: -path.stat().st_mtime)


def holding(mark: str, paths: list[Path]) -> list[Path]:
    found = []
    for path in paths:
        with contextlib.suppress(OSError):
            found += [path] * (mark.encode() in path.read_bytes())
    return found


def save_and_find(mark: str) -> Path | None:
    """Have the editor save, and find the file by a `mark` that the running cell has just shown.

    All open notebooks are saved, since plain Save means whichever tab is in front. JupyterLab and
    Notebook 7 listen for this, and other editors ignore it.
    """
    has_a_server = "ipykernel" in sys.modules and "JPY_SESSION_NAME" in os.environ
    if not has_a_server or "__vsc_ipynb_file__" in vars(sys.modules["__main__"]):
        return None
    import ipylab

    ipylab.JupyterFrontEnd().commands.execute("docmanager:save-all")
    deadline = time.monotonic() + _SECONDS_TO_SAVE
    while time.monotonic() < deadline:
        time.sleep(0.1)
        if found := holding(mark, candidates()):
            return found[0]
    return None
