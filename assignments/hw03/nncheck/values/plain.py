"""Values as plain data: nested lists of numbers, text and bytes, with no behaviour of their own.

Every value that a check looks at takes this form first. So an object cannot take part in its own
comparison, and a check sees the same thing in the student's kernel as across the grader's wall.

Anything else is kept where it is. If it is much like a value, as a named tuple or a tensor is, that
value goes with it as its shadow.
"""

import contextlib
import math
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncheck.values import recipes, tables
from nncheck.values.kept import Kept, is_handle
from nncheck.values.recipes import MAX_ENTRIES

MAX_DEPTH = 40
MAX_BYTES = 12 * 2**20
_CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "dict": dict}
_SCALARS = {type(None), bool, int, float, str}
_FLOATS = {float, bool}
_FEW = 4
_DTYPES = {
    dtype.name: dtype
    for dtype in map(
        np.dtype,
        [
            *"bool float16 float32 float64 complex64 complex128".split(),
            *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
            *(f"{kind}8[{unit}]" for kind in "Mm" for unit in "Y M W D h m s ms us ns".split()),
        ],
    )
}
_DTYPE_NAMES = {dtype: name for name, dtype in _DTYPES.items()}
_TAGS = {kind: f"{kind.__module__}.{kind.__name__}" for kind in recipes.RECIPES}
_RECIPES = {_TAGS[kind]: recipe for kind, recipe in recipes.RECIPES.items()} | tables.RECIPES


class NotPlain(ValueError):
    """The data is too large, too deep or malformed."""


@dataclass(frozen=True)
class Opaque:
    """Stands where a value was not data, such as a generator."""

    type_name: str


def pack(value: Any, as_json: bool = False) -> Any:
    """A copy of `value` as plain data. With `as_json`, arrays hold numbers instead of bytes."""
    return _Packer(as_json).pack(value, 0)


def pack_or_keep(value: Any) -> Any:
    """What is too large to copy is kept, like any object."""
    try:
        return pack(value)
    except NotPlain:
        return ["object", Kept(value), f"very large {type(value).__name__}", None]


class _Packer:
    __slots__ = ("_as_json", "_bytes_left")

    def __init__(self, as_json: bool) -> None:
        self._as_json, self._bytes_left = as_json, MAX_BYTES

    def pack(self, value: Any, depth: int) -> Any:
        # Every call packs several values, so the commonest types come first.
        kind = type(value)
        if kind is np.ndarray and value.dtype in _DTYPE_NAMES:
            return self._array(value, list(value.shape))
        if kind is float or kind is bool or value is None or (kind is int and abs(value) < 2**63):
            return value
        if kind is tuple or kind is list or kind is set:
            return [kind.__name__, self._each(value, depth)]
        if kind is dict:
            return ["dict", self._each(value.items(), depth)]
        if kind is str and self._is_encodable(value):
            return value
        if issubclass(kind, np.generic) and value.dtype in _DTYPE_NAMES:
            return self._array(np.asarray(value), None)
        if value is ...:
            return ["..."]
        if kind is Opaque or is_handle(value):
            return [
                "object",
                Kept(value),
                value.type_name if kind is Opaque else kind.__name__,
                None,
            ]
        tag = _TAGS.get(np.dtype if issubclass(kind, np.dtype) else kind)
        tag = tag or f"{str(kind.__module__).partition('.')[0]}.{kind.__name__}"
        parts = shadow = None
        # Both of these run the value's own methods.
        with contextlib.suppress(Exception):
            parts = _RECIPES[tag].parts(value)
        if parts is not None:
            return [tag, self._each(parts, depth)]
        with contextlib.suppress(Exception):
            shadow = self.pack(_shadow(value), depth + 1)
        return ["object", Kept(value), kind.__name__, shadow]

    def _each(self, items: Collection[Any], depth: int) -> list[Any]:
        if not items:
            return []
        self._spend(10 * len(items), len(items))
        if depth > MAX_DEPTH:
            raise NotPlain("it is nested too deeply")
        if len(items) > _FEW:
            kinds = set(map(type, items))
            if kinds <= _FLOATS or (kinds == {str} and self._is_encodable("".join(items))):
                return list(items)
        return [self.pack(item, depth + 1) for item in items]

    def _array(self, array: NDArray[Any], shape: list[int] | None) -> Any:
        self._spend(array.nbytes + 40, array.size)
        entries = array.ravel().tolist() if self._as_json else array.tobytes()
        return ["array", _DTYPE_NAMES[array.dtype], shape, entries]

    def _is_encodable(self, text: str) -> bool:
        try:
            self._spend(len(text.encode()), 0)
        except UnicodeEncodeError:
            return False
        return True

    def _spend(self, size: int, entries: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0 or entries > MAX_ENTRIES:
            raise NotPlain("it is too large")


def _shadow(value: Any) -> Any:
    if (table := tables.plain_table(value)) is not None:
        return table
    if hasattr(type(value), "__array__"):
        array = np.asarray(value)
        if array.dtype not in _DTYPE_NAMES and array.dtype.kind in "fiu":
            return array.astype(float)
        is_itself = array.dtype == object and not array.ndim
        return None if is_itself or array is value else array
    likenesses: list[tuple[Any, Any]] = [
        (str, str.__str__),
        (Integral, int),
        (Real, float),
        (tuple, tuple),
        (Mapping, dict),
        (Set, set),
    ]
    for kind, convert in likenesses:
        if isinstance(value, kind):
            return convert(value)
    if isinstance(value, Sequence):
        return list(value) if len(value) <= MAX_ENTRIES else None
    # Such as SymPy's numbers.
    is_number = type(value).__module__ != "__main__" and hasattr(type(value), "__float__")
    return float(value) if is_number else None


def is_float_array(data: Any) -> bool:
    """Whether `data` is a packed array or NumPy scalar of float64."""
    return type(data) is list and data[:2] == ["array", "float64"]


def kept_in(data: Any) -> list[Kept]:
    if type(data) is list:
        return [kept for each in data for kept in kept_in(each)]
    return [data] * isinstance(data, Kept)


def unpack(data: Any, *, live: bool = False) -> Any:
    """The value that `data` stands for. `data` may come from anyone.

    Only with `live` does it hold the objects that were kept. Otherwise it has their shadows.
    """
    try:
        return _unpack(data, live, 0)
    except Exception as error:  # A recipe's library refuses parts with many types of exception.
        raise NotPlain("it is malformed") from error


def _unpack(data: Any, live: bool, depth: int) -> Any:
    if type(data) in _SCALARS:
        return data
    if type(data) is not list or depth > MAX_DEPTH + 2:
        raise NotPlain
    tag = data[0]
    if tag == "array":
        return _unpack_array(*data[1:])
    if tag == "...":
        return ...
    if tag == "object":
        _, kept, name, shadow = data
        recipes.require(isinstance(kept, Kept))
        if live:
            return kept.thing
        return Opaque(str.strip(name)[:80]) if shadow is None else _unpack(shadow, live, depth + 1)
    items = data[1]
    if type(items) is not list:
        raise NotPlain
    if items and not _SCALARS.issuperset(map(type, items)):
        items = [_unpack(item, live, depth + 1) for item in items]
    return _CONTAINERS[tag](items) if tag in _CONTAINERS else _RECIPES[tag].make(*items)


def _unpack_array(dtype: str, shape: list[int] | None, entries: Any) -> Any:
    read = np.frombuffer if type(entries) is bytes else np.array
    array = read(entries, _DTYPES[dtype]).reshape(shape or ()).copy()
    # An empty array can claim any shape at no cost, and whatever is computed from it pays.
    if (array.size or math.prod(side or 1 for side in array.shape)) > MAX_ENTRIES:
        raise NotPlain
    return array[()] if shape is None else array
