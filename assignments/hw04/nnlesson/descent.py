"""Judging `train` by the loss that it reaches, whichever way it gets there."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nncheck import Answer
from nncheck.compare import as_numbers, name_shape, name_type
from nnlesson.curves import Array, tanh_slope

Function = Callable[..., Any]
Layers = list[tuple[Array, Array]]
# Of the fall in the loss that plain gradient descent gets.
_ENOUGH = 0.9
# Room for a `cross_entropy` that guards against ln 0.
_SLACK = 1e-3


class Task(NamedTuple):
    """The hidden layers apply tanh, and the last one the sigmoid."""

    layers: Layers
    X: Array
    Y: Array
    steps: int
    rate: float


def make_task(
    seed: int, m: int, sizes: list[int], spreads: list[float], steps: int, rate: float
) -> Task:
    """`spreads` scales the inputs, and then each layer. Only the layers beside large ones learn
    quickly, so that a task can show whether one layer is trained."""

    def scattered(*shape: int) -> Array:
        # The same on every machine and in every version, which NumPy's random numbers are not.
        angles = seed + sum(shape) + np.arange(1, np.prod(shape) + 1) ** 2
        return np.sin(angles).round(4).reshape(shape)

    X = spreads[0] * scattered(m, sizes[0])
    layers = [
        (spread * scattered(n, units), min(spread, 1) * scattered(units))
        for spread, (n, units) in zip(spreads[1:], pairwise(sizes), strict=True)
    ]
    return Task(layers, X, 1.0 * (X @ scattered(sizes[-1], sizes[0]).T <= 0), steps, rate)


def outputs_of(layers: list[Any], X: Array) -> Array:
    return np.asarray(reduce(lambda A, layer: layer.forward(A), layers, X), dtype=float)


def training(
    train: Function,
    weights: Layers,
    X: Array,
    Y: Array,
    steps: int,
    rate: float,
    *,
    Dense: Function,
    cross_entropy: Function,
    sigmoid: Function,
    sigmoid_slope: Function,
) -> tuple[Any, Any, Array]:
    """What `train` returns, the loss that it leaves, and all of the weights in a row."""
    activations = [(np.tanh, tanh_slope)] * (len(weights) - 1) + [(sigmoid, sigmoid_slope)]
    layers = [Dense(W.copy(), b.copy(), *g) for (W, b), g in zip(weights, activations, strict=True)]
    losses = train(list(layers), X, Y, steps, rate)
    row = np.concatenate([np.ravel(each) for layer in layers for each in (layer.W, layer.b)])
    return losses, cross_entropy(np.clip(outputs_of(layers, X), 1e-15, 1 - 1e-15), Y), row


def expect_descent(
    env: Any,
    name: str,
    task: Task,
    start: float,
    end: float,
    loss_of: Callable[[Array], float] | None = None,
) -> None:
    """Plain gradient descent takes the loss from `start` to `end`. With `loss_of`, the notebook's
    word for where it ends is not taken."""
    fall = start - end
    goal = start - _ENOUGH * fall

    def fault(result: Any) -> str:
        returned, loss, weights = result
        loss, losses = float(loss_of(weights) if loss_of else loss), as_numbers(returned)
        if not task.rate and not abs(loss - start) <= _SLACK:
            return f"moved the loss from {start:.4g} to {loss:.4g}, but a rate of 0 moves nothing."
        if abs(loss - start) < _SLACK < fall:
            return f"left the loss at {start:.4g}, where it began. It should fall to {goal:.3g} or less."
        if not loss <= goal + _SLACK:
            return f"took the loss from {start:.4g} to {loss:.4g}. It should fall to {goal:.3g} or less."
        if losses is None or losses.shape != (task.steps,):
            gave = name_type(returned) if losses is None else name_shape(losses.shape)
            gave = f"a list of {len(losses)}" if losses is not None and losses.ndim == 1 else gave
            return f"trained well, but gave {gave}. It should give a list of {task.steps} losses."
        if not abs(losses[0] - start) <= _SLACK:
            return (
                f"gave {losses[0]:.4g} as the first loss, but before any update it is {start:.4g}."
            )
        if task.steps > 1 and not abs(losses[-1] - loss) <= fall / 2 + _SLACK:
            return f"gave {losses[-1]:.4g} as the last loss, but the network ends at {loss:.4g}."
        return ""

    Answer(env, name, through=training).judge(*task, by=fault, within=_SLACK / 10)
