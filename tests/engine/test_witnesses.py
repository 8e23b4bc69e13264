"""A notebook's saved checks can send a question to review, but never earn a point."""

import json

import numpy as np
import pytest

from helpers import WRONG_DENSE, position, question, unpack_released, worked


def with_saved_check(notebook, name, text):
    output = {"output_type": "stream", "name": "stdout", "text": ["Checking\n", text]}
    notebook["cells"][position(notebook, f'check("{name}")')]["outputs"] = [output]
    return notebook


@pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="it passes on older NumPy"
)
def test_a_released_handout_that_passed_on_an_older_numpy(grade, tmp_path):
    result = grade((unpack_released("notebooks", tmp_path) / "numpy-2.0.ipynb").read_bytes())
    assert [each.score for each in result.questions] == [15, 15, None, 25, 15]
    assert [review.kind for review in result.reviews] == ["passed_at_home"]
    assert f"NumPy {result.versions['numpy']}" in result.status
    assert "out[j] =" in question(result, "q3_dense").message


def test_a_forged_witness_earns_a_look_and_no_point(grade):
    forged = with_saved_check(
        worked(dense=None), "q3_dense", "q3_dense results: All test cases passed!"
    )
    result = grade(forged)
    assert (result.total, question(result, "q3_dense").score) == (None, None)


def test_a_check_counts_only_for_the_cases_that_its_handout_had(grade):
    passed = "q1_sigmoid results: All test cases passed!"
    notebook = worked(sigmoid="def sigmoid(z):\n    return 1 / (1 + np.e ** -z)")
    assert grade(with_saved_check(notebook, "q1_sigmoid", passed)).total == 97
    recorded = f"{passed} q1_sigmoid python=3.12.1 numpy=2.0.0 code={'0' * 16}"
    assert grade(with_saved_check(notebook, "q1_sigmoid", recorded)).total is None


def test_a_witness_says_nothing_of_hidden_cases_or_other_questions(grade):
    narrow = worked(dense="def dense(a_in, W, b):\n    return sigmoid(a_in[:9] @ W[:9] + b)")
    assert (
        70
        < grade(
            with_saved_check(narrow, "q3_dense", "q3_dense results: All test cases passed!")
        ).total
        < 100
    )
    other = with_saved_check(
        worked(dense=WRONG_DENSE), "q3_dense", "xq3_dense results: All test cases passed!"
    )
    assert grade(other).total == 70


@pytest.mark.parametrize("outputs", [None, 5, "text", [[]], {"a": "q3_dense results:"}])
def test_odd_outputs_are_no_witness(grade, outputs):
    notebook = worked(dense=WRONG_DENSE)
    notebook["cells"][position(notebook, 'check("q3_dense")')]["outputs"] = outputs
    assert grade(json.dumps(notebook).encode()).total == 70
