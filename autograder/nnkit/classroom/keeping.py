"""Taking submissions into the record: which are new, and a copy of each."""

import re
from collections import Counter
from pathlib import Path, PurePosixPath

import msgspec

from nnkit.classroom.attempts import Attempt, KeptFile, attempt_of, digest
from nnkit.classroom.record import WORK, Entry, Record
from nnkit.lms import plain_folder
from nnkit.lms.submission import Submission
from nnkit.model.errors import NeedsReview
from nnkit.reading.files import SubmittedFile, require_within_limits


def take_in(record: Record, submissions: list[Submission], copies: Path) -> None:
    """New copies are written in `copies`."""
    contents = list(map(_contents, submissions))
    _choose_keys(record, submissions, contents)
    attempts = list(map(attempt_of, submissions, contents))
    renamings = _Renamings(record, {each.id for each in attempts})
    given: dict[str, Attempt] = {}
    for submission, attempt in zip(submissions, attempts, strict=True):
        if attempt.id in given:
            continue
        known = record.attempts[attempt.id] if attempt.id in record.arrival else None
        is_kept = known and kept_files(record, known) is not None
        given[attempt.id] = msgspec.structs.replace(
            attempt,
            files=known.files if known and is_kept else _copy(submission, attempt.id, copies),
            renamed_from=known.renamed_from if known else renamings.old_name(attempt),
        )
    new = [a for a in given.values() if a.id not in record.arrival or a != record.attempts[a.id]]
    last_at = {
        a.path: a.id for a in sorted(record.current, key=lambda a: record.arrival[a.id]) if a.path
    }
    back = [
        a.id for a in given.values() if a.id in record.arrival and last_at.get(a.path, a.id) != a.id
    ]
    record.add(Entry(attempts=new, changed_back=back))


class _Renamings:
    """A file that is renamed, or a Gradescope submission whose group changes, is the same attempt."""

    def __init__(self, record: Record, given: set[str]) -> None:
        self._paths = {each.path for each in record.current if each.path}
        self._gone = {
            self._place(each): each.id
            for each in record.current
            if each.id not in given and not (each.path and Path(each.path).exists())
        }

    def old_name(self, attempt: Attempt) -> str:
        """The id that it had, if it had one."""
        return "" if attempt.path in self._paths else self._gone.pop(self._place(attempt), "")

    def _place(self, attempt: Attempt) -> tuple[object, ...]:
        return attempt.contents, Path(attempt.path).parent if attempt.path else attempt.file


def kept_files(
    record: Record, attempt: Attempt, new_copies: Path | None = None
) -> list[SubmittedFile] | None:
    """None if it has no copies, or somebody has deleted them."""
    for folder in filter(None, (new_copies, record.folder / WORK)):
        files = [
            SubmittedFile(
                each.name, folder.absolute() / each.copy, None, each.own_name, each.problem
            )
            for each in attempt.files
        ]
        if attempt.origin == "files" and all(each.problem or each.path.exists() for each in files):
            return files
    return None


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
