"""What runs in the container: it grades a folder that was sent to it, and reports on its output."""

import os
import sys
import threading
from pathlib import Path

import msgspec

from nnkit.engine.pool import Pool, available_cores
from nnkit.model.assignment import Bundle
from nnkit.model.errors import KitError
from nnkit.model.results import Result, Review
from nnkit.reading.files import SubmittedFile

JOB = "job.json"


class SentFile(msgspec.Struct):
    name: str
    own_name: str
    copy: str
    problem: Review | None = None


class Job(msgspec.Struct):
    submissions: list[list[SentFile]]
    most_jobs: int | None


class Report(msgspec.Struct, omit_defaults=True):
    """A line of output. An empty one says that another submission is done."""

    results: list[Result] | None = None
    error: str = ""


def main(folder: str) -> None:
    root = Path(folder)
    job = msgspec.json.decode((root / JOB).read_bytes(), type=Job)
    submissions = [
        [
            SubmittedFile(each.name, root / each.copy, None, each.own_name, each.problem)
            for each in files
        ]
        for files in job.submissions
    ]
    threading.Thread(target=_end_with_the_caller, daemon=True).start()
    try:
        with Pool(Bundle(root / "bundle"), "required", job.most_jobs or available_cores()) as pool:
            _say(Report(pool.grade_all(submissions, lambda: _say(Report()))))
    except KitError as error:
        _say(Report(error=str(error)))


def _say(report: Report) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(report) + b"\n")
    sys.stdout.buffer.flush()


def _end_with_the_caller() -> None:
    while os.read(0, 2**16):
        pass
    os._exit(1)
