"""The ways of starting and confining a child, on whichever system the tests run."""

import sys
from pathlib import Path

import msgspec
import pytest

from helpers import WRONG_DENSE, needs_wall, stop_forking, with_cell, worked, write
from nnkit.authoring.packing import read_folder, temporary_bundle
from nnkit.engine.pool import Pool
from nnkit.model.assignment import MANIFEST
from nnkit.model.errors import KitError
from nnkit.reading.files import SubmittedFile
from nnkit.sandbox.inside import macos


def submitted(folder, notebook):
    return [SubmittedFile("a.ipynb", write(folder / "a.ipynb", notebook))]


@needs_wall
def test_this_systems_wall_proves_itself(pools, tmp_path):
    with Pool(pools("hw01").bundle, "required") as pool:
        result = pool.grade(submitted(tmp_path, worked()))
    assert (result.total, result.protection) == (
        100,
        {"darwin": "seatbelt"}.get(sys.platform, "landlock+seccomp"),
    )


def test_a_fresh_process_for_each_child_gives_the_same_grades(pools, tmp_path):
    planting = "%time import shutil, os\nos.path.islink('nnlesson') and os.unlink('nnlesson')"
    notebooks = [
        with_cell(worked(), planting),
        worked(dense=WRONG_DENSE),
        worked(predict="def predict(a):\n    while True: pass"),
    ]
    with Pool(pools("hw01").bundle, "if available") as pool:
        pool.run(stop_forking)
        assert [pool.grade(submitted(tmp_path, each)).total for each in notebooks] == [100, 70, 85]


def test_nothing_is_graded_where_the_solution_loses_points(pools, tmp_path):
    bundle = pools("hw01").bundle
    cells = [each.replace("np.exp(", "np.exp(2 * ") for each in bundle.manifest.solution_cells]
    spoilt = msgspec.json.encode(msgspec.structs.replace(bundle.manifest, solution_cells=cells))
    files = read_folder(bundle.folder) | {MANIFEST: spoilt}
    with (
        temporary_bundle(files) as other,
        Pool(other, "off") as pool,
        pytest.raises(KitError, match="own solution loses"),
    ):
        pool.grade(submitted(tmp_path, worked()))


@needs_wall
def test_a_path_stays_one_string_in_a_seatbelt_profile(tmp_path):
    odd = tmp_path / 'a") (allow default) ("'
    profile = macos.profile(tmp_path, [odd], [Path("/site")])
    assert 'a\\") (allow default) (\\""' in profile
    assert (
        profile.count("file-write") == 4 and "network" not in profile and "process" not in profile
    )
