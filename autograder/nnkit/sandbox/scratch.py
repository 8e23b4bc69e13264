"""A child's working folder, the only place where it can write."""

import os
import shutil
from pathlib import Path

from nnkit.model import limits


class Scratch:
    def __init__(self, path: Path, support: list[Path]) -> None:
        self._path = path
        self._links = {each.name: str(each) for each in support}
        path.mkdir(parents=True)
        self.reset()

    def reset(self) -> None:
        """Leave only the links to the assignment's support files."""
        missing = dict(self._links)
        for entry in list(os.scandir(self._path)):
            if entry.is_symlink() and os.readlink(entry) == missing.get(entry.name):
                del missing[entry.name]
            elif entry.is_dir(follow_symlinks=False):
                shutil.rmtree(entry)
            else:
                os.unlink(entry)
        for name, target in missing.items():
            os.symlink(target, self._path / name)

    def is_over_limit(self) -> bool:
        entries = list(os.scandir(self._path))
        try:
            written = sum(entry.stat(follow_symlinks=False).st_size for entry in entries)
        except FileNotFoundError:
            written = 0
        return len(entries) > limits.WRITTEN_FILES or written > limits.WRITTEN_BYTES
