"""What the grader can ask to have done with a notebook's objects, and to its surroundings."""

import builtins
import contextlib
import copy
import io
import operator
import random
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from nncheck.values.calls import CallResult, call
from nncheck.values.kept import Kept
from nncheck.values.plain import pack_or_keep, unpack
from nnkit.model import limits
from nnkit.sandbox import wire
from nnkit.sandbox.write_back import is_changeable, write_back

_own_builtins: dict[str, Any] = {}


def perform(request: wire.Use, namespace: dict[str, Any]) -> wire.Used:
    error = original = None
    same_as = -1

    def work(*positional: Any, **keywords: Any) -> Any:
        nonlocal error, original, same_as
        try:
            if request.operation in _IN_THE_NAMESPACE:
                positional = (namespace, *positional)
            value = _OPERATIONS[request.operation](*positional, **keywords)
        except (Exception, SystemExit) as raised:
            error = Kept(raised)
            raise
        if is_changeable(value):
            same_as = next((n for n, each in enumerate(positional) if each is value), -1)
            original = (
                Kept(value) if request.operation in ("getattr", "special", "lookup") else None
            )
        return value

    with contextlib.redirect_stdout(_Transcript()) as printed:
        result: CallResult = call(work, request.arguments)
    return wire.Used(
        result, printed.getvalue().encode(errors="replace").decode(), error, original, same_as
    )


class _Transcript(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(limits.PRINTED_CHARACTERS - self.tell(), 0)])
        return len(text)


def _call(function: Any, /, *positional: Any, **keywords: Any) -> Any:
    return function(*positional, **keywords)


def _shadow(thing: Any) -> Any:
    data = pack_or_keep(thing)
    return unpack(data[3], live=True) if data[0] == "object" else None


def _compare(thing: Any, name: str, other: Any) -> Any:
    """False, if it says the same of anything at all."""

    def compared(with_what: Any) -> Any:
        return (
            thing.equals(with_what)
            if name == "equals"
            else getattr(operator, name)(thing, with_what)
        )

    with contextlib.suppress(Exception):
        if compared(object()):
            return False
    verdict = compared(other)
    return bool(verdict) if isinstance(verdict, np.bool_) or verdict is None else verdict


def _random_mark() -> int:
    state: Any = np.random.get_state()
    return hash((state[1].tobytes(), state[2], random.getstate()))


def _set_random_state(numpys: Any, pythons: Any) -> None:
    np.random.set_state(numpys)
    random.setstate(pythons)


def _replace_builtin(name: str, function: Any) -> None:
    """With no function, it is put back."""
    own = _own_builtins.setdefault(name, getattr(builtins, name))
    setattr(builtins, name, own if function is None else function)


def _print_options(of_numpy: list[str], of_pandas: list[str]) -> tuple[dict[str, Any], ...]:
    pandas, numpys = sys.modules.get("pandas"), dict(np.get_printoptions())
    return (
        {name: numpys[name] for name in of_numpy},
        {name: pandas.get_option(name) for name in of_pandas} if pandas else {},
    )


def _exit(manager: Any, kind: Any, error: Any) -> Any:
    return type(manager).__exit__(manager, kind, kind(error) if type(error) is str else error, None)


def _evaluate(namespace: dict[str, Any], source: str, more: dict[str, Any]) -> Any:
    return eval(source, namespace | more)


_IN_THE_NAMESPACE = ("eval", "execute", "lookup", "names")
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{
        each.__name__: each
        for each in (delattr, dir, format, getattr, hash, isinstance, repr, setattr, str)
    },
    "call": _call,
    "compare": _compare,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "derive": lambda name, bases, members: types.new_class(
        name, bases, {}, lambda body: body.update(members)
    ),
    "eval": _evaluate,
    "execute": lambda namespace, source: exec(source, namespace),
    "exit": _exit,
    "import": lambda name, parts: __import__(name, fromlist=parts),
    "lookup": operator.getitem,
    "names": list,
    "open": lambda *positional, **keywords: open(*positional, **keywords),  # noqa: SIM115
    "print options": _print_options,
    "random mark": _random_mark,
    "read": lambda name: Path(name).read_bytes() if Path(name).is_file() else None,
    "replace builtin": _replace_builtin,
    "set random state": _set_random_state,
    "shadow": _shadow,
    "special": lambda thing, name, *rest: getattr(type(thing), name)(thing, *rest),
    "super": lambda *arguments: super(*arguments),
    "write back": lambda original, changed: write_back(original, changed) is None,
}
