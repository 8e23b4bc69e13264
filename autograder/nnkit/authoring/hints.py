"""Freezing what each known mistake gives on the public inputs, so that students get hints
without getting any code."""

from dataclasses import replace
from typing import Any

import numpy as np

from nncheck.compare import as_numbers
from nncheck.guide import Guide, KnownMistake
from nncheck.values.plain import pack, unpack
from nnkit.catalogue import Variant
from nnkit.engine.grader import Engine
from nnkit.engine.notebook_run import NotebookRun
from nnkit.model import limits
from nnkit.model.errors import KitError
from nnkit.sandbox import wire
from nnkit.sandbox.child import Stopped


def freeze(
    engine: Engine, public_calls: list[wire.Call], variants: list[Variant], faithful: bool
) -> Guide:
    draft, solution = engine.guide, engine.manifest.solution_cells
    public_inputs: dict[str, list[Any]] = {name: [] for name in draft.answers}
    for call in public_calls:
        known = public_inputs.get(call.name, [])
        if call.arguments not in known:
            known.append(call.arguments)
    run = engine.run_course_code(solution, faithful)
    right = {name: _outputs(run, name, probes) for name, probes in public_inputs.items()}
    mistakes: dict[str, list[KnownMistake]] = {name: [] for name in draft.answers}
    for variant in variants:
        if variant.answer not in mistakes:
            raise KitError(f"The catalogue's {variant.id} is for {variant.answer}, not an answer.")
        probes = public_inputs[variant.answer]
        if variant.hint and probes and not variant.right:
            run = engine.run_course_code([*solution, variant.code], faithful)
            outputs = _outputs(run, variant.answer, probes)
            mistakes[variant.answer].append(KnownMistake(variant.id, variant.hint, outputs))
    answers = {
        name: replace(
            answer,
            probes=[pack(unpack(probe), as_json=True) for probe in public_inputs[name]],
            outputs=right[name],
            mistakes=mistakes[name],
        )
        for name, answer in draft.answers.items()
    }
    return replace(draft, answers=answers)


def _outputs(run: NotebookRun, name: str, probes: list[Any]) -> list[Any]:
    outputs = []
    for probe in probes:
        try:
            numbers = as_numbers(
                unpack(run.call(wire.Call(name, probe), limits.CALL_SECONDS).value)
            )
        except Stopped:
            numbers = None
        outputs.append(None if numbers is None else pack(_steady(numbers), as_json=True))
    return outputs


def _steady(numbers: Any) -> Any:
    """Without the digits that differ from one machine to the next, which would make a committed
    handout look stale."""
    kept = [float(f"{x:.8g}") if abs(x) >= 1e-11 or np.isnan(x) else 0.0 for x in numbers.flat]
    return np.reshape(kept, numbers.shape)
