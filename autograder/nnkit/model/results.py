"""What grading finds, as data."""

from typing import Literal

import msgspec

from nnkit.model.protection import NOT_RUN

Cause = Literal[
    "unanswered",
    "raised",
    "timed_out",
    "type",
    "shape",
    "not_finite",
    "changed_argument",
    "loop",
    "value",
]
ReviewKind = Literal[
    "unreadable",
    "over_limit",
    "no_work",
    "rival_copy",
    "cannot_run",
    "passed_at_home",
    "other_handout",
    "unmarked",
    "reopened",
    "disputed",
    "late",
    "grader_fault",
    "unrecorded",
]


class Review(msgspec.Struct, frozen=True):
    """Why a person has to decide."""

    kind: ReviewKind
    reason: str
    """Completes "This has no grade yet, because ..."."""


def grader_fault(detail: str) -> Review:
    return Review("grader_fault", f"the grader failed, through no fault of the student's: {detail}")


class Lateness(msgspec.Struct, frozen=True):
    stated: str
    """In the LMS's words."""
    seconds: int | None = None
    """None where the LMS says only that the work was late."""


class RubricLine(msgspec.Struct, frozen=True):
    text: str
    points: float
    applies: bool


class QuestionResult(msgspec.Struct, frozen=True):
    name: str
    score: float | None
    """None when it needs review. Never 0 in that case."""
    max_score: float
    message: str = ""
    cause: Cause | None = None
    mistake: str | None = None
    aided_by: list[str] = []
    """The earlier answers that the reference supplied."""
    code: str = ""
    review: Review | None = None
    diagnosis: str = ""
    """The sentence of its hint that names the cause."""
    related_code: str = ""
    rubric: list[RubricLine] = []

    @property
    def full_marks(self) -> bool:
        return self.score is not None and self.score >= self.max_score

    @property
    def shown_code(self) -> str:
        return "\n\n".join(filter(None, (self.related_code, self.code)))


class Scale(msgspec.Struct, frozen=True):
    """Otter's `points_possible` and `score_threshold`."""

    questions: list[str]
    """Those that it applies to. Written ones are added afterwards."""
    out_of: float
    threshold: float | None = None


class Adjustment(msgspec.Struct, frozen=True, omit_defaults=True):
    reason: str
    before: float | None
    after: float | None
    question: str = ""
    """Empty for the total."""
    by_late_rule: bool = False

    @property
    def heading(self) -> str:
        if self.by_late_rule:
            return "Late work"
        return f"{self.question} adjusted" if self.question else "Adjusted"


class Result(msgspec.Struct, frozen=True, kw_only=True):
    assignment: str
    file: str = ""
    student: str = ""
    key: str = ""
    """Identifies the student from one run to the next, even if their file's name changes."""
    total: float | None = None
    max_total: float = 0.0
    reviews: list[Review] = []
    """What has to be settled before there is a total."""
    questions: list[QuestionResult] = []
    notes: list[str] = []
    lateness: Lateness | None = None
    adjustments: list[Adjustment] = []
    protection: str = NOT_RUN
    versions: dict[str, str] = {}
    """The grader's."""
    student_ids: list[str] = []
    attempt: str = ""
    scale: Scale | None = None
    copies: "list[Result]" = []
    """Where it holds several worked copies, what each would get."""

    def with_questions(self, questions: list[QuestionResult]) -> "Result":
        """With the totals and the reviews that follow from them."""
        reviews = list(dict.fromkeys(each.review for each in questions if each.review))
        total, maximum = totals(questions, self.scale)
        return msgspec.structs.replace(
            self,
            questions=questions,
            reviews=reviews,
            total=None if reviews else total,
            max_total=maximum,
        )

    @property
    def scaling(self) -> str:
        """How the questions make the total, unless they simply add up."""
        if not self.scale or any(each.score is None for each in self.questions):
            return ""
        own = [each for each in self.questions if each.name in self.scale.questions]
        (raw, possible), (total, maximum) = totals(own, None), totals(own, self.scale)
        rule = (
            ""
            if self.scale.threshold is None
            else f" The pass mark is {100 * self.scale.threshold:g}%."
        )
        return (
            f"The checked questions earn {points(raw)} of {points(possible)}, which counts as "
            f"{points(total)} of {points(maximum)}.{rule}"
        )

    @property
    def review_reason(self) -> str:
        return "; ".join(review.reason for review in self.reviews)

    @property
    def status(self) -> str:
        """For Otter's `grading_status` column."""
        return f"Needs review: {self.review_reason}" if self.reviews else "Completed"


def earned(questions: list[QuestionResult]) -> float:
    """On those that have a score."""
    return round(sum(each.score or 0.0 for each in questions), 4)


def totals(questions: list[QuestionResult], scale: Scale | None) -> tuple[float, float]:
    """What is earned, and out of how much."""
    total, maximum = earned(questions), round(sum(each.max_score for each in questions), 4)
    if not scale:
        return total, maximum
    raw, possible = totals([each for each in questions if each.name in scale.questions], None)
    share = raw / possible
    if scale.threshold is not None:
        # Scores have been rounded, which must not fail someone who is just on the mark.
        share = float(raw + 5e-5 * len(questions) >= scale.threshold * possible)
    return round(total - raw + share * scale.out_of, 4), round(maximum - possible + scale.out_of, 4)


def points(score: float | None) -> str:
    """A score as people write it, and nothing for no score."""
    return "" if score is None else f"{score:.4f}".rstrip("0").rstrip(".")
