"""Raw results, decisions and the late rule, settled into grades. Nothing here reads, writes or runs."""

from collections import defaultdict
from dataclasses import dataclass

import msgspec

from nnkit.classroom import rulings
from nnkit.classroom.attempts import Attempt
from nnkit.classroom.credit import Claim, Credits
from nnkit.classroom.decisions import Decision
from nnkit.classroom.lateness import Timekeeper, Timing
from nnkit.classroom.marks import Marks
from nnkit.lms.gradebook import Student
from nnkit.lms.matching import Match
from nnkit.model.results import Result, Review, points
from nnkit.model.written import WrittenAnswer

NOTHING_HANDED_IN = Review("no_work", "nothing was handed in")


@dataclass(eq=False)
class Grade:
    """A line of the results: one student's, or that of a group's members who are treated alike."""

    students: list[Student]
    claim: Claim
    match: Match
    result: Result
    timing: Timing
    decisions: list[Decision]
    """Those that apply."""
    reopened: list[Decision]
    """Those that were made on other work, and that nobody has yet confirmed or withdrawn."""
    disagreement: str
    is_left_to_the_lms: bool
    """Whether the LMS may take its own late penalty off."""
    raw: Result
    """Its `file` is the notebook that was graded, if any was."""
    answers: dict[str, WrittenAnswer]

    @property
    def attempt(self) -> Attempt | None:
        return self.claim.counting

    @property
    def is_personal(self) -> bool:
        return any(each.in_group for each in self.decisions + self.reopened)


class Settlement:
    def __init__(self, credits: Credits) -> None:
        self.credits, self.record = credits, credits.record
        self._timekeeper = Timekeeper(self.record)
        self.marks = Marks(self.record, credits.decisions)
        alike: dict[object, list[Student]] = defaultdict(list)
        for student, claim in credits.claims.items():
            concerning = credits.concerning(student, claim)
            if claim.counting:
                timing = self._timekeeper.timing(student, claim)
                history = tuple(each.id for each in claim.history)
                said = tuple(each.id for each in concerning)
                alike[claim.counting.id, history, timing, said].append(student)
            elif any(each.kind == "score" and not each.attempt for each in concerning):
                alike[student].append(student)
        self.grades = [self.grade(each, credits.claims[each[0]]) for each in alike.values()]
        self.grades += [self.grade([], claim) for claim in credits.unclaimed]
        self.grades.sort(key=lambda g: (not g.attempt, g.result.file, g.is_personal))
        taken = set()
        for each in self.grades:
            if each.students and (each.result.key in taken or each.is_personal):
                key = f"{each.result.key}/{each.students[0].id}"
                each.result = msgspec.structs.replace(each.result, key=key)
            taken.add(each.result.key)

    def shared(self, grade: Grade) -> Result:
        """What a whole group may be shown: the work's own grade, with nothing of any one member's."""
        assert grade.attempt
        timing = Timing(grade.timing.submitted, grade.timing.lateness)
        whole = self._grade(
            None,
            grade.match.students,
            Claim(grade.claim.history, grade.attempt, choice=grade.claim.choice),
            timing,
        )
        return msgspec.structs.replace(whole.result, student="Your group")

    def grade(self, students: list[Student], claim: Claim) -> Grade:
        first = next(iter(students), None)
        return self._grade(first, students, claim, self._timekeeper.timing(first, claim))

    def raw(self, attempt: Attempt | None) -> Result:
        outline = self.record.outline
        if refusal := attempt.refusal if attempt else NOTHING_HANDED_IN:
            return outline.needs_review(refusal)
        assert attempt
        return self.record.results[attempt.id].result

    def is_same_work(self, one: Attempt, other: Attempt) -> bool:
        """Work can come in twice. What the first format graded is known only by its name and its code."""
        if {one.origin, other.origin} != {"first format", "files"}:
            return one.contents == other.contents
        same_name = one.file.rpartition("/")[2] == other.file.rpartition("/")[2]
        return same_name and _code(self.raw(one)) == _code(self.raw(other))

    def _grade(
        self, student: Student | None, students: list[Student], claim: Claim, timing: Timing
    ) -> Grade:
        attempt, outline = claim.counting, self.record.outline
        applying, reopened = self._sort_out(self.credits.concerning(student, claim), claim)
        raw = self._chosen_copy(claim, applying)
        doubts = [self._reopening(each, raw) for each in reopened]
        if not any(each.kind == "score" and not each.question for each in applying):
            doubts += self._rivalry(claim)
        answers = self._answers(attempt, raw)
        written = {name: self.marks.result(name, answers.get(name)) for name in outline.written}
        questions = {each.name: each for each in raw.questions} | written
        whole = msgspec.structs.replace(raw, questions=list(questions.values()))
        late = self._timekeeper.assess(attempt, timing, applying, outline.points)
        people = [each.name for each in students or (attempt.people if attempt else ())]
        file = attempt.file if attempt else f"(no submission from {students[0].id})"
        result = msgspec.structs.replace(
            rulings.apply(whole, applying, doubts, late, outline),
            file=file,
            student=" & ".join(filter(None, people)) or file,
            key=attempt.key if attempt else students[0].id,
            student_ids=[each.id for each in students],
            attempt=attempt.id if attempt else "",
            notes=[*(attempt.notes if attempt else ()), *raw.notes],
        )
        return Grade(
            students,
            claim,
            self.credits.matches[attempt.id] if attempt else Match(students),
            result,
            timing,
            applying,
            reopened,
            late.disagreement,
            bool(late.lateness) and self._timekeeper.is_left_to_the_lms(attempt),
            raw,
            answers,
        )

    def _sort_out(
        self, decisions: list[Decision], claim: Claim
    ) -> tuple[list[Decision], list[Decision]]:
        """Those that apply to the attempt that counts, and those that it reopens."""
        applying: dict[object, Decision] = {}
        stale = []
        for each in decisions:
            if each.kind == "extension" or self._is_on(each, claim.counting):
                # Of the same word given twice, the later may know more of the LMS's grade.
                applying.pop(each.substance, None)
                applying[each.substance] = each
            elif each.kind in ("score", "change") or each is claim.choice:
                stale.append(each)
        made_again = {(each.kind, each.question) for each in applying.values()}
        # An answer that has changed simply comes back to be marked.
        written = self.record.outline.written
        reopened = [
            d for d in stale if (d.kind, d.question) not in made_again and d.question not in written
        ]
        return list(applying.values()), list(
            {d.substance: d for d in reopened if claim.counting}.values()
        )

    def _is_on(self, decision: Decision, attempt: Attempt | None) -> bool:
        """Whether it was made on this work or, for one question, on the same answer."""
        then = self.record.attempts.get(decision.attempt)
        if not then or not attempt:
            return not decision.attempt and not attempt
        if self.is_same_work(then, attempt):
            # The first format did not tell a score from a change, which matters once the total moves.
            return not decision.is_inferred or self.raw(then).total == self.raw(attempt).total
        if not then.refusal and then.id not in self.record.results:
            return False
        old, new = self.raw(then), self.raw(attempt)
        if decision.question in self.record.outline.written:
            was, now_is = (
                self._answers(*each).get(decision.question)
                for each in ((then, old), (attempt, new))
            )
            return bool(was and now_is and was.digest == now_is.digest)
        before, now = (
            [
                (q.code, q.related_code)
                for q in each.questions
                if q.name == decision.question and q.code
            ]
            for each in (old, new)
        )
        return bool(before) and before == now

    def _answers(self, attempt: Attempt | None, raw: Result) -> dict[str, WrittenAnswer]:
        """Scores that came without their work can still be marked, from a copy kept elsewhere."""
        if attempt and attempt.origin != "files":
            return {
                name: WrittenAnswer(attempt.id, "unsure") for name in self.record.outline.written
            }
        return self.record.answers.get(attempt.id, {}).get(raw.file, {}) if attempt else {}

    def _chosen_copy(self, claim: Claim, decisions: list[Decision]) -> Result:
        raw = self.raw(claim.counting)
        for wanted in (each.copy for each in reversed(decisions) if each.copy):
            if len(fitting := copies_named(raw, wanted)) == 1:
                note = f"Of the files handed in, `{fitting[0].file}` was graded."
                return msgspec.structs.replace(fitting[0], notes=[note, *fitting[0].notes])
        return raw

    def _reopening(self, decision: Decision, raw: Result) -> Review:
        what = {
            "score": f"the score {decision.amount}",
            "change": f"the change {decision.amount}",
        }.get(decision.kind, "which copy counts")
        where = f" for {decision.question}" * bool(decision.question)
        when = "on other work" if decision.attempt else "before this was handed in"
        earns = "" if raw.total is None else f", and this earns {points(raw.total)}"
        return Review("reopened", f"{what}{where} was decided {when}{earns}")

    def _rivalry(self, claim: Claim) -> list[Review]:
        if not claim.rivals or not claim.counting:
            return []
        rivals = [(each, self.raw(each)) for each in [*claim.rivals, claim.counting]]
        scores_and_answers = {
            (
                *(q.score for q in raw.questions),
                *(a.digest for a in self._answers(each, raw).values()),
            )
            for each, raw in rivals
        }
        if len(scores_and_answers) == 1:
            return []
        scores = ", ".join(
            f"attempt {claim.history.index(each) + 1}, {each.file} (score: {points(raw.total) or 'needs review'})"
            for each, raw in rivals
        )
        return [Review("rival_copy", f"nothing says which of these is the latest: {scores}")]


def copies_named(raw: Result, name: str) -> list[Result]:
    """Among the worked copies in one submission. An LMS may have put something before the name."""
    for before in ("", "/", "_"):
        ending = f"{before}{name}".casefold()
        if found := [
            c
            for c in raw.copies
            if c.file.casefold() == ending or (before and c.file.casefold().endswith(ending))
        ]:
            return found
    return []


def _code(result: Result) -> list[str]:
    return [each.code for each in result.questions if each.cause != "unanswered" and each.code]
