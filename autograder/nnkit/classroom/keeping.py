"""Taking submissions into the record: which are new, and a copy of each."""

import re
from collections import Counter
from pathlib import Path, PurePosixPath

import msgspec

from nnkit.classroom.attempts import Attempt, KeptFile, attempt_of, digest
from nnkit.classroom.record import Entry, Record
from nnkit.lms import plain_folder
from nnkit.lms.submission import Submission
from nnkit.model.errors import NeedsReview
from nnkit.reading.files import SubmittedFile, require_within_limits


def take_in(record: Record, submissions: list[Submission], copies: Path) -> None:
    """New copies are written in `copies`."""
    contents = list(map(_contents, submissions))
    _choose_keys(record, submissions, contents)
    gone = {
        (Path(each.path).parent, each.contents): each.id
        for each in record.current
        if each.path and not Path(each.path).exists()
    }
    paths = {each.path for each in record.current}
    given: dict[str, Attempt] = {}
    for submission, its_contents in zip(submissions, contents, strict=True):
        attempt = attempt_of(submission, its_contents)
        if attempt.id in given:
            continue
        known = record.attempts[attempt.id] if attempt.id in record.arrival else None
        renamed = known.renamed_from if known else ""
        if not known and attempt.path not in paths:
            renamed = gone.pop((Path(attempt.path).parent, its_contents), "")
        is_kept = known and has_copies(record, known)
        files = known.files if known and is_kept else _copy(submission, attempt.id, copies)
        given[attempt.id] = msgspec.structs.replace(attempt, files=files, renamed_from=renamed)
    new = [a for a in given.values() if a.id not in record.arrival or a != record.attempts[a.id]]
    record.add(Entry(attempts=new))


def has_copies(record: Record, attempt: Attempt, folder: Path | None = None) -> bool:
    files = record.files_of(attempt, folder)
    return attempt.origin == "files" and all(each.problem or each.path.exists() for each in files)


def _contents(submission: Submission) -> str:
    """Whatever a lone file is called, so that an LMS's or an instructor's renaming is no new work."""
    try:
        require_within_limits(submission.files)
    except NeedsReview as refusal:
        submission.refusal = refusal.review
        return digest(sorted(each.size() for each in submission.files))

    def name(file: SubmittedFile) -> str:
        return PurePosixPath(file.own_name or file.name).name * (len(submission.files) > 1)

    return digest(sorted((name(each), each.size(), each.checksum()) for each in submission.files))


def _choose_keys(record: Record, submissions: list[Submission], contents: list[str]) -> None:
    """Outside an LMS, a file continues the series of its name, unless the name is anybody's."""
    known = [each for each in record.attempts.values() if not each.lms]
    by_path = {each.path: each.key for each in known if each.path}
    unplaced = {each.key for each in known if not each.path}
    by_work = {(Path(each.path).parts[-2:], each.contents): each.key for each in known}
    unknown = []
    for each, its_contents in zip(submissions, contents, strict=True):
        if each.lms:
            continue
        if key := by_path.get(each.path) or by_work.get((Path(each.path).parts[-2:], its_contents)):
            each.key = key
        else:
            unknown.append(each)
    repeated = Counter(each.key for each in unknown)
    for each in unknown:
        is_anybodys = plain_folder.names_nobody(plain_folder.person(each.key), record.outline.name)
        if repeated[each.key] > 1:
            each.key = each.file
        elif is_anybodys and each.key not in unplaced:
            each.key = f"{Path(each.path).parent.name}/{each.key}"


def _copy(submission: Submission, attempt: str, folder: Path) -> list[KeptFile]:
    kept = []
    for number, file in enumerate(
        [] if submission.refusal and submission.refusal.kind == "over_limit" else submission.files
    ):
        safe = re.sub(r"[^A-Za-z0-9.-]+", "_", PurePosixPath(file.own_name or file.name).name)
        name, problem = f"{attempt}-{number}-{safe[-60:].rstrip('.')}", None
        try:
            (folder / name).write_bytes(file.read())
        except NeedsReview as doubt:
            problem = doubt.review
        kept.append(KeptFile(file.name, file.own_name, name, problem))
    return kept
