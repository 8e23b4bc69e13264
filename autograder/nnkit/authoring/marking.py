"""What a master says about its written questions: prompt, model answer and rubric."""

from collections.abc import Iterator
from typing import Any

import msgspec
from otter.assign.solutions import ANSWER_CELL_TAG, SOLUTION_CELL_TAG

from nnkit.authoring.master import Master
from nnkit.authoring.mock_student import unmarked
from nnkit.classroom.saved_cells import saved_cell
from nnkit.model.errors import KitError
from nnkit.model.results import points
from nnkit.model.written import RubricItem, Written, key_of

_BEGIN, _END = "<!-- BEGIN QUESTION -->", "<!-- END QUESTION -->"


class _Item(msgspec.Struct, forbid_unknown_fields=True):
    points: float
    text: str


def describe_written(master: Master, handout: Any, solution: Any) -> dict[str, Written]:
    """Otter marks where each manual or exported question starts and ends, in both notebooks."""
    found = {}
    keys = [key_of(cell.source) for cell in handout.cells]
    for question, asked, solved in zip(
        master.exported, _spans(handout), _spans(solution), strict=False
    ):
        if question.name not in master.written:
            continue
        stubs = [n for n in asked if _has_tag(handout.cells[n], ANSWER_CELL_TAG)]
        start, end = (stubs[0], stubs[-1] + 1) if stubs else (asked.stop, asked.stop)
        found[question.name] = Written(
            [saved_cell(handout.cells[n]) for n in asked if n not in stubs],
            [
                saved_cell(solution.cells[n] | {"source": unmarked(solution.cells[n].source)})
                for n in solved
                if _has_tag(solution.cells[n], SOLUTION_CELL_TAG)
            ],
            _rubric(question.name, question.config.get("rubric"), master.written[question.name]),
            keys[:start],
            keys[end:],
            keys[start:end],
        )
    return found


def _spans(notebook: Any) -> Iterator[range]:
    sources = [cell.source for cell in notebook.cells]
    for start in (n for n, source in enumerate(sources) if _BEGIN in source):
        ends = (n for n, source in enumerate(sources) if n > start and _END in source)
        yield range(start, next(ends, len(sources)))


def _has_tag(cell: Any, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _rubric(question: str, stated: Any, worth: float) -> list[RubricItem]:
    try:
        items = msgspec.convert(stated or [], list[_Item])
    except msgspec.ValidationError as error:
        raise KitError(
            f"{question}: a rubric is a list of items, each with `points` and `text`. {error}."
        ) from None
    items = items or [_Item(worth, "Right"), _Item(round(worth / 2, 2), "Partly right")]
    rubric = [RubricItem(key_of(each.text), each.text.strip(), each.points) for each in items]
    if len({each.id for each in rubric}) < len(rubric):
        raise KitError(f"{question}: two of its rubric's items have the same text.")
    if 0 < (most := round(sum(max(each.points, 0) for each in rubric), 4)) < worth:
        raise KitError(
            f"{question} is worth {points(worth)}, but its rubric gives at most {points(most)}."
        )
    return rubric
