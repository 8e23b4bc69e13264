"""Deciding whose row a submission belongs in. When two students fit, nobody does."""

from collections import defaultdict
from dataclasses import dataclass, field

from nnkit.lms import plain_folder
from nnkit.lms.gradebook import Gradebook, Student
from nnkit.lms.registry import LMS
from nnkit.lms.roster import Roster
from nnkit.lms.submission import Submission, may_be_work
from nnkit.model.errors import KitError


@dataclass
class Match:
    students: list[Student] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    possible: list[Student] = field(default_factory=list)
    """Those who fit but are not credited, and so must not be called absent."""


def match_all(submissions: list[Submission], gradebook: Gradebook, roster: Roster) -> list[Match]:
    origins = [LMS[name] for name in {each.lms for each in submissions} if name]
    for lms in origins:
        if lms.needs_own_gradebook and lms.name != gradebook.lms:
            raise KitError(
                f"The submissions are from {lms.name}, but the gradebook is from {gradebook.lms}."
            )
    matches = [_match(submission, roster) for submission in submissions]
    matched = {student for match in matches for student in match.students}
    known = sum(bool(match.students or match.possible) for match in matches)
    # One section's export matches few submissions, and a few late ones match few rows. Not both.
    if 2 * known < len(matches) and 2 * len(matched) < len(gradebook.students):
        reason = next(
            filter(None, (lms.why_unmatched(submissions) for lms in origins)),
            "Is it from another course or assignment, or are the files not named by id?",
        )
        raise KitError(f"Only {known} of {len(matches)} submissions match the gradebook. {reason}")
    _refuse_double_claims(submissions, matches)
    return matches


def _match(submission: Submission, roster: Roster) -> Match:
    match, lms = Match(), LMS[submission.lms] if submission.lms else None
    for person in submission.people:
        if lms and (group := lms.find_group(person, roster)):
            return Match(group)
        found = (lms or plain_folder).find(person, roster)
        if len(found) == 1:
            match.students += found
        elif found:
            match.possible += found
            match.problems.append("could be " + " or ".join(f"{s.name} ({s.id})" for s in found))
        else:
            match.problems.append(f"{person.name} matches nobody in the gradebook".strip())
    return match


def _refuse_double_claims(submissions: list[Submission], matches: list[Match]) -> None:
    claims: dict[Student, list[int]] = defaultdict(list)
    for position, match in enumerate(matches):
        for student in match.students:
            claims[student].append(position)
    for student, claimants in claims.items():
        # A PDF beside a notebook is no rival to it.
        positions = [n for n in claimants if any(map(may_be_work, submissions[n].files))]
        for position in set(claimants).difference(positions or claimants[:1]):
            matches[position].students.remove(student)
        for position in positions if len(positions) > 1 else ():
            other = submissions[next(n for n in positions if n != position)].file
            matches[position].students.remove(student)
            matches[position].possible.append(student)
            matches[position].problems.append(f"could be {student.name}, but so could {other}")
