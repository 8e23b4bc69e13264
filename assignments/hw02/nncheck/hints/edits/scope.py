"""What the rules for edits share."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

Changes = Iterator[tuple[str, str]]
"""New source for an expression or a statement, and the idea."""


@dataclass(frozen=True)
class Scope:
    parameters: list[str]
    variables: list[str]
    """The parameters, and the names that the function assigns."""
    counters: list[str]
    """The variables of its loops and comprehensions."""
    earlier: list[str]
    """The one-argument functions of the lesson that it may build on."""
    unused: list[str]
    attributes: list[str]
    """Such as `self.W`: those that any method of its class stores."""
    returns: bool


text_of = ast.unparse


def called(node: ast.AST) -> str:
    """The last part of the name that `node` calls."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name
    return ""


def call_with(function: str, node: ast.Call, *, without: str = "", extra: str = "") -> str:
    keywords = [each for each in node.keywords if each.arg not in without.split()]
    return (
        f"{function}({', '.join([*map(text_of, [*node.args, *keywords]), *filter(None, [extra])])})"
    )


def is_attribute(node: ast.AST, context: type) -> bool:
    match node:
        case ast.Attribute(ast.Name("self"), _, used):
            return isinstance(used, context)
    return False


def scope_of(
    definition: ast.FunctionDef, siblings: list[ast.FunctionDef], earlier: list[str]
) -> Scope:
    parameters = [each.arg for each in definition.args.args if each.arg != "self"]
    nodes = list(ast.walk(definition))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    stored = [name.id for name in names if isinstance(name.ctx, ast.Store)]
    read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    targets = [node.target for node in nodes if isinstance(node, (ast.For, ast.comprehension))]
    counters = [
        name.id for each in targets for name in ast.walk(each) if isinstance(name, ast.Name)
    ]
    variables = list(dict.fromkeys([*parameters, *stored]))
    unused = [name for name in variables if name not in read and name != "_"]
    attributes = {
        text_of(n) for each in siblings for n in ast.walk(each) if is_attribute(n, ast.Store)
    }
    returns = any(isinstance(node, ast.Return) and node.value for node in nodes)
    counters = list(dict.fromkeys(counters))
    return Scope(parameters, variables, counters, earlier, unused, sorted(attributes), returns)
