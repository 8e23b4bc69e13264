"""Deciding whose row a submission belongs in. When two students fit, nobody does."""

from dataclasses import dataclass, field

from nnkit.lms import plain_folder
from nnkit.lms.gradebook import Student
from nnkit.lms.registry import LMS
from nnkit.lms.roster import Roster
from nnkit.lms.submission import Person


@dataclass
class Match:
    students: list[Student] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    possible: list[Student] = field(default_factory=list)
    """Those who fit but are not credited, and so must not be called absent."""
    is_group: bool = False
    is_graded_as_one: bool = False
    """Whether the LMS gives this student's grade to teammates too."""
    is_strangers: bool = False
    """Whether the account or the group that handed it in is not in the gradebook."""
    is_decided: bool = False
    """Whether a person has said whose it is."""


def match(people: list[Person], lms_name: str | None, roster: Roster) -> Match:
    found, lms = Match(is_group=len(people) > 1), LMS[lms_name] if lms_name else None
    for person in people:
        if lms and (group := lms.find_group(person, roster)):
            return Match(group, is_group=True)
        fitting = (lms or plain_folder).find(person, roster)
        if len(fitting) == 1:
            found.students += fitting
            if lms and lms.is_graded_as_one(person, fitting[0]):
                found.is_group = found.is_graded_as_one = True
        elif fitting:
            found.possible += fitting
            found.problems.append("could be " + " or ".join(f"{s.name} ({s.id})" for s in fitting))
        else:
            found.problems.append(f"{person.name} matches nobody in the gradebook".strip())
    return found
