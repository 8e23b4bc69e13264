"""The student's other code that belongs beside an answer in its feedback."""

import ast
import contextlib

from nncheck.running.statements import Statement
from nncheck.values.inspection import code_objects


def helpers(answer: Statement, own: list[Statement], protected: list[str]) -> list[Statement]:
    """The last definition of each name that it uses, and of each name that those use."""
    definitions = {
        name: each
        for each in own
        if isinstance(each.node, (ast.FunctionDef, ast.ClassDef, ast.Assign))
        for name in each.binds.difference(protected)
    }
    found = [answer]
    for each in found if definitions else ():
        # One that cannot be compiled has been reported already.
        with contextlib.suppress(Exception):
            used = {name for code in code_objects(each.code) for name in code.co_names}
            found += {definitions[name] for name in used if name in definitions}.difference(found)
    return sorted(found[1:], key=lambda each: each.position)


def in_its_place(
    question: str, lookalike: str, statements: list[Statement], own: list[Statement]
) -> list[Statement]:
    """For an answer that was not found: the student's last cell before its check, or its lookalike."""
    check = next((each.position for each in statements if question in each.checks), (0, 0))
    start = max((s.position for s in statements if s.checks and s.position < check), default=(0, 0))
    candidates = [each for each in own if lookalike in each.binds]
    candidates = candidates or [each for each in own if start < each.position < check]
    return [each for each in own if candidates and each.cell == candidates[-1].cell]
