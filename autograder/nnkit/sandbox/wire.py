"""The messages that cross the wall: length-prefixed MessagePack, checked against these types."""

import struct
from typing import Annotated, Any, Literal

import msgspec

from nncheck.running.statements import Position
from nncheck.values.calls import CallResult, Raised
from nncheck.values.departures import Departure
from nnkit.model import limits
from nnkit.model.cell import Cell
from nnkit.model.protection import WallChoice

HEADER = struct.Struct("!I")
Text = Annotated[str, msgspec.Meta(max_length=limits.TEXT_CHARACTERS)]
Code = Annotated[str, msgspec.Meta(max_length=limits.SHOWN_CODE_CHARACTERS)]


class Garbled(Exception):
    """The other side sent something that is not a message."""


class Message(msgspec.Struct, tag=True, array_like=True, frozen=True):
    pass


class Load(Message, frozen=True):
    cells: list[Cell]
    answers: list[str]
    aid_functions: list[str]
    aid_values: dict[str, Any]
    skip: list[Position]
    slow: list[Position]
    """Skipped too, unless they can reach an answer."""
    until: Position | None


class Get(Message, frozen=True):
    name: str


class AskHint(Message, frozen=True):
    name: str
    arguments: Any


class Trace(Message, frozen=True):
    question: str
    answers: list[str]


class Call(Message, frozen=True):
    """From the grader to an answer, or from the notebook to an aid."""

    name: str
    arguments: Any
    count_lines: bool = False


class Returned(Message, frozen=True):
    result: CallResult


class Batch(Message, frozen=True):
    calls: list[Call]


class BatchReturned(Message, frozen=True):
    results: list[CallResult]
    """For the first few calls, or all of them."""


class Running(Message, frozen=True):
    """Sent before each statement, so that a hang or a crash can be laid at its door."""

    position: Position | None
    """None after the last one."""
    cell: int = 0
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


Request = Load | Trace | Get | AskHint | Call | Batch | Returned
Reply = (
    Running
    | Departed
    | Traced
    | Loaded
    | Found
    | Hinted
    | Returned
    | BatchReturned
    | Call
    | OutOfMemory
)

REQUESTS = msgspec.msgpack.Decoder(Request)
_REPLIES = msgspec.msgpack.Decoder(Reply)
_ENCODER = msgspec.msgpack.Encoder()


def frame(message: Message) -> bytes:
    body = _ENCODER.encode(message)
    return HEADER.pack(len(body)) + body


def take_reply(buffer: bytearray) -> Reply | None:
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
        reply: Reply = _REPLIES.decode(body)
    except (msgspec.MsgspecError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise Garbled from error
    return reply


class ServerSettings(msgspec.Struct, frozen=True):
    home: str
    """A private folder. Its `scratch` is the only place that a child can write to."""
    importable: list[str]
    support_modules: list[str]
    public_paths: list[str]
    guide: str
    """Where the public guide is."""
    wall: WallChoice
    faithful: bool


class ServerReady(msgspec.Struct, frozen=True):
    protection: str | None
    """None if a wall is required and there is none."""
