"""Finding each attempt's written answers, once, so that editing the lesson later unmarks nothing."""

from pathlib import Path

from nnkit.classroom.keeping import kept_files
from nnkit.classroom.record import Answers, Entry, Record
from nnkit.model.errors import NeedsReview
from nnkit.reading.files import SubmittedFile, unpack_all
from nnkit.reading.saved_cells import contents_of, read_cells
from nnkit.reading.work import is_document
from nnkit.reading.written import find_answers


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
                    _has_documents(files),
                    attempt.contents + name,
                )
                | known.get(name, {})
                for name in names
            }
    record.add(Entry(answers=found))


def _has_documents(files: list[SubmittedFile]) -> bool:
    try:
        return any(is_document(file.name) for file, _ in unpack_all(files, lambda _: False))
    except NeedsReview:
        return True
