"""How Python's and NumPy's other kinds of value are taken apart, and put together again.

The parts may come from anyone, so whatever is made of them costs little more than they did.
"""

import datetime as dt
import io
import math
import re
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

MAX_ENTRIES = 1_000_000
_MAX_DIGITS = 40_000
_TYPES = {
    each.__name__: each
    for each in (bool, bytes, complex, dict, float, int, list, set, str, tuple, type(None))
}
_BIT_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "SFC64")
_DTYPE = re.compile(r"[<|][biufcOUS]\d{0,6}|<[Mm]8(\[[A-Za-z]{1,2}\])?")


@dataclass(frozen=True)
class Recipe:
    parts: Callable[[Any], Any]
    """Raises if this value would not come back as it is."""
    make: Callable[..., Any]


def require(condition: object) -> None:
    if not condition:
        raise ValueError


def dtype_named(name: str) -> np.dtype[Any]:
    require(_DTYPE.fullmatch(name))
    return np.dtype(name)


def zone_parts(zone: Any) -> str | dt.timedelta | None:
    if zone is None or isinstance(zone, dt.timezone):
        return zone and zone.utcoffset(None)
    # The second is pytz's, which pandas used before version 3.
    return str(getattr(zone, "key", None) or zone.zone)


def zone_from(parts: str | dt.timedelta | None) -> dt.tzinfo | None:
    if isinstance(parts, str):
        return ZoneInfo(parts)
    return None if parts is None else dt.timezone(parts)


def _digits(number: int) -> list[str]:
    require(number.bit_length() < 4 * _MAX_DIGITS)
    return [hex(number)]


def _whole_number(digits: str) -> int:
    require(len(digits) <= _MAX_DIGITS + 3)
    return int(digits, 16)


def _decimal(text: str) -> Decimal:
    require(len(text) <= _MAX_DIGITS and abs(Decimal(text).adjusted()) <= _MAX_DIGITS)
    return Decimal(text)


def _short(numbers: range) -> range:
    require(len(numbers) <= MAX_ENTRIES)
    return numbers


def _items_of(array: Any) -> tuple[Any, ...]:
    """Of an array, or one of its scalars, that holds text or objects."""
    shape = array.shape if isinstance(array, np.ndarray) else None
    return dtype_named(array.dtype.str).str, shape, np.ravel(array).tolist()


def _array_of(name: str, shape: tuple[int, ...] | None, items: list[Any]) -> Any:
    dtype = dtype_named(name)
    require(dtype.kind in "OUS" and dtype.itemsize * len(items) <= 64 * MAX_ENTRIES)
    require(math.prod(side or 1 for side in shape or ()) <= MAX_ENTRIES)
    array = np.fromiter(items, object, len(items)).astype(dtype).reshape(shape or ())
    return array[()] if shape is None else array


def _generator(state: dict[str, Any]) -> np.random.Generator:
    require(state["bit_generator"] in _BIT_GENERATORS)
    # NumPy reads from this position without checking it.
    require(type(state) is type(state["state"]) is dict)
    require(type(position := state["state"].get("pos", 0)) is int and 0 <= position <= 624)
    bits = getattr(np.random, state["bit_generator"])(0)
    bits.state = state
    return np.random.Generator(bits)


def _text_file(text: str, position: int) -> io.StringIO:
    require(position <= len(text))
    file = io.StringIO(text)
    file.seek(position)
    return file


def _own_type(kind: type) -> list[str]:
    require(_TYPES[kind.__name__] is kind)
    return [kind.__name__]


_OF_TEXT = Recipe(_items_of, _array_of)
RECIPES: dict[type, Recipe] = {
    int: Recipe(_digits, _whole_number),
    str: Recipe(
        lambda text: [text.encode(errors="surrogatepass")],
        lambda data: bytes.decode(data, errors="surrogatepass"),
    ),
    bytes: Recipe(lambda data: [data.decode("latin-1")], lambda text: str.encode(text, "latin-1")),
    bytearray: Recipe(lambda data: [bytes(data)], lambda data: bytearray(b"" + data)),
    complex: Recipe(lambda z: (z.real, z.imag), complex),
    Fraction: Recipe(lambda x: (x.numerator, x.denominator), lambda a, b: Fraction(a, b or 0)),
    Decimal: Recipe(lambda x: [str(_decimal(str(x)))], _decimal),
    range: Recipe(lambda r: (_short(r).start, r.stop, r.step), lambda *a: _short(range(*a))),
    slice: Recipe(lambda s: (s.start, s.stop, s.step), slice),
    type(NotImplemented): Recipe(lambda _: (), lambda: NotImplemented),
    type: Recipe(_own_type, _TYPES.__getitem__),
    frozenset: Recipe(tuple, lambda *items: frozenset(items)),
    deque: Recipe(lambda d: (d.maxlen, *d), lambda most, *items: deque(items, most)),
    OrderedDict: Recipe(lambda d: tuple(d.items()), lambda *items: OrderedDict(items)),
    Counter: Recipe(lambda d: tuple(d.items()), lambda *items: Counter(dict(items))),
    defaultdict: Recipe(
        lambda d: (d.default_factory, *d.items()),
        lambda make, *items: defaultdict(make if callable(make) else None, items),
    ),
    dt.date: Recipe(lambda day: [day.toordinal()], dt.date.fromordinal),
    dt.time: Recipe(lambda time: [time.isoformat()], dt.time.fromisoformat),
    dt.timedelta: Recipe(lambda t: (t.days, t.seconds, t.microseconds), dt.timedelta),
    dt.datetime: Recipe(
        lambda t: (t.replace(tzinfo=None).isoformat(), zone_parts(t.tzinfo), t.fold),
        lambda text, zone, fold: dt.datetime.fromisoformat(text).replace(
            tzinfo=zone_from(zone), fold=fold
        ),
    ),
    re.Pattern: Recipe(
        lambda p: (p.pattern, p.flags), lambda text, flags: re.compile(text, flags & ~re.DEBUG)
    ),
    io.StringIO: Recipe(lambda file: (file.getvalue(), file.tell()), _text_file),
    np.ndarray: _OF_TEXT,
    np.str_: _OF_TEXT,
    np.bytes_: _OF_TEXT,
    np.dtype: Recipe(lambda dtype: [dtype_named(dtype.str).str], dtype_named),
    np.random.Generator: Recipe(lambda rng: [rng.bit_generator.state], _generator),
}
