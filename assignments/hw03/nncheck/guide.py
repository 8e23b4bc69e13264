"""The public facts about an assignment, which `nnkit build` writes beside this module."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from nncheck.values.kept import Named

GUIDE_FILE = "guide.json"
HANDOUT = Path(__file__).resolve().parents[1]
"""On a student's computer, the folder that the notebook came in."""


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
    seconds: float = 1.0
    probes: list[Any] = field(default_factory=list)
    """The packed arguments of the public cases."""
    outputs: list[Any] = field(default_factory=list)
    mistakes: list[KnownMistake] = field(default_factory=list)
    within: float | None = None
    """The public cases' tolerance, if all have one of their own."""
    tried_with: list[str] = field(default_factory=list)
    """The notebook's other names that its cases use, whether or not it does."""


@dataclass(frozen=True)
class QuestionGuide:
    points: float
    hidden_points: float
    is_choice: bool = False


@dataclass(frozen=True)
class WrittenGuide:
    points: float
    untouched: list[str]
    """The prompt's last cell, and those that the answer takes the place of."""


@dataclass(frozen=True)
class Guide:
    assignment: str = ""
    answers: dict[str, AnswerGuide] = field(default_factory=dict)
    importable: list[str] = field(default_factory=list)
    """What answers may import besides the standard library."""
    faked: list[str] = field(default_factory=list)
    """What a notebook may import for show. The grader ignores whatever is asked of these."""
    given_functions: list[str] = field(default_factory=list)
    questions: dict[str, QuestionGuide] = field(default_factory=dict)
    given_cells: list[str] = field(default_factory=list)
    demonstrations: list[str] = field(default_factory=list)
    support_files: list[str] = field(default_factory=list)
    patient_seconds: float = 20.0
    """How long the grader waits for a top-level statement that an answer needs."""
    methods: dict[str, AnswerGuide] = field(default_factory=dict)
    written: dict[str, WrittenGuide] = field(default_factory=dict)

    def of(self, subject: str) -> AnswerGuide:
        """An answer, or a method such as `Dense.forward`."""
        return self.answers.get(subject) or self.methods.get(subject) or AnswerGuide(question="")

    def subjects(self, answers: list[str]) -> list[str]:
        return [*answers, *(each for each in self.methods if each.partition(".")[0] in answers)]

    def answers_of(self, question: str) -> list[str]:
        return [name for name, answer in self.answers.items() if answer.question == question]

    def tried_together(self, answers: list[str]) -> list[str]:
        return [*answers, *(name for each in answers for name in self.of(each).tried_with)]

    def with_methods(self, names: list[str]) -> list[str]:
        """As a traceback names them."""
        return [each.rpartition(".")[2] for each in self.subjects(names)]

    @property
    def protected(self) -> list[str]:
        """The names that `f = f(0)` must not replace."""
        return [*self.answers, *self.given_functions]


def read_guide(path: Path) -> Guide:
    stored = json.loads(
        path.read_text(encoding="utf-8"),
        object_hook=lambda found: Named(found["named:"]) if "named:" in found else found,
    )
    for part in ("answers", "methods"):
        stored[part] = {
            name: AnswerGuide(
                **entry | {"mistakes": [KnownMistake(**m) for m in entry["mistakes"]]}
            )
            for name, entry in stored[part].items()
        }
    questions = {name: QuestionGuide(**entry) for name, entry in stored["questions"].items()}
    written = {name: WrittenGuide(**entry) for name, entry in stored.get("written", {}).items()}
    return Guide(**stored | {"questions": questions, "written": written})


def guide_json(guide: Guide) -> bytes:
    text = json.dumps(
        asdict(guide), separators=(",", ":"), default=lambda kept: {"named:": kept.name}
    )
    return f"{text}\n".encode()


@cache
def handout_guide() -> Guide:
    """Empty in a master notebook, which has not been built."""
    path = Path(__file__).with_name(GUIDE_FILE)
    return read_guide(path) if path.exists() else Guide()
