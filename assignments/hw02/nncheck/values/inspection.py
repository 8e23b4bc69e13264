"""What can be told about an answer without running it."""

import dis
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from nncheck.values.calls import Remote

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


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of `code` and of every function or comprehension inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def remarks(function: Any) -> list[str]:
    """Facts about a failing function that often explain the failure."""
    if isinstance(function, Remote):
        return function.remarks()
    if not isinstance(function, FunctionType):
        return []
    code = function.__code__
    read: set[str] = set()
    notebook_data: list[str] = []
    for step in instructions(code):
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
