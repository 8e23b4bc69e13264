"""Classes of filled-in handouts to time. No two notebooks are the same."""

import json
import random
from pathlib import Path
from typing import Any

from nnkit.authoring.mock_student import code_cell, fill, solutions
from nnkit.catalogue import Variant
from nnkit.model.assignment import Manifest

_PLOT = """import matplotlib.pyplot as plt
xs = np.linspace(-{n}, {n}, 400)
figure, axes = plt.subplots(1, 2, figsize=(9, 3))
axes[0].plot(xs, np.tanh(xs))
axes[1].hist(np.random.normal(size=1000), bins=30)
plt.show()"""


def write_class(
    folder: Path,
    size: int,
    manifest: Manifest,
    handout: bytes,
    variants: list[Variant],
    *,
    plotting: bool = False,
    endless: bool = False,
    bare: bool = False,
) -> None:
    """Every third notebook has a mistake. With `plotting`, 10% plot. With `endless`, 2% loop for
    ever, half of those in a scratch cell and half inside an answer. A `bare` one has no saved
    figures and no checks."""
    rng = random.Random(size)
    folder.mkdir(parents=True)
    right = solutions(manifest)
    functions = [name for name, code in right.items() if code.startswith("def ")]
    for n in range(size):
        chosen = [variant for variant in variants if variant.right and rng.random() < 0.3]
        if n % 3 == 0:
            chosen.append(rng.choice([variant for variant in variants if not variant.right]))
        answers = dict(right)
        for variant in chosen:
            answers = variant.among(answers)
        if endless and n % 100 == 1:
            name = rng.choice(functions)
            answers[name] = f"def {name}(*args):\n    while True:\n        pass"
        notebook = fill(handout, {name: f"{code}\n# try {n}" for name, code in answers.items()})
        scratch = [f"trial = np.arange({n + 1}) * 0.5\nprint(trial.sum())"]
        scratch += [_PLOT.format(n=n)] * (plotting and n % 10 == 5)
        scratch += ["while True:\n    pass"] * (endless and n % 100 == 2)
        for source in scratch:
            notebook["cells"].insert(rng.randrange(4, len(notebook["cells"])), code_cell(source))
        if bare:
            notebook["cells"] = [
                c for c in notebook["cells"] if "grader.check" not in str(c["source"])
            ]
        else:
            _add_saved_figures(notebook, rng)
        (folder / f"student{n:05}.ipynb").write_text(json.dumps(notebook, indent=1))


def _add_saved_figures(notebook: dict[str, Any], rng: random.Random) -> None:
    """A notebook that has been run carries about 25 kB for each figure."""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and "".join(cell["source"]).startswith("show."):
            picture = {"image/png": rng.randbytes(12_000).hex()}
            cell["outputs"] = [{"output_type": "display_data", "metadata": {}, "data": picture}]
