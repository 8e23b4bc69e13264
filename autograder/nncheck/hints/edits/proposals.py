"""Every edit that the rules make of a function, in the order in which to try them."""

import ast
import contextlib
import linecache
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from types import FunctionType
from typing import Any, NamedTuple

from nncheck.hints.edits import calling, flow, formulas, positions
from nncheck.hints.edits.scope import Scope
from nncheck.values.calls import quote

# The first edit that works is the one reported, so the more particular rules come first.
_TELLTALE = [flow.statements, flow.containers, calling.argument_order]
_PARTICULAR = [
    *_TELLTALE,
    calling.how_it_is_called,
    calling.axes,
    positions.indexing,
    flow.unpacking,
    flow.unused_turns,
    flow.direction,
    formulas.brackets,
]
# Many an edit works only by putting a needless step out of action, so removals come early.
_FIRST = [flow.containers, calling.missing_argument, flow.needless]
_REST = [
    formulas.too_much,
    *(rule for rule in _PARTICULAR if rule is not flow.containers),
    positions.sizes,
    formulas.operators,
    calling.relatives,
    formulas.variables,
    formulas.too_little,
    formulas.targets,
    formulas.factors,
]
# Someone who makes one of these slips is likely to make it at every chance.
_HABITS = [calling.how_it_is_called, calling.relatives, calling.axes]


Slot = tuple[ast.AST, str, int | None, ast.AST]
"""A node, after its holder, field and place in that field."""


class Change(NamedTuple):
    holder: ast.AST
    field: str
    at: int | None
    new: Any
    """The field's value or, if that is a list, the nodes that take the place of the one `at`."""


@dataclass(frozen=True)
class Edit:
    line: str
    idea: str
    changes: list[Change]
    """Several, if the same slip is repeated."""
    is_particular: bool = True
    """Whether it undoes one known kind of slip, and so means something even if more is wrong."""

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        with contextlib.ExitStack() as undo:
            for holder, field, at, new in reversed(self.changes):
                old = getattr(holder, field)
                undo.callback(setattr, holder, field, old)
                setattr(holder, field, new if at is None else [*old[:at], *new, *old[at + 1 :]])
            yield


def proposals(
    definitions: dict[FunctionType, ast.FunctionDef],
    scopes: dict[FunctionType, Scope],
    briefly: bool,
    with_swaps: bool,
) -> Iterator[Edit]:
    alike: dict[tuple[str, int], list[Edit]] = {}
    for function, definition in definitions.items():
        scope, nodes = scopes[function], list(ast.walk(definition))
        line = partial(_line_of, function)
        slots = [slot for each in nodes for slot in _slots(each)]
        replace = partial(_replacements, slots, scope, line, alike)
        yield from () if briefly else replace(_FIRST)
        yield from _moves(nodes, scope, line, with_swaps)
        yield from replace(_TELLTALE if briefly else _REST)
    for first, *others in alike.values():
        if others:
            changes = [each.changes[0] for each in (first, *others)]
            yield Edit(first.line, first.idea, changes, first.is_particular)


def _line_of(function: FunctionType, node: Any) -> str:
    return quote(linecache.getline(function.__code__.co_filename, node.lineno).strip())


def _replacements(
    slots: list[Slot],
    scope: Scope,
    line: Callable[[Any], str],
    alike: dict[tuple[str, int], list[Edit]],
    rules: list[Any],
) -> Iterator[Edit]:
    """Those that may be a habit are added to `alike`."""
    for rule, (holder, field, index, node) in product(rules, slots):
        for choice, (source, idea) in enumerate(rule(node, scope)):
            if (new := _parsed(source, node)) is not None:
                change = Change(holder, field, index, new[0] if index is None else new)
                yield (edit := Edit(line(node), idea, [change], rule in _PARTICULAR))
                if rule in _HABITS:
                    alike.setdefault((idea, choice), []).append(edit)


def _moves(
    nodes: list[ast.AST], scope: Scope, line: Callable[[Any], str], with_swaps: bool
) -> Iterator[Edit]:
    for holder in nodes:
        if isinstance(block := getattr(holder, "body", None), list):
            moves = flow.rearrangements(block, scope, is_whole=holder is nodes[0])
            for some, is_particular in ((moves, True), (flow.swaps(block * with_swaps), False)):
                for changed, moved, idea in some:
                    change = Change(holder, "body", None, changed)
                    yield Edit(line(moved), idea, [change], is_particular)


def _slots(holder: ast.AST) -> Iterator[Slot]:
    for field, value in ast.iter_fields(holder):
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(node, (ast.expr, ast.stmt)):
                yield holder, field, index, node


def _parsed(source: str, old: Any) -> list[Any] | None:
    """As nodes that can stand where `old` does."""
    try:
        new: list[Any] = ast.parse(source).body
        if isinstance(old, ast.expr):
            is_stored = isinstance(getattr(old, "ctx", None), ast.Store)
            new = ast.parse(f"{source} = 0").body[0].targets if is_stored else [new[0].value]  # type: ignore[attr-defined]
    except SyntaxError:
        return None
    for root in new:
        ast.increment_lineno(root, old.lineno - 1)
    return new
