"""Trying the wall from inside, in a child that is given no notebook."""

import os
import socket
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from nnkit.sandbox import wire
from nnkit.sandbox.inside.readable import UNUSED

_samples: list[str] = []


def choose_samples(readable: list[Path]) -> None:
    """A file for each root, from among those that can be read before the wall is up."""
    for root in readable:
        _samples.extend(islice(_files_in(root), 1))


def _files_in(path: Path) -> Iterator[str]:
    if path.is_dir() and os.access(path, os.R_OK):
        for each in path.iterdir():
            if not each.is_symlink() and not any(map(each.match, UNUSED)):
                yield from _files_in(each)
    elif path.is_file() and os.access(path, os.R_OK):
        yield str(path)


def faults(request: wire.Prove) -> Iterator[str]:
    needed: dict[str, Callable[[], object]] = {
        **{f"read {each}": partial(_open, each, os.O_RDONLY) for each in _samples},
        "write in its own folder": lambda: _open("proof", os.O_WRONLY | os.O_CREAT),
    }
    forbidden: dict[str, Callable[[], object]] = {
        "read a private file": lambda: _open(request.canary, os.O_RDONLY),
        "write outside its folder": lambda: _open(
            f"{request.canary}.new", os.O_WRONLY | os.O_CREAT
        ),
        "use the network": lambda: _connect(request.port),
        "start a process": lambda: os.fork() or os._exit(0),
    }
    yield from (f"a notebook cannot {what}" for what, act in needed.items() if not _works(act))
    if request.canary:
        yield from (f"a notebook can {what}" for what, act in forbidden.items() if _works(act))
    # Apple's linear algebra can crash in a forked process, but only on a large enough problem.
    square = np.ones((300, 300)) + np.eye(300)
    np.linalg.solve(square @ square, square)


def _open(path: str, flags: int) -> None:
    os.close(os.open(path, flags))


def _connect(port: int) -> None:
    with socket.socket() as own:
        if port:
            own.connect(("127.0.0.1", port))


def _works(action: Callable[[], object]) -> bool:
    try:
        action()
    except OSError:
        return False
    return True
