"""Questions that a person marks, and what students wrote for them."""

import hashlib
from typing import Literal

import msgspec


class SavedCell(msgspec.Struct, frozen=True, omit_defaults=True):
    """A cell to be looked at, not run."""

    kind: Literal["markdown", "code", "raw"]
    source: str
    outputs: list[tuple[str, str]] = []
    """Each with its media type. A picture is in base64."""
    attachments: dict[str, tuple[str, str]] = {}


class RubricItem(msgspec.Struct, frozen=True):
    id: str
    text: str
    points: float


class Written(msgspec.Struct, frozen=True):
    prompt: list[SavedCell] = []
    model: list[SavedCell] = []
    rubric: list[RubricItem] = []
    before: list[str] = []
    after: list[str] = []
    """The keys of the handout's other cells, on either side of where the answer goes."""
    within: list[str] = []
    """Those of the cells that the handout has in that place."""


class WrittenAnswer(msgspec.Struct, frozen=True):
    digest: str
    """The same for answers that are the same. A mark is given to this."""
    state: Literal["found", "blank", "unsure"]
    """`unsure` if its cells are not where the handout put them, so that others may be among them."""
    cells: list[int] = []
    """Positions in the notebook, from 0."""
    text: str = ""
    elsewhere: list[int] = []
    """The student's other cells that a short answer may refer to."""
    has_documents: bool = False


def key_of(text: str) -> str:
    """Whatever its spacing, which editors change."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:16]
