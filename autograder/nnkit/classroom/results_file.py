"""results.jsonl: a line for each result, in the form that docs/outputs.md describes."""

from typing import Literal

import msgspec

from nnkit.model.results import Lateness, Result, Review


class _Line(msgspec.Struct, kw_only=True):
    """The documented fields that a `Result` does not store."""

    format: Literal[1] = 1
    status: str
    late: str = ""


def encode(results: list[Result]) -> bytes:
    lines = []
    for result in results:
        line = _Line(status=result.status, late=result.lateness.stated if result.lateness else "")
        lines.append(msgspec.structs.asdict(line) | msgspec.structs.asdict(result))
        del lines[-1]["copies"]
    return msgspec.json.Encoder().encode_lines(lines)


def decode(data: bytes) -> list[Result]:
    results = msgspec.json.Decoder(Result).decode_lines(data)
    return list(map(_filled_in, results, msgspec.json.Decoder(_Line).decode_lines(data)))


def _filled_in(result: Result, line: _Line) -> Result:
    """The first release wrote a review and lateness only as text."""
    if result.total is None and not result.reviews:
        result = msgspec.structs.replace(
            result, reviews=[Review("unrecorded", line.status.partition(": ")[2])]
        )
    if line.late and not result.lateness:
        result = msgspec.structs.replace(result, lateness=Lateness(line.late))
    return result
