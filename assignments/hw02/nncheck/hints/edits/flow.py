"""Slips in storing results, and in what happens inside a loop."""

import ast
import copy
import re
from collections.abc import Iterator
from itertools import pairwise

from nncheck.hints.edits.scope import Changes, Scope, call_with, called, text_of


def containers(node: ast.AST, scope: Scope) -> Changes:
    name = called(node)
    whole = "This makes an array for whole numbers, so fractions that are stored in it are cut off."
    if isinstance(node, ast.Call) and re.search("zeros|ones|empty|full|array|copy", name):
        yield f"{text_of(node)}.astype(float)", whole
    match node:
        case ast.Call(function) if name == "vectorize":
            yield (
                call_with(text_of(function), node, extra="otypes=[float]"),
                "`vectorize` takes its type from its first result. If that is a whole number, "
                "later fractions are cut off.",
            )
        case ast.Call(_, [like]) if name.endswith("_like"):
            lengths = [f"len({other})" for other in scope.parameters]
            for shape in [*lengths, *(f"(len({text_of(like)}), {each})" for each in lengths)]:
                yield (
                    f"__np__.zeros({shape})",
                    f"This makes an array like `{text_of(like)}`, which is not the size of the result.",
                )
        case ast.BinOp(ast.List([row]), ast.Mult(), count):
            yield (
                f"[{text_of(row)} for _ in range({text_of(count)})]",
                (
                    "`*` on a list repeats one and the same inner list, so changing one row changes them all."
                ),
            )


def statements(node: ast.AST, scope: Scope) -> Changes:
    match node:
        case ast.Assign([ast.Subscript(ast.Name(name), ast.Name())], value):
            yield (
                f"{name}.append({text_of(value)})",
                f"`{name}` starts empty, and a list does not grow by assigning to a position.",
            )
        case ast.Assign(
            [ast.Name(name)],
            ast.Call(ast.Attribute(ast.Name(), "append" | "insert" | "extend" as method)) as value,
        ):
            yield (
                text_of(value),
                f"A list's `{method}` changes the list and gives None, so `{name}` becomes None.",
            )
        case ast.Return(
            ast.Call(ast.Attribute(items, "append" | "insert" | "extend" as method)) as value
        ):
            yield (
                f"__kept__ = {text_of(items)}\n{call_with(f'__kept__.{method}', value)}\nreturn __kept__",
                f"A list's `{method}` changes the list and gives None.",
            )
        case ast.Expr(ast.Call(ast.Name("print"), [*_, value])):
            yield (
                f"return {text_of(value)}",
                "Printing a result shows it, but does not `return` it.",
            )
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield f"{text_of(left)} = {text_of(right)}", "`==` only compares, and stores nothing."
        case ast.For(target, items) if called(items) != "range":
            body = "\n".join(
                f"    {line}" for each in node.body for line in text_of(each).splitlines()
            )
            for wrapped, idea in (
                ("range({})", "A loop cannot run over a number, only over a range of them."),
                (
                    "range(len({}))",
                    f"`{text_of(target)}` takes the values themselves, and is then used as a position.",
                ),
                (
                    "enumerate({})",
                    "This loop gets only the values, and not their positions with them.",
                ),
                (
                    "zip(*{})",
                    "This loop takes each of these whole, in turn. It does not pair their entries.",
                ),
                ("({}).T", "A loop over a matrix gives its rows. Check whether columns are meant."),
            ):
                yield f"for {text_of(target)} in {wrapped.format(text_of(items))}:\n{body}", idea
    match node:
        case ast.Assign([target], value):
            yield (
                f"{text_of(target)} += {text_of(value)}",
                f"`{text_of(target)}` is overwritten here, where it should be added to.",
            )
            if isinstance(target, ast.Name) and scope.attributes:
                yield (
                    f"self.{target.id} = {target.id} = {text_of(value)}",
                    f"`{target.id}` is gone when the method ends. Only what is stored on `self` stays.",
                )
        case ast.AugAssign(target, _, value):
            yield (
                f"{text_of(target)} = {text_of(value)}",
                f"`{text_of(target)}` is added to here, where it should be replaced.",
            )
            yield (
                f"{text_of(target)}.append({text_of(value)})",
                "`+=` on a list adds each part by itself, and not the whole as one item.",
            )
        case ast.Expr(value) if not isinstance(value, ast.Constant):
            if not scope.returns:
                yield f"return {text_of(value)}", "This is worked out, but never returned."
            for name in scope.variables:
                yield (
                    f"{name} = {text_of(value)}",
                    "This gives a new value, which is not kept anywhere.",
                )


def unused_turns(node: ast.AST, scope: Scope) -> Changes:
    match node:
        case ast.For(ast.Name(item), ast.Name(whole)) if item in scope.unused:
            head, _, body = text_of(node).partition("\n")
            yield (
                head + "\n" + re.sub(rf"\b{whole}\b", item, body),
                f"This loop never uses `{item}`. Its body reads the whole of `{whole}` instead.",
            )


def direction(node: ast.AST, scope: Scope) -> Changes:
    if isinstance(node, ast.For):
        _, _, body = text_of(node).partition("\n")
        yield (
            f"for {text_of(node.target)} in list({text_of(node.iter)})[::-1]:\n{body}",
            "Check which end this loop starts from.",
        )


def unpacking(node: ast.AST, scope: Scope) -> Changes:
    if isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store):
        yield (
            text_of(ast.Tuple(node.elts[::-1])),
            "Check the order in which these names are unpacked.",
        )


def needless(node: ast.AST, scope: Scope) -> Changes:
    if isinstance(node, (ast.If, ast.IfExp)):
        for branch in (node.orelse, node.body):
            source = "\n".join(map(text_of, branch if isinstance(branch, list) else [branch]))
            yield source or "pass", "This `if` makes a special case where none is wanted."
    if isinstance(node, (ast.Assign, ast.AugAssign, ast.Break)):
        yield "pass", "This step should not be there at all."


def rearrangements(
    block: list[ast.stmt], scope: Scope, *, is_whole: bool
) -> Iterator[tuple[list[ast.stmt], ast.stmt, str]]:
    """The block with one statement moved or added, that statement or its neighbour, and the idea."""
    for at, loop in enumerate(block):
        if not isinstance(loop, (ast.For, ast.While)):
            continue
        before, after = block[:at], block[at + 1 :]

        def around(body: list[ast.stmt], loop: ast.For | ast.While = loop) -> ast.stmt:
            changed = copy.copy(loop)
            changed.body = body
            return changed

        for count in range(1, len(loop.body)):
            moved = loop.body[-count:]
            idea = "This is indented inside the loop, so it happens on every turn instead of once at the end."
            if isinstance(moved[0], ast.Return):
                idea = "This `return` is inside the loop, so the function ends on the first turn."
            yield [*before, around(loop.body[:-count]), *moved, *after], moved[0], idea
        if len(loop.body) > 1 and not isinstance(loop.body[0], ast.For):
            idea = "This is inside the loop, so every turn starts again and loses what came before."
            yield [*before, loop.body[0], around(loop.body[1:]), *after], loop.body[0], idea
        for moved_up in before[-3:]:
            idea = "This happens only once, before the loop, but each turn needs it afresh."
            yield [*before, around([moved_up, *loop.body]), *after], moved_up, idea
            match moved_up:
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name(step), [value])):
                    start, again = ast.parse(
                        f"{name} = {text_of(value)}\n{name} = {step}({name})"
                    ).body
                    kept = [start if each is moved_up else each for each in before]
                    idea = (
                        f"`{step}` is applied only once, before the loop, but each turn needs it."
                    )
                    yield [*kept, around([again, *loop.body]), *after], moved_up, idea
        for count in range(1, min(len(after), 2) + 1):
            if isinstance(after[count - 1], ast.Return):
                break
            idea = "This is outside the loop, so it happens only once, after the last turn."
            yield [*before, around([*loop.body, *after[:count]]), *after[count:]], after[0], idea
    if is_whole and not isinstance(block[-1], ast.Return):
        for name in scope.variables:
            yield (
                [*block, *ast.parse(f"return {name}").body],
                block[-1],
                "The function ends after this without a `return`, so it gives None.",
            )


def swaps(block: list[ast.stmt]) -> Iterator[tuple[list[ast.stmt], ast.stmt, str]]:
    for at, (first, second) in enumerate(pairwise(block)):
        if not isinstance(second, ast.Return):
            idea = "This comes too early. Check its order with the step after it."
            yield [*block[:at], second, first, *block[at + 2 :]], first, idea
