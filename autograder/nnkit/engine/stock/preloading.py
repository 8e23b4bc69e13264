"""Which libraries a server imports once, so that the notebooks that use them need not."""

import importlib.util
import re
from collections import Counter
from functools import cache

from nnkit.model.assignment import Bundle
from nnkit.reading.notebooks import Notebook

_SLOW = {
    "altair": "",
    "datascience": "",
    "networkx": "",
    "nltk": "",
    "pandas": "",
    "plotly": "express graph_objects",
    "scipy": "integrate interpolate linalg optimize special stats",
    "seaborn": "",
    "sklearn": "cluster datasets decomposition ensemble linear_model metrics model_selection "
    "neighbors pipeline preprocessing svm tree",
    "statsmodels": "api formula.api",
    "sympy": "",
}
"""With the parts that are usually wanted."""
_IMPORT = re.compile(r"(?m)^(?:from +(\w+)|import +(.+))")
_WORTH_A_SERVER = 3
_MOST_SERVERS = 3
Libraries = frozenset[str]


class Preloading:
    """Importing a library can change things, so a notebook gets only those that it imports itself."""

    def __init__(self, bundle: Bundle) -> None:
        self._of_modules = {
            name.removesuffix(".py"): _imports(
                "\n".join(
                    file.read_text(errors="replace")
                    for file in [bundle.files / name, *(bundle.files / name).rglob("*.py")]
                    if file.suffix == ".py"
                )
            )
            for name in bundle.manifest.support_files
        }
        self._wishes: Counter[Libraries] = Counter()
        self._started: list[Libraries] = []

    def choose(self, notebook: Notebook) -> Libraries:
        names = _imports("\n".join(cell.source for cell in notebook.cells))
        names = names.union(*(self._of_modules.get(name, ()) for name in names))
        wish = frozenset(filter(_is_installed, names & _SLOW.keys()))
        self._wishes[wish] += 1
        fitting = [each for each in self._started if each <= wish]
        is_common = self._wishes[wish] >= _WORTH_A_SERVER or not fitting
        if wish not in fitting and is_common and len(self._started) < _MOST_SERVERS:
            self._started.append(wish)
            return wish
        return max(fitting, key=len, default=frozenset())


def modules_of(libraries: Libraries) -> list[str]:
    parts = (f"{name}.{part}" for name in sorted(libraries) for part in _SLOW[name].split())
    return [*sorted(libraries), *parts]


def _imports(code: str) -> set[str]:
    listed = (each for found in _IMPORT.findall(code) for each in "".join(found).split(","))
    return {re.split(r"\W", each.strip())[0] for each in listed}


@cache
def _is_installed(name: str) -> bool:
    return importlib.util.find_spec(name) is not None
