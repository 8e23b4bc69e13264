"""Repeating on an original what was done to its copy, on the other side of the wall."""

import io
from collections import deque
from typing import Any

import numpy as np


def is_changeable(value: Any) -> bool:
    kinds = (list, dict, set, deque, bytearray, np.ndarray, io.StringIO, np.random.Generator)
    return issubclass(type(value), kinds) or type(value).__name__ in (
        "DataFrame",
        "Series",
        "Table",
    )


def write_back(original: Any, changed: Any) -> Any:
    """Gives `original` if it could be made the same as `changed`, and otherwise `changed`."""
    if type(original) is not type(changed) or original is changed:
        return changed
    if type(original) in (list, tuple):
        items = [*map(write_back, original, changed), *changed[len(original) :]]
        if type(original) is tuple:
            return tuple(items)
        original[:] = items
    elif not is_changeable(original):
        return changed
    elif isinstance(original, np.ndarray):
        if (original.size, original.dtype) != (
            changed.size,
            changed.dtype,
        ) or not original.flags.writeable:
            return changed
        original.flat[:] = changed.ravel()
        if original.shape != changed.shape and original.flags.owndata:
            original.resize(changed.shape, refcheck=False)
    elif isinstance(original, dict):
        entries = {key: write_back(original.get(key), value) for key, value in changed.items()}
        original.clear()
        original.update(entries)
    elif isinstance(original, np.random.Generator):
        original.bit_generator.state = changed.bit_generator.state
    elif isinstance(original, io.StringIO):
        io.StringIO.__init__(original, changed.getvalue())
        original.seek(changed.tell())
    elif isinstance(original, (set, deque, bytearray)):
        original.clear()
        (original.update if isinstance(original, set) else original.extend)(changed)
    else:
        # A table keeps all that it has in its attributes.
        vars(original).update(vars(changed))
    return original
