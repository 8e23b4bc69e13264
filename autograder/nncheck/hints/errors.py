"""What an error shows, read from the line that raised it and the values that were there."""

import contextlib
import difflib
import inspect
import linecache
import re
import string
import sys
import traceback
from collections.abc import Iterator
from types import BuiltinMethodType, FrameType, MethodType
from typing import Any

import numpy as np

from nncheck.compare import WHERE_NONE_COMES_FROM
from nncheck.guide import AnswerGuide
from nncheck.values.inspection import functions_of, is_stub
from nncheck.values.invocation import invocation_of

_TOO_FEW = "`{}` is given fewer arguments than it needs. Look up what it does, and what it takes."
# What the error must say, what its line must hold, and what the two then mean.
_MEANINGS = [
    (
        "^OverflowError",
        r"math\.\w+|\*\*|\b(?<!\.)(exp|pow)\b",
        "`{used}` gives a number here that is too large for the computer to hold, and on a plain "
        "number that is an error.",
    ),
    (
        "converted to Python scalars",
        r"math\.\w+|\b(float|int)(?=\()",
        "`{used}` takes a single number, and here it is given an array.",
    ),
    (
        "converted to Python scalars",
        r"\(",
        "A function on this line takes a single number, as those from `math` do, and here it is "
        "given an array.",
    ),
    (
        "truth value of an array",
        r"\b(if|while|and|or|not|max|min)\b",
        "`{used}` needs one True or False, but here it gets a whole array of them.",
    ),
    (r"bitwise_xor|for \^", r"\^", "In Python, `^` is not a power."),
    (
        r"iteration over a 0-d|len\(\) of unsized|is 0-dimensional"
        r"|'(?:float|int)' (?:object is not [is]|has no len)",
        "",
        "This line treats a single number as if it had entries.",
    ),
    (
        "inhomogeneous",
        r"array\(",
        "The pieces inside `np.array` differ in shape. Unlike a plain list, an array needs them all "
        "alike, and it does not join them end to end.",
    ),
    (
        "inhomogeneous",
        r"\+",
        "With an array on either side, `+` adds entry by entry. Only two plain lists are joined by it.",
    ),
    (
        "setting an array element with a sequence",
        r"\] *\+?=[^=]",
        "The left side is one entry, but the right side is a whole array.",
    ),
    (
        "Cannot cast ufunc",
        "=",
        "This stores fractions in an array of whole numbers, which cannot hold them.",
    ),
    (
        r"(list|tuple) indices must be integers or slices, not tuple",
        r"\[",
        "A plain {} takes one position in each pair of square brackets. Only arrays take several.",
    ),
    (
        r"indices must be integers or slices, not (?:numpy\.)?float|only integers, slices|must be of integer",
        r"\[",
        "A position must be a whole number, and here it is given something else.",
    ),
    (
        "'tuple' object cannot be interpreted as an integer",
        "",
        "A size must be one whole number, and here it is a tuple, such as a whole `shape`.",
    ),
    (
        r"(?:function|method|ufunc)\w*' object is not subscriptable",
        r"\[",
        "A function is called with round brackets, and here it has square ones.",
    ),
    (
        r"'(?:numpy\.)?(ndarray|tuple|list|int|float)\d*' object is not callable",
        r"\(",
        "Round brackets call a function, but what stands before them here is of type {}.",
    ),
    (
        # From Python 3.13, the function's name comes first.
        r"(?=.*keyword argument)(?=.*'(axis|keepdims)').*\b(max|min|sum)\(",
        "=",
        "Python's own `{1}` takes no `{0}`. NumPy's does.",
    ),
    (
        r"(\w+)\(\) got an unexpected keyword argument '(\w+)'",
        "=",
        "`{1}` is given to `{0}`, which does not take it. Check which function's brackets it is "
        "in, and its spelling.",
    ),
    (
        r"(?:operand type|not supported between).*'list'|can't multiply sequence",
        "",
        "Arithmetic and comparisons work entry by entry on arrays, but not on a plain list.",
    ),
    (
        r"unsupported operand type.*(?:function|method|ufunc)\w*'",
        "",
        "A function is used here as if it were a number. It has to be called, with round brackets.",
    ),
    (r"(\w+)\(\) missing .*required", r"\(", _TOO_FEW),
    (
        "Field elements must be|as a data type",
        r"\b(array|zeros|ones|empty)(?=\()",
        "`{used}` reads a second argument as a type. What belongs together needs brackets of its own.",
    ),
    (
        "values to unpack",
        r"\w, *\w",
        "This line splits something into one part for each name, but it does not come in those parts.",
    ),
    (
        "must have same number of dimensions",
        "stack|concatenate|append|[rc]_\\[",
        "The pieces that are joined here differ in their number of axes, as a flat vector and a matrix do.",
    ),
    (
        "^SyntaxError",
        r"\bfor\b.*\bif\b.*\belse\b",
        "An `if` after `for` only filters, and takes no `else`. A choice of values goes before the `for`.",
    ),
    ("^SyntaxError", "=[<>]", "`{used}` is not a comparison in Python: the `=` comes second."),
    ("^SyntaxError", r"^(?:el)?if [^=]*[^=<>!]=[^=]", "`=` stores a value, and does not compare."),
    ("NoneType", "", f"Something on this line is None. {WHERE_NONE_COMES_FROM}"),
]


def wrong_signature(function: Any, guide: AnswerGuide, arguments: Any) -> str | None:
    """If the call cannot even begin."""
    positional, keywords, method, *_ = invocation_of(arguments)
    if method and function is None:
        return (
            f"The class has no method `{method}`. Check its spelling, and that its `def` is "
            "indented just as far as the other methods'."
        )
    try:
        signature = inspect.signature(MethodType(function, object) if method else function)
    except (TypeError, ValueError):
        return None
    try:
        signature.bind(*positional, **keywords)
    except TypeError:
        omitted = guide.parameters[len(positional) :]
        if omitted and len(signature.parameters) == len(guide.parameters):
            return (
                f"This call leaves `{omitted[0]}` out, so the `def` line must give it a default, "
                "as the handout's did."
            )
        kept = ", ".join(["self"] * bool(method) + guide.parameters)
        return f"The `def` line must keep the handout's parameters: ({kept})."
    return None


def explain_error(answer: Any, arguments: Any, others: list[str]) -> tuple[str, str]:
    """The cause where it is plain, and the values on the line. `others` are known to be right."""
    invocation = invocation_of(arguments)
    passed_in = [getattr(each, "__code__", None) for each in invocation.positional]
    try:
        invocation.on(answer)
    except Exception as error:
        own, is_elsewhere, misuse = [], False, ""
        for frame, number in traceback.walk_tb(error.__traceback__):
            if frame.f_code in passed_in:
                given = _describe(next(iter(frame.f_locals.values()), ...))
                misuse = (
                    given
                    and f"The function that was passed in cannot use what this line gives it, which {given}."
                )
            if frame.f_globals.get("__name__") == "__main__":
                if is_elsewhere := frame.f_code.co_name in others:
                    break
                own.append(
                    (frame, linecache.getline(frame.f_code.co_filename, number or 0).strip())
                )
        if own:
            frame, line = own[-1]
            values = _values_on(line, frame)
            facts = [
                f"`{name}` {text}" for name, value in values.items() if (text := _describe(value))
            ]
            # The words of an error inside another function are about that one's line.
            cause = misuse or (
                "" if is_elsewhere else next(_causes(error, line, frame, values, others), "")
            )
            return cause, f"On that line, {', '.join(facts[:5])}." if facts else ""
    return "", ""


def _values_on(line: str, frame: FrameType) -> dict[str, Any]:
    known = frame.f_globals | frame.f_locals
    code = line.partition("#")[0]
    values = {n: known[n] for n in re.findall(r"(?<![\w.])[A-Za-z_]\w*", code) if n in known}
    for whole, owner, name in re.findall(r"(?<![\w.])((\w+(?:\[\w+\])?)\.(\w+))", code):
        with contextlib.suppress(Exception):
            if type(thing := eval(owner, known)).__module__ == "__main__":
                values[whole] = vars(thing)[name]
    return values


def _attributes(frame: FrameType) -> dict[str, Any]:
    stored = getattr(frame.f_locals.get("self"), "__dict__", {})
    return {f"self.{name}": value for name, value in stored.items()}


def _describe(value: Any) -> str:
    if isinstance(value, np.ndarray):
        whole = " and holds whole numbers" if value.dtype.kind == "i" else ""
        return f"has shape {value.shape}{whole}"
    if isinstance(value, (list, tuple)):
        kind = type(value).__name__
        return f"is a {kind} of {len(value)}{_kinds_in(value)}" if value else f"is an empty {kind}"
    if isinstance(value, (float, np.integer)) or (isinstance(value, int) and abs(value) < 2**63):
        return f"is the number {value:.6g}"
    return "is None" if value is None else ""


def _kinds_in(items: list[Any] | tuple[Any, ...]) -> str:
    if all(isinstance(each, np.ndarray) for each in items):
        return " single arrays"
    return " pairs" * all(isinstance(each, tuple) and len(each) == 2 for each in items)


def _causes(
    error: Exception, line: str, frame: FrameType, values: dict[str, Any], others: list[str]
) -> Iterator[str]:
    quoted = re.findall(r"'([^']+)'", str(error))
    if isinstance(error, UnboundLocalError) and quoted:
        if quoted[0] in frame.f_builtins or callable(frame.f_globals.get(quoted[0])):
            yield f"The function has a variable called `{quoted[0]}`, which hides the function of that name."
        yield f"`{quoted[0]}` is used here before the function has given it a starting value."
    if isinstance(error, AttributeError) and error.obj is frame.f_locals.get("self", ...):
        stored = ", ".join(f"`{name}`" for name in _attributes(frame))
        yield f"Nothing has stored `self.{error.name}` yet." + f" So far it has {stored}." * bool(
            stored
        )
    for name, value in values.items():
        if value is None and "." in name and "NoneType" in quoted:
            yield f"`{name}` is still None here: the step that stores a value in it has not run."
        is_method = isinstance(value, BuiltinMethodType) and isinstance(value.__self__, np.ndarray)
        if is_method and "builtin_function_or_method" in quoted:
            yield f"`{name}` holds `{value.__name__}` itself, which was named but never called with `()`."
    if isinstance(error, NameError) and quoted:
        name, known = quoted[0], [*frame.f_locals, *frame.f_globals]
        if f"self.{name}" in _attributes(frame):
            yield f"What the object has stored is reached through `self`, as in `self.{name}`."
        for method in functions_of(type(frame.f_locals.get("self"))):
            if name in method.__code__.co_varnames:
                yield (
                    f"`{name}` belongs to `{method.__name__}`, and is gone when that ends. Only what "
                    "is stored on `self` stays."
                )
        if name in sys.stdlib_module_names or name in ("np", "numpy"):
            yield f"Nothing has been imported under the name `{name}`."
        if hasattr(np, name) and name not in string.ascii_letters.replace("e", ""):
            yield f"`{name}` is NumPy's, so it has to be asked of `np`."
        same_letters = [each for each in known if each.lower() == name.lower()]
        for near in same_letters or difflib.get_close_matches(name, known, 1, 0.75):
            yield f"There is no `{name}`, but there is a `{near}`. Spelling and capitals count."
        if re.search(rf"\b{name}\(", line):
            earlier = ", ".join(f"`{n}`" for n in others if _is_written(frame.f_globals.get(n)))
            yield (
                f"No function here is called `{name}`."
                + f" This answer can build on {earlier}." * bool(earlier)
            )
        own = ", ".join(f"`{each}`" for each in frame.f_locals if each.isidentifier())
        yield f"There is nothing called `{name}` here." + f" This function has {own}." * bool(own)
    yield from filter(None, [plain_cause(f"{type(error).__name__}: {error}", line)])


def _is_written(value: Any) -> bool:
    return callable(value) and not is_stub(value)


def plain_cause(error: str, line: str) -> str:
    """An error's meaning, where its text and its line together leave no doubt."""
    if missing := re.search(r"'([\w.]+)'(?: object)? has no attribute '(\w+)'", error):
        owner, name = missing.groups()
        if owner == "numpy":
            near = difflib.get_close_matches(name, dir(np), 1, 0.75)
            return f"NumPy has no `{name}`." + "".join(f" Its nearest name is `{n}`." for n in near)
        if owner in ("list", "tuple", "float", "int") and hasattr(np.ndarray, name):
            return (
                f"Only NumPy arrays have `{name}`, and here it is asked of a plain Python {owner}."
            )
        if owner == "numpy.ndarray" and hasattr(list, name):
            return f"`{name}` is a method of lists, and here it is asked of an array."
        if owner == "numpy.ndarray" and (
            near := difflib.get_close_matches(name, dir(np.ndarray), 1)
        ):
            return f"An array has no `{name}`. Its nearest name is `{near[0]}`."
    if counts := re.search(r"(\w+)\(\) takes .*?(\d+) positional arguments? but (\d+)", error):
        if int(counts[3]) < int(counts[2]):
            return _TOO_FEW.format(counts[1])
        return (
            f"`{counts[1]}` is given more arguments than it takes. If some belong together, they "
            "need brackets of their own."
        )
    for in_error, in_line, meaning in _MEANINGS:
        if (said := re.search(in_error, error)) and (used := re.search(in_line, line)):
            return meaning.format(*said.groups(), used=used[0])
    return ""
