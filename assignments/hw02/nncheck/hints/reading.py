"""What a failing function's own code shows, when no small change makes it pass."""

import ast
import contextlib
import linecache
import sys
from collections.abc import Iterator
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from nncheck.guide import AnswerGuide
from nncheck.hints.repair import definition_of
from nncheck.values.calls import quote
from nncheck.values.invocation import invocation_of

_LOOPS = (ast.For, ast.While, ast.comprehension)


def flaws(function: Any, guide: AnswerGuide) -> Iterator[str]:
    try:
        tree = definition_of(function)
    except (SyntaxError, IndexError, AttributeError):
        return
    yield from _only_the_last_turn(tree)
    yield from _spoilt_for_the_next_turn(tree)
    if not any(isinstance(node, _LOOPS) for node in ast.walk(tree)):
        yield from _fixed_positions(tree, guide)


def _names(nodes: list[Any], context: type) -> set[str]:
    every = (each for node in nodes for each in ast.walk(node))
    return {
        each.id for each in every if isinstance(each, ast.Name) and isinstance(each.ctx, context)
    }


def _only_the_last_turn(tree: ast.FunctionDef) -> Iterator[str]:
    for loop in (node for node in ast.walk(tree) if isinstance(node, ast.For)):
        steps = [each for each in loop.body if not ast.unparse(each).startswith("print(")]
        if not steps or not all(isinstance(each, ast.Assign) for each in steps):
            continue
        stored = [
            node
            for each in steps
            for node in ast.walk(each)
            if isinstance(getattr(node, "ctx", None), ast.Store)
        ]
        carried = any(
            _names([each], ast.Load) & (_names(steps[n:], ast.Store) - _names(steps[:n], ast.Store))
            for n, each in enumerate(steps)
        )
        if not carried and not any(
            isinstance(node, (ast.Subscript, ast.Attribute)) for node in stored
        ):
            kept = ", ".join(f"`{name}`" for name in sorted(_names(steps[-1:], ast.Store)))
            yield (
                f"Each turn of its loop overwrites {kept} without using what the turn before "
                "gave, so only the last turn counts."
            )


def _spoilt_for_the_next_turn(tree: ast.FunctionDef) -> Iterator[str]:
    parameters = {each.arg for each in tree.args.args}
    for loop in (node for node in ast.walk(tree) if isinstance(node, (ast.For, ast.While))):
        inner = [each for each in loop.body if isinstance(each, ast.For)]
        others = [each for each in loop.body if each not in inner]
        for name in sorted(parameters & _names(inner, ast.Store) - _names(others, ast.Store)):
            yield (
                f"An inner loop overwrites `{name}`, so the next turn of the outer loop does not "
                "start from what was passed in."
            )
        lines = [ast.unparse(each) for each in others]
        for name in sorted(each for each in parameters if lines.count(f"{each}.reverse()") % 2):
            yield f"`{name}.reverse()` changes the list itself, so the next turn finds it backwards."


def _fixed_positions(tree: ast.FunctionDef, guide: AnswerGuide) -> Iterator[str]:
    for position, parameter in enumerate(each for each in tree.args.args if each.arg != "self"):
        given = [
            each
            for probe in guide.probes
            for each in invocation_of(probe).positional[position : position + 1]
        ]
        uses = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id == parameter.arg]
        picked = [
            ast.unparse(node)
            for node in ast.walk(tree)
            if isinstance(node, ast.Subscript)
            and node.value in uses
            and ast.unparse(node.slice).lstrip("-").isdecimal()
        ]
        lengths = {len(each) for each in given if isinstance(each, list) or np.ndim(each) == 1}
        if picked and len(picked) == len(uses) and len(lengths) > 1:
            listed = " and ".join(f"`{each}`" for each in sorted(set(picked))[:4])
            yield f"It reads only {listed}, but `{parameter.arg}` can be of any length."


def where_the_shape_comes_from(
    answer: Any, function: Any, arguments: Any, shape: tuple[int, ...]
) -> str:
    """The line that first gives one of its own variables this shape."""
    if not isinstance(function, FunctionType):
        return ""
    code = function.__code__
    found: list[tuple[str, int]] = []
    lines: list[int] = []
    parameters = code.co_varnames[: code.co_argcount]

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_code is not code or found:
            return None
        for name, value in frame.f_locals.items() if lines else ():
            if name not in parameters and isinstance(value, np.ndarray) and value.shape == shape:
                found.append((name, lines[-1]))
        lines.append(frame.f_lineno)
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        with contextlib.suppress(Exception):
            invocation_of(arguments).on(answer)
    finally:
        sys.settrace(earlier)
    for name, number in found[:1]:
        line = quote(linecache.getline(code.co_filename, number).strip())
        return f"`{name}` gets that shape on this line:\n    {line}"
    return ""
