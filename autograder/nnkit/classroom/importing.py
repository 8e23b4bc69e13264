"""Keeping the decisions in step with the adjustments files: a new row is one, and a deleted row is withdrawn."""

import os
from pathlib import Path
from typing import Any

import msgspec

from nnkit.classroom.adjustments import Wish, read_adjustments, topic
from nnkit.classroom.credit import Credits
from nnkit.classroom.deciding import Decider, Subject, new_decision
from nnkit.classroom.decisions import Decision
from nnkit.classroom.record import Entry, Record, Source
from nnkit.classroom.subjects import Directory, question_named
from nnkit.model.errors import KitError

UNKNOWN_PLACE = "?"
"""For a file that the first format remembered, without saying where the folder was."""


def import_adjustments(
    record: Record, decisions: list[Decision], given: Path | None, by: str, notices: list[str]
) -> list[Decision]:
    """Returns the decisions that are new."""
    before = {row for source in record.sources.values() for row in source.rows}
    sources, wishes = _read_sources(record, given, notices)
    if sources != record.sources:
        record.add(Entry(sources=sources))
    rows = {row for source in sources.values() for row in source.rows}
    deleted = [each for each in decisions if each.row in before - rows] if before - rows else []
    wanted = [wish for text, wish in wishes.items() if text not in before]
    # What the first format left is matched to its rows before it is withdrawn.
    real = [each.id for each in deleted if not each.is_inferred]
    new = [new_decision(by, "withdraw", replaces=real)] if real else []
    # Whose a file is comes first, so that a score can be given to it at once. Then scores, to change.
    for kinds in (("file", "ignore"), ("score",), None):
        batch = [wish for wish in wanted if not kinds or wish.kind in kinds]
        wanted = [wish for wish in wanted if kinds and wish.kind not in kinds]
        if batch:
            new += _decide(Decider(Credits(record, decisions + new), by), batch, set(wishes))
    # Rewording a row is no new word on what the LMS holds.
    overruled = {_gist(each): each.over for each in deleted if each.amount}
    new = [
        msgspec.structs.replace(each, over=overruled.get(_gist(each), each.over)) for each in new
    ]
    inferred = [each.id for each in deleted if each.is_inferred]
    if real:
        notices.append(
            f"Withdrew {len(real)} decision{'s' * (len(real) > 1)}, deleted or edited in the adjustments."
        )
    return new + [new_decision(by, "withdraw", replaces=inferred)] * bool(inferred)


def _gist(decision: Decision) -> tuple[object, ...]:
    return decision.kind, decision.student, decision.attempt, decision.question, decision.amount


def _read_sources(
    record: Record, given: Path | None, notices: list[str]
) -> tuple[dict[str, Source], dict[str, Wish]]:
    """Forgetting the option on a later run must not quietly undo a penalty or an appeal."""
    here, sources = str(record.folder.resolve()), dict(record.sources)
    wishes: dict[str, Wish] = {}
    own = str(given.resolve()) if given else ""

    def read(path: Path) -> dict[str, Wish]:
        return {wish.text: wish for wish in read_adjustments(path, notices)}

    def take(name: str, found: dict[str, Wish]) -> None:
        sources[name] = Source(list(found), here)
        wishes.update(found)
        notices.append(f"Applied the adjustments in {_shown(name)}.")

    explicit = read(given) if given else {}
    topics = set(map(topic, explicit))
    for name, source in record.sources.items():
        # A copy with most of a file's rows is that file's next version, wherever it is.
        shared = len(topics.intersection(map(topic, source.rows)))
        is_moved = (
            given
            and given.name == Path(name).name
            and (source.given_to != here or not os.path.exists(name))
        )
        if name == own or 2 * shared > len(source.rows) or (is_moved and (shared or not explicit)):
            del sources[name]
            continue
        found = None
        if source.given_to in (here, UNKNOWN_PLACE) and os.path.isfile(name):
            found = read(Path(name))
        if found is not None and source.given_to == UNKNOWN_PLACE and source.rows:
            reasons = {row.partition(" | ")[2] for row in source.rows}
            found = found if any(wish.reason in reasons for wish in found.values()) else None
        if found is not None:
            take(name, found)
        elif source.rows:
            notices.append(
                f"{Path(name).name} was not read again: it is gone, or may now be another file of that name. "
                "Its decisions still stand. To change them, use `nnkit review`, or give the file "
                "with --adjustments."
            )
    if given:
        take(own, explicit)
    return sources, wishes


def _shown(name: str) -> str:
    path = Path(name)
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _decide(decider: Decider, wishes: list[Wish], in_the_files: set[str]) -> list[Decision]:
    directory, made = Directory(decider.credits), []
    scores: dict[tuple[str, str, str], Decision] = {}
    for wish in wishes:
        try:
            decision = _decision(decider, directory, wish, in_the_files)
            if wish.kind == "score":
                first = scores.setdefault(
                    (decision.student, decision.attempt, decision.question), decision
                )
                if first.amount != decision.amount:
                    raise KitError(f"{wish.student!r} already has a replacement score.")
        except KitError as error:
            raise KitError(f"{wish.place}: {error}") from None
        made.append(decision)
    return made


def _decision(
    decider: Decider, directory: Directory, wish: Wish, in_the_files: set[str]
) -> Decision:
    subject = directory.subject(wish.student)
    question = question_named(wish.question, decider.credits.record.outline)
    details: dict[str, Any] = {"question": question, "amount": wish.amount, "time": wish.time}
    extras: dict[str, Any] = {"reason": wish.reason, "row": wish.text}
    if wish.file:
        if not subject.student:
            raise KitError(
                f"name a student, not the file {wish.student!r}, to say whose a file is."
            )
        attempt, copy = directory.file_of(subject.student, wish.file)
        subject, extras["copy"] = Subject(subject.student, attempt), copy
    elif wish.kind == "ignore":
        if not subject.attempt:
            raise KitError(f"{wish.student!r} has no file to ignore.")
        subject = Subject(None, subject.attempt)
    everything = decider.credits.concerning(decider.sole_owner(subject), decider.claim(subject))
    earlier = [each for each in everything if each.reason == wish.reason]
    if inferred := [each for each in earlier if each.is_inferred]:
        # It was applied before there was a record, so it stays with the work that it was made on.
        extras |= {
            "attempt": inferred[0].attempt,
            "over": "",
            "replaces": [each.id for each in inferred],
        }
        return decider.make(subject, wish.kind, **details, **extras)
    decider.check(subject, wish.kind, **details)
    if wish.kind == "change":
        extras["replaces"] = [
            each.id
            for each in decider.standing(subject)
            if (each.kind, each.question, each.reason) == ("change", question, wish.reason)
            and each.row not in in_the_files
        ]
    return decider.make(subject, wish.kind, **details, **extras)
