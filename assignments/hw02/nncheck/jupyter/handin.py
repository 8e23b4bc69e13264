"""The last cell: which file to upload, and what the grader will make of it."""

import ast
import time
import uuid
from pathlib import Path
from typing import Any

from nncheck.guide import Guide, handout_guide
from nncheck.jupyter import display, history, saved
from nncheck.jupyter.forecast import forecast
from nncheck.running.cells import Cells
from nncheck.running.dependence import Dependence
from nncheck.running.statements import split_all

_Panel = tuple[str, list[str], str]
_CANDIDATES_CHECKED = 3
_earlier: list[tuple[str, float]] = []
"""The mark and the time of each run of the cell in this kernel."""


def hand_in(grader: Any) -> None:
    """Check the saved notebook from a clean start, and name the file to upload."""
    from IPython.display import display as show

    guide = handout_guide()
    if not guide.answers or not history.cells():
        print("The hand-in check runs in a built handout, in Jupyter or Colab.")
        return
    mark = uuid.uuid4().hex

    def output(title: str, lines: list[str], colour: str) -> dict[str, str]:
        text = "\n".join(lines)
        page = display.panel(title, text, colour) + f'<span hidden data-hand-in="{mark}"></span>'
        return {"text/html": page, "text/plain": f"{title}\n{text}"}

    waiting = ["Your answers are being run from a clean start."]
    shown = show(output("Checking", waiting, display.AMBER), raw=True, display_id=True)
    shown.update(
        output(*(_on_colab(guide) if saved.on_colab() else _on_disk(guide, mark))), raw=True
    )
    _earlier.append((mark, time.time()))


def _on_colab(guide: Guide) -> _Panel:
    cells = saved.fetch_from_colab()
    title, lines, colour = _verdict(*(cells or (history.cells(), [])), guide)
    if not cells:
        lines.append("! Colab did not share the notebook, so this checked the cells that you ran.")
    lines.append("\nChoose File > Download > Download .ipynb.")
    lines.append("Upload that one file to your course site. A link to Colab cannot be graded.")
    return title, lines, colour


def _on_disk(guide: Guide, mark: str) -> _Panel:
    if path := saved.save_and_find(mark):
        return _one_file(path, guide, "Saved just now, and run from a clean start:")
    paths = saved.candidates()
    # A save since an earlier run of this cell has left that run's mark in the file.
    paths = next(filter(None, (saved.holding(old, paths) for old, _ in reversed(_earlier))), paths)
    if not paths:
        advice = "Save this notebook in the folder that it came in, then run this cell again."
        return "Not ready: no saved notebook was found", [advice], display.RED
    if len(paths) > 1:
        return _several_files(paths, guide)
    [path] = paths
    has_saved_since = _earlier and path.stat().st_mtime > _earlier[-1][1]
    if not has_saved_since and (stale := _not_in_file(guide, saved.read(path)[0])):
        advice = (
            f"`{path.name}` does not hold the {', '.join(f'`{name}`' for name in stale)} that you "
            "last ran. Save (Ctrl+S, or Cmd+S on a Mac), then run this cell again."
        )
        return "Not ready: your latest work may not be saved", [advice], display.RED
    opening = f"Last saved at {_saved_at(path)}. If you have typed since, save and run this again."
    return _one_file(path, guide, opening)


def _one_file(path: Path, guide: Guide, opening: str) -> _Panel:
    title, lines, colour = _verdict(*saved.read(path), guide)
    closing = [
        f"\nUpload this one file to your course site: `{path.name}`",
        f"It is in `{path.parent}`. In JupyterLab, right-click it to download it.",
    ]
    return title, [opening, *lines, *closing], colour


def _several_files(paths: list[Path], guide: Guide) -> _Panel:
    lines = [
        "This editor does not say which file is open. Save, and run this cell again to find out, "
        "or upload the one whose name is on this notebook's tab:"
    ]
    for place, path in enumerate(paths):
        lines.append(f"• `{path.name}`, saved at {_saved_at(path)}")
        if place < _CANDIDATES_CHECKED:
            passing = sum(not each.failure for each in forecast(*saved.read(path), guide))
            lines[-1] += f", passes {passing} of {len(guide.questions)} checks"
    return "Which file is this notebook?", lines, display.AMBER


def _saved_at(path: Path) -> str:
    return time.strftime("%H:%M on %d %b", time.localtime(path.stat().st_mtime))


def _verdict(code: Cells, text: Cells, guide: Guide) -> _Panel:
    outlooks = forecast(code, text, guide)
    failing = {
        name for each in outlooks if each.failure for name in guide.answers_of(each.question)
    }
    lines, at_risk, waiting = [], 0.0, False
    for each in outlooks:
        builds_on = guide.answers[guide.answers_of(each.question)[0]].builds_on
        if not each.failure:
            lines.append(f"✓ {each.question} passes its public cases")
        elif root := next((n for n in builds_on if n in failing and n in each.uses), None):
            lines.append(f"– {each.question} cannot be checked until `{root}` is right")
            waiting = True
        else:
            at_risk += guide.questions[each.question].points
            lines.append(
                f"? {each.question} {each.obstacle}, so it would wait for your instructor to review it"
                if each.obstacle
                else f"✗ {each.question}: {each.failure.splitlines()[0]}"
            )
    sources = [source.strip() for _, source in sorted([*code, *text])]
    for name, written in guide.written.items():
        cells = written.untouched
        if cells and any(sources[n : n + len(cells)] == cells for n in range(len(sources))):
            at_risk += written.points
            lines.append(f"✗ {name}: the place for your answer is still as it was handed out.")
        else:
            lines.append(f"• {name} will be marked by a person")
    if not failing and not at_risk:
        return "Ready to hand in", lines, display.GREEN
    if waiting:
        lines.append(
            "The grader tries each – with a right earlier answer, so one mistake costs only once."
        )
    total = sum(question.points for question in guide.questions.values())
    total += sum(question.points for question in guide.written.values())
    return (
        f"You can hand this in, but {at_risk:g} of {total:g} points are at risk",
        lines,
        display.AMBER,
    )


def _not_in_file(guide: Guide, code: Cells) -> list[str]:
    """The answers whose last run definition, or a helper's, is not among the file's statements."""
    in_file = {ast.dump(statement.node) for statement in split_all(code) if statement.node}
    ran = [statement for statement in split_all(history.cells()) if statement.node]
    needed = Dependence(ran).reaching(guide.answers)
    latest = {name: statement for statement in ran for name in statement.binds}
    return [
        name
        for name, each in latest.items()
        if each.node and ast.dump(each.node) not in in_file
        if name in guide.answers
        or (each.position in needed and isinstance(each.node, ast.FunctionDef))
    ]
