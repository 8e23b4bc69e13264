"""The messages that cross the wall: length-prefixed MessagePack, checked against these types."""

import struct
from typing import Annotated, Any, Literal

import msgspec

from nncheck.values.calls import CallResult, Raised
from nnkit.model import limits
from nnkit.model.cell import Cell
from nnkit.model.protection import WallChoice

HEADER = struct.Struct("!I")
Text = Annotated[str, msgspec.Meta(max_length=limits.TEXT_CHARACTERS)]


class Garbled(Exception):
    """The other side sent something that is not a message."""


class Message(msgspec.Struct, tag=True, array_like=True, frozen=True):
    pass


class Load(Message, frozen=True):
    cells: list[Cell]
    answers: list[str]
    aid_functions: list[str]
    aid_values: dict[str, Any]
    skip: list[int]
    until: int | None
    needed_only: bool


class Get(Message, frozen=True):
    name: str


class AskRemarks(Message, frozen=True):
    name: str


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

    position: int
    cell: int
    opening: Text


class Loaded(Message, frozen=True):
    notes: Annotated[list[Text], msgspec.Meta(max_length=limits.NOTES)]
    disturbed_checks: dict[str, list[int]]
    """Per question, the positions of its checks after which something may have changed."""
    cut_off: list[str]
    """The answers that may depend on a skipped statement."""
    untouched: list[str]
    """The answers that are blank, and that none of the student's own cells defines."""
    lacking: dict[str, Text]
    """For an answer, the package whose absence failed a statement that it may depend on."""
    untraced_import: Text


class Found(Message, frozen=True):
    kind: Literal["missing", "blank", "function", "value"]
    value: Any
    code: Annotated[str, msgspec.Meta(max_length=limits.SHOWN_CODE_CHARACTERS)]
    error: Raised | None


class Remarks(Message, frozen=True):
    remarks: Annotated[list[Text], msgspec.Meta(max_length=limits.NOTES)]


class OutOfMemory(Message, frozen=True):
    pass


Request = Load | Get | AskRemarks | Call | Batch | Returned
Reply = Running | Loaded | Found | Remarks | Returned | BatchReturned | Call | OutOfMemory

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
    faked: list[str]
    support_modules: list[str]
    public_paths: list[str]
    wall: WallChoice


class ServerReady(msgspec.Struct, frozen=True):
    protection: str | None
    """None if a wall is required and there is none."""
