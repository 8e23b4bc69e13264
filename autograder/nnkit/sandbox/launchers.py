"""Two ways to start a child: forking it from a warm server, or in a process of its own."""

import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import Protocol

from nnkit.sandbox import wire

_START = (
    "import sys; standard = list(filter(None, sys.path)); sys.path[:] = standard + sys.argv[1:-1]; "
    "del sys.argv[1:-1]; from nnkit.sandbox.inside.main import main; main(standard)"
)
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONNOUSERSITE": "1",
}
_NEEDED_TO_START = (
    "LD_LIBRARY_PATH OPENBLAS_CORETYPE PYTHONHOME PATH SYSTEMROOT WINDIR USERPROFILE LOCALAPPDATA"
).split()


class NotStarted(ConnectionError):
    pass


class Launcher(Protocol):
    def start(self) -> tuple[socket.socket, int]:
        """A channel to a new child, and its process id."""

    def end(self) -> None: ...

    def close(self) -> None: ...


class _Process:
    """It warms up by itself, says so on its control socket, and ends when that closes."""

    def __init__(self, settings: Path) -> None:
        self._log, self._is_ready = settings.with_name("log"), False
        self.control, theirs = socket.socketpair()
        search_path = [str(Path(__file__).parents[2]), *filter(os.path.isabs, sys.path)]
        # On Windows, a venv's python.exe only starts the real one, whose time is what counts.
        python = (
            getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable
        )
        with theirs, self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [python, "-S", "-c", _START, *search_path, str(settings)],
                stdin=subprocess.PIPE if os.name == "nt" else theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=settings.parent,
                env=_ENVIRONMENT
                | {"TMPDIR": str(settings.parent)}
                | {k: os.environ[k] for k in _NEEDED_TO_START if k in os.environ},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            if sys.platform == "win32":
                assert self.process.stdin
                self.control.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                with self.process.stdin as pipe:
                    pipe.write(theirs.share(self.process.pid))

    def await_ready(self) -> None:
        try:
            self._is_ready = self._is_ready or bool(self.control.recv(1))
        except ConnectionError:
            self._is_ready = False
        if not self._is_ready:
            self.process.wait()
            log = self._log.read_text(errors="replace").strip()
            raise NotStarted(log.rpartition("\n")[2].removeprefix("OSError: ") or "it crashed")

    def close(self, *, by_force: bool) -> None:
        self.control.close()
        if by_force or not self._is_ready:
            self.process.kill()
        self.process.wait()


class Forking:
    def __init__(self, settings: Path) -> None:
        self._server = _Process(settings)

    def start(self) -> tuple[socket.socket, int]:
        self._server.await_ready()
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._server.control, [b"+"], [theirs.fileno()])
            return ours, self._reply()

    def end(self) -> None:
        self._server.control.sendall(b"-")
        self._reply()

    def close(self) -> None:
        self._server.close(by_force=False)

    def _reply(self) -> int:
        reply = self._server.control.recv(wire.HEADER.size, socket.MSG_WAITALL)
        if not reply:
            raise ConnectionError("the grading server has stopped")
        return int(wire.HEADER.unpack(reply)[0])


class Fresh:
    """The next process warms up while this one works."""

    def __init__(self, settings: Path) -> None:
        self._settings = settings
        self._next = _Process(settings)
        self._current: _Process | None = None

    def start(self) -> tuple[socket.socket, int]:
        self._next.await_ready()
        current = self._current = self._next
        self._next = _Process(self._settings)
        current.control.sendall(b"+")
        return current.control, current.process.pid

    def end(self) -> None:
        if self._current:
            self._current.close(by_force=True)
            self._current = None

    def close(self) -> None:
        self.end()
        self._next.close(by_force=True)
