"""Otter's grading settings: honoured, refused, or named as having no effect."""

from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from nnkit.model.assignment import Question, Stock
from nnkit.model.errors import KitError
from nnkit.model.results import Scale

T = TypeVar("T")
# Every form of submission is read, so `zips` has nothing left to say.
_HONOURED = {
    "assignment_name",
    "lang",
    "plugins",
    "points_possible",
    "score_threshold",
    "seed",
    "seed_variable",
    "zips",
}
_CHANGING_NO_SCORE = ("GmailNotifications", "RateLimiting")
_NEEDING_WHAT_IS_REFUSED = {"subprocess", "multiprocessing", "socket", "requests", "urllib"}


def refusals(settings: dict[str, Any]) -> Iterator[str]:
    if settings.get("lang", "python") != "python":
        yield f"`lang: {settings['lang']}` cannot be honoured: only Python is graded."
    if settings.get("grade_from_log"):
        yield "`grade_from_log` cannot be honoured: it loads students' pickles, which can run anything."
    for plugin in _plugins(settings):
        if not plugin.endswith(_CHANGING_NO_SCORE):
            yield f"The plugin {plugin} cannot be honoured: plugins do not run here, and it may change scores."


def notices(settings: dict[str, Any], test_imports: set[str], *, seeds: bool = True) -> list[str]:
    """A lesson's notebooks are seeded in the kit's own way, so it does without `seeds`."""
    honoured = _HONOURED if seeds else _HONOURED - {"seed", "seed_variable"}
    idle = [name for name, value in settings.items() if value and name not in honoured]
    found = []
    if named := ", ".join([*sorted(idle), *_plugins(settings)]):
        found.append(f"These Otter settings have no effect here: {named}.")
    if refused := ", ".join(sorted(test_imports & _NEEDING_WHAT_IS_REFUSED)):
        found.append(
            f"A test imports {refused}. The sandbox allows no process and no network, so a question "
            "that needs either goes to review."
        )
    return found


def stock_of(settings: dict[str, Any]) -> Stock:
    return _converted(settings, Stock)


class _Scoring(msgspec.Struct):
    points_possible: float | None = None
    score_threshold: float | None = None


def scale_of(settings: dict[str, Any], questions: list[Question]) -> Scale | None:
    stated, possible = _converted(settings, _Scoring), sum(each.points for each in questions)
    if stated == _Scoring() or not possible:
        return None
    names = [each.name for each in questions]
    return Scale(names, stated.points_possible or round(possible, 4), stated.score_threshold)


def _converted(settings: dict[str, Any], kind: type[T]) -> T:
    try:
        return msgspec.convert(settings, kind)
    except msgspec.ValidationError as error:
        raise KitError(f"One of Otter's settings cannot be read: {error}.") from None


def _plugins(settings: dict[str, Any]) -> list[str]:
    listed = settings.get("plugins") or []
    return [name for each in listed for name in ([each] if isinstance(each, str) else each)]
