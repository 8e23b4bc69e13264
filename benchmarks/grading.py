"""`nnkit grade` against stock `otter run`, in one run. Use a machine that is otherwise idle."""

import json
import shutil
import statistics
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
    without_jupyterlab,
    without_plugin,
)

from nnkit.authoring.course import Course
from nnkit.authoring.current_build import current_bundle
from nnkit.authoring.master import read_master
from nnkit.catalogue import read_catalogue
from nnkit.engine.pool import available_cores

COURSE = Course(Path(__file__).parent.parent.resolve())
Figures = dict[str, float]
_KINDS: dict[str, dict[str, bool]] = {
    "plain": {},
    "messy": {"plotting": True, "endless": True},
    "bare": {"bare": True},
}


def make_class(name: str, folder: Path, size: int, **kinds: bool) -> list[Path]:
    handout = (COURSE.root / "assignments" / name / f"{name}.ipynb").read_bytes()
    with current_bundle(COURSE, name) as bundle:
        variants = read_catalogue(COURSE.catalogue(name))
        write_class(folder, size, bundle.manifest, handout, variants, **kinds)
    return sorted(folder.iterdir())


def grade(name: str, path: Path, out: Path, *options: str) -> Command:
    shutil.rmtree(out, ignore_errors=True)
    return [BIN / "nnkit", "grade", name, path, "--out", out, "--course", COURSE.root, *options]


def _is_right(number: int) -> bool:
    return number % 3 > 0


def _has_full_marks(questions: list[dict[str, Any]]) -> bool:
    return bool(questions) and all(each["score"] == each["max_score"] for each in questions)


class Comparison:
    """A machine's speed drifts, so each round times stock Otter next to what is compared with it."""

    def __init__(self, name: str, work: Path, size: int, sample: int) -> None:
        self._name, self._work, self._size, self._sample = name, work, size, sample
        self._out, self._stock_zip = work / "out", work / "stock.zip"
        self._stock_zip.write_bytes(without_plugin(COURSE.root / "dist" / name / "autograder.zip"))
        self._written = read_master(COURSE.master(name)).written
        self._classes = {
            kind: make_class(name, work / kind, size, **options) for kind, options in _KINDS.items()
        }

    def one_submission(self) -> Figures:
        notebook = self._classes["plain"][1]
        stock = median_seconds(otter_run(self._stock_zip, notebook, self._work))
        ours = median_seconds(grade(self._name, notebook, self._out))
        return {"stock alone, s": stock, "one submission, s": ours, "one, ratio": stock / ours}

    def whole_classes(self, round_: int) -> Figures:
        messy = self._ours("messy")
        reviews = sum(any(q["score"] is None for q in each) for each in self._automatic())
        assert reviews < self._size / 100
        stock = self._stock("plain", round_)
        plain = self._ours("plain")
        assert list(map(_has_full_marks, self._automatic())) == [
            _is_right(n) for n in range(self._size)
        ]
        lean = self._stock("plain", round_, *without_jupyterlab(self._work))
        one_core = self._ours("plain", "taskset", "-c", "0")
        stock_bare, bare = self._stock("bare", round_), self._ours("bare")
        return {
            f"stock, {available_cores()} at a time, s each": stock,
            "plain, s": plain,
            "plain, ratio": stock * self._size / plain,
            "messy, s": messy,
            "messy, ratio": stock * self._size / messy,
            "messy, for review": reviews,
            "stock without JupyterLab, s each": lean,
            "plain, ratio to that": lean * self._size / plain,
            "messy, ratio to that": lean * self._size / messy,
            "stock on bare, s each": stock_bare,
            "bare, s": bare,
            "bare, ratio": stock_bare * self._size / bare,
            "plain on one core, s": one_core,
            "all cores against one": one_core / plain,
        }

    def large_class(self, size: int) -> Figures:
        make_class(self._name, self._work / "large", size)
        timing = timed(grade(self._name, self._work / "large", self._out), watch_memory=True)
        return {f"{size} submissions, s": timing.seconds, "at most, MB": timing.megabytes}

    def _ours(self, kind: str, *prefix: str) -> float:
        return timed([*prefix, *grade(self._name, self._work / kind, self._out)]).seconds

    def _stock(self, kind: str, round_: int, *prefix: str | Path) -> float:
        numbers = range(round_ * self._sample, (round_ + 1) * self._sample)
        notebooks = [self._classes[kind][n] for n in numbers]
        seconds = stock_seconds_each(self._stock_zip, notebooks, self._work, *prefix)
        for n, notebook in zip(numbers, notebooks, strict=True):
            tests = json.loads((self._work / notebook.stem / "results.json").read_bytes())["tests"]
            assert _has_full_marks([each for each in tests if "max_score" in each]) == _is_right(n)
        return seconds

    def _automatic(self) -> list[list[dict[str, Any]]]:
        results = read_results(self._out)
        assert {result["protection"] for result in results} != {"none"}
        return [
            [q for q in each["questions"] if q["name"] not in self._written] for each in results
        ]


def _report(name: str, *rounds: Figures) -> None:
    for label in rounds[0]:
        values = sorted(each[label] for each in rounds)
        spread = f" ({values[0]:.2f} to {values[-1]:.2f})" * (len(values) > 1)
        click.echo(f"{name} {label}: {statistics.median(values):.2f}{spread}")


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("--size", default=1000, help="Submissions in the class.")
@click.option("--sample", default=6, help="How many of them stock Otter grades in each round.")
@click.option("--rounds", default=3, help="Each figure is the median of this many.")
@click.option("--large", default=0, help="Also grade a class of this size, and watch its memory.")
def main(assignments: tuple[str, ...], size: int, sample: int, rounds: int, large: int) -> None:
    for name in COURSE.choose(assignments):
        with tempfile.TemporaryDirectory() as work:
            comparison = Comparison(name, Path(work), size, sample)
            _report(name, comparison.one_submission())
            _report(name, *map(comparison.whole_classes, range(rounds)))
            if large:
                _report(name, comparison.large_class(large))


if __name__ == "__main__":
    main()
