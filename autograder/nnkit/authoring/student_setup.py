"""How a handout gets running: its README and requirements, and the first cell on Colab."""

import base64
import copy
import textwrap
from importlib import metadata
from typing import Any

import nbformat

from nncheck.running.cells import COLAB_SETUP
from nnkit.authoring.master import Master
from nnkit.authoring.packing import Files, notebook_bytes, zipped
from nnkit.authoring.requirements import project_name
from nnkit.model.assignment import Manifest

# Otter asks for more, such as a browser for making PDFs, but a check imports only these.
_A_CHECK_IMPORTS = "dill fica ipylab ipywidgets nbconvert nbformat pandas python-frontmatter wrapt"
_README = """# {title}

You need Python 3.10 or later. Open a terminal in this folder, and run:

    python -m pip install -r requirements.txt
    python -m jupyterlab

Then open `{name}.ipynb`, and work from the top. After the install, nothing needs the internet.

Keep the notebook in this folder: the folders beside it hold its checks and figures.{closing}
"""
_OF_A_LESSON = " You may rename\nit. Its last cell tells you which one file to hand in."


def explanation(master: Master, manifest: Manifest) -> Files:
    [ipykernel] = [
        r for r in metadata.requires("nn-assignment-kit") or [] if project_name(r) == "ipykernel"
    ]
    name, bounds = "ipykernel", ipykernel.removeprefix("ipykernel").split(",")
    otter = f"otter-grader=={metadata.version('otter-grader')}"
    needs = [
        otter,
        "numpy",
        "matplotlib",
        "jupyterlab",
        name + ",".join(sorted(bounds)),
        *(each for each in manifest.requirements if each not in ("numpy", "matplotlib")),
    ]
    return {
        "README.md": _README.format(
            title=master.title, name=master.path.stem, closing=_OF_A_LESSON * master.is_lesson
        ).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in needs).encode(),
    }


def colab_notebook(manifest: Manifest, handout: Any, support: Files) -> bytes:
    payload = "\n".join(textwrap.wrap(base64.b64encode(zipped(support)).decode(), 4000))
    wanted = [*_A_CHECK_IMPORTS.split(), *map(project_name, manifest.requirements)]
    setup = (
        f'{COLAB_SETUP} {{ display-mode: "form" }}\n'
        "import base64, importlib.metadata, io, zipfile\n\n"
        "# Colab's own versions stay, since replacing one can break the page.\n"
        f"for _package in {wanted}:\n"
        "    if not any(importlib.metadata.distributions(name=_package)):\n"
        "        %pip install -q {_package}\n"
        f"%pip install -q --no-deps otter-grader=={metadata.version('otter-grader')}\n"
        f'zipfile.ZipFile(io.BytesIO(base64.b64decode("""\n{payload}\n"""))).extractall()'
    )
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
