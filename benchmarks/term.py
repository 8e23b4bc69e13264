"""What comes after the first run, on a large record: late work, decisions, marking and publishing."""

import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import click
from classes import write_class
from grading import COURSE
from playwright.sync_api import Page, sync_playwright
from timing import BIN, Command, timed

from nnkit.authoring.current_build import current_bundle
from nnkit.authoring.mock_extras import read_extras
from nnkit.authoring.mock_student import write_in
from nnkit.authoring.packing import zipped
from nnkit.catalogue import read_catalogue
from nnkit.model.written import SavedCell

_RUNS = 5
_PAINTED = (
    """new Promise(resolve => requestAnimationFrame(() => setTimeout(() => resolve(Date.now()))))"""
)


def make_term(work: Path, size: int) -> dict[str, bytes]:
    """hw01 with the demo's written question, which no two students answer alike. Returns their files."""
    extras = read_extras(COURSE, "hw01")
    assert extras
    course = extras.added_to(COURSE, "hw01", work / "course")
    timed([BIN / "nnkit", "build", "hw01", "--course", course.root])
    handout = (course.root / "assignments/hw01/hw01.ipynb").read_bytes()
    with current_bundle(course, "hw01") as bundle:
        manifest = bundle.manifest
    write_class(work / "class", size, manifest, handout, read_catalogue(course.catalogue("hw01")))
    files, rows = {}, ["Student,ID,Section,hw01 (1)", "Points Possible,,,10"]
    for n, path in enumerate(sorted((work / "class").iterdir())):
        notebook = json.loads(path.read_bytes())
        text = f"{extras.answers[n % len(extras.answers)].text}\n\nThat is my answer, number {n}."
        write_in(notebook, manifest.marking[extras.name], [SavedCell("markdown", text)])
        files[f"student{n}_{100_000 + n}_{900_000 + n}_hw01.ipynb"] = json.dumps(notebook).encode()
        rows.append(f"Student {n},{100_000 + n},A,")
    (work / "export.csv").write_text("\n".join(rows))
    return files


def until_shown(page: Page, key: str) -> float:
    """From the key's press until a frame of the next page has been drawn, by the browser's clock."""
    pressed = page.evaluate("Date.now()")
    with page.expect_navigation():
        page.keyboard.press(key)
    return float(page.evaluate(_PAINTED) - pressed) / 1000


def in_the_browser(out: Path, size: int) -> None:
    command: Command = [BIN / "nnkit", "review", out, "--no-browser"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        assert server.stdout
        try:
            server.stdout.readline()
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(server.stdout.readline())
            until_shown(page, "m")
            until_shown(page, "1")
            seconds = []
            while "/answer" in page.url:
                page.keyboard.press("1")
                seconds.append(until_shown(page, "Enter"))
            assert len(seconds) == size
            slowest = statistics.quantiles(seconds, n=20)[-1]
            click.echo(
                f"the next answer: median {statistics.median(seconds):.3f} s, 95% within {slowest:.3f} s"
            )
            for label, key in [
                ("the queue", "q"),
                ("the preview", "p"),
                ("publishing", "Enter"),
                ("the students", "s"),
            ]:
                click.echo(f"{label}: {until_shown(page, key):.2f} s")
        finally:
            server.terminate()


@click.command()
@click.option("--size", default=1000, help="Students in the class.")
@click.option("--keep", type=Path, help="Work in this new folder, and leave it.")
def main(size: int, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        work = keep or Path(temporary)
        files, out = make_term(work, size), work / "graded"
        late = [files.popitem() for _ in range(_RUNS)]
        (work / "download.zip").write_bytes(zipped(files))

        def grade(*more: str | Path) -> float:
            options: Command = [
                "--gradebook",
                work / "export.csv",
                "--out",
                out,
                "--course",
                work / "course",
            ]
            return timed([BIN / "nnkit", "grade", "hw01", *more, *options]).seconds

        def one_more(name: str, data: bytes) -> float:
            (work / name).write_bytes(data)
            return grade(work / name)

        def decision(n: int) -> float:
            (work / "appeal.csv").write_text(f"student,change,reason\n{100_000 + n},1,Appeal\n")
            return grade("--adjustments", work / "appeal.csv")

        click.echo(f"the first run: {grade(work / 'download.zip'):.1f} s")
        click.echo(f"the same download again: {grade(work / 'download.zip'):.2f} s")
        click.echo(
            f"one more submission: {statistics.median(one_more(*each) for each in late):.2f} s"
        )
        in_the_browser(out, size)
        click.echo(
            f"a decision, with publishing: {statistics.median(map(decision, range(_RUNS))):.2f} s"
        )


if __name__ == "__main__":
    main()
