"""A notebook's names, files and modules, as an Otter test expects to find them."""

import builtins
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nncheck.running.cases import TEST
from nnkit.engine import libraries
from nnkit.engine.notebook_run import NotebookRun
from nnkit.engine.proxy import Proxy
from nnkit.model.assignment import Bundle


class Scope(dict[str, Any]):
    """It holds what the test itself has assigned, and fetches the rest when it is first used."""

    def __init__(self, run: NotebookRun, proxy: Proxy, bundle: Bundle, answers: list[str]) -> None:
        self._run, self._proxy, self._bundle, self._answers = run, proxy, bundle, answers
        self._fetched: dict[str, tuple[int, Any]] = {}
        self.asked: list[str] = []
        self.built_in = libraries.BUILT_IN | {
            "__import__": self._import,
            "eval": self._evaluate,
            "exec": self._execute,
            "open": self._open,
            # A test may patch these while it runs.
            "input": lambda *given: builtins.input(*given),
            "print": lambda *given, **options: builtins.print(*given, **options),
        }
        super().__init__(__builtins__=self.built_in, __name__=TEST)

    def __missing__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        # Whatever the notebook's code has done since may have changed it.
        if self._fetched.get(name, (None,))[0] != self._run.actions:
            value = libraries.own_version(name, self._proxy.use("lookup", name), self._answers)
            self._fetched[name] = self._run.actions, value
        return self._fetched[name][1]

    def __contains__(self, name: object) -> bool:
        if super().__contains__(name) or not isinstance(name, str):
            return super().__contains__(name)
        if name not in self.asked:
            self.asked.append(name)
        return name in self._run.names(self._proxy)

    def get(self, name: str, default: Any = None, /) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def keys(self) -> Any:
        return dict.fromkeys([*self._run.names(self._proxy), *super().keys()]).keys()

    def __iter__(self) -> Iterator[str]:
        return iter(list(self.keys()))

    def items(self) -> Any:
        return ((name, self[name]) for name in self)

    def values(self) -> Any:
        return (self[name] for name in self)

    def _import(
        self, name: str, importer: Any = None, local: Any = None, parts: Any = (), level: int = 0
    ) -> Any:
        # Compiled code that needs a module passes a list, and an `import` statement never does.
        whole = f"{name}.{parts[0]}" if parts else name
        if type(parts) is list or libraries.is_the_graders(whole) or self._is_a_helper(name):
            return __import__(name, None, None, parts, level)
        return self._proxy.use("import", name, list(parts or ()))

    def _is_a_helper(self, module: str) -> bool:
        """One of the assignment's own. If it has classes, their instances belong in the notebook."""
        top, path = module.partition(".")[0], self._bundle.files / module.replace(".", "/")
        files = [each for each in [path.with_suffix(".py"), *path.rglob("*.py")] if each.is_file()]
        is_private = not {top, f"{top}.py"}.isdisjoint(self._bundle.manifest.private_packages)
        has_classes = any(re.search(rb"(?m)^class ", each.read_bytes()) for each in files)
        return bool(files) and (is_private or not has_classes)

    def _evaluate(self, source: Any, *namespaces: Any) -> Any:
        """The text may be the student's."""
        given = [each for each in namespaces if each] or [self, sys._getframe(1).f_locals]
        words = re.findall(r"\w+", source)
        own = {
            k: v
            for each in given
            for k, v in dict.items(each)
            if k in words and k != "__builtins__"
        }
        return self._proxy.use("eval", source, own)

    def _execute(self, *arguments: Any) -> None:
        self._run.doubt("calls `exec`")
        raise TypeError("exec is not available to a test")

    def _open(self, file: Any, mode: str = "r", *positional: Any, **keywords: Any) -> Any:
        if type(file) is str and mode in ("r", "rb", "rt"):
            path = Path(self._bundle.files, file).resolve()
            if path.is_relative_to(self._bundle.files.resolve()) and path.is_file():
                return open(path, mode, *positional, **keywords)
        return self._proxy.use("open", file, mode, *positional, **keywords)
