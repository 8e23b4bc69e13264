"""results.json, laid out as Otter lays it out: public results first, then a test per question."""

from typing import Any

from nnkit.model.results import QuestionResult, Result, points, totals


def results_json(result: Result, public: Result) -> dict[str, Any]:
    """What is visible at once comes from `public` alone, a run that met no hidden input.

    Otherwise an answer could carry hidden inputs out in the text of an exception.
    """
    if all(question.score is None for question in result.questions):
        return _needs_review(result, public)
    passed = all(question.full_marks for question in public.questions)
    summary = [f"{each.name}: {verdict(each)}" for each in public.questions]
    closing = "Hidden cases are shown when grades are published."
    document: dict[str, Any] = {
        "stdout_visibility": "hidden",
        "extra_data": _extra_data(result),
        "tests": [
            {
                "name": "Public Tests",
                "visibility": "visible",
                "status": "passed" if passed else "failed",
                "output": "\n\n".join([*summary, *public.notes, closing]),
            },
            *map(_question_test, result.questions),
        ],
    }
    if result.total is None or result.scale:
        document["score"] = totals(result.questions, result.scale)[0]
    if result.total is None:
        document["tests"].append(_for_staff("this score leaves out what needs review", result))
    return document


def _question_test(question: QuestionResult) -> dict[str, Any]:
    test: dict[str, Any] = {
        "name": question.name,
        "visibility": "after_published",
        "output": verdict(question),
    }
    if question.score is None:
        worth = f"{question.name} ({points(question.max_score)} points)"
        return test | {"name": f"Needs review: {worth}", "status": "failed"}
    return test | {"score": question.score, "max_score": question.max_score}


def _extra_data(result: Result) -> dict[str, Any]:
    return {
        "status": result.status,
        "grader_fault": any(review.kind == "grader_fault" for review in result.reviews),
        "protection": result.protection,
        "versions": result.versions,
    }


def _for_staff(warning: str, result: Result) -> dict[str, Any]:
    """Gradescope insists on a score. A hidden test keeps it from the student's sight."""
    name = f"For staff: {warning}"
    return {"name": name, "visibility": "hidden", "status": "failed", "output": result.status}


def verdict(question: QuestionResult) -> str:
    return f"Passed. {question.message}".strip() if question.full_marks else question.message


def _needs_review(result: Result, public: Result) -> dict[str, Any]:
    extra_data = _extra_data(result)
    fault = extra_data["grader_fault"]
    if fault:
        shown = "The autograder failed. This is not your fault. Please tell your instructor."
    else:
        cause = public.review_reason or "your instructor needs to look at it"
        shown = f"This has no grade yet: {cause}. Submit again if you can fix that."
    return {
        "score": 0,
        "stdout_visibility": "hidden",
        "extra_data": extra_data,
        "tests": [
            {
                "name": "Needs review: grader fault" if fault else "Needs review",
                "visibility": "visible",
                "status": "failed",
                "output": shown,
            },
            _for_staff("the 0 is a placeholder, not a grade", result),
        ],
    }
