"""A notebook's cell, as it is read and as it crosses the wall."""

import msgspec


class Cell(msgspec.Struct, array_like=True, frozen=True):
    number: int
    """Its position in the notebook from 1, counting cells of every type."""
    source: str
    own: bool = True
    """Whether the student wrote it as code. Errors in other cells are not worth a note."""
    is_demonstration: bool = False
    """Whether the course tagged it `otter_ignore`. Only a faithful run runs these."""
    is_ignored: bool = False
    """Whether it has that tag in this notebook, for which stock Otter would skip it."""
    checks: tuple[str, ...] = ()
    """The questions that its metadata has Otter check after it."""
