"""Multiple choice. Capitals, spaces and the brackets in `(b)` do not matter."""

import re
from collections.abc import Sequence
from typing import Any

from nncheck.compare import Failure


def require_one_of(name: str, value: Any, options: Sequence[str], several: bool) -> None:
    chosen = _chosen(value, options)
    if not chosen or not chosen <= set(map(_bare, options)) or (len(chosen) > 1 and not several):
        listed = ", ".join(map(repr, options))
        wanted = f"a list of any of {listed}" if several else f"one of {listed}"
        raise Failure("type", f"`{name}` should be {wanted}.")


def require_choice(name: str, value: Any, right: Sequence[str]) -> None:
    if _chosen(value, right) != set(map(_bare, right)):
        raise Failure("value", f"`{name}` is not the right choice.")


def _chosen(value: Any, known: Sequence[str]) -> set[str]:
    if isinstance(value, str) and _bare(value) not in map(_bare, known):
        value = re.split(r"[,;]", value)
    return set(map(_bare, value if isinstance(value, (list, tuple, set)) else [value]))


def _bare(option: Any) -> str:
    return " ".join(str(option).casefold().split()).strip("() ").removesuffix(".")
