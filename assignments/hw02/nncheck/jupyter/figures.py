"""Figures that are drawn from a student's answers, and say so when one is missing."""

import functools
import inspect
from collections.abc import Callable
from typing import ParamSpec

import numpy as np

from nncheck.values.calls import describe
from nncheck.values.inspection import is_stub

P = ParamSpec("P")


def figure(draw: Callable[P, None]) -> Callable[P, None]:
    """Name each parameter of `draw` after the answer that it takes."""

    @functools.wraps(draw)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
        from matplotlib import pyplot

        given = inspect.signature(draw).bind(*args, **kwargs).arguments
        if missing := [name for name, value in given.items() if is_stub(value)]:
            print(
                f"This figure needs your {', '.join(missing)}. Answer above, then run this again."
            )
            return
        earlier = set(pyplot.get_fignums())
        try:
            with np.errstate(all="ignore"):
                draw(*args, **kwargs)
        except Exception as error:
            for number in set(pyplot.get_fignums()) - earlier:
                pyplot.close(number)
            print("This figure cannot be drawn from your answers yet. The checks above say why.")
            print(describe(error))
        else:
            pyplot.show()

    return guarded
