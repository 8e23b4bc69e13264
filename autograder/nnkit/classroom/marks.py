"""Marks on written answers. A mark names rubric items, so it follows when an item's points change."""

from collections import defaultdict
from functools import cache

from nnkit.classroom.decisions import Decision
from nnkit.classroom.record import Record
from nnkit.model.results import QuestionResult, Review, RubricLine, points
from nnkit.model.written import RubricItem, WrittenAnswer

_UNMARKED = "This is marked by a person."


class Marks:
    def __init__(self, record: Record, decisions: list[Decision]) -> None:
        """`decisions` are those in force."""
        self._outline, self._items = record.outline, dict(record.rubric_items)
        self._marks: dict[tuple[str, str], list[Decision]] = defaultdict(list)
        self.edits: dict[tuple[str, str], list[Decision]] = defaultdict(list)
        """By question and item."""
        self._sum_of = cache(self._sum)
        for each in decisions:
            if each.kind == "mark":
                self._marks[each.question, each.answer].append(each)
            elif each.kind == "item" and each.amount:
                key = (each.question, each.items[0])
                # A later change to the master outranks an edit of what it said before.
                if each.over == self.in_the_master(record, *key):
                    self.edits[key].append(each)
                    self._items[key] = RubricItem(key[1], each.reason, each.amount.number)

    @staticmethod
    def in_the_master(record: Record, question: str, item: str) -> str:
        found = record.rubric_items.get((question, item))
        return points(found.points) if found else ""

    def on(self, question: str, digest: str) -> list[Decision]:
        return self._marks.get((question, digest), [])

    def rubric(self, question: str, also: list[str] | None = None) -> list[RubricItem]:
        """The master's items, then those that markers have added, then any of `also` that it has dropped."""
        added = [
            item
            for (name, item), edits in self.edits.items()
            if name == question and not edits[0].over
        ]
        ids = [*(each.id for each in self._outline.written[question].rubric), *added, *(also or ())]
        return [
            self._items[question, each]
            for each in dict.fromkeys(ids)
            if (question, each) in self._items
        ]

    def start(self, question: str) -> float:
        """A rubric of nothing but deductions starts from full marks."""
        values = [each.points for each in self._outline.written[question].rubric]
        return self._outline.worth[question] if values and max(values) <= 0 > min(values) else 0.0

    def is_disputed(self, question: str, item: str) -> bool:
        return len({each.amount for each in self.edits.get((question, item), ())}) > 1

    def score(self, mark: Decision) -> float | None:
        """None if it rests on an item that has been withdrawn, or whose points are in dispute."""
        if mark.amount:
            return min(mark.amount.of(worth := self._outline.worth[mark.question]), worth)
        return self._sum_of(mark.question, *mark.items)

    def _sum(self, question: str, *items: str) -> float | None:
        worth = self._outline.worth[question]
        if any(
            (question, item) not in self._items or self.is_disputed(question, item)
            for item in items
        ):
            return None
        total = self.start(question) + sum(self._items[question, item].points for item in items)
        return round(min(max(total, 0.0), worth), 4)

    def score_of(self, question: str, answer: WrittenAnswer) -> float | None:
        """None until it is marked, and all its marks agree. A blank needs no reading."""
        scores = set(map(self.score, self.on(question, answer.digest)))
        if not scores and answer.state == "blank":
            return 0.0
        return scores.pop() if len(scores) == 1 else None

    def result(self, question: str, answer: WrittenAnswer | None) -> QuestionResult:
        worth = self._outline.worth[question]
        if not answer:
            return QuestionResult(question, None, worth, _UNMARKED)
        marks, score = self.on(question, answer.digest), self.score_of(question, answer)
        text = answer.text * (answer.state == "found")
        if score is None:
            is_disputed = marks[1:] or any(
                self.is_disputed(question, i) for m in marks for i in m.items
            )
            review = Review("disputed", f"its markers have yet to agree on {question}")
            return QuestionResult(
                question, None, worth, _UNMARKED, code=text, review=review if is_disputed else None
            )
        if not marks:
            return QuestionResult(question, score, worth, "Nothing was written.", "unanswered")
        last = marks[-1]
        shown = self.rubric(question, last.items) if last.items or not last.amount else []
        lines = [RubricLine(each.text, each.points, each.id in last.items) for each in shown]
        comment = "\n".join(dict.fromkeys(each.reason for each in marks if each.reason))
        return QuestionResult(question, score, worth, comment, code=text, rubric=lines)
