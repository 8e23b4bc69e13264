"""Figures for homework 4."""

import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from nncheck import figure
from nnlesson.curves import bowl
from nnlesson.descent import outputs_of
from nnlesson.drawing import BLUE, GREY, INK, NO_TO_YES, ORANGE, Array, Function, panels

Network = list[Any]
_CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
_XOR = np.array([[0.0], [1.0], [1.0], [0.0]])


@figure
def costs(cross_entropy: Function) -> None:
    axes, a = panels(6, 3.2), np.linspace(0.005, 0.995, 199)
    for y, colour, place in ((1, BLUE, 0.06), (0, ORANGE, 0.94)):
        curve = [cross_entropy(np.array([[each]]), np.array([[float(y)]])) for each in a]
        axes.plot(a, curve, color=colour)
        axes.text(place, 4, f"should be {y}", color=colour, ha="left" if y else "right")
    axes.set(xlabel="the unit's output", ylabel="loss", title="Your cross-entropy, for one output")


@figure
def downhill(numerical_gradient: Function, rates: list[float]) -> None:
    grid = np.array(np.meshgrid(np.linspace(-5, 5, 60), np.linspace(-4, 4, 60)))
    row = np.ravel(panels(3.2 * len(rates), 3.1, columns=len(rates), sharey=True))
    for axes, rate in zip(row, rates, strict=True):
        path = [np.array([-4.0, 1.5])]
        for _ in range(10):
            path.append(path[-1] - rate * np.asarray(numerical_gradient(bowl, path[-1].copy())))
        axes.contour(*grid, np.apply_along_axis(bowl, 0, grid), 8, colors=GREY, linewidths=0.6)
        axes.plot(*np.transpose(path), "o-", color=BLUE, markersize=3, linewidth=1)
        axes.plot(0, 0, "+", color=INK)
        axes.set(xlim=(-5, 5), ylim=(-4, 4), xlabel="$w_1$")
        axes.set_title(
            f"rate {rate:g}: f goes from {bowl(path[0]):.0f} to {bowl(path[-1]):.2f}", size=10
        )
    row[0].set_ylabel("$w_2$")


@figure
def activations(
    sigmoid: Function, sigmoid_slope: Function, relu: Function, relu_slope: Function
) -> None:
    z = np.linspace(-6, 6, 400)
    pairs = {"Sigmoid": (sigmoid, sigmoid_slope), "ReLU": (relu, relu_slope)}
    row = panels(9, 3, columns=2, sharey=True)
    for axes, (name, (g, slope)) in zip(row, pairs.items(), strict=True):
        axes.plot(z, g(z.copy()), color=BLUE, label="g")
        axes.plot(z, slope(z.copy()), "--", color=ORANGE, label="your slope of g")
        axes.set(title=name, xlabel="z", ylim=(-0.1, 2))
    row[0].legend(frameon=False, loc="upper left")


@figure
def agreement(
    Dense: Function,
    numerical_gradient: Function,
    cross_entropy: Function,
    loss_slope: Function,
    sigmoid: Function,
    sigmoid_slope: Function,
) -> None:
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(8, 5)), 1.0 * rng.integers(2, size=(8, 3))
    weights = [rng.normal(size=shape) for shape in [(5, 6), (6,), (6, 3), (3,)]]
    passes: list[None] = []

    def made_of(arrays: list[Array]) -> Network:
        return [Dense(*arrays[n : n + 2], sigmoid, sigmoid_slope) for n in (0, 2)]

    def loss_with(position: int, array: Array) -> Any:
        passes.append(None)
        changed = [array if n == position else each for n, each in enumerate(weights)]
        return cross_entropy(outputs_of(made_of(changed), X), Y)

    hidden, output = layers = made_of(weights)
    hidden.backward(output.backward(loss_slope(outputs_of(layers, X), Y)))
    found = [np.ravel(each) for each in (hidden.dW, hidden.db, output.dW, output.db)]
    nudged = [
        np.ravel(numerical_gradient(partial(loss_with, n), each.copy()))
        for n, each in enumerate(weights)
    ]
    axes = panels(5.6, 4.4)
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8, zorder=0)
    for name, part, colour, marker in (
        ("hidden layer", slice(2), BLUE, "o"),
        ("output layer", slice(2, 4), ORANGE, "s"),
    ):
        points = np.concatenate(nudged[part]), np.concatenate(found[part])
        axes.scatter(*points, s=16, color=colour, marker=marker, label=name)
    gaps = np.abs(np.concatenate(found) - np.concatenate(nudged))
    axes.legend(frameon=False)
    axes.set(
        title=f"{len(gaps)} slopes, found twice. The largest gap is {gaps.max():.0e}",
        xlabel=f"your numerical_gradient: {len(passes)} forward passes",
        ylabel="your backward: one pass each way",
    )


@figure
def xor(train: Function, layers: Network, steps: int, rate: float) -> None:
    stops = [0, steps // 3, steps // 2, steps]
    *row, chart = panels(11, 2.7, columns=len(stops) + 1, width_ratios=[1] * len(stops) + [1.5])
    side = np.linspace(-0.3, 1.3, 50)
    plane = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    losses: list[float] = []
    for axes, (earlier, stop) in zip(row, pairwise([0, *stops]), strict=True):
        if stop > earlier:
            losses.extend(train(layers, _CORNERS, _XOR, stop - earlier, rate))
        outputs = outputs_of(layers, plane).reshape(50, 50)
        axes.imshow(outputs, NO_TO_YES, vmin=0, vmax=1, origin="lower", extent=[-0.3, 1.3] * 2)
        if outputs.min() < 0.5 - 1e-9 and outputs.max() > 0.5 + 1e-9:
            axes.contour(side, side, outputs, [0.5], colors=INK, linewidths=1)
        for corner, [y], [a] in zip(_CORNERS, _XOR, outputs_of(layers, _CORNERS), strict=True):
            axes.plot(*corner, "o" if y else "s", color=BLUE if y else ORANGE, markeredgecolor=INK)
            axes.text(*corner + np.array([0, 0.1]), f"{a:.2f}", ha="center", size=9)
        axes.set(title=f"after {stop} steps", xticks=[0, 1], yticks=[0, 1])
    chart.plot(losses, color=BLUE)
    chart.set(title="loss", xlabel="step", ylim=(0, 1.1 * max(losses, default=1)))


@figure
def rates(train: Function, start: Callable[[], Network], steps: int, rates: list[float]) -> None:
    row = np.ravel(panels(3.2 * len(rates), 2.8, columns=len(rates)))
    for axes, rate in zip(row, rates, strict=True):
        losses = np.asarray(train(start(), _CORNERS, _XOR, steps, rate), dtype=float)
        axes.plot(losses, color=BLUE, linewidth=1)
        top = 1.1 * losses[np.isfinite(losses)].max()
        axes.set(title=f"rate {rate:g}: ends at {losses[-1]:.2f}", xlabel="step", ylim=(0, top))
    row[0].set_ylabel("loss")


@figure
def digits(
    train: Function,
    layers: Network,
    X: Array,
    Y: Array,
    unseen: Array,
    labels: Array,
    steps: int,
    rate: float,
) -> None:
    before = outputs_of(layers, unseen).argmax(axis=1)
    began = time.perf_counter()
    losses = train(layers, X, Y, steps, rate)
    seconds = time.perf_counter() - began
    after = outputs_of(layers, unseen).argmax(axis=1)
    _, one_of_each = np.unique(labels, return_index=True)
    axes, chart = panels(10, 3, columns=2, width_ratios=[2.6, 1])
    for row, (name, read) in enumerate({"Before": before, "After": after}.items()):
        top, right = -18 * row, read == labels
        score = f"{name} training: {right.sum()} of {len(labels)} unseen digits right, {right.mean():.1%}"
        axes.text(0, top + 1.5, score, size=12)
        for column, shown in enumerate(one_of_each):
            left, picture = 10 * column, unseen[shown].reshape(8, 8)
            axes.imshow(picture, "Greys", vmin=0, vmax=1, extent=(left, left + 8, top - 8, top))
            mark, colour = ("✓", BLUE) if right[shown] else ("✗", ORANGE)
            axes.text(
                left + 4, top - 9, f"{read[shown]} {mark}", ha="center", va="top", color=colour
            )
    axes.set(xlim=(-1, 10 * len(one_of_each)), ylim=(-31, 5))
    axes.axis("off")
    chart.plot(losses, color=BLUE)
    chart.set(title=f"{steps} steps in {seconds:.1f} s", xlabel="step", ylabel="loss", ylim=0)
