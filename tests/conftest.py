import contextlib
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

from helpers import ASSIGNMENTS, COURSE, as_bytes, nnkit, write, zip_of
from nnkit.authoring.current_build import current_bundle
from nnkit.classroom.grading import Request
from nnkit.classroom.late_rules import read_late_rule
from nnkit.engine.pool import Pool
from nnkit.reading.files import SubmittedFile
from nnkit.reports.publish import update

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    """Build once, before any parallel worker starts."""
    if not hasattr(session.config, "workerinput"):
        for name in ASSIGNMENTS:
            with current_bundle(COURSE, name):
                pass


class _Remembering:
    """A pool for tests of the record, which give the same few notebooks over and over."""

    def __init__(self, pool):
        self._pool, self.bundle, self.wall, self._known = pool, pool.bundle, pool.wall, {}

    def warm_up(self, submissions):
        pass

    def grade_all(self, submissions, advance):
        keys = [
            tuple((f.name, f.own_name, f.problem or f.read()) for f in each) for each in submissions
        ]
        new = {
            key: files
            for key, files in zip(keys, submissions, strict=True)
            if key not in self._known
        }
        self._known |= zip(new, self._pool.grade_all(list(new.values())), strict=True)
        return [self._known[key] for key in keys]


@pytest.fixture(scope="session")
def remembering(pools):
    return _Remembering(pools("hw01"))


@pytest.fixture(scope="session")
def pools():
    with contextlib.ExitStack() as stack:

        @cache
        def pool(name):
            bundle = stack.enter_context(current_bundle(COURSE, name))
            return stack.enter_context(Pool(bundle, "if available"))

        yield pool


@pytest.fixture
def grade(pools, tmp_path):
    """Grades one file, given as a notebook or as bytes."""

    def run(content, name="hw01.ipynb", assignment="hw01"):
        return pools(assignment).grade(
            [SubmittedFile(name, write(tmp_path / name, as_bytes(content)))]
        )

    return run


@pytest.fixture
def run(remembering, tmp_path):
    """Grades and publishes a download of hw01, into tmp_path/out."""

    def run(
        files,
        gradebook=None,
        *,
        unpacked=False,
        adjustments=None,
        late=None,
        beside=(),
        out=None,
        adjustments_file=None,
        **options,
    ):
        download = tmp_path / ("download" if unpacked else "download.zip")
        for name, content in files.items() if unpacked else ():
            write(download / name, content)
        request = Request(
            [
                *([download if unpacked else write(download, zip_of(files))] if files else []),
                *beside,
            ],
            out or tmp_path / "out",
            gradebook=gradebook and write(tmp_path / "export.csv", gradebook),
            adjustments=write(tmp_path / "adjustments.csv", adjustments)
            if adjustments
            else adjustments_file,
            late=late and read_late_rule(write(tmp_path / "late.yml", late), "hw01", ASSIGNMENTS),
            **options,
        )
        pool, no_progress = remembering, contextlib.nullcontext(lambda: None)
        outline = pool.bundle.manifest.outline
        outcome, run.notices, _ = update(request, outline, pool, lambda _: no_progress)
        return outcome

    return run


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    out = tmp_path_factory.mktemp("demo")
    return out, nnkit("demo", "--out", out).stdout
