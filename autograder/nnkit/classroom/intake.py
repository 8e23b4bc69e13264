"""From the paths on the command line to a list of submissions."""

import contextlib
import os
from collections import Counter
from pathlib import Path

from nnkit.lms.registry import read_download
from nnkit.lms.submission import Person, Submission, main_file
from nnkit.model.assignment import Manifest
from nnkit.model.errors import NeedsReview, NoWork
from nnkit.model.results import Review
from nnkit.reading.files import (
    CHECKPOINTS,
    SubmittedFile,
    is_clutter,
    list_download,
    list_folder,
    printable,
)
from nnkit.reading.work import find_work

_EXTENSIONS = (".ipynb", ".zip", ".py", ".json", ".txt", ".md", ".pdf", ".html")


def gather(
    paths: list[Path], manifest: Manifest, roster_ids: set[str], not_submissions: list[Path]
) -> list[Submission]:
    """`not_submissions` are the run's other files and folders, which may lie among the work."""
    ours = [path.resolve() for path in not_submissions]
    found: list[tuple[Path, Submission]] = []
    for path in {path.resolve(): path for path in paths}.values():
        found += [(path, each) for each in _read_path(path, manifest, roster_ids, ours)]
    for _, each in found:
        _find_upload_with_work(each, manifest)
    repeated = Counter(each.file for _, each in found)
    for path, each in found:
        if repeated[each.file] > 1:
            whole = path if path.name == each.file else path / each.file
            each.file = printable(whole.as_posix())
        each.key = each.key or each.file
    return sorted((each for _, each in found), key=lambda each: each.file)


def _read_path(
    path: Path, manifest: Manifest, roster_ids: set[str], ours: list[Path]
) -> list[Submission]:
    def as_download(files: list[SubmittedFile]) -> list[Submission] | None:
        return read_download([s for s in files if CHECKPOINTS not in s.name], roster_ids)

    if not os.path.exists(path):
        shown = printable(str(path))
        return [
            Submission(
                shown, [], [Person()], refusal=Review("unreadable", f"{shown} does not exist")
            )
        ]
    if path.is_dir():
        folder = path.resolve()
        skipped = tuple(
            f"{each}/" for each in ours if each != folder and each.is_relative_to(folder)
        )
        files = [s for s in list_folder(folder) if not f"{s.path}/".startswith(skipped)]
        return as_download(files) or _plain_folder(folder, files, manifest, skipped)
    file = SubmittedFile(printable(path.name), path.resolve())
    if path.suffix.lower() == ".zip" and path.is_file():
        # If it cannot be read, it is graded as one submission, whose row will name the cause.
        with contextlib.suppress(NeedsReview, OSError):
            if download := as_download(list_download(file.path)):
                return download
    return as_download([file]) or [_plain(file.name, [file])]


def _plain_folder(
    folder: Path, files: list[SubmittedFile], manifest: Manifest, skipped: tuple[str, ...]
) -> list[Submission]:
    """Each file is one student's, and so is each folder, even an empty one."""
    handed_out = {"tests", "nncheck", "requirements.txt", *manifest.support_files}
    groups: dict[str, list[SubmittedFile]] = {
        printable(entry.name): []
        for entry in folder.iterdir()
        if not (
            is_clutter(entry.name) or entry.name in handed_out or entry.stem.upper() == "README"
        )
    }
    for file in files:
        groups.get(file.name.partition("/")[0], []).append(file)
    return [
        _plain(name, own)
        for name, own in groups.items()
        if own or not any(each.startswith(f"{folder / name}/") for each in skipped)
    ]


def _plain(name: str, files: list[SubmittedFile]) -> Submission:
    stem = name
    while Path(stem).suffix.lower() in _EXTENSIONS:
        stem = Path(stem).stem
    return Submission(name, files, [Person(stem)])


def _find_upload_with_work(submission: Submission, manifest: Manifest) -> None:
    for position, upload in enumerate([submission.files, *submission.earlier]):
        if not submission.earlier or _holds_work(upload, manifest):
            if position:
                submission.files, submission.file = upload, main_file(upload).name
                submission.notes.append("A later upload held no notebook, so this one was graded.")
            return


def _holds_work(upload: list[SubmittedFile], manifest: Manifest) -> bool:
    try:
        find_work(upload, manifest)
    except NeedsReview as doubt:
        return not isinstance(doubt, NoWork)
    return True
