"""What a notebook may read. Packages are allowed one by one: site-packages may hold the answers."""

import os
import sys
import sysconfig
import zoneinfo
from pathlib import Path

_NOT_STANDARD = {"site-packages", "dist-packages", "test", "idlelib", "ensurepip", "turtledemo"}
UNUSED = ("tests", "*.opt-?.pyc", "*.a", "*.pyi")
"""Within a package, what no notebook needs."""
_OF_THE_KIT = {"nnkit", "nncheck", "nnref", "nnlesson"}


def standard_and(packages: set[str]) -> list[Path]:
    standard = Path(os.__file__).parent
    paths = {
        path
        for path in standard.iterdir()
        if path.name not in _NOT_STANDARD and not path.name.startswith("config-")
    }
    paths |= {Path(entry) for entry in sys.path if entry.endswith("lib-dynload")}
    for name in packages - {"__main__"}:
        paths.update(map(Path, getattr(sys.modules.get(name), "__path__", [])))
        if file := getattr(sys.modules.get(name), "__file__", None):
            path = Path(file).parent if Path(file).stem == "__init__" else Path(file)
            paths.add(path)
            # Wheels keep their libraries beside the package. NumPy has loaded its own already.
            if name != "numpy":
                paths.add(path.with_suffix(".libs"))
    paths.update(map(Path, zoneinfo.TZPATH))
    return [path for path in paths if path.exists()]


def site_folders() -> list[Path]:
    folders = (Path(each) for each in sys.path if each.endswith(("site-packages", "dist-packages")))
    return [each for each in dict.fromkeys(folders) if each.is_dir()]


def all_installed(private: list[str]) -> list[Path]:
    """Every package but the kit and the course's own, and the system's libraries and fonts."""
    withheld = {*_OF_THE_KIT, *(Path(each).stem for each in private), "__pycache__"}
    paths = [p for folder in site_folders() for p in folder.iterdir() if p.stem not in withheld]
    system = [
        "/usr/lib64",
        f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}",
        f"{sys.base_prefix}/lib",
    ]
    paths += [path for folder in system for path in Path(folder).glob("*.so*")]
    return [
        path
        for path in [*paths, Path("/etc/ld.so.cache"), Path("/usr/share/fonts")]
        if path.exists()
    ]
