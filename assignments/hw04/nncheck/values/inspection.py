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

from nncheck.values.invocation import does_nothing
from nncheck.values.plain import pack_or_keep


def is_stub(value: Any) -> bool:
    """Whether this is still the handout's blank: `...`, None, or a function that does nothing."""
    if type(value) in (list, tuple):
        return any(item is ... for item in value)
    return value is None or value is ... or does_nothing(value)


def functions_of(value: Any) -> list[FunctionType]:
    """A function, or the methods of one of the notebook's classes."""
    if type(value) is FunctionType:
        return [value]
    classes = value.__mro__ if isinstance(value, type) else ()
    own = [vars(each) for each in reversed(classes) if each.__module__ == "__main__"]
    methods = {name: each for members in own for name, each in members.items()}
    return [each for each in methods.values() if type(each) is FunctionType]


def code_objects(code: CodeType) -> Iterator[CodeType]:
    """`code`, and that of every function or comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def names_used(answer: Any) -> set[str]:
    """The notebook's names that a function or a class uses, itself or through the notebook's others."""
    pending = functions_of(answer)
    namespace = pending[0].__globals__ if pending else {}
    found: set[str] = set()
    for each in pending:
        for name in {n for code in code_objects(each.__code__) for n in code.co_names} - found:
            if name in namespace:
                found.add(name)
                pending += _own_functions(namespace[name], namespace)
    return found


def _own_functions(value: Any, namespace: dict[str, Any]) -> list[FunctionType]:
    return [each for each in functions_of(value) if each.__globals__ is namespace]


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
    used = (
        names_used(each) for each in map(namespace.get, names) if _own_functions(each, namespace)
    )
    for name in set(names).union(*used):
        own = _own_functions(value := namespace.get(name), namespace)
        found[name] = [line for each in own for line in _source(each)] or pack_or_keep(value)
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
    unused = [
        f"`{name}`" for name in code.co_varnames[: code.co_argcount] if name not in {*read, "self"}
    ]
    found = [f"It never uses {' or '.join(unused)}."] if unused else []
    found += [
        f"It reads `{name}` from the notebook, which stays the same whatever the arguments are."
        for name in dict.fromkeys(notebook_data)
    ]
    if any(isinstance(default, (list, dict)) for default in function.__defaults__ or ()):
        found.append("A list or dict used as a default argument is kept from one call to the next.")
    return found
