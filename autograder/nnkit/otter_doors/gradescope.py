"""results.json, laid out as Otter lays it out: public results first, then a test per question."""

from typing import Any

from nnkit.model.results import QuestionResult, Result


def results_json(result: Result, public: Result) -> dict[str, Any]:
    """What is visible at once comes from `public` alone, a run that met no hidden input.

    Otherwise an answer could carry hidden inputs out in the text of an exception.
    """
    if result.total is None:
        return _needs_review(result, public)
    passed = all(question.full_marks for question in public.questions)
    summary = [f"{each.name}: {verdict(each)}" for each in public.questions]
    closing = "Hidden cases are shown when grades are published."
    return {
        "stdout_visibility": "hidden",
        "extra_data": {"status": result.status, "protection": result.protection},
        "tests": [
            {
                "name": "Public Tests",
                "visibility": "visible",
                "status": "passed" if passed else "failed",
                "output": "\n\n".join([*summary, *public.notes, closing]),
            },
            *(
                {
                    "name": question.name,
                    "score": question.score,
                    "max_score": question.max_score,
                    "visibility": "after_published",
                    "output": verdict(question),
                }
                for question in result.questions
            ),
        ],
    }


def verdict(question: QuestionResult) -> str:
    return f"Passed. {question.message}".strip() if question.full_marks else question.message


def _needs_review(result: Result, public: Result) -> dict[str, Any]:
    """Gradescope insists on a score. A hidden test keeps that 0 from the student's sight."""
    fault = any(review.kind == "grader_fault" for review in result.reviews)
    if fault:
        shown = "The autograder failed. This is not your fault. Please tell your instructor."
    else:
        cause = public.review_reason or "your instructor needs to look at it"
        shown = f"This has no grade yet: {cause}. Submit again if you can fix that."
    return {
        "score": 0,
        "stdout_visibility": "hidden",
        "extra_data": {"status": result.status, "grader_fault": fault},
        "tests": [
            {
                "name": "Needs review: grader fault" if fault else "Needs review",
                "visibility": "visible",
                "status": "failed",
                "output": shown,
            },
            {
                "name": "For staff: the 0 is a placeholder, not a grade",
                "visibility": "hidden",
                "status": "failed",
                "output": result.status,
            },
        ],
    }
