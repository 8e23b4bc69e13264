"""`otter grade` with our zip and with a stock one, and nbgrader, on one class in one run."""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import click
from grading import COURSE, grade, make_class
from timing import BIN, Command, files_in, timed, without_plugin

from nnkit.authoring.packing import write_folder, zipped
from nnkit.engine.pool import available_cores

_STOCK_ENTRY = b'from otter.run.run_autograder import main\nmain("/autograder")\n'


def stock_zip(ours: Path, work: Path) -> Path:
    """The same tests and image recipe, but with Otter's own runner and kernel."""
    path = work / "stock.zip"
    path.write_bytes(without_plugin(ours))
    files = files_in(path) | {"run_otter.py": _STOCK_ENTRY}
    files["requirements.txt"] += b"otter-grader[grading]==7.0.0\nmatplotlib\n"
    files["run_autograder"] = files["run_autograder"].replace(
        b"\nexport ", b"\nexport PATH=/opt/nnkit/bin:$PATH ", 1
    )
    path.write_bytes(zipped(files))
    return path


def otter_grade(archive: Path, image: str, notebooks: list[Path], work: Path) -> float:
    """Seconds for each submission, leaving out the time to build or look up the image."""

    def command(chosen: list[Path]) -> Command:
        options = ["--image", image, "--containers", str(available_cores()), "-o", str(work)]
        return [
            BIN / "otter",
            "grade",
            "-n",
            f"bench-{archive.stem}",
            "-a",
            archive,
            *options,
            *chosen,
        ]

    timed(command(notebooks[:2]))
    few, many = timed(command(notebooks[:2])).seconds, timed(command(notebooks)).seconds
    assert (work / "final_grades.csv").read_text("utf-8").count("Completed") == len(notebooks)
    return (many - few) / (len(notebooks) - 2)


def for_nbgrader(notebook: dict[str, Any]) -> bytes:
    """Each check becomes a graded cell that runs all of the question's cases. Figures are left
    out, as the other graders leave them out."""
    cells = []
    for cell in notebook["cells"]:
        tags, source = cell["metadata"].get("tags", []), "".join(cell["source"])
        mark = {"grade_id": cell["id"], "schema_version": 3, "grade": False, "locked": False}
        if check := re.fullmatch(r'grader.check\("(\w+)"\)', source):
            cell["source"] = f"exec(open('tests/{check[1]}.py').read(), {{'env': globals()}})"
            cell["metadata"] = {"nbgrader": mark | {"grade": True, "solution": False, "points": 1}}
        elif "otter_answer_cell" in tags:
            cell["metadata"] = {"nbgrader": mark | {"solution": True}}
        elif "import otter" in source:
            cell["source"] = "import numpy as np"
        if "otter_ignore" not in tags:
            cells.append(cell)
    return json.dumps(notebook | {"cells": cells}).encode()


def nbgrader(program: Path, name: str, ours: Path, notebooks: list[Path], work: Path) -> float:
    files = {path.removeprefix("files/"): data for path, data in files_in(ours).items()}
    support = {
        p: d for p, d in files.items() if p.startswith(("nncheck/", "nnref/", "nnlesson/", "data/"))
    }
    for path in (path for path in files if path.startswith("tests/")):
        cases = re.sub(r"(?m)^(from otter|@test_case).*", "", files[path].decode())
        calls = "".join(f"\n{case}(env)" for case in re.findall(r"def (test_\w+)", cases))
        support[path] = (cases + calls).encode()
    converted = [for_nbgrader(json.loads(path.read_bytes())) for path in notebooks]
    write_folder(work / "source" / name, support | {f"{name}.ipynb": converted[1]})
    write_folder(
        work / "submitted", {f"s{n}/{name}/{name}.ipynb": data for n, data in enumerate(converted)}
    )
    quiet = "--log-level=ERROR"
    # nbgrader runs alembic, which is installed beside it.
    start: Command = ["env", f"PATH={program.parent}:{os.environ['PATH']}", program]
    timed([*start, "generate_assignment", name, quiet], work)
    return timed([*start, "autograde", name, quiet], work).seconds / len(notebooks)


@click.command()
@click.argument("name", default="hw01")
@click.option("--image", help="A base image for `otter grade`. Needs a Docker engine.")
@click.option("--nbgrader", "program", default=shutil.which("nbgrader"), help="Its executable.")
@click.option("--sample", default=22, help="How many submissions the peers grade.")
def main(name: str, image: str | None, program: str | None, sample: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work, ours = Path(folder), COURSE.root / "dist" / name / "autograder.zip"
        notebooks = make_class(name, work / "class", 1000)
        each = {"nnkit grade": timed(grade(name, work / "class", work / "out")).seconds / 1000}
        if image:
            each["otter grade, our zip"] = otter_grade(ours, image, notebooks[:sample], work)
            each["otter grade, stock"] = otter_grade(
                stock_zip(ours, work), image, notebooks[:sample], work
            )
        if program:
            each["nbgrader autograde"] = nbgrader(
                Path(program), name, ours, notebooks[:sample], work
            )
    for label, seconds in each.items():
        click.echo(
            f"{label}: {1000 * seconds:.0f} ms each, {seconds / each['nnkit grade']:.0f}x ours"
        )


if __name__ == "__main__":
    main()
