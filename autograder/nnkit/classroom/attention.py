"""What needs a person, most urgent first."""

from collections import Counter
from collections.abc import Iterator

from nnkit.classroom.difference import grade_there, last_word
from nnkit.classroom.settle import Grade
from nnkit.classroom.survey import Item, Section, Survey, shown
from nnkit.lms.gradebook import Student
from nnkit.lms.tables import read_number


class Attention(Survey):
    def sections(self) -> list[Section]:
        """Each says which row of the adjustments settles it."""
        waiting = [
            g
            for g in self._grades
            if g.result.total is None and not all(s.held or self._is_kept(s, g) for s in g.students)
        ]
        unseen = [g for g in self._grades if not any(each.kind == "seen" for each in g.decisions)]
        unmarked = Counter(
            each.name
            for g in waiting
            for each in g.result.questions * len(g.students)
            if each.review and each.review.kind == "unmarked"
        )
        seen = "If all is well, add a row with the action `seen`."
        sections = [
            Section(
                "review",
                "Needs review",
                "These have no grade, and are not in the upload. Give a `score`, for the total or a "
                "`question`. Between copies, name the `file` that counts. For late work, give the time "
                "`submitted` or an `extension`. The action `keep` leaves a grade given in the LMS.",
                [
                    self._item(g, g.result.review_reason + self._there(g))
                    for g in waiting
                    if not g.reopened and any(each.kind != "unmarked" for each in g.result.reviews)
                ],
            ),
            Section(
                "unmarked",
                "Written answers to mark",
                "Their students have no grade until then. Mark them in `nnkit review`, or give each "
                "a `score` with its `question`.",
                [
                    Item(name, f"{count} student{'s' * (count > 1)}")
                    for name, count in unmarked.items()
                ],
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
                        f"{'; '.join(g.match.problems)} (score: {shown(g.result)})",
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
                "orphaned",
                f"{self._lms} holds a grade that has been withdrawn",
                "An upload cannot clear a grade. Clear it there and export again, give a `score`, or "
                "add a row with the action `keep`.",
                list(self._orphans()),
            ),
            Section(
                "newer",
                f"{self._lms} has newer work",
                "Download the submissions again. If they went back to an earlier attempt, name "
                f"it as the `file`. {seen}",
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
                "unpenalised",
                "Late, with no penalty",
                "The upload has raw scores, for Canvas's late policy. But this work was not handed in "
                "there, so Canvas may not know that it was late. To apply your rule, write "
                f"`canvas_policy: off` in late.yml. {seen}",
                [
                    self._item(g, g.result.lateness.stated)
                    for g in unseen
                    if g.is_left_to_the_lms
                    and g.result.lateness
                    and self._settlement.record.late.per_day.number
                    if not any(each.lms == self._lms for each in g.claim.history)
                    and self._difference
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

    def _is_kept(self, student: Student, grade: Grade) -> bool:
        word = last_word(grade, grade_there(self._settlement.record, student))
        return bool(word and word.kind == "keep")

    def _there(self, grade: Grade) -> str:
        cell = self._difference and grade_there(self._settlement.record, grade.students[0])
        return f" ({self._lms} has {cell})" if cell else ""

    def _orphans(self) -> Iterator[Item]:
        record, graded = self._settlement.record, {s for g in self._grades for s in g.students}
        for student in self._credits.without_work:
            if student in graded or not (sent := record.sent.get(student.id)):
                continue
            cell = grade_there(record, student)
            grade = self._settlement.grade([student], self._credits.claims[student])
            if any(each.grade == read_number(cell) for _, each in sent) and not self._is_kept(
                student, grade
            ):
                yield Item(self.label(student), f"{cell}, from an earlier upload", grade, student)

    def _masked(self, grade: Grade) -> list[str]:
        totals = [each.at for each in grade.decisions if each.kind == "score" and not each.question]
        written = self._settlement.record.outline.written
        return [
            d.question
            for d in grade.decisions
            if d.question and d.question not in written and totals and (d.row or d.at > totals[-1])
        ]
