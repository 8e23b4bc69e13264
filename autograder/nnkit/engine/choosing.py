"""The one result for a submission that may hold several copies of the notebook."""

from collections.abc import Callable

import msgspec

from nnkit.model.errors import RivalCopy
from nnkit.model.results import Result, points
from nnkit.reading.files import CHECKPOINTS
from nnkit.reading.notebooks import Notebook
from nnkit.reading.work import Work


def choose(work: Work, run: Callable[[Notebook], Result], *, show_scores: bool) -> Result:
    """Raises RivalCopy wherever another file might deserve a different grade."""

    def scored(copy: Notebook, result: Result) -> str:
        total = points(result.total) or "needs review"
        return f"{copy.name} (score: {total})" if show_scores else copy.name

    graded = [(copy, run(copy)) for copy in work.copies]
    if not any(_is_attempted(result) for _, result in graded):
        graded += [(spare, run(spare)) for spare in work.spares]
    worked = {
        tuple((question.score, question.code) for question in result.questions): (copy, result)
        for copy, result in graded
        if _is_attempted(result)
    }
    if len(worked) > 1:
        scores = ", ".join(scored(*pair) for pair in worked.values())
        raise RivalCopy(f"there are {len(worked)} different worked copies: {scores}")
    copy, result = next(iter(worked.values()), graded[0])
    if CHECKPOINTS in copy.name:
        raise RivalCopy(f"the only work is in a checkpoint, {scored(copy, result)}")
    if work.unreadable and result.total != result.max_total:
        raise RivalCopy(f"{work.unreadable[0]}, and it may be newer than {scored(copy, result)}")
    if work.unrunnable and not worked:
        raise RivalCopy(f"{copy.name} has no answers, but they may be in {work.unrunnable[0]}")
    if len(graded) > 1 or work.unreadable:
        note = f"Of the files handed in, `{copy.name}` was graded."
        return msgspec.structs.replace(result, notes=[note, *result.notes])
    return result


def _is_attempted(result: Result) -> bool:
    return any(question.cause != "unanswered" for question in result.questions)
