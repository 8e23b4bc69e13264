"""Slips in indexing and in sizes."""

import ast
from itertools import product

from nncheck.hints.edits.scope import Changes, Scope, called, text_of


def indexing(node: ast.AST, scope: Scope) -> Changes:
    match node:
        case ast.Name(name, ast.Load()) if name in scope.variables and name not in scope.counters:
            for counter in scope.counters:
                for part in (counter, f":, {counter}"):
                    yield (
                        f"{name}[{part}]",
                        f"This uses the whole of `{name}`, where each turn of the loop needs only its own part.",
                    )
        case ast.Name(name, ast.Load()) if name in scope.counters:
            for parameter in scope.parameters:
                yield (
                    f"{parameter}[{name}]",
                    f"`{name}` is a position, and this needs what is at that position.",
                )
        case ast.Subscript(whole, ast.Tuple([first, second])):
            yield (
                f"{text_of(whole)}[{text_of(second)}, {text_of(first)}]",
                f"In `{text_of(node)}`, rows and columns are mixed up. The row comes first.",
            )
            for counter in scope.counters if isinstance(first, ast.Slice) else ():
                yield (
                    f"{text_of(whole)}[{counter}, {text_of(second)}]",
                    "A `:` means every row, where each turn of the loop needs only its own.",
                )
        case ast.Subscript(ast.Subscript(whole, first), second):
            yield (
                f"{text_of(whole)}[{text_of(second)}][{text_of(first)}]",
                f"In `{text_of(node)}`, the two positions are mixed up.",
            )
            yield (
                f"{text_of(whole)}[{text_of(first)}, {text_of(second)}]",
                f"In `{text_of(node)}`, the second brackets do not pick a column: they index what "
                "the first ones gave.",
            )
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Tuple):
        whole, index = node.value, text_of(node.slice)
        yield (
            f"{text_of(whole)}[:, {index}]",
            f"`{text_of(node)}` picks a row. Check whether a column is meant.",
        )
        if isinstance(node.slice, ast.BinOp):
            outside = ast.BinOp(
                ast.Subscript(whole, node.slice.left), node.slice.op, node.slice.right
            )
            yield (
                text_of(outside),
                f"In `{text_of(node)}`, the arithmetic is inside the brackets, so it moves the "
                "position instead of changing the value.",
            )
        if not isinstance(node.slice, ast.Constant):
            yield (
                index,
                f"`{text_of(node)}` picks entries out of `{text_of(whole)}`, which is not what is wanted.",
            )
        for counter in scope.counters:
            if isinstance(node.slice, ast.Constant):
                yield (
                    f"{text_of(whole)}[{counter}][{index}]",
                    f"`{text_of(node)}` is the same on every turn of the loop.",
                )
                yield (
                    f"{text_of(whole)}[{counter}]",
                    f"`{text_of(node)}` is the same on every turn of the loop.",
                )
            yield (
                f"{text_of(whole)}[{counter}, {index}]",
                f"`{text_of(node)}` is a whole row, where one entry of each row is meant.",
            )
        yield (
            f"{text_of(whole)}[__np__.arange(len({index})), {index}]",
            f"`{text_of(node)}` picks whole rows, and does not pair each row with its own column.",
        )


def sizes(node: ast.AST, scope: Scope) -> Changes:
    match node:
        case ast.Subscript(ast.Attribute(whole, "shape"), ast.Constant(0 | 1 as axis)):
            yield (
                f"{text_of(whole)}.shape[{1 - axis}]",
                f"`{text_of(node)}` counts along the other axis than the one that is needed.",
            )
        case ast.Call(ast.Name("len"), [whole]):
            yield (
                f"{text_of(whole)}.shape[1]",
                f"`{text_of(node)}` counts rows. Check whether columns are meant.",
            )
        case ast.Call(ast.Name("range"), [start, stop]):
            yield f"range({text_of(stop)})", "Check where this loop starts: positions count from 0."
            yield (
                f"range({text_of(start)} - 1, {text_of(stop)} - 1)",
                "Positions count from 0, so check where this loop starts and stops.",
            )
        case ast.Call(ast.Name("range"), [first, stop, stride]):
            a, b, c = map(text_of, (first, stop, stride))
            yield (
                f"range({a}, {b} + {c}, {c})",
                "A range stops just before its second number, so this loop misses its last turn.",
            )
            yield (
                f"range({a} + {c}, {b}, {c})",
                "Check where this loop starts: positions count from 0.",
            )
        case ast.Call(ast.Name("range"), [stop]):
            yield (
                f"range(len({text_of(stop)}))",
                "`range` wants a count, not the things to be counted.",
            )
            for step in "+-":
                yield (
                    f"range({text_of(stop)} {step} 1)",
                    "This loop runs for one turn too " + ("few." if step == "+" else "many."),
                )
        case ast.Call(function, [ast.Tuple(shape), *_]) if called(node) in (
            "zeros",
            "ones",
            "empty",
        ):
            for axis, step in product(range(len(shape)), "+-"):
                sizes = [
                    f"{text_of(each)} {step} 1" if n == axis else text_of(each)
                    for n, each in enumerate(shape)
                ]
                part = "row" if axis == 0 else "column"
                yield (
                    f"{text_of(function)}(({', '.join(sizes)},))",
                    f"This array is made with one {part} too {'few' if step == '+' else 'many'}.",
                )
        case ast.Constant(int(size)) if size > 1:
            for name in scope.parameters:
                for measure in (f"len({name})", f"len({name}) - 1", f"{name}.shape[1]", name):
                    yield (
                        measure,
                        f"The {size} is fixed in the code, but it should depend on the arguments.",
                    )
        case ast.Constant(float(number)):
            yield from (
                (name, f"The {number} is fixed in the code, but it should come from an argument.")
                for name in scope.parameters
            )
    if (
        isinstance(node, ast.Constant)
        and node.value in (0, 1, -1)
        and not isinstance(node.value, bool)
    ):
        yield (
            str(1 - abs(node.value)),
            f"Check whether the {node.value} is right here, and whether it is needed.",
        )
        yield (
            "-__np__.inf",
            f"Starting from {node.value} goes wrong when every value is below that.",
        )
        yield (
            f"[{node.value}]",
            f"The {node.value} is a bare number, where a list or an array of one entry is needed.",
        )
    if (
        isinstance(node, ast.Subscript)
        or called(node) == "len"
        or (isinstance(node, ast.Name) and node.id in scope.counters)
    ):
        for step in "+-":
            yield f"({text_of(node)} {step} 1)", f"`{text_of(node)}` is off by one here."
