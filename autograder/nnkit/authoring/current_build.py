"""Getting an assignment's bundle to grade with, building it first if need be."""

import contextlib
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import msgspec
import platformdirs

from nnkit.authoring.course import Course
from nnkit.model.assignment import MANIFEST, Bundle, Manifest


@contextlib.contextmanager
def current_bundle(course: Course, name: str) -> Iterator[Bundle]:
    """Unpacked in a private folder, so that a later build cannot change it during a run."""
    dist = platformdirs.user_cache_path("nnkit") if course.is_packaged else course.root / "dist"
    # An editable install shares its course with the checkout, which may have been built already.
    candidates = [dist / name / "autograder.zip", course.root / "dist" / name / "autograder.zip"]
    current = next((path for path in candidates if is_current(course, name, path)), None)
    with tempfile.TemporaryDirectory(prefix="nnkit-") as folder:
        if current:
            with zipfile.ZipFile(current) as archive:
                archive.extractall(folder)
        else:
            from nnkit.authoring import build, folders, packing

            built = build.build(course, name)
            packing.write_folder(Path(folder), built.autograder)
            # Keeping the build only saves time, so a read-only course is no obstacle.
            with contextlib.suppress(OSError):
                folders.replace_files(dist / name, built.downloads)
        yield Bundle(Path(folder))


def is_current(course: Course, name: str, autograder: Path) -> bool:
    try:
        with zipfile.ZipFile(autograder) as archive:
            manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
    except (OSError, KeyError, msgspec.DecodeError, zipfile.BadZipFile):
        return False
    return manifest.fingerprint == course.fingerprint(name, manifest.sources)
