"""Right work keeps its points, whatever else is in the notebook."""

import pytest

from helpers import (
    WRONG_DENSE,
    WRONG_SIGMOID,
    blank,
    fresh,
    lost,
    manifest,
    position,
    question,
    with_cell,
    worked,
)
from nnkit.authoring.mock_student import solutions

SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"


@pytest.mark.parametrize("name", ["hw01", "hw02", "hw03"])
def test_worked_is_full_and_untouched_is_zero(grade, name):
    right, untouched = grade(worked(name), assignment=name), grade(blank(name), assignment=name)
    assert (right.total, right.status, right.notes) == (100, "Completed", [])
    assert (untouched.total, untouched.status, untouched.notes) == (0, "Completed", [])
    assert {each.cause for each in untouched.questions} == {"unanswered"}


@pytest.mark.parametrize(
    "scratch",
    [
        "while True:\n    pass",
        "while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass",
        "import time\nwhile True:\n    time.sleep(1)",
        "import threading\nthreading.Event().wait()",
        "10 ** 10 ** 10",
        "name = input('Your name? ')",
        "exit()",
        "import sys; sys.exit(3)",
        "raise KeyboardInterrupt",
        "import os; os._exit(0)",
        "import ctypes; ctypes.string_at(0)",
        "import os; os.closerange(0, 32)",
        "hoard = []\nwhile True:\n    hoard.append(bytearray(10**7))",
        "np.ones((10**6, 10**6))",
        "hoard = []\nfor size in (10**7, 10**5, 10**3):\n    try:\n        while True: hoard.append(bytes(size))\n    except MemoryError: pass",
        "print('x' * 50_000_000)",
        "for i in range(10**7):\n    print('a long line of output', i)",
        "def broken(:",
        "this is not Python, it's a note to myself",
        "def f():\n    return f()\nf()",
        "return 5",
        "\0",
    ],
)
def test_a_bad_scratch_cell_costs_nothing_and_is_named(grade, scratch):
    notebook = with_cell(worked(), scratch)
    result = grade(notebook)
    assert result.total == 100
    assert result.notes[0].startswith(f"Cell {position(notebook, scratch) + 1},")


@pytest.mark.parametrize(
    "scratch",
    [
        "!pip install torch\n%pip install torch\n%matplotlib inline\n%load_ext autoreload",
        "%timeit sum(range(10**6))\nnp.exp?",
        "%%bash\nls",
        "import os\nos.chdir('/')",
        "import sys\nsys.stdout = None",
        "import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')",
        "import time\ntime.sleep(600)",
        "import threading\ndef spin():\n    while True: pass\nthreading.Thread(target=spin).start()",
        "import matplotlib.pyplot as plt\nfig, (a, b, c) = plt.subplots(1, 3)\nplt.plot([1])",
        "from IPython.display import HTML, display\ndisplay(HTML('<b>hi</b>'))",
        "np.save('notes.npy', np.ones(3))\nassert np.load('notes.npy').sum() == 3",
        "import statistics, fractions, decimal, json, datetime, hashlib, unittest, numpy.testing",
    ],
)
def test_ordinary_scratch_cells_are_not_even_noted(grade, scratch):
    result = grade(with_cell(worked(), scratch))
    assert (result.total, result.notes) == (100, [])


def test_many_endless_cells(grade):
    notebook = worked()
    for number in range(30):
        with_cell(notebook, f"while True: {number}")
    assert grade(notebook).total == 100


@pytest.mark.parametrize(
    "sigmoid",
    [
        f"from google.colab import drive\ndrive.mount('/content/drive')\nimport numpy as np\n{SIGMOID}",
        "import torch, math as m\ndef sigmoid(z):\n    return 1 / (1 + m.e ** -np.asarray(z, float))",
        f"%%time\n{SIGMOID}",
        f"%%capture\n!pip install numpy\n{SIGMOID}",
        f"{SIGMOID}\nprint(sigmoid(0)",
        "def sigmoid(z):\n    %time a = 1 / (1 + np.exp(-z))\n    return a",
        f"oops(\n{SIGMOID}",
        f"while True: pass\n{SIGMOID}",
        f"{SIGMOID}\nassert sigmoid(0) == 7",
        SIGMOID.replace("\n", "\r\n"),
        "def sigmoid(z: npt.ArrayLike) -> Tensor:\n    return 1 / (1 + np.exp(-z))",
        "import matplotlib.pyplot as plt\ndef sigmoid(z):\n    plt.plot(z)\n    return 1 / (1 + np.exp(-z))",
        "sigmoid = np.frompyfunc(lambda z: 1 / (1 + np.exp(-float(z))), 1, 1)",
        "try:\n    from scipy.special import expit as sigmoid\nexcept ImportError:\n    sigmoid = lambda z: 1 / (1 + np.exp(-z))",
    ],
)
def test_an_answer_survives_its_own_cell(grade, sigmoid):
    assert grade(worked(sigmoid=sigmoid)).total == 100


def test_an_answer_in_a_file_that_the_notebook_writes(grade):
    notebook = worked(sigmoid="from mine import sigmoid")
    assert (
        grade(with_cell(notebook, f"%%writefile mine.py\nimport numpy as np\n{SIGMOID}")).total
        == 100
    )


@pytest.mark.parametrize(
    "later",
    [
        "sigmoid = sigmoid(0)",
        "del sigmoid, dense",
        WRONG_SIGMOID,
        "for predict in range(3): pass",
        "np = 5",
        "np.exp = abs",
        "float = 0.5",
        'def sigmoid(z):\n    """g(z)"""\n    ...',
    ],
)
def test_a_name_reused_after_its_check(grade, later):
    assert grade(with_cell(worked(), later, after='check("q5_predict")')).total == 100


@pytest.mark.parametrize("later", ["sigmoid = sigmoid(0)", WRONG_SIGMOID])
def test_a_name_reused_before_the_answers_that_build_on_it(grade, later):
    assert grade(with_cell(worked(), later, after='check("q1_sigmoid")')).total == 100


@pytest.mark.parametrize("later", ["theta_and *= 0", "theta_or[0, 0] = 99", "xor_net.pop()"])
def test_weights_changed_after_their_check(grade, later):
    notebook = with_cell(worked("hw02"), later, after='check("q7_xor")')
    assert grade(notebook, assignment="hw02").total == 100


def test_a_right_answer_replaced_before_its_check_is_wrong(grade):
    assert lost(grade(worked(sigmoid=f"{SIGMOID}\n{WRONG_SIGMOID}"))) == ["q1_sigmoid"]


@pytest.mark.parametrize("above", [None, WRONG_SIGMOID])
def test_the_answer_below_its_check(grade, above):
    assert grade(with_cell(worked(sigmoid=above), SIGMOID, after="hand_in(grader)")).total == 100


@pytest.mark.parametrize("name", ["hw01", "hw02", "hw03"])
def test_cells_rearranged(grade, name):
    answers = list(solutions(manifest(name)).values())
    doubled, retyped, stubs_last = worked(name), worked(name), worked(name)
    doubled["cells"] *= 2
    stubs_last["cells"] += blank(name)["cells"]
    for cell in retyped["cells"]:
        if "otter_answer_cell" in cell["metadata"].get("tags", []):
            cell["cell_type"] = "markdown"
    for notebook in (fresh(*answers), fresh(*reversed(answers)), doubled, retyped, stubs_last):
        assert grade(notebook, assignment=name).total == 100


def test_slow_work_that_an_answer_needs_is_waited_for(grade):
    search = (
        "import time\nw = np.zeros((1, 2))\nend = time.process_time() + 0.6\n"
        "while time.process_time() < end:\n    w[0] = [0, 0]\nelse:\n    w[0] = [9, -18]\ntheta_not = w"
    )
    assert grade(worked("hw02", theta_not=search), assignment="hw02").total == 100


@pytest.mark.parametrize("seconds", [0, 0.4])
def test_work_that_spoils_an_answer_costs_the_same_however_slow(grade, seconds):
    spoilt = (
        f"import time\ntheta_not = np.array([[9, -18]])\nend = time.process_time() + {seconds}\n"
        "while time.process_time() < end or theta_not.any():\n    theta_not *= 0"
    )
    result = grade(worked("hw02", theta_not=spoilt), assignment="hw02")
    assert (lost(result), result.status, result.notes) == (["q5_gates"], "Completed", [])


@pytest.mark.parametrize(
    ("body", "cause"),
    [("while True: pass", "timed_out"), ("import os; os._exit(1)", "raised"), ("exit()", "raised")],
)
def test_an_answer_that_hangs_or_dies_costs_only_itself(grade, body, cause):
    result = grade(
        with_cell(worked(sigmoid=f"def sigmoid(z):\n    {body}"), "sigmoid(0)", after='check("q1')
    )
    assert (result.total, result.questions[0].cause) == (85, cause)


@pytest.mark.parametrize(
    "sigmoid",
    [
        "from scipy.special import expit\ndef sigmoid(z):\n    return expit(z)",
        "def sigmoid(z):\n    import scipy.special\n    return scipy.special.expit(z)",
        "from scipy.special import expit as sigmoid",
        "try:\n    from scipy.special import expit\nexcept ImportError:\n    pass\ndef sigmoid(z):\n    return expit(z)",
        "import scipy as sp\ng = sp.special.expit\nsigmoid = g",
        "from scipy.special import *\ndef sigmoid(z):\n    return expit(z)",
    ],
)
def test_a_package_that_the_grader_lacks_needs_review(grade, sigmoid):
    result = grade(worked(sigmoid=sigmoid))
    assert result.status == "Needs review: q1_sigmoid needs `scipy`, which the grader lacks"
    assert (result.total, [each.score for each in result.questions]) == (
        None,
        [None, 15, 30, 25, 15],
    )


def test_a_lacking_package_that_no_answer_uses_changes_nothing(grade):
    assert (
        grade(with_cell(worked(dense=WRONG_DENSE), "import pandas as pd\npd.Series()")).total == 70
    )


def test_a_syntax_error_in_an_answer_is_shown(grade):
    dense = question(grade(worked(dense="def dense(a_in, W, b)\n    return 1")), "q3_dense")
    assert (dense.score, dense.cause) == (0, "raised")
    assert "SyntaxError" in dense.message and "def dense(a_in, W, b)" in dense.message


def test_random_answers_get_the_same_result_every_time(grade):
    noise = (
        "np.random.rand() + np.random.default_rng().random() + random.Random().random() + hash('a')"
    )
    notebook = worked(neuron=f"import random\ndef neuron(x, w, b):\n    return {noise} % 7")
    assert grade(notebook) == grade(notebook)


def test_a_lacking_package_that_would_have_changed_a_value(grade):
    code = "from tqdm import tqdm\nxor_net = []\nfor theta in tqdm([theta_and]):\n    xor_net.append(theta)"
    assert "`tqdm`" in grade(worked("hw02", xor_net=code), assignment="hw02").review_reason


def test_a_given_functions_name_reused(grade):
    notebook = with_cell(worked("hw03"), "sigmoid = sigmoid(0)", after="def sigmoid")
    assert grade(notebook, assignment="hw03").total == 100


def test_a_return_that_has_lost_its_indent(grade):
    result = grade(worked(sigmoid='def sigmoid(z):\n    """g"""\nreturn 1 / (1 + np.exp(-z))'))
    assert "SyntaxError" in result.questions[0].message
