"""What the engine and the students' checks need to know about an assignment."""

import ast
import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from nncheck.guide import AnswerGuide, Guide, QuestionGuide, WrittenGuide
from nncheck.running.statements import split
from nnkit.authoring import stock_settings, stock_tests
from nnkit.authoring.assigning import Assigned
from nnkit.authoring.course import Course
from nnkit.authoring.master import Master, MasterQuestion, read_master
from nnkit.authoring.packing import Files
from nnkit.authoring.requirements import modules_of, providing
from nnkit.authoring.stock_zip import imports_in, stock_manifest
from nnkit.catalogue import read_catalogue
from nnkit.model import limits
from nnkit.model.assignment import Manifest, Question
from nnkit.model.errors import KitError
from nnkit.model.written import key_of

_FAKED = ["IPython", "google", "ipywidgets", "matplotlib", "mpl_toolkits", "nncheck", "otter"]


def make_manifest(
    course: Course, name: str, master: Master, assigned: Assigned, support: Files, private: Files
) -> Manifest:
    """All but how its written questions are marked."""
    handout, read = assigned.handout, stock_tests.read_questions(assigned.tests, support | private)
    by_name = {each.name: each for each in read}
    pairs = [(each, by_name[each.name]) for each in master.questions if each.name in by_name]
    if not any(each.points for each in read):
        raise KitError("No question has a test that is worth any points.")
    sources = _sources(course, master, support.keys() - assigned.support.keys(), private)
    shared: dict[str, Any] = {
        "title": master.title,
        "fingerprint": course.fingerprint(name, sources),
        "sources": sources,
        "written": master.written,
        "limits": master.limits,
        "blank_cells": code_cells(handout, tagged="otter_answer_cell"),
        "given_cells": code_cells(handout, without={"otter_ignore", "otter_answer_cell"}),
        "solution_cells": code_cells(assigned.solution, without={"otter_ignore"}),
    }
    if not master.is_lesson:
        return _of_a_stock_master(name, master, assigned, pairs, support, private, shared)
    catalogue = read_catalogue(course.catalogue(name))
    questions = [_question(master, *pair) for pair in pairs]
    return Manifest(
        name=name,
        questions=questions,
        ignored_cells=code_cells(handout, tagged="otter_ignore"),
        support_files=sorted({path.partition("/")[0] for path in support} - {"nncheck"}),
        support_modules=[
            path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            for path in sorted(support)
            if path.endswith(".py") and not path.startswith("nncheck/")
        ],
        private_packages=sorted({path.partition("/")[0] for path in private}),
        other_assignments=_other_assignments(course, name),
        hints={each.id: each.hint for each in catalogue if each.hint and not each.right},
        requirements=master.requirements,
        scale=stock_settings.scale_of(assigned.settings, questions),
        notices=stock_settings.notices(assigned.settings, set(), seeds=False),
        **shared,
    )


def _sources(course: Course, master: Master, shared: set[str], private: Files) -> list[str]:
    config = master.config
    named = [config.get("config_file"), config.get("requirements")]
    named += [*(config.get("files") or ()), *(config.get("autograder_files") or ())]
    paths = [master.path.parent / each for each in named if isinstance(each, str)]
    paths += [
        course.root / "solutions" / each for each in shared if not each.startswith("nncheck/")
    ]
    paths += [p for p in course.private_packages if f"{p.name}/__init__.py" in private]
    return sorted(Path(os.path.relpath(each, course.root)).as_posix() for each in paths)


def _of_a_stock_master(
    name: str,
    master: Master,
    assigned: Assigned,
    pairs: list[tuple[MasterQuestion, Question]],
    support: Files,
    private: Files,
    shared: dict[str, Any],
) -> Manifest:
    code = "\n".join(shared["solution_cells"])
    # Stock Otter shows a notebook all of its `autograder_files`. Here it gets those that it names.
    named = {
        path: data
        for path, data in private.items()
        if re.search(rf"\b{re.escape(Path(path.partition('/')[0]).stem)}\b", code)
    }
    test_imports = stock_tests.imported_by(assigned.tests)
    imports = test_imports | imports_in(
        support | private | assigned.students_own | {"-.py": code.encode()}
    )
    questions = [
        msgspec.structs.replace(read, answers=list(dict.fromkeys([*own.answers, *read.answers])))
        for own, read in pairs
    ]
    return stock_manifest(
        name,
        questions,
        assigned.settings,
        support | named,
        test_imports,
        private_packages=sorted({path.partition("/")[0] for path in private.keys() - named.keys()}),
        requirements=master.requirements + providing(imports - {"google"}, master.requirements),
        **shared,
    )


def code_cells(notebook: Any, tagged: str | None = None, without: Iterable[str] = ()) -> list[str]:
    return [
        cell.source.strip()
        for cell in notebook.cells
        if cell.cell_type == "code"
        and (tagged is None or tagged in cell.metadata.get("tags", []))
        and not set(without).intersection(cell.metadata.get("tags", []))
    ]


def _question(master: Master, question: MasterQuestion, read: Question) -> Question:
    return msgspec.structs.replace(
        read,
        answers=question.answers,
        signatures=question.signatures,
        requires=master.requires(question),
        all_or_nothing=read.all_or_nothing or question.is_choice,
        seconds=float(question.config.get("seconds", limits.CALL_SECONDS)),
        cases=sorted(read.cases, key=lambda case: case.hidden),
    )


def draft_guide(master: Master, manifest: Manifest, support: Files, handout: Any) -> Guide:
    answers = {each.name: each.answers for each in master.questions}
    packages = {
        path.partition("/")[0].removesuffix(".py") for path in support if path.endswith(".py")
    }
    importable = sorted(
        packages.union(["numpy"], *map(modules_of, manifest.requirements)) - set(_FAKED)
    )
    guides = {}
    for question in master.questions:
        builds_on = [name for earlier in master.requires(question) for name in answers[earlier]]
        methods = [
            each for each in question.definitions if each.partition(".")[0] in question.answers
        ]
        for name in dict.fromkeys([*question.answers, *methods]):
            seconds = float(question.config.get("seconds", limits.CALL_SECONDS))
            before = question.answers[: question.answers.index(name.partition(".")[0])]
            earlier = builds_on + [each for each in before if each in question.definitions]
            guides[name] = AnswerGuide(question.name, *question.signature(name), earlier, seconds)
    given = [
        statement.node.name
        for cell in manifest.given_cells
        for statement in split(0, cell)
        if isinstance(statement.node, ast.FunctionDef)
    ]
    choices = {each.name for each in master.questions if each.is_choice}
    questions = {
        each.name: QuestionGuide(each.points, _resting_on_hidden_cases(each), each.name in choices)
        for each in manifest.questions
    }
    sources = {key_of(cell.source): cell.source.strip() for cell in handout.cells}
    written = {
        name: WrittenGuide(manifest.written[name], [sources[key] for key in keys])
        for name, each in manifest.marking.items()
        for keys in [each.before[-1:] + each.within if each.within else []]
    }
    return Guide(
        manifest.name,
        {name: each for name, each in guides.items() if "." not in name},
        importable,
        _FAKED,
        given,
        questions,
        manifest.given_cells,
        manifest.ignored_cells,
        manifest.support_files,
        manifest.patient_seconds,
        {name: each for name, each in guides.items() if "." in name},
        written,
    )


def _resting_on_hidden_cases(question: Question) -> float:
    hidden = [case.points for case in question.cases if case.hidden]
    return question.points if hidden and question.all_or_nothing else round(sum(hidden), 2)


def _other_assignments(course: Course, name: str) -> dict[str, list[str]]:
    others = {}
    for other in course.assignments:
        # Another master that is half written must not hold this one up.
        with contextlib.suppress(KitError):
            if other != name:
                questions = read_master(course.master(other)).questions
                others[other] = [answer for each in questions for answer in each.answers]
    return others
