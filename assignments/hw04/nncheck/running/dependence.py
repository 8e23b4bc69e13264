"""Which statements can have had a hand in an answer. When unsure, it counts a statement in.

No call is taken to be harmless: a statement may change every variable that it can reach.
"""

import ast
import re
import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache

from nncheck.running.statements import Position, Statement
from nncheck.values.inspection import code_objects

_ANY_NAME = "*"
_BINDS_ANY_NAME = {"exec", "eval", "globals", "locals", "vars", "setattr", "builtins", "__main__"}
_LIBRARIES = {"numpy", *sys.stdlib_module_names}
# Random generators and files carry state too, so they count as variables.
_STATE = {
    "<random>": re.compile("random"),
    "<files>": re.compile("open|save|load|dump|glob|file|path|dir|txt|csv|read|write|sql", re.I),
}


@dataclass(frozen=True)
class _Uses:
    names: set[str]
    changeable: set[str]
    """The names that it shows to be more than a plain function or a library."""
    runs_nothing: bool


class Dependence:
    def __init__(self, statements: list[Statement], fixed: Collection[str] = ()) -> None:
        """The `fixed` names are not rebound, whatever the statements assign to them."""
        uses = [_uses(statement.text, statement.node) for statement in statements]
        variables = {_ANY_NAME, *_STATE}.union(*(each.changeable for each in uses))
        inside: dict[str, set[str]] = {}
        for statement, used in zip(statements, uses, strict=True):
            for name in statement.binds.difference(fixed) if statement.is_definition else ():
                inside.setdefault(name, set()).update(used.names)
        self._links: dict[Position, tuple[set[str], set[str]]] = {}
        for statement, used in zip(statements, uses, strict=True):
            reached = set() if used.runs_nothing else _closure(used.names, inside) & variables
            changes = reached | statement.binds.difference(fixed)
            self._links[statement.position] = changes, used.names

    def reaching(self, names: Iterable[str]) -> set[Position]:
        wanted, left = {*names, _ANY_NAME}, dict(self._links)
        while found := [at for at, (changes, _) in left.items() if changes & wanted]:
            # What a statement binds may be another name for what it read.
            wanted.update(*(part for at in found for part in left.pop(at)))
        return self._links.keys() - left.keys()

    def reaching_statement(self, statement: Statement) -> set[Position]:
        return self.reaching(self._links[statement.position][1])


@lru_cache(1024)
def _uses(text: str, root: ast.stmt | None) -> _Uses:
    statement = Statement(0, text, root)
    try:
        compiled = {name for code in code_objects(statement.code) for name in code.co_names}
    except SyntaxError:
        compiled = set()
    names = {state for state, sign in _STATE.items() if sign.search(" ".join(compiled))}
    changeable: set[str] = set()
    for node in ast.walk(statement.node) if statement.node else ():
        match node:
            # A function's own variables are not among the compiled names.
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)) if name in compiled:
                names.add(name)
            case ast.Global(declared):
                names.update(declared)
                changeable.update(declared)
            case ast.Attribute(ast.Name(name), _, ast.Store() | ast.Del()) if name in compiled:
                changeable.add(name)
    if statement.node is None or "get_ipython" in names:
        names.update(re.findall(r"\w+", statement.text))
    if statement.may_define_anything or not names.isdisjoint(_BINDS_ANY_NAME):
        names.add(_ANY_NAME)
    is_import = isinstance(statement.node, (ast.Import, ast.ImportFrom))
    is_plain = statement.imports <= _LIBRARIES if is_import else _is_plain_function(statement.node)
    if not is_plain:
        changeable |= statement.binds
    return _Uses(names, changeable, is_plain)


def _is_plain_function(node: ast.stmt | None) -> bool:
    """A decorator or a default can run code, and can keep state between calls."""
    return (
        isinstance(node, ast.FunctionDef)
        and not node.decorator_list
        and all(
            isinstance(default, ast.Constant)
            for default in filter(None, [*node.args.defaults, *node.args.kw_defaults])
        )
    )


def _closure(names: set[str], inside: dict[str, set[str]]) -> set[str]:
    reached, new = set(names), names
    while new := set().union(*(inside.get(name, ()) for name in new)) - reached:
        reached |= new
    return reached
