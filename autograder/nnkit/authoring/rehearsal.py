"""Running the test cases against the solution at build time, to learn which calls they make."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from nncheck.expected import one_array, pieces
from nncheck.guide import guide_json
from nncheck.values.calls import CallResult
from nncheck.values.plain import kept_in, pack
from nnkit.authoring import hints
from nnkit.catalogue import Variant
from nnkit.engine.cases import Batches, Verdict, run_tests
from nnkit.engine.foresight import Foreseen
from nnkit.engine.grader import Engine
from nnkit.model import limits
from nnkit.sandbox import wire


@dataclass(frozen=True)
class Rehearsal:
    guide: bytes
    batches: bytes
    foreseen: bytes
    faithful_solution: bool


def rehearse(engine: Engine, variants: list[Variant]) -> Rehearsal:
    """What the finished autograder needs, learnt from a draft's engine."""
    cells = engine.manifest.solution_cells
    solution = engine.run_course_code(cells, faithful=False)
    quick = Verdict()
    for each in engine.manifest.questions:
        run_tests(each, engine.tests[each.name], solution, quick)
    if not quick.passed:
        solution = engine.run_course_code(cells, faithful=True)
    faithful = solution.plan.faithful
    solution.restart()
    batches: Batches = {}
    foreseen: dict[str, dict[str, Foreseen]] = {}
    probes: list[hints.Probe] = []
    for question, tests in engine.tests.items():
        for test in tests:
            env = test.namespace(solution, wants_hint=False)
            expectations = env.expectations = []
            test.run(env)
            probes += [
                hints.Probe(each.subject, each.invocation._replace(part=way).packed(), each.within)
                for each in expectations * (not test.case.hidden)
                for way, _ in pieces(each.gives)
            ]
            # A call that is sent ahead would miss what a test does through handles before it.
            made = [] if env.proxy.has_acted else env.calls
            batch = batches.setdefault(question, {})[test.case.function] = _batch(engine, made)
            wanted = [(one_array(e.gives), e.within) for e in expectations if e.is_the_only_way]
            is_whole = 0 < len(batch) == len(env.calls) == len(wanted) and env.has_only_called
            if is_whole and all(numbers is not None for numbers, _ in wanted):
                packed = [(pack(numbers), within) for numbers, within in wanted]
                foreseen.setdefault(question, {})[test.case.function] = Foreseen(packed)
    storable = [each for each in probes if _can_be_stored(engine, each.packed)]
    guide = hints.freeze(engine, storable, variants, faithful)
    return Rehearsal(
        guide_json(guide), wire.STORING.encode(batches), wire.STORING.encode(foreseen), faithful
    )


def solution_total(engine: Engine) -> float | None:
    return engine.try_solution().total


def _can_be_stored(engine: Engine, packed: Any) -> bool:
    """A function among the arguments must be one that a notebook can import."""
    return all(each.name and engine.can_import(each.name) for each in kept_in(packed))


def _batch(engine: Engine, made: list[tuple[wire.Call, CallResult]]) -> list[wire.Call]:
    """The calls that can be sent ahead. Counting lines has a time limit of its own."""
    calls = list(
        takewhile(
            lambda pair: not pair[0].count_lines and _can_be_stored(engine, pair[0].arguments), made
        )
    )
    size = sum(len(wire.frame(call) + wire.frame(wire.Returned(result))) for call, result in calls)
    return [call for call, _ in calls] if size <= limits.BATCH_BYTES else []
