"""A pool that turns to a container if no wall proves itself here.

The inputs are sent to it, not mounted: Landlock does not work on Docker Desktop's mounts.
"""

import contextlib
import secrets
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

import msgspec

from nnkit.authoring.course import KIT, NNCHECK
from nnkit.authoring.packing import below, read_folder
from nnkit.container import image
from nnkit.container.inside import JOB, Job, Report, SentFile
from nnkit.engine.pool import Pool, Submissions, available_cores
from nnkit.model.assignment import Bundle
from nnkit.model.errors import KitError, NeedsReview, NoWall
from nnkit.model.protection import WallChoice
from nnkit.model.results import Result
from nnkit.reading.files import SubmittedFile

_START = (
    "import sys, tarfile, warnings; warnings.simplefilter('ignore'); "
    "tarfile.open(fileobj=sys.stdin.buffer, mode='r|').extractall('/sent'); "
    "sys.path.insert(0, '/sent/kit'); from nnkit.container.inside import main; main('/sent')"
)
# Only what the wall for an unprivileged user needs, where the kernel has no Landlock.
_CAPABILITIES = "CHOWN DAC_OVERRIDE FOWNER KILL MKNOD SETGID SETUID SYS_CHROOT".split()
_OPTIONS = [
    *("--rm", "--interactive", "--network=none", "--log-driver=none", "--user=0"),
    *("--security-opt=no-new-privileges", "--cap-drop=ALL", "--env=OPENBLAS_NUM_THREADS=1"),
    *(f"--cap-add={each}" for each in _CAPABILITIES),
]


class PoolOrContainer(Pool):
    def __init__(
        self, bundle: Bundle, wall: WallChoice, jobs: int | None, say: Callable[[str], None]
    ) -> None:
        super().__init__(bundle, wall, jobs or available_cores())
        self._stated_jobs, self._say = jobs, say

    def grade_all(
        self, submissions: Submissions, advance: Callable[[], None] = lambda: None
    ) -> list[Result]:
        try:
            return super().grade_all(submissions, advance)
        except NoWall as lack:
            engine, remedy = image.find_engine()
            if not engine:
                raise KitError(
                    f"Students' code cannot be confined here, so nothing was run: {lack}. {remedy}, and "
                    "run this again. For code that you trust, add --no-sandbox."
                ) from None
            self._say(f"Grading in a container, because {lack}.")
        results = self._in_a_container(engine, submissions, advance)
        prefix = f"{Path(engine).stem.lower()}+"
        return [
            msgspec.structs.replace(each, protection=prefix + each.protection)
            if each.file
            else each
            for each in results
        ]

    def _in_a_container(
        self, engine: str, submissions: Submissions, advance: Callable[[], None]
    ) -> list[Result]:
        tag, name = (
            image.image_for(engine, self.bundle.manifest, self._say),
            f"nnkit-{secrets.token_hex(6)}",
        )
        command = [
            engine,
            "run",
            f"--name={name}",
            *_OPTIONS,
            tag,
            "/opt/nnkit/bin/python",
            "-c",
            _START,
        ]
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
            )
            assert process.stdin and process.stdout
            try:
                with contextlib.suppress(BrokenPipeError):
                    self._send(process.stdin, submissions)
                for line in process.stdout:
                    report = msgspec.json.decode(line, type=Report)
                    if report.error:
                        raise KitError(
                            f"Nothing could be run in the container either: {report.error}"
                        )
                    if report.results is not None:
                        return report.results
                    advance()
            finally:
                subprocess.run([engine, "rm", "--force", name], capture_output=True, check=False)
                with contextlib.suppress(OSError):
                    process.stdin.close()
                process.wait()
            log.seek(0)
            raise KitError(
                f"The container stopped before it had finished. {image.last_words(log.read())}"
            )

    def _send(self, pipe: IO[bytes], submissions: Submissions) -> None:
        """The pipe stays open, and the container ends if it closes."""
        folders = {"kit/nnkit": KIT, "kit/nncheck": NNCHECK, "bundle": self.bundle.folder}
        with tarfile.open(fileobj=pipe, mode="w|") as archive:
            for place, folder in folders.items():
                for name, data in below(place, read_folder(folder)).items():
                    image.add(archive, name, data)
            sent = [
                [_sent(archive, each, f"work/{n}-{m}") for m, each in enumerate(files)]
                for n, files in enumerate(submissions)
            ]
            image.add(archive, JOB, msgspec.json.encode(Job(sent, self._stated_jobs)))
        pipe.flush()


def _sent(archive: tarfile.TarFile, file: SubmittedFile, copy: str) -> SentFile:
    try:
        image.add(archive, copy, file.read())
    except NeedsReview as doubt:
        return SentFile(file.name, file.own_name, copy, doubt.review)
    return SentFile(file.name, file.own_name, copy)
