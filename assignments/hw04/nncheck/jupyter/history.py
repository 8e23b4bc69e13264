"""What the cells run in this kernel say about an answer that is missing or out of date."""

import ast
import sys
from dataclasses import replace
from typing import Any

from nncheck.compare import Failure
from nncheck.guide import Guide
from nncheck.hints.errors import plain_cause
from nncheck.jupyter import saved
from nncheck.running.cells import Cells, is_code_for
from nncheck.running.statements import Statement, split
from nncheck.values.inspection import lookalike

_TO_CODE = "Click beside it, press Esc and then Y to make it code again, and run it."


def cells() -> Cells:
    """Every cell that has been run, in order."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    manager = shell and shell.history_manager
    return list(enumerate(manager.input_hist_raw)) if manager else []


def unparsed(name: str) -> Failure | None:
    """If its cell was last run with a syntax error, the kernel still has an older `name`."""
    cell = _last_cell_for(name, cells())
    error = next((each.syntax_error for each in cell if each.syntax_error), None)
    if error is None:
        return None
    cause = plain_cause(f"{error.kind}: {error.message}", error.line)
    return Failure(
        "raised", f"The cell with `{name}` did not run: {replace(error, place='')}\n{cause}".strip()
    )


def why_blank(name: str, namespace: Any, guide: Guide) -> Failure | None:
    if not cells():
        return None
    is_function = bool(name in guide.answers and guide.answers[name].parameters)
    if near := lookalike(name, vars(sys.modules["__main__"]), guide.protected, is_function):
        return Failure.misspelt(name, near)
    if _is_attempt(name, _last_cell_for(name, cells())):
        if name in namespace and namespace[name] is None:
            return Failure.is_none(name)
        advice = (
            f"The cell with `{name}` was run, but left it without a value. If it shows an error, "
            "fix that first."
        )
        return Failure("unanswered", advice)
    paths = saved.candidates()
    code, text = saved.read(paths[0]) if len(paths) == 1 else ([], [])
    if any(is_code_for([name], source) for _, source in text):
        return Failure(
            "unanswered", f"The cell with `{name}` has become text, so it never runs. {_TO_CODE}"
        )
    if name not in namespace:
        advice = (
            f"The cell with `{name}` has not been run since the kernel started. A restart forgets "
            "everything, so choose Run > Run All Above Selected Cell."
        )
    elif _is_attempt(name, _last_cell_for(name, code)):
        advice = f"You have written `{name}`, but not run its cell since. Run it, then this check."
    else:
        advice = (
            f"`{name}` is not attempted yet. Replace the `...` in its cell, then run that cell."
        )
    return Failure(
        "unanswered",
        f"{advice}\nIf its cell has no `[ ]:` beside it, it has become text. {_TO_CODE}",
    )


def _last_cell_for(name: str, among: Cells) -> list[Statement]:
    for number, source in reversed(among):
        statements = split(number, source) if name in source else []
        if any(name in each.binds for each in statements):
            return statements
    return []


def _is_attempt(name: str, cell: list[Statement]) -> bool:
    """Whether the cell gives `name` something other than the handout's `...`."""
    own = [each.node for each in cell if each.node and name in each.binds]
    return bool(own) and not any(getattr(node, "value", None) is ... for node in ast.walk(own[-1]))
