"""Which statements an answer may depend on. When unsure, it counts a statement in."""

import ast
from collections.abc import Iterable

from nncheck.running.statements import Statement
from nncheck.values.inspection import instructions

_UNPREDICTABLE = {"exec", "eval", "globals", "setattr", "get_ipython", "seed", "*"}
_DISPLAYS = {"print", "display", "grader", "plt", "show", "hand_in"}


def only_shows(statement: Statement) -> bool:
    """Whether it just prints, draws or checks."""
    if not isinstance(statement.node, ast.Expr):
        return False
    root = statement.node.value
    while isinstance(root, (ast.Call, ast.Attribute)):
        root = root.func if isinstance(root, ast.Call) else root.value
    if root is statement.node.value:
        return isinstance(root, (ast.Name, ast.Constant))
    return isinstance(root, ast.Name) and root.id in _DISPLAYS


def needed_for(names: Iterable[str], statements: list[Statement]) -> set[int]:
    """The positions of the statements that can affect `names`."""
    reads = [_reads(statement) for statement in statements]
    data = {name for each in statements if not each.is_definition for name in each.binds}
    bodies: dict[str, set[str]] = {}
    for statement, read in zip(statements, reads, strict=True):
        if statement.is_definition:
            for name in statement.binds:
                bodies.setdefault(name, set()).update(read)
    effects = []
    for statement, read in zip(statements, reads, strict=True):
        effect = set(statement.binds)
        if not statement.is_definition and not only_shows(statement):
            # It may alter in place any data that it, or a function that it calls, can reach.
            effect |= _reachable(read, bodies) & (data | _UNPREDICTABLE)
        effects.append(effect)
    wanted = {*names, *_UNPREDICTABLE}
    needed: set[int] = set()
    while found := {n for n, effect in enumerate(effects) if effect & wanted} - needed:
        needed |= found
        wanted.update(*(reads[n] for n in found))
    return needed


def _reads(statement: Statement) -> set[str]:
    try:
        steps = list(instructions(statement.code))
    except SyntaxError:
        return set()
    return {
        step.argval
        for step in steps
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL") or step.argval == "seed"
    }


def _reachable(names: set[str], bodies: dict[str, set[str]]) -> set[str]:
    reached = set(names)
    while more := set().union(*(bodies.get(name, ()) for name in reached)) - reached:
        reached |= more
    return reached
