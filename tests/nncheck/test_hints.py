"""A failure names the first thing wrong, and never a hidden input."""

import pytest

from helpers import WRONG_DENSE, question, worked


@pytest.mark.parametrize(
    ("body", "cause", "phrase"),
    [
        ("raise NotImplementedError", "unanswered", "not been written"),
        ("return W[9]", "raised", "line 2:\n    return W[9]"),
        ("return sigmoid('a')", "raised", "called from this line:\n    return sigmoid('a')"),
        ("sigmoid(a_in @ W + b)", "type", "never returned"),
        ("return (z for z in b)", "type", "generator"),
        (
            "return sigmoid(a_in @ W + b)[None]",
            "shape",
            "(1, 3), but should give an array of shape (3,)",
        ),
        ("return b * np.nan", "not_finite", "nan at position [0]"),
        ("b += a_in @ W\n    return sigmoid(b)", "changed_argument", "changed `b`"),
        ("return sigmoid(a_in @ W) + b", "value", "the bias is added after g"),
        ("return sigmoid(a_in @ W + b1)", "raised", "`b1` belongs to the notebook"),
        ("return sigmoid(a_in @ W + b).round(4)", "value", "`round` does not belong"),
        ("return sigmoid(a_in @ W + b) * 2", "value", "`2` belongs"),
        ("return sigmoid(a_in @ W + b.mean())", "value", "`mean` does not belong"),
        ("return sigmoid(a_in[:9] @ W[:9] + b)", "value", "`a_in` has more than 8"),
        ("return sigmoid(a_in[:20] @ W[:20] + b)", "value", "right on the notebook's own checks"),
    ],
)
def test_the_first_thing_wrong(grade, body, cause, phrase):
    dense = question(grade(worked(dense=f"def dense(a_in, W, b):\n    {body}")), "q3_dense")
    assert dense.cause == cause
    assert phrase in dense.message


def test_a_wrong_default_is_named_only_when_it_is_the_cause(grade):
    def hint(default, test):
        code = f"def predict(a, threshold={default}):\n    return {test}"
        return grade(worked(predict=code)).questions[-1].message

    assert "check the default" in hint(0.6, "a >= threshold")
    assert "default" not in hint(0.5, "a >= threshold - 0.002")


def test_a_wrong_dense_gets_part_marks_and_a_named_mistake(grade):
    result = grade(worked(dense=WRONG_DENSE))
    assert (result.total, question(result, "q3_dense").mistake) == (70, "dense_bias_after_g")


def test_the_examples_figures_earn_only_the_case_that_uses_them(grade):
    result = grade(worked(dense="def dense(a_in, W, b):\n    return [0.3, 0.7, 0.2]"))
    assert question(result, "q3_dense").score == 6


def test_an_exception_cannot_carry_a_hidden_input_out(grade):
    leaky = (
        "def dense(a, W, b):\n    assert len(a) != 6, 'SEC' + 'RET'\n    return sigmoid(a @ W + b)"
    )
    message = question(grade(worked(dense=leaky)), "q3_dense").message
    assert message.startswith("In a hidden case: `dense(a_in: shape (6,)")
    assert "SECRET" not in message


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("np.array([sigmoid(row @ W + b) for row in A])", "loop"),
        ("np.array(list(map(lambda row: sigmoid(row @ W + b), A)))", "loop"),
        ("np.vectorize(sigmoid)(A @ W + b)", "loop"),
        ("np.array([sigmoid(A @ w + c) for w, c in zip(W.T, b)]).T", None),
    ],
)
def test_loops_over_examples_but_not_over_units(grade, body, cause):
    notebook = worked("hw03", dense_batch=f"def dense_batch(A, W, b):\n    return {body}")
    assert grade(notebook, assignment="hw03").questions[0].cause == cause
