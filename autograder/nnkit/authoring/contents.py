"""Which files go to students, and which only into the autograder."""

import contextlib
from modulefinder import ModuleFinder
from pathlib import Path

from nncheck.running.statements import split
from nnkit.authoring.assigning import Assigned
from nnkit.authoring.course import NNCHECK, Course
from nnkit.authoring.master import Master
from nnkit.authoring.packing import Files, below, read_folder
from nnkit.model.errors import KitError


def shared_support(course: Course, master: Master, assigned: Assigned) -> Files:
    """nncheck, and the modules in `solutions/` that the handout imports, directly or not.

    Only those: a later assignment's figures may give away an earlier one's answers.
    """
    shared = course.root / "solutions"
    finder = ModuleFinder([str(shared)])
    sources = [cell.source for cell in assigned.handout.cells if cell.cell_type == "code"]
    sources += map(bytes.decode, assigned.public_tests.values())
    script = finder.add_module("__main__")
    for source in sources:
        for statement in split(0, source):
            with contextlib.suppress(SyntaxError):
                finder.scan_code(statement.code, script)
    imported = {name.partition(".")[0] for name in finder.badmodules}
    for package in course.private_packages:
        if package.name in imported:
            raise KitError(
                f"The handout or a public test imports {package.name}, which students must not "
                "have. Use it in hidden tests only."
            )
    paths = [Path(file) for module in finder.modules.values() if (file := vars(module)["__file__"])]
    modules = {path.relative_to(shared).as_posix(): path.read_bytes() for path in paths}
    return modules | (below("nncheck", read_folder(NNCHECK)) if master.is_lesson else {})


def private_files(course: Course, master: Master) -> Files:
    files: Files = {}
    tested = "\n".join(cell for each in master.questions for cell in each.test_cells)
    for package in (p for p in course.private_packages if master.is_lesson or p.name in tested):
        contents = read_folder(package)
        files |= below(
            package.name, {n: d for n, d in contents.items() if not n.startswith("mistakes/")}
        )
    for name in master.config.get("autograder_files") or ():
        path = master.path.parent / name
        files |= below(path.name, read_folder(path)) if path.is_dir() else {name: path.read_bytes()}
    return files
