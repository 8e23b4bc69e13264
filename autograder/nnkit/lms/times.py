"""Times as LMSs and instructors write them, in any language."""

import re
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import cache

_CLOCK = re.compile(
    r"(?P<day>.*?\d{4}.*?)[\sT,]+(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"\s*(?:(?P<half>[AP])\.?\s?M\.?)?\s*(?:(?P<utc>Z|UTC)|(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d))?",
    re.IGNORECASE,
)
_UNITS = {
    1: "s$|sec|sek|seg",
    60: "m$|min",
    3600: "h$|hr|hour|stund|heure|hora|or[ae]$|uur|uren",
    86400: "d$|day|tag|jour|d[ií]a|giorn|dag",
    7 * 86400: "w$|week|woche",
    365 * 86400: "year|jahr",
}


def readings(text: str, zone: tzinfo = timezone.utc) -> list[datetime]:
    """Nothing if it is no time, and two for a day such as 03/02. `zone` is for a time that names none."""
    found = _CLOCK.fullmatch(" ".join(text.split()))
    if not found:
        return []
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].upper() == "P")
    try:
        if found["utc"] or found["sign"]:
            offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
            zone = timezone(-offset if found["sign"] == "-" else offset)
        clock = time(hour, int(found["minute"]), int(found["second"] or 0), tzinfo=zone)
        return [datetime.combine(day, clock) for day in _days(found["day"])]
    except ValueError:
        return []


def read_time(text: str, zone: tzinfo = timezone.utc) -> datetime | None:
    """None unless it can be read in just one way."""
    found = readings(text, zone)
    return found[0] if len(found) == 1 else None


@cache
def _days(text: str) -> list[date]:
    """Remembered, since reading one takes milliseconds, and a class hands in on few days."""
    if numbers := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
        return [date(*map(int, numbers.groups()))]
    import dateparser

    found = (
        dateparser.parse(text, settings={"DATE_ORDER": order, "STRICT_PARSING": True})
        for order in ("DMY", "MDY")
    )
    return list(dict.fromkeys(each.date() for each in found if each))


def read_span(text: str) -> int | None:
    """The seconds in "1 day 2 hours". None if it has no amount, or a unit that is not known."""
    total = 0.0
    spans = re.findall(r"(\d+(?:[.,]\d+)?)\s*([^\W\d]*)", text.casefold())
    for amount, word in spans:
        size = next((size for size, units in reversed(_UNITS.items()) if re.match(units, word)), 0)
        if not size:
            return None
        total += float(amount.replace(",", ".")) * size
    return round(total) if spans else None


def span(seconds: float) -> str:
    """To the minute, in its two largest units."""
    days, minutes = divmod(int(seconds) // 60, 1440)
    counts = {"day": days, "hour": minutes // 60, "minute": minutes % 60}
    parts = [f"{n} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n]
    return " ".join(parts[:2]) or "0 minutes"
