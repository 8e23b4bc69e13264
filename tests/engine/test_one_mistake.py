"""One mistake costs once, and work that was not done earns nothing."""

import pytest

from helpers import WRONG_DENSE, WRONG_SIGMOID, blank, lost, question, worked


@pytest.mark.parametrize("sigmoid", [WRONG_SIGMOID, None, "def sigmoid(z) oops"])
def test_a_wrong_or_missing_sigmoid_costs_only_its_question(grade, sigmoid):
    result = grade(worked(sigmoid=sigmoid))
    assert (result.total, lost(result)) == (85, ["q1_sigmoid"])
    assert "tried with a right `sigmoid`" in question(result, "q4_forward").message
    assert question(result, "q5_predict").message == ""


def test_a_second_mistake_gets_its_own_hint(grade):
    result = grade(worked(sigmoid=WRONG_SIGMOID, dense=WRONG_DENSE))
    assert lost(result) == ["q1_sigmoid", "q3_dense"]
    assert question(result, "q3_dense").mistake == "dense_bias_after_g"


@pytest.mark.parametrize(
    "answers",
    [
        {"dense": "def dense(a_in, W, b):\n    return neuron(a_in, W, b)"},
        {"dense": "def dense(a_in, W, b):\n    return neuron(W.T, a_in, b)"},
        {"neuron": "neuron = sigmoid"},
        {"neuron": "def neuron(x, w, b):\n    return dense(x, w[:, None], np.array([b]))[0]"},
        {"forward": "forward = dense"},
    ],
)
def test_an_answer_is_never_aided_by_its_equivalent(grade, answers):
    assert grade(blank(**answers)).total == 0


def test_a_network_built_from_a_wrong_gate(grade):
    result = grade(worked("hw02", theta_nand="theta_nand = -theta_or"), assignment="hw02")
    assert lost(result) == ["q5_gates"]
    assert "theta_nand" in question(result, "q7_xor").aided_by


def test_the_reference_does_not_leak_through_an_aid(grade):
    prying = "import inspect\ndef neuron(x, w, b):\n    raise ValueError(sigmoid.__code__.co_names)"
    assert "exp" not in question(grade(worked(sigmoid=None, neuron=prying)), "q2_neuron").message
    weights = worked("hw02", theta_and=None, xor_net="xor_net = int(str(theta_and))")
    assert "30" not in question(grade(weights, assignment="hw02"), "q7_xor").message.split("\n")[0]


def test_an_aid_given_huge_arguments_harms_nothing(grade):
    greedy = "def forward_batch(X, layers):\n    return dense_batch(np.ones((10**4, 1)), np.ones((1, 10**4)), 0)"
    notebook = worked("hw03", dense_batch=None, forward_batch=greedy)
    assert lost(grade(notebook, assignment="hw03")) == ["q1_dense_batch", "q2_forward_batch"]


def test_an_aid_takes_lists_as_the_students_own_function_may(grade):
    dense = "def dense(a_in, W, b):\n    return sigmoid([a_in @ w + c for w, c in zip(W.T, b)])"
    assert lost(grade(worked(sigmoid=None, dense=dense))) == ["q1_sigmoid"]


@pytest.mark.parametrize(
    "body",
    ["j = 0\n    while j < len(b):\n        row = W[:, j]", "return np.ones((10**5, 10**5))"],
)
def test_a_value_built_with_an_answer_that_hangs_or_crashes_gets_its_aid(grade, body):
    notebook = worked(
        "hw02",
        to_theta=f"def to_theta(W, b):\n    {body}",
        theta_or="theta_or = to_theta(np.array([[20.0], [20.0]]), np.array([-10.0]))",
    )
    result = grade(notebook, assignment="hw02")
    assert (lost(result), result.total) == (["q3_to_theta"], 85)
    assert question(result, "q5_gates").aided_by == ["to_theta"]


@pytest.mark.parametrize(
    ("mishap", "score", "cause"),
    [
        ("return z", 12, "value"),
        ("raise ValueError", 12, "raised"),
        ("while True: pass", 9, "timed_out"),
        ("import os; os._exit(0)", 9, "raised"),
    ],
)
def test_a_mishap_in_the_second_hidden_case_costs_nothing_of_the_first(grade, mishap, score, cause):
    sigmoid = f"""met = []
def sigmoid(z):
    if np.shape(z) == (2, 3, 4):
        {mishap}
    if type(z) is float and z == 0.37:
        met.append(z)
        assert len(met) == 1, "the first hidden call was made twice"
    return 1 / (1 + np.exp(-np.asarray(z, dtype=float)))"""
    result = grade(worked(sigmoid=sigmoid))
    assert lost(result) == ["q1_sigmoid"]
    assert (result.questions[0].score, result.questions[0].cause) == (score, cause)


def test_an_obstacle_that_is_reached_only_with_an_array_from_an_aid_goes_to_review(grade):
    sigmoid = "def sigmoid(z):\n    return (1 / (1 + np.exp(-np.asarray(z, float)))).tolist()"
    dense = """def dense(a_in, W, b):
    a_out = sigmoid(a_in @ W + b).ravel()
    import not_installed
    return a_out"""
    found = question(grade(worked(sigmoid=sigmoid, dense=dense)), "q3_dense")
    assert (found.score, found.review.kind) == (None, "cannot_run")
