"""The ways of running a notebook on this system, of which the best that proves itself is used."""

import sys
from typing import NamedTuple

from nnkit.model.errors import KitError, NoWall
from nnkit.model.protection import NO_WALL, WallChoice

_WALLS = {"linux": ["landlock+seccomp", "unprivileged-user+seccomp"], "darwin": ["seatbelt"]}
# Forking is far quicker, but on a Mac it may not survive the proof.
_FORKS = {"darwin": [True, False], "win32": [False]}


class Way(NamedTuple):
    wall: str
    forks: bool


class Ways:
    def __init__(self, choice: WallChoice) -> None:
        walls = _WALLS.get(sys.platform, []) * (choice != "off") + [NO_WALL] * (
            choice != "required"
        )
        self.left = [
            Way(wall, forks) for wall in walls for forks in _FORKS.get(sys.platform, [True])
        ]
        self._faults: dict[str, str] = {}

    @property
    def best(self) -> Way:
        if self.left:
            return self.left[0]
        if NO_WALL in self._faults:
            raise KitError(f"Notebooks cannot be run here: {self._faults[NO_WALL]}.")
        reasons = "; ".join(f"with {wall}, {fault}" for wall, fault in self._faults.items())
        raise NoWall(reasons or "this system has no sandbox of its own")

    def reject(self, way: Way, fault: str) -> None:
        self.left = [each for each in self.left if each != way]
        self._faults[way.wall] = fault
