"""Fakes of what a notebook uses only for show: Otter, plots, widgets, printing and waiting."""

import builtins
import importlib.abc
import importlib.machinery
import io
import random
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from nncheck.values.departures import Departure, Kind
from nnkit.sandbox.inside import files

REAL_IN_A_FAITHFUL_RUN = ["IPython", "ipywidgets", "matplotlib", "mpl_toolkits"]
# The checks and the course's figures only look at answers, so faking them changes nothing.
_ONLOOKERS = {"otter", "nncheck"}
listeners: list[Callable[[Departure], None]] = []
check_listeners: list[Callable[[str], None]] = []


def depart(departure: Departure) -> None:
    for listener in listeners:
        listener(departure)


class Absorber:
    """Accepts anything and does nothing."""

    def __init__(self, departure: Departure | None) -> None:
        self.__departure = departure

    def _absorb(self, *args: Any, **kwargs: Any) -> "Absorber":
        if self.__departure:
            depart(self.__departure)
        return self

    def __getattr__(self, name: str) -> "Absorber":
        if name.startswith("_Absorber"):
            raise AttributeError(name)
        self._absorb()
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __iter__(self) -> Iterator["Absorber"]:
        """Two items, for `figure, axes = plt.subplots()`."""
        return iter((self, self))

    def __exit__(self, *args: Any) -> None:
        pass

    __call__ = __getitem__ = __setitem__ = __enter__ = _absorb


class _Notebook(Absorber):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(None)

    def check(self, question: object = "", *args: Any, **kwargs: Any) -> Absorber:
        for listener in check_listeners:
            listener(str(question))
        return self


class _AbsorbingImports(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, packages: list[str]) -> None:
        self._packages = set(packages)

    def find_spec(self, name: str, *args: Any) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] not in self._packages:
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        package = module.__name__.partition(".")[0]
        kind: Kind = "imitation" if package in REAL_IN_A_FAITHFUL_RUN else "package"
        absorber = Absorber(None if package in _ONLOOKERS else Departure(kind, package))
        vars(module).update(__getattr__=absorber.__getattr__)
        if package == "otter":
            vars(module).update(Notebook=_Notebook)


class Sink(io.TextIOBase):
    """Counts what is printed, and keeps none of it."""

    encoding = "utf-8"
    characters = 0

    def write(self, text: str) -> int:
        self.characters += len(text)
        return len(text)


def install(packages: list[str], *, faithful: bool) -> None:
    def leave(code: object = None) -> NoReturn:
        raise SystemExit("the cell called exit()")

    def ask(prompt: object = "") -> NoReturn:
        depart(Departure("input"))
        raise EOFError("nobody is there to answer input() during grading")

    real = REAL_IN_A_FAITHFUL_RUN if faithful else []
    sys.meta_path.insert(0, _AbsorbingImports([name for name in packages if name not in real]))
    silent, imitation = Absorber(None), Absorber(Departure("imitation"))
    vars(builtins).update(help=silent, breakpoint=silent, exit=leave, quit=leave, input=ask)
    files.watch(depart)
    if not faithful:
        vars(builtins).update(display=imitation, print=partial(_print_cheaply, print))
        vars(time).update(sleep=imitation)


def _print_cheaply(real_print: Callable[..., None], *values: object, **options: Any) -> None:
    """Laying an array out takes longer than most answers do, and here nobody reads it."""
    if isinstance(options.get("file") or sys.stdout, Sink):
        values = tuple("" if type(each).__str__ is np.ndarray.__str__ else each for each in values)
    real_print(*values, **options)


def seed_randomness() -> None:
    """Make every run of a notebook draw the same numbers, even from generators that it creates."""
    seeds = random.Random(0)
    seed_generator = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_generator(self, seeds.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    vars(np.random.bit_generator).update(randbits=seeds.getrandbits)
    np.random.seed(0)
