"""Judging gates by what they do: any weights that give the truth table are right."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncheck import Answer, Failure
from nncheck.compare import as_numbers, name_shape, name_type

Array = NDArray[Any]
Evaluator = Callable[[Array, list[Array]], Array]

TOLERANCE = 0.1
# Weights this many times larger make each sigmoid a step, which leaves only the design to judge.
_STEEPER = 100
TABLES = {
    "AND": (0, 0, 0, 1),
    "OR": (0, 1, 1, 1),
    "NAND": (1, 1, 1, 0),
    "NOR": (1, 0, 0, 0),
    "XOR": (0, 1, 1, 0),
    "XNOR": (1, 0, 0, 1),
    "NOT": (1, 0),
}


def corners(gate: str) -> Array:
    """The inputs of the gate's truth table, one per row."""
    return np.array(list(product([0.0, 1.0], repeat=1 if gate == "NOT" else 2)))


def expect_gate(answer: Answer, gate: str, evaluate: Evaluator | None = None) -> None:
    theta = _matrix(answer.value, f"`{answer.name}`")
    shape = (1, corners(gate).shape[1] + 1)
    if theta.shape != shape:
        flat = theta.shape == shape[1:]
        raise Failure(
            "shape",
            f"`{answer.name}` is {name_shape(theta.shape)}, but should have shape {shape}.\n"
            "A gate is a matrix with one row: its bias, then a weight for each input."
            + " One pair of brackets makes a vector, and two make a matrix."
            * flat,
            "gate_is_a_vector" if flat else None,
        )
    _expect_table(answer.name, gate, [theta], evaluate)


def expect_network(answer: Answer, gate: str, evaluate: Evaluator | None = None) -> None:
    name, value = answer.name, answer.value
    if isinstance(value, np.ndarray) and value.ndim == 3:
        value = list(value)
    if not isinstance(value, (list, tuple)) or not value:
        raise Failure("type", f"`{name}` should be a list of matrices, one for each layer.")
    thetas = [_matrix(item, f"`{name}[{n}]`") for n, item in enumerate(value)]
    width = 2
    for n, theta in enumerate(thetas):
        if theta.ndim != 2 or theta.shape[1] != width + 1:
            mistake, hint = _misfit(thetas, n)
            raise Failure(
                "shape",
                f"`{name}[{n}]` is {name_shape(theta.shape)}, but it reads {width} "
                f"unit{'s' * (width > 1)} and the bias unit, which takes a matrix with {width + 1} "
                f"columns.{hint}",
                mistake,
                hint.strip(),
            )
        width = len(theta)
    if width != 1:
        raise Failure("shape", f"`{name}` ends with {width} units, but should have one output.")
    _expect_table(name, gate, thetas, evaluate)


def _misfit(thetas: list[Array], n: int) -> tuple[str | None, str]:
    """Why layer `n` does not fit, where the other layers show it."""
    if n > 0 and all(each.shape == (1, 3) for each in thetas):
        hint = "Gates that work side by side are rows of one matrix, not separate layers."
        return "gates_listed_as_layers", f"\n{hint}"
    if thetas[n].ndim == 3:
        return (
            None,
            "\nIt has three axes: matrices were put in a list, and not stacked as rows of one.",
        )
    if thetas[n].ndim == 1:
        return None, "\nOne pair of brackets makes a vector, and two make a matrix."
    if all(each.ndim == 2 for each in thetas):
        backwards = thetas[::-1]
        if [each.shape[1] - 1 for each in backwards] == [2, *map(len, backwards[:-1])]:
            return (
                None,
                "\nThe layers would fit in the other order. The one that reads the input comes first.",
            )
        if thetas[n].shape[0] == 1 and thetas[n].size % 3 == 0 < thetas[n].size - 3:
            return (
                None,
                "\nIt is as long as several gates end to end. Each unit needs a row of its own.",
            )
    return None, ""


def _matrix(value: Any, label: str) -> Array:
    numbers = as_numbers(value)
    if numbers is None:
        raise Failure("type", f"{label} is {name_type(value)}, but should be a matrix of numbers.")
    if not np.isfinite(numbers).all():
        raise Failure("not_finite", f"{label} holds NaN or infinity.")
    return numbers


def _unit_tables(gate: str, thetas: list[Array]) -> list[Array]:
    """For each layer, a truth table per unit."""
    tables = [corners(gate).T]
    for theta in thetas:
        tables.append((1 + np.tanh((theta[:, :1] + theta[:, 1:] @ tables[-1]) / 2)) / 2)
    return tables[1:]


def _expect_table(name: str, gate: str, thetas: list[Array], evaluate: Evaluator | None) -> None:
    inputs, want = corners(gate), np.array(TABLES[gate])
    outputs = [evaluate(x, thetas) for x in inputs] if evaluate else _unit_tables(gate, thetas)[-1]
    got = np.ravel(outputs)
    # The allowance keeps weights that land exactly on the limit from failing by rounding.
    [wrong] = np.nonzero(~(np.abs(got - want) <= TOLERANCE + 1e-12))
    if len(wrong):
        row = wrong[0]
        mistake, hint = _diagnose(gate, thetas, got, want)
        raise Failure(
            "value",
            f"`{name}` gives {got[row]:.3f} for the input {inputs[row].astype(int).tolist()}, but "
            f"{gate} needs {want[row]}, to within {TOLERANCE}.\n{hint}",
            mistake,
            hint.partition("\n")[0],
        )


def _gate_like(table: Array) -> str | None:
    clear = np.abs(table - 0.5).min() > 0.01
    return next((g for g, rows in TABLES.items() if clear and rows == tuple(table > 0.5)), None)


def _diagnose(gate: str, thetas: list[Array], got: Array, want: Array) -> tuple[str | None, str]:
    hidden = [_gate_like(table) for table in _unit_tables(gate, thetas)[0]] if thetas[1:] else []
    if gate in ("XOR", "XNOR") and len(thetas) == 1:
        return "no_hidden_layer", (
            "This network has no hidden layer. One unit draws one straight border, and no straight "
            f"line separates {gate}'s corners."
        )
    if (
        gate == "XOR"
        and len(thetas) == 2
        and sorted(map(str, hidden)) == ["NOR", "OR"]
        and got.max() < 0.5
    ):
        return "xor_from_or_and_nor", (
            "Your hidden units are OR and NOR. Some course notes give that recipe, but the two are "
            "opposites and are never on together, so the AND of them is always 0. OR alone is "
            "wrong on just one row: which gate is off on only that row?"
        )
    table = f"Its outputs down the table are {', '.join(f'{output:.2f}' for output in got)}."
    if hidden and all(hidden):
        table += f" Its first hidden layer computes {' and '.join(map(str, hidden))}."
    mistake, hint = next(
        _findings(gate, thetas, got, want),
        (None, "Work out z for that row by hand, one unit at a time."),
    )
    return mistake, f"{hint}\n{table}"


def _findings(
    gate: str, thetas: list[Array], got: Array, want: Array
) -> Iterator[tuple[str | None, str]]:
    """Each rests on a change to the weights that makes them work."""

    def works(changed: list[Array]) -> bool:
        outputs = _unit_tables(gate, [_STEEPER * theta for theta in changed])[-1]
        return bool(np.abs(outputs - want).max() <= TOLERANCE)

    if works(thetas):
        yield (
            "weights_too_small",
            (
                "The design is right, but the weights are too small. The sigmoid is a slope and not a "
                "step: it gets close to 0 or 1 only when z is far from 0."
            ),
        )
    if works([np.roll(theta, 1, axis=1) for theta in thetas]):
        yield (
            "bias_is_last",
            "These weights would work if the bias came last in a row. It comes first.",
        )
    if thetas[1:] and np.array_equal(_with_relu(gate, thetas), want):
        yield (
            "weights_for_relu",
            (
                "These weights work for ReLU units. A sigmoid gets close to 0 or 1 only when z is far "
                "from 0, so it needs much larger weights, and biases that put each border between corners."
            ),
        )
    if other := _gate_like(got):
        yield "computes_another_gate", f"These weights compute {other} instead."
    acts_as = (
        thetas[1:]
        and thetas[-1].shape == (1, 3)
        and _gate_like(_unit_tables("AND", thetas[-1:])[0][0])
    )
    if acts_as and any(
        works([*thetas[:-1], bias * np.eye(1, 3) + weight * np.array([[0, 1, 1]])])
        for bias, weight in product(np.arange(-1.5, 2), (-1, 1))
    ):
        yield (
            None,
            f"The hidden layer would do. But the output unit acts as {acts_as}, and another gate "
            "is needed to combine them.",
        )
    for layer, theta in enumerate(thetas):
        for unit in range(min(len(theta), 10)):
            which = "the output unit" if layer == len(thetas) - 1 else f"hidden unit {unit + 1}"
            for bias in np.linspace(-1.25, 1.25, 21) * np.abs(theta[unit, 1:]).sum():
                changed = [each.copy() for each in thetas]
                changed[layer][unit, 0] = bias
                if not works(changed):
                    continue
                if np.abs(got[np.abs(got - want) > TOLERANCE][0] - 0.5) < 0.01:
                    yield (
                        "corner_on_the_boundary",
                        (
                            "An output of 0.5 means that z is 0 there: the border runs right through a "
                            "corner of the table. The bias moves the border."
                        ),
                    )
                was, now = (
                    (
                        _gate_like(_unit_tables(gate, each)[0][unit])
                        for each in (thetas, [_STEEPER * t for t in changed])
                    )
                    if layer == 0 and thetas[1:]
                    else (None, None)
                )
                if was and now and was != now:
                    yield (
                        None,
                        f"Hidden unit {unit + 1} acts as {was}, and another gate is needed there.",
                    )
                direction = "low" if bias > theta[unit, 0] else "high"
                yield (
                    "bias_is_off",
                    f"The bias of {which} is too {direction} for its weights, so its border is in "
                    "the wrong place.",
                )
    if len(thetas) == 1 and works([-thetas[0] * np.r_[-1, np.ones(thetas[0].size - 1)]]):
        yield None, "The bias fits, but the weights have the wrong sign."
    if np.ptp(got) < 0.02:
        yield None, "It gives the same answer whatever the input."


def _with_relu(gate: str, thetas: list[Array]) -> Array:
    table = corners(gate).T
    for theta in thetas:
        table = np.maximum(theta[:, :1] + theta[:, 1:] @ table, 0)
    return table.ravel()
