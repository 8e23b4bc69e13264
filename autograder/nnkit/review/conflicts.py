"""Cases where the record, a decision and the LMS do not fit together."""

from collections.abc import Iterator
from functools import partial

from nnkit.classroom.deciding import Subject
from nnkit.classroom.decisions import Decision, Kind
from nnkit.classroom.settle import Grade
from nnkit.classroom.subjects import Directory
from nnkit.classroom.survey import Item, Section
from nnkit.lms.gradebook import Student
from nnkit.model.errors import KitError
from nnkit.model.results import Result, points
from nnkit.review import evidence
from nnkit.review.cases import Case, CaseMaker, Choice
from nnkit.review.desk import desk
from nnkit.review.evidence import Panel, words


class Conflicts(CaseMaker):
    def cases(self, section: Section, item: Item, grade: Grade) -> Iterator[Case]:
        match section.kind:
            case "reopened":
                yield from (self._reopened(section.title, grade, each) for each in grade.reopened)
            case "unmatched":
                yield self._unmatched(section.title, item, grade)
            case "corrected":
                yield self._corrected(section.title, item, grade)
            case "orphaned":
                yield self._orphaned(section.title, item, grade)
            case _:
                yield self._warning(section, item, grade)

    def _reopened(self, title: str, grade: Grade, old: Decision) -> Case:
        then, settlement = desk().record.attempts.get(old.attempt), desk().outcome.settlement
        what = (
            "an earlier copy"
            if old.kind == "file"
            else f"the {old.kind} {old.amount}" + f" for {old.question}" * bool(old.question)
        )
        # A row that was written twice made two decisions.
        same = [
            each
            for each in settlement.credits.decisions
            if (each.substance, each.attempt) == (old.substance, old.attempt)
        ]

        def panels() -> list[Panel]:
            found = [
                words(
                    "Then",
                    f"{old.by} decided on {what}: {old.reason}",
                    f"The work earned {_earned(settlement.raw(then))}."
                    if then
                    else "Nothing had been handed in.",
                ),
                Panel(
                    "Now",
                    words("", f"The work earns {_earned(grade.raw)}.").body
                    + evidence.files(grade.attempt, grade.raw.file).body,
                ),
            ]
            if then and grade.attempt:
                found.append(
                    evidence.difference(
                        (then, settlement.raw(then)), (grade.attempt, grade.raw), ("then", "now")
                    )
                )
            return found

        def again(_: str, reason: str) -> list[Decision]:
            student = grade.students[0] if old.student else None
            subject = Subject(student, then if old.kind == "file" else grade.attempt)
            details = {
                "question": old.question,
                "amount": old.amount,
                "copy": old.copy,
                "row": old.row,
            }
            return [
                self._decider.make(
                    subject,
                    old.kind,
                    **details,
                    reason=reason or old.reason,
                    replaces=[each.id for each in same],
                )
            ]

        def let_stand(_: str, reason: str) -> list[Decision]:
            if old.kind == "file":
                return [
                    self._decider.make(Subject(each, grade.attempt), "file", reason=reason)
                    for each in grade.students
                ]
            return [self._decider.withdraw(same)]

        return Case(
            title,
            grade,
            f"{what} was decided before this work came in",
            panels,
            lambda: [
                Choice(
                    "new",
                    f"Let the new work stand ({_earned(grade.raw)})",
                    let_stand,
                    is_likely=not then,
                ),
                Choice("again", f"Keep {what}", again),
            ],
        )

    def _unmatched(self, title: str, item: Item, grade: Grade) -> Case:
        def crediting(student: Student, _: str, reason: str) -> list[Decision]:
            return [self._decider.make(Subject(student, grade.attempt), "file", reason=reason)]

        def typed(text: str, reason: str) -> list[Decision]:
            if not (student := Directory(self._decider.credits).subject(text).student):
                raise KitError(f"{text!r} is a file. Give a student's id, email or full name.")
            return crediting(student, text, reason)

        def choices() -> list[Choice]:
            kind: Kind = "seen" if grade.students else "ignore"
            return [
                *(
                    Choice(
                        s.id,
                        f"It is {s.name}'s ({s.id})",
                        partial(crediting, s),
                        is_likely=stands_out,
                        suits_all=False,
                    )
                    for s, stands_out in evidence.likeliest_owners(grade).items()
                ),
                Choice(
                    kind,
                    "Leave it so" if grade.students else "It is nobody's",
                    lambda _, reason: self._decide(grade, kind, reason=reason),
                ),
                Choice(
                    "typed",
                    "It belongs to",
                    typed,
                    "an id, an email or a full name",
                    suits_all=False,
                ),
            ]

        def panels() -> list[Panel]:
            owners = [
                f"{s.name}: {', '.join(dict.fromkeys([s.id, *s.other_ids]))}"
                for s in evidence.likeliest_owners(grade)
            ]
            return [
                Panel(
                    "The file",
                    words("", item.detail).body
                    + evidence.files(grade.attempt, grade.raw.file).body,
                ),
                words(
                    "Its likeliest owners", *owners or ["Everyone in the class has work already."]
                ),
            ]

        return Case(title, grade, item.detail, panels, choices)

    def _corrected(self, title: str, item: Item, grade: Grade) -> Case:
        difference, students = desk().outcome.difference, [*filter(None, [item.student])]
        assert difference
        cell = next(each for each in difference.cells if each.student is item.student)
        lms, maximum = difference.gradebook.lms, points(difference.gradebook.maximum)
        lost = [
            f"{q.name}: {points(q.score)} of {points(q.max_score)}"
            for q in grade.result.questions
            if not q.full_marks
        ]
        return Case(
            title,
            grade,
            item.detail,
            lambda: [
                words(
                    f"In {lms}: {cell.theirs} of {maximum}",
                    "It is no grade that has come from here.",
                    "The work was late, so a penalty may have been taken off there."
                    * grade.is_left_to_the_lms,
                ),
                words(
                    f"Here: {points(cell.ours)} of {maximum}",
                    f"That is {_earned(grade.result)}.",
                    *lost,
                    *(f"{a.heading}: {a.reason}" for a in grade.result.adjustments),
                ),
            ],
            lambda: [
                Choice(
                    "keep",
                    f"Keep {lms}'s {cell.theirs}",
                    lambda _, reason: self._decide(grade, "keep", students, reason=reason),
                    is_likely=not grade.is_left_to_the_lms,
                ),
                Choice(
                    "replace",
                    f"Send our {points(cell.ours)}",
                    lambda _, reason: self._decide(grade, "replace", students, reason=reason),
                ),
            ],
            item.student,
        )

    def _orphaned(self, title: str, item: Item, grade: Grade) -> Case:
        return Case(
            title,
            grade,
            item.detail,
            lambda: [
                words(
                    "There",
                    item.detail,
                    "An upload cannot clear a grade. To be rid of it, clear it there, and give a "
                    "new export under Publish.",
                ),
                words("Here", "They have no work and no score."),
            ],
            lambda: [*self._keeping(grade), self._typed_score(grade, "", grade.result.max_total)],
            is_reason_shown=True,
        )

    def _warning(self, section: Section, item: Item, grade: Grade) -> Case:
        choices = [
            Choice(
                "seen", "All is well", lambda _, reason: self._decide(grade, "seen", reason=reason)
            )
        ]
        if section.kind == "twice":
            penalties = [each for each in grade.decisions if each.is_penalty]
            choices.insert(
                0,
                Choice(
                    "withdraw",
                    "Withdraw the penalty",
                    lambda *_: [self._decider.withdraw(penalties)],
                ),
            )
        advice = section.advice.partition(" If all is well")[0]
        return Case(
            section.title,
            grade,
            item.detail,
            lambda: [words("What was found", item.detail), words("What to do", advice)],
            lambda: choices,
        )


def _earned(result: Result) -> str:
    return (
        "no score yet"
        if result.total is None
        else f"{points(result.total)} of {points(result.max_total)}"
    )
