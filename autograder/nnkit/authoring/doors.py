"""The scripts that Otter and Gradescope expect at the zip's root, and the engine that they run."""

from importlib import metadata

from nnkit.authoring.course import KIT, NNCHECK
from nnkit.authoring.packing import Files, below, read_folder
from nnkit.authoring.requirements import project_name
from nnkit.model.assignment import Manifest

_ENGINE_NEEDS = (
    "ipython",
    "ipywidgets",
    "landlockpy",
    "matplotlib",
    "msgspec",
    "numpy",
    "psutil",
    "seccompy",
    "tzdata",
)
_WHAT_GRADES = ("__init__.py", "model/", "reading/", "sandbox/", "engine/", "otter_doors/")
_NOT_IN_THE_ZIP = ("engine/pool.py", "otter_doors/scripts/")


def scripts(manifest: Manifest) -> Files:
    kit_needs = metadata.requires("nn-assignment-kit") or []
    needs = [each.partition(";")[0] for each in kit_needs if project_name(each) in _ENGINE_NEEDS]
    # Otter depends on pandas, so its courses seldom list it.
    needs += ["pandas"] * (
        bool(manifest.stock) and "pandas" not in map(project_name, manifest.requirements)
    )
    listed = "".join(f"{line}\n" for line in [*needs, *manifest.requirements])
    return read_folder(KIT / "otter_doors" / "scripts") | {"requirements.txt": listed.encode()}


def front_doors(manifest: Manifest) -> Files:
    engine = {
        name: data
        for name, data in read_folder(KIT).items()
        if name.startswith(_WHAT_GRADES) and not name.startswith(_NOT_IN_THE_ZIP)
    }
    return (
        scripts(manifest)
        | below("files/nnkit", engine)
        | below("files/nncheck", read_folder(NNCHECK))
    )
