"""Reading an Otter Assign master, with Otter's own rules for its blocks."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
import yaml
from otter.assign import blocks
from otter.assign.utils import AssignNotebookFormatException

from nncheck.running.statements import split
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

    def signature(self, answer: str) -> tuple[list[str], list[Any]]:
        """The answer's parameters, and its defaults if they are all plain constants."""
        for statement in (each for cell in self.solution_cells for each in split(0, cell)):
            if isinstance(statement.node, ast.FunctionDef) and statement.node.name == answer:
                given = statement.node.args
                constants = [
                    each.value
                    for each in given.defaults
                    if isinstance(each, ast.Constant) and isinstance(each.value, (int, float, str))
                ]
                defaults = constants if len(constants) == len(given.defaults) else []
                return [parameter.arg for parameter in given.args], list(defaults)
        return [], []

    @property
    def signatures(self) -> list[str]:
        return [
            f"{name}({', '.join(parameters)})" if (parameters := self.signature(name)[0]) else name
            for name in self.answers
        ]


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
        return [line.strip() for line in listed if line.strip()[:1] not in ("", "#")]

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


def read_master(path: Path) -> Master:
    try:
        master = Master(path, nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4))
        questions: list[MasterQuestion] = []
        inside = None
        for cell in blocks.extract_all_fenced_otter_cells(master.notebook.cells):
            if blocks.is_assignment_config_cell(cell):
                master.config.update(blocks.get_cell_config(cell))
            elif blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION):
                questions.append(MasterQuestion(dict(blocks.get_cell_config(cell))))
            elif cell.cell_type == "raw":
                opened = (b for b in blocks.BlockType if blocks.is_block_boundary_cell(cell, b))
                inside = next(opened, None)
            elif cell.cell_type == "code" and questions and inside is blocks.BlockType.SOLUTION:
                questions[-1].solution_cells.append(cell.source)
            elif cell.cell_type == "code" and questions and inside is blocks.BlockType.TESTS:
                questions[-1].test_cells.append(cell.source)
    except (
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
        and isinstance(points := question.config.get("points"), (int, float))
        and points
    }
    return master
