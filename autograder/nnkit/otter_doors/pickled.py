"""results.pkl: Otter's own result objects, written without importing Otter.

A pickle names a class and lists its attributes, so empty classes under Otter's names are enough.
That saves every container seconds, and the image a few hundred megabytes.
"""

import io
import math
import pickle
import sys
from types import ModuleType
from typing import Any

from nnkit.model.results import QuestionResult, Result
from nnkit.otter_doors.gradescope import verdict

_MODULE = "otter.test_files.abstract_test"
_HOMES = {
    "GradingResults": "otter.test_files",
    "ExceptionTestFile": "otter.test_files.exception_test",
    "TestCase": _MODULE,
    "TestCaseResult": _MODULE,
}
_CLASSES = {name: type(name, (), {"__module__": home}) for name, home in _HOMES.items()}


class _Review(Exception):
    """Becomes, on the host, an exception that is false.

    `otter grade` prints any error as the status, but makes the total 0 only if the error is true.
    So this gives "Needs review: ..." beside a blank total, where a plain error would give a 0.
    """


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if value is _Review:
            return type, ("NeedsReview", (Exception,), {"__bool__": bool})
        return NotImplemented


def results_pickle(result: Result, public: Result) -> bytes:
    results = _object(
        "GradingResults",
        results={
            question.name: _test_file(question, seen, scored=result.total is not None)
            for question, seen in zip(result.questions, public.questions, strict=True)
        },
        output=None,
        all_hidden=False,
        pdf_error=None,
        notebook=None,
        _plugin_data={},
        _catastrophic_error=_Review(result.status) if result.total is None else None,
    )
    assert "otter" not in sys.modules, "the fake modules would displace the real ones"
    fakes = {name: ModuleType(name) for name in ["otter", *_HOMES.values()]}
    for name, home in _HOMES.items():
        setattr(fakes[home], name, _CLASSES[name])
    sys.modules.update(fakes)
    try:
        buffer = io.BytesIO()
        _Pickler(buffer, protocol=4).dump(results)
        return buffer.getvalue()
    finally:
        for name in fakes:
            del sys.modules[name]


def _test_file(question: QuestionResult, public: QuestionResult, *, scored: bool) -> Any:
    outcomes = [
        _object(
            "TestCaseResult",
            test_case=_object(
                "TestCase",
                name=f"{question.name} - {'all' if hidden else 'public'} cases",
                body=None,
                hidden=hidden,
                points=question.max_score if hidden else 0,
                success_message=None,
                failure_message=None,
            ),
            message=verdict(outcome) or "Needs review.",
            passed=outcome.full_marks,
        )
        for outcome, hidden in ((public, False), (question, True))
    ]
    return _object(
        "ExceptionTestFile",
        name=question.name,
        path=f"tests/{question.name}.py",
        test_cases=[outcome.test_case for outcome in outcomes],
        test_case_results=outcomes,
        all_or_nothing=False,
        _score=question.score if scored else math.nan,
    )


def _object(class_name: str, /, **attributes: Any) -> Any:
    instance = _CLASSES[class_name]()
    vars(instance).update(attributes)
    return instance
