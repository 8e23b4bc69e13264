"""Finding a container engine, and the image for a set of requirements."""

import hashlib
import io
import os
import shutil
import subprocess
import tarfile
from collections.abc import Callable

from nnkit.model.assignment import Manifest
from nnkit.model.errors import KitError

_BASE = "docker.io/library/python:3.12-slim"
_RECIPE = """FROM {base}
COPY setup.sh requirements.txt /autograder/source/
RUN bash /autograder/source/setup.sh
"""
_ANSWERING_SECONDS = 30


def find_engine() -> tuple[str | None, str]:
    """Its path, or else why there is none."""
    installed = [path for name in ("docker", "podman") if (path := shutil.which(name))]
    for path in installed:
        try:
            subprocess.run(
                [path, "info"], capture_output=True, timeout=_ANSWERING_SECONDS, check=True
            )
            return path, ""
        except (subprocess.SubprocessError, OSError):
            continue
    return None, "Start Docker or Podman" if installed else "Install Docker or Podman"


def image_for(engine: str, manifest: Manifest, say: Callable[[str], None]) -> str:
    """It holds packages alone, so one serves every assignment that needs the same."""
    from nnkit.authoring import doors

    scripts = doors.scripts(manifest)
    files = {name: scripts[name] for name in ("setup.sh", "requirements.txt")}
    files["Dockerfile"] = _RECIPE.format(base=os.environ.get("NNKIT_BASE_IMAGE", _BASE)).encode()
    tag = f"localhost/nnkit:{hashlib.sha256(b''.join(files.values())).hexdigest()[:16]}"
    if subprocess.run(
        [engine, "image", "inspect", tag], capture_output=True, check=False
    ).returncode:
        say("Building the container's image. That takes a few minutes and the network, once.")
        context = io.BytesIO()
        with tarfile.open(fileobj=context, mode="w") as archive:
            for name, data in files.items():
                add(archive, name, data)
        built = subprocess.run(
            [engine, "build", "--tag", tag, "-"],
            input=context.getvalue(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        if built.returncode:
            raise KitError(f"The container's image could not be built: {last_words(built.stdout)}")
    return tag


def add(archive: tarfile.TarFile, name: str, data: bytes) -> None:
    entry = tarfile.TarInfo(name)
    entry.size = len(data)
    archive.addfile(entry, io.BytesIO(data))


def last_words(output: bytes) -> str:
    lines = [each.strip() for each in output.decode(errors="replace").splitlines() if each.strip()]
    return " ".join(lines[-3:])[-600:]
