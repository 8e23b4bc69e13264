"""A child's working folder, the only place where it can write."""

import contextlib
import os
import uuid
from functools import reduce
from pathlib import Path, PurePath

from nnkit.model import limits


class Scratch:
    def __init__(self, path: Path, support: list[Path], *, copies: bool = False) -> None:
        """With `copies`, the smaller support files can be written to. The rest are links."""
        self._path = path
        # On Windows, an ordinary user cannot make links.
        self._copies = _small_files(support, os.name == "nt") if copies or os.name == "nt" else {}
        self._allowance = (len(self._copies), sum(map(len, self._copies.values())))
        copied = {name.partition("/")[0] for name in self._copies}
        self._links = {each.name: str(each) for each in support if each.name not in copied}
        path.mkdir(parents=True)
        self.reset()

    def add(self, files: dict[str, bytes]) -> None:
        """None displaces a file of the assignment's. One that cannot be placed is left out, and
        is found missing if it is needed."""
        for name, data in [*self._copies.items(), *files.items()]:
            parts = PurePath(name).parts
            with contextlib.suppress(OSError, ValueError):
                is_inside = ".." not in parts and not PurePath(name).anchor
                if is_inside and not (self._path / name).exists():
                    file = reduce(_open_folder, parts[:-1], self._path) / parts[-1]
                    file.write_bytes(data)
                    # The child may run as another user.
                    file.chmod(0o666)

    def reset(self) -> None:
        """Leave only the links to the assignment's support files."""
        missing = dict(self._links)
        folders = []
        for entry in list(os.scandir(self._path)):
            if entry.is_symlink() and os.readlink(entry) == missing.get(entry.name):
                del missing[entry.name]
            elif entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
            else:
                os.unlink(entry)
        # Folders are moved to the top first: they may be nested too deeply for `rmtree`.
        for folder in folders:
            os.chmod(folder, 0o700)
            for entry in list(os.scandir(folder)):
                if entry.is_dir(follow_symlinks=False):
                    os.chmod(entry, 0o700)
                    folders.append(os.path.join(self._path, uuid.uuid4().hex))
                    os.rename(entry, folders[-1])
                else:
                    os.unlink(entry)
            os.rmdir(folder)
        for name, target in missing.items():
            os.symlink(target, self._path / name)

    def is_over_limit(self) -> bool:
        folders, count, size = [str(self._path)], -self._allowance[0], -self._allowance[1]
        for folder in folders:
            try:
                entries = list(os.scandir(folder))
                size += sum(entry.stat(follow_symlinks=False).st_size for entry in entries)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                return True
            count += len(entries)
            if count > limits.WRITTEN_FILES or size > limits.WRITTEN_BYTES:
                return True
            folders += [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
        return False


def _small_files(support: list[Path], or_large: bool) -> dict[str, bytes]:
    groups = [[each for each in [top, *top.rglob("*")] if each.is_file()] for top in support]
    sizes = [sum(each.stat().st_size for each in group) for group in groups]
    found: dict[str, bytes] = {}
    total = 0
    for size, top, group in sorted(zip(sizes, support, groups, strict=True)):
        total += size
        is_small = (
            total <= limits.COPIED_SUPPORT_BYTES and len(found) + len(group) <= limits.SIDE_FILES
        )
        if is_small or or_large:
            found |= {f.relative_to(top.parent).as_posix(): f.read_bytes() for f in group}
    return found


def _open_folder(parent: Path, name: str) -> Path:
    """A link to one of the assignment's folders becomes a folder of links, which can be added to."""
    folder = parent / name
    originals = []
    if folder.is_symlink():
        originals = list(folder.readlink().iterdir())
        folder.unlink()
    folder.mkdir(exist_ok=True)
    folder.chmod(0o777)
    for original in originals:
        (folder / original.name).symlink_to(original)
    return folder
