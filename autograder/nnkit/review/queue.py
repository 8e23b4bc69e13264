"""The queue's pages."""

from collections import defaultdict
from itertools import groupby

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from nnkit.model.errors import KitError
from nnkit.review.cases import Case
from nnkit.review.conflicts import Conflicts
from nnkit.review.desk import desk
from nnkit.review.doubts import Doubts

pages = Blueprint("queue", __name__)


def open_cases() -> list[Case]:
    """Those of one kind together."""
    decider = desk().decider
    doubts, conflicts = Doubts(decider), Conflicts(decider)
    found: dict[str, dict[str, Case]] = defaultdict(dict)
    for section in desk().outcome.actions:
        for item, grade in ((each, each.grade) for each in section.items if each.grade):
            for case in (
                doubts.cases(grade)
                if section.kind == "review"
                else conflicts.cases(section, item, grade)
            ):
                found[case.kind][case.id] = case
    return [case for alike in found.values() for case in alike.values()]


def _place(case: Case | None) -> str:
    return url_for("queue.case", id=case.id) if case and not case.link else url_for("queue.index")


@pages.get("/")
def index() -> str:
    kinds = [(kind, list(cases)) for kind, cases in groupby(open_cases(), lambda each: each.kind)]
    unmarked = [
        item for each in desk().outcome.actions if each.kind == "unmarked" for item in each.items
    ]
    return render_template("queue.html", kinds=kinds, unmarked=unmarked)


@pages.get("/case")
def case() -> str | Response:
    cases = open_cases()
    at = next((n for n, each in enumerate(cases) if each.id == request.args["id"]), None)
    if at is None:
        return desk().done([], "That has been settled.", _place(None))
    return render_template(
        "case.html",
        case=cases[at],
        position=at + 1,
        count=len(cases),
        alike=[each for each in cases if each.kind == cases[at].kind],
        earlier=_place(cases[at - 1]) if at else None,
        later=_place(cases[at + 1]) if cases[at + 1 :] else None,
    )


@pages.post("/case")
def settle() -> Response:
    form, cases = request.form, open_cases()
    at = next((n for n, each in enumerate(cases) if each.id == form["id"]), None)
    if at is None:
        raise KitError(
            "This was settled meanwhile, or has changed, so nothing was saved. Reload the page."
        )
    # Only those that the page counted: any that have come since have not been seen.
    wanted = {form["id"], *(form["alike"].split() if "all" in form else ())}
    decisions = []
    for each in (each for each in cases if each.id in wanted):
        choice = next((c for c in each.choices() if c.name == form["choice"]), None)
        if not choice or (len(wanted) > 1 and not choice.suits_all):
            raise KitError("That choice is for this one alone.")
        typed = form.get("typed", "").strip()
        if choice.asks and not typed:
            raise KitError(f"Type {choice.asks}.")
        decisions += choice.make(typed, form.get("reason", "").strip())
    following = [
        each for each in cases[at:] + cases[:at] if each.id not in wanted and not each.link
    ]
    message = (
        f"Settled {len(wanted)} of that kind." if len(wanted) > 1 else f"Settled: {cases[at].who}."
    )
    return desk().done(decisions, message, _place(next(iter(following), None)))
