"""Slips in a formula: its operators, its variables, and steps too many or too few."""

import ast

from nncheck.hints.edits.scope import Changes, Scope, call_with, called, is_attribute, text_of

_OPERATORS: dict[type, list[tuple[str, str]]] = {
    ast.Mult: [
        ("@", "`*` multiplies entry by entry and adds nothing up, unlike a dot or matrix product."),
        ("+", "Check whether this should multiply."),
        ("/", "Check whether this should multiply."),
        ("**", "`*` multiplies, and does not raise to a power."),
    ],
    ast.MatMult: [("*", "`@` is a matrix product, which also sums. Check whether one is meant.")],
    ast.Add: [("-", "Check the sign: should this add?"), ("*", "Check whether this should add.")],
    ast.Sub: [("+", "Check the sign: should this subtract?")],
    ast.Div: [
        ("*", "Check whether this should divide."),
        ("-", "Check whether this should divide."),
    ],
    ast.FloorDiv: [("/", "`//` rounds the result down to a whole number.")],
    ast.BitXor: [("**", "In Python, `^` is not a power.")],
}
_ON_A_TIE = "Check what this comparison should do when the two sides are equal."
_REVERSED = "This comparison points the wrong way."
_COMPARISONS: dict[type, list[tuple[str, str]]] = {
    ast.Gt: [(">=", _ON_A_TIE), ("<", _REVERSED), ("<=", _REVERSED)],
    ast.GtE: [(">", _ON_A_TIE), ("<", _REVERSED), ("<=", _REVERSED)],
    ast.Lt: [("<=", _ON_A_TIE), (">", _REVERSED), (">=", _REVERSED)],
    ast.LtE: [("<", _ON_A_TIE), (">", _REVERSED), (">=", _REVERSED)],
    ast.Eq: [(">=", "This is true only for exactly equal values."), ("!=", _REVERSED)],
}


def brackets(node: ast.AST, scope: Scope) -> Changes:
    idea = "Check what the brackets on this line take in, and in which order it is worked out."
    match node:
        case ast.BinOp(ast.BinOp(a, first, b), second, c):
            yield text_of(ast.BinOp(a, first, ast.BinOp(b, second, c))), idea
        case ast.BinOp(ast.UnaryOp(sign, a), operator, b):
            yield (
                text_of(ast.UnaryOp(sign, ast.BinOp(a, operator, b))),
                f"The minus sign covers only the first term. {idea}",
            )
        case ast.BinOp(ast.Call(function, [a]) as call, operator, b):
            yield (
                f"{text_of(function)}({text_of(ast.BinOp(a, operator, b))})",
                f"`{text_of(b)}` comes in after `{called(call)}` has been applied. {idea}",
            )
        case ast.Call(function, [*before, ast.BinOp(a, operator, b)]):
            yield (
                text_of(ast.BinOp(ast.Call(function, [*before, a], node.keywords), operator, b)),
                f"`{text_of(b)}` is inside the brackets of `{called(node)}`. Check whether it belongs there.",
            )
            yield (
                text_of(ast.Call(function, [*before, a, b], node.keywords)),
                f"`{called(node)}` wants two arguments, and here they are combined into one.",
            )
        case ast.Compare(a, operators, [ast.Call(ast.Attribute(b, method)) as call]):
            yield (
                call_with(f"({text_of(ast.Compare(a, operators, [b]))}).{method}", call),
                f"`{method}` applies only to `{text_of(b)}`, and not to the comparison. {idea}",
            )
    match node:
        case ast.BinOp(a, first, ast.BinOp(b, second, c)):
            yield text_of(ast.BinOp(ast.BinOp(a, first, b), second, c)), idea


def operators(node: ast.AST, scope: Scope) -> Changes:
    match node:
        case ast.BinOp(left, operator, right):
            a, b = f"({text_of(left)})", f"({text_of(right)})"
            yield from (
                (f"{a} {symbol} {b}", idea) for symbol, idea in _OPERATORS.get(type(operator), [])
            )
            yield (
                text_of(ast.BinOp(right, operator, left)),
                "The order of the two sides matters here.",
            )
            if isinstance(operator, ast.Mult):
                yield f"__np__.sum({a} * {b})", "The products are never added up."
                for product in (f"{a}.T @ {b}", f"{a} @ {b}.T", f"{b}.T @ {a}"):
                    yield product, _OPERATORS[ast.Mult][0][1]
            if isinstance(operator, ast.Add):
                yield (
                    f"[*{a}, *{b}]",
                    "`+` joins two lists, but with an array it adds to every entry.",
                )
        case ast.AugAssign(target, operator, value):
            for symbol, idea in _OPERATORS.get(type(operator), []):
                yield f"{text_of(target)} {symbol}= {text_of(value)}", idea
        case ast.Compare(left, [operator], [right]):
            for symbol, idea in _COMPARISONS.get(type(operator), []):
                yield f"({text_of(left)}) {symbol} ({text_of(right)})", idea
        case ast.UnaryOp(ast.USub(), operand):
            yield text_of(operand), "Check the minus sign."
        case ast.IfExp(test, yes, no):
            yield (
                f"__np__.where({text_of(test)}, {text_of(yes)}, {text_of(no)})",
                "`if` makes one decision, but an array needs one for each entry.",
            )
        case ast.List([first, second]) | ast.Tuple([first, second]):
            yield (
                f"({text_of(second)}, {text_of(first)})",
                f"Check the order of `{text_of(first)}` and `{text_of(second)}`.",
            )
    if isinstance(node, ast.Call) and called(node) == "exp" and node.args:
        yield f"{text_of(node.func)}(-({text_of(node.args[0])}))", "Check the sign in the exponent."


def targets(node: ast.AST, scope: Scope) -> Changes:
    for other in scope.attributes if is_attribute(node, ast.Store) else ():
        yield (
            other,
            f"Check whether `{text_of(node)}` is the name that this should be stored under.",
        )
    # Renaming a loop's own variable works by hiding another, which is never what was meant.
    if (
        isinstance(node, ast.Name)
        and isinstance(node.ctx, ast.Store)
        and node.id not in scope.counters
    ):
        idea = f"What is stored in `{node.id}` here does not reach the step that needs it."
        yield from ((other, idea) for other in scope.variables if other != node.id)


def _is_read(node: ast.AST, scope: Scope) -> bool:
    """Whether it is one of the function's own variables, or one of its object's."""
    match node:
        case ast.Name(name, ast.Load()):
            return name in scope.variables
    return is_attribute(node, ast.Load)


def variables(node: ast.AST, scope: Scope) -> Changes:
    match node:
        case ast.Name("self"):
            return
        case _ if _is_read(node, scope):
            idea = f"Check whether `{text_of(node)}` is the variable that is meant here."
        case ast.Name(name, ast.Load()):
            idea = f"`{name}` belongs to the notebook, so it stays the same whatever the arguments are."
        case _:
            return
    others = [*scope.variables, *scope.attributes]
    yield from ((other, idea) for other in others if other != text_of(node))


def too_much(node: ast.AST, scope: Scope) -> Changes:
    name = called(node)
    idea = f"`{name}` does not belong here: look at what it does to the values or their shape."
    if name in scope.earlier:
        idea = (
            f"`{name}` is applied once too often. Check whether that has been done already, or is "
            "wanted at all."
        )
    match node:
        case ast.Call(ast.Attribute(ast.Name("np" | "numpy" | "math")) | ast.Name(), [first, *_]):
            if not isinstance(first, ast.Constant):
                yield text_of(first), idea
        case ast.Call(ast.Attribute(value)):
            yield text_of(value), idea
        case ast.Attribute(value, "T"):
            yield (
                text_of(value),
                f"`{text_of(node)}` swaps rows and columns, which are the right way round already.",
            )
        case ast.Subscript(value):
            yield (
                text_of(value),
                f"`{text_of(node)}` is only a part of what is needed, or has other axes.",
            )
        case ast.List([only]) | ast.Tuple([only]):
            yield text_of(only), "These square brackets add an axis that is not wanted."
        case ast.BinOp(left, _, right):
            yield text_of(left), f"Check whether `{text_of(right)}` belongs in this calculation."
            yield text_of(right), f"Check whether `{text_of(left)}` belongs in this calculation."
        case ast.BoolOp(_, [first, _]):
            yield (
                text_of(first),
                "In Python 0 counts as false, so `or` and `and` treat it as if it were missing.",
            )


def too_little(node: ast.AST, scope: Scope) -> Changes:
    is_variable = _is_read(node, scope)
    if not is_variable and not isinstance(node, (ast.Call, ast.BinOp, ast.Subscript, ast.ListComp)):
        return
    text = f"({text_of(node)})"
    shown = f"`{text_of(node)}`" if len(text) < 40 else "the value"
    yield f"{text}.T", f"The rows and columns of {shown} are the wrong way round for this step."
    yield (
        f"__np__.asarray({text})",
        f"Here {shown} is a plain list or number, and this step needs an array.",
    )
    yield f"{text}[:, None]", f"Here {shown} is a flat vector, and this step needs it as a column."
    yield (
        f"__np__.ravel({text})",
        f"Here {shown} does not have the axes that it should. Check its shape, also when a size is 1.",
    )
    if is_variable:
        yield f"list({text})", f"Here {shown} is an array, and this step needs a list."
        yield (
            f"__np__.array({text})",
            f"This does not copy {shown}. It is the same array, so changing one changes the other.",
        )
    for function in scope.earlier:
        yield f"{function}({text})", f"A step is missing: {shown} is used without `{function}`."
    for name in scope.unused:
        for term in (name, *(f"{name}[{counter}]" for counter in scope.counters)):
            yield f"{text} + {term}", f"`{name}` is left out of this calculation."


def factors(node: ast.AST, scope: Scope) -> Changes:
    match node:
        case ast.Assign([target], value) if not any(
            isinstance(each, (ast.Name, ast.List)) for each in ast.walk(value)
        ):
            idea = f"`{text_of(target)}` is too large. Print it, to see what it comes to."
            yield f"{text_of(target)} = ({text_of(value)}) / 1000", idea
    if not isinstance(node, (ast.Call, ast.BinOp, ast.Attribute)) and not _is_read(node, scope):
        return
    text = f"({text_of(node)})"
    for name in scope.unused:
        yield f"{text} * {name}", f"`{name}` is left out of this calculation."
    if isinstance(node, (ast.Call, ast.BinOp)):
        yield f"-{text}", "Check the sign of this."
        for name in scope.parameters[:1]:
            yield f"{text} / len({name})", "This is a total, where an average is needed."
