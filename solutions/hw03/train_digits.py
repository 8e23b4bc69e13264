"""Trains hw03's 64-25-10 network and writes its `data/` and hw04's. Needs scikit-learn, for the digits alone."""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits

import nnref
from nnref.layers import Array, Layers

HELD_OUT = 450
STEPS = 3000
LEARNING_RATE = 1.0
WEIGHT_DECAY = 3e-4


def train(X: Array, Y: Array, rng: np.random.Generator) -> Layers:
    """Gradient descent on the cross-entropy of ten one-vs-all sigmoid outputs."""
    W1, b1 = rng.normal(0, 0.3, (64, 25)), np.zeros(25)
    W2, b2 = rng.normal(0, 0.3, (25, 10)), np.zeros(10)
    for _ in range(STEPS):
        hidden = nnref.dense_batch(X, W1, b1)
        output_error = (nnref.dense_batch(hidden, W2, b2) - Y) / len(X)
        hidden_error = output_error @ W2.T * hidden * (1 - hidden)
        W2 -= LEARNING_RATE * (hidden.T @ output_error + WEIGHT_DECAY * W2)
        b2 -= LEARNING_RATE * output_error.sum(axis=0)
        W1 -= LEARNING_RATE * (X.T @ hidden_error + WEIGHT_DECAY * W1)
        b1 -= LEARNING_RATE * hidden_error.sum(axis=0)
    return [(W1.round(4), b1.round(4)), (W2.round(4), b2.round(4))]


def main() -> None:
    pixels, labels = load_digits(return_X_y=True)
    rng = np.random.default_rng(0)
    unseen, seen = np.split(rng.permutation(len(labels)), [HELD_OUT])
    layers = train(pixels[seen] / 16, nnref.one_hot(labels[seen], 10), rng)
    pixels, labels = pixels.astype(np.uint8), labels.astype(np.int64)
    held_out = {"pixels": pixels[unseen], "labels": labels[unseen]}
    (W1, b1), (W2, b2) = layers
    for lesson, arrays in {
        "hw03": held_out | {"W1": W1, "b1": b1, "W2": W2, "b2": b2},
        "hw04": held_out | {"training_pixels": pixels[seen], "training_labels": labels[seen]},
    }.items():
        for name, array in arrays.items():
            np.save(Path(__file__).parents[1] / lesson / "data" / f"{name}.npy", array)
    readings = nnref.predict_class(nnref.forward_batch(pixels[unseen] / 16, layers))
    print(f"{np.mean(readings == labels[unseen]):.1%} right on {HELD_OUT} unseen digits")


if __name__ == "__main__":
    main()
