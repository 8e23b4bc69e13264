"""The packages that an assignment needs, and whether this machine has them."""

import importlib.util
import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from nnkit.model.errors import KitError

# A course lists these for Otter's own sake.
_OF_OTTER = re.compile(
    r"otter-grader|jupyter.*|notebook|nb.*|ipy(kernel|lab)|pip|python|setuptools|wheel|playwright|"
    r"pyppeteer|gspread|google-(api|auth).*|docker|rpy2"
)
_PROJECTS = {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
    **{
        name: name
        for name in "altair datascience geopandas networkx nltk pandas plotly polars pytest scipy "
        "seaborn statsmodels sympy tensorflow torch xgboost".split()
    },
}
"""For a module that is not installed. Any other may be one that students write."""


def project_name(requirement: str) -> str:
    name = canonicalize_name(re.split(r"[^\w.-]", requirement.strip())[0])
    return _PROJECTS.get(name, name)


def stated(lines: Iterable[str]) -> list[str]:
    """Without comments, and without what only Otter needs."""
    bare = (re.sub(r"(^|\s)#.*", "", str(line)).strip() for line in lines)
    return [each for each in bare if each and not _OF_OTTER.fullmatch(project_name(each))]


def providing(modules: Iterable[str], beside: list[str]) -> list[str]:
    """The projects that have these modules, unless they are `beside` already."""
    projects = (
        _PROJECTS.get(name) or next(iter(_distributions().get(name, ())), "")
        for name in sorted(set(modules) - sys.stdlib_module_names)
    )
    listed = {*map(project_name, beside), "nn-assignment-kit"}
    return [each for each in dict.fromkeys(stated(projects)) if project_name(each) not in listed]


def modules_of(requirement: str) -> set[str]:
    return {
        name
        for name, providers in _distributions().items()
        if project_name(requirement) in map(project_name, providers)
        if name.isidentifier() and not name.startswith("_")
    }


def require_installed(requirements: list[str]) -> list[str]:
    """Gives a notice for each that is there, but not as it was asked for."""
    missing = [project_name(each.name) for each in _parsed(requirements) if not _version(each)]
    if missing := list(dict.fromkeys(missing)):
        command = shlex.join([sys.executable, "-m", "pip", "install", *missing])
        raise KitError(f"The assignment requires {', '.join(missing)}. To install that: {command}")
    differing = [
        f"{each} (here {_version(each)})"
        for each in _parsed(requirements)
        if not each.specifier.contains(_version(each), prereleases=True)
    ]
    unread = [each for each in requirements if not _is_plain(each)]
    return [
        f"{opening}: {', '.join(found)}."
        for opening, found in [
            ("The assignment asks for other versions than are installed", differing),
            ("These requirements could not be checked", unread),
        ]
        if found
    ]


def _is_plain(line: str) -> bool:
    try:
        return bool(Requirement(line))
    except InvalidRequirement:
        return False


def _parsed(lines: list[str]) -> Iterator[Requirement]:
    found = map(Requirement, filter(_is_plain, lines))
    return (each for each in found if not each.marker or each.marker.evaluate())


def _version(requirement: Requirement) -> str:
    name = project_name(requirement.name)
    if found := next(iter(metadata.distributions(name=name)), None):
        return found.version
    # Another project may supply the same module, as opencv-python-headless does.
    modules = [module for module, project in _PROJECTS.items() if project == name]
    return "0" if any(map(importlib.util.find_spec, modules)) else ""


@cache
def _distributions() -> dict[str, list[str]]:
    if sys.version_info >= (3, 11):
        from importlib.metadata import packages_distributions
    else:
        # Python's own misses any that has no top_level.txt, such as pandas.
        from importlib_metadata import packages_distributions
    return dict(packages_distributions())
