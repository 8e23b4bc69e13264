"""Timing whole commands, as their users run them."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from nnkit.authoring.packing import zipped
from nnkit.engine.pool import available_cores

BIN = Path(sys.executable).parent
# An installed kit has its bytecode, as Otter does.
_ENVIRONMENT = os.environ | {
    "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
    "PYTHONDONTWRITEBYTECODE": "",
}
Command = list[str | Path]


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    """The most that the command and all its descendants held at once, if that was watched."""


def timed(command: Command, cwd: Path | None = None, *, watch_memory: bool = False) -> Timing:
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command, cwd=cwd, env=_ENVIRONMENT, stdout=subprocess.DEVNULL) as process:
        root = psutil.Process(process.pid)
        while watch_memory and process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [root, *root.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Timing(time.perf_counter() - started, peak / 2**20)


def median_seconds(command: Command, cwd: Path | None = None, runs: int = 3) -> float:
    return statistics.median(timed(command, cwd).seconds for _ in range(runs))


def read_results(out: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (out / "results.jsonl").read_text("utf-8").splitlines()]


def otter_run(archive: Path, notebook: Path, work: Path) -> Command:
    (work / notebook.stem).mkdir(exist_ok=True)
    return [BIN / "otter", "run", "-a", archive, "-o", work / notebook.stem, notebook]


def without_jupyterlab(work: Path) -> Command:
    """A prefix for a command. Otter starts far more slowly beside a package that JupyterLab brings."""
    (work / "hiding").mkdir(exist_ok=True)
    (work / "hiding" / "rfc3987_syntax.py").write_text("raise ImportError")
    return ["env", f"PYTHONPATH={work / 'hiding'}"]


def stock_seconds_each(
    archive: Path, notebooks: list[Path], work: Path, *prefix: str | Path
) -> float:
    """With one at a time on each core."""
    started = time.perf_counter()
    with ThreadPoolExecutor(available_cores()) as pool:
        list(pool.map(timed, ([*prefix, *otter_run(archive, each, work)] for each in notebooks)))
    return (time.perf_counter() - started) / len(notebooks)


def files_in(archive: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def without_plugin(archive: Path) -> bytes:
    files = files_in(archive)
    config = json.loads(files["otter_config.json"]) | {"plugins": []}
    return zipped(files | {"otter_config.json": json.dumps(config).encode()})
