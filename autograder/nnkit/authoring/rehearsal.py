"""Running the test cases against the solution at build time, to learn which calls they make."""

from dataclasses import dataclass
from itertools import takewhile

from nncheck.guide import Guide
from nncheck.values.calls import CallResult
from nnkit.authoring import hints
from nnkit.catalogue import Variant
from nnkit.engine.cases import Batches, Verdict, run_tests
from nnkit.engine.grader import Engine
from nnkit.model import limits
from nnkit.sandbox import wire


@dataclass(frozen=True)
class Rehearsal:
    guide: Guide
    batches: Batches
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
    public_calls: list[wire.Call] = []
    for question, tests in engine.tests.items():
        for test in tests:
            env = test.namespace(solution, wants_hint=False)
            test.run(env)
            batches.setdefault(question, {})[test.case.function] = _batch(env.calls)
            if test.uses_nncheck and not test.case.hidden:
                public_calls += [call for call, _ in env.calls if not call.count_lines]
    return Rehearsal(hints.freeze(engine, public_calls, variants, faithful), batches, faithful)


def _batch(made: list[tuple[wire.Call, CallResult]]) -> list[wire.Call]:
    """The calls that can be sent ahead. Counting lines has a time limit of its own."""
    calls = list(takewhile(lambda pair: not pair[0].count_lines, made))
    size = sum(len(wire.frame(call) + wire.frame(wire.Returned(result))) for call, result in calls)
    return [call for call, _ in calls] if size <= limits.BATCH_BYTES else []
