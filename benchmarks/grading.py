"""`nnkit grade` against stock `otter run`, in one run. Use a machine that is otherwise idle."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import click
from classes import write_class
from timing import (
    BIN,
    Command,
    median_seconds,
    otter_run,
    read_results,
    stock_seconds_each,
    timed,
    without_plugin,
)

from nnkit.authoring.course import Course
from nnkit.authoring.current_build import current_bundle
from nnkit.authoring.master import read_master
from nnkit.catalogue import read_catalogue
from nnkit.engine.pool import available_cores

COURSE = Course(Path(__file__).parent.parent.resolve())


def make_class(name: str, folder: Path, size: int, **kinds: bool) -> list[Path]:
    handout = (COURSE.root / "assignments" / name / f"{name}.ipynb").read_bytes()
    with current_bundle(COURSE, name) as bundle:
        variants = read_catalogue(COURSE.catalogue(name))
        write_class(folder, size, bundle.manifest, handout, variants, **kinds)
    return sorted(folder.iterdir())


def grade(name: str, path: Path, out: Path, *options: str) -> Command:
    shutil.rmtree(out, ignore_errors=True)
    return [BIN / "nnkit", "grade", name, path, "--out", out, "--course", COURSE.root, *options]


def _has_full_marks(questions: list[dict[str, Any]]) -> bool:
    return bool(questions) and all(each["score"] == each["max_score"] for each in questions)


def compare(name: str, work: Path, size: int, sample: int, large: int) -> None:
    notebooks = make_class(name, work / "class", size)
    stock_zip, out, cores = work / "stock.zip", work / "out", available_cores()
    stock_zip.write_bytes(without_plugin(COURSE.root / "dist" / name / "autograder.zip"))

    stock_one = median_seconds(otter_run(stock_zip, notebooks[1], work))
    stock_each = stock_seconds_each(stock_zip, notebooks[:sample], work)
    click.echo(
        f"{name} stock otter run: {stock_one:.2f} s alone, {stock_each:.2f} s each, {cores} at a time"
    )

    written = read_master(COURSE.master(name)).written

    def automatic(result: dict[str, Any]) -> list[dict[str, Any]]:
        return [each for each in result["questions"] if each["name"] not in written]

    def report(label: str, seconds: float, count: int, stock: float) -> None:
        each = seconds / count
        click.echo(
            f"{name} {label}: {seconds:.2f} s, {1000 * each:.1f} ms each, {stock / each:.1f}x"
        )

    whole = timed(grade(name, work / "class", out)).seconds
    report(f"{size} submissions", whole, size, stock_each)
    results = read_results(out)
    assert {result["protection"] for result in results} != {"none"}
    is_right = [_has_full_marks(automatic(result)) for result in results]
    assert is_right == [n % 3 > 0 for n in range(size)]
    for notebook, expected in zip(notebooks[:sample], is_right, strict=False):
        tests = json.loads((work / notebook.stem / "results.json").read_text("utf-8"))["tests"]
        assert _has_full_marks([test for test in tests if "max_score" in test]) == expected

    one_core = timed(["taskset", "-c", "0", *grade(name, work / "class", out)]).seconds
    report(f"{size} on one core", one_core, size, stock_one)
    click.echo(f"{name}   {cores} cores are {one_core / whole:.2f} times as fast")
    report("one submission", median_seconds(grade(name, notebooks[1], out)), 1, stock_one)
    for label, endless in (("10% plotting", False), ("10% plotting, 2% endless", True)):
        make_class(name, work / label, size, plotting=True, endless=endless)
        report(label, timed(grade(name, work / label, out)).seconds, size, stock_each)
        reviews = sum(
            any(q["score"] is None for q in automatic(each)) for each in read_results(out)
        )
        click.echo(f"{name}   {reviews} for review")
        assert reviews < size / 100
    bare = make_class(name, work / "bare", size, bare=True)
    stock_bare = stock_seconds_each(stock_zip, bare[:sample], work)
    click.echo(f"{name} stock otter run, without figures or checks: {stock_bare:.2f} s each")
    seconds = timed(grade(name, work / "bare", out)).seconds
    report("without figures or checks", seconds, size, stock_bare)
    if large:
        make_class(name, work / "large", large)
        timing = timed(grade(name, work / "large", out), watch_memory=True)
        report(f"{large} submissions", timing.seconds, large, stock_each)
        click.echo(
            f"{name}   {timing.seconds / whole:.1f} times as long, {timing.megabytes:.0f} MB at most"
        )


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("--size", default=1000, help="Submissions in the class.")
@click.option("--sample", default=12, help="How many of them stock Otter grades.")
@click.option("--large", default=0, help="Also grade a class of this size, and watch its memory.")
def main(assignments: tuple[str, ...], size: int, sample: int, large: int) -> None:
    for name in COURSE.choose(assignments):
        with tempfile.TemporaryDirectory() as work:
            compare(name, Path(work), size, sample, large)


if __name__ == "__main__":
    main()
