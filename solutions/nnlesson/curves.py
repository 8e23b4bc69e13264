"""Functions that homework 4's checks pass to an answer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def bowl(w: Array) -> float:
    """w[0]² + 3 w[1]²."""
    return float(w[0] ** 2 + 3 * w[1] ** 2)


def ripple(w: Array) -> float:
    """For any shape. Each entry's slope depends on all the others."""
    position = np.arange(1, np.size(w) + 1)
    return float(np.sin(np.sum(np.ravel(w) / position)) + np.sum(np.square(w)) / 2)


def corners(w: Array) -> float:
    """For a matrix: its first entry times its last."""
    return float(w[0, 0] * w[-1, -1])


def tanh_slope(z: Array) -> Array:
    return np.asarray(1 - np.tanh(z) ** 2)
