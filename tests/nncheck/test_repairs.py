"""A hint points at a line only when changing that line has been seen to work."""

import pytest

from helpers import worked

LOOP = "def dense(a_in, W, b):\n    out = np.zeros(len(b))\n    for j in range(len(b)):\n        {}\n    return out"


@pytest.mark.parametrize(
    ("assignment", "code", "phrases"),
    [
        ("hw01", LOOP.format("out[j] = neuron(a_in, W[:, j], b)"), ["the whole of `b`"]),
        ("hw01", LOOP.format("out[j] == neuron(a_in, W[:, j], b[j])"), ["only compares"]),
        (
            "hw01",
            LOOP.format("out[j] = neuron(a_in, w[:, j], b[j])"),
            ["no `w`, but there is a `W`"],
        ),
        ("hw01", LOOP.format("out.append(neuron(a_in, W[:, j], b[j]))"), ["a method of lists"]),
        (
            "hw01",
            LOOP.format("out[j] = neuron(a_in, W[:, j], b[j]); return out"),
            ["inside the loop"],
        ),
        (
            "hw01",
            "def forward(x, layers):\n    for pair in layers:\n        x = dense(x, pair)\n    return x",
            ["`pair` holds several"],
        ),
        (
            "hw01",
            "def forward(x, layers):\n    n = 0\n    while n < len(layers):\n        x = dense(x, layers[n])\n        n += 1\n    return x",
            ["holds several"],
        ),
        ("hw01", "def predict(a, threshold):\n    return a >= threshold", ["give it a default"]),
        ("hw01", "def sigmoid(z):\n    return 1 / (1 + np.e ** -z)", ["plain Python numbers"]),
        ("hw01", "def sigmoyd(z):\n    return z", ["there is a `sigmoyd`"]),
        (
            "hw01",
            "def neuron(x, w, b):\n    return sigmoid(np.dot(w * x) + b)",
            ["wants two arguments"],
        ),
        (
            "hw01",
            "def forward(x, layers):\n    for W, b in layers:\n        x = dense(W, x, b)\n    return x",
            ["order of the arguments"],
        ),
        (
            "hw01",
            "def predict(a, threshold=0.5):\n    return a >= threshold.astype(int)",
            ["Only NumPy arrays"],
        ),
        (
            "hw02",
            "def add_bias(a):\n    return list(a).insert(0, 1)",
            ["changes the list and gives None"],
        ),
        ("hw02", "def to_theta(W, b):\n    return np.hstack([b, W.T])", ["number of axes"]),
        (
            "hw03",
            "def dense_batch(A, W, b):\n    return sigmoid(A @ (W + b))",
            ["One small", "brackets"],
        ),
        (
            "hw01",
            "def sigmoid(z):\n    return 1 / (1 + np.exp(-np.clip(z, -15, 15)))",
            ["`clip` does not belong"],
        ),
        (
            "hw01",
            "def neuron(x, w, b):\n    return sigmoid(x @ w + (b if b else 1))",
            ["special case"],
        ),
        ("hw02", "def add_bias(a):\n    return np.hstack([1], a)", ["as one argument"]),
        (
            "hw02",
            "def forward_theta(x, thetas):\n    for t in thetas:\n        x = sigmoid(t * add_bias(x))\n    return x",
            ["called from this line:\n    x = ", "entry by entry"],
        ),
        (
            "hw03",
            "def one_hot(y, k):\n    rows = [[0] * k] * len(y)\n    for row, c in zip(rows, y):\n        row[c] = 1\n    return rows",
            ["the same inner list"],
        ),
        (
            "hw03",
            "def dense_batch(A, W, b):\n    return W @ A + b",
            ["Two small changes", "order of the two sides", "without `sigmoid`"],
        ),
        (
            "hw03",
            "def softmax(Z):\n    return np.exp(Z) / np.exp(Z).sum()",
            ["more than one thing", "which axis", "inf or 0"],
        ),
        (
            "hw01",
            LOOP.replace("np.zeros(len(b))", "np.array([0] * len(b))").format(
                "out[j] = neuron(a_in, W[:, j], b[j])"
            ),
            ["for whole numbers"],
        ),
        (
            "hw01",
            "def neuron(x, w, b):\n    return g(x @ w + b)",
            ["No function here is called `g`", "`sigmoid`"],
        ),
        (
            "hw01",
            "def predict(a, threshold=0.5):\n    if a >= threshold:\n        return 1\n    return 0",
            ["needs one True or False"],
        ),
        ("hw03", "def softmax(Z):\n    return np.maximum(Z, axis=1)", ["fewer arguments"]),
        ("hw03", "def softmax(Z):\n    return Z - max(Z, axis=1)", ["own `max` takes no `axis`"]),
        (
            "hw03",
            "def predict_class(outputs):\n    return [row.argmax(axis=1) for row in outputs]",
            ["is given an axis"],
        ),
        (
            "hw03",
            "def forward_batch(X, layers):\n    for layer in layers:\n        W, b = layers\n        X = dense_batch(X, W, b)\n    return X",
            ["never uses `layer`"],
        ),
        (
            "hw01",
            "def neuron(x, w, b):\n    for xi, wi in x, w:\n        b = b + xi * wi\n    return sigmoid(b)",
            ["does not pair"],
        ),
        (
            "hw01",
            "def predict(a, threshold=0.5):\n    return np.where(a >= threshold, 1)",
            ["a value for no"],
        ),
        (
            "hw01",
            "def predict(a, threshold=0.5):\n    return a => threshold",
            ["the `=` comes second"],
        ),
        ("hw02", "def add_bias(a):\n    return np.array([1.0, a])", ["as one item"]),
        (
            "hw02",
            "def to_theta(W, b):\n    return np.concatenate([b.T, W.T], axis=1)",
            ["changes nothing"],
        ),
        (
            "hw02",
            "def forward_theta(x, thetas):\n    for t in thetas:\n        a = 2 * t @ add_bias(x)\n    return a",
            ["only the last turn counts"],
        ),
        (
            "hw03",
            "def dense_batch(A, W, b):\n    return sigmoid(np.dot(A, W, b))",
            ["does not add `b`"],
        ),
        (
            "hw03",
            "def forward_batch(X, layers):\n    return dense_batch(X, *layers[0])[0]",
            ["reads only `layers[0]`"],
        ),
        (
            "hw03",
            "def one_hot(y, k):\n    flat = np.concatenate([np.eye(k)[c] for c in y])\n    return flat * 2 + 7",
            ["`flat` gets that shape"],
        ),
    ],
)
def test_the_real_cause_is_named(grade, assignment, code, phrases):
    name = code[4:].partition("(")[0].replace("sigmoyd", "sigmoid")
    result = grade(worked(assignment, **{name: code}), assignment=assignment)
    [message] = [each.message for each in result.questions if each.cause]
    assert [phrase for phrase in phrases if phrase not in message] == [], message


@pytest.mark.parametrize(
    ("answers", "phrase"),
    [
        ({"xor_net": "xor_net = list(xnor_net).append(theta_not)"}, "`xor_net` is None."),
        ({"xor_net": "xor_net = [np.array([1, 2, 3], [4, 5, 6])]"}, "brackets of its own"),
        (
            {"xnor_net": "xnor_net = [np.vstack([theta_and, theta_nand]), theta_or]"},
            "unit 2 acts as NAND",
        ),
    ],
)
def test_the_real_cause_of_a_wrong_value(grade, answers, phrase):
    result = grade(worked("hw02", **answers), assignment="hw02")
    assert phrase in next(each.message for each in result.questions if each.cause)


def test_experiments_leave_the_notebooks_data_alone(grade):
    answers = {
        "neuron": "kept = [0.5]\ndef neuron(x, w, b):\n    spare = [1]\n    spare.append(len(kept))\n    return 0.123",
        "predict": "def predict(a, threshold=0.5):\n    assert kept == [0.5]\n    return a >= threshold",
    }
    assert grade(worked(**answers)).questions[-1].full_marks
