"""Random arguments for the hidden cases."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from nnref.layers import Array, Layers, sigmoid
from nnref.learning import Dense, cross_entropy, sigmoid_slope, train


def random_layers(rng: np.random.Generator, sizes: list[int], scale: float = 1.5) -> Layers:
    """A network whose layers have these sizes, the input's first."""
    return [
        (rng.normal(0, scale, (before, after)), rng.normal(0, 1, after))
        for before, after in pairwise(sizes)
    ]


def layer_reaching(rng: np.random.Generator, a_in: Array, z: list[float]) -> tuple[Array, Array]:
    """Weights and biases that turn `a_in` into the weighted sums `z`."""
    W = rng.normal(0, 4, (len(a_in), len(z)))
    return W, np.array(z) - a_in @ W


def descent(
    layers: Layers, X: Array, Y: Array, steps: int, rate: float
) -> tuple[float, float, Callable[[Array], float]]:
    """With tanh in the hidden layers: the loss before and after training, and the loss of any
    weights that are given in one row."""

    def loss_of(row: Array) -> float:
        A = X
        for number, (W, b) in enumerate(layers, 1):
            weights, biases, row = np.split(row, [W.size, W.size + b.size])
            A = (sigmoid if number == len(layers) else np.tanh)(
                A @ weights.reshape(W.shape) + biases
            )
        return cross_entropy(np.clip(A, 1e-15, 1 - 1e-15), Y)

    network = [Dense(W, b, np.tanh, lambda z: np.cosh(z) ** -2) for W, b in layers[:-1]]
    losses = train([*network, Dense(*layers[-1], sigmoid, sigmoid_slope)], X, Y, steps + 1, rate)
    return losses[0], losses[-1], loss_of
