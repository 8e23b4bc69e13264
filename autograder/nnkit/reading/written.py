"""Finding a written answer. Cells are known by their text, since ids and tags do not survive copying."""

import difflib
import re

from nnkit.model import limits
from nnkit.model.written import SavedCell, Written, WrittenAnswer, key_of

BLANK = WrittenAnswer("blank", "blank")


def find_answers(
    cells: list[SavedCell], questions: dict[str, Written], has_documents: bool, work: str
) -> dict[str, WrittenAnswer]:
    """`work` identifies the submission. With `has_documents`, a PDF or the like came with it."""
    keys = [key_of(cell.source) for cell in cells]
    handed_out = {
        key for each in questions.values() for key in (*each.before, *each.within, *each.after)
    }
    own = [
        n
        for n, cell in enumerate(cells)
        if keys[n] not in handed_out and (cell.source.strip() or cell.outputs)
    ]
    places = {name: _place(keys, question) for name, question in questions.items()}
    elsewhere = [
        n
        for n in own
        if cells[n].kind != "code" and not any(n in span for span, _ in places.values())
    ]
    answers = {}
    for name, (span, is_sure) in places.items():
        inside = [n for n in own if n in span]
        if inside and is_sure:
            answers[name] = _answer(cells, inside, "")
        # A question with no place for its answer may have been answered on paper.
        elif is_sure and questions[name].within and not elsewhere and not has_documents:
            answers[name] = BLANK
        else:
            # Whoever marks it may find the answer somewhere else, so the mark is this work's alone.
            answers[name] = _answer(cells, inside or elsewhere, work)
    return answers


def digest_of_text(text: str) -> str:
    """That of an answer which is one cell of Markdown."""
    return _answer([SavedCell("markdown", text)], [0], "").digest


def _place(keys: list[str], question: Written) -> tuple[range, bool]:
    """Between the nearest cells that are still as they were handed out, and whether those are the very next."""
    matcher = difflib.SequenceMatcher(
        None, [*question.before, *question.after], keys, autojunk=False
    )
    found = {a + n: b + n for a, b, size in matcher.get_matching_blocks() for n in range(size)}
    gap = len(question.before)
    start = max((at for n, at in found.items() if n < gap), default=-1)
    end = min((at for n, at in found.items() if n >= gap), default=len(keys))
    return range(start + 1, end), gap - 1 in found and (gap in found or not question.after)


def _answer(cells: list[SavedCell], positions: list[int], work: str) -> WrittenAnswer:
    chosen = [cells[n] for n in positions]
    parts = [
        part
        for cell in chosen
        for part in (
            # Indentation means something in code.
            cell.source
            if cell.kind != "code"
            else repr([line.rstrip() for line in cell.source.strip().splitlines()]),
            *(
                re.sub(r" at 0x\w+", "", content)
                for _, content in [*cell.outputs, *cell.attachments.values()]
            ),
        )
    ]
    text = "\n\n".join(cell.source.strip() for cell in chosen)[: limits.SHOWN_CODE_CHARACTERS]
    return WrittenAnswer(
        key_of("\0".join([work, *parts])), "unsure" if work else "found", positions, text
    )
