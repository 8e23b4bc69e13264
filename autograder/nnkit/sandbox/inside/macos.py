"""Seatbelt, the sandbox of macOS. A process can enter only one, so each child enters its own."""

import ctypes
import json
import os
from collections.abc import Callable
from pathlib import Path

# What the loader, the C library and Accelerate read. None of it is the user's.
_OF_THE_SYSTEM = ["/usr/lib", "/usr/share", "/System/Library", "/System/Volumes/Preboot/Cryptexes"]
_DEVICES = ["/dev/null", "/dev/random", "/dev/urandom"]
# Not `kern.` as a whole: `kern.procargs2` would give any of the user's processes' environments.
_SETTINGS = """(sysctl-name-prefix "hw." "machdep.cpu." "kern.os")
    (sysctl-name "kern.hostname" "kern.usrstack64" "kern.version")"""


def profile(scratch: Path, readable: list[Path], listed: list[Path]) -> str:
    """Whatever it does not name is denied: the network, other processes and the system's services."""
    roots = [*readable, *map(Path, _OF_THE_SYSTEM), scratch]
    folders = [Path(os.__file__).parent, *listed]
    return f"""(version 1)
(deny default)
(allow file-read-metadata)
(allow sysctl-read {_SETTINGS})
(allow signal (target self))
(allow file-read* file-map-executable {_paths("subpath", roots)})
(allow file-read* {_paths("literal", [*folders, *map(Path, _DEVICES)])})
(allow file-write-data (literal "/dev/null"))
(allow file-write-create file-write-data file-write-unlink {_paths("subpath", [scratch])})
"""


def seatbelt(scratch: Path, readable: list[Path], listed: list[Path]) -> Callable[[], None]:
    text = os.fsencode(profile(scratch, readable, listed))
    enter = ctypes.CDLL(None).sandbox_init
    enter.argtypes = [ctypes.c_char_p, ctypes.c_uint64, ctypes.POINTER(ctypes.c_char_p)]

    def confine() -> None:
        # With no flags, the first argument is a profile's text and not its name.
        if enter(text, 0, ctypes.byref(error := ctypes.c_char_p())):
            raise OSError((error.value or b"").decode(errors="replace"))

    return confine


def _paths(kind: str, paths: list[Path]) -> str:
    """Seatbelt sees real paths, and the temporary folder is behind a link."""
    real = dict.fromkeys(str(each.resolve()) for each in paths)
    return " ".join(f"({kind} {json.dumps(each, ensure_ascii=False)})" for each in real)
