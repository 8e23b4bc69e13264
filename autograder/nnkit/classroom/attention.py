"""What needs a person, most urgent first, and then what is only worth knowing."""

from collections.abc import Iterator
from dataclasses import dataclass

from nnkit.classroom.difference import Cell, Difference
from nnkit.classroom.record import NOT_IN_THE_EXPORT
from nnkit.classroom.settle import Grade, Settlement
from nnkit.lms.gradebook import Student
from nnkit.model.results import Result, points


@dataclass(frozen=True)
class Item:
    who: str
    detail: str = ""
    grade: Grade | None = None
    student: Student | None = None


@dataclass(frozen=True)
class Section:
    kind: str
    title: str
    advice: str
    items: list[Item]
    needs_action: bool = False


class Survey:
    def __init__(self, settlement: Settlement, difference: Difference | None) -> None:
        self._settlement, self._difference = settlement, difference
        self._credits, self._grades = settlement.credits, settlement.grades
        self._cells = difference.cells if difference else []
        self._lms = difference.gradebook.lms if difference else "the LMS"

    def label(self, student: Student) -> str:
        """Namesakes are told apart by their ids."""
        is_shared = len(self._credits.roster.named(student.name)) > 1
        return f"{student.name} ({student.id})" if is_shared else student.name

    def who(self, grade: Grade) -> str:
        return " & ".join(map(self.label, grade.students)) or grade.result.student

    def actions(self) -> list[Section]:
        """Each says which row of the adjustments settles it."""
        waiting = [
            g
            for g in self._grades
            if g.result.total is None and g.students and not all(s.held for s in g.students)
        ]
        unseen = [g for g in self._grades if not any(each.kind == "seen" for each in g.decisions)]
        seen = "If all is well, add a row with the action `seen`."
        sections = [
            Section(
                "review",
                "Needs review",
                "These have no grade, and are not in the upload. Give a `score`, for the total or a "
                "`question`. Between copies, name the `file` that counts. For late work, give the time "
                "`submitted` or an `extension`.",
                [self._item(g, g.result.review_reason) for g in waiting if not g.reopened],
            ),
            Section(
                "reopened",
                "New work reopens a decision",
                "These have no grade until you look again. To let the new work stand, delete the row "
                "from the adjustments. To decide the same again, reword its reason.",
                [self._item(g, g.result.review_reason) for g in waiting if g.reopened],
            ),
            Section(
                "unmatched",
                "Matched nobody",
                "Say whose each is, in a row with the `student` and the `file`. If it is nobody's, give "
                "the file's name as the student, with the action `ignore`.",
                [
                    Item(
                        g.result.file,
                        f"{'; '.join(g.match.problems)} (score: {_shown(g.result)})",
                        g,
                    )
                    for g in self._grades
                    if g.match.problems and (not g.students or g in unseen)
                ],
            ),
            Section(
                "corrected",
                f"{self._lms} holds another grade",
                "Somebody may have corrected these, so they are not in the upload. Add a row with the "
                "action `keep` to leave one, or `replace` to send ours.",
                self._with_verdict("corrected"),
            ),
            Section(
                "newer",
                f"{self._lms} has newer work",
                f"Download the submissions again. {seen}",
                [self._item(g, f"handed in {g.timing.newer}") for g in unseen if g.timing.newer],
            ),
            Section(
                "twice",
                "May be penalised twice",
                "Canvas takes its own late penalty off whatever is uploaded. Delete your penalty, or "
                f"write `canvas_policy: off` in late.yml. {seen}",
                [
                    self._item(g, f"{each.amount}: {each.reason}")
                    for g in unseen
                    for each in g.decisions
                    if each.is_penalty and g.is_left_to_the_lms
                ],
            ),
            Section(
                "extension",
                "Extensions to give in Canvas",
                f"Canvas decides what is late, so change their due date there. {seen}",
                [
                    self._item(g, d.time)
                    for g in unseen
                    for d in g.decisions
                    if d.kind == "extension" and g.is_left_to_the_lms
                ],
            ),
            Section(
                "clocks",
                "Lateness differs from the LMS's",
                f"The rule was applied. Check the due time and the zone in late.yml. {seen}",
                [self._item(g, g.disagreement) for g in unseen if g.disagreement],
            ),
            Section(
                "masked",
                "A score for the total hides a later one for a question",
                f"Delete or change the total's row. {seen}",
                [self._item(g, name) for g in unseen for name in self._masked(g)],
            ),
        ]
        return [Section(s.kind, s.title, s.advice, s.items, True) for s in sections if s.items]

    def information(self, earlier: list[Result], outdated: frozenset[str]) -> list[Section]:
        """`earlier` is what was last published. `outdated` attempts could not be run again."""
        credited = [(student, g) for g in self._grades for student in g.students]
        in_groups = any(self._credits.graded_as_one)
        graded = {student for student, _ in credited}
        sections = [
            *self._changes(earlier),
            Section(
                "replaces",
                f"Replaces a grade in {self._lms}",
                "Each is an earlier grade of ours, or one that you have decided on.",
                [item for item, c in self._described("send") if c.theirs],
            ),
            Section(
                "kept",
                f"Kept as it is in {self._lms}",
                "You decided that.",
                self._with_verdict("kept"),
            ),
            Section(
                "deducted",
                f"Lower in {self._lms}, for lateness",
                "Its own late policy does that to the raw score, so these are left alone.",
                self._with_verdict("deducted"),
            ),
            Section(
                "held",
                "Left as they are",
                "They handed in work, but the gradebook says not to grade them.",
                [
                    Item(self.label(s), s.held, g, s)
                    for s, g in credited
                    if s.held and s.held != NOT_IN_THE_EXPORT
                ],
            ),
            Section(
                "unlisted",
                "Not in this export",
                "They keep their grades here, but are not in the upload.",
                [Item(self.label(s), "", g, s) for s, g in credited if s.held == NOT_IN_THE_EXPORT],
            ),
            Section(
                "draft",
                "Drafts",
                "These were graded, although the student never pressed submit.",
                [Item(self.label(s), "", g, s) for s, g in credited if s.is_draft],
            ),
            Section(
                "teammates" if in_groups else "absent",
                "No file of their own" if in_groups else "Not submitted",
                "Canvas gives a group's grade to all its members, but does not say who they are. "
                * in_groups
                + "The upload has no row for these.",
                [
                    Item(self.label(s), s.held, None, s)
                    for s in self._credits.without_work
                    if s not in graded
                ],
            ),
            Section(
                "late",
                "Late",
                self._late_advice(),
                [self._item(g, _lateness(g.result)) for g in self._grades if g.result.lateness],
            ),
            Section(
                "attempts",
                "More than one attempt",
                "To choose another, add a row with the `student`, and `attempt 1` or the like as the `file`.",
                [
                    self._item(g, self._attempts(g))
                    for g in self._grades
                    if g.students
                    and len({a.contents for a in g.claim.history if a.origin != "first format"}) > 1
                ],
            ),
            Section(
                "outdated",
                "Not run again",
                "The record has no copy of this work, so its results stand. To regrade it, give it again.",
                [self._item(g, "") for g in self._grades if g.result.attempt in outdated],
            ),
        ]
        return [section for section in sections if section.items]

    def _item(self, grade: Grade, detail: str) -> Item:
        return Item(self.who(grade), detail, grade, next(iter(grade.students), None))

    def _described(self, verdict: str) -> Iterator[tuple[Item, Cell]]:
        for cell in (each for each in self._cells if each.verdict == verdict):
            assert self._difference
            maximum, result = points(self._difference.gradebook.maximum), cell.grade.result
            detail = f"{cell.theirs} of {maximum} there, and {points(cell.ours)} here"
            if maximum != points(result.max_total):
                detail += f" ({points(result.total)} of {points(result.max_total)})"
            if verdict == "corrected" and cell.grade.is_left_to_the_lms:
                detail += "; it was late, so a penalty may have been taken off there"
            yield Item(self.label(cell.student), detail, cell.grade, cell.student), cell

    def _with_verdict(self, verdict: str) -> list[Item]:
        return [item for item, _ in self._described(verdict)]

    def _masked(self, grade: Grade) -> list[str]:
        totals = [each.at for each in grade.decisions if each.kind == "score" and not each.question]
        written = self._settlement.record.outline.written
        return [
            d.question
            for d in grade.decisions
            if d.question and d.question not in written and totals and (d.row or d.at > totals[-1])
        ]

    def _attempts(self, grade: Grade) -> str:
        return "; ".join(
            f"attempt {number}: {_shown(self._settlement.raw(each))}{' (counts)' * (each is grade.attempt)}"
            for number, each in enumerate(grade.claim.history, 1)
        )

    def _late_advice(self) -> str:
        if any(each.is_left_to_the_lms for each in self._grades):
            return "The upload has raw scores, since Canvas applies its own late policy to them."
        if self._settlement.record.late.due:
            return "Each student's page shows the working."
        return "No penalty is applied, since no late.yml gives this assignment a due time."

    def _changes(self, earlier: list[Result]) -> list[Section]:
        by_student = {each: result for result in earlier for each in result.student_ids}
        by_key = {result.key: result for result in earlier}
        changed, new = [], []
        met: set[str] = set()
        for grade in self._grades:
            result = grade.result
            found = [*map(by_student.get, result.student_ids), by_key.get(result.key)]
            met.update(each.key for each in found if each)
            if not (before := next(filter(None, found), None)):
                new.append(self._item(grade, _shown(result)))
            elif before.total != result.total:
                changed.append(self._item(grade, f"from {_shown(before)} to {_shown(result)}"))
            elif result.student_ids and not before.student_ids and before.attempt:
                new.append(self._item(grade, _shown(result)))
        since = "Since this folder was last written."
        return [
            Section("new", "New", since, new if earlier else []),
            Section("changed", "Grade changed", since, changed),
            Section(
                "dropped",
                "No longer in the results",
                f"{since} results.previous.jsonl keeps them.",
                [Item(r.student, f"had {_shown(r)}") for r in earlier if r.key not in met],
            ),
        ]


def _lateness(result: Result) -> str:
    assert result.lateness
    lost = sum(
        (each.before or 0) - (each.after or 0) for each in result.adjustments if each.by_late_rule
    )
    parts = [
        result.lateness.stated * (result.lateness.stated != "late"),
        f"{points(lost)} taken off" * bool(lost),
    ]
    return ", ".join(filter(None, parts))


def _shown(result: Result) -> str:
    return points(result.total) or "needs review"
