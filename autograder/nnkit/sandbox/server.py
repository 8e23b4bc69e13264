"""The trusted end of the wall: finding one that proves itself, and starting children behind it."""

import contextlib
import socket
import tempfile
from collections.abc import Iterable
from pathlib import Path

import msgspec

from nncheck.guide import GUIDE_FILE, Guide
from nnkit.model import limits
from nnkit.model.assignment import Bundle
from nnkit.model.protection import NO_WALL
from nnkit.sandbox import launchers, wire
from nnkit.sandbox.child import Abandoned, Child, Clock, Stopped
from nnkit.sandbox.exchange import Exchange
from nnkit.sandbox.scratch import Scratch
from nnkit.sandbox.ways import Way, Ways


class Server:
    def __init__(
        self,
        guide: Guide,
        bundle: Bundle,
        ways: Ways,
        *,
        faithful: bool = False,
        preloaded: Iterable[str] = (),
    ) -> None:
        """Returns at once: it warms up while the caller gets on with other things."""
        self._guide, self._bundle, self._ways = guide, bundle, ways
        self._faithful, self._preloaded = faithful, list(preloaded)
        self._child: Child | None = None
        self._is_proven = False
        self._launch()

    @property
    def way(self) -> Way:
        """Waits until one has proved itself."""
        while not self._is_proven:
            if fault := self._way in self._ways.left and self._fault():
                self._ways.reject(self._way, fault)
            if self._way not in self._ways.left:
                self.close()
                self._launch()
            else:
                self._is_proven = True
        return self._way

    def spawn(self, clock: Clock, side_files: dict[str, bytes], exchange: Exchange) -> Child:
        """A fresh child whose scratch folder holds only `side_files`. The previous one ends first."""
        assert self.way
        return self._spawn(clock, side_files, exchange)

    def end_child(self) -> None:
        if child := self._child:
            self._child = None
            with child.channel:
                self._launcher.end()
            self._scratch.reset()

    def close(self) -> None:
        if self._child:
            self._child.channel.close()
            self._child = None
        self._launcher.close()
        with contextlib.suppress(OSError):
            self._scratch.reset()
        self._folder.cleanup()

    def _spawn(self, clock: Clock, side_files: dict[str, bytes], exchange: Exchange) -> Child:
        self.end_child()
        self._scratch.add(side_files)
        channel, pid = self._launcher.start()
        memory = self._bundle.manifest.memory_mb * limits.MB
        self._child = Child(channel, pid, self._scratch, clock, self.end_child, exchange, memory)
        return self._child

    def _launch(self) -> None:
        way = self._way = self._ways.best
        self._folder = tempfile.TemporaryDirectory(prefix="nnkit-", ignore_cleanup_errors=True)
        home = Path(self._folder.name, "home")
        manifest, support = self._bundle.manifest, self._bundle.manifest.support_files
        public_paths = [self._bundle.files / name for name in support]
        # Under Otter a notebook can write over its support files, and beside those in a folder.
        self._scratch = Scratch(home / "scratch", public_paths, copies=bool(manifest.stock))
        packages = [n for n in self._guide.importable if {n, f"{n}.py"}.isdisjoint(support)]
        settings = wire.ServerSettings(
            str(home),
            [*packages, *self._preloaded],
            manifest.support_modules,
            list(map(str, public_paths)),
            str(self._bundle.files / "nncheck" / GUIDE_FILE),
            way.wall,
            way.forks,
            self._faithful,
            manifest.memory_mb * limits.MB,
            manifest.submission_seconds,
            bool(manifest.stock),
            manifest.private_packages,
        )
        file = Path(self._folder.name, "settings.json")
        file.write_bytes(msgspec.json.encode(settings))
        self._launcher: launchers.Launcher = (launchers.Forking if way.forks else launchers.Fresh)(
            file
        )

    def _fault(self) -> str:
        """The canary and the port are open to everyone, so that only the wall can be in the way."""
        with contextlib.ExitStack() as stack:
            request = wire.Prove()
            if self._way.wall != NO_WALL:
                canary = Path(
                    stack.enter_context(tempfile.TemporaryDirectory(prefix="nnkit-")), "canary"
                )
                canary.touch()
                canary.chmod(0o666)
                canary.parent.chmod(0o777)
                request = wire.Prove(str(canary), _own_port(stack))
            try:
                child = self._spawn(Clock(limits.PATIENT_SECONDS), {}, Exchange(None, bool))
                child.send(request)
                reply = child.receive()
            except ConnectionError as error:
                return str(error)
            except (Stopped, Abandoned):
                return "a notebook's process crashes or hangs"
            self.end_child()
            return reply.faults[0] if isinstance(reply, wire.Proved) and reply.faults else ""


def _own_port(stack: contextlib.ExitStack) -> int:
    """0 where the grader itself has no network."""
    try:
        return int(stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1])
    except OSError:
        return 0
