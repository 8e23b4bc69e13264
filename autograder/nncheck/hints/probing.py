"""Trying an answer on the public inputs."""

import contextlib
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from nncheck.compare import Numbers, as_numbers
from nncheck.values.invocation import invocation_of
from nncheck.values.plain import pack, unpack

Outputs = list[Numbers | None]


def numbers_in(packed: Iterable[Any]) -> Outputs:
    return [as_numbers(unpack(output)) for output in packed]


def probe(answer: Any, probes: Iterable[Any]) -> Iterator[Numbers | None]:
    """Its output for each packed invocation, or None where it gives no numbers."""
    last = whole = None
    for each in probes:
        invocation, output = invocation_of(each), None
        with contextlib.suppress(Exception, SystemExit), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # The pieces of one result follow each other, and share a call.
            call = invocation._replace(part=()).packed() if invocation.part else None
            if call is None or call != last:
                last, whole = call, None
                whole = invocation.whole(answer)
            output = as_numbers(unpack(pack(invocation.piece_of(whole))))
        yield output
