"""What the engine and the students' checks need to know about an assignment."""

import ast
import contextlib
from collections.abc import Iterable
from importlib import metadata
from typing import Any

from otter.test_files import ExceptionTestFile

from nncheck.guide import AnswerGuide, Guide, QuestionGuide
from nncheck.running.statements import split
from nnkit.authoring.contents import project_name
from nnkit.authoring.course import Course
from nnkit.authoring.marking import describe_written
from nnkit.authoring.master import Master, MasterQuestion, read_master
from nnkit.authoring.packing import Files
from nnkit.catalogue import read_catalogue
from nnkit.model import limits
from nnkit.model.assignment import Case, Manifest, Question
from nnkit.model.errors import KitError

_FAKED = ["IPython", "google", "ipywidgets", "matplotlib", "mpl_toolkits", "nncheck", "otter"]


def make_manifest(
    course: Course,
    master: Master,
    handout: Any,
    solution: Any,
    tests: Files,
    support: Files,
    private: Files,
) -> Manifest:
    catalogue = read_catalogue(course.catalogue(master.path.stem))
    return Manifest(
        name=master.path.stem,
        title=master.title,
        fingerprint=course.fingerprint(),
        questions=[_question(master, each, tests) for each in master.questions],
        written=master.written,
        given_cells=code_cells(handout, without={"otter_ignore", "otter_answer_cell"}),
        ignored_cells=code_cells(handout, tagged="otter_ignore"),
        blank_cells=code_cells(handout, tagged="otter_answer_cell"),
        solution_cells=code_cells(solution, without={"otter_ignore"}),
        support_files=sorted({path.partition("/")[0] for path in support} - {"nncheck"}),
        support_modules=[
            path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            for path in sorted(support)
            if path.endswith(".py") and not path.startswith("nncheck/")
        ],
        private_packages=sorted({path.partition("/")[0] for path in private}),
        other_assignments=_other_assignments(course, master.path.stem),
        marking=describe_written(master, handout, solution),
        hints={each.id: each.hint for each in catalogue if each.hint and not each.right},
    )


def code_cells(notebook: Any, tagged: str | None = None, without: Iterable[str] = ()) -> list[str]:
    return [
        cell.source.strip()
        for cell in notebook.cells
        if cell.cell_type == "code"
        and (tagged is None or tagged in cell.metadata.get("tags", []))
        and not set(without).intersection(cell.metadata.get("tags", []))
    ]


def _question(master: Master, question: MasterQuestion, tests: Files) -> Question:
    parsed = ExceptionTestFile.from_string(tests[f"tests/{question.name}.py"].decode())
    return Question(
        question.name,
        question.answers,
        question.signatures,
        master.requires(question),
        round(parsed.possible, 4),
        parsed.all_or_nothing,
        float(question.config.get("seconds", limits.CALL_SECONDS)),
        [
            Case(case.body.test_func.__name__, case.points, case.hidden, case.failure_message)
            for case in sorted(parsed.test_cases, key=lambda case: case.hidden)
        ],
    )


def draft_guide(master: Master, manifest: Manifest, support: Files) -> Guide:
    answers = {each.name: each.answers for each in master.questions}
    packages = {path.partition("/")[0] for path in support if path.endswith(".py")} - {"nncheck"}
    importable = sorted({"numpy", *packages, *_import_names(master.requirements)} - set(_FAKED))
    guides = {}
    for question in master.questions:
        builds_on = [name for earlier in master.requires(question) for name in answers[earlier]]
        for name in question.answers:
            parameters, defaults = question.signature(name)
            guides[name] = AnswerGuide(
                question.name,
                parameters,
                defaults,
                builds_on,
                float(question.config.get("seconds", limits.CALL_SECONDS)),
            )
    given = [
        statement.node.name
        for cell in manifest.given_cells
        for statement in split(0, cell)
        if isinstance(statement.node, ast.FunctionDef)
    ]
    questions = {
        each.name: QuestionGuide(
            each.points, round(sum(c.points for c in each.cases if c.hidden), 2)
        )
        for each in manifest.questions
    }
    return Guide(
        manifest.name,
        guides,
        importable,
        _FAKED,
        given,
        questions,
        manifest.given_cells,
        manifest.ignored_cells,
        manifest.support_files,
        limits.PATIENT_SECONDS,
    )


def _import_names(requirements: list[str]) -> set[str]:
    names = set()
    for project in map(project_name, requirements):
        provided = {
            name
            for name, providers in metadata.packages_distributions().items()
            if project in map(project_name, providers) and name.isidentifier()
        }
        if not provided:
            raise KitError(f"The assignment requires {project}, which is not installed here.")
        names |= {name for name in provided if not name.startswith("_")}
    return names


def _other_assignments(course: Course, name: str) -> dict[str, list[str]]:
    others = {}
    for other in course.assignments:
        # Another master that is half written must not hold this one up.
        with contextlib.suppress(KitError):
            if other != name:
                questions = read_master(course.master(other)).questions
                others[other] = [answer for each in questions for answer in each.answers]
    return others
