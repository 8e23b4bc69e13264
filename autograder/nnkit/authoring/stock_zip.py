"""An autograder.zip that stock Otter made, as a bundle to grade with."""

import contextlib
import hashlib
import json
import re
import zipfile
from pathlib import Path
from typing import Any

import msgspec
import platformdirs
import yaml

from nncheck.guide import GUIDE_FILE, Guide, guide_json
from nnkit.authoring import requirements, stock_settings
from nnkit.authoring.course import kit_fingerprint
from nnkit.authoring.folders import replace_files
from nnkit.authoring.packing import Files, below
from nnkit.model.assignment import MANIFEST, Manifest, Question
from nnkit.model.errors import KitError, Problems
from nnkit.reading.files import is_clutter

_GUIDE = f"files/nncheck/{GUIDE_FILE}"


def read_autograder(path: Path) -> Files:
    """It may also be one of the kit's own."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [n for n in archive.namelist() if not n.endswith("/") and not is_clutter(n)]
            files = {name: archive.read(name) for name in names if ".." not in name.split("/")}
    except zipfile.BadZipFile:
        raise KitError(f"{path} is not a zip, or is damaged.") from None
    # Unpacking and zipping again puts everything in a folder.
    scripts = sorted((name for name in files if Path(name).name == "run_autograder"), key=len)
    if not scripts or scripts[0].count("/") > 1:
        raise KitError(
            f"{path} is not an Otter autograder: it has no run_autograder. Name the assignment "
            "first, and then the submissions."
        )
    root = scripts[0].removesuffix("run_autograder")
    files = {
        n.removeprefix(root): data
        for n, data in files.items()
        if n.startswith(root) and n[0] != "/"
    }
    if MANIFEST in files and "files/nnkit/__init__.py" in files:
        return files | _migrated_guide(files)
    tests = {
        name: data for name, data in files.items() if re.fullmatch(r"tests/(?!__)[^/]+\.py", name)
    }
    support = {
        n.removeprefix("files/"): data for n, data in files.items() if n.startswith("files/")
    }
    # Importing Otter, to read the tests, takes longer than grading a few notebooks.
    key = hashlib.sha256(path.name.encode() + path.read_bytes() + kit_fingerprint()).hexdigest()
    kept = platformdirs.user_cache_path("nnkit") / "zips" / f"{key}.json"
    manifest = kept.read_bytes() if kept.is_file() else _describe(path, files, tests, support)
    with contextlib.suppress(OSError):
        replace_files(kept.parent, {kept.name: manifest})
    # With this, a new kit grades the record afresh.
    return tests | below("files", support) | with_guide(manifest) | {"kit": kit_fingerprint()}


def _migrated_guide(files: Files) -> Files:
    """The first release had another word for fakes, and only its manifest listed the handout's cells."""
    guide, manifest = json.loads(files[_GUIDE]), json.loads(files[MANIFEST])
    if "stood_in" in guide:
        guide["faked"] = guide.pop("stood_in")
        guide |= {
            "given_cells": manifest["given_cells"],
            "demonstrations": manifest["ignored_cells"],
            "questions": {},
        }
    return {_GUIDE: json.dumps({"methods": {}} | guide).encode()}


def with_guide(manifest: bytes) -> Files:
    guide = guide_json(Guide(importable=["numpy"], faked=["google", "otter"]))
    return {MANIFEST: manifest, _GUIDE: guide}


def stock_manifest(
    name: str,
    questions: list[Question],
    settings: dict[str, Any],
    support: Files,
    imports: set[str],
    **more: Any,
) -> Manifest:
    return Manifest(
        name=name,
        questions=questions,
        support_files=sorted({path.partition("/")[0] for path in support}),
        stock=stock_settings.stock_of(settings),
        scale=stock_settings.scale_of(settings, questions),
        notices=stock_settings.notices(settings, imports),
        title=more.pop("title", name),
        **more,
    )


def imports_in(files: Files) -> set[str]:
    """What its modules cannot do without."""
    text = "\n".join(
        data.decode(errors="replace") for n, data in files.items() if n.endswith(".py")
    )
    own = {name.partition("/")[0].removesuffix(".py") for name in files}
    return set(re.findall(r"(?m)^(?:import|from) +(\w+)", text)) - own


def _describe(path: Path, files: Files, tests: Files, support: Files) -> bytes:
    from nnkit.authoring import stock_tests

    try:
        settings = dict(json.loads(files.get("otter_config.json", b"{}")))
        declared, of_conda = _declared(files)
    except (ValueError, TypeError, AttributeError, yaml.YAMLError) as error:
        raise KitError(f"{path} has a damaged otter_config.json or environment.yml.") from error
    if refused := list(stock_settings.refusals(settings)):
        raise Problems(refused)
    imports = stock_tests.imported_by(tests)
    needed = declared + requirements.providing(imports | imports_in(support) | of_conda, declared)
    requirements.require_installed(needed)
    questions = stock_tests.read_questions(tests, support)
    if not any(each.points for each in questions):
        raise KitError(f"{path} has no test that is worth any points.")
    stem = re.sub(r"-?autograder(_\d{4}_[\dT_]+)?( \(\d+\))?$", "", path.stem)
    name = settings.get("assignment_name") or stem or "assignment"
    return msgspec.json.encode(
        stock_manifest(name, questions, settings, support, imports, requirements=needed)
    )


def _declared(files: Files) -> tuple[list[str], set[str]]:
    """For pip, and the names of conda's packages, which need not be Python's at all."""
    listed = (yaml.safe_load(files.get("environment.yml", b"")) or {}).get("dependencies", [])
    lines = files.get("requirements.txt", b"").decode("utf-8-sig").splitlines()
    lines += [line for each in listed if isinstance(each, dict) for line in each.get("pip") or ()]
    of_conda = {requirements.project_name(each) for each in listed if isinstance(each, str)}
    return requirements.stated(lines), {
        each.replace("scikit-learn", "sklearn") for each in of_conda
    }
