"""Finding a written answer. Cells are known by their text, since ids and tags do not survive copying."""

import difflib
import re

from nnkit.model import limits
from nnkit.model.written import SavedCell, Written, WrittenAnswer, key_of

BLANK = WrittenAnswer("blank", "blank")
# Any longer, and it says something itself. A shorter one may only say "see below".
_POINTER_WORDS = 20
_PROSE_IN_CODE = re.compile(r"""(?m)(?:#|(?<!["'])["'])[^\n"'#]*?(?:[^\W\d]{2,}[,.:]? +){3}""")


def find_answers(
    cells: list[SavedCell], questions: dict[str, Written], documents: str, work: str
) -> dict[str, WrittenAnswer]:
    """`work` identifies the submission, and `documents` any PDF or the like that came with it."""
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
    # A place that has gained cells may hold another question's answer too.
    settled = {
        n
        for name, (span, _) in places.items()
        if len(span) <= max(len(questions[name].within), 1)
        for n in span
    }
    answers = {}
    for name, (span, is_sure) in places.items():
        inside = [n for n in own if n in span]
        is_code = any(cells[n].kind == "code" for n in span)
        loose = [n for n in own if n not in settled and n not in span]
        elsewhere = [n for n in loose if _may_be_an_answer(cells[n], is_code)]
        if inside and is_sure:
            is_short = sum(len(cells[n].source.split()) for n in inside) < _POINTER_WORDS
            answers[name] = _answer(
                cells, inside, elsewhere * (is_short and not is_code), documents
            )
        # A question with no place for its answer may have been answered on paper.
        elif is_sure and questions[name].within and not elsewhere and not documents:
            answers[name] = BLANK
        else:
            # Whoever marks it may find the answer somewhere else, so the mark is this work's alone.
            answers[name] = _answer(cells, inside or elsewhere, [], documents, work)
    return answers


def digest_of_text(text: str) -> str:
    """That of an answer which is one cell of Markdown."""
    return _answer([SavedCell("markdown", text)], [0], [], "").digest


def _may_be_an_answer(cell: SavedCell, to_write_code: bool) -> bool:
    """Text, a picture, or words in a comment or a string. A docstring comes with its stub."""
    code = re.sub(
        r'(?s)""".*?"""' * cell.source.lstrip().startswith(("def ", "class ")), "", cell.source
    )
    return (
        cell.kind != "code"
        or any(kind.startswith("image/") for kind, _ in cell.outputs)
        or bool(_PROSE_IN_CODE.search(code))
        or (to_write_code and not code.lstrip().startswith("def "))
    )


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


def _answer(
    cells: list[SavedCell],
    positions: list[int],
    elsewhere: list[int],
    documents: str,
    work: str = "",
) -> WrittenAnswer:
    chosen = [cells[n] for n in positions]
    parts = [
        part
        for cell in [*chosen, *(cells[n] for n in elsewhere)]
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
    digest = key_of("\0".join([work + documents, *parts]))
    return WrittenAnswer(
        digest, "unsure" if work else "found", positions, text, elsewhere, bool(documents)
    )
