"""The last cell: what is really in the file that the student is about to upload."""

import ast
import contextlib
import io
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nncheck.guide import Guide, handout_guide
from nncheck.jupyter import display, saved
from nncheck.running.dependence import Dependence
from nncheck.running.driver import Driver
from nncheck.running.kernels import PlainKernel
from nncheck.running.statements import Statement, split_all
from nncheck.values.calls import Raised


def hand_in(grader: Any) -> None:
    """Check the saved notebook from a clean start, and name the file to upload."""
    from IPython.core.getipython import get_ipython
    from IPython.display import display as show

    guide, shell = handout_guide(), get_ipython()
    if not guide.answers or shell is None or shell.history_manager is None:
        print("The hand-in check runs in a built handout, in Jupyter or Colab.")
        return
    history = list(shell.history_manager.input_hist_raw)
    folder = Path(__file__).parents[2]
    if saved.on_colab():
        title, text, colour = _check_on_colab(grader, guide, history, folder)
    else:
        title, text, colour = _check_on_disk(grader, guide, history, folder, shell.user_ns)
    show(
        {"text/html": display.panel(title, text, colour), "text/plain": f"{title}\n{text}"},
        raw=True,
    )


def _check_on_disk(
    grader: Any, guide: Guide, history: list[str], folder: Path, namespace: dict[str, Any]
) -> tuple[str, str, str]:
    path, just_saved = saved.save_and_find(folder, history, namespace)
    if path is None:
        advice = f"Save this notebook in `{folder}`, then run this cell again."
        return "Not ready: no saved notebook was found", advice, display.RED
    statements = _statements(saved.code_cells(path))
    stale = ", ".join(f"`{name}`" for name in _not_in_file(guide, history, statements))
    if stale and not just_saved:
        advice = (
            f"`{path.name}` does not hold the {stale} that you last ran. "
            "Save (Ctrl+S, or Cmd+S on a Mac), then run this cell again. If that was an experiment "
            "that you have deleted, restart the kernel and run all the cells first."
        )
        return "Not ready: your latest work is not saved", advice, display.RED
    lines, ready = _check_statements(grader, guide, statements)
    if stale:
        lines.append(f"! The file's {stale} is not what you last ran. The file is what counts.")
    if just_saved:
        lines.insert(0, "Saved just now, and run from a clean start:")
    else:
        at = time.strftime("%H:%M on %d %b", time.localtime(path.stat().st_mtime))
        lines.insert(0, f"Last saved at {at}. If you have typed since, save and run this again.")
    lines.append(f"\nUpload this one file to your course site: `{path.name}`")
    lines.append(f"It is in `{path.parent}`. In JupyterLab, right-click it to download it.")
    return _verdict(lines, ready)


def _check_on_colab(
    grader: Any, guide: Guide, history: list[str], folder: Path
) -> tuple[str, str, str]:
    path = folder / f"{guide.assignment}.ipynb"
    if saved.fetch_from_colab(path):
        lines, ready = _check_statements(grader, guide, _statements(saved.code_cells(path)))
    else:
        lines, ready = _check_statements(grader, guide, _statements(list(enumerate(history))))
        lines.append("! Colab did not share the notebook, so this checked the cells that you ran.")
    lines.append("\nChoose File > Download > Download .ipynb.")
    lines.append("Upload that one file to your course site. A link to Colab cannot be graded.")
    return _verdict(lines, ready)


def _verdict(lines: list[str], ready: bool) -> tuple[str, str, str]:
    if ready:
        return "Ready to hand in", "\n".join(lines), display.GREEN
    return "You can hand this in, but it would lose points", "\n".join(lines), display.AMBER


def _statements(cells: list[tuple[int, str]]) -> list[Statement]:
    return [each for each in split_all(cells) if not each.text.startswith(("hand_in(", "show."))]


def _not_in_file(guide: Guide, history: list[str], statements: list[Statement]) -> list[str]:
    """The answers whose last run definition, or a helper's, is not among the file's statements."""
    in_file = {ast.dump(statement.node) for statement in statements if statement.node}
    ran = [statement for statement in _statements(list(enumerate(history))) if statement.node]
    latest = {name: statement for statement in ran for name in statement.binds}
    needed = Dependence(ran).reaching(guide.answers)
    helpers = {
        name
        for statement in ran
        if statement.position in needed and isinstance(statement.node, ast.FunctionDef)
        for name in statement.binds
    }
    return [
        name
        for name, statement in latest.items()
        if (name in guide.answers or name in helpers)
        and statement.node
        and ast.dump(statement.node) not in in_file
    ]


def _check_statements(
    grader: Any, guide: Guide, statements: list[Statement]
) -> tuple[list[str], bool]:
    questions = list(dict.fromkeys(answer.question for answer in guide.answers.values()))
    driver = Driver(PlainKernel({}, lambda departure: None), statements, guide.protected)
    needed = driver.dependence.reaching(guide.answers)
    failures: dict[str, str | None] = {}

    def check(question: str) -> None:
        # As in grading, an answer counts if it is right at its own check or at the end.
        if failures.get(question, "") is not None:
            failures[question] = display.first_failure(grader.check(question, driver.namespace))

    def step(statement: Statement, run: Callable[[], Raised | None]) -> Raised | None:
        raised = run() if statement.position in needed else None
        for question in set(statement.checks).intersection(questions):
            check(question)
        return raised

    with contextlib.redirect_stdout(io.StringIO()):
        driver.run(step)
        for question in questions:
            check(question)
    lines = [
        f"✓ {question} passes its public cases"
        if (failure := failures[question]) is None
        else f"✗ {question}: {failure.splitlines()[0]}"
        for question in questions
    ]
    vital = _lacking(guide, [each for each in statements if each.position in needed])
    lines += [
        f"✗ An answer uses `{package}`, which the grader lacks. Rewrite it without that."
        if package in vital
        else f"! The grader lacks `{package}`. That is fine as long as no answer uses it."
        for package in sorted(_lacking(guide, statements))
    ]
    return lines, not vital and not any(failures.values())


def _lacking(guide: Guide, statements: list[Statement]) -> set[str]:
    imported = {package for statement in statements for package in statement.imports}
    return imported - sys.stdlib_module_names - {*guide.importable, *guide.faked}
