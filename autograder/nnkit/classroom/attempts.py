"""One thing that a student or a group handed in, and which of several is the latest."""

import hashlib
from typing import Any, Literal

import msgspec

from nnkit.lms.submission import Person, Submission
from nnkit.lms.times import read_time
from nnkit.model.results import Lateness, Review
from nnkit.reading.work import may_hold_work

Series = tuple[str | None, str]
"""An LMS and its name for whoever handed in. A resubmission is in the same series."""


class KeptFile(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    own_name: str
    copy: str
    """Its name in record/work/."""
    problem: Review | None = None


class Attempt(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Those of its fields that a `Submission` has mean the same."""

    id: str
    origin: Literal["files", "otter", "first format"] = "files"
    """Only the first has copies of the work. The others came as results."""
    contents: str
    """A digest of the work alone."""
    files: list[KeptFile] = []
    file: str
    key: str
    people: list[Person]
    lms: str | None = None
    lateness: Lateness | None = None
    submitted: str = ""
    serial: int | None = None
    return_to: str = ""
    refusal: Review | None = None
    notes: list[str] = []
    path: str = ""
    """Where it was, if it came through no LMS."""
    renamed_from: str = ""
    earlier_shares: list[float] = []
    """The totals that the first format's folder had given it, as shares of the maximum."""

    @property
    def series(self) -> Series:
        return self.lms, self.key

    @property
    def may_be_work(self) -> bool:
        names = [each.name for each in self.files] or [self.file]
        return any(may_hold_work(name) or name.lower().endswith(".zip") for name in names)


def digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]


def attempt_of(submission: Submission, contents: str, **details: Any) -> Attempt:
    """The same submission has the same id in any run and any folder."""
    shared = set(Attempt.__struct_fields__).intersection(vars(submission)) - {"files"}
    identity = (submission.lms, submission.key, submission.serial, submission.submitted, contents)
    return Attempt(
        id=digest(*identity),
        contents=contents,
        **{name: getattr(submission, name) for name in shared} | details,
    )


def is_later(one: Attempt, other: Attempt) -> bool:
    """By their LMS's own account."""
    if one.lms != other.lms or one is other:
        return False
    if one.serial and other.serial:
        return one.serial > other.serial
    first, second = read_time(other.submitted), read_time(one.submitted)
    return bool(first and second and second > first)
