"""The small working assignment that `nnkit new` writes."""

import re
from pathlib import Path
from typing import Any

import nbformat

from nnkit.authoring.packing import notebook_bytes, write_folder
from nnkit.model.errors import KitError

_TEMPLATES = Path(__file__).with_name("templates")
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_CELLS: dict[str, Any] = {
    "raw": nbformat.v4.new_raw_cell,
    "markdown": nbformat.v4.new_markdown_cell,
    "code": nbformat.v4.new_code_cell,
}


def write_starter(solutions: Path, name: str) -> Path:
    """Gives the master's path."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,59}", name, re.ASCII):
        raise KitError(f"{name!r} cannot be an assignment's name. Use letters, digits, - and _.")
    if taken := [each for each in solutions.glob("*") if each.stem.casefold() == name.casefold()]:
        raise KitError(f"{taken[0]} exists already.")
    text = (_TEMPLATES / "master.txt").read_text(encoding="utf-8").replace("NAME", name)
    master = notebook_of(text)
    write_folder(
        solutions / name,
        {f"{name}.ipynb": master, "mistakes.py": (_TEMPLATES / "mistakes.txt").read_bytes()},
    )
    return solutions / name / f"{name}.ipynb"


def notebook_of(text: str) -> bytes:
    """Each cell starts with a line such as `--- code`."""
    _, *parts = re.split(r"(?m)^--- (raw|markdown|code)\n", text)
    cells = [
        _CELLS[kind](source.strip()) for kind, source in zip(parts[::2], parts[1::2], strict=True)
    ]
    return notebook_bytes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNEL}))
