"""Slips in how a function is called, or in which one."""

import ast
from itertools import permutations

from nncheck.hints.edits.scope import Changes, Scope, call_with, called, text_of

_REDUCTIONS = {"sum", "max", "min", "mean", "argmax", "argmin", "amax", "amin"}
_JOINS = {"concatenate", "hstack", "vstack", "column_stack", "stack", "row_stack"}
_TAKES_ONE = {*_JOINS, "array", "zeros", "ones", "empty", "append", "tuple", "list"}
# These have rules of their own: for the names that unpack a `zip`, and for where a loop starts.
_OWN_ORDER = ("zip", "range")
_RELATIVES = [
    (
        _JOINS - {"row_stack"},
        "Check how `{}` joins pieces of these shapes, and in which direction.",
    ),
    (
        {"max", "argmax", "min", "argmin", "amax"},
        "Check what `{}` gives: a value or a position, and of which end?",
    ),
    ({"sum", "mean", "prod", "max"}, "Check whether `{}` is the right way to combine these."),
    ({"zeros", "ones", "empty"}, "Check what `{}` fills its array with."),
    ({"append", "extend"}, "Check whether `{}` should add one item, or each of several."),
    (
        {"dot", "multiply", "outer", "inner", "cross"},
        "`{}` is not the kind of product that is needed here.",
    ),
    (
        {"exp", "log", "exp2", "expm1", "log2", "log10"},
        "Check whether `{}` is the function in the formula.",
    ),
    (
        {"max", "maximum", "min", "minimum"},
        "Check what `{}` compares: two values entry by entry, or all the entries of one? And which does it keep?",
    ),
]


def how_it_is_called(node: ast.AST, scope: Scope) -> Changes:
    name = called(node)
    match node:
        case ast.Call(function, [_, _, *_] as arguments) if name in _TAKES_ONE:
            together = ", ".join(map(text_of, [ast.Tuple(arguments), *node.keywords]))
            yield (
                f"{text_of(function)}({together})",
                f"`{name}` wants these as one argument, in brackets of their own.",
            )
        case ast.Call(function, [ast.Name(whole)]) if name in ("ndindex", "zeros", "ones", "empty"):
            yield (
                f"{text_of(function)}({whole}.shape)",
                f"`{name}` wants a shape, and here it is given the array itself.",
            )
    match node:
        case ast.List([*others, ast.Name(last)]) if others:
            yield (
                f"[{', '.join(map(text_of, others))}, *{last}]",
                f"`{last}` goes into this list as one item, and not as its entries one by one.",
            )
        case ast.Attribute(flat, "T") | ast.Call(ast.Attribute(flat, "transpose"), []):
            yield (
                f"__np__.asarray({text_of(flat)})[:, None]",
                f"`{text_of(flat)}` is a flat vector, and transposing one changes nothing. This "
                "step needs a column.",
            )
        case ast.Call(ast.Attribute(ast.Name("math"))):
            yield (
                call_with(f"__np__.{name}", node),
                (
                    f"`math.{name}` takes one plain number, and gives up far from zero. NumPy's functions "
                    "take whole arrays, and carry on."
                ),
            )
        case ast.Call(ast.Name("max" | "min" | "sum" | "round")):
            for axis in ("", "axis=1", "axis=1, keepdims=True"):
                yield (
                    call_with(f"__np__.{name}", node, extra=axis),
                    f"Python's own `{name}` knows nothing of an array's axes. NumPy's does.",
                )
        case ast.Call(ast.Attribute(attr="shape" | "T" | "size" | "ndim") as attribute, arguments):
            index = "".join(f"[{text_of(each)}]" for each in arguments)
            yield (
                text_of(attribute) + index,
                f"`{name}` is not a function, so round brackets do not belong after it.",
            )
        case ast.Attribute(
            _, "sum" | "max" | "copy" | "transpose" | "flatten" | "argmax" as method
        ):
            yield f"{text_of(node)}()", f"`{method}` is named here, but never called."
        case ast.Call(_, [value, *_]) if name == "nan_to_num":
            yield (
                text_of(value),
                "`nan_to_num` only hides NaN and infinity. The step that makes them needs fixing.",
            )
        case ast.BinOp(base, ast.Pow(), power):
            yield (
                f"__np__.power(1.0 * ({text_of(base)}), {text_of(power)})",
                (
                    "`**` on plain Python numbers raises an error far from zero, where NumPy's functions carry on."
                ),
            )
    if isinstance(node, ast.Call) and node.args:
        callee, given = text_of(node.func), list(map(text_of, node.args))
        rest = list(map(text_of, node.keywords))
        yield (
            f"{callee}({', '.join([*given[:-1], '*' + given[-1], *rest])})",
            (
                f"`{given[-1]}` holds several things, and `{name}` wants each as an argument of its own."
            ),
        )
        if len(given) > 1:
            yield (
                f"{callee}({', '.join([*given[:-1], *rest])}) + {given[-1]}",
                f"`{name}` does not add `{given[-1]}`: it takes it for something else.",
            )
        for variable in scope.unused:
            yield (
                f"{callee}({', '.join([*given, variable, *rest])})",
                f"`{name}` is not given everything that it needs.",
            )


def missing_argument(node: ast.AST, scope: Scope) -> Changes:
    if isinstance(node, ast.Call) and len(node.args) == 2 and called(node) == "where":
        idea = "`where` needs a value for no, as well as one for yes."
        yield call_with(text_of(node.func), node, extra="0"), idea


def argument_order(node: ast.AST, scope: Scope) -> Changes:
    if (
        isinstance(node, ast.Call)
        and len(node.args) < 4
        and (name := called(node)) not in _OWN_ORDER
    ):
        # Where a number happens to do as a condition, that is luck.
        has_condition = any(isinstance(each, ast.Compare) for each in node.args[:1])
        for order in list(permutations(node.args))[1:]:
            if has_condition and order[0] is not node.args[0]:
                continue
            yield (
                text_of(ast.Call(node.func, list(order), node.keywords)),
                f"Check the order of the arguments of `{name}`.",
            )


def axes(node: ast.AST, scope: Scope) -> Changes:
    name = called(node)
    if not isinstance(node, ast.Call) or name not in {*_REDUCTIONS, *_JOINS, "insert", "append"}:
        return
    function, keywords = text_of(node.func), {each.arg for each in node.keywords}
    dropped = (
        f"`{name}` drops the axis that it works along, so what is left no longer lines up with "
        "the rows. There is a keyword that keeps it."
    )
    if "axis" in keywords and name in _REDUCTIONS:
        yield (
            call_with(function, node, without="axis keepdims"),
            f"`{name}` is given an axis here. Check whether it should take in all of the entries.",
        )
    if "keepdims" in keywords:
        yield (
            call_with(function, node, without="keepdims"),
            "`keepdims` leaves an axis that is not wanted here.",
        )
    elif name in _REDUCTIONS:
        yield call_with(function, node, extra="keepdims=True"), dropped
    idea = (
        f"`{name}` works along the wrong axis here."
        if "axis" in keywords
        else f"`{name}` is not told which axis to work along."
    )
    for axis in (0, 1):
        yield call_with(function, node, without="axis", extra=f"axis={axis}"), idea
        if name in _REDUCTIONS and "keepdims" not in keywords:
            yield (
                call_with(function, node, without="axis", extra=f"axis={axis}, keepdims=True"),
                f"{idea} Its result must also keep that axis, to line up with the rows.",
            )


def relatives(node: ast.AST, scope: Scope) -> Changes:
    match node:
        case ast.Call(ast.Attribute(attr="dot" | "matmul"), [a, b]) | ast.BinOp(
            a, ast.MatMult(), b
        ):
            if (product := f"({text_of(a)}) * ({text_of(b)})").count(".T)") == 1:
                yield (
                    product.replace(".T)", ")"),
                    "A matrix product pairs every row with every column. Check whether each entry "
                    "should meet only its own partner.",
                )
    for family, idea in _RELATIVES:
        if isinstance(node, ast.Call) and (name := called(node)) in family:
            # `inner` would mend a missing transpose, under the wrong name.
            for other in sorted(family - {name, "inner"}):
                yield (
                    call_with(text_of(node.func).removesuffix(name) + other, node),
                    idea.format(name),
                )
