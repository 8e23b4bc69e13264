"""The questions in an Otter assignment's test files, read by Otter itself."""

import ast
import builtins
import contextlib
import doctest
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from otter.test_files import ExceptionTestFile, OKTestFile
from otter.utils import chdir

from nnkit.authoring.packing import Files, below, temporary_bundle
from nnkit.engine.libraries import ALIASES, JUDGES
from nnkit.model import limits
from nnkit.model.assignment import Case, Question
from nnkit.model.errors import KitError


def read_questions(tests: Files, files: Files) -> list[Question]:
    """In the order of their names. Their answers are all the notebook's names that they use."""
    with temporary_bundle(tests | below("files", files)) as bundle:
        bundle.files.mkdir(exist_ok=True)
        # A test file may import the assignment's modules, and open its files, as it is read.
        sys.path.insert(0, str(bundle.files))
        try:
            with chdir(bundle.files), contextlib.redirect_stdout(io.StringIO()):
                return [_question(bundle.folder / name) for name in sorted(tests, key=_natural)]
        finally:
            sys.path.remove(str(bundle.files))


def read_test_file(path: Path) -> Any:
    """Otter's own function would read it in the system's encoding."""
    text, defined = path.read_text(encoding="utf-8-sig"), dict[str, Any]()
    exec(text, defined)
    if defined["OK_FORMAT"]:
        return OKTestFile.from_spec(defined["test"], str(path))
    return ExceptionTestFile.from_string(text, str(path))


def imported_by(tests: Files) -> set[str]:
    """In a doctest's text too."""
    text = "\n".join(data.decode(errors="replace") for data in tests.values())
    return set(re.findall(r"(?m)(?:^ *|>>> |\.\.\. +)(?:import|from) +(\w+)", text))


def _natural(name: str) -> list[tuple[int, str]]:
    return [(int(digits or 0), rest) for digits, rest in re.findall(r"(\d*)(\D*)", name[:-3])]


def _question(path: Path) -> Question:
    try:
        parsed = read_test_file(path)
    except Exception as error:  # It runs the file.
        reason = " ".join(f"{type(error).__name__}: {error}".split())
        raise KitError(f"{path.stem}: Otter cannot read its test file. {reason}") from error
    cases = [
        Case("", each.points, each.hidden, each.failure_message, each.body)
        if isinstance(each.body, str)
        else Case(each.body.test_func.__name__, each.points, each.hidden, each.failure_message)
        for each in parsed.test_cases
    ]
    text = path.read_text(encoding="utf-8-sig")
    answers = [name for each in parsed.test_cases for name in _names(each.body, text)]
    return Question(
        path.stem,
        list(dict.fromkeys(answers)),
        [],
        round(parsed.possible, 4),
        parsed.all_or_nothing,
        limits.CALL_SECONDS,
        cases,
    )


def _names(body: Any, file: str) -> list[str]:
    if isinstance(body, str):
        used = [name for name in _free_names(body) if name not in ALIASES]
        own = [name for name in used if name not in JUDGES and not hasattr(builtins, name)]
        # A case that uses nothing but `sum` must be about the student's own `sum`.
        return own or used
    code = body.test_func.__code__
    looked_up = re.findall(r"""\benv(?:\[|\.get\()["'](\w+)""", file)
    named = [*code.co_varnames[: code.co_argcount], *looked_up]
    return [name for name in named if name != "env" and name not in ALIASES]


def _free_names(case: str) -> Iterator[str]:
    nodes: list[ast.AST] = []
    with contextlib.suppress(ValueError):
        for example in doctest.DocTestParser().get_examples(case):
            with contextlib.suppress(SyntaxError):
                nodes += ast.walk(ast.parse(example.source))
    bound = {getattr(node, "asname", None) or getattr(node, "name", None) for node in nodes}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return (node.id for node in names if node.id not in bound)
