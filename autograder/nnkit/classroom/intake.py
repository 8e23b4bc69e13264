"""From the paths on the command line to a list of submissions."""

import contextlib
from collections import Counter
from dataclasses import replace
from pathlib import Path

from nnkit.lms import plain_folder
from nnkit.lms.registry import read_download
from nnkit.lms.submission import Submission, Upload, main_file
from nnkit.model.assignment import Manifest
from nnkit.model.errors import NeedsReview, NoWork
from nnkit.reading.files import (
    CHECKPOINTS,
    SubmittedFile,
    is_clutter,
    list_download,
    list_folder,
    printable,
)
from nnkit.reading.work import find_work


def gather(
    paths: list[Path], manifest: Manifest, roster_ids: set[str], not_submissions: list[Path]
) -> list[Submission]:
    """`not_submissions` are the run's other files and folders, which may lie among the work."""
    ours = [path.resolve() for path in not_submissions]
    found: list[tuple[Path, Submission]] = []
    for path in {path.resolve(): path for path in paths}.values():
        found += [(path, each) for each in _read_path(path, manifest, roster_ids, ours)]
    found = [
        (path, upload) for path, each in found for upload in _uploads_with_work(each, manifest)
    ]
    repeated = Counter(each.file for _, each in found)
    for path, each in found:
        each.key = each.key or each.file
        whole = path / each.file if path.is_dir() or printable(path.name) != each.file else path
        each.path = "" if each.lms else printable(str(whole.resolve()))
        if repeated[each.file] > 1:
            each.file = printable(whole.as_posix())
    return sorted((each for _, each in found), key=lambda each: each.file)


def _read_path(
    path: Path, manifest: Manifest, roster_ids: set[str], ours: list[Path]
) -> list[Submission]:
    def as_download(files: list[SubmittedFile]) -> list[Submission] | None:
        return read_download([s for s in files if CHECKPOINTS not in s.name], roster_ids)

    if path.is_dir():
        folder = path.resolve()
        skipped = [each for each in ours if each != folder and each.is_relative_to(folder)]
        files = [s for s in list_folder(folder) if not any(map(s.path.is_relative_to, skipped))]
        return as_download(files) or _plain_folder(folder, files, manifest, skipped)
    file = SubmittedFile(printable(path.name), path.resolve())
    if path.suffix.lower() == ".zip" and path.is_file():
        # If it cannot be read, it is graded as one submission, whose row will name the cause.
        with contextlib.suppress(NeedsReview, OSError):
            if download := as_download(list_download(file.path)):
                return download
    return as_download([file]) or [_plain(file.name, [file])]


def _plain_folder(
    folder: Path, files: list[SubmittedFile], manifest: Manifest, skipped: list[Path]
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
        if own or not any(each.is_relative_to(folder / name) for each in skipped)
    ]


def _plain(name: str, files: list[SubmittedFile]) -> Submission:
    return Submission(name, files, [plain_folder.person(name)], key=name)


def named_only(names: list[str], roster_ids: set[str]) -> list[Submission]:
    """For results that came without their files: what each name alone says."""
    files = [SubmittedFile(name, Path(name)) for name in names]
    is_download = read_download(files, roster_ids)
    return [
        replace(found, file=file.name, files=[])
        for file in files
        for found in (is_download and read_download([file], roster_ids)) or [_plain(file.name, [])]
    ]


def _uploads_with_work(submission: Submission, manifest: Manifest) -> list[Submission]:
    """Where a resubmission may hold only some of the files, one with no notebook is no attempt."""
    last = Upload(submission.files, submission.submitted)
    uploads = [
        each
        for each in [last, *submission.earlier]
        if submission.earlier and _holds_work(each.files, manifest)
    ]
    notes = ["A later upload held no notebook, so this one was graded."] * (last not in uploads)
    return [
        replace(
            submission,
            file=main_file(each.files).name,
            files=each.files,
            submitted=each.submitted,
            notes=notes,
        )
        for each in uploads
    ] or [submission]


def _holds_work(upload: list[SubmittedFile], manifest: Manifest) -> bool:
    try:
        find_work(upload, manifest)
    except NeedsReview as doubt:
        return not isinstance(doubt, NoWork)
    return True
