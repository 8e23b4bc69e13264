"""Cases about work that has no grade yet."""

import re
from collections.abc import Iterator

from flask import url_for
from markupsafe import Markup

from nnkit.classroom.attempts import Attempt
from nnkit.classroom.deciding import Subject
from nnkit.classroom.decisions import Decision
from nnkit.classroom.lateness import ANY_TIME
from nnkit.classroom.settle import Grade
from nnkit.model.results import QuestionResult, Result, points
from nnkit.review import evidence
from nnkit.review.cases import Case, CaseMaker, Choice, Make
from nnkit.review.desk import desk
from nnkit.review.evidence import Panel, words


class Doubts(CaseMaker):
    def cases(self, grade: Grade) -> Iterator[Case]:
        result = grade.result
        on_questions = [
            each for each in result.questions if each.review and each.review.kind != "unmarked"
        ]
        for review in result.reviews:
            if review.kind == "unmarked" or any(each.review == review for each in on_questions):
                continue
            if review.kind == "late":
                yield self._late(grade, review.reason)
            elif review.kind == "disputed":
                yield self._disputed(grade, review.reason)
            elif review.kind == "rival_copy" and (grade.claim.rivals or grade.raw.copies):
                yield self._copies(grade, review.reason)
            else:
                yield self._ungraded(grade, review.reason)
        yield from (self._question(grade, each) for each in on_questions)

    def _ungraded(self, grade: Grade, reason: str) -> Case:
        advice = (
            "If they send a good copy, grade it into this folder, and it takes this one's place."
        )
        return Case(
            "Work that could not be graded",
            grade,
            reason,
            lambda: [evidence.files(grade.attempt), words("What the grader saw", reason, advice)],
            lambda: [self._typed_score(grade, "", grade.result.max_total), *self._keeping(grade)],
            is_reason_shown=True,
        )

    def _question(self, grade: Grade, question: QuestionResult) -> Case:
        assert question.review
        name = question.name
        if name in grade.answers:
            return self._marked_differently(grade, name)

        def giving(text: str) -> Make:
            return lambda _, reason: self._score(grade, name, text, reason)

        return Case(
            f"{name} {_gist(question)}",
            grade,
            question.review.reason,
            lambda: [
                evidence.saved_work(grade, question),
                words("What the grader saw", question.message),
            ],
            lambda: [
                Choice(
                    "full",
                    f"Full marks ({points(question.max_score)})",
                    giving("100%"),
                    is_likely=evidence.passed_at_home(grade, question),
                ),
                Choice("nothing", "No marks", giving("0")),
                self._typed_score(grade, name, question.max_score),
            ],
            is_reason_shown=True,
        )

    def _marked_differently(self, grade: Grade, question: str) -> Case:
        marks, answer = desk().marks, grade.answers[question].digest
        items = (item for each in marks.on(question, answer) for item in each.items)
        item = next((each for each in items if marks.is_disputed(question, each)), None)
        if not item:
            link = url_for("marking.answer", question=question, answer=answer)
            return Case(
                "Marks that disagree",
                grade,
                question,
                list,
                list,
                link=link,
                about=("An answer", answer),
            )
        edits = marks.edits[question, item]

        def keeping(kept: Decision) -> Make:
            return lambda *_: [
                self._decider.withdraw([e for e in edits if e.amount != kept.amount])
            ]

        return Case(
            "A rubric item was given different points",
            grade,
            edits[-1].reason,
            lambda: [words(f"{each.by} gave it {each.amount}", each.reason) for each in edits],
            lambda: [
                Choice(each.id, f"Keep {each.by}'s {each.amount}", keeping(each), suits_all=False)
                for each in edits
            ],
            about=(question, item),
        )

    def _copies(self, grade: Grade, reason: str) -> Case:
        assert grade.attempt
        settlement, history = desk().outcome.settlement, grade.claim.history
        copies: list[tuple[str, Attempt, Result, str]]
        if grade.claim.rivals:
            attempts = [*grade.claim.rivals, grade.attempt]
            copies = [
                (f"attempt {history.index(a) + 1}, {a.file}", a, settlement.raw(a), "")
                for a in attempts
            ]
        else:
            copies = [(each.file, grade.attempt, each, each.file) for each in grade.raw.copies]

        def merit(copy: tuple[str, Attempt, Result, str]) -> tuple[float, int]:
            answers = desk().record.answers.get(copy[1].id, {}).get(copy[2].file, {})
            return copy[2].total or 0, sum(each.state == "found" for each in answers.values())

        best = max(copies, key=merit)
        stands_out = [merit(each) for each in copies].count(merit(best)) == 1 < len(copies)

        def choosing(attempt: Attempt, copy: str) -> Make:
            return lambda _, said: [
                self._decider.make(Subject(each, attempt), "file", copy=copy, reason=said)
                for each in grade.students
            ]

        def panels() -> list[Panel]:
            listed = Markup().join(
                words("", f"{label}: {points(raw.total) or raw.review_reason}").body
                + evidence.files(attempt, raw.file, to_download=bool(grade.claim.rivals)).body
                for label, attempt, raw, _ in copies
            )
            whole = evidence.files(grade.attempt).body * (not grade.claim.rivals)
            found = [
                Panel(
                    "What was handed in",
                    words("", reason * (len(copies) == 1)).body + listed + whole,
                )
            ]
            (first, its_attempt, its_result, _), *others = copies
            return found + [
                evidence.difference((its_attempt, its_result), (a, raw), (first, label))
                for label, a, raw, _ in others
            ]

        return Case(
            "Which copy counts",
            grade,
            reason,
            panels,
            lambda: [
                *(
                    Choice(
                        "best" if each is best else f"copy {number}",
                        f"Count {each[0]} ({points(each[2].total) or 'needs review'})",
                        choosing(each[1], each[3]),
                        is_likely=each is best and stands_out,
                        suits_all=each is best and (stands_out or len(copies) == 1),
                    )
                    for number, each in enumerate(copies)
                ),
                self._typed_score(grade, "", grade.result.max_total),
            ],
        )

    def _late(self, grade: Grade, reason: str) -> Case:
        rule = desk().record.late
        return Case(
            "Late by an unknown time",
            grade,
            reason,
            lambda: [
                evidence.files(grade.attempt, grade.raw.file),
                words(
                    "The rule",
                    f"Due {rule.due:%Y-%m-%d %H:%M}, {rule.zone}. Each day costs {rule.per_day}.",
                    f"But {reason}.",
                ),
            ],
            lambda: [
                Choice(
                    "excuse",
                    "Excuse it",
                    lambda _, said: self._decide(grade, "extension", time=ANY_TIME, reason=said),
                ),
                Choice(
                    "time",
                    "Handed in at",
                    lambda time, said: self._decide(grade, "submitted", time=time, reason=said),
                    "a time, such as 2027-01-22 17:00",
                ),
            ],
        )

    def _disputed(self, grade: Grade, reason: str) -> Case:
        scores = [each for each in grade.decisions if each.kind == "score"]
        rivals = [
            a
            for a in scores
            if any(a.question == b.question and a.amount != b.amount for b in scores)
        ]

        def keeping(kept: Decision) -> Make:
            others = [
                each for each in rivals if each.question == kept.question and each is not kept
            ]
            return lambda *_: [self._decider.withdraw(others)]

        return Case(
            "Scores that disagree",
            grade,
            reason,
            lambda: [
                words(
                    f"{each.by} gave {each.amount} for {each.question or 'the total'}", each.reason
                )
                for each in rivals
            ],
            lambda: [
                Choice(each.id, f"Keep {each.by}'s {each.amount}", keeping(each), suits_all=False)
                for each in rivals
            ],
        )


def _gist(question: QuestionResult) -> str:
    assert question.review
    return {
        "passed_at_home": "passed its check at home, but fails here",
        "other_handout": "was answered from another handout",
        "rival_copy": "may be better answered in a script",
        "grader_fault": "made the grader fail",
    }.get(question.review.kind) or re.sub(
        r"^\S+ |`.*` in cell \d+.*",
        lambda found: "a statement that was skipped" * found[0].startswith("`"),
        question.review.reason,
    )
