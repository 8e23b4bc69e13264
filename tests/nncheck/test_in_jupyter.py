"""The handouts in a student's hands, with no kit installed."""

import contextlib
import json
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from browser import expect, jupyterlab, kernel_settings, needs_chromium, python_without_the_kit
from helpers import (
    ASSIGNMENTS,
    ROOT,
    WRONG_DENSE,
    WRONG_SIGMOID,
    manifest,
    position,
    with_cell,
    worked,
    write,
)
from jupyter_samples import RIGHT_IN_JUPYTER
from nnkit.authoring.mock_student import fill, solutions


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return python_without_the_kit(tmp_path_factory.mktemp("student"))


@pytest.fixture
def kernel(python, tmp_path, monkeypatch):
    """Opens a notebook in a folder, and gives a function that runs cells and returns their text."""
    for key, value in kernel_settings(tmp_path / "jupyter", python).items():
        monkeypatch.setenv(key, value)
    monkeypatch.setenv("PIP_NO_INDEX", "1")

    with contextlib.ExitStack() as stack:

        def open_in(folder):
            client = NotebookClient(nbformat.v4.new_notebook(), kernel_name="python3", timeout=90)
            stack.enter_context(client.setup_kernel(cwd=str(folder)))

            def run(*sources):
                outputs = []
                for source in sources:
                    client.nb.cells = [nbformat.v4.new_code_cell(source)]
                    outputs += client.execute_cell(client.nb.cells[0], 0).outputs
                return "\n".join(
                    "[figure]"
                    if "image/png" in data
                    else data.get("text/html") or output.get("text", "")
                    for output in outputs
                    for data in [output.get("data", {})]
                )

            return run

        yield open_in


def code(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]


def unpack_handout(name, tmp_path):
    return shutil.copytree(ROOT / "assignments" / name, tmp_path / name)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_handout_runs_untouched_and_then_worked(kernel, tmp_path, name):
    folder = unpack_handout(name, tmp_path)
    run, questions = kernel(folder), len(manifest(name).questions)
    shown = run(*code(json.loads((folder / f"{name}.ipynb").read_bytes())))
    assert shown.count("not there yet") == questions and "This figure needs your" in shown
    assert "would lose points" in shown and "cannot be drawn" not in shown

    write(folder / f"{name}.ipynb", worked(name))
    shown = run(*code(worked(name)))
    assert shown.count("Hidden cases remain") == questions and "This figure" not in shown
    assert shown.count("[figure]") >= 4 and "Ready to hand in" in shown


def test_checks_and_the_hand_in_tell_the_truth(kernel, tmp_path):
    folder = unpack_handout("hw01", tmp_path)
    run = kernel(folder)
    run(*code(worked())[:-1])
    write(folder / ".~hw01.ipynb", worked())
    assert "your latest work is not saved" in run("hand_in(grader)")

    lacking = with_cell(worked(), "import pandas\nwhile False: pass")
    lacking["cells"][position(lacking, "def sigmoid")]["source"] += (
        "\nfrom scipy.special import expit as sigmoid"
    )
    write(folder / "mine (1).ipynb", lacking)
    shown = run("from scipy.special import expit as sigmoid", "hand_in(grader)")
    assert "An answer uses <code>scipy</code>" in shown and "lacks <code>pandas</code>" in shown
    assert "<code>mine (1).ipynb</code>" in shown

    assert "if a&lt;b:" in run(
        "def predict(a, b=0.5):\n    if a<b: pass\n    return [1]", 'grader.check("q5_predict")'
    )
    assert "Get <code>sigmoid</code> (q1_sigmoid) right first" in run(
        WRONG_SIGMOID, 'grader.check("q3_dense")'
    )


@pytest.mark.parametrize("shares_notebook", [True, False])
def test_the_colab_notebook_sets_itself_up_in_an_empty_folder(
    kernel, grade, tmp_path, shares_notebook
):
    notebook = fill((ROOT / "dist/hw03/hw03-colab.ipynb").read_bytes(), solutions(manifest("hw03")))
    (tmp_path / "content").mkdir()
    run = kernel(tmp_path / "content")
    reply = {"ipynb": notebook} if shares_notebook else None
    run(
        "import sys, types\ncolab = sys.modules['google.colab'] = types.ModuleType('google.colab')\n"
        "sys.modules.setdefault('google', types.ModuleType('google'))\n"
        f"colab._message = types.SimpleNamespace(blocking_request=lambda *a, **k: {reply!r})"
    )
    shown = run(*code(notebook))
    assert (
        "Ready to hand in" in shown and "Download .ipynb" in shown and shown.count("[figure]") == 4
    )
    result = grade(notebook, assignment="hw03")
    assert (result.total, result.notes) == (100, [])


@needs_chromium
def test_in_jupyterlab_from_a_wrong_answer_to_a_grade(python, grade, tmp_path):
    folder = unpack_handout("hw01", tmp_path)
    with jupyterlab(folder / "hw01.ipynb", tmp_path / "jupyter", python) as lab:
        expect(lab.run_all()).to_contain_text("would lose points")
        for name, answer in (solutions(manifest()) | {"dense": WRONG_DENSE}).items():
            lab.run(f"def {name}(", typing=answer)
        expect(lab.run('check("q3_dense")')).to_contain_text("the bias is added after g")
        lab.run("def dense(", typing=solutions(manifest())["dense"])
        expect(lab.run('check("q3_dense")')).to_contain_text("Hidden cases remain")
        expect(lab.run("show.network(").locator("img")).to_be_visible()
        lab.rename("my work.ipynb")
        verdict = lab.run("hand_in(grader)")
        for phrase in ("Ready to hand in", "Saved just now", "my work.ipynb"):
            expect(verdict).to_contain_text(phrase)
    assert grade((folder / "my work.ipynb").read_bytes()).total == 100


def test_a_check_warns_of_deprecated_code_and_witnesses_it(kernel, grade, tmp_path):
    run = kernel(unpack_handout("hw01", tmp_path))
    answer = "import warnings\ndef sigmoid(z):\n    warnings.warn('going', DeprecationWarning)\n    return 1 / (1 + np.exp(-z))"
    shown = run(code(worked())[0], answer, 'grader.check("q1_sigmoid")')
    assert "uses something deprecated" in shown and "warnings.warn(" in shown

    notebook = worked(sigmoid=WRONG_SIGMOID)
    data = {"text/plain": "q1_sigmoid results: All test cases passed!", "text/html": shown}
    notebook["cells"][position(notebook, 'check("q1')]["outputs"] = [{"data": data}]
    reason = grade(notebook).review_reason
    assert reason.count("with Python 3.") == 2 and "not what was checked" in reason


def test_a_real_kernel_and_the_grader_agree(python, grade, tmp_path, monkeypatch):
    """Each answer is run, checked and saved as its student would. One kernel serves them all."""
    for key, value in kernel_settings(tmp_path / "jupyter", python).items():
        monkeypatch.setenv(key, value)
    wrong = [
        {
            "theta_not": "import matplotlib.pyplot as plt\ntheta_not = np.array([plt.plot([9, 18])[0].get_ydata()])"
        },
        {"theta_not": "import scipy\ntheta_not = np.ones((1, 2))\nscipy.linalg.norm(theta_not)"},
        {"xor_net": "xor_net = xnor_net"},
    ]
    client = NotebookClient(nbformat.v4.new_notebook(), kernel_name="python3", allow_errors=True)
    outcomes = []
    with client.setup_kernel(cwd=str(unpack_handout("hw02", tmp_path))):
        for answers in [each for each in RIGHT_IN_JUPYTER if "sigmoid" not in each] + wrong:
            client.nb = nbformat.reads(json.dumps(worked("hw02", **answers)), 4)
            for index, cell in enumerate(client.nb.cells):
                if "otter_ignore" not in cell.metadata.get("tags", []):
                    client.execute_cell(cell, index)
            saved = nbformat.writes(client.nb)
            result = grade(saved.encode(), assignment="hw02")
            at_home = [f"{each.name} results: All test" in saved for each in result.questions]
            # At home there are no aids, so a wrong answer also fails those that use it.
            for each, passed in zip(result.questions, at_home, strict=True):
                assert each.full_marks == passed or (each.full_marks and each.aided_by), answers
            outcomes.append(result.total)
    # A check that failed on the same code settles what the lack of SciPy would have left open.
    assert grade(worked("hw02", **wrong[1]), assignment="hw02").total is None
    assert None not in outcomes and outcomes.count(100) == len(outcomes) - len(wrong)
