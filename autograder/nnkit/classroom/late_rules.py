"""A course's rule for late work, from its late.yml."""

import re
from datetime import datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec

from nnkit.lms.tables import read_number
from nnkit.lms.times import read_span, read_time
from nnkit.model.errors import KitError
from nnkit.model.results import points

LATE_FILE = "late.yml"


class Amount(msgspec.Struct, frozen=True, omit_defaults=True):
    number: float
    is_percent: bool = False

    def of(self, maximum: float) -> float:
        return self.number * maximum / 100 if self.is_percent else self.number

    def __str__(self) -> str:
        return points(self.number) + "%" * self.is_percent


def read_amount(text: str) -> Amount:
    number = read_number(re.sub(r"^'|%$", "", text.strip()))
    if number is None:
        raise KitError(f"{text!r} is not clearly a number. Write it like -10, 87.5 or -10%.")
    return Amount(number, text.strip().endswith("%"))


def read_deadline(text: str, zone: tzinfo) -> datetime | None:
    """A day alone lasts to its end."""
    return read_time(text, zone) or read_time(f"{text} 23:59", zone)


class LateRule(msgspec.Struct, frozen=True):
    zone: str = "UTC"
    due: datetime | None = None
    """None if this assignment has no rule."""
    grace_seconds: int = 0
    per_day: Amount = Amount(0)
    cap: Amount = Amount(100, is_percent=True)
    canvas_policy_is_off: bool = False


class _File(msgspec.Struct, forbid_unknown_fields=True):
    zone: str = ""
    due: dict[str, str] = {}
    grace: str = "0 minutes"
    per_day: str = "0"
    cap: str = "100%"
    canvas_policy: str = "on"


def read_late_rule(path: Path, assignment: str, known: list[str] | None) -> LateRule:
    """`known` are the course's assignments, if there is a course."""
    import yaml

    try:
        # The base loader keeps every value as text, where another takes 23:59 for a number.
        stated = msgspec.convert(yaml.load(path.read_bytes(), yaml.BaseLoader) or {}, _File)
        return _rule(stated, assignment, list(stated.due) if known is None else known)
    except (yaml.YAMLError, KitError) as error:
        raise KitError(f"{path}: {' '.join(str(error).split())}") from error
    except msgspec.ValidationError as error:
        raise KitError(
            f"{path}: {error}. It can have {', '.join(_File.__struct_fields__)}, and under due "
            f"lines such as `{assignment}: 2027-01-20 23:59`."
        ) from error


def _rule(stated: _File, assignment: str, known: list[str]) -> LateRule:
    for name in set(stated.due).difference(known, [assignment]):
        raise KitError(f"there is no assignment {name!r}. The course has {', '.join(known)}.")
    policy = stated.canvas_policy.casefold()
    if policy not in ("on", "off"):
        raise KitError("canvas_policy must be on or off.")
    if assignment not in stated.due:
        return LateRule(canvas_policy_is_off=policy == "off")
    try:
        zone = ZoneInfo(stated.zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise KitError("zone must be the one that your LMS shows, such as Europe/Berlin.") from None
    if not (due := read_deadline(stated.due[assignment], zone)):
        raise KitError(f"{stated.due[assignment]!r} is not clearly a time like 2027-01-20 23:59.")
    if (grace := read_span(stated.grace) if stated.grace != "0" else 0) is None:
        raise KitError("grace must be a span, such as 15 minutes.")
    per_day, cap = (read_amount(each.lstrip("-−")) for each in (stated.per_day, stated.cap))
    return LateRule(stated.zone, due, grace, per_day, cap, policy == "off")
