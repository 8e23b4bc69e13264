"""Why a question that lost points needs a person, in words for the report and the feedback."""

import platform
import re
import sys

import numpy as np

from nncheck.values.departures import Departure, obstacle_of
from nnkit.engine.program import Stall
from nnkit.model.assignment import Manifest
from nnkit.model.results import QuestionResult, Review, ReviewKind
from nnkit.reading.notebooks import Notebook
from nnkit.reading.witness import Witness

# An import of one of these fails by design. It is no sign that the grader lacks something.
_OUT_OF_BOUNDS = {"nnkit", "autograder", "solutions", "assignments", "tests", "dist", "source"}


def versions() -> dict[str, str]:
    return {"python": platform.python_version(), "numpy": np.__version__}


def obstacle(met: Departure | Stall, notebook: Notebook, manifest: Manifest) -> str | None:
    """What a faithful run could not do. None if the student could not have done it either."""
    if isinstance(met, Stall):
        return f"may depend on `{met.opening}` in cell {met.cell}, which {met.how}"
    subject, private = met.subject, {*manifest.private_packages}
    if met.kind == "package":
        is_own_doing = subject in {manifest.name, *private, *_OUT_OF_BOUNDS}
    elif met.kind == "syntax":
        is_own_doing = () < notebook.python <= sys.version_info[:2]
    else:
        is_own_doing = not private.isdisjoint(re.split(r"[\\/]", subject)[:-1])
    return None if is_own_doing else obstacle_of(met)


def withheld(result: QuestionResult, kind: ReviewKind, reason: str) -> QuestionResult:
    review = Review(kind, f"{result.name} {reason}")
    # The hint would blame the student for what may be the grader's own lack.
    saw = result.message.replace(result.diagnosis, "").strip()
    return QuestionResult(
        result.name,
        None,
        result.max_score,
        f"{review.reason}.\nWhat the grader saw: {saw}",
        code=result.code,
        review=review,
        related_code=result.related_code,
    )


def contradiction(witness: Witness, digest: str | None) -> str:
    def setting(python: str, numpy: str) -> str:
        return f" with Python {python} and NumPy {numpy}" if python else ""

    differs = witness.digest and digest and witness.digest != digest
    return (
        f"passed its check in the saved notebook{setting(witness.python, witness.numpy)}, but "
        f"fails a public case here{setting(**versions())}"
        + (", and its code or values are not what was checked" if differs else "")
    )
