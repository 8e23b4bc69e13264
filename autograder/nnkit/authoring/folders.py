"""Putting what was built in place, so that a folder is either the old one or the new one."""

import ast
import contextlib
import shutil
import tempfile
from pathlib import Path

from nnkit.authoring.packing import Files, read_folder, write_folder


def replace_folder(folder: Path, files: Files) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=".nnkit-", dir=folder.parent))
    try:
        write_folder(staging / "new", files)
        if folder.exists():
            # Such as a worked copy that someone has saved beside the handout.
            for extra in folder.iterdir():
                if extra.is_file() and not (staging / "new" / extra.name).exists():
                    shutil.copy2(extra, staging / "new")
            folder.rename(staging / "old")
        (staging / "new").rename(folder)
    finally:
        if (staging / "old").exists() and not folder.exists():
            (staging / "old").rename(folder)
        shutil.rmtree(staging)


def differences(folder: Path, files: Files) -> list[str]:
    on_disk = read_folder(folder)
    return sorted(name for name in on_disk | files if _gist(on_disk, name) != _gist(files, name))


def _gist(files: Files, name: str) -> object:
    """Otter rewrites test cases with `ast.unparse`, whose brackets vary between Pythons."""
    if name in files and name.startswith("tests/"):
        with contextlib.suppress(SyntaxError, ValueError):
            return ast.dump(ast.parse(files[name]))
    return files.get(name)
