"""The ways in which work stops short of a grade."""

from typing import ClassVar

from nnkit.model.results import Result, Review, ReviewKind


class KitError(Exception):
    """The command cannot go on. The message is one line for the instructor."""

    @property
    def lines(self) -> list[str]:
        return [str(self)]


class NoWall(KitError):
    """No way of confining students' code has proved itself here. The message says why."""


class Problems(KitError):
    """Several at once."""

    @property
    def lines(self) -> list[str]:
        return list(dict.fromkeys(self.args[0]))

    def __str__(self) -> str:
        return "\n".join(self.lines)


class NeedsReview(Exception):
    """One submission cannot be given a grade that could be trusted. The others go on."""

    kind: ClassVar[ReviewKind]

    @property
    def review(self) -> Review:
        return Review(self.kind, str(self))


class Unreadable(NeedsReview):
    kind = "unreadable"


class OverLimit(NeedsReview):
    kind = "over_limit"


class NoWork(NeedsReview):
    """None of its files is this assignment, or a damaged copy of it."""

    kind = "no_work"


class RivalCopy(NeedsReview):
    """Another of its files might deserve a different grade."""

    kind = "rival_copy"

    def __init__(self, reason: str, *copies: Result) -> None:
        super().__init__(reason)
        self.copies = list(copies)
