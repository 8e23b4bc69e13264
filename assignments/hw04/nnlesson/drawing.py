"""The look that the figures share, and the picture of a network."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps, pyplot
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import NDArray

Array = NDArray[Any]
Function = Callable[..., Any]
Layers = list[tuple[Array, Array]]

# Blue and orange stay distinct for colour-blind readers.
BLUE, ORANGE, GREY, INK = "#2166ac", "#d95f02", "#9aa0a6", "#202124"
NO_TO_YES = LinearSegmentedColormap.from_list("no to yes", ["#f6b17a", "#ffffff", "#7fb2dd"])


def panels(width: float, height: float, columns: int = 1, rows: int = 1, **options: Any) -> Any:
    figure, axes = pyplot.subplots(
        rows, columns, figsize=(width, height), layout="constrained", **options
    )
    for each in figure.axes:
        each.spines[["top", "right"]].set_visible(False)
    return axes


def draw_network(
    activations: Sequence[Array],
    weights: Sequence[Array],
    titles: Sequence[str],
    *,
    bias_units: bool = False,
) -> tuple[Any, list[Array]]:
    """Each matrix of `weights` has a row per unit fed. NaN leaves a unit or a line neutral.

    Returns the axes and each layer's heights, for adding labels.
    """
    last = len(activations) - 1
    shown = [
        [None] * (bias_units and layer < last) + list(values)
        for layer, values in enumerate(activations)
    ]
    tallest = max(map(len, shown))
    axes = panels(3 + 2.2 * last, 1.2 + 0.75 * tallest)
    heights = [(len(units) - 1) / 2 - np.arange(len(units)) for units in shown]
    for layer, matrix in enumerate(weights):
        strongest = np.abs(matrix).max() or 1
        targets = heights[layer + 1][-len(activations[layer + 1]) :]
        for target, row in zip(targets, matrix, strict=True):
            for source, weight in zip(heights[layer], row, strict=True):
                colour = BLUE if weight > 0 else ORANGE if weight < 0 else GREY
                width = 0.5 + 3 * np.nan_to_num(abs(weight) / strongest)
                axes.plot([layer, layer + 1], [source, target], color=colour, linewidth=width)
    for layer, units in enumerate(shown):
        axes.text(layer, tallest / 2 + 0.1, titles[layer], ha="center", va="bottom")
        for height, value in zip(heights[layer], units, strict=True):
            _draw_unit(axes, layer, height, value)
    if not np.isnan(weights[0]).all():
        axes.plot([], [], color=BLUE, label="positive weight")
        axes.plot([], [], color=ORANGE, label="negative weight")
        axes.legend(loc="lower right", frameon=False)
    axes.set(xlim=(-0.6, last + 0.6), ylim=(-tallest / 2 - 0.3, tallest / 2 + 0.8))
    axes.axis("off")
    return axes, heights


def _draw_unit(axes: Any, layer: int, height: float, value: float | None) -> None:
    """A `value` of None is a bias unit."""
    level = 0.0 if value is None else float(np.clip(np.nan_to_num(value), 0, 1))
    axes.scatter(
        layer,
        height,
        s=1150,
        color=colormaps["Greys"](0.85 * level),
        edgecolor=INK,
        linestyle="--" if value is None else "-",
        zorder=3,
    )
    label = "+1" if value is None else "" if np.isnan(value) else f"{value:.2f}"
    colour = "white" if level > 0.6 else INK
    axes.text(layer, height, label, ha="center", va="center", color=colour, zorder=4)
