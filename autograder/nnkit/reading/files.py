"""The files that make up a submission, on disk or in zips, read within the limits.

Nothing is ever unpacked to disk, so no name in a zip can decide where a byte goes.
"""

import io
import os
import posixpath
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from nnkit.model import limits
from nnkit.model.errors import NeedsReview, OverLimit, Unreadable
from nnkit.model.results import Review

CHECKPOINTS = ".ipynb_checkpoints"
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_INDEX_ENTRY = b"PK\x01\x02"
_INDEX_BYTES_PER_ENTRY = 300


@dataclass(frozen=True)
class SubmittedFile:
    name: str
    """As the instructor sees it, with / between folders."""
    path: Path
    member: str | None = None
    """Its name inside the zip at `path`, for a file in an LMS's download."""
    own_name: str = ""
    """What its student called it, where an LMS has renamed it."""
    problem: Review | None = None
    """Why no copy could be kept of it."""

    def read(self) -> bytes:
        if self.problem:
            raise (OverLimit if self.problem.kind == "over_limit" else Unreadable)(
                self.problem.reason
            )
        try:
            if self.member is not None:
                archive = open_download(self.path)
                _refuse_escapes(archive, [archive.getinfo(self.member)])
                return _read_entry(archive, archive.getinfo(self.member))
            status = self.path.lstat()
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable(f"{self.name} is a link that leads out, or not an ordinary file")
            _refuse_oversize(self.name, status.st_size)
            return self.path.read_bytes()
        except OSError as error:
            raise Unreadable(f"{self.name} cannot be read: {error.strerror}") from error

    def size(self) -> int:
        if self.member is not None:
            return open_download(self.path).getinfo(self.member).file_size
        return self.path.lstat().st_size if os.path.lexists(self.path) else 0

    def checksum(self) -> int:
        """The one that a zip's index holds, so that a download is compared without unpacking it."""
        if self.member is not None:
            return open_download(self.path).getinfo(self.member).CRC
        try:
            return zlib.crc32(self.read())
        except NeedsReview:
            return 0


def is_clutter(name: str) -> bool:
    """Hidden files, resource forks and the like, which nobody meant to hand in."""
    return any(
        part in _CLUTTER or (part.startswith(".") and part not in (".", ".."))
        for part in name.split("/")
    )


def _is_skipped(name: str) -> bool:
    """A checkpoint is clutter too, but may be the only copy of the work."""
    return is_clutter(name.replace(CHECKPOINTS, "checkpoints"))


def printable(text: str, limit: int | None = None) -> str:
    shown = "".join(c if c.isprintable() else "\ufffd" for c in text[:limit])
    return shown + "..." * (len(shown) < len(text))


def list_folder(folder: Path) -> list[SubmittedFile]:
    """Every file below `folder`. Links are listed, never followed."""
    files = []

    def add(path: Path) -> None:
        files.append(SubmittedFile(printable(path.relative_to(folder).as_posix()), path))

    for parent, folders, names in os.walk(
        folder, onerror=lambda error: add(Path(error.filename or folder))
    ):
        folders[:] = sorted(name for name in folders if not _is_skipped(name))
        for path in (Path(parent, name) for name in folders if os.path.islink(f"{parent}/{name}")):
            add(path)
        for name in sorted(names):
            if not _is_skipped(name):
                add(Path(parent, name))
    return files


def list_download(path: Path) -> list[SubmittedFile]:
    return [
        SubmittedFile(name, path, entry.filename)
        for entry in open_download(path).infolist()
        if not entry.is_dir() and not _is_skipped(name := _entry_name(entry))
    ]


def open_download(path: Path) -> zipfile.ZipFile:
    status = path.stat()
    return _open_download(path, (os.getpid(), status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=4)
def _open_download(path: Path, version: object) -> zipfile.ZipFile:
    """Kept open, since its index may be long. Processes must not share its file position."""
    return _open_zip(path.name, io.FileIO(path), limits.DOWNLOAD_ENTRIES)


class _IndexTooLong(Exception):
    pass


class _Metered(io.BufferedReader):
    """`zipfile` takes in the whole index with one read, and then spends seconds on a huge one."""

    max_entries: int | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        if self.max_entries and size and size > self.max_entries * _INDEX_BYTES_PER_ENTRY:
            raise _IndexTooLong
        data = super().read(size)
        if self.max_entries and data.count(_INDEX_ENTRY) > self.max_entries:
            raise _IndexTooLong
        return data


def _open_zip(name: str, raw: io.FileIO | io.BytesIO, max_entries: int) -> zipfile.ZipFile:
    stream = _Metered(raw)
    stream.max_entries = max_entries
    try:
        archive = zipfile.ZipFile(stream)
    except _IndexTooLong:
        raise OverLimit(f"{name} holds over {max_entries:,} files") from None
    except (*_DAMAGED_ZIP, OSError) as error:
        raise Unreadable(f"{name} is a damaged or incomplete zip") from error
    stream.max_entries = None
    return archive


def _entry_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:
        # Most tools write UTF-8 here without saying so, and `zipfile` then assumes code page 437.
        name = name.encode("cp437", "replace").decode(errors="replace")
    return printable(name.replace("\\", "/"))


def _leads_out(name: str) -> bool:
    return bool(re.match(r"/|[A-Za-z]:/|\.\.(/|$)", posixpath.normpath(name)))


def _refuse_escapes(archive: zipfile.ZipFile, entries: list[zipfile.ZipInfo]) -> None:
    for entry in entries:
        name = target = _entry_name(entry)
        if stat.S_ISLNK(entry.external_attr >> 16):
            link = _read_entry(archive, entry).decode(errors="replace")
            target = posixpath.join(posixpath.dirname(name), link)
        if _leads_out(name) or _leads_out(target):
            raise Unreadable(f"{name} is a path or link that leads out of the zip")


def _refuse_oversize(name: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise OverLimit(f"{name} is larger than {limits.FILE_BYTES // limits.MB} MB")


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    name = _entry_name(entry)
    _refuse_oversize(name, entry.file_size)
    if entry.flag_bits & 1:
        raise Unreadable(f"{name} is protected by a password")
    # `zipfile` unpacks other methods without a bound, whatever size the entry claims.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable(f"{name} is compressed in an unusual way")
    try:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size + 1)
    except (*_DAMAGED_ZIP, OSError) as error:
        raise Unreadable(f"{name} is damaged inside its zip") from error


@dataclass
class _Allowance:
    entries: int = limits.ENTRIES
    unpacked: int = limits.UNPACKED_BYTES

    def spend(self, entries: int, unpacked: int) -> None:
        self.entries -= entries
        self.unpacked -= unpacked
        if self.entries < 0:
            raise OverLimit(f"it holds over {limits.ENTRIES:,} files")
        if self.unpacked < 0:
            raise OverLimit(f"it unpacks to over {limits.UNPACKED_BYTES // limits.MB} MB")


def require_within_limits(files: list[SubmittedFile]) -> None:
    _Allowance().spend(len(files), sum(each.size() for each in files))


@dataclass(frozen=True)
class Unpacked:
    name: str
    """As the instructor sees it, with the zips that it was in."""
    place: str
    """Where the student's own code would have found it."""
    size: int
    read: Callable[[], bytes]


def unpack_all(
    files: list[SubmittedFile], wanted: Callable[[str], bool]
) -> Iterator[tuple[Unpacked, bytes | None]]:
    """Every file, looking inside zips, with its contents if it is wanted or alone."""
    allowance = _Allowance()
    outermost = [
        Unpacked(each.name, each.own_name or each.name, each.size(), each.read) for each in files
    ]
    allowance.spend(len(files), sum(each.size for each in outermost))

    def walk(level: list[Unpacked], depth: int) -> Iterator[tuple[Unpacked, bytes | None]]:
        for file in level:
            if not wanted(file.name) and not file.name.lower().endswith(".zip") and len(level) > 1:
                yield file, None
                continue
            data = file.read()
            if not data.startswith(_ZIP_MAGIC):
                yield file, data
                continue
            if depth == limits.NESTING:
                raise OverLimit(f"it has zips nested over {limits.NESTING} deep")
            archive = _open_zip(file.name, io.BytesIO(data), limits.ENTRIES)
            entries = archive.infolist()
            allowance.spend(len(entries), sum(entry.file_size for entry in entries))
            _refuse_escapes(archive, entries)
            inner = [
                Unpacked(
                    f"{file.name}/{name}",
                    posixpath.join(posixpath.dirname(file.place), name),
                    entry.file_size,
                    partial(_read_entry, archive, entry),
                )
                for entry in entries
                if not (name := _entry_name(entry)).endswith("/")
                and not _is_skipped(name)
                and not stat.S_ISLNK(entry.external_attr >> 16)
            ]
            yield from walk(inner, depth + 1)

    return walk(outermost, 0)
