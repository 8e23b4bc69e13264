"""Finding the work in whatever was handed in."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from nnkit.model import limits
from nnkit.model.assignment import Manifest
from nnkit.model.errors import NeedsReview, NoWork, OverLimit
from nnkit.reading.files import CHECKPOINTS, SubmittedFile, Unpacked, printable, unpack_all
from nnkit.reading.notebooks import Notebook, read_notebook

_NEVER_THE_WORK = {"tests", "nncheck", "otter", "numpy", "site-packages", "bin"}
_UNRUNNABLE = (
    ".pdf",
    ".html",
    ".htm",
    ".doc",
    ".docx",
    ".png",
    ".jpg",
    ".rar",
    ".7z",
    ".tar",
    ".gz",
)


@dataclass(frozen=True)
class Work:
    copies: list[Notebook]
    """Each with different code."""
    spares: list[Notebook]
    """Checkpoints and helper scripts, which matter only if no copy has been worked on."""
    unreadable: list[NeedsReview]
    """Why other files that were meant to be notebooks could not be read."""
    unrunnable: list[str]
    """Documents and archives, where the work might be if it is nowhere else."""
    files: list[Unpacked]
    """All that was handed in, but for what goes by the name of the grader's own files."""
    has_written_answers: bool
    """Whether copies that differ only in their text are different work."""

    def beside(self, notebook: Notebook) -> dict[str, bytes]:
        """The files in and below the notebook's folder, by their paths from it."""
        own = next(file for file in self.files if file.name == notebook.name)
        folder, found, size = PurePosixPath(own.place).parent, {}, 0
        near = [
            f for f in self.files if f is not own and PurePosixPath(f.place).is_relative_to(folder)
        ]
        for file in sorted(near, key=lambda file: file.size)[: limits.SIDE_FILES]:
            if (size := size + file.size) <= limits.SIDE_BYTES:
                with contextlib.suppress(NeedsReview):
                    found[str(PurePosixPath(file.place).relative_to(folder))] = file.read()
        return found


def is_document(name: str) -> bool:
    return name.lower().endswith(_UNRUNNABLE)


def may_hold_work(name: str) -> bool:
    path = PurePosixPath(name.lower())
    return ".ipynb" in path.name or path.suffix in ("", ".py", ".json", ".txt", ".md")


def find_work(files: list[SubmittedFile], manifest: Manifest) -> Work:
    withheld = {*_NEVER_THE_WORK, *manifest.private_packages}
    not_work = {*withheld, *manifest.support_files}
    found: dict[tuple[str, ...], Notebook] = {}
    unreadable: list[NeedsReview] = []
    unrunnable: list[str] = []
    set_aside: list[str] = []
    theirs: list[Unpacked] = []

    def is_in(folders: set[str], name: str) -> bool:
        path = PurePosixPath(name)
        return ".ipynb" not in path.name.lower() and not folders.isdisjoint(
            [*path.parts, path.stem]
        )

    for file, data in unpack_all(
        files, lambda name: may_hold_work(name) and not is_in(not_work, name)
    ):
        name = file.name
        if data is not None or not is_in(withheld, name):
            theirs.append(file)
        if is_document(name) and not is_in(not_work, name):
            unrunnable.append(name)
        if data is None:
            continue
        try:
            notebook = read_notebook(name, data)
        except NeedsReview as problem:
            if ".ipynb" in name.lower() and CHECKPOINTS not in name:
                unreadable.append(problem)
            else:
                set_aside.append(str(problem))
            continue
        cells = notebook.cells + notebook.text_cells * bool(manifest.written)
        code = tuple(cell.source.strip() for cell in cells)
        if objection := _not_this_assignment(notebook, manifest):
            set_aside.insert(0, f"{name} {objection}")
        elif code not in found or _is_spare(found[code]):
            found[code] = notebook
        if len(found) > limits.COPIES:
            raise OverLimit(
                f"it holds over {limits.COPIES} different notebooks; if it is a whole class, "
                "grade the folder that has one file or folder per student"
            )
    if not found:
        if unreadable:
            raise unreadable[0]
        names = printable(", ".join(file.name for file in files), 300) or "it"
        raise NoWork(next(iter(set_aside), f"there is no notebook in {names}"))
    copies = [each for each in found.values() if not _is_spare(each)]
    return Work(
        copies,
        list(filter(_is_spare, found.values())),
        unreadable,
        unrunnable,
        theirs,
        bool(manifest.written),
    )


def _is_spare(notebook: Notebook) -> bool:
    return notebook.is_plain_script or CHECKPOINTS in notebook.name


def _not_this_assignment(notebook: Notebook, manifest: Manifest) -> str | None:
    code = "\n".join(cell.source for cell in notebook.cells)
    words = set(re.findall(r"\w+", code))

    def share(answers: list[str]) -> float:
        return len(words.intersection(answers)) / max(len(answers), 1)

    own = share(manifest.answers)
    if own > 0.5:
        return None
    for other, answers in manifest.other_assignments.items():
        if share(answers) > max(own, 0.5):
            return f"looks like {other}, not {manifest.name}"
    name = manifest.stock.assignment_name if manifest.stock else manifest.name
    if name and notebook.assignment not in (None, name):
        return f"is for {printable(str(notebook.assignment), 40)}, not {manifest.name}"
    defines_any = not set(re.findall(r"(?m)^(?:def +|(?=\w+ *=[^=]))(\w+)", code)).isdisjoint(
        manifest.answers
    )
    checked = set(re.findall(r"""\.check\(["']([\w.-]+)""", code)) if manifest.stock else set()
    defines_any |= any(each.name in checked for each in manifest.questions)
    if defines_any or notebook.assignment or words.intersection(manifest.private_packages):
        return None
    return f"holds none of {manifest.name}'s answers"
