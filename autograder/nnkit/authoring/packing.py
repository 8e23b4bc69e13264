"""Sets of files, and the forms in which they are handed over: a folder, a zip, a Colab notebook."""

import base64
import contextlib
import copy
import io
import tempfile
import textwrap
import zipfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat

from nnkit.authoring.course import files_below
from nnkit.model.assignment import COLAB_SETUP, Bundle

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
    for number, cell in enumerate(notebook.cells, 1):
        cell["id"] = f"cell-{number}"
    notebook.nbformat_minor = 5
    return f"{nbformat.writes(notebook)}\n".encode()


def colab_setup(support: Files) -> str:
    payload = "\n".join(textwrap.wrap(base64.b64encode(zipped(support)).decode(), 4000))
    return (
        f'{COLAB_SETUP} {{ display-mode: "form" }}\n'
        f"%pip install -q otter-grader=={version('otter-grader')}\n"
        "import base64, io, zipfile\n\n"
        f'zipfile.ZipFile(io.BytesIO(base64.b64decode("""\n{payload}\n"""))).extractall()'
    )


def colab_notebook(handout: Any, setup: str) -> bytes:
    notebook = copy.deepcopy(handout)
    how = (
        "**On Colab.** First choose *File > Save a copy in Drive*. Run the next cell, and run it "
        "again whenever Colab starts a new session. To hand in, run the last cell, then choose "
        "*File > Download > Download .ipynb* and upload that file."
    )
    folded = {"cellView": "form", "jupyter": {"source_hidden": True}}
    notebook.cells[:0] = [
        nbformat.v4.new_markdown_cell(how),
        nbformat.v4.new_code_cell(setup, metadata=folded),
    ]
    return notebook_bytes(notebook)
