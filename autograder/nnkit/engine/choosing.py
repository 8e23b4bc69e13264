"""The one result for a submission that may hold several copies of the notebook."""

from collections.abc import Callable

import msgspec

from nnkit.model.errors import RivalCopy
from nnkit.model.results import QuestionResult, Result, Review, points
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
        (
            *((question.score, question.code) for question in result.questions),
            *(cell.source.strip() for cell in copy.text_cells if work.has_written_answers),
        ): (copy, result)
        for copy, result in graded
        if _is_attempted(result)
    }
    if len(worked) > 1:
        scores = ", ".join(scored(*pair) for pair in worked.values())
        raise RivalCopy(
            f"there are {len(worked)} different worked copies: {scores}",
            *(each for _, each in worked.values()),
        )
    copy, result = next(iter(worked.values()), graded[0])
    if CHECKPOINTS in copy.name:
        raise RivalCopy(f"the only work is in a checkpoint, {scored(copy, result)}", result)
    if work.unreadable and result.total != result.max_total:
        raise RivalCopy(
            f"{work.unreadable[0]}, and it may be newer than {scored(copy, result)}", result
        )
    if work.unrunnable and not worked:
        raise RivalCopy(
            f"{copy.name} has no answers, but they may be in {work.unrunnable[0]}", result
        )
    for script in work.spares if result.total != result.max_total else ():
        if script.is_plain_script and all(script is not each for each, _ in graded):
            result = _doubted_where_beaten(result, script, run(script), show_scores)
    if len(graded) > 1 or work.unreadable:
        note = f"Of the files handed in, `{copy.name}` was graded."
        return msgspec.structs.replace(result, notes=[note, *result.notes])
    return result


def _doubted_where_beaten(
    result: Result, script: Notebook, rival: Result, show_scores: bool
) -> Result:
    """A script beside the notebook may be the student's real answer to some questions."""
    questions = []
    for ours, theirs in zip(result.questions, rival.questions, strict=True):
        if (
            ours.score is not None
            and not ours.full_marks
            and (theirs.score is None or theirs.score > ours.score)
        ):
            scores = (
                f" ({points(theirs.score) or 'needs review'} against {points(ours.score)})"
                * show_scores
            )
            review = Review(
                "rival_copy",
                f"{ours.name} may be better answered in {script.name} than in the notebook{scores}",
            )
            ours = QuestionResult(
                ours.name, None, ours.max_score, review.reason, code=ours.code, review=review
            )
        questions.append(ours)
    return result.with_questions(questions)


def _is_attempted(result: Result) -> bool:
    return any(question.cause != "unanswered" for question in result.questions)
