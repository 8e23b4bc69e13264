"""The process behind the wall. Either it stays warm, never sees any work and forks one child at a
time, or it becomes the one child itself. It ends when its control socket closes."""

import contextlib
import gc
import importlib
import os
import random
import signal
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import msgspec
import numpy as np

from nncheck.guide import read_guide
from nnkit.model.protection import NO_WALL
from nnkit.sandbox import wire

# These load system libraries, which are out of reach once the wall is up.
_NATIVE_MODULES = [
    "_bz2",
    "_ctypes",
    "_decimal",
    "_hashlib",
    "_lzma",
    "_sqlite3",
    "pyexpat",
    "zlib",
]
# These are common in notebooks, and slow enough to be worth importing once.
_WARM_MODULES = ["numpy.linalg", "numpy.random", "numpy.typing", "collections", "math", "typing"]
# Libraries that a notebook imports for itself read these.
_KEPT_VARIABLES = {
    "JOBLIB_MULTIPROCESSING",
    "MPLBACKEND",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "SYSTEMROOT",
}
_out_of_sight: list[object] = []


def main(standard_path: list[str]) -> NoReturn:
    # Nearly all that is made while warming up is kept, so looking for garbage is wasted.
    gc.disable()
    settings = msgspec.json.decode(Path(sys.argv.pop()).read_bytes(), type=wire.ServerSettings)
    control = _control_socket()
    before = _top_level_packages()
    meddling = _import_packages(settings.importable)

    from nnkit.sandbox.inside import fakes, proof, readable, walls, warm_up
    from nnkit.sandbox.inside.responder import Responder

    shell = warm_up.shell(str(Path(settings.home, "ipython"))) if settings.faithful else None
    # What answers may import, with whatever that has imported in turn.
    packages = (_top_level_packages() - before) | set(settings.importable)
    guide = read_guide(Path(settings.guide))
    warm_up.magics_without_a_shell()
    # Python speeds a function up only after several calls.
    warm_up.responder(guide, rounds=10 if settings.forks else 1)
    if settings.forks:
        warm_up.libraries()
    null = os.open(os.devnull, os.O_RDWR)
    paths = [*readable.standard_and(packages), *map(Path, settings.public_paths)]
    sites = readable.site_folders() if settings.has_every_package else []
    paths += readable.all_installed(settings.private_packages) if sites else []
    proof.choose_samples(paths if settings.wall != NO_WALL else [])
    wall = walls.raise_wall(settings, paths, sites)
    responder = Responder(guide, shell)

    def settle_in() -> None:
        os.chdir(wall.scratch)
        for name in [*os.environ.keys() - _KEPT_VARIABLES]:
            del os.environ[name]
        os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), wall.scratch))
        sys.dont_write_bytecode = True
        sys.path[:] = [*standard_path, *map(str, sites), wall.scratch]
        _hide_modules_except(packages - meddling if sites else packages)
        fakes.install(guide.faked, faithful=settings.faithful)
        for name in settings.support_modules:
            importlib.import_module(name)
        fakes.seed_randomness()
        gc.freeze()
        gc.enable()
        for descriptor in (0, 1, 2):
            os.dup2(null, descriptor)
        os.close(null)

    def serve(channel: socket.socket) -> NoReturn:
        try:
            wall.confine()
            # Python reseeds this generator after a fork.
            random.seed(0)
            responder.serve(channel)
        finally:
            os._exit(0)

    if settings.forks:
        settle_in()
        control.sendall(b"+")
        _fork_on_request(control, serve)
    # Until it is told to begin, the scratch folder is another notebook's.
    control.sendall(b"+")
    if not control.recv(1):
        os._exit(0)
    settle_in()
    serve(control)


def _control_socket() -> socket.socket:
    if sys.platform != "win32":
        return socket.socket(fileno=os.dup(0))
    import psutil

    def end_with(parent: psutil.Process) -> None:
        parent.wait()
        os._exit(0)

    threading.Thread(target=end_with, args=[psutil.Process().parent()], daemon=True).start()
    control = socket.fromshare(sys.stdin.buffer.read())
    control.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return control


def _fork_on_request(control: socket.socket, serve: Callable[[socket.socket], None]) -> NoReturn:
    """A byte with a descriptor asks for a child that will talk on it. One without ends the child."""
    child = 0
    while True:
        try:
            request, descriptors, _, _ = socket.recv_fds(control, 1, 1)
        except ConnectionError:
            request, descriptors = b"", []
        if child:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
        if not request:
            os._exit(0)
        child = os.fork() if descriptors else 0
        if descriptors and not child:
            control.close()
            serve(socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, descriptors[0]))
        for descriptor in descriptors:
            os.close(descriptor)
        with contextlib.suppress(ConnectionError):
            control.sendall(wire.HEADER.pack(child))


def _top_level_packages() -> set[str]:
    return {name.partition(".")[0] for name in sys.modules} - sys.stdlib_module_names


def _import_packages(importable: list[str]) -> set[str]:
    """Gives those that change how arrays print. That has to wait for the notebook's own import."""
    meddling, options = set(), np.get_printoptions()
    for name in [*importable, *_WARM_MODULES]:
        with np.printoptions():
            importlib.import_module(name)
            meddling |= {name} if np.get_printoptions() != options else set()
    for name in [*_NATIVE_MODULES, "tzdata"]:
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    return meddling


def _hide_modules_except(packages: set[str]) -> None:
    """What a notebook can import must not depend on what the grader happens to have loaded."""
    hidden = _top_level_packages() - packages - {"__main__"}
    for name in list(sys.modules):
        if name.partition(".")[0] in hidden:
            _out_of_sight.append(sys.modules.pop(name))
