"""An assignment's known mistakes and other right answers.

A catalogue is a Python file of marked functions. It is read, not imported: each function is put
into a notebook under its answer's name, where it can use NumPy and the other answers.
"""

import ast
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

F = TypeVar("F")


def mistake(answer: str) -> Callable[[F], F]:
    """Marks a wrong `answer`. Its docstring completes "This looks like what comes out when ...".

    Without a docstring, it is only checked to lose points. For an answer that is a value, write a
    function with no parameters that returns it. For a class, write a class, or just one method
    under a name such as "Dense.forward".
    """
    return lambda function: function


def right_answer(answer: str) -> Callable[[F], F]:
    """Marks an `answer` in another style, which must get full marks."""
    return lambda function: function


@dataclass(frozen=True)
class Variant:
    id: str
    answer: str
    right: bool
    hint: str
    code: str
    is_a_method: bool = False
    """Whether its code has to come after the solution's class."""

    def among(self, solutions: dict[str, str]) -> dict[str, str]:
        earlier = f"{solutions[self.answer]}\n" if self.is_a_method else ""
        return solutions | {self.answer: earlier + self.code}


def read_catalogue(path: Path | None) -> list[Variant]:
    if path is None:
        return []
    return [
        variant
        for node in ast.parse(path.read_bytes(), path.name).body
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and (variant := _read_variant(node))
    ]


def _read_variant(function: ast.FunctionDef | ast.ClassDef) -> Variant | None:
    match function.decorator_list:
        case [ast.Call(ast.Name("mistake" | "right_answer" as mark), [ast.Constant(str(answer))])]:
            pass
        case _:
            return None
    name, hint = function.name, ast.get_docstring(function) or ""
    function.body = function.body[bool(hint) :]
    answer, _, method = answer.partition(".")
    function.name, function.decorator_list = method or answer, []
    for node in ast.walk(function):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.Name) and node.id == name:
            node.id = answer
    match function:
        case _ if method:
            code = f"class {answer}({answer}):\n{textwrap.indent(ast.unparse(function), '    ')}"
        case ast.FunctionDef(args=ast.arguments(args=[]), body=[ast.Return(ast.expr() as value)]):
            code = f"{answer} = {ast.unparse(value)}"
        case _:
            code = ast.unparse(function)
    return Variant(name, answer, mark == "right_answer", " ".join(hint.split()), code, bool(method))
