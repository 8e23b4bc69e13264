"""Putting what was built in place. A build replaces or deletes only what a build wrote."""

import ast
import contextlib
import json
import math
import os
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

import msgspec

from nnkit.authoring.packing import Files
from nnkit.model.errors import KitError

_LEDGER = ".nnkit-built.json"


def replace_files(folder: Path, files: Files) -> None:
    """Each file is either the old one or the new one, and nothing else is touched."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".nnkit-", dir=folder) as staging:
            Path(staging, "new").write_bytes(data)
            os.replace(Path(staging, "new"), folder / name)


def outdated(folder: Path, handout: Files, private: Files, last_zip: Path) -> set[str]:
    """What an earlier build wrote into the handout's folder, and this one does not."""
    names = _written_earlier(folder, last_zip)
    for name in private.keys() - handout.keys() - names:
        if (folder / name).is_file():
            if (folder / name).read_bytes() != private[name]:
                raise KitError(f"{folder / name} has the name of a private file. Move it away.")
            names.add(name)
    return {name for name in names - handout.keys() if _is_inside(folder, name)}


def replace_handout(folder: Path, handout: Files, old: set[str]) -> None:
    # Listed before they are written, so that a build that is killed still knows them as its own.
    replace_files(folder, _ledger({*handout, *old}) | handout)
    for name in old:
        (folder / name).unlink()
        with contextlib.suppress(OSError):
            os.removedirs((folder / name).parent)
    replace_files(folder, _ledger(set(handout)))


def is_as_built(folder: Path, dist: Path) -> bool:
    """Whether the handout is what the last build zipped, and its other downloads are there."""
    try:
        with zipfile.ZipFile(dist / f"{dist.name}.zip") as archive:
            handout = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    except (OSError, zipfile.BadZipFile):
        return False
    extras = ["solutions", *["colab"] * any(name.startswith("tests/") for name in handout)]
    is_whole = all((dist / f"{dist.name}-{each}.ipynb").exists() for each in extras)
    return (
        is_whole
        and _written_earlier(folder, dist) == set(handout)
        and not differences(folder, handout)
    )


def differences(folder: Path, handout: Files) -> set[str]:
    return {
        name
        for name, data in handout.items()
        if not (folder / name).is_file()
        or _gist(name, (folder / name).read_bytes()) != _gist(name, data)
    }


def _ledger(names: set[str]) -> Files:
    return {_LEDGER: msgspec.json.format(msgspec.json.encode(sorted(names)), indent=1) + b"\n"}


def _written_earlier(folder: Path, last_zip: Path) -> set[str]:
    with contextlib.suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((folder / _LEDGER).read_bytes(), type=set[str])
    # The first release kept no ledger, but its zip of the handout lists the same files.
    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(last_zip) as archive:
        return {name.partition("/")[2] for name in archive.namelist()}
    return set()


def _is_inside(folder: Path, name: str) -> bool:
    return {"/", ".."}.isdisjoint(PurePosixPath(name).parts) and (folder / name).is_file()


def _gist(name: str, data: bytes) -> object:
    """Otter rewrites test cases with `ast.unparse`, whose brackets vary between Pythons. A result's
    last digit varies between NumPys."""
    with contextlib.suppress(SyntaxError, ValueError):
        if name.startswith("tests/"):
            return ast.dump(ast.parse(data))
        if name.startswith("nncheck/") and name.endswith(".json"):
            return json.loads(data, parse_float=_Rounded, parse_constant=str)
    return data


class _Rounded(float):
    def __eq__(self, other: object) -> bool:
        return isinstance(other, float) and math.isclose(self, other, rel_tol=2e-7, abs_tol=2e-6)
