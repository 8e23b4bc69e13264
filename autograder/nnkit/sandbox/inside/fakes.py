"""Fakes of what a notebook uses only for show: Otter, plots, widgets, printing and waiting."""

import builtins
import importlib.abc
import importlib.machinery
import io
import random
import sys
import time
from collections.abc import Iterator
from types import ModuleType
from typing import Any, ClassVar, NoReturn

import numpy as np


class Absorber:
    """Accepts anything and does nothing."""

    uses: ClassVar[int] = 0
    """An error in a statement that used an absorber may be ours, so it earns no note."""

    def _absorb(self, *args: Any, **kwargs: Any) -> "Absorber":
        Absorber.uses += 1
        return self

    def __getattr__(self, name: str) -> "Absorber":
        if name.startswith("__"):
            raise AttributeError(name)
        return self._absorb()

    def __iter__(self) -> Iterator["Absorber"]:
        """Two items, for `figure, axes = plt.subplots()`."""
        return iter((self, self))

    def __exit__(self, *args: Any) -> None:
        pass

    __call__ = __getitem__ = __setitem__ = __enter__ = _absorb


class _AbsorbingImports(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, packages: list[str]) -> None:
        self._packages = set(packages)

    def find_spec(self, name: str, *args: Any) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] not in self._packages:
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(__getattr__=Absorber().__getattr__)


class Sink(io.TextIOBase):
    """Counts what is printed, and keeps none of it."""

    encoding = "utf-8"
    characters = 0

    def write(self, text: str) -> int:
        self.characters += len(text)
        return len(text)


def install(packages: list[str]) -> None:
    def leave(code: object = None) -> NoReturn:
        raise SystemExit("the cell called exit()")

    def ask(prompt: object = "") -> NoReturn:
        raise EOFError("nobody is there to answer input() during grading")

    sys.meta_path.insert(0, _AbsorbingImports(packages))
    nothing = Absorber()
    vars(builtins).update(
        display=nothing, help=nothing, breakpoint=nothing, exit=leave, quit=leave, input=ask
    )
    vars(time).update(sleep=lambda seconds: None)


def seed_randomness() -> None:
    """Make every run of a notebook draw the same numbers, even from generators that it creates."""
    seeds = random.Random(0)
    seed_generator = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_generator(self, seeds.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    vars(np.random.bit_generator).update(randbits=seeds.getrandbits)
    random.seed(0)
    np.random.seed(0)
