"""What decisions do to one result, in order: questions, a new total, changes, then lateness."""

import msgspec

from nnkit.classroom.decisions import Decision
from nnkit.classroom.lateness import Assessment
from nnkit.model.assignment import Outline
from nnkit.model.results import Adjustment, QuestionResult, Result, Review, earned, points, totals


def apply(
    raw: Result, decisions: list[Decision], doubts: list[Review], late: Assessment, outline: Outline
) -> Result:
    """`raw` has its written questions too. `doubts` withhold the total, whatever has been decided."""
    adjustments: list[Adjustment] = []
    doubts, disputed = list(doubts), set()

    def decided(question: str, score: float | None, maximum: float) -> float | None:
        own = [each for each in decisions if each.question == question and each.amount]
        scores = [each for each in own if each.kind == "score"]
        # A member's own score outranks the group's.
        scores = [each for each in scores if each.in_group] or scores
        if len({each.amount.of(maximum) for each in scores if each.amount}) > 1:
            doubts.append(
                Review("disputed", f"two people gave {question or 'it'} different scores")
            )
            disputed.add(question)
            return None
        for each in [*scores[-1:], *(each for each in own if each.kind == "change")]:
            assert each.amount
            # There is nothing to change until the work has been reviewed.
            if each.kind == "score" or score is not None:
                start = score if score and each.kind == "change" else 0
                after = round(max(0.0, start + each.amount.of(maximum)), 4)
                adjustments.append(Adjustment(each.reason, score, after, question))
                score = after
        return score

    questions, decided_questions = list(raw.questions), {each.question for each in decisions}
    for position, each in enumerate(questions):
        if each.name in decided_questions:
            score = decided(each.name, each.score, each.max_score)
            if (
                each.name in outline.written
                and (each.score is None or each.cause)
                and score is not None
            ):
                each = msgspec.structs.replace(each, message="", cause=None)
            review = each.review if score is None else None
            questions[position] = msgspec.structs.replace(each, score=score, review=review)
    so_far, maximum = totals(questions, outline.scale)
    is_whole = all(each.score is not None for each in questions)
    total = decided("", so_far if is_whole else None, maximum)
    reviews = _left_open(raw, questions, outline, disputed) if total is None else []
    # A penalty that a person has typed stands in for one that cannot be worked out.
    if late.review and not any(each.is_penalty for each in decisions):
        doubts.append(late.review)
    if late.working and total is not None:
        before, total = total, round(max(0.0, total - late.penalty), 4)
        adjustments.append(Adjustment(late.working, before, total, by_late_rule=True))
    return msgspec.structs.replace(
        raw,
        questions=questions,
        max_total=maximum,
        total=None if doubts else total,
        reviews=reviews + doubts,
        adjustments=[each for each in adjustments if each.question or not doubts],
        lateness=late.lateness,
        copies=[],
    )


def _left_open(
    raw: Result, questions: list[QuestionResult], outline: Outline, disputed: set[str]
) -> list[Review]:
    unscored = [each for each in questions if each.score is None and each.name not in disputed]
    written = [each for each in unscored if each.name in outline.written]
    settled = {each.review for each in raw.questions} - {each.review for each in unscored}
    reviews = [each for each in raw.reviews if each not in settled and each.kind != "unmarked"]
    reviews = reviews * (len(unscored) > len(written)) + [q.review for q in written if q.review]
    # Where nothing could be run, there is no answer to mark either.
    is_unread = any(each not in {q.review for q in questions} for each in reviews)
    if unmarked := [each for each in written if not each.review and not is_unread]:
        names = ", ".join(f"{each.name} ({points(each.max_score)} points)" for each in unmarked)
        so_far = f", and the other questions earn {points(earned(questions))}" * (not reviews)
        reviews.append(Review("unmarked", f"a person has yet to mark {names}{so_far}"))
        for each in unmarked:
            questions[questions.index(each)] = msgspec.structs.replace(each, review=reviews[-1])
    return reviews
