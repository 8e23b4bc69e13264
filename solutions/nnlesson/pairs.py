"""Whether two layers can be used at once, as they are in a network."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nncheck import Answer
from nnlesson.curves import Array


def side_by_side(Dense: Callable[..., Any], W: Array, b: Array, g: Any, slope: Any) -> Any:
    """How far a layer's slopes change, when another is at work beside it."""
    A_in, dA = np.linspace(-1, 2, 2 * len(W)).reshape(2, -1), np.ones((2, len(b)))
    found = []
    for is_alone in (True, False):
        layer = Dense(W.copy(), b.copy(), g, slope)
        layer.forward(A_in.copy())
        if not is_alone:
            Dense(-W, -b, g, slope).forward(3 * A_in)
        found.append(np.append(layer.backward(dA.copy()), layer.dW))
    return np.abs(found[0] - found[1]).max()


def expect_separate(env: Any, name: str, W: Array, b: Array) -> None:
    fault = (
        "made two layers, and one's `forward` changed what the other remembered. Store things on "
        "`self`. The class, and the notebook's own variables, are shared by every layer."
    )
    Answer(env, name, through=side_by_side).judge(
        W, b, np.sin, np.cos, by=lambda gap: "" if gap < 1e-9 else fault
    )
