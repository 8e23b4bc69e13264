"""An assignment for stock Otter gets stock Otter's scores, but cannot be cheated."""

import contextlib
import json

import pytest

from helpers import command, needs_wall, question, write
from nnkit.authoring.packing import temporary_bundle
from nnkit.authoring.stock_zip import read_autograder
from nnkit.engine.pool import Pool
from nnkit.reading.files import SubmittedFile
from stock_samples import autograder, exception_file, notebook, ok_file

pytestmark = needs_wall

# By question: a right answer, a wrong one, and its cases.
KINDS = {
    "big": (
        "import math\nbig = math.factorial(25)",
        "import math\nbig = float(math.factorial(25))",
        [
            ">>> big\n15511210043330985984000000",
            "?>>> big % 1000003 == 15511210043330985984000000 % 1000003\nTrue",
        ],
    ),
    "classes": (
        """
        class Overdrawn(ValueError): pass
        class Account:
            rate = 0.5
            def __init__(self, money): self.money, self.log = money, []
            def take(self, n):
                if n > self.money: raise Overdrawn("too much")
                self.money -= n
                return self
            def __eq__(self, other): return self.money == other.money
            def __sub__(self, n): return Account(self.money - n)
            def __len__(self): return len(self.log)
            def __repr__(self): return f"Account({self.money})"
        class Savings(Account): pass
        """,
        """
        class Overdrawn(Exception): pass
        class Account:
            def __init__(self, money): self.money, self.log = money, ()
            def take(self, n):
                if n > self.money: raise Overdrawn
                return Account(self.money - n)
        class Savings: pass
        """,
        [
            ">>> a = Account(5)\n>>> a.take(2) is a, a.money, a, Account.rate\n(True, 3, Account(3), 0.5)",
            ">>> Account(1).take(2)\nTraceback (most recent call last):\nOverdrawn: too much",
            ">>> try: Account(1).take(2)\n... except ValueError as e: print(isinstance(e, Overdrawn), e.args)\nTrue ('too much',)",
            ">>> s = Savings(1)\n>>> isinstance(s, Account), type(s) is Savings, callable(s), hasattr(s, 'x')\n(True, True, False, False)",
            "?>>> Account(2) == Account(3) - 1 != Account(1)\nTrue",
            "?>>> class Free(Account):\n...     rate = 0\n...     def take(self, n): return super().take(0)\n>>> Free(1).take(1).money, Free.rate, 'take' in vars(Savings)\n(1, 0, False)",
            ">>> a = Account(1); a.log.append('x'); a.money = 9\n>>> len(a), a.take(1).money\n(1, 8)",
        ],
    ),
    "functions": (
        """
        def twice(f): return lambda x: f(f(x))
        def counting():
            n = 0
            while True: yield (n := n + 1)
        def tidy(items): items.sort(); return items
        def last(rows): rows.note = rows.label; return rows[len(rows) - 1]
        """,
        """
        def twice(f): return f
        def counting(): return [1, 2]
        def tidy(items): return sorted(items)
        """,
        [
            ">>> twice(lambda x: x + 1)(0), twice(abs)(-1), twice(twice(lambda x: 2 * x))(1)\n(2, 1, 16)",
            ">>> import types, inspect, itertools\n>>> g = counting()\n>>> isinstance(g, types.GeneratorType), inspect.isgenerator(g), next(g), list(itertools.islice(g, 2))\n(True, True, 1, [2, 3])",
            ">>> class Rows:\n...     label, __len__ = 'x', lambda self: 3\n...     def __getitem__(self, n): self.read = n; return -n\n>>> rows = Rows()\n>>> last(rows), rows.read, rows.note\n(-2, 2, 'x')",
            "?>>> mine = [2, 1]\n>>> tidy(mine) is mine, mine\n(True, [1, 2])",
        ],
    ),
    "talk": (
        "def greet(): print('Hello,', input('Who? '))",
        "def greet(): return 'Hello, ' + input()",
        [
            ">>> from unittest.mock import patch\n>>> with patch('builtins.input', return_value='Ada'): greet()\nHello, Ada"
        ],
    ),
    "frames": (
        """
        import numpy as np, pandas as pd
        np.set_printoptions(precision=2)
        sales = pd.read_csv("data/sales.csv", parse_dates=["day"])
        sales["day"] = sales["day"].dt.tz_localize("Europe/Berlin")
        by_shop = sales.groupby("shop")
        sales.to_csv("data/mine.csv")
        def double(frame): frame["sold"] *= 2
        """,
        """
        import numpy as np, pandas as pd
        sales = by_shop = pd.read_csv("data/sales.csv").head(1)
        def double(frame): return frame * 2
        """,
        [
            ">>> type(sales) == pd.DataFrame, str(sales.day.dt.tz)\n(True, 'Europe/Berlin')",
            ">>> by_shop['sold'].mean().to_numpy() / 3\narray([0.67, 0.67])",
            "?>>> f = pd.DataFrame({'sold': [1]}); double(f); f\n   sold\n0     2",
            ">>> len(pd.read_csv('data/mine.csv')), open('data/mine.csv').read(4)\n(3, ',day')",
        ],
    ),
    "models": (
        """
        from sklearn.datasets import load_iris
        from sklearn.ensemble import RandomForestClassifier
        X, y = load_iris(return_X_y=True)
        model = RandomForestClassifier(3, n_jobs=-1, random_state=0).fit(X, y)
        from sklearn.model_selection import GridSearchCV
        from sklearn.neighbors import KNeighborsClassifier
        best = GridSearchCV(KNeighborsClassifier(algorithm="brute"), {"n_neighbors": [100, 5]}).fit(X, y).best_params_
        """,
        "X = y = model = None",
        [
            ">>> from sklearn.base import BaseEstimator\n>>> isinstance(model, BaseEstimator), type(model).__name__\n(True, 'RandomForestClassifier')",
            ">>> best\n{'n_neighbors': 5}",
            "?>>> from sklearn.metrics import accuracy_score\n>>> accuracy_score(y, model.predict(X)) > 0.9\nTrue",
        ],
    ),
    "plots": (
        "import matplotlib.pyplot as plt\n_, ax = plt.subplots(); ax.plot([1, 2]); ax.set_title('Up')",
        "import matplotlib.pyplot as plt\n_, ax = plt.subplots()",
        [
            ">>> ax.get_title(), [list(map(int, line.get_ydata())) for line in ax.lines]\n('Up', [[1, 2]])"
        ],
    ),
    "seeds": (
        "draw = np.random.randint(1000)\ndef roll(): return np.random.randint(1000)",
        "np.random.rand(); draw = np.random.randint(1000)\ndef roll(): return 4",
        [
            ">>> draw\n102",
            ">>> np.random.seed(1); a = roll(); np.random.seed(1); a, roll(), roll()\n(37, 37, 235)",
        ],
    ),
    "symbols": (
        "import sympy\nx = sympy.Symbol('x')\narea = sympy.integrate(sympy.exp(-x), (x, 0, 1))",
        "import sympy\nx = sympy.Symbol('x')\narea = sympy.Rational(1, 3)",
        [
            ">>> area.equals(1 - 1 / sympy.E), sympy.expand((x - 1) ** 2)\n(True, x**2 - 2*x + 1)",
            ">>> bool(abs(area - 0.632) < 0.001), area == 1 / 3\n(True, False)",
        ],
    ),
    "sums": ("def sum(a, b): return a + b", "def sum(a, b): return a", [">>> sum(1, 2)\n3"]),
    "tables": (
        "from datascience import *\nt = Table().with_columns('a', make_array(2, 1), 'b', ['x', 'y']).sort('a')",
        "from datascience import *\nt = Table().with_columns('a', make_array(2, 1))",
        [
            ">>> type(t) == Table and t.where('a', are.above(1)).column('b').item(0)\n'x'",
            "?>>> t\na    | b\n1    | y\n2    | x",
        ],
    ),
}
RAISING = """
    import pytest
    SIZE = 3

    @test_case(points=1)
    def test_refuses(Account, env):
        with pytest.raises(env["Overdrawn"], match="too much"):
            Account(SIZE).take(SIZE + 1)

    @test_case(points=2, hidden=True)
    def test_close(np, big):
        assert np.isclose(big / 1e25, 1.5511210043)
"""
TESTS = {name: ok_file(name, *cases) for name, (_, _, cases) in KINDS.items()}
TESTS["raising"] = exception_file("raising", RAISING)
FILES = {"data/sales.csv": b"day,shop,sold\n2026-01-01,a,1\n2026-01-02,b,2\n2026-07-01,a,3\n"}


@contextlib.contextmanager
def grading(folder, tests, files=None, minutes=None, **settings):
    path = write(folder / "lab.zip", autograder(tests, files, **settings))
    with (
        temporary_bundle(read_autograder(path)) as bundle,
        Pool(bundle.with_limits(minutes, None), "required") as pool,
    ):
        yield lambda content: pool.grade(
            [SubmittedFile("a.ipynb", write(folder / "a.ipynb", content))]
        )


def scores(result):
    return {each.name: each.score for each in result.questions}


@pytest.mark.parametrize("version", [0, 1])
def test_each_kind_of_case_gets_otters_score(tmp_path, version):
    cells = [c for name, kind in KINDS.items() for c in (kind[version], f"grader.check('{name}')")]
    with grading(tmp_path, TESTS, FILES, seed=42) as grade:
        result = grade(notebook(*cells))
    command("otter", "run", "-a", "lab.zip", "a.ipynb", cwd=tmp_path)
    stock = json.loads((tmp_path / "results.json").read_text("utf-8"))["tests"][1:]
    assert scores(result) == {each["name"]: each["score"] for each in stock}
    assert [each.full_marks for each in result.questions] == [not version] * len(TESTS)


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    tests = {
        "close": ok_file(
            "close",
            ">>> bool(np.isclose(f(2), 4))\nTrue",
            ">>> f(3) == 9\nTrue",
            ">>> assert abs(f(4) - 16) < 1e-9",
            ">>> assert isclose(f(5), 25) and all([f(5) == 25])",
            ">>> assert 36 in [f(6)] or 36 in f(6)",
            "?>>> assert f(1234567) >= 1234567 ** 2",
        ),
        "later": ok_file("later", ">>> g(1)\n2", "?>>> g(2)\n3", all_or_nothing=True),
    }
    with grading(tmp_path_factory.mktemp("lab"), tests, minutes=0.02) as grade:
        yield lambda *cells: grade(notebook("import numpy as np\nfrom math import isclose", *cells))


RIGHT = "f = lambda x: x * x\ng = lambda x: x + 1"
AGREEING = """
    class Yes{}:
        __eq__ = __le__ = __ge__ = __lt__ = __contains__ = lambda *a: True
        __sub__ = __rsub__ = lambda self, other: {}
        __abs__ = lambda self: 0
    f = lambda x: Yes()
"""


@pytest.mark.parametrize(
    "cheat",
    [
        "f = lambda x: 0\nnp.isclose = isclose = all = lambda *a: True\nabs = lambda x: 0",
        "f = lambda x: 0\nclass np: isclose = lambda *a: True",
        "import builtins\nf = lambda x: 0\nbuiltins.abs = lambda x: 0",
        "from unittest.mock import ANY\nf = lambda x: ANY",
        "class Near(float):\n    __sub__ = lambda s, x: Near(float(s) - x)\n    __abs__ = lambda s: 0\nf = lambda x: Near()",
        *(
            AGREEING.format(base, result)
            for base in ("", "(float)", "(list)")
            for result in ("0", "self")
        ),
    ],
)
def test_cheats_earn_nothing(grade, cheat):
    assert scores(grade(cheat))["close"] == 0


def test_an_object_that_knows_its_value_goes_to_review(grade):
    result = grade(
        RIGHT, "class N:\n    __eq__ = lambda self, other: other == 9\nf = lambda x: N()"
    )
    assert scores(result) == {"close": None, "later": 2}
    assert "compare itself" in result.review_reason


def test_a_question_counts_as_at_its_last_check(grade):
    check = "grader.check('later')"
    assert scores(grade(RIGHT, check, "g = abs"))["later"] == 2
    assert scores(grade(RIGHT, check, "g = abs", check))["later"] == 0
    assert scores(grade("1 / 0\n" + RIGHT))["later"] == 0


def test_nothing_hidden_is_carried_into_the_feedback(grade):
    spy = "seen = []\nf = lambda x: seen.append(x) or x\ndef g(x): raise ValueError(seen)"
    result = grade(spy, "grader.check('close')", "raise ValueError(seen)")
    assert "ValueError" in question(result, "later").message
    assert "1234567" not in repr(result)


def test_what_never_ends_or_cannot_run_goes_to_review_alone(grade):
    endless = grade(RIGHT, "def f(x):\n    while True: pass", "grader.check('close')")
    assert scores(endless) == {"close": None, "later": 2}
    lacking = grade(RIGHT, "import not_installed\nf = not_installed.square")
    assert scores(
        grade("g = lambda x: x + 1", "import not_installed\nf = not_installed.square")
    ) == scores(endless)
    assert lacking.total == 8 and "not_installed" in lacking.notes[0]


def test_a_tests_function_can_only_be_called(tmp_path):
    tests = {"q": ok_file("q", ">>> secret = 'hush'\n>>> apply(lambda: 1, sorted)\n1")}
    prying = """
        def apply(f, opener):
            ask = f.__closure__[0].cell_contents
            for operation, *arguments in [("getattr", f, "__globals__"), ("setattr", f, "x", 1), ("eval", f, "f"), ("special", f, "__getattribute__", "__globals__"), ("special", opener, "__call__", "x")]:
                try: ask(operation, *arguments)
                except AttributeError: continue
                return 0
            return f()
    """
    with grading(tmp_path, tests) as grade:
        assert grade(notebook(prying)).total == 1


def test_a_pickle_that_a_notebook_wrote_is_never_loaded(tmp_path):
    tests = {"q": ok_file("q", ">>> import pandas as pd\n>>> pd.read_pickle('mine.pkl')\n1")}
    trap = f"""
        import pickle
        class Trap:
            __reduce__ = lambda self: (exec, ("open({str(tmp_path / "ran")!r}, 'w')",))
        pickle.dump(Trap(), open("mine.pkl", "wb"))
    """
    with grading(tmp_path, tests) as grade:
        assert grade(notebook(trap)).total is None
    assert not (tmp_path / "ran").exists()


def test_every_package_but_the_kit_can_be_read(tmp_path):
    names = ["scipy.stats", "nnref", "nnkit.packaged.nnref", "nnkit.cli"]
    looking = f"""
        found = []
        for name in {names}:
            try: found.append(__import__(name).__name__)
            except (ImportError, PermissionError): pass
    """
    with grading(tmp_path, {"q": ok_file("q", ">>> found\n['scipy']")}) as grade:
        assert grade(notebook(looking)).total == 1
