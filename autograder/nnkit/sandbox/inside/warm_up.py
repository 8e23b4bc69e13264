"""What Python and its libraries set up on first use would otherwise be redone in every child."""

import contextlib
import importlib
import importlib.util
import io
import socket
import sys
from dataclasses import replace

import numpy as np

from nncheck.guide import AnswerGuide, Guide
from nncheck.running.dependence import Dependence
from nncheck.running.kernels import ShellKernel
from nncheck.running.statements import magic_translator, split_all
from nncheck.values import plain
from nnkit.model.cell import Cell
from nnkit.sandbox import wire
from nnkit.sandbox.inside import fakes
from nnkit.sandbox.inside.responder import Responder

_NOTEBOOK = """%%time
%magic
!command
import numpy as np
table = np.eye(2)
def f(a):
    b = np.exp(-a @ a - a.max(axis=1, keepdims=True)) / (1 + np.dot(a, a).sum()) * 2.0
    return np.concatenate([b >= 0.5, b]).astype(int)
def g(a):
    return a.T
print(table.sum())
f(None)
grader.check("q")
f
"""
# Only a package that has been imported by now can be read once the wall is up.
_OF_JUPYTER = ["contourpy", "ipywidgets", "kiwisolver", "matplotlib_inline", "pylab"]


def magics_without_a_shell() -> None:
    """IPython's `__init__` would load all the rest of it, for every fork to copy."""
    if "IPython" not in sys.modules and (package := importlib.util.find_spec("IPython")):
        sys.modules["IPython"] = importlib.util.module_from_spec(package)
        magic_translator()
        del sys.modules["IPython"]


def responder(guide: Guide, rounds: int) -> None:
    """This also imports what would be out of reach behind the wall."""
    Dependence(split_all(enumerate([*guide.given_cells, *guide.demonstrations])))
    arguments = plain.pack(([np.eye(2)], {}))
    triangle = np.tri(2)
    mendable = AnswerGuide(
        "q", probes=[plain.pack(([triangle], {}))], outputs=[plain.pack(triangle)]
    )
    guide = replace(guide, answers=guide.answers | {"g": mendable})
    requests: list[wire.Request] = [
        wire.Load([Cell(1, _NOTEBOOK)], ["f"], {}, [], [], None),
        wire.Batch([wire.Call("f", arguments)] * 3),
        wire.Trace("q", ["f"]),
        wire.Use("lookup", plain.pack((("f",), {}))),
        wire.AskHint("f", arguments),
        wire.AskHint("g", None),
    ]
    ours, theirs = socket.socketpair()
    with ours, theirs, contextlib.redirect_stdout(None), contextlib.redirect_stderr(None):
        main = sys.modules["__main__"]
        for request in requests * rounds:
            if isinstance(request, wire.Load):
                warmed = Responder(guide, None)
                warmed.channel = ours
            theirs.sendall(wire.frame(request))
            warmed.handle(warmed.receive())
            theirs.recv(2**20)
        sys.modules["__main__"] = main
    fakes.listeners.clear()


def libraries() -> None:
    if pandas := sys.modules.get("pandas"):
        frame = pandas.read_csv(io.StringIO("a,b,c\n1,x,2.5\n2,y,\n"))
        frame.merge(frame.groupby("b")[["c"]].mean().reset_index()).sort_values("a").describe()
        plain.pack([frame, str(frame)])
        if "matplotlib.pyplot" in sys.modules:
            frame.plot.bar("b")
            sys.modules["matplotlib.pyplot"].close("all")


def shell(folder: str) -> ShellKernel:
    for name in _OF_JUPYTER:
        importlib.import_module(name)
    from matplotlib import pyplot

    figure, axes = pyplot.subplots()
    axes.plot([0, 1])
    figure.savefig(io.BytesIO())
    pyplot.close(figure)
    return ShellKernel(folder)
