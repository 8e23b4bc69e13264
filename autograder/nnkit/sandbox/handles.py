"""An object behind the wall, as a test sees it. What is done to the handle is done to the object.

Each of the child's classes has a mirror here, and a handle is an instance of it. So `type`,
`callable`, `isinstance` and `except` mean what they would beside the object.

An object never gives the verdict on its own comparison with a value.
"""

import operator
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from nncheck.compare import as_numbers
from nncheck.running.cases import TEST
from nncheck.values.calls import CallResult
from nncheck.values.kept import is_handle
from nncheck.values.recipes import MAX_ENTRIES
from nnkit.sandbox import wire

# No other special name is passed on: `__array_interface__`, for one, would be read as an address.
_DESCRIPTIVE = {
    f"__{name}__"
    for name in "all annotations closure code defaults dict doc file func init kwdefaults module "
    "name qualname self slots version wrapped".split()
}
_OF_A_CLASS = {"__annotations__", "__doc__", "__init__", "__slots__"}
_OF_AN_EXCEPTION = ("add_note", "with_traceback")
# Whether a difference or a ratio is small is a comparison too.
_MEASURING = {f"__{side}{name}__" for side in ("", "r", "i") for name in ("sub", "truediv")}


class User(Protocol):
    def use(self, operation: str, /, *positional: Any, **keywords: Any) -> Any: ...

    def relay(self, request: wire.Borrow, seconds: float) -> CallResult:
        """Another child's use of a handle. Its result goes to that child, and never to a test."""

    def doubt(self, what: str) -> None:
        """If the case fails, that may be the wall's doing."""


class Remote(NamedTuple):
    user: User
    number: int
    is_measure: bool = False
    """Whether it was worked out from a number that the test supplied."""


def _use(handle: Any, operation: str, /, *positional: Any, **keywords: Any) -> Any:
    return handle.__remote__.user.use(operation, handle, *positional, **keywords)


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _comparison(name: str) -> Callable[[Any, Any], Any]:
    def compare(handle: Any, other: Any) -> Any:
        is_mutual = is_handle(other)
        shadow = None if is_mutual else _use(handle, "shadow")
        if shadow is not None:
            by_value = _compare_values(shadow, name, other)
            # A third is not the float nearest to it, so the object can still say no.
            is_in_doubt = by_value is True and type(shadow) is float
            return _use(handle, "compare", name, other) is not False if is_in_doubt else by_value
        verdict = _use(handle, "compare", name, other)
        if is_mutual or verdict is False:
            return verdict
        handle.__remote__.user.doubt("has an object compare itself with a value")
        return False

    return compare


def _compare_values(shadow: Any, name: str, other: Any) -> Any:
    if name != "equals":
        return getattr(operator, name)(shadow, other)
    return shadow.equals(other) if hasattr(shadow, "equals") else bool(np.allclose(shadow, other))


class Handle:
    __is_handle__ = True
    __remote__: Remote

    def __getattribute__(self, name: str) -> Any:
        if name == "equals":
            return _comparison(name).__get__(self)
        is_local = name in _OF_AN_EXCEPTION and issubclass(type(self), BaseException)
        if is_local or (_is_special(name) and name not in _DESCRIPTIVE):
            return object.__getattribute__(self, name)
        return _use(self, "getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        if _is_special(name):
            object.__setattr__(self, name, value)
        else:
            _use(self, "setattr", name, value)

    def __delattr__(self, name: str) -> None:
        _use(self, "delattr", name)

    __eq__, __lt__, __le__, __gt__, __ge__ = map(_comparison, ("eq", "lt", "le", "gt", "ge"))

    def __ne__(self, other: object) -> Any:
        equal: Any = self == other
        return not equal if type(equal) is bool else ~equal

    def __hash__(self) -> Any:
        return _use(self, "hash")

    def __repr__(self) -> Any:
        return _use(self, "repr")

    def __str__(self) -> Any:
        return _use(self, "str")

    def __format__(self, specification: str) -> Any:
        return _use(self, "format", specification)

    def __dir__(self) -> Any:
        return _use(self, "dir")

    def __copy__(self) -> Any:
        return _use(self, "copy")

    def __deepcopy__(self, memo: object) -> Any:
        return _use(self, "deepcopy")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        shadow, kind = _use(self, "shadow"), type(self)
        if shadow is None and hasattr(kind, "__len__") and hasattr(kind, "__getitem__"):
            shadow = list(self)
        if shadow is None:
            shadow = np.fromiter([self], object).reshape(())
        return np.asarray(shadow, dtype)


class Mirror(type):
    __is_handle__ = True
    __remote__: Remote

    def __new__(cls, name: str, bases: tuple[Any, ...], members: dict[str, Any]) -> Any:
        if "__remote__" in members:
            return super().__new__(cls, name, bases, members)
        # A test is deriving a class. That is made beside its base, and its methods run here.
        base = next(each for each in bases if isinstance(each, Mirror))
        cell = members.pop("__classcell__", None)
        members.pop("__classdictcell__", None)
        derived = base.__remote__.user.use("derive", name, bases, members)
        if cell is not None:
            cell.cell_contents = derived
        return derived

    def __call__(cls, /, *positional: Any, **keywords: Any) -> Any:
        return _use(cls, "call", *positional, **keywords)

    def __getattribute__(cls, name: str) -> Any:
        # Python's own abstract classes have to see the mirror's members, and a test the real ones.
        is_asked_for = name == "__dict__" and sys._getframe(1).f_globals["__name__"] == TEST
        if name == "mro" or (_is_special(name) and name not in _OF_A_CLASS and not is_asked_for):
            return type.__getattribute__(cls, name)
        return _use(cls, "getattr", name)

    def __setattr__(cls, name: str, value: Any) -> None:
        _use(cls, "setattr", name, value)

    def __eq__(cls, other: object) -> bool:
        """The child's `dict` is the test's too."""
        is_real = isinstance(other, type) and not is_handle(other)
        return cls is other or (is_real and _full_name(cls) == _full_name(other))

    __hash__ = type.__hash__

    def __instancecheck__(cls, value: object) -> bool:
        return any(cls == each for each in type(value).__mro__)

    def __bool__(cls) -> bool:
        return True

    # For enumerations.
    def __iter__(cls) -> Any:
        return _use(cls, "special", "__iter__")

    def __getitem__(cls, key: Any) -> Any:
        return _use(cls, "special", "__getitem__", key)

    def __len__(cls) -> Any:
        return _length(cls)


def _full_name(kind: Any) -> tuple[str, str]:
    return kind.__module__, kind.__qualname__


def _length(handle: Any) -> Any:
    length = _use(handle, "special", "__len__")
    # Python sets room aside by it.
    if type(length) is int and length > 10 * MAX_ENTRIES:
        handle.__remote__.user.doubt("asks for the length of something very large")
        raise OverflowError("it is too long")
    return length


def _contains(handle: Any, item: Any) -> bool:
    shadow = None if is_handle(item) else _use(handle, "shadow")
    return _use(handle, "compare", "contains", item) is True and (shadow is None or item in shadow)


def _special(name: str) -> Callable[..., Any]:
    def method(handle: Any, /, *arguments: Any) -> Any:
        value = _use(handle, "special", name, *arguments)
        measures = handle.__remote__.is_measure or (
            name in _MEASURING and not is_handle(arguments[0])
        )
        return (
            _verified(value, handle, name, arguments)
            if measures and value is not NotImplemented
            else value
        )

    return method


def _verified(value: Any, handle: Any, name: str, arguments: tuple[Any, ...]) -> Any:
    """A number that is worked out from the test's own must be what the shadows would give."""
    claimed, own = _numbers(value), _numbers(handle)
    operands = [_numbers(each) if is_handle(each) else each for each in arguments]
    if claimed is not None:
        try:
            worked_out = getattr(own, name)(*operands)
            if np.shape(claimed) != np.shape(worked_out) or not np.allclose(
                claimed, worked_out, 1e-6, 0
            ):
                return worked_out
        except (AttributeError, TypeError):
            if _use(handle, "compare", "eq", handle) is not False:
                handle.__remote__.user.doubt("has an object measure itself against a number")
            raise TypeError(f"a {type(handle).__name__} is not a number") from None
    if is_handle(value):
        value.__remote__ = value.__remote__._replace(is_measure=True)
    return value


def _numbers(value: Any) -> Any:
    data = _use(value, "shadow") if is_handle(value) else value
    numbers = None if is_handle(data) else as_numbers(data)
    return numbers if numbers is None or numbers.ndim else numbers[()]


def _exit(handle: Any, kind: Any, error: Any, traceback: object) -> Any:
    return _use(handle, "exit", kind, error if error is None or is_handle(error) else str(error))


def _call(handle: Any, /, *positional: Any, **keywords: Any) -> Any:
    return _use(handle, "call", *positional, **keywords)


_METHODS: dict[str, Callable[..., Any]] = {name: _special(name) for name in wire.ABILITIES} | {
    "__call__": _call,
    "__contains__": _contains,
    "__exit__": _exit,
    "__len__": _length,
}


def mirror(kind: wire.Kind, bases: list[type], user: User) -> Any:
    members: dict[str, Any] = {name: _METHODS[name] for name in kind.abilities}
    members.update(
        __module__=kind.module, __qualname__=kind.name, __remote__=Remote(user, kind.number)
    )
    return Mirror(kind.name.rpartition(".")[2], tuple(bases), members)


def instance(kind: Any, number: int) -> Any:
    handle = kind.__new__(kind)
    handle.__remote__ = kind.__remote__._replace(number=number)
    return handle


def is_instance(value: Any, kinds: Any) -> bool:
    """For tests, in place of `isinstance`: a handle is no instance of a library's real class."""
    if isinstance(value, kinds) or not is_handle(value):
        return isinstance(value, kinds)
    options = kinds if type(kinds) is tuple else getattr(kinds, "__args__", (kinds,))
    return any(not is_handle(k) and _use(value, "isinstance", k) is True for k in options)


def above(*arguments: Any) -> Any:
    """For tests, in place of `super`."""
    if not arguments:
        frame = sys._getframe(1)
        arguments = frame.f_locals["__class__"], frame.f_locals[frame.f_code.co_varnames[0]]
    return (
        _use(arguments[0], "super", *arguments[1:])
        if is_handle(arguments[0])
        else super(*arguments)
    )


def is_subclass(kind: Any, kinds: Any) -> bool:
    options = kinds if type(kinds) is tuple else (kinds,)
    return issubclass(kind, kinds) or any(a == b for a in kind.__mro__ for b in options)
