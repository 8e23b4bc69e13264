"""What executes a statement: plain Python for speed, or a real IPython shell for fidelity."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, Protocol

from nncheck.values.departures import Departure


class Kernel(Protocol):
    namespace: dict[str, Any]
    faithful: bool

    def execute_unparsed(self, text: str) -> None: ...

    def show(self, value: object) -> None:
        """The value of a cell's last line."""

    def end_cell(self) -> None:
        return None


class PlainKernel(Kernel):
    """Magics do nothing here, and nothing is shown."""

    faithful = False

    def __init__(self, depart: Callable[[Departure], None]) -> None:
        """It takes over this process's `__main__`."""

        class Magics:
            def __init__(self) -> None:
                depart(Departure("imitation"))

            def __getattr__(self, name: str) -> Callable[..., None]:
                return lambda *args, **kwargs: None

        sys.modules["__main__"] = notebook = ModuleType("__main__")
        self.namespace, self._depart = vars(notebook), depart
        self.namespace["get_ipython"] = Magics

    def execute_unparsed(self, text: str) -> None:
        raise SyntaxError

    def show(self, value: object) -> None:
        if type(value).__module__ == "__main__":
            self._depart(Departure("imitation"))


class ShellKernel(Kernel):
    """Figures are drawn but never shown. Shell commands are not run: what one would have fetched
    or installed is found missing when it is used."""

    faithful = True

    def __init__(self, folder: str) -> None:
        """`folder` is for IPython's settings. The shell takes over this process's `__main__`."""
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        class Shell(InteractiveShell):
            def enable_gui(self, gui: str | None = None) -> None:
                pass

            def enable_matplotlib(self, gui: str | None = None) -> Any:
                return super().enable_matplotlib("agg")  # type: ignore[no-untyped-call]

            def system(self, cmd: str) -> None:
                pass

            def showtraceback(self, *args: Any, **kwargs: Any) -> None:
                """Magics such as %run show an error where a statement would raise it."""
                raise

        config = Config({"HistoryManager": {"enabled": False}})
        self._shell: Any = Shell.instance(config=config, ipython_dir=folder)
        self._shell.builtin_trap.activate()
        # Cells are numbered from 1, and the count is raised before each one runs.
        self._shell.execution_count += 1 - self._shell.displayhook.prompt_count
        self.namespace = self._shell.user_ns
        # IPython's own only guards the terminal, and a test would take it for the student's.
        self.namespace.pop("open", None)
        formatter: Any = self._shell.display_formatter
        # Nobody reads a table or a figure here, but the notebook's own `__repr__` may do anything.
        formatter.format = lambda value, *args, lay_out=formatter.format, **options: (
            lay_out(value, *args, **options) if type(value).__module__ == "__main__" else ({}, {})
        )

    def execute_unparsed(self, text: str) -> None:
        """Such as `run helpers.py`, a magic without its %."""
        exec(self._shell.transform_cell(text), self.namespace)

    def show(self, value: object) -> None:
        self._shell.displayhook(value)

    def end_cell(self) -> None:
        self._shell.execution_count += 1
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
