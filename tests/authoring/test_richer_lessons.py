"""Lessons with classes, functions as arguments, nested results, tables and multiple choice."""

import pytest

from helpers import needs_wall, nnkit, question, totals, write
from lesson_samples import relu_master
from nnkit.authoring.course import Course
from nnkit.authoring.current_build import current_bundle
from nnkit.authoring.mock_student import fill, solutions
from nnkit.engine.pool import Pool
from nnkit.reading.files import SubmittedFile

pytestmark = needs_wall


def block(name, solution, *lines, settings=""):
    body = "\n".join(f"    {line}" for line in lines)
    return f"""--- raw
# BEGIN QUESTION
name: {name}
{settings}
--- raw
# BEGIN SOLUTION
--- code
{solution}
--- raw
# END SOLUTION
--- raw
# BEGIN TESTS
--- code
def test_{name}(env):
    import numpy as np
    from nncheck import Answer
{body}
--- raw
# END TESTS
--- raw
# END QUESTION
"""


UNIT = """class Unit:
    def __init__(self, w, g):
        self.w, self.g = w, g

    def forward(self, x):
        # BEGIN SOLUTION
        self.seen = x
        return self.g(x @ self.w)
        # END SOLUTION"""
QUESTIONS = [
    block(
        "unit",
        UNIT,
        "for x in (np.array([[1.0, 2], [3, 4], [0, 1]]), np.array([[1.0, 0], [2, 5]])):",
        '    unit = Answer(env, "Unit").instance(np.array([0.5, -0.25]), np.tanh)',
        '    unit.expect("forward", x, gives=np.tanh(x @ [0.5, -0.25]))',
        '    unit.expect_attribute("seen", x)',
    ),
    block(
        "use",
        "def use(x):\n    # BEGIN SOLUTION\n    unit = Unit(np.ones(2), lambda z: 2 * z)\n    unit.w = unit.w + 1\n    return unit.forward(x)\n    # END SOLUTION",
        'Answer(env, "use").expect(np.array([[1.0, 2]]), gives=[12])',
        settings="requires: [unit]",
    ),
    block(
        "parts",
        'def parts(f, x):\n    return f(x).sum(axis=0), {"n": len(x), "kind": "rows", "ways": 25**25}  # SOLUTION',
        'rest = {"n": 2, "kind": "rows", "ways": 25**25}',
        'Answer(env, "parts").expect(lambda x: x + 1, np.eye(2, 3), gives=(np.array([3, 3, 2]), rest))',
    ),
    block(
        "table",
        'import pandas as pd\ntimes = pd.DataFrame({"at": pd.to_datetime(["2026-01-01"]).tz_localize("Asia/Tokyo"), "n": 1.5})  # SOLUTION',
        "import pandas as pd",
        'Answer(env, "times").expect_value(pd.DataFrame({"at": [pd.Timestamp("2025-12-31 15:00Z")], "n": 1.5}))',
    ),
]
CATALOGUE = '''
@mistake("Unit.forward")
def unit_skips_g(self, x):
    """g is never applied."""
    self.seen = x
    return x @ self.w
'''


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    root, last = tmp_path_factory.mktemp("course"), "--- code\nhand_in(grader)"
    edits = [(last, "".join(QUESTIONS) + last), ("init_cell", "requirements: [pandas]\ninit_cell")]
    write(root / "solutions/relu/relu.ipynb", relu_master(*edits))
    write(root / "solutions/relu/mistakes.py", CATALOGUE)
    nnkit("build", cwd=root)
    handout = (root / "assignments/relu/relu.ipynb").read_bytes()
    with current_bundle(Course(root), "relu") as bundle, Pool(bundle, "required") as pool:

        def grade(name, old, new):
            right = solutions(bundle.manifest)
            assert old in right[name]
            path = write(
                root / "a.ipynb", fill(handout, right | {name: right[name].replace(old, new)})
            )
            return pool.grade([SubmittedFile(path.name, path)])

        yield grade


@pytest.mark.parametrize(
    ("name", "old", "new", "lost", "said"),
    [
        ("Unit", "self.g(x @ self.w)", "x @ self.w", "unit", "when g is never applied"),
        ("Unit", "x @ self.w", "x.T @ self.w", "unit", "One small change"),
        ("Unit", "x @ self.w", "x @ w", "unit", "as in `self.w`"),
        (
            "Unit",
            "seen = x",
            "seen = x.T",
            "unit",
            "After `Unit.forward(x: [[1.0, 2.0], [3.0, 4.0], [0.0, 1.0]])`, `self.seen` gave an array of shape (2, 3)",
        ),
        (
            "parts",
            "axis=0",
            "axis=1",
            "parts",
            "x: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])[0]` gave an array of shape (2,)",
        ),
        ("parts", "25**25", "25.0**25", "parts", "[1]['ways']` gave 8.88"),
        ("parts", '"n"', '"m"', "parts", "gave the keys ['kind', 'm', 'ways']"),
        ("parts", "f(x).sum(axis=0), ", "", "parts", "but should give 2 things"),
        ("times", "1.5", "2.5", "table", "`times['n'][0]` is 2.5, but should be 1.5"),
    ],
)
def test_one_mistake_is_named_and_costs_one_question(grade, name, old, new, lost, said):
    result = grade(name, old, new)
    assert [each.name for each in result.questions if not each.full_marks] == [lost]
    assert said in question(result, lost).message


def test_an_aid_that_is_a_class_shows_only_its_public_attributes(grade):
    prying = """
class Unit:
    def __init__(self, w, g): self.w = w
    def forward(self, x): return 0
def use(x):
    unit = Unit(np.full(2, 2.0), lambda z: 2 * z)
    for thing, name in [(unit, "__class__"), (unit.forward, "__func__"), (Unit, "forward")]:
        try: return Unit.__closure__[0].cell_contents("getattr", thing, name)
        except AttributeError: pass
    return unit.forward(x)
def unused(x):"""
    assert question(grade("use", "def use(x):", prying), "use").aided_by == ["Unit"]
    assert question(grade("use", "def use(x):", prying), "use").full_marks


def test_new_writes_an_assignment_that_works(tmp_path):
    nnkit("new", "week-1", cwd=tmp_path)
    assert "exists already" in nnkit("new", "Week-1", cwd=tmp_path, check=False).stderr
    assert "letters" in nnkit("new", "../up", cwd=tmp_path, check=False).stderr
    assert "passed" in nnkit("audit", cwd=tmp_path).stdout
    nnkit("build", cwd=tmp_path)
    handout = (tmp_path / "assignments/week-1/week-1.ipynb").read_bytes()
    assert b"worth 15 points" in handout and b"{{" not in handout
    for name, choice in {
        "right": "' (c) '",
        "wrong": "'A'",
        "both": "['A', 'C']",
        "odd": "3",
    }.items():
        write(tmp_path / f"class/{name}.ipynb", fill(handout, {"spread": f"spread = {choice}"}))
    nnkit("grade", "week-1", "class", cwd=tmp_path)
    assert totals(tmp_path / "graded") == {
        "both.ipynb": "0",
        "odd.ipynb": "0",
        "right.ipynb": "5",
        "wrong.ipynb": "0",
    }
    assert "should be one of" in (tmp_path / "graded/feedback/odd.html").read_text("utf-8")
