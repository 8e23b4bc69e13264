"""The ways in which running a notebook can differ from running it on its student's computer."""

import errno
import re
from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "imitation", "package", "file", "refused", "input", "syntax", "history", "crossing", "slowed"
]
# What Python 3.11 to 3.14 added.
_NEWER_SYNTAX = re.compile(
    r"""\b(r?[ft]|[ft]r)["']|\b(def|class) +\w+\[|^type +\w|except *\*|except [\w.]+ *,|[\[,] *\*\w.*\]""",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Departure:
    kind: Kind
    """An "imitation" is any shortcut of a quick run. The others can stop a faithful run too."""
    subject: str = ""


def departure_behind(error: BaseException) -> Departure | None:
    """If the same code might not have raised `error` on another computer."""
    text = str(error)
    if isinstance(error, ImportError) and not text.startswith("cannot import name"):
        return Departure("package", str(error.name or "").partition(".")[0])
    if isinstance(error, AttributeError) and "removed in the NumPy 2" in text:
        return Departure("package", "NumPy 1")
    if isinstance(error, FileNotFoundError):
        # NumPy raises this with only a message.
        return Departure("file", str(error.filename or text.rpartition(" not found")[0]))
    if isinstance(error, OSError) and error.errno not in (None, errno.EEXIST, errno.EBADF):
        return Departure("refused", str(error.filename or ""))
    if isinstance(error, SyntaxError) and re.search("await|async", text):
        return Departure("refused", "await")
    # Libraries often raise an error of their own while they handle one of these.
    cause = error.__context__
    while cause and isinstance(error, OSError) and not isinstance(cause, (ImportError, OSError)):
        cause = cause.__context__
    return departure_behind(cause) if isinstance(cause, (ImportError, OSError)) else None


def newer_syntax_in(line: str) -> Departure | None:
    """For a line that does not parse."""
    return Departure("syntax") if _NEWER_SYNTAX.search(line) else None


def obstacle_of(departure: Departure) -> str | None:
    """What the grader could not do, to follow a question's name."""
    subject = departure.subject and f"`{departure.subject}`"
    return {
        "imitation": None,
        "package": f"needs {subject or 'a package'}, which the grader lacks",
        "file": f"needs the file {subject}, which the grader lacks"
        if subject
        else "looks for files, and the grader may lack some",
        "refused": f"does something that the sandbox refuses{subject and f', with {subject}'}",
        "input": "needs someone to answer `input()`",
        "history": "uses `_` or `Out`, which depend on the order in which its cells were run",
        "crossing": f"has a test that {departure.subject}, which the sandbox cannot allow for",
        "slowed": "ran out of time with a right answer in place of an earlier one, which is slower to use",
        "syntax": "may use syntax that is newer than the grader's Python",
    }[departure.kind]
