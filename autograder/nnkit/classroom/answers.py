"""Finding each attempt's written answers, once, so that editing the lesson later unmarks nothing."""

import hashlib
from pathlib import Path

from nnkit.classroom.finding_answers import find_answers
from nnkit.classroom.keeping import kept_files
from nnkit.classroom.record import Answers, Entry, Record
from nnkit.classroom.saved_cells import contents_of, read_cells
from nnkit.model.errors import NeedsReview
from nnkit.reading.files import SubmittedFile, unpack_all
from nnkit.reading.work import is_document

_WRITTEN_IN = (".txt", ".md", ".tex", ".rtf", ".odt", ".pages", ".jpeg", ".heic", ".gif", ".svg")
_OF_THE_HANDOUT = ("readme.md", "requirements.txt")


def add_written_answers(record: Record, new_copies: Path) -> None:
    questions = record.outline.written
    found: dict[str, Answers] = {}
    for attempt in record.current if questions else ():
        raw, known = record.results.get(attempt.id), record.answers.get(attempt.id, {})
        names = [each.file for each in [raw.result, *raw.result.copies] if each.file] if raw else []
        names = [name for name in names if not questions.keys() <= known.get(name, {}).keys()]
        if names and (files := kept_files(record, attempt, new_copies)):
            found[attempt.id] = known | {
                name: find_answers(
                    read_cells(contents_of(files, name)),
                    questions,
                    _documents(files),
                    attempt.contents + name,
                )
                | known.get(name, {})
                for name in names
            }
    record.add(Entry(answers=found))


def _documents(files: list[SubmittedFile]) -> str:
    """A digest of the files that an answer could be written in. Nothing, if there are none."""
    try:
        digests = sorted(
            hashlib.sha256(file.read()).hexdigest()
            for file, _ in unpack_all(files, lambda _: False)
            if (is_document(name := file.name.lower()) or name.endswith(_WRITTEN_IN))
            and not name.endswith(_OF_THE_HANDOUT)
            and ".ipynb" not in name
        )
    except NeedsReview:
        digests = [each.name for each in files]
    return "".join(digests)
