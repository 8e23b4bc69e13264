"""Reading an Otter Assign master, with Otter's own rules for its blocks."""

import ast
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import nbformat
import yaml
from otter.assign import blocks
from otter.assign.utils import AssignNotebookFormatException

from nncheck.running.statements import split
from nnkit.authoring.requirements import stated
from nnkit.model.assignment import Limits
from nnkit.model.errors import KitError


@dataclass
class MasterQuestion:
    config: dict[str, Any]
    solution_cells: list[str] = field(default_factory=list)
    test_cells: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return str(self.config.get("name"))

    @property
    def answers(self) -> list[str]:
        """What the solution defines and the tests ask for."""
        tested = set(re.findall(r"\w+", "\n".join(self.test_cells)))
        return list(
            dict.fromkeys(
                name
                for cell in self.solution_cells
                for statement in split(0, cell)
                if not isinstance(statement.node, (ast.Import, ast.ImportFrom))
                for name in sorted(statement.binds & tested)
            )
        )

    @cached_property
    def definitions(self) -> dict[str, ast.FunctionDef]:
        """By the name of an answer or of a method, such as `Dense.forward`."""
        found = {}
        for node in (each.node for cell in self.solution_cells for each in split(0, cell)):
            if isinstance(node, ast.FunctionDef):
                found[node.name] = node
            for member in node.body if isinstance(node, ast.ClassDef) else ():
                if isinstance(node, ast.ClassDef) and isinstance(member, ast.FunctionDef):
                    found[f"{node.name}.{member.name}"] = member
        return found

    def signature(self, subject: str) -> tuple[list[str], list[Any]]:
        """Its parameters, and its defaults if they are all plain constants."""
        definition = self.definitions.get(subject) or self.definitions.get(f"{subject}.__init__")
        if not definition:
            return [], []
        given = definition.args
        constants = [
            each.value
            for each in given.defaults
            if isinstance(each, ast.Constant) and isinstance(each.value, (int, float, str))
        ]
        defaults = constants if len(constants) == len(given.defaults) else []
        return [each.arg for each in given.args if each.arg != "self"], list(defaults)

    @property
    def signatures(self) -> list[str]:
        return [
            f"{name}({', '.join(parameters)})" if (parameters := self.signature(name)[0]) else name
            for name in self.answers
        ]

    @property
    def is_choice(self) -> bool:
        return any(".expect_choice(" in cell for cell in self.test_cells)


@dataclass
class Master:
    path: Path
    notebook: Any
    config: dict[str, Any] = field(default_factory=dict)
    questions: list[MasterQuestion] = field(default_factory=list)
    """The autograded ones."""
    written: dict[str, float] = field(default_factory=dict)
    """The points of those that a person marks."""
    exported: list[MasterQuestion] = field(default_factory=list)
    """Those, and any others that Otter would put in a PDF."""
    prose: list[tuple[str, str]] = field(default_factory=list)
    """Each Markdown cell, after the name of the question that it is in, if any."""
    is_lesson: bool = False
    """Whether it uses the kit's own features. If not, it is graded just as stock Otter would."""

    @property
    def title(self) -> str:
        prose = "\n".join(c.source for c in self.notebook.cells if c.cell_type == "markdown")
        heading = re.search(r"^# (.+)", prose, re.MULTILINE)
        return heading[1].strip() if heading else self.path.stem

    @property
    def requirements(self) -> list[str]:
        listed = self.config.get("requirements") or []
        if isinstance(listed, str):
            listed = (self.path.parent / listed).read_text(encoding="utf-8-sig").splitlines()
        return stated(listed)

    @property
    def limits(self) -> Limits:
        try:
            return msgspec.convert(self.config.get("limits") or {}, Limits)
        except msgspec.ValidationError as error:
            raise KitError(f"`limits` takes `minutes` and `memory_mb`. {error}.") from None

    def requires(self, question: MasterQuestion) -> list[str]:
        """Its prerequisites, and theirs, in the notebook's order."""
        earlier = {each.name: each for each in self.questions[: self.questions.index(question)]}
        declared = question.config.get("requires") or []
        found: set[str] = set()
        for name in [declared] if isinstance(declared, str) else declared:
            if name not in earlier:
                raise KitError(
                    f"{question.name} requires {name}, which is not an earlier question."
                )
            found |= {name, *self.requires(earlier[name])}
        return [name for name in earlier if name in found]


def read_master(path: Path, has_catalogue: bool = False) -> Master:
    try:
        master = Master(path, nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4))
        questions: list[MasterQuestion] = []
        inside, current = None, ""
        for cell in blocks.extract_all_fenced_otter_cells(master.notebook.cells):
            if blocks.is_assignment_config_cell(cell):
                config = blocks.get_cell_config(cell) or {}
                if shared := config.get("config_file"):
                    master.config.update(yaml.safe_load((path.parent / shared).read_bytes()))
                master.config.update(config)
            elif blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION):
                questions.append(MasterQuestion(dict(blocks.get_cell_config(cell))))
                current = questions[-1].name
            elif blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION, end=True):
                current = ""
            elif cell.cell_type == "markdown":
                master.prose.append((current, cell.source))
            elif cell.cell_type == "raw":
                opened = (b for b in blocks.BlockType if blocks.is_block_boundary_cell(cell, b))
                inside = next(opened, None)
            elif cell.cell_type == "code" and questions and inside is blocks.BlockType.SOLUTION:
                questions[-1].solution_cells.append(cell.source)
            elif cell.cell_type == "code" and questions and inside is blocks.BlockType.TESTS:
                questions[-1].test_cells.append(cell.source)
    except (
        OSError,
        ValueError,
        TypeError,
        yaml.YAMLError,
        nbformat.ValidationError,
        AssignNotebookFormatException,
    ) as error:
        raise KitError(f"{path.name} cannot be read: {' '.join(str(error).split())}") from error
    master.questions = [question for question in questions if question.test_cells]
    master.exported = [q for q in questions if q.config.get("manual") or q.config.get("export")]
    master.written = {
        question.name: float(points)
        for question in questions
        if question.config.get("manual")
        and not question.test_cells
        and isinstance(points := question.config.get("points"), (int, float))
        and points
    }
    master.is_lesson = (
        has_catalogue
        or any(key in each.config for each in questions for key in ("requires", "seconds"))
        or any(
            c.cell_type == "code" and re.search(r"\b(from|import) nncheck", c.source)
            for c in master.notebook.cells
        )
    )
    return master
