"""Raising a wall, and confining a child within it, on whichever system this is."""

import contextlib
import ctypes
import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from nnkit.model import limits
from nnkit.model.protection import NO_WALL
from nnkit.sandbox import wire

_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Wall:
    scratch: str
    confine: Callable[[], None]
    """For each child to call, before it runs anything."""


def raise_wall(settings: wire.ServerSettings, readable: list[Path], listed: list[Path]) -> Wall:
    """Children may read `readable`, list `listed`, and write in the scratch folder."""
    home, mapped = Path(settings.home), _address_space()
    scratch = str(home / "scratch")
    finish: Callable[[], None] = _nothing
    if settings.wall == "seatbelt":
        from nnkit.sandbox.inside import macos

        finish = macos.seatbelt(home / "scratch", readable, listed)
    elif settings.wall != NO_WALL:
        from nnkit.sandbox.inside import linux

        scratch, finish = linux.raise_wall(settings.wall, home, readable, listed)
    if sys.platform == "win32":
        return Wall(scratch, finish)
    import resource

    caps = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: limits.WRITTEN_FILE_BYTES,
        resource.RLIMIT_NOFILE: limits.OPEN_FILES,
        # The grader keeps the time. This only ends a child that has outlived it.
        resource.RLIMIT_CPU: int(5 * settings.submission_seconds),
    }
    if mapped:
        caps[resource.RLIMIT_AS] = mapped + settings.memory_bytes
    prctl = getattr(ctypes.CDLL(None), "prctl", None)

    def confine() -> None:
        if prctl:
            prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        for kind, cap in caps.items():
            hard = resource.getrlimit(kind)[1]
            allowed = cap if hard == resource.RLIM_INFINITY else min(cap, hard)
            resource.setrlimit(kind, (allowed, allowed))
        finish()

    return Wall(scratch, confine)


def _nothing() -> None:
    pass


def _address_space() -> int | None:
    """How much this process has mapped. Only Linux says, and only Linux enforces a limit on it."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(OSError):
            return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    return None
