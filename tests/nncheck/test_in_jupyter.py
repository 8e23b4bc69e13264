"""The handouts in a student's hands, with no kit installed."""

import contextlib
import json
import shutil
import time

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
from nnkit.authoring.mock_student import fill, solutions, write_in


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
            client = NotebookClient(
                nbformat.v4.new_notebook(), kernel_name="python3", timeout=90, allow_errors=True
            )
            stack.enter_context(client.setup_kernel(cwd=str(folder)))

            def run(*sources):
                outputs = []
                for source in sources:
                    client.nb.cells = [nbformat.v4.new_code_cell(source)]
                    outputs += client.execute_cell(client.nb.cells[0], 0).outputs
                assert all(
                    each.output_type != "error" or "Syntax" in each.ename for each in outputs
                )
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
    assert "100 of 100 points are at risk" in shown and "cannot be drawn" not in shown

    notebook = worked(name)
    for written in manifest(name).marking.values():
        write_in(notebook, written, written.model)
    write(folder / f"{name}.ipynb", notebook)
    shown = run(*code(worked(name)))
    assert shown.count("points rest on hidden cases") == questions and "This figure" not in shown
    assert shown.count("[figure]") >= 4 and "Ready to hand in" in shown
    if name == "hw04":
        right = "(reader[1].forward(reader[0].forward(unseen)).argmax(axis=1) == labels).mean()"
        assert float(run(f"print({right})")) >= 0.93
        wrong = solutions(manifest(name))["Dense"].replace("dZ.sum", "dZ.mean")
        assert "needs `Dense` to pass" in run(wrong, "show.xor(train, [], steps=6, rate=2)")


def test_a_check_names_the_real_cause(kernel, tmp_path):
    folder = unpack_handout("hw01", tmp_path)
    run, check = kernel(folder), 'grader.check("q1_sigmoid")'
    setup, _, stub = code(json.loads((folder / "hw01.ipynb").read_bytes()))[:3]
    right = solutions(manifest())["sigmoid"]
    assert "has not been run since the kernel started" in run(setup, check)
    assert "not attempted yet" in run(stub, check)
    write(folder / "hw01.ipynb", notebook := worked())
    assert "but not run its cell since" in run(check)
    notebook["cells"][position(notebook, "def sigmoid")]["cell_type"] = "markdown"
    write(folder / "hw01.ipynb", notebook)
    assert "has become text, so it never runs" in run(check)
    assert "there is a <code>sigmiod</code>" in run(right.replace("sigmoid", "sigmiod"), check)
    assert "did not run: SyntaxError" in run(right.replace("(z):", "(z)"), check)
    assert "no-break space" in run(right.replace("    return", "\xa0   return"), check)

    assert "run its cell first" not in run(WRONG_SIGMOID, check)
    assert "run its cell first" in run(check)
    assert "Get <code>sigmoid</code> (q1_sigmoid) right first" in run(
        solutions(manifest())["dense"], 'grader.check("q3_dense")'
    )
    assert "9 of its 15 points rest on hidden cases" in run(right, check)
    shown = run(
        "def predict(a, b=0.5):\n    if a<b: pass\n    return [1]", 'grader.check("q5_predict")'
    )
    assert "if a&lt;b:" in shown
    looping = "def dense(a_in, W, b):\n    out = []\n    for w, c in zip(W.T, b):\n        out.append(sigmoid(a_in @ w + c))\n        return out"
    assert "<code>return</code> is inside the loop" in run(looping, 'grader.check("q3_dense")')

    endless = "def sigmoid(z):\n    while True: pass"
    shown = run(endless, check, "show.sigmoid_curve(sigmoid)")
    assert (
        "still running after 1 s" in shown
        and "to pass its check" in shown
        and "Traceback" not in shown
    )


def test_the_hand_in_cell_foretells_the_grade(kernel, grade, tmp_path):
    folder = unpack_handout("hw01", tmp_path)
    run = kernel(folder)
    # VS Code says which file is open, so there is no wait for an editor to save.
    run(*code(worked())[:-1], f"__vsc_ipynb_file__ = {str(folder / 'hw01.ipynb')!r}")
    assert "your latest work may not be saved" in run("hand_in(grader)")

    def hand_in(notebook):
        write(folder / "hw01.ipynb", notebook)
        return run("hand_in(grader)")

    no_imports = worked()
    del no_imports["cells"][position(no_imports, "import otter")]
    assert "Ready to hand in" in hand_in(
        with_cell(no_imports, "while True: pass", after="def dense")
    )
    for sigmoid in (WRONG_SIGMOID, "def sigmoid(z):\n    while True: pass"):
        shown = hand_in(notebook := worked(sigmoid=sigmoid))
        assert shown.count("✗") == 1 and shown.count("cannot be checked until") == 3
        assert f"{100 - grade(notebook).total:g} of 100 points are at risk" in shown
    assert "Ready to hand in" in hand_in(
        worked(**next(each for each in RIGHT_IN_JUPYTER if "%pylab" in each.get("sigmoid", "")))
    )
    write(folder / "mine.py", "g = abs")
    for package, line in {
        "scipy": "from scipy.special import expit as sigmoid",
        "mine": "from mine import g as sigmoid",
    }.items():
        assert f"needs <code>{package}</code>, which the grader lacks" in hand_in(
            worked(sigmoid=line)
        )

    shutil.copy(folder / "hw01.ipynb", folder / "copy.ipynb")
    shown = run("del __vsc_ipynb_file__", "hand_in(grader)")
    assert (
        "Which file is this notebook?" in shown and "copy.ipynb" in shown and "hw01.ipynb" in shown
    )


def test_a_figure_never_contradicts_its_check(kernel, tmp_path):
    run = kernel(unpack_handout("hw02", tmp_path))
    cells = [
        cell
        for cell in code(worked("hw02"))
        if not cell.startswith(("show.", "hand_in", "grader."))
    ]
    gates = next(cell for cell in code(worked("hw02")) if cell.startswith("show.gates"))
    shown = run(*cells, "theta_or = theta_or / 20", gates)
    assert shown.index("does not pass its check") < shown.index("[figure]")
    shown = run("def add_bias(a):\n    return np.append(a, 1)", gates)
    assert "to pass its check" in shown and "[figure]" not in shown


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
    write(folder / "mine.ipynb", with_cell(worked(dense=WRONG_DENSE), "import time; time.sleep(1)"))
    with jupyterlab(folder / "hw01.ipynb", tmp_path / "jupyter", python) as lab:
        lab.open("mine.ipynb")

        def look_at_the_original():
            lab.page.get_by_role("tab", name="hw01.ipynb").click()
            deadline = time.monotonic() + 90
            while b"data-hand-in" not in (folder / "mine.ipynb").read_bytes():
                assert time.monotonic() < deadline
                lab.page.wait_for_timeout(200)
            lab.page.get_by_role("tab", name="mine.ipynb").click()

        verdict = lab.run_all(meanwhile=look_at_the_original)
        expect(verdict).to_contain_text("30 of 100 points are at risk")
        expect(verdict).to_contain_text("site: mine.ipynb")
        expect(lab.run('check("q3_dense")')).to_contain_text("the bias is added after g")
        shutil.copy(folder / "mine.ipynb", folder / "mine-Copy1.ipynb")
        lab.run("def dense(", typing=solutions(manifest())["dense"])
        expect(lab.run('check("q3_dense")')).to_contain_text("rest on hidden cases")
        expect(lab.run("show.network(").locator("img")).to_be_visible()
        lab.rename("my work.ipynb")
        verdict = lab.run("hand_in(grader)")
        for phrase in ("Ready to hand in", "Saved just now", "site: my work.ipynb"):
            expect(verdict).to_contain_text(phrase)
    assert grade((folder / "my work.ipynb").read_bytes()).total == 100


@needs_chromium
def test_in_notebook_7_beside_a_duplicate(python, grade, tmp_path):
    folder = unpack_handout("hw01", tmp_path)
    write(folder / "hw01.ipynb", worked(predict=None))
    with jupyterlab(folder / "hw01.ipynb", tmp_path / "jupyter", python, app="notebook") as lab:
        expect(lab.run_all()).to_contain_text("15 of 100 points are at risk")
        shutil.copy(folder / "hw01.ipynb", folder / "hw01-Copy1.ipynb")
        lab.run("def predict(", typing=solutions(manifest())["predict"])
        verdict = lab.run("hand_in(grader)")
        for phrase in ("Ready to hand in", "Saved just now", "site: hw01.ipynb"):
            expect(verdict).to_contain_text(phrase)
    assert grade((folder / "hw01.ipynb").read_bytes()).total == 100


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
