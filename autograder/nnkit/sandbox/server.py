"""The trusted end of the wall: starting the server, and asking it for children."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import msgspec

from nncheck.guide import GUIDE_FILE, Guide
from nnkit.model import limits
from nnkit.model.assignment import Bundle
from nnkit.model.errors import KitError
from nnkit.model.protection import WallChoice
from nnkit.sandbox import wire
from nnkit.sandbox.child import Child, Clock
from nnkit.sandbox.exchange import Exchange
from nnkit.sandbox.scratch import Scratch

_REFUSAL = (
    "This system cannot confine students' code, so nothing was run. Use `otter grade` with "
    "Docker, or Linux 5.13 or later (on Windows, WSL 2). For code that you trust, add --no-sandbox."
)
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
_NEEDED_TO_START = ["LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PYTHONHOME", "PATH"]


class Server:
    def __init__(
        self,
        guide: Guide,
        bundle: Bundle,
        wall: WallChoice,
        *,
        faithful: bool = False,
        preloaded: Iterable[str] = (),
    ) -> None:
        """Returns at once: the server warms up while the caller gets on with other things."""
        self._folder = tempfile.TemporaryDirectory(prefix="nnkit-")
        home = Path(self._folder.name, "home")
        manifest, support = bundle.manifest, bundle.manifest.support_files
        public_paths = [bundle.files / name for name in support]
        # Under Otter a notebook can write over its support files, and beside those in a folder.
        self._scratch = Scratch(home / "scratch", public_paths, copies=bool(manifest.stock))
        self._control, theirs = socket.socketpair()
        self._protection: str | None = None
        self._child: Child | None = None
        settings = wire.ServerSettings(
            str(home),
            [
                *(name for name in guide.importable if {name, f"{name}.py"}.isdisjoint(support)),
                *preloaded,
            ],
            manifest.support_modules,
            list(map(str, public_paths)),
            str(bundle.files / "nncheck" / GUIDE_FILE),
            wall,
            faithful,
            manifest.memory_mb * limits.MB,
            manifest.submission_seconds,
            bool(manifest.stock),
            manifest.private_packages,
        )
        settings_file = Path(self._folder.name, "settings.json")
        settings_file.write_bytes(msgspec.json.encode(settings))
        search_path = [str(Path(__file__).parents[2]), *filter(os.path.isabs, sys.path)]
        with theirs, Path(self._folder.name, "log").open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-S", "-c", _START, *search_path, settings_file],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=home,
                env=_ENVIRONMENT
                | {"TMPDIR": self._folder.name}
                | {k: os.environ[k] for k in _NEEDED_TO_START if k in os.environ},
                start_new_session=True,
            )

    @property
    def protection(self) -> str:
        """The name of the wall. Waits until the server is ready."""
        if self._protection is None:
            greeting = self._control.recv(1024)
            if not greeting:
                log = Path(self._folder.name, "log").read_text(errors="replace").strip()
                raise KitError(f"The grading server did not start: {log.rpartition(chr(10))[2]}")
            self._protection = msgspec.json.decode(greeting, type=wire.ServerReady).protection
            if self._protection is None:
                raise KitError(_REFUSAL)
        return self._protection

    def spawn(self, clock: Clock, side_files: dict[str, bytes], exchange: Exchange) -> Child:
        """A fresh child whose scratch folder holds only `side_files`. The previous one ends first."""
        assert self.protection
        self.end_child()
        self._scratch.add(side_files)
        ours, theirs = socket.socketpair()
        with theirs:
            pid = self._ask([theirs.fileno()])
        self._child = Child(ours, pid, self._scratch, clock, self.end_child, exchange)
        return self._child

    def end_child(self) -> None:
        if self._child:
            self._child.channel.close()
            self._child = None
            self._ask([])
            self._scratch.reset()

    def close(self) -> None:
        if self._child:
            self._child.channel.close()
        self._control.close()
        if self._protection is None:
            self._process.kill()
        self._process.wait()
        self._scratch.reset()
        self._folder.cleanup()

    def _ask(self, descriptors: list[int]) -> int:
        if descriptors:
            socket.send_fds(self._control, [b"+"], descriptors)
        else:
            self._control.sendall(b"-")
        reply = self._control.recv(wire.HEADER.size, socket.MSG_WAITALL)
        if not reply:
            raise ConnectionError("the grading server has stopped")
        return int(wire.HEADER.unpack(reply)[0])
