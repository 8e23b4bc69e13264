"""A case that only calls `expect` does the same for everyone, so the build notes what it expects.

An answer that gives all of that has passed. Only one that does not needs the case itself to be run.
"""

from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from nncheck.compare import Numbers, as_numbers, tolerance
from nncheck.values.calls import CallResult
from nncheck.values.plain import NotPlain, unpack


class Foreseen(msgspec.Struct, dict=True):
    wanted: list[tuple[Any, float | None]]
    """For each call of the case's batch, the packed numbers and their `within`."""

    @cached_property
    def _flat(self) -> tuple[list[tuple[int, ...]], Numbers, Numbers]:
        pairs = [(unpack(packed), within) for packed, within in self.wanted]
        slack = [np.broadcast_to(tolerance(want, within), want.shape) for want, within in pairs]
        numbers = [want for want, _ in pairs]
        return [each.shape for each in numbers], _joined(numbers), _joined(slack)

    def is_met(self, results: list[CallResult]) -> bool:
        shapes, wanted, slack = self._flat
        try:
            values = [unpack(each.value) for each in results if each.changed_arguments is None]
        except NotPlain:
            return False
        got = list(map(as_numbers, values))
        if [None if each is None else each.shape for each in got] != shapes:
            return False
        with np.errstate(all="ignore"):
            return bool((np.abs(_joined(got) - wanted) <= slack).all())


def _joined(arrays: list[Any]) -> Numbers:
    return np.concatenate(arrays, axis=None)
