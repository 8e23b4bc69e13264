"""Marking written answers, one question at a time."""

import secrets
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from nnkit.classroom.deciding import new_decision
from nnkit.classroom.decisions import Decision
from nnkit.classroom.late_rules import Amount, read_amount
from nnkit.classroom.marks import Marks
from nnkit.classroom.settle import Grade, Settlement
from nnkit.model.errors import KitError
from nnkit.model.results import points
from nnkit.model.written import WrittenAnswer
from nnkit.review.desk import desk, go_to
from nnkit.review.rendering import masked

pages = Blueprint("marking", __name__)
_COMMENTS_OFFERED = 9
MOST_MARKERS = 12


@dataclass(eq=False)
class Pile:
    """The students who gave one answer."""

    question: str
    answer: WrittenAnswer
    grades: list[Grade] = field(default_factory=list)

    @cached_property
    def students(self) -> int:
        return sum(len(each.students) for each in self.grades)

    @cached_property
    def own_scores(self) -> list[Decision]:
        """Those given to single students, which outrank a mark."""
        scores = (
            [d for d in g.decisions if (d.kind, d.question) == ("score", self.question)]
            for g in self.grades
        )
        return [each[-1] for each in scores if each]


@dataclass(frozen=True)
class Progress:
    question: str
    piles: list[Pile]
    marks: Marks
    share: tuple[int, int]

    @cached_property
    def mine(self) -> list[Pile]:
        """Shares go by the answer itself, so markers need agree on nothing but their number."""
        part, parts = self.share
        to_read = (each for each in self.piles if each.answer.state != "blank")
        return [each for each in to_read if int(each.answer.digest, 16) % parts == part - 1]

    @cached_property
    def left(self) -> list[Pile]:
        return [
            each
            for each in self.piles
            if len(each.own_scores) < len(each.grades)
            and self.marks.score_of(self.question, each.answer) is None
        ]

    @cached_property
    def mine_left(self) -> list[Pile]:
        return list(filter(set(self.left).__contains__, self.mine))

    @property
    def blanks(self) -> int:
        return sum(each.students for each in self.piles if each.answer.state == "blank")


def progress(question: str) -> Progress:
    if question not in desk().record.outline.written:
        abort(404, "There is no such written question.")
    return Progress(
        question, _piles(desk().apart_from_marks.settlement, question), desk().marks, desk().share
    )


@lru_cache(maxsize=4)
def _piles(settlement: Settlement, question: str) -> list[Pile]:
    """In the order of their digests, which tells nothing of whose they are."""
    piles: dict[str, Pile] = {}
    for grade in settlement.grades:
        if (answer := grade.answers.get(question)) and not all(s.held for s in grade.students):
            piles.setdefault(answer.digest, Pile(question, answer)).grades.append(grade)
    return [piles[digest] for digest in sorted(piles)]


def _next_after(state: Progress, digest: str) -> str:
    left = [each for each in state.mine_left if each.answer.digest != digest]
    following = [each for each in left if each.answer.digest > digest] or left
    if not following:
        return url_for("marking.overview")
    return url_for("marking.answer", question=state.question, answer=following[0].answer.digest)


def _pile(state: Progress) -> Pile:
    # Blanks have nothing in common to mark. One student's score is changed on their page.
    to_read = (each for each in state.piles if each.answer.state != "blank")
    found = (each for each in to_read if each.answer.digest == request.values["answer"])
    return next(found, None) or abort(
        404, "Nobody has that answer now. Their work may have been replaced."
    )


def copy_number(grade: Grade) -> int:
    """Of the notebook that counts, where its submission has several. Otherwise 0."""
    copies = [each.file for each in desk().apart_from_marks.settlement.raw(grade.attempt).copies]
    return copies.index(grade.raw.file) + 1 if grade.raw.file in copies else 0


@pages.get("/marking")
def overview() -> str:
    states = list(map(progress, desk().record.outline.written))
    return render_template(
        "overview.html", states=states, next_after=_next_after, most_markers=MOST_MARKERS
    )


@pages.post("/marking/settings")
def settings() -> Response:
    if "names" in request.form:
        desk().shows_names = not desk().shows_names
        return go_to(
            url_for(
                "marking.answer", question=request.form["question"], answer=request.form["answer"]
            )
        )
    part, parts = request.form.get("part", 1, int), request.form.get("parts", 1, int)
    if not 1 <= part <= parts <= MOST_MARKERS:
        raise KitError(f"A share is one of up to {MOST_MARKERS}, such as 2 of 3.")
    desk().share = part, parts
    return go_to(url_for("marking.overview"))


@pages.get("/answer")
def answer() -> str:
    state = progress(request.args["question"])
    pile, question, marks = _pile(state), state.question, desk().marks
    given, first = marks.on(question, pile.answer.digest), pile.grades[0]
    saved = desk().cells(first.attempt, first.raw.file)
    if not desk().shows_names:
        saved = masked(saved, first.students)
    mine = [each.answer.digest for each in state.mine]
    last_marks = [
        (each, d) for each in state.piles for d in marks.on(question, each.answer.digest)[-1:]
    ]
    comments = Counter(d.reason for _, d in last_marks if d.reason)
    uses = Counter(item for each, d in last_marks for item in d.items * each.students)
    return render_template(
        "answer.html",
        state=state,
        pile=pile,
        written=desk().record.outline.written[question],
        cells=[saved[n] for n in pile.answer.cells if n < len(saved)],
        elsewhere=[saved[n] for n in pile.answer.elsewhere if n < len(saved)],
        copy=copy_number(first),
        given=given,
        is_disputed=len(given) > 1 and marks.score_of(question, pile.answer) is None,
        rubric=marks.rubric(question, [item for each in given for item in each.items]),
        uses=uses,
        comments=[text for text, _ in comments.most_common()],
        offered=_COMMENTS_OFFERED,
        earlier=max((each for each in mine if each < pile.answer.digest), default=None),
        later=min((each for each in mine if each > pile.answer.digest), default=None),
    )


@pages.post("/answer")
def mark() -> Response:
    state, form = progress(request.form["question"]), request.form
    pile, question, items = _pile(state), state.question, form.getlist("item")
    worth = desk().record.outline.worth[question]
    amount = read_amount(form["score"]) if form.get("score", "").strip() else None
    if not items and not amount and "none" not in form:
        raise KitError("Pick an item, or 0 for none of them.")
    if amount and not 0 <= amount.of(worth) <= worth:
        raise KitError(f"A score for {question} is from 0 to {points(worth)}.")
    if not set(items) <= {each.id for each in desk().marks.rubric(question, items)}:
        raise KitError("The rubric has changed. Reload the page.")
    seen = form.getlist("seen")
    decision = new_decision(
        desk().author,
        "mark",
        question=question,
        answer=pile.answer.digest,
        attempt=pile.grades[0].result.attempt,
        items=items,
        amount=amount,
        reason=form.get("comment", "").strip(),
        replaces=seen,
    )
    score = desk().marks.score(decision)
    message = (
        f"Saved {points(score) or 'the mark'} of {points(worth)}"
        + f", for {pile.students} students" * (pile.students > 1)
        + "."
    )
    unseen = [each for each in desk().marks.on(question, pile.answer.digest) if each.id not in seen]
    if any(desk().marks.score(each) != score for each in unseen):
        here = url_for("marking.answer", question=question, answer=pile.answer.digest)
        return desk().done([decision], f"{message} But it was marked differently meanwhile.", here)
    return desk().done([decision], message, _next_after(state, pile.answer.digest))


@pages.post("/item")
def item() -> Response:
    """Adds an item, or changes one for everyone who has it."""
    form, record = request.form, desk().record
    question, item_id = (
        progress(form["question"]).question,
        form.get("item") or secrets.token_hex(8),
    )
    amount, text, worth = (
        read_amount(form["points"]),
        form["text"].strip(),
        record.outline.worth[question],
    )
    if any(e.text == text and e.id != item_id for e in desk().marks.rubric(question)):
        raise KitError("The rubric has an item with that text already.")
    if not text or abs(amount.of(worth)) > worth:
        raise KitError(f"An item has a text, and up to {points(worth)} points either way.")
    decision = new_decision(
        desk().author,
        "item",
        question=question,
        items=[item_id],
        amount=Amount(amount.of(worth)),
        reason=text,
        over=desk().marks.in_the_master(record, question, item_id),
        replaces=form.getlist("seen"),
    )
    here = url_for("marking.answer", question=question, answer=form["answer"])
    return desk().done(
        [decision], f"The item is worth {points(amount.of(worth))} for everyone who has it.", here
    )
