"""What every LMS's download is read into."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from nnkit.model.results import Lateness, Review
from nnkit.reading.files import SubmittedFile
from nnkit.reading.work import may_hold_work


@dataclass(frozen=True)
class Person:
    """Whose work it is, as far as the file names say."""

    name: str = ""
    ids: tuple[str, ...] = ()
    """Several, where the names can be read in several ways or give several kinds of id."""


@dataclass(frozen=True)
class Upload:
    files: list[SubmittedFile]
    submitted: str


@dataclass
class Submission:
    file: str
    files: list[SubmittedFile]
    people: list[Person]
    lms: str | None = None
    key: str = ""
    lateness: Lateness | None = None
    return_to: str = ""
    """The name or folder under which the LMS expects this submission's feedback."""
    refusal: Review | None = None
    """Why it cannot be graded at all."""
    earlier: list[Upload] = field(default_factory=list)
    """Older uploads, latest first, where a resubmission may hold only some of the files."""
    notes: list[str] = field(default_factory=list)
    submitted: str = ""
    """When it was handed in, as the download writes it."""
    path: str = ""
    """Where it is, if it came through no LMS."""
    serial: int | None = None
    """The LMS's number for the upload. A later upload has a higher one."""


def basename(file: SubmittedFile) -> str:
    return file.name.rpartition("/")[2]


def may_be_work(file: SubmittedFile) -> bool:
    return may_hold_work(file.name) or file.name.lower().endswith(".zip")


def main_file(files: list[SubmittedFile]) -> SubmittedFile:
    def rank(file: SubmittedFile) -> tuple[bool, ...]:
        name = file.name.lower()
        return ".ipynb" in name, name.endswith(".zip"), may_be_work(file)

    return max(files, key=rank)


def recognise(
    files: list[SubmittedFile], match: Callable[[SubmittedFile], re.Match[str] | None]
) -> tuple[list[tuple[re.Match[str], SubmittedFile]], list[Submission]]:
    """The files that fit a pattern, if most do, and a submission for each stray that may be work."""
    matches = [(match(file), file) for file in files]
    fitting = [(found, file) for found, file in matches if found]
    strays = [file for found, file in matches if not found and may_be_work(file)]
    if len(fitting) <= len(strays):
        return [], []
    return fitting, [Submission(each.name, [each], [Person()], key=each.name) for each in strays]
