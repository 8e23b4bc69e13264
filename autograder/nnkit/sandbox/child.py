"""Talking to one child, and ending it when it passes a limit."""

import contextlib
import select
import socket
import sys
import time
from collections.abc import Callable

import psutil

from nnkit.model import limits
from nnkit.sandbox import wire
from nnkit.sandbox.exchange import Exchange
from nnkit.sandbox.scratch import Scratch

_TICK = 0.02
# A look costs as much as several replies, and a child that is replying has not hung.
_TICK_WHILE_TALKING = 0.05
# For more than this, the C library asks the system for memory at each read.
_READ_BYTES = 2**16
_LONGEST_WAIT_FOR_A_TURN = 1.0


class Stopped(BaseException):
    """The child is gone. Not an Exception, so that no test case can mistake it for a result."""

    def __init__(self, how: str, *, timed_out: bool = False) -> None:
        self.how = how
        self.timed_out = timed_out


class Clock:
    """What one submission has used, over all of its children."""

    def __init__(self, seconds: float) -> None:
        self._allowed = self._left = seconds

    def reset(self) -> None:
        self._left = self._allowed

    def charge(self, seconds: float) -> None:
        self._left -= seconds
        if self._left < 0:
            raise Abandoned(f"the notebook ran for over {self._allowed:g} seconds in all")


class Abandoned(BaseException):
    """The submission cannot be run any further, so what is left needs review."""


class Child:
    """A conversation with one child, in steps that each have a time limit.

    A child is charged for processor time and for time spent blocked, but not for waiting its turn.
    So a busy machine makes grading slower without changing a grade.
    """

    def __init__(
        self,
        channel: socket.socket,
        pid: int,
        scratch: Scratch,
        clock: Clock,
        end: Callable[[], None],
        exchange: Exchange,
        memory_bytes: int,
    ) -> None:
        self.channel, self.exchange = channel, exchange
        self.received_bytes = 0
        channel.setblocking(False)
        self._pid, self._scratch, self._clock, self._end = pid, scratch, clock, end
        self._memory_bytes = memory_bytes
        self._stopped: Stopped | None = None
        self._incoming = bytearray()
        self._outgoing = bytearray()
        self._inspected_at = time.monotonic()
        self._processor_seconds, self._ran_at = 0.0, self._inspected_at
        if sys.platform != "linux":
            # A fresh process has already spent time and memory on starting.
            with contextlib.suppress(psutil.Error):
                self._processor_seconds = sum(psutil.Process(pid).cpu_times()[:2])
                self._memory_bytes += psutil.Process(pid).memory_info().rss
        self.begin_step(limits.PATIENT_SECONDS)

    @property
    def alive(self) -> bool:
        return self.channel.fileno() >= 0

    def begin_step(self, seconds: float) -> None:
        self._limit, self._spent, self._began = seconds, 0.0, time.monotonic()

    def send(self, message: wire.Message) -> None:
        self._outgoing += wire.frame(message, self.exchange.encoder)

    def receive(self) -> wire.Reply:
        try:
            while (reply := wire.take_reply(self._incoming, self.exchange.decoder)) is None:
                self._transfer()
        except wire.Garbled:
            raise self.stop(f"gave over {limits.REPLY_BYTES // limits.MB} MB, or garbage") from None
        if isinstance(reply, wire.OutOfMemory):
            raise self.stop("ran out of memory")
        return reply

    def stop(self, how: str, *, timed_out: bool = False) -> Stopped:
        """Only the first reason counts, since each call that was waiting on it ends too."""
        if self.alive:
            self._end()
        self._stopped = self._stopped or Stopped(how, timed_out=timed_out)
        return self._stopped

    def _transfer(self) -> None:
        try:
            if self._outgoing:
                with contextlib.suppress(BlockingIOError):
                    del self._outgoing[: self.channel.send(self._outgoing)]
            writers = [self.channel] * bool(self._outgoing)
            readable, writable, _ = select.select([self.channel], writers, [], _TICK)
            silent = not (readable or writable)
            if silent or time.monotonic() - self._inspected_at > _TICK_WHILE_TALKING:
                self._inspect(silent)
            if readable:
                data = self.channel.recv(_READ_BYTES)
                if not data:
                    raise ConnectionResetError
                self._incoming += data
                self.received_bytes += len(data)
        except (ConnectionError, psutil.NoSuchProcess, psutil.AccessDenied):
            raise self.stop("ended the Python interpreter") from None

    def _inspect(self, silent: bool) -> None:
        self._inspected_at = time.monotonic()
        process = psutil.Process(self._pid)
        with process.oneshot():
            seconds = sum(process.cpu_times()[:2])
            blocked = silent and self._is_blocked(process, seconds)
            threads = process.num_threads()
            # Only Linux enforces a limit on memory by itself.
            is_too_large = (
                sys.platform != "linux" and process.memory_info().rss > self._memory_bytes
            )
        used = max(seconds - self._processor_seconds, _TICK if blocked else 0.0)
        self._processor_seconds = seconds
        self._spent += min(used, self._inspected_at - self._began)
        try:
            self._clock.charge(used)
            if self._inspected_at - self._began > limits.STARVED_SECONDS + 4 * self._limit:
                raise Abandoned("the machine was too busy to run it")
        except Abandoned:
            self._end()
            raise
        if self._spent > self._limit:
            raise self.stop(f"was still running after {self._limit:g} s", timed_out=True)
        if is_too_large:
            raise self.stop("ran out of memory")
        if threads > limits.THREADS:
            raise self.stop("started too many threads")
        if self._scratch.is_over_limit():
            raise self.stop("wrote too many files, or too much to them")

    def _is_blocked(self, process: psutil.Process, seconds: float) -> bool:
        if sys.platform == "linux":
            return process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
        # Elsewhere every process is said to be running. One that could run soon gets a turn.
        if seconds > self._processor_seconds:
            self._ran_at = self._inspected_at
        return self._inspected_at - max(self._ran_at, self._began) > _LONGEST_WAIT_FOR_A_TURN
