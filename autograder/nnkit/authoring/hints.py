"""Freezing what each known mistake gives on the public inputs, so that students get hints
without getting any code."""

import contextlib
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from nncheck.compare import as_numbers
from nncheck.guide import AnswerGuide, Guide, KnownMistake
from nncheck.values.invocation import invocation_of, needed_by
from nncheck.values.plain import pack, unpack
from nnkit.catalogue import Variant
from nnkit.engine.grader import Engine
from nnkit.engine.notebook_run import NotebookRun
from nnkit.engine.proxy import Proxy
from nnkit.model import limits
from nnkit.model.errors import KitError
from nnkit.sandbox import wire
from nnkit.sandbox.child import Stopped


class Probe(NamedTuple):
    """An invocation that a public case expects numbers of."""

    subject: str
    packed: Any
    within: float | None


def freeze(engine: Engine, public: list[Probe], variants: list[Variant], faithful: bool) -> Guide:
    draft, solution = engine.guide, engine.manifest.solution_cells
    probes: dict[str, list[Any]] = {name: [] for name in [*draft.answers, *draft.methods]}
    for subject, probe, _ in public:
        # A probe is stored as JSON, which has no form for a date or a complex number.
        if probe not in (known := probes.get(subject, [])) and _fits_json(probe):
            known.append(probe)
    within = {
        name: min((each.within or 0 for each in public if each.subject == name), default=0) or None
        for name in probes
    }
    run = engine.run_course_code(solution, faithful)
    right = {name: _outputs(run, name, each, within[name]) for name, each in probes.items()}
    mistakes: dict[str, list[KnownMistake]] = {name: [] for name in probes}
    for variant in variants:
        if variant.answer not in draft.answers:
            raise KitError(f"The catalogue's {variant.id} is for {variant.answer}, not an answer.")
        subjects = [each for each in draft.subjects([variant.answer]) if probes[each]]
        if variant.hint and subjects and not variant.right:
            for name in subjects:
                with _in_its_place(run, variant):
                    outputs = _outputs(run, name, probes[name], within[name])
                if outputs != right[name]:
                    mistakes[name].append(KnownMistake(variant.id, variant.hint, outputs))

    def filled(guides: dict[str, AnswerGuide]) -> dict[str, AnswerGuide]:
        return {
            name: replace(
                each,
                probes=list(map(_as_json, probes[name])),
                outputs=right[name],
                mistakes=mistakes[name],
                within=within[name],
                tried_with=sorted(
                    {n for probe in probes[name] for n in needed_by(invocation_of(probe).helper)}
                ),
            )
            for name, each in guides.items()
        }

    return replace(draft, answers=filled(draft.answers), methods=filled(draft.methods))


def _as_json(probe: Any) -> Any:
    return pack(unpack(probe, live=True), as_json=True)


def _fits_json(probe: Any) -> bool:
    return not re.search(r"'(complex|datetime|timedelta)\d", repr(probe))


@contextlib.contextmanager
def _in_its_place(run: NotebookRun, variant: Variant) -> Iterator[None]:
    """All in one child, since on some systems a new one takes a second."""
    run.proxy = Proxy(run, limits.PATIENT_SECONDS)
    try:
        run.proxy.use("execute", f"__right__ = {variant.answer}\n{variant.code}")
    except Exception as error:
        raise KitError(f"The catalogue's {variant.id} cannot be defined: {error}") from None
    yield
    # A child that was stopped is replaced by one that has only the solution.
    run.proxy.use("execute", f"{variant.answer} = vars().pop('__right__', {variant.answer})")


def _outputs(run: NotebookRun, name: str, probes: list[Any], within: float | None) -> list[Any]:
    outputs: list[Any] = [None] * len(probes)
    with contextlib.suppress(Stopped):
        for position, probe in enumerate(probes):
            result = run.call(wire.Call(name.partition(".")[0], probe), limits.CALL_SECONDS)
            if (numbers := as_numbers(unpack(result.value))) is not None:
                outputs[position] = pack(_steady(numbers, within), as_json=True)
    return outputs


def _steady(numbers: Any, within: float | None) -> Any:
    """Without the digits that differ from one machine to the next, which would make a committed
    handout look stale."""
    if within:
        numbers = np.round(numbers, 2 - math.floor(math.log10(within)))
    kept = [float(f"{x:.8g}") if abs(x) >= 1e-11 or np.isnan(x) else 0.0 for x in numbers.flat]
    return np.reshape(kept, numbers.shape)
