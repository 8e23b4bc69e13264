"""hw04: finding the weights, by following the slope of a loss."""

from collections.abc import Callable

import numpy as np

from nnref.layers import Array, sigmoid

Activation = Callable[[Array], Array]


def cross_entropy(A: Array, Y: Array) -> float:
    """(m, k), (m, k) -> a number: summed over the units, and averaged over the examples."""
    return float(-np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A)) / len(A))


def loss_slope(A: Array, Y: Array) -> Array:
    """(m, k), (m, k) -> (m, k). The floor is for an output that has rounded to 0 or 1."""
    return np.asarray((A - Y) / np.maximum(A * (1 - A), 1e-12) / len(A))


def numerical_gradient(f: Callable[[Array], float], w: Array, h: float = 1e-5) -> Array:
    """Any shape -> the same shape."""
    nudges = h * np.eye(w.size).reshape(w.size, *w.shape)
    return np.reshape([(f(w + nudge) - f(w - nudge)) / (2 * h) for nudge in nudges], w.shape)


def relu(z: Array) -> Array:
    return np.asarray(np.maximum(z, 0.0))


def relu_slope(z: Array) -> Array:
    return np.where(z > 0, 1.0, 0.0)


def sigmoid_slope(z: Array) -> Array:
    return np.asarray(sigmoid(z) * sigmoid(-z))


class Dense:
    def __init__(self, W: Array, b: Array, g: Activation, slope: Activation) -> None:
        self.W, self.b, self.g, self.slope = W, b, g, slope

    def forward(self, A_in: Array) -> Array:
        """(m, n) -> (m, units)."""
        self.A_in, self.Z = A_in, A_in @ self.W + self.b
        return self.g(self.Z)

    def backward(self, dA: Array) -> Array:
        """(m, units) -> (m, n): the loss's slopes at the layer's output, and then at its input."""
        dZ = dA * self.slope(self.Z)
        self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
        return np.asarray(dZ @ self.W.T)


def train(layers: list[Dense], X: Array, Y: Array, steps: int, rate: float) -> list[float]:
    """Changes the layers, and gives the loss before each step."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            layer.W, layer.b = layer.W - rate * layer.dW, layer.b - rate * layer.db
    return losses
