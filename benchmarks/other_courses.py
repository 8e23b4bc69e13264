"""`nnkit grade` against stock `otter run`, on an assignment that was written for stock Otter."""

import json
import tempfile
from itertools import cycle
from pathlib import Path

import click
import numpy as np
from timing import BIN, read_results, stock_seconds_each, timed

from nnkit.authoring.mock_student import code_cell
from nnkit.authoring.starter import notebook_of

_SLIPS = [
    ("", ""),
    ("", ""),
    (".mean().sort", ".sum().sort"),
    ("", ""),
    ("idxmax", "max"),
    ("", ""),
]


def pandas_lab(folder: Path) -> tuple[Path, list[str]]:
    """Its zip, and the texts of some notebooks, a third of which have a mistake."""
    rng, stations = np.random.default_rng(0), ["Dock", "Hill", "Mill", "Park", "Quay", "Yard"]
    rows = (
        f"2026-05-{rng.integers(1, 29):02} {rng.integers(24):02}:00,{rng.choice(stations)},"
        f"{rng.random() < 0.7},{round(rng.gamma(2, 12), 1) if rng.random() < 0.98 else ''}"
        for _ in range(5000)
    )
    (folder / "rides.csv").write_text("\n".join(["start,station,member,minutes", *rows]))
    master = Path(__file__).with_name("pandas_lab.txt").read_text("utf-8")
    (folder / "lab.ipynb").write_bytes(notebook_of(master))
    timed([BIN / "otter", "assign", "--no-run-tests", "lab.ipynb", "dist"], folder)
    solved = json.loads((folder / "dist/autograder/lab.ipynb").read_bytes())
    solved["metadata"] = json.loads((folder / "dist/student/lab.ipynb").read_bytes())["metadata"]
    return next(folder.glob("dist/*/*.zip")), [json.dumps(solved).replace(*each) for each in _SLIPS]


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--size", default=200, help="Submissions in the class.")
@click.option("--sample", default=6, help="How many of them stock Otter grades.")
def main(paths: tuple[Path, ...], size: int, sample: int) -> None:
    """PATHS are an autograder zip and notebooks for it. Without them, a pandas lab with a plot."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        zipped, texts = (
            (paths[0], [p.read_text("utf-8") for p in paths[1:]]) if paths else pandas_lab(work)
        )
        (work / "class").mkdir()
        notebooks = [work / f"class/student{n:04}.ipynb" for n in range(size)]
        for number, (path, text) in enumerate(zip(notebooks, cycle(texts), strict=False)):
            notebook = json.loads(text)
            notebook["cells"].append(code_cell(f"print({number})"))
            path.write_text(json.dumps(notebook))
        stock = stock_seconds_each(zipped, notebooks[:sample], work)
        ours = timed([BIN / "nnkit", "grade", zipped, "class"], work).seconds
        results = read_results(work / "graded")
        for path, result in zip(notebooks[:sample], results, strict=False):
            tests = json.loads((work / path.stem / "results.json").read_text("utf-8"))["tests"]
            theirs = {each["name"]: each["score"] for each in tests if "score" in each}
            for each in (each for each in result["questions"] if each["score"] is not None):
                assert abs(each["score"] - theirs[each["name"]]) < 1e-3
        reviews = sum(each["total"] is None for each in results)
        click.echo(
            f"stock {stock:.2f} s each; nnkit {ours:.1f} s for {size}, {reviews} for review: "
            f"{stock * size / ours:.1f}x"
        )


if __name__ == "__main__":
    main()
