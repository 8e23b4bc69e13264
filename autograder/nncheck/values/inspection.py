"""What can be told about an answer without running it."""

import difflib
import dis
import hashlib
import linecache
from collections.abc import Iterator
from itertools import chain
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from nncheck.values.calls import pack_or_name

_IDLE = {"RESUME", "NOP", "POP_TOP", "RETURN_VALUE", "STORE_FAST"}
_CONSTANTS = {"LOAD_CONST", "RETURN_CONST"}


def is_stub(value: Any) -> bool:
    """Whether this is still the handout's blank: `...`, None, or a function that does nothing."""
    if isinstance(value, FunctionType):
        return not value.__code__.co_names and all(
            step.opname in _IDLE or (step.opname in _CONSTANTS and step.argval in (None, ...))
            for step in dis.get_instructions(value)
        )
    if isinstance(value, (list, tuple)):
        return any(item is ... for item in value)
    return value is None or value is ...


def code_objects(code: CodeType) -> Iterator[CodeType]:
    """`code`, and that of every function or comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def names_used(function: FunctionType) -> set[str]:
    """The notebook's names that it uses, itself or through the notebook's other functions."""
    namespace, pending = function.__globals__, [function]
    found: set[str] = set()
    for each in pending:
        for name in {n for code in code_objects(each.__code__) for n in code.co_names} - found:
            if name in namespace:
                found.add(name)
                value = namespace[name]
                if isinstance(value, FunctionType) and value.__globals__ is namespace:
                    pending.append(value)
    return found


def lookalike(name: str, namespace: dict[str, Any], taken: list[str], is_function: bool) -> str:
    """A name of the student's own that may be `name` misspelt."""
    own = {
        each.lower(): each
        for each, value in namespace.items()
        if each not in taken and callable(value) == is_function and not is_stub(value)
    }
    return next((own[each] for each in difflib.get_close_matches(name.lower(), own, 1, 0.8)), "")


def digest(names: list[str], namespace: dict[str, Any]) -> str:
    """Of these answers, and of the notebook's functions and data that they use."""
    found: dict[str, object] = {}
    functions = [each for each in map(namespace.get, names) if isinstance(each, FunctionType)]
    used = (names_used(each) for each in functions if each.__globals__ is namespace)
    for name in set(names).union(*used):
        value = namespace.get(name)
        is_own = isinstance(value, FunctionType) and value.__globals__ is namespace
        found[name] = _source(value) if is_own and value else pack_or_name(value)
    return hashlib.sha256(repr(sorted(found.items())).encode()).hexdigest()[:16]


def _source(function: FunctionType) -> list[str]:
    """Its lines, since bytecode differs from one Python to the next."""
    code = function.__code__
    numbers = [line for inner in code_objects(code) for *_, line in inner.co_lines() if line]
    lines = linecache.getlines(code.co_filename)
    return [line.rstrip() for line in lines[code.co_firstlineno - 1 : max(numbers, default=0)]]


def remarks(function: Any) -> list[str]:
    """Facts about a failing function that often explain the failure."""
    if not isinstance(function, FunctionType):
        return []
    code = function.__code__
    read: set[str] = set()
    notebook_data: list[str] = []
    for step in chain.from_iterable(map(dis.get_instructions, code_objects(code))):
        if step.opname == "LOAD_GLOBAL":
            if isinstance(function.__globals__.get(step.argval), (np.ndarray, list)):
                notebook_data.append(step.argval)
        elif "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF":
            read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    unused = [f"`{name}`" for name in code.co_varnames[: code.co_argcount] if name not in read]
    found = [f"It never uses {' or '.join(unused)}."] if unused else []
    found += [
        f"It reads `{name}` from the notebook, which stays the same whatever the arguments are."
        for name in dict.fromkeys(notebook_data)
    ]
    if any(isinstance(default, (list, dict)) for default in function.__defaults__ or ()):
        found.append("A list or dict used as a default argument is kept from one call to the next.")
    return found
