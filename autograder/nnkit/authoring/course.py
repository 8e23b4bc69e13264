"""A course on disk: `solutions/NAME/NAME.ipynb` masters, and packages beside `solutions`."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from nnkit.model.errors import KitError
from nnkit.reading.files import is_clutter

KIT = Path(__file__).parents[1]
NNCHECK = KIT.parent / "nncheck"


@dataclass(frozen=True)
class Course:
    root: Path
    is_packaged: bool = False
    """Whether this is the copy that came with the kit, which is never written to."""

    @cached_property
    def _masters(self) -> dict[str, Path]:
        """A folder's only notebook need not have its name, and one with no files needs no folder."""
        found = {}
        for path in sorted((self.root / "solutions").glob("[!.]*")):
            notebooks = (
                list(path.glob("[!.]*.ipynb"))
                if path.is_dir()
                else [path] * (path.suffix == ".ipynb")
            )
            named = [each for each in notebooks if each.stem == path.name]
            masters = named or [
                each for each in notebooks if b"# BEGIN QUESTION" in each.read_bytes()
            ]
            if len(masters) == 1:
                found[path.name.removesuffix(".ipynb")] = masters[0]
        return found

    @property
    def assignments(self) -> list[str]:
        return sorted(self._masters)

    def choose(self, names: tuple[str, ...]) -> list[str]:
        """The named assignments, or all of them."""
        known = self.assignments
        for name in names:
            if name not in known:
                raise KitError(
                    f"There is no assignment {name!r}. The course has {', '.join(known)}."
                )
        return list(dict.fromkeys(names)) or known

    def master(self, name: str) -> Path:
        return self._masters[name]

    def catalogue(self, name: str) -> Path | None:
        places = [self.root / "solutions" / name / "mistakes.py"]
        places += [package / "mistakes" / f"{name}.py" for package in self.private_packages]
        return next(filter(Path.is_file, places), None)

    @property
    def private_packages(self) -> list[Path]:
        return sorted(marker.parent for marker in self.root.glob("*/__init__.py"))

    def fingerprint(self, name: str, sources: list[str]) -> str:
        """Changes whenever this assignment's build could. `sources` are what it takes from elsewhere."""
        master = self.master(name)
        own = [
            master.parent if master.parent.name == name else master,
            *filter(None, [self.catalogue(name)]),
        ]
        packages = " ".join(each.name for each in self.private_packages).encode()
        return (
            kit_fingerprint() + _digest([*own, *(self.root / each for each in sources)], packages)
        ).hex()

    def copy_to(self, folder: Path) -> None:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise KitError(f"{folder} is not an empty folder.")
        for part in [self.root / "solutions", *self.private_packages]:
            for name, path in files_below(part):
                target = folder / part.name / name
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)


@cache
def kit_fingerprint() -> bytes:
    return _digest([KIT, NNCHECK])


def _digest(paths: list[Path], start: bytes = b"") -> bytes:
    digest = hashlib.sha256(start)
    for top in paths:
        for name, path in [(top.name, top)] if top.is_file() else files_below(top):
            # A catalogue of mistakes concerns only its own assignment.
            if not name.startswith("mistakes/"):
                digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.digest()[:16]


def files_below(folder: Path) -> Iterator[tuple[str, Path]]:
    found = []
    for parent, folders, names in os.walk(folder):
        at = Path(parent).relative_to(folder)
        folders[:] = [
            each for each in folders if not is_clutter(each) and at / each != Path("packaged")
        ]
        found += [at / each for each in names if not is_clutter(each)]
    # Windows would sort paths without regard to case.
    ordered = sorted(found, key=lambda each: each.parts)
    return ((each.as_posix(), folder / each) for each in ordered if (folder / each).is_file())


def packaged_course() -> Course:
    installed = KIT / "packaged"
    return Course(installed if installed.is_dir() else KIT.parent.parent, is_packaged=True)


def find_course(folder: Path | None) -> Course:
    """The course in `folder`; else the one around the working folder; else the kit's own."""
    if folder is not None:
        course = Course(folder.resolve())
        if not course.assignments:
            raise KitError(f"{folder} is not a course: it has no solutions/NAME/NAME.ipynb.")
        return course
    around = (Course(each) for each in (Path.cwd(), *Path.cwd().parents))
    return next((course for course in around if course.assignments), None) or packaged_course()
