"""ReLU's slope at 0, for which there is more than one right answer."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nncheck import Answer
from nnlesson.curves import Array


def is_between(slope: Callable[[Array], Any], z: Array) -> Array:
    return np.asarray(1.0 * (np.abs(np.asarray(slope(z), dtype=float) - 0.5) <= 0.5))


def expect_a_slope_at_zero(env: Any, name: str) -> None:
    fault = "should give 0 or 1 where z is exactly 0. A formula that divides by z gives nan there."
    answer = Answer(env, name, through=is_between)
    answer.judge(np.array([0.0, 2.0]), by=lambda fine: "" if np.all(fine) else fault)
