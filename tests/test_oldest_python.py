"""Gradescope's image has Python 3.10, which a run on a newer one says nothing about."""

import ast

from helpers import ROOT


def quoted_inside_a_builtin(annotation):
    return any(
        isinstance(inner, ast.Constant) and isinstance(inner.value, str)
        for node in ast.walk(annotation)
        if isinstance(node, ast.Subscript)
        and ast.unparse(node.value) in ("list", "dict", "set", "frozenset", "tuple")
        for inner in getattr(node.slice, "elts", [node.slice])
    )


def test_a_field_that_names_a_later_class_is_quoted_whole():
    """3.10 does not resolve `list["Later"]`, so msgspec refuses the class."""
    assert quoted_inside_a_builtin(ast.parse('dict[str, list["Later"]]'))
    assert not [
        f"{path.name}:{node.lineno}"
        for path in (ROOT / "autograder").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.AnnAssign) and quoted_inside_a_builtin(node.annotation)
    ]
