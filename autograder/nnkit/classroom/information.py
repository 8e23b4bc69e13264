"""What is worth knowing after a run, but needs nobody."""

from nnkit.classroom.record import NOT_IN_THE_EXPORT
from nnkit.classroom.settle import Grade
from nnkit.classroom.survey import Item, Section, Survey, shown
from nnkit.model.results import Result, points


class Information(Survey):
    def sections(self, earlier: list[Result], outdated: frozenset[str]) -> list[Section]:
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
                    if g.attempt
                    and g.students
                    and not all(
                        self._settlement.is_same_work(a, g.attempt) for a in g.claim.history
                    )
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

    def _attempts(self, grade: Grade) -> str:
        return "; ".join(
            f"attempt {number}: {shown(self._settlement.raw(each))}{' (counts)' * (each is grade.attempt)}"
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
        known = {student.id for student in self._credits.students}
        # Before a gradebook came, or in the first format, a line is known only by its key.
        by_key = {r.key: r for r in earlier if known.isdisjoint(r.student_ids)}
        changed, new = [], []
        met: set[int] = set()
        for grade in self._grades:
            result = grade.result
            found = [*map(by_student.get, result.student_ids), by_key.get(result.key)]
            met.update(map(id, found))
            before = next(filter(None, found), None)
            if not before or (result.student_ids and before.attempt and not before.student_ids):
                new.append(self._item(grade, shown(result)))
            elif before.total != result.total:
                changed.append(self._item(grade, f"from {shown(before)} to {shown(result)}"))
        since = "Since this folder was last written."
        return [
            Section("new", "New", since, new if earlier else []),
            Section("changed", "Grade changed", since, changed),
            Section(
                "dropped",
                "No longer in the results",
                f"{since} results.previous.jsonl keeps them.",
                [Item(r.student, f"had {shown(r)}") for r in earlier if id(r) not in met],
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
