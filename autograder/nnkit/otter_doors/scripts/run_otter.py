"""Grades ../submission with the engine that this zip carries, and writes ../results."""

import sys
from pathlib import Path

if __name__ == "__main__":
    source = Path(__file__).resolve().parent
    sys.path.insert(0, str(source / "files"))

    from nnkit.otter_doors.entry import main

    main(source.parent)
