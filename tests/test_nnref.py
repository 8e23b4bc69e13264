import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special
from sklearn.datasets import load_digits
from sklearn.neural_network import MLPClassifier

import nnref
from helpers import ROOT
from nnref.samples import random_layers

tables = arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-1000, 1000))
sizes = st.lists(st.integers(1, 6), min_size=2, max_size=5)


def test_the_shirt_by_hand():
    shirt = np.array([0.8, 0.5, 0.9, 0.2])
    hidden = np.array([[-2, 0, 1], [-1, 0, 0], [0, 2, 0], [0, 0, 3]]), np.array([1.25, -0.95, -2.8])
    output = np.array([[4], [6], [2]]), np.array([-4.14])
    assert nnref.neuron(shirt, hidden[0][:, 0], 1.25) == pytest.approx(0.3, abs=0.005)
    assert_allclose(nnref.dense(shirt, *hidden), [0.3, 0.7, 0.2], atol=0.005)
    assert_allclose(nnref.forward(shirt, [hidden, output]), [0.84], atol=0.005)
    assert_array_equal(nnref.predict(np.array([0.84, 0.5, 0.49])), [1, 1, 0])


def test_theta_notation_by_hand():
    assert nnref.theta_shapes([2, 4]) == [(4, 3)]
    assert nnref.theta_shapes([3, 3, 1]) == [(3, 4), (1, 4)]
    assert_array_equal(nnref.add_bias(np.array([5.0])), [1, 5])
    assert_array_equal(
        nnref.to_theta(np.array([[1, 2], [3, 4]]), np.array([5, 6])), [[5, 1, 3], [6, 2, 4]]
    )


def test_classes_by_hand():
    assert_array_equal(nnref.one_hot(np.array([2, 0]), 4), [[0, 0, 1, 0], [1, 0, 0, 0]])
    assert_array_equal(nnref.predict_class(np.array([[1, 7, 7], [-3, -2, -9]])), [1, 1])


@pytest.mark.parametrize(
    ("network", "table"),
    [
        ([nnref.theta_and], [0, 0, 0, 1]),
        ([nnref.theta_or], [0, 1, 1, 1]),
        ([nnref.theta_nand], [1, 1, 1, 0]),
        ([nnref.theta_nor], [1, 0, 0, 0]),
        ([nnref.theta_not], [1, 0]),
        (nnref.xnor_net, [1, 0, 0, 1]),
        (nnref.xor_net, [0, 1, 1, 0]),
    ],
)
def test_gates(network, table):
    inputs = np.ndindex(*[2] * (network[0].shape[1] - 1))
    assert_allclose(
        [nnref.forward_theta(np.array(x), network)[0] for x in inputs], table, atol=0.01
    )


@given(tables)
def test_sigmoid_and_softmax_agree_with_scipy(Z):
    with np.errstate(over="raise", invalid="raise"):
        assert_allclose(nnref.sigmoid(Z), special.expit(Z), atol=1e-300, rtol=1e-12)
        assert_allclose(nnref.softmax(Z), special.softmax(Z, axis=1), atol=1e-300, rtol=1e-12)
    assert_allclose(nnref.sigmoid(Z) + nnref.sigmoid(-Z), 1)


@given(sizes, st.integers(0, 1000))
def test_every_notation_agrees_with_a_loop_over_neurons(sizes, seed):
    rng = np.random.default_rng(seed)
    X, layers = rng.normal(size=(3, sizes[0])), random_layers(rng, sizes)
    thetas = [nnref.to_theta(*layer) for layer in layers]
    assert [theta.shape for theta in thetas] == nnref.theta_shapes(sizes)
    for x, from_batch in zip(X, nnref.forward_batch(X, layers), strict=True):
        a = x
        for W, b in layers:
            a = np.array([nnref.neuron(a, W[:, j], b[j]) for j in range(len(b))])
        assert_allclose(
            [nnref.forward(x, layers), nnref.forward_theta(x, thetas), from_batch], [a] * 3
        )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_forward_agrees_with_scikit_learn():
    X, y = load_digits(return_X_y=True)
    model = MLPClassifier((9, 7), activation="logistic", max_iter=5, random_state=0)
    model.fit(X, nnref.one_hot(y, 10))
    layers = list(zip(model.coefs_, model.intercepts_, strict=True))
    assert_allclose(nnref.forward_batch(X, layers), model.predict_proba(X))


def test_the_shipped_network_reads_its_held_out_digits():
    data = {path.stem: np.load(path) for path in (ROOT / "solutions/hw03/data").glob("*.npy")}
    layers = [(data["W1"], data["b1"]), (data["W2"], data["b2"])]
    assert [W.shape for W, _ in layers] == [(64, 25), (25, 10)]
    read = nnref.predict_class(nnref.forward_batch(data["pixels"] / 16, layers))
    assert np.mean(read == data["labels"]) >= 0.95


def test_the_lessons_layer_by_hand():
    layer = nnref.Dense(
        np.array([[1, -1], [0.5, 2], [-1, 1]]), np.array([0, 1]), nnref.relu, nnref.relu_slope
    )
    assert_allclose(layer.forward(np.array([[1, 2, 0], [3, -1, 2]])), [[2, 4], [0.5, 0]])
    assert_allclose(layer.backward(np.array([[0.5, -1], [2, 3]])), [[1.5, -1.75, -1.5], [2, 1, -2]])
    assert_allclose(layer.dW, [[6.5, -1], [-1, -2], [4, 0]])
    assert_allclose(layer.db, [2.5, -1])


def test_the_numerical_gradient_agrees_with_scipy():
    w = np.array([0.3, -1.2, 0.8, 2.0])
    assert_allclose(nnref.numerical_gradient(optimize.rosen, w), optimize.rosen_der(w), rtol=1e-7)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "g", "slope"),
    [("relu", nnref.relu, nnref.relu_slope), ("logistic", nnref.sigmoid, nnref.sigmoid_slope)],
)
def test_training_agrees_with_scikit_learn(name, g, slope):
    pixels, labels = load_digits(return_X_y=True)
    X, Y = pixels[:200] / 16, nnref.one_hot(labels[:200], 10)
    plain = {"solver": "sgd", "momentum": 0, "alpha": 0, "batch_size": len(X)}
    model = MLPClassifier(
        (9, 7), name, learning_rate_init=0.2, max_iter=1, warm_start=True, random_state=0, **plain
    )
    model.fit(X, Y)
    layers = [
        nnref.Dense(W.copy(), b.copy(), g, slope)
        for W, b in zip(model.coefs_, model.intercepts_, strict=True)
    ]
    layers[-1].g, layers[-1].slope = nnref.sigmoid, nnref.sigmoid_slope
    losses = nnref.train(layers, X, Y, 10, 0.2)
    model.set_params(max_iter=10).fit(X, Y)
    assert_allclose(losses, model.loss_curve_[1:])
    for layer, W, b in zip(layers, model.coefs_, model.intercepts_, strict=True):
        assert_allclose(layer.W, W)
        assert_allclose(layer.b, b)
