"""Finding the file that a running notebook is saved in."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

_SECONDS_TO_SAVE = 3


def code_cells(path: Path) -> list[tuple[int, str]]:
    """Each code cell's position and text, or nothing if the file is not a whole notebook."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [
            (number, "".join(cell["source"]))
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "code"
        ]
    except (OSError, ValueError, KeyError, TypeError):
        return []


def on_colab() -> bool:
    return "google.colab" in sys.modules


def fetch_from_colab(path: Path) -> bool:
    """Colab keeps the notebook in the browser, so ask the page for a copy."""
    try:
        from google.colab import _message

        notebook = _message.blocking_request("get_ipynb", timeout_sec=20)["ipynb"]
    except Exception:  # A private interface, which may change in any way.
        return False
    path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    return True


def save_and_find(
    folder: Path, history: list[str], namespace: dict[str, Any]
) -> tuple[Path | None, bool]:
    """The notebook's file, and whether it was saved just now.

    The kernel is not told when its notebook is renamed, so the name that it knows only breaks ties.
    """
    known = Path(namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", ""))

    def times() -> dict[Path, int]:
        # While it saves, Jupyter keeps the old contents in a hidden `.~name.ipynb`.
        paths = [*folder.glob("[!.]*.ipynb"), *([known] if known.is_file() else [])]
        return {path.resolve(): path.stat().st_mtime_ns for path in paths if path.is_file()}

    before = times()
    saved: list[Path] = []
    deadline = time.monotonic() + (_SECONDS_TO_SAVE if _ask_to_save() else 0)
    while not saved and time.monotonic() < deadline:
        time.sleep(0.1)
        saved = [
            path for path, at in times().items() if at != before.get(path) and code_cells(path)
        ]
    ran = {source.strip() for source in history}

    def likeness(path: Path) -> tuple[int, bool, bool, int]:
        shared = ran & {source.strip() for _, source in code_cells(path)}
        return len(shared), path in saved, path.name == known.name, path.stat().st_mtime_ns

    found = max(filter(code_cells, times()), key=likeness, default=None)
    return found, found in saved


def _ask_to_save() -> bool:
    """JupyterLab and Notebook 7 listen for this. Other editors ignore it."""
    if "ipykernel" not in sys.modules:
        return False
    import ipylab

    ipylab.JupyterFrontEnd().commands.execute("docmanager:save")
    return True
