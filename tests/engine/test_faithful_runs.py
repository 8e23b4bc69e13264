"""Work that is right in Jupyter keeps its points, or goes to review with the cause."""

import pytest

from helpers import WRONG_DENSE, WRONG_SIGMOID, blank, lost, question, with_cell, worked, zip_of
from jupyter_samples import NOT, RIGHT_IN_JUPYTER, SPIN, G


def assignment_of(answers):
    return "hw01" if answers.keys() & {"sigmoid", "neuron", "dense", "forward"} else "hw02"


@pytest.fixture
def grade_answers(grade):
    def run(answers, files=None, scratch=None):
        name = assignment_of(answers)
        notebook = worked(name, **answers)
        if scratch:
            with_cell(notebook, scratch, after="def sigmoid")
        return grade(zip_of({"work/a.ipynb": notebook} | (files or {})), "a.zip", name)

    return run


@pytest.mark.parametrize("answers", RIGHT_IN_JUPYTER)
def test_what_a_quick_run_cannot_do(grade_answers, answers):
    assert grade_answers(answers).total == 100


@pytest.mark.parametrize(
    "cell",
    [
        f"assert False\n{WRONG_SIGMOID}",
        f"{WRONG_SIGMOID}\nunfinished(",
        f"%%capture printed\nsigmoid = lambda z: {G}",
    ],
)
def test_cells_run_whole_or_stop_as_in_jupyter(grade_answers, cell):
    assert grade_answers({"sigmoid": f"def sigmoid(z):\n    return {G}"}, scratch=cell).total == 100


@pytest.mark.parametrize(
    ("answers", "files"),
    [
        (
            {"sigmoid": "%run lib/g.py\nsigmoid = g"},
            {"work/lib/g.py": f"import numpy as np\ng = lambda z: {G}"},
        ),
        (
            {"sigmoid": "from lib.g import g as sigmoid"},
            {"work/lib/g.py": f"import numpy as np\ng = lambda z: {G}"},
        ),
        (
            {"theta_not": "theta_not = np.loadtxt('nnlesson/w.txt', ndmin=2)"},
            {"work/nnlesson/w.txt": "9 -18"},
        ),
    ],
)
def test_files_handed_in_beside_the_notebook(grade_answers, answers, files):
    assert (
        grade_answers(answers, {name: text.encode() for name, text in files.items()}).total == 100
    )


def test_a_file_handed_in_never_displaces_the_assignments(grade):
    notebook = with_cell(worked("hw03"), "assert len(np.load('data/labels.npy')) > 100")
    result = grade(zip_of({"a.ipynb": notebook, "data/labels.npy": b"junk"}), "a.zip", "hw03")
    assert (result.total, result.notes) == (100, [])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("theta_not = np.loadtxt('home.txt', ndmin=2)", "needs the file `home.txt`"),
        (
            "try:\n    theta_not = np.load('w.npy')\nexcept OSError:\n    theta_not = np.zeros((1, 2))",
            "`w.npy`",
        ),
        (
            "import os\ntheta_not = np.load('w.npy') if os.path.exists('w.npy') else np.zeros((1, 2))",
            "`w.npy`",
        ),
        ("import glob\ntheta_not = np.load(glob.glob('*.npy')[0])", "looks for files"),
        ("theta_not = np.array([[9, float(input())]])", "answer `input()`"),
        (
            "import subprocess\ntheta_not = np.array([subprocess.check_output('true').split()], float)",
            "sandbox refuses",
        ),
        (
            "from google.colab import files\ntheta_not = np.load(files.upload()['w'])",
            "needs `google`",
        ),
        ("theta_not = Out[41]", "order in which"),
        ("import os\ntheta_not = os._exit(0)", "ended the Python interpreter"),
        ("theta_not = [t'{9!z}']", "syntax"),
    ],
)
def test_what_no_run_can_do_is_review_of_that_question_alone(grade_answers, code, cause):
    result = grade_answers({"theta_not": code, "add_bias": "def add_bias(a):\n    return a"})
    [review] = result.reviews
    assert (
        review.kind == "cannot_run"
        and review.reason.startswith("q5_gates")
        and cause in review.reason
    )
    assert (result.total, lost(result)) == (None, ["q2_add_bias", "q5_gates"])
    assert question(result, "q2_add_bias").score is not None


def test_a_syntax_error_is_the_students_if_their_python_is_no_newer(grade):
    notebook = worked(dense="def dense(a_in, W, b):\n    return f'{a_in'")
    assert grade(notebook).total is None
    notebook["metadata"]["language_info"]["version"] = "3.10.0"
    assert grade(notebook).total == 70


@pytest.mark.parametrize(
    "scratch",
    [
        "while True:\n    print(sigmoid(0))",
        "import pandas as pd\ntable = pd.DataFrame(sigmoid(np.ones(3)))",
        "!pip install torch\n%load_ext nothing\nname = input()",
        "import matplotlib.pyplot as plt\nplt.plot(np.loadtxt('home.csv'))",
        "show.sigmoid_curve(lambda z: sigmoid(2 * z))",
    ],
)
def test_trouble_that_cannot_reach_a_wrong_answer_does_not_excuse_it(grade_answers, scratch):
    assert grade_answers({"dense": WRONG_DENSE}, scratch=scratch).total == 70


@pytest.mark.parametrize("seconds", [0.01, 0.24, 0.26, 0.8])
@pytest.mark.parametrize(("start", "total"), [("-", 100), ("", 91)])
def test_how_long_a_statement_takes_never_decides_a_score(grade_answers, seconds, start, total):
    spin = SPIN.replace("0.3", str(seconds))
    code = f"{spin}def flip(t):\n    spin()\n    t *= -1\ntheta_not = {start}{NOT}\nprint(flip(theta_not))"
    assert grade_answers({"theta_not": code}).total == total


def test_answers_that_each_keep_their_contract(grade_answers):
    answers = {
        "dense": "def dense(a_in, W, b):\n    return list(sigmoid(a_in.dot(W) + b))",
    }
    assert grade_answers(answers).total == 100


def test_a_list_that_the_students_own_sigmoid_rejects_is_still_wrong(grade_answers):
    answers = {
        "sigmoid": "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))",
        "dense": "def dense(a_in, W, b):\n    return sigmoid(list(a_in @ W + b))",
    }
    assert grade_answers(answers).total == 70


def test_answers_in_a_script_beside_the_notebook(grade):
    script = b"import numpy as np\ndef predict(a, threshold=0.5):\n    return a >= threshold\n"
    notebook = blank(sigmoid=f"def sigmoid(z):\n    return {G}")
    result = grade(zip_of({"a.ipynb": notebook, "solution.py": script}), "a.zip")
    assert [each.score for each in result.questions] == [15, 0, 0, 0, None]
    assert "solution.py" in result.review_reason and result.total is None
