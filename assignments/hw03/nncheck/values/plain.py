"""Values as plain data: nested lists of numbers, text and bytes, with no behaviour of their own.

Every value that a check looks at takes this form first. So an object cannot take part in its own
comparison, and a check sees the same thing in the student's kernel as across the grader's wall.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_DEPTH = 40
MAX_ENTRIES = 500_000
_CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "dict": dict}
_SCALARS = {type(None), bool, int, float, str}
_FLOATS = {float, bool}
_DTYPES = {np.dtype(code).name: np.dtype(code) for code in "?bhiqBHIQefdFD"}
_DTYPE_NAMES = {dtype: name for name, dtype in _DTYPES.items()}


class NotPlain(ValueError):
    """The data is too large, too deep or malformed."""


@dataclass(frozen=True)
class Opaque:
    """Stands where a value was not data, such as a generator."""

    type_name: str


def pack(value: Any, as_json: bool = False, depth: int = 0) -> Any:
    """A copy of `value` as plain data. With `as_json`, arrays hold numbers instead of bytes."""
    # Every call packs several values, so the commonest types come first.
    kind = type(value)
    if kind is np.ndarray:
        return _pack_array(value, list(value.shape), as_json, depth)
    if kind is float or kind is bool or value is None or (kind is int and abs(value) < 2**63):
        return value
    if isinstance(value, (tuple, list)):
        return ["tuple" if isinstance(value, tuple) else "list", _pack_each(value, as_json, depth)]
    if isinstance(value, dict):
        return ["dict", _pack_each(value.items(), as_json, depth)]
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, int) and abs(value) < 2**63:
        return int(value)
    if hasattr(kind, "__array__"):
        array = np.asarray(value)
        shape = None if isinstance(value, np.generic) else list(array.shape)
        return _pack_array(array, shape, as_json, depth)
    if isinstance(value, (Real, Decimal)):
        return float(value)
    if isinstance(value, (set, frozenset)):
        return ["set", _pack_each(value, as_json, depth)]
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return ["list", _pack_each(value, as_json, depth)]
    if value is ...:
        return ["..."]
    return ["opaque", value.type_name if isinstance(value, Opaque) else kind.__name__]


def _pack_each(items: Collection[Any], as_json: bool, depth: int) -> list[Any]:
    if depth > MAX_DEPTH or len(items) > MAX_ENTRIES:
        raise NotPlain("it is too large, or nested too deeply")
    if _FLOATS.issuperset(map(type, items)):
        return list(items)
    return [pack(item, as_json, depth + 1) for item in items]


def _pack_array(array: NDArray[Any], shape: list[int] | None, as_json: bool, depth: int) -> Any:
    if array.size > MAX_ENTRIES:
        raise NotPlain("it is too large")
    if name := _DTYPE_NAMES.get(array.dtype):
        return ["array", name, shape, array.ravel().tolist() if as_json else array.tobytes()]
    if array.dtype.kind == "f":
        return _pack_array(array.astype(float), shape, as_json, depth)
    return _pack_each([array.tolist()], as_json, depth)[0]


def is_float_array(data: Any) -> bool:
    """Whether `data` is a packed array or NumPy scalar of float64."""
    return type(data) is list and data[:2] == ["array", "float64"]


def unpack(data: Any) -> Any:
    """The value that `data` stands for. `data` may come from anyone."""
    try:
        return _unpack(data, 0)
    except (TypeError, ValueError, LookupError, OverflowError) as error:
        raise NotPlain("it is malformed") from error


def _unpack(data: Any, depth: int) -> Any:
    if type(data) in _SCALARS:
        return data
    if type(data) is not list or depth > MAX_DEPTH + 1:
        raise NotPlain
    tag = data[0]
    if tag == "array":
        return _unpack_array(*data[1:])
    if tag == "opaque":
        return Opaque(str.strip(data[1])[:80])
    if tag == "...":
        return ...
    if type(data[1]) is list and _SCALARS.issuperset(map(type, data[1])):
        return _CONTAINERS[tag](data[1])
    return _CONTAINERS[tag]([_unpack(item, depth + 1) for item in data[1]])


def _unpack_array(dtype: str, shape: list[int] | None, entries: Any) -> Any:
    read = np.frombuffer if type(entries) is bytes else np.array
    array = read(entries, _DTYPES[dtype]).reshape(shape or ()).copy()
    # An empty array can claim any shape at no cost, and whatever is computed from it pays.
    if (array.size or math.prod(side or 1 for side in array.shape)) > MAX_ENTRIES:
        raise NotPlain
    return array[()] if shape is None else array
