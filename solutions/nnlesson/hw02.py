"""Figures for homework 2."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from nncheck import figure
from nnlesson.drawing import BLUE, INK, NO_TO_YES, ORANGE, Array, Function, draw_network, panels
from nnlesson.truth import TABLES, TOLERANCE, corners

_STEPS = np.linspace(-0.3, 1.3, 33)
_OVERLAPPING = 0.13


@figure
def nerve_cell() -> None:
    cell, unit = panels(8.5, 2.6, columns=2)
    for angle in np.radians([115, 148, 180, 212, 245]):
        fork = 1.1 * np.array([np.cos(angle), np.sin(angle)])
        cell.plot([0, fork[0]], [0, fork[1]], color=BLUE, linewidth=3)
        for turn in (angle - 0.5, angle + 0.5):
            tip = fork + 0.5 * np.array([np.cos(turn), np.sin(turn)])
            cell.plot(*zip(fork, tip, strict=True), color=BLUE, linewidth=1.5)
    along = np.linspace(0, 3, 50)
    cell.plot(along, 0.1 * np.sin(along * 2 * np.pi / 3), color=ORANGE, linewidth=4)
    for height in (-0.5, 0, 0.5):
        cell.plot([3, 3.5], [0, height], "-o", color=ORANGE, markevery=[1])
    for number, height in enumerate((1.1, 0, -1.1), 1):
        unit.plot([-1.5, 0], [height, 0], color=BLUE, linewidth=2)
        unit.text(-1.6, height, f"$x_{number}$", ha="right", va="center", fontsize=12)
    unit.annotate("", (3, 0), (0, 0), arrowprops={"color": ORANGE, "width": 2})
    unit.text(0, 0, "$g(z)$", ha="center", va="center", zorder=4)
    for axes, title, inward, outward in (
        (cell, "A nerve cell", "dendrites: signals in", "axon: signal out"),
        (unit, "A unit", "weighted inputs", "activation"),
    ):
        axes.scatter(0, 0, s=1300, color="#eeeeee", edgecolor=INK, zorder=3)
        axes.text(-0.8, -2, inward, ha="center", color=BLUE)
        axes.text(1.9, -0.7, outward, ha="center", color=ORANGE)
        axes.set(xlim=(-2.2, 3.8), ylim=(-2.2, 1.8), title=title)
        axes.axis("off")


@figure
def wiring(theta_shapes: Function, sizes: list[int]) -> None:
    lines = [np.full((len(to), len(of) + 1), np.nan) for of, to in pairwise(map(range, sizes))]
    titles = [f"layer {j}\n$s_{j}$ = {size}" for j, size in enumerate(sizes, 1)]
    axes, _ = draw_network([np.full(n, np.nan) for n in sizes], lines, titles, bias_units=True)
    for j, (rows, columns) in enumerate(theta_shapes(list(sizes)), 1):
        label = f"$\\Theta^{{({j})}}$ is {rows} × {columns}"
        axes.text(j - 0.5, axes.get_ylim()[0], label, ha="center", color=BLUE, fontsize=12)


def _draw_activations(forward_theta: Function, x: Array, thetas: list[Array]) -> None:
    thetas = [np.asarray(theta, dtype=float) for theta in thetas]
    depths = range(1, len(thetas) + 1)
    activations = [x, *(np.asarray(forward_theta(x.copy(), thetas[:depth])) for depth in depths)]
    titles = [f"$a^{{({j})}}$" for j in range(1, len(activations) + 1)]
    draw_network(activations, thetas, titles, bias_units=True)


@figure
def network(forward_theta: Function, x: Array, thetas: list[Array]) -> None:
    _draw_activations(forward_theta, x, thetas)


@figure
def gate_network(forward_theta: Function, xnor_net: list[Array], x1: float, x2: float) -> None:
    _draw_activations(forward_theta, np.array([x1, x2], dtype=float), xnor_net)


def _draw_field(axes: Any, output: Callable[[Array], float]) -> None:
    field = np.array([[output(np.array([x1, x2])) for x1 in _STEPS] for x2 in _STEPS])
    axes.contourf(_STEPS, _STEPS, field, np.linspace(-1e-6, 1 + 1e-6, 22), cmap=NO_TO_YES)
    if field.min() < 0.5 < field.max():
        axes.contour(_STEPS, _STEPS, field, [0.5], colors=INK, linewidths=1)
    axes.set(xticks=[0, 1], yticks=[0, 1], xlabel="$x_1$", ylabel="$x_2$", aspect="equal")


def _draw_corner(axes: Any, point: Array, want: int, label: str) -> None:
    axes.scatter(*point, s=620, color=BLUE if want else ORANGE, edgecolor="white", zorder=3)
    axes.text(*point, label, color="white", ha="center", va="center", fontsize=8, weight="bold")


def _draw_gate(
    axes: Any, gate: str, output: Callable[[Array], float], *, strict: bool = True
) -> None:
    """The gate's region, and its corners coloured by what they should give. To be `strict` is to
    count as the check does, and otherwise a corner only has to lie in its own colour."""
    _draw_field(axes, output)
    wanted = np.repeat(TABLES[gate], 4 // len(TABLES[gate]))
    got = np.array([output(point.copy()) for point in corners("AND")])
    for point, want, value in zip(corners("AND"), wanted, got, strict=True):
        _draw_corner(axes, point, want, f"{value:.2f}")
    on_its_side, close = (
        (np.abs(got - wanted) < 0.5).sum(),
        (np.abs(got - wanted) <= TOLERANCE).sum(),
    )
    if not strict:
        axes.set_title(f"{gate}: {on_its_side} of 4 in their colour")
    else:
        faint = f"\n{on_its_side - close} too near 0.5" * int(on_its_side > close)
        axes.set_title(f"{gate}: {close} of 4 right{faint}")


def _output_of(forward_theta: Function, network: list[Array]) -> Callable[[Array], float]:
    thetas = [np.asarray(theta, dtype=float) for theta in network]
    inputs = thetas[0].shape[1] - 1
    return lambda x: float(forward_theta(x[:inputs], list(thetas))[0])


@figure
def gates(
    forward_theta: Function,
    theta_and: Array,
    theta_or: Array,
    theta_nand: Array,
    theta_nor: Array,
    theta_not: Array,
) -> None:
    thetas = {
        "AND": theta_and,
        "OR": theta_or,
        "NAND": theta_nand,
        "NOR": theta_nor,
        "NOT": theta_not,
    }
    row = panels(10.5, 3.3, columns=5, sharey=True)
    for axes, (gate, theta) in zip(row, thetas.items(), strict=True):
        _draw_gate(axes, gate, _output_of(forward_theta, [theta]))
        axes.label_outer()
    row[0].figure.supxlabel(
        "Blue is 1 and orange is 0. A corner's colour is what it should give.", fontsize=10
    )


@figure
def one_unit(sigmoid: Function, b: float, w1: float, w2: float) -> None:
    _draw_gate(
        panels(3.8, 3.8), "XOR", lambda x: float(sigmoid(b + w1 * x[0] + w2 * x[1])), strict=False
    )


def try_for_xor(sigmoid: Function) -> None:
    from ipywidgets import FloatSlider, interact

    def slider(start: float) -> Any:
        return FloatSlider(start, min=-30, max=30, step=1, continuous_update=False)

    print("Get the blue corners into the blue, and the orange corners into the orange.")
    interact(
        lambda b, w1, w2: one_unit(sigmoid, b, w1, w2), b=slider(-5), w1=slider(10), w2=slider(-2)
    )


@figure
def why_not_xor() -> None:
    for axes, gate in zip(panels(7, 3.3, columns=2), ("XOR", "XNOR"), strict=True):
        for ends, want in (([0, 1], TABLES[gate][0]), ([1, 0], TABLES[gate][1])):
            axes.plot([0, 1], ends, color=BLUE if want else ORANGE, linewidth=2.5)
        for point, want in zip(corners(gate), TABLES[gate], strict=True):
            _draw_corner(axes, point, want, "yes" if want else "no")
        axes.scatter(0.5, 0.5, s=420, color="white", edgecolor=INK, zorder=3)
        axes.text(0.5, 0.5, "?", ha="center", va="center", fontsize=13)
        axes.set(xlim=(-0.3, 1.3), ylim=(-0.3, 1.3), xticks=[0, 1], yticks=[0, 1], aspect="equal")
        axes.set(xlabel="$x_1$", ylabel="$x_2$", title=f"{gate}: the centre would be both")


@figure
def hidden_view(forward_theta: Function, xor_net: list[Array]) -> None:
    *earlier, last = (np.asarray(theta, dtype=float) for theta in xor_net)
    if not earlier:
        print("This figure needs a network with a hidden layer.")
        return
    left, right = panels(8.5, 4, columns=2)
    _draw_gate(left, "XOR", _output_of(forward_theta, xor_net))
    hidden = np.array([forward_theta(x, list(earlier)) for x in corners("XOR")])
    if hidden.shape[1] == 2:
        _draw_field(right, _output_of(forward_theta, [last]))
        _draw_hidden_plane(right, hidden)
    else:
        _draw_weighted_sums(right, last[0, 0] + hidden @ last[0, 1:])


def _name_input(row: int) -> str:
    return "({:.0f}, {:.0f})".format(*corners("XOR")[row])


def _draw_hidden_plane(axes: Any, hidden: Array) -> None:
    places: list[list[int]] = []
    for row, point in enumerate(hidden):
        near = [rows for rows in places if np.linalg.norm(hidden[rows[0]] - point) < _OVERLAPPING]
        if near:
            near[0].append(row)
        else:
            places.append([row])
    title = "What the output unit sees"
    for rows in places:
        place, wanted = hidden[rows].mean(axis=0), {TABLES["XOR"][row] for row in rows}
        if len(wanted) == 1:
            _draw_corner(axes, place, min(wanted), str(min(wanted)))
        else:
            halves = {"markerfacecolor": ORANGE, "markerfacecoloralt": BLUE, "fillstyle": "left"}
            axes.plot(*place, "o", markersize=25, markeredgecolor="white", **halves)
            axes.text(*place, "0  1", color="white", ha="center", va="center", weight="bold")
            title += "\nA split dot needs both answers in one place"
        label = "\n".join(
            " ".join(map(_name_input, rows[n : n + 2])) for n in range(0, len(rows), 2)
        )
        axes.annotate(label, place, xytext=(0, 17), textcoords="offset points", ha="center")
    axes.set(xlim=(-0.3, 1.3), ylim=(-0.3, 1.3), xlabel="hidden unit 1", ylabel="hidden unit 2")
    axes.set_title("\n".join(title.splitlines()[:2]))


def _draw_weighted_sums(axes: Any, sums: Array) -> None:
    """Other numbers of hidden units do not fit a page, but their weighted sum always does."""
    reach = 1.3 * np.abs(sums).max() + 0.5
    axes.axvspan(-reach, 0, color=NO_TO_YES(0.0))
    axes.axvspan(0, reach, color=NO_TO_YES(1.0))
    axes.axvline(0, color=INK, linewidth=1)
    for row, (z, want) in enumerate(zip(sums, TABLES["XOR"], strict=True)):
        _draw_corner(axes, np.array([z, row]), want, str(want))
    axes.set(xlim=(-reach, reach), ylim=(3.6, -0.6), ylabel="input")
    axes.set_yticks(range(4), [_name_input(row) for row in range(4)])
    axes.set(xlabel="the output unit's z", title="What the output unit sees")
