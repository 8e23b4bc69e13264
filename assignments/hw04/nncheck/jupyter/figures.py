"""Figures that are drawn from a student's answers, and say so when one is missing or wrong."""

import contextlib
import functools
import inspect
import io
import sys
from collections.abc import Callable
from typing import Any, ParamSpec

import numpy as np

from nncheck.guide import handout_guide
from nncheck.running.cases import public_failure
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
        for name, question in _failing(given):
            # Wrong weights are worth looking at. A wrong function would draw something untrue.
            if name not in given or callable(given[name]):
                print(
                    f"This figure needs `{name}` to pass its check, {question}. Fix that, then run this again."
                )
                return
            print(f"{question} does not pass its check yet. This shows what you have so far.")
        earlier = set(pyplot.get_fignums())
        try:
            with np.errstate(all="ignore"):
                draw(*args, **kwargs)
        except Exception as error:
            for number in set(pyplot.get_fignums()) - earlier:
                pyplot.close(number)
            print("This figure cannot be drawn from these arguments.")
            print(describe(error))
        else:
            pyplot.show()

    return guarded


def _failing(given: dict[str, Any]) -> list[tuple[str, str]]:
    """A name and its question for each failing check, functions first. Something else passed under
    an answer's name is the student's own experiment."""
    namespace, guide = vars(sys.modules["__main__"]), handout_guide()
    passed = guide.tried_together([n for n, value in given.items() if value is namespace.get(n)])
    used = {each.question: n for n, each in guide.answers.items() if n in passed}
    with contextlib.redirect_stdout(io.StringIO()):
        failing = [
            (name, question)
            for question, name in used.items()
            if public_failure(question, namespace)
        ]
    return sorted(failing, key=lambda each: not callable(namespace.get(each[0])))
