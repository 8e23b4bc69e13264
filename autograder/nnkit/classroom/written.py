"""Written questions count towards the maximum, and no total is given until a person has read them."""

import msgspec

from nnkit.model.assignment import Manifest
from nnkit.model.results import QuestionResult, Result, Review, earned, points


def with_written_questions(result: Result, manifest: Manifest) -> Result:
    if not manifest.written:
        return result
    automatic = [each for each in result.questions if each.name not in manifest.written]
    so_far = f", and the other questions earn {points(earned(automatic))}" * (not result.reviews)
    names = ", ".join(
        f"{name} ({points(worth)} points)" for name, worth in manifest.written.items()
    )
    review = Review("unmarked", f"a person has yet to mark {names}{so_far}")
    questions = {each.name: each for each in result.questions} | {
        name: QuestionResult(name, None, worth, "This is marked by a person.", review=review)
        for name, worth in manifest.written.items()
    }
    withheld = result.with_questions(list(questions.values()))
    # A submission that could not be run at all has its review, but none on its questions.
    return msgspec.structs.replace(withheld, reviews=list(dict.fromkeys([*result.reviews, review])))
