"""What a test judges with is the grader's own, whatever the notebook has put under that name."""

import builtins
import importlib
import types
from typing import Any

from nncheck.values.kept import is_handle
from nnkit.sandbox import handles

_OWN = """
    abc array ast base64 binascii bisect builtins calendar cmath collections contextlib copy csv
    dataclasses datascience datetime decimal difflib enum fractions functools hashlib heapq io
    itertools json math nncheck numbers numpy operator pandas pprint pytest random re scipy
    sklearn.metrics statistics string sys textwrap time traceback types typing unicodedata unittest
    warnings zlib zoneinfo
""".split()
# Its matrices are objects, so they have to be where the notebook's are.
_THE_NOTEBOOKS = "scipy.sparse"
ALIASES = {
    "np": "numpy",
    "pd": "pandas",
    "npt": "numpy.testing",
    **{name: name for name in ("math", "numpy", "pandas", "scipy")},
}
JUDGES = {
    **dict.fromkeys(
        "abs all any bool float int isinstance len list max min round set sorted str sum tuple type".split(),
        ("builtins", "numpy"),
    ),
    "isclose": ("numpy", "math"),
    **dict.fromkeys(("allclose", "array_equal"), ("numpy",)),
    **{
        f"assert_{name}": ("numpy.testing",)
        for name in ("allclose", "almost_equal", "array_almost_equal", "array_equal", "equal")
    },
    **{f"assert_{name}_equal": ("pandas.testing",) for name in ("frame", "index", "series")},
    **dict.fromkeys(("Table", "are", "make_array"), ("datascience",)),
}
"""Each name with the modules that it may have come from, the likeliest first."""
BUILT_IN = vars(builtins) | {
    "isinstance": handles.is_instance,
    "issubclass": handles.is_subclass,
    "super": handles.above,
}


def is_the_graders(module: str) -> bool:
    """Whether it only computes. Other modules look at files, figures or live objects."""
    path = f"{module}."
    return not path.startswith(f"{_THE_NOTEBOOKS}.") and any(path.startswith(f"{m}.") for m in _OWN)


def own_version(name: str, value: Any, answers: list[str]) -> Any:
    """Of what the notebook calls `name`."""
    if not is_handle(value) or (name in answers and (name in ALIASES or name in JUDGES)):
        return value
    if name in ALIASES:
        return importlib.import_module(ALIASES[name])
    if name in JUDGES:
        claimed = getattr(value, "__module__", None)
        package = claimed.partition(".")[0] if type(claimed) is str else ""
        module = next((m for m in JUDGES[name] if m.partition(".")[0] == package), JUDGES[name][0])
        found = importlib.import_module(module)
        return (
            getattr(found, name)
            if found is not builtins and hasattr(found, name)
            else BUILT_IN[name]
        )
    if type(value) == types.ModuleType:  # noqa: E721
        claimed = value.__name__
        if type(claimed) is str and is_the_graders(claimed) and "._" not in claimed:
            # Importing a part that the child has chosen could run anything that a package ships.
            package, *parts = claimed.split(".")
            found = importlib.import_module(package)
            for part in parts:
                found = getattr(found, part, types)
            if isinstance(found, types.ModuleType) and found.__name__ == claimed:
                return found
    return value
