"""Sets of files, and the forms in which they are handed over: a folder or a zip."""

import contextlib
import io
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nnkit.authoring.course import files_below
from nnkit.model.assignment import Bundle

Files = dict[str, bytes]


def zipped(files: Files) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def read_folder(folder: Path) -> Files:
    return {name: path.read_bytes() for name, path in files_below(folder)}


def below(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def write_folder(folder: Path, files: Files) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


@contextlib.contextmanager
def temporary_bundle(autograder: Files) -> Iterator[Bundle]:
    with tempfile.TemporaryDirectory(prefix="nnkit-") as folder:
        write_folder(Path(folder), autograder)
        yield Bundle(Path(folder))


def notebook_bytes(notebook: Any) -> bytes:
    """Otter gives the cells that it adds random ids, which would make every build differ."""
    # Importing this takes longer than a command that builds nothing.
    import nbformat

    for number, cell in enumerate(notebook.cells, 1):
        cell["id"] = f"cell-{number}"
    notebook.nbformat_minor = 5
    return f"{nbformat.writes(notebook)}\n".encode()
