"""A student's page, for appeals, and the work itself."""

import io
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import msgspec
from flask import Blueprint, abort, render_template, request, send_file, url_for
from werkzeug import Response

from nnkit.classroom.attempts import Attempt
from nnkit.classroom.deciding import Subject
from nnkit.classroom.decisions import Decision, Kind
from nnkit.classroom.keeping import kept_files
from nnkit.classroom.late_rules import read_amount
from nnkit.lms.gradebook import Student
from nnkit.model.errors import KitError
from nnkit.review.desk import desk
from nnkit.review.rendering import masked

pages = Blueprint("students", __name__)


def _student() -> Student:
    found = (
        each
        for each in desk().outcome.settlement.credits.students
        if each.id == request.values["id"]
    )
    return next(found, None) or abort(404, "There is no such student.")


def _attempt() -> Attempt:
    return desk().record.attempts.get(request.values["attempt"]) or abort(
        404, "There is no such attempt."
    )


@pages.get("/students")
def index() -> str:
    outcome = desk().outcome
    grades = {student: grade for grade in outcome.grades for student in grade.students}
    students = sorted(outcome.settlement.credits.students, key=lambda each: each.name.casefold())
    return render_template("students.html", students=students, grades=grades)


@pages.get("/student")
def page() -> str:
    student, settlement = _student(), desk().outcome.settlement
    claim = settlement.credits.claims[student]
    grade = next((each for each in settlement.grades if student in each.students), None)
    standing = settlement.credits.concerning(student, claim)
    attempts = {each.id for each in claim.history}
    # Those that are no longer in force are shown too, as the history of the grade.
    past = [
        each
        for each in desk().decisions
        if each.kind not in ("mark", "withdraw")
        and each not in standing
        and (each.student == student.id or (not each.student and each.attempt in attempts))
    ]
    return render_template(
        "student.html",
        student=student,
        claim=claim,
        grade=grade,
        raw=settlement.raw,
        standing=standing,
        decisions=sorted([*standing, *past], key=lambda each: each.at, reverse=True),
    )


@pages.post("/student")
def decide() -> Response:
    student, form, decider = _student(), request.form, desk().decider
    counting = decider.credits.claims[student].counting
    if form["attempt_seen"] != (counting.id if counting else ""):
        raise KitError("Another attempt counts now, so nothing was saved. Reload the page.")
    subject = Subject(None if "group" in form and counting else student, counting)
    reason, here = form.get("reason", "").strip(), url_for("students.page", id=student.id)
    if form["kind"] == "file":
        decision = decider.make(Subject(student, _attempt()), "file", reason=reason)
        return desk().done([decision], "That attempt counts now.", here)
    if not reason:
        raise KitError("Give a reason.")
    value, question = form["value"].strip(), form.get("question", "")
    if question and question not in desk().record.outline.worth:
        abort(400)
    kind: Kind = (
        "extension"
        if form["kind"] == "extension"
        else "change"
        if value[:1] in ("+", "-", "−")
        else "score"
    )
    amount, time = (None, value.casefold()) if kind == "extension" else (read_amount(value), "")
    decider.check(subject, kind, question, amount, time)
    decision = decider.make(
        subject, kind, question=question, amount=amount, time=time, reason=reason
    )
    # It replaces only what the page showed. Anything else is then a disagreement, and is shown as one.
    seen = [each for each in decision.replaces if each in form["seen"].split()]
    return desk().done(
        [msgspec.structs.replace(decision, replaces=seen)], f"Saved the {kind}.", here
    )


@pages.post("/undo")
def undo() -> Response:
    """One of this desk's actions as a whole, or any single decision."""
    wanted, actions = request.form["decision"], desk().actions
    found: list[Decision] = next(
        (each for each in actions if each[0].id == wanted and "whole" in request.form), []
    )
    found = found or [each for each in desk().decisions if each.id == wanted] or abort(404)
    first, place = found[0], url_for("queue.index")
    if "student" in request.form:
        place = url_for("students.page", id=request.form["student"])
    elif first.kind == "mark":
        place = url_for("marking.answer", question=first.question, answer=first.answer)
    elif request.referrer and "/case" not in request.referrer:
        place = urlsplit(request.referrer)._replace(scheme="", netloc="").geturl()
    return desk().undo(found, place)


@pages.get("/notebook")
def notebook() -> str:
    """Named by its position, so that the address does not tell a marker whose it is."""
    attempt = _attempt()
    raw = desk().outcome.settlement.raw(attempt)
    copies = [raw, *raw.copies]
    result = copies[min(max(request.args.get("copy", 0, int), 0), len(copies) - 1)]
    cells, is_anonymous = desk().cells(attempt, result.file), "anonymous" in request.args
    owners = desk().outcome.settlement.credits.matches.get(attempt.id)
    return render_template(
        "notebook.html",
        attempt=attempt,
        result=result,
        cells=masked(cells, owners.students) if is_anonymous and owners else cells,
        is_anonymous=is_anonymous,
    )


@pages.get("/file")
def file() -> Response:
    """Always as a download, since a browser would run a page or a picture that it opened."""
    files, number = kept_files(desk().record, _attempt()) or [], request.args.get("number", 0, int)
    if not 0 <= number < len(files) or files[number].problem:
        abort(404, "The record has no copy of that file.")
    name = (files[number].own_name or files[number].name).rpartition("/")[2]
    if "anonymous" in request.args:
        name = f"file-{number + 1}{PurePosixPath(name).suffix}"
    return send_file(
        io.BytesIO(files[number].read()),
        "application/octet-stream",
        as_attachment=True,
        download_name=name,
    )
