"""A build replaces what builds wrote, and nothing else. It never hands an answer out."""

import pytest

from helpers import nnkit, totals, unpack_released, write
from lesson_samples import relu_master
from nnkit.authoring.build import build
from nnkit.authoring.course import Course
from nnkit.authoring.folders import differences
from nnkit.authoring.mock_student import fill
from nnkit.model.errors import KitError


def test_only_what_a_build_wrote_is_deleted(tmp_path):
    def master(setting):
        edit = ("init_cell: false", f"init_cell: false\n{setting}")
        write(tmp_path / "solutions/relu/relu.ipynb", relu_master(edit))

    write(tmp_path / "solutions/relu/key/a.txt", "key")
    write(tmp_path / "solutions/relu/b.txt", "key")
    master("files: [key, b.txt]")
    nnkit("build", cwd=tmp_path)
    handout = tmp_path / "assignments/relu"
    work = fill((handout / "relu.ipynb").read_bytes(), {"relu": "relu = lambda z: z.clip(0)"})
    theirs = [
        write(tmp_path / "dist/relu/class/a.ipynb", work),
        write(tmp_path / "dist/relu/late.csv", "student,change,reason\na.ipynb,-1,Late\n"),
        write(handout / "nncheck/notes/mine.txt", "mine"),
    ]

    master("autograder_files: [key, b.txt]")
    grading = ["dist/relu/class", "--out", "dist/relu/graded", "--adjustments", theirs[1]]
    assert (
        f"Using the course in {tmp_path}" in nnkit("grade", "relu", *grading, cwd=tmp_path).stdout
    )
    nnkit("build", cwd=tmp_path)
    assert all(path.exists() for path in theirs)
    assert totals(tmp_path / "dist/relu/graded") == {"a.ipynb": "9"}
    assert not (handout / "key").exists() and not (handout / "b.txt").exists()


def test_a_folder_built_by_the_release_is_brought_up_to_date(tmp_path):
    handout = unpack_released("course", tmp_path) / "assignments/relu"
    mine = write(handout / "drafts/mine.ipynb", "mine")
    nnkit("build", "relu", cwd=tmp_path)
    assert mine.exists() and not (handout / "nncheck/replay.py").exists()


@pytest.mark.parametrize(
    ("answer", "finding"),
    [
        ("return np.maximum(z, 0.0)", "holds the answer to `relu`"),
        ("return np.maximum(z, 0.0)  # SOLUTON", "`# SOLUTON` is not one of Otter's markers"),
        (
            "a = np.maximum(z, 0.0)  # solution\n    return a  # SOLUTION",
            "not one of Otter's markers",
        ),
        (
            "# BEGIN SOLUTON\n    a = np.maximum(z, 0.0)\n    return a  # SOLUTION",
            "not one of Otter's markers",
        ),
        (
            "z = z + 0  # SOLUTION NO PROMPT\n    return np.maximum(z, 0.0)",
            "untouched handout does not get 0",
        ),
    ],
)
def test_a_handout_that_holds_the_answer_is_not_built(tmp_path, answer, finding):
    edit = ("return np.maximum(z, 0.0)  # SOLUTION", answer)
    write(tmp_path / "solutions/relu/relu.ipynb", relu_master(edit))
    with pytest.raises(KitError, match=finding):
        build(Course(tmp_path), "relu")


def test_a_prompt_that_speaks_of_the_solution_is_no_slip(tmp_path):
    edit = (
        "    return np.maximum",
        "    # YOUR SOLUTION HERE\n    z = z + 0  # your solution\n    return np.maximum",
    )
    write(tmp_path / "solutions/relu/relu.ipynb", relu_master(edit))
    assert b"YOUR SOLUTION" in build(Course(tmp_path), "relu").handout["relu.ipynb"]


@pytest.mark.parametrize(("number", "is_stale"), [("-24.163128", False), ("-24.164", True)])
def test_a_last_digit_does_not_make_a_handout_stale(tmp_path, number, is_stale):
    name, guide = "nncheck/guide.json", '{"outputs": [NaN, [%s]]}'
    write(tmp_path / name, guide % "-24.163129")
    assert bool(differences(tmp_path, {name: (guide % number).encode()})) == is_stale
