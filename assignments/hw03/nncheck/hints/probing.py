"""Trying an answer on the public inputs."""

import contextlib
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from nncheck.compare import Numbers, as_numbers
from nncheck.values.invocation import call_and_part, invocation_of, piece_of
from nncheck.values.plain import pack, unpack

Outputs = list[Numbers | None]


def numbers_in(packed: Iterable[Any]) -> Outputs:
    return [as_numbers(unpack(output)) for output in packed]


def probe(answer: Any, probes: Iterable[Any]) -> Iterator[Numbers | None]:
    """Its output for each packed invocation, or None where it gives no numbers."""
    last = whole = None
    for each in probes:
        (call, part), output = call_and_part(each), None
        with contextlib.suppress(Exception, SystemExit), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # The pieces of one result follow each other, and share a call.
            if not part or call != last:
                last, whole = call if part else None, None
                whole = invocation_of(each).whole(answer)
            output = as_numbers(unpack(pack(piece_of(whole, part))))
        yield output
