"""Ways in which a master can look right while Otter drops a test, leaks one, or gives marks away."""

import ast
import builtins
import re
import symtable
from collections import Counter
from collections.abc import Iterator
from typing import get_args

from nnkit.authoring.master import Master, MasterQuestion
from nnkit.model.results import Cause


def grading_traps(master: Master, name: str) -> Iterator[str]:
    """These would give wrong grades, so they stop a build."""
    for repeated in _repeated(question.name for question in master.questions):
        yield f"Two questions are named {repeated}."
    if not master.is_lesson:
        return
    if not _has_test_functions(master) or not master.config["tests"].get("files"):
        yield "To use nncheck, the assignment config needs `tests: {ok_format: false, files: true}`."
        return
    if master.config.get("name", name) != name or master.path.stem != name:
        yield f"To use nncheck, it must be {name}.ipynb, with `name: {name}` in its config."
    for question in master.questions:
        if not question.answers:
            yield f"{question.name}: its tests use nothing that its solution block defines."
        yield from (f"{question.name}: {trap}" for trap in _test_traps(question))


def _has_test_functions(master: Master) -> bool:
    return not (master.config.get("tests") or {}).get("ok_format", True)


def handout_traps(master: Master) -> Iterator[str]:
    """These leave the grades alone, and are reported by the audit."""
    # Markers see what a model answer printed or drew.
    models = {cell for question in master.exported for cell in question.solution_cells}
    if any(cell.get("outputs") and cell.source not in models for cell in master.notebook.cells):
        yield "The master has saved outputs. Clear them."
    for question in master.questions:
        for cause in re.findall(r"""Failure\(\s*["'](\w*)""", "\n".join(question.test_cells)):
            if cause not in get_args(Cause):
                yield f"{question.name}: the cause {cause!r} is not one of {', '.join(get_args(Cause))}."
        for cell in question.test_cells:
            opening = cell.partition("\n")[0].strip()
            if _is_hidden(cell) and not re.fullmatch(r"#+\s*hidden( test)?\s*#*", opening, re.I):
                yield (
                    f"{question.name}: the comment `{opening}` makes Otter hide the case. Move it "
                    "off the first line."
                )
            if not cell.isascii():
                yield f"{question.name}: a test has non-ASCII text, which Otter misreads on Windows."
        if not master.is_lesson and _has_test_functions(master):
            yield from (f"{question.name}: {trap}" for trap in _test_traps(question))
    for question in master.exported:
        if question.config.get("manual") and question.name not in master.written:
            reason = "has tests" if question.test_cells else "has no `points:`"
            yield f"{question.name} {reason}, so it is not marked."
    export = master.config.get("export_cell", True)
    options = export if isinstance(export, dict) else {}
    if master.is_lesson and export and (options.get("pdf", True) or not options.get("force_save")):
        yield (
            "Otter's export cell zips the last save and wants LaTeX. Set `export_cell: false`, "
            "and end with `nncheck.hand_in(grader)`."
        )


def _repeated(names: Iterator[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def _is_hidden(cell: str) -> bool:
    return bool(re.match(r"\s*#.*\bhidden\b", cell, re.I))


def _test_traps(question: MasterQuestion) -> Iterator[str]:
    functions = []
    for cell in question.test_cells:
        if ".expect_choice(" in cell and not _is_hidden(cell) and "hidden: true" not in cell:
            yield "`expect_choice` in a public case gives the answer away. Start that cell with `# HIDDEN`."
        try:
            body = ast.parse(cell).body
        except SyntaxError as error:
            yield f"a test has a syntax error on line {error.lineno}: {error.msg}."
            continue
        code = [node for node in body if not isinstance(node, ast.Expr)]
        if len(code) != 1 or not isinstance(code[0], ast.FunctionDef):
            yield "Otter keeps only a test cell's one function. Put imports and helpers inside it."
        for function in (node for node in code if isinstance(node, ast.FunctionDef)):
            functions.append(function.name)
            yield from (f"{function.name} {trap}" for trap in _function_traps(function))
    for name in _repeated(iter(functions)):
        yield f"two tests are named {name}, and Otter would keep only one."


def _function_traps(function: ast.FunctionDef) -> Iterator[str]:
    source = ast.unparse(function)
    scopes = symtable.symtable(source, "test", "exec").get_children()
    outside: set[str] = set()
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        outside |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
    for name in sorted(outside - set(vars(builtins))):
        yield f"uses `{name}`, which will not exist when it runs. Import or define it inside."
    if re.search(r"\b(default_rng|Random|RandomState)\(\)", source):
        yield "draws unseeded random numbers, so a grade could change between runs."
