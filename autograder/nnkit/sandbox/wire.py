"""The messages that cross the wall: length-prefixed MessagePack, checked against these types."""

import struct
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

import msgspec

from nncheck.running.statements import Position
from nncheck.values.calls import CallResult, Raised, call
from nncheck.values.departures import Departure
from nncheck.values.kept import Kept, Named
from nnkit.model import limits
from nnkit.model.cell import Cell

HEADER = struct.Struct("!I")
Text = Annotated[str, msgspec.Meta(max_length=limits.TEXT_CHARACTERS)]
Code = Annotated[str, msgspec.Meta(max_length=limits.SHOWN_CODE_CHARACTERS)]
_ARITHMETIC = "add and floordiv lshift matmul mod mul or pow rshift sub truediv xor"
ABILITIES = {f"__{side}{name}__" for side in ("", "r", "i") for name in _ARITHMETIC.split()} | {
    f"__{name}__"
    for name in "abs bool call complex contains delitem enter exit float getitem index int invert "
    "iter len neg next pos reversed round setitem".split()
}
"""The special methods that a handle can have."""
MINE, YOURS, NAMED = 1, 2, 3
"""Something kept is the sender's, or the receiver's own, or for the receiver to import."""
_BORROWED: dict[str, Callable[..., Any]] = {
    "special": lambda thing, name, /, *positional, **keywords: getattr(type(thing), name)(
        thing, *positional, **keywords
    ),
    "getattr": getattr,
    "setattr": setattr,
}


class Garbled(Exception):
    """The other side sent something that is not a message."""


class Message(msgspec.Struct, tag=True, array_like=True, frozen=True):
    pass


class Load(Message, frozen=True):
    cells: list[Cell]
    answers: list[str]
    aids: dict[str, Any]
    skip: list[Position]
    slow: list[Position]
    """Skipped too, unless it is `patient` and they can reach an answer."""
    until: Position | None
    as_otter: bool = False
    """Whether to wait at each check, and to mend nothing."""
    patient: bool = True


class Prove(Message, frozen=True):
    canary: str = ""
    """Empty if there is no wall, and only what must work is to be tried."""
    port: int = 0


class Proved(Message, frozen=True):
    faults: list[Text]


class Get(Message, frozen=True):
    name: str
    with_value: bool = True


class AskHint(Message, frozen=True):
    subject: str
    arguments: Any


class Trace(Message, frozen=True):
    question: str
    answers: list[str]


class Call(Message, frozen=True):
    name: str
    arguments: Any
    count_lines: bool = False


class Returned(Message, frozen=True):
    result: CallResult


class Borrow(Message, frozen=True):
    """A child's use of something that it was lent. If that is another child's, it is sent on."""

    operation: Text
    kept: Any
    name: Text
    arguments: Any

    def perform(self) -> CallResult:
        return call(partial(_BORROWED[self.operation], self.kept.thing, self.name), self.arguments)


class Use(Message, frozen=True):
    """A test's use of the notebook, or of one of its objects."""

    operation: Text
    arguments: Any


class Used(Message, frozen=True):
    result: CallResult
    printed: str = ""
    error: Any = None
    """The exception itself, kept."""
    original: Any = None
    """The result itself, kept, if the test might change its copy."""
    same_as: int = -1
    """Which argument the result is, if it is one."""


class Check(Message, frozen=True):
    """The notebook has called `grader.check`, and waits for a Resume."""

    question: Text


class Resume(Message, frozen=True):
    pass


class Batch(Message, frozen=True):
    calls: list[Call]


class BatchReturned(Message, frozen=True):
    results: list[CallResult]
    """For the first few calls, or all of them."""


class Running(Message, frozen=True):
    """Sent before each statement, so that a hang or a crash can be laid at its door."""

    position: Position | None
    """None after the last one."""
    opening: Text = ""


class Departed(Message, frozen=True):
    """Sent as it happens, since the child may not live to say so later."""

    departure: Departure


class Found(Message, frozen=True):
    kind: Literal["missing", "blank", "none", "function", "value"]
    value: Any
    code: Code
    error: Raised | None
    lookalike: Text = ""
    related_code: Code = ""
    """The student's own helpers that it uses, or what stands in place of a missing answer."""


class Loaded(Message, frozen=True):
    notes: Annotated[list[Text], msgspec.Meta(max_length=limits.NOTES)]
    found: dict[str, Found]
    """Each answer, without its value."""
    untouched: list[str]
    """The answers that are blank, and that none of the student's own cells defines."""
    unsettled: list[str]
    """The answers that a slow statement can reach."""


class Traced(Message, frozen=True):
    reaching: set[Position]
    """The statements that can have had a hand in the question's answers."""
    checks: list[Position]
    digest: Text


class Hinted(Message, frozen=True):
    text: Annotated[str, msgspec.Meta(max_length=limits.HINT_CHARACTERS)]
    mistake: str | None
    idea: Text


class OutOfMemory(Message, frozen=True):
    pass


Request = Prove | Load | Trace | Get | AskHint | Call | Batch | Returned | Use | Borrow | Resume
Reply = (
    Proved
    | Running
    | Departed
    | Check
    | Traced
    | Loaded
    | Found
    | Hinted
    | Returned
    | BatchReturned
    | Borrow
    | Used
    | OutOfMemory
)


class Kind(msgspec.Struct, array_like=True, frozen=True):
    """One of the child's classes. After the first time, it goes by its number."""

    number: int
    module: Text
    name: Text
    abilities: list[str]
    bases: "list[Kind | int]"


class Lent(msgspec.Struct, array_like=True, frozen=True):
    number: int
    kind: Kind | int
    """Its class, or itself if it is one."""


class Loans:
    """What one side has lent, by number."""

    def __init__(self) -> None:
        self.things: list[Any] = []
        self._numbers: dict[int, int] = {}

    def lend(self, thing: Any) -> int:
        if id(thing) not in self._numbers:
            self._numbers[id(thing)] = len(self.things)
            self.things.append(thing)
        return self._numbers[id(thing)]


def ext(code: int, payload: object) -> msgspec.msgpack.Ext:
    return msgspec.msgpack.Ext(code, msgspec.msgpack.encode(payload))


def _by_name(kept: Kept) -> msgspec.msgpack.Ext:
    return ext(NAMED, kept.name)


STORING = msgspec.msgpack.Encoder(enc_hook=_by_name)
"""For the course's own files, where all that is kept has a name."""


def stored(code: int, payload: memoryview) -> Named:
    return Named(msgspec.msgpack.decode(payload))


def frame(message: Message, encoder: msgspec.msgpack.Encoder = STORING) -> bytes:
    body = encoder.encode(message)
    return HEADER.pack(len(body)) + body


def take_reply(buffer: bytearray, decoder: msgspec.msgpack.Decoder[Reply]) -> Reply | None:
    """Remove the first message from `buffer`, once all of it has arrived."""
    if len(buffer) < HEADER.size:
        return None
    [size] = HEADER.unpack_from(buffer)
    if size > limits.REPLY_BYTES:
        raise Garbled
    end = HEADER.size + size
    if len(buffer) < end:
        return None
    body = buffer[HEADER.size : end]
    del buffer[:end]
    try:
        return decoder.decode(body)
    except Exception as error:  # Mirroring a forged class can fail in many ways.
        raise Garbled from error


class ServerSettings(msgspec.Struct, frozen=True):
    home: str
    """A private folder. Its `scratch` is the only place that a child can write to."""
    importable: list[str]
    support_modules: list[str]
    public_paths: list[str]
    guide: str
    """Where the public guide is."""
    wall: str
    forks: bool
    faithful: bool
    memory_bytes: int
    submission_seconds: float
    has_every_package: bool
    """Whether a notebook may import whatever is installed, and not only `importable`."""
    private_packages: list[str]
