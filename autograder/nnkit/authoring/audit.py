"""Proving an assignment's tests: right answers keep every point, and wrong ones lose some."""

import contextlib
import io
import json
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import msgspec

from nncheck.running.driver import Driver
from nncheck.running.kernels import PlainKernel
from nncheck.running.statements import split_all
from nnkit.authoring.build import build
from nnkit.authoring.course import Course
from nnkit.authoring.master import read_master
from nnkit.authoring.mock_student import fill, solutions
from nnkit.authoring.packing import temporary_bundle
from nnkit.authoring.stock_tests import read_test_file
from nnkit.authoring.traps import handout_traps
from nnkit.catalogue import Variant, read_catalogue
from nnkit.engine.grader import Engine
from nnkit.engine.pool import Pool, available_cores
from nnkit.model.assignment import MANIFEST, Manifest
from nnkit.model.errors import KitError
from nnkit.model.results import Result, points
from nnkit.reading.files import SubmittedFile

# Wrong answers that can be made from any right function, so an audit has teeth with no catalogue.
_SPOILERS = {
    "that repeats its first result": "seen.append(result)\n    return seen[0]",
    "whose results are all a little off": "import numpy\n    return numpy.asarray(result) * 1.1 + 0.1",
}
_SPOILED = """
def {name}(*args, right={name}, seen=[], **kwargs):
    result = right(*args, **kwargs)
    {spoiler}
"""


@dataclass(frozen=True)
class Audit:
    problems: list[str]
    right_answers: int = 0
    mistakes: int = 0


def audit(course: Course, name: str) -> Audit:
    """Each problem starts with the assignment's name."""
    problems: list[str] = []
    with contextlib.suppress(KitError):
        problems += handout_traps(read_master(course.master(name), bool(course.catalogue(name))))
    try:
        built = build(course, name)
    except KitError as error:
        return Audit(error.lines + _of(name, problems))
    problems += built.advice
    if msgspec.json.decode(built.autograder[MANIFEST], type=Manifest).stock:
        return Audit(_of(name, problems))
    variants = read_catalogue(course.catalogue(name))
    with (
        temporary_bundle(built.autograder) as bundle,
        Pool(bundle, "if available", available_cores()) as pool,
    ):
        auditor = _Auditor(pool, built.handout[f"{name}.ipynb"], bundle.folder)
        problems += [*auditor.solved(), *auditor.spoiled(), *auditor.catalogued(variants)]
        problems += pool.run(_in_process)
    right = sum(variant.right for variant in variants)
    return Audit(_of(name, problems), right, len(variants) - right)


def _of(name: str, problems: list[str]) -> list[str]:
    return [f"{name}: {each}" for each in dict.fromkeys(problems)]


class _Auditor:
    def __init__(self, pool: Pool, handout: bytes, folder: Path) -> None:
        self._pool, self._handout, self._folder = pool, handout, folder
        self._solutions = solutions(pool.bundle.manifest)

    def solved(self) -> Iterator[str]:
        result = self._grade(self._solutions)
        if result.total != result.max_total:
            yield f"The handout with the solution typed in gets {_outcome(result)}"

    def spoiled(self) -> Iterator[str]:
        for name, code in self._solutions.items():
            for kind, spoiler in (
                _SPOILERS.items() if re.search(rf"def {name}\((?!\))", code) else ()
            ):
                wrong = code + _SPOILED.format(name=name, spoiler=spoiler)
                result = self._grade(self._solutions | {name: wrong})
                if result.total in (None, result.max_total):
                    yield f"A `{name}` {kind} gets {_outcome(result)}"

    def catalogued(self, variants: list[Variant]) -> Iterator[str]:
        files = [self._file(each.among(self._solutions), n) for n, each in enumerate(variants)]
        results = self._pool.grade_all([[each] for each in files])
        with ThreadPoolExecutor(available_cores()) as threads:
            checks = list(threads.map(self._fails_a_check, files))
        for variant, result, fails_a_check in zip(variants, results, checks, strict=True):
            lost = [question for question in result.questions if not question.full_marks]
            if result.total is None or variant.right == bool(lost):
                kind = "right answer" if variant.right else "mistake"
                yield f"The {kind} {variant.id} gets {_outcome(result)}"
            elif len(lost) > 1:
                names = " and ".join(question.name for question in lost)
                yield f"The one mistake {variant.id} costs points in {names}. Add `requires:`."
            elif lost and not fails_a_check:
                yield (
                    f"The mistake {variant.id} passes every check, and then loses points. Add a "
                    "public case that it fails."
                )
            elif not lost and fails_a_check:
                yield f"The right answer {variant.id} fails a check."
            elif lost and variant.hint and lost[0].mistake != variant.id:
                yield (
                    f"The mistake {variant.id} is named as {lost[0].mistake or 'nothing'}. For its "
                    "hint to show, public `.expect` cases must tell it from the right answer and "
                    "the other mistakes. Without a docstring, it only has to lose points."
                )
            elif lost and not variant.hint and lost[0].mistake:
                yield f"The mistake {variant.id} gets the hint of {lost[0].mistake}."

    def _fails_a_check(self, file: SubmittedFile) -> bool:
        return any(each.cause for each in self._pool.run(_grade_in_public, file).questions)

    def _grade(self, answers: dict[str, str]) -> Result:
        return self._pool.grade([self._file(answers)])

    def _file(self, answers: dict[str, str], number: int = 0) -> SubmittedFile:
        path = self._folder / f"try{number}.ipynb"
        path.write_text(json.dumps(fill(self._handout, answers)))
        return SubmittedFile(path.name, path)


def _grade_in_public(engine: Engine, file: SubmittedFile) -> Result:
    return engine.grade([file], public_only=True)


def _outcome(result: Result) -> str:
    detail = result.review_reason or next((q.message for q in result.questions if q.cause), "")
    score = "no grade" if result.total is None else f"{points(result.total)} points"
    return " ".join(f"{score}. {detail}".split())


def _in_process(engine: Engine) -> list[str]:
    """`grader.check` and stock Otter run the cases beside the code, with no wall between."""
    manifest = engine.manifest
    statements = split_all(enumerate(manifest.solution_cells))
    driver = Driver(PlainKernel(lambda departure: None), statements, engine.guide.protected)
    needed, problems = driver.dependence.reaching(engine.guide.protected), []
    with contextlib.redirect_stdout(io.StringIO()):
        driver.run(skip={each.position for each in statements} - needed)
        for question in manifest.questions:
            tests = read_test_file(engine.bundle.test_file(question))
            tests.run(driver.namespace)
            if not tests.passed_all:
                problems.append(f"The solution fails {question.name} under stock Otter.")
    return problems
