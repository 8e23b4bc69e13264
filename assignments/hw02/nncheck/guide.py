"""The public facts about an assignment, which `nnkit build` writes beside this module."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

GUIDE_FILE = "guide.json"


@dataclass(frozen=True)
class KnownMistake:
    id: str
    hint: str
    outputs: list[Any]
    """Packed, one per probe, and None where it raises."""


@dataclass(frozen=True)
class AnswerGuide:
    question: str
    parameters: list[str] = field(default_factory=list)
    defaults: list[Any] = field(default_factory=list)
    builds_on: list[str] = field(default_factory=list)
    probes: list[Any] = field(default_factory=list)
    """The packed arguments of the public cases."""
    outputs: list[Any] = field(default_factory=list)
    mistakes: list[KnownMistake] = field(default_factory=list)


@dataclass(frozen=True)
class Guide:
    assignment: str = ""
    answers: dict[str, AnswerGuide] = field(default_factory=dict)
    importable: list[str] = field(default_factory=list)
    """What answers may import besides the standard library."""
    faked: list[str] = field(default_factory=list)
    """What a notebook may import for show. The grader ignores whatever is asked of these."""
    given_functions: list[str] = field(default_factory=list)

    @property
    def protected(self) -> list[str]:
        """The names that `f = f(0)` must not replace."""
        return [*self.answers, *self.given_functions]


def read_guide(path: Path) -> Guide:
    stored = json.loads(path.read_text(encoding="utf-8"))
    answers = {
        name: AnswerGuide(**entry | {"mistakes": [KnownMistake(**m) for m in entry["mistakes"]]})
        for name, entry in stored["answers"].items()
    }
    return Guide(**stored | {"answers": answers})


@cache
def handout_guide() -> Guide:
    """Empty in a master notebook, which has not been built."""
    path = Path(__file__).with_name(GUIDE_FILE)
    return read_guide(path) if path.exists() else Guide()
