"""What Python and its libraries set up on first use would otherwise be redone in every child."""

import importlib
import io

from nncheck.running.driver import Driver
from nncheck.running.kernels import PlainKernel, ShellKernel
from nncheck.running.statements import split_all
from nncheck.values import calls, plain

_NOTEBOOK = """%%time
%magic
!command
import numpy as np
table = np.eye(2)
def f(a):
    b = np.exp(-a @ a - a.max(axis=1, keepdims=True)) / (1 + np.dot(a, a).sum()) * 2.0
    return np.concatenate([b >= 0.5, b]).astype(int)
"""
# Only a package that has been imported by now can be read once the wall is up.
_OF_JUPYTER = ["contourpy", "ipywidgets", "kiwisolver", "matplotlib_inline", "pylab"]


def driver() -> None:
    warmed = Driver(PlainKernel({}, lambda departure: None), split_all([(0, _NOTEBOOK)]), ["f"])
    warmed.run()
    for _ in range(20):
        calls.call(warmed.namespace["f"], plain.pack(([warmed.namespace["table"]], {})))


def shell(folder: str) -> ShellKernel:
    for name in _OF_JUPYTER:
        importlib.import_module(name)
    from matplotlib import pyplot

    figure, axes = pyplot.subplots()
    axes.plot([0, 1])
    figure.savefig(io.BytesIO())
    pyplot.close(figure)
    return ShellKernel(folder)
