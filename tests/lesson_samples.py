"""A small lesson, which tests edit."""

from nnkit.authoring.starter import notebook_of

_MASTER = """\
--- raw
# ASSIGNMENT CONFIG
name: relu
init_cell: false
export_cell: false
tests:
  ok_format: false
  files: true
--- markdown
# The rectifier

Write `relu(z)`. It takes an array of any shape, and gives the larger of 0 and z for every entry.
--- code
import numpy as np
import otter

from nncheck import hand_in

grader = otter.Notebook()
--- raw
# BEGIN QUESTION
name: q1_relu
points: 10
--- raw
# BEGIN SOLUTION
--- code
def relu(z):
    return np.maximum(z, 0.0)  # SOLUTION
--- raw
# END SOLUTION
--- raw
# BEGIN TESTS
--- code
def test_relu_by_hand(env):
    import numpy as np

    from nncheck import Answer

    Answer(env, "relu").expect(np.array([-2.0, 0.0, 3.0]), gives=[0, 0, 3])
--- code
# HIDDEN
def test_relu_on_random_inputs(env):
    import numpy as np

    from nncheck import Answer

    rng = np.random.default_rng(1)
    for shape in [(7,), (2, 5), (3, 1, 4)]:
        z = rng.normal(size=shape)
        Answer(env, "relu").expect(z, gives=np.where(z > 0, z, 0))
--- raw
# END TESTS
--- raw
# END QUESTION
--- code
hand_in(grader)
"""
_LAST_CELL = "--- code\nhand_in(grader)"
WRITTEN = (
    _LAST_CELL,
    """\
--- raw
# BEGIN QUESTION
name: q2_why
manual: true
points: 5
rubric:
  - {points: 3, text: Gives two inputs that do not add up}
  - {points: 2, text: Says what linear means}
  - {points: -1, text: Has a slip in the arithmetic}
--- markdown
Show that `relu` is not linear.
--- raw
# BEGIN SOLUTION
--- markdown
A linear $f$ has $f(a + b) = f(a) + f(b)$. But $f(1 - 1) = 0$, and $f(1) + f(-1) = 1$.
--- raw
# END SOLUTION
--- raw
# END QUESTION
"""
    + _LAST_CELL,
)
"""The edit that adds a written question."""
PLAIN_TEST = (
    '    from nncheck import Answer\n\n    Answer(env, "relu").expect(np.array([-2.0, 0.0, 3.0]), gives=[0, 0, 3])',
    '    z = np.array([-2.0, 0.0, 3.0])\n    np.testing.assert_allclose(env["relu"](z), [0, 0, 3])\n    assert z[0] == -2',
)


def relu_master(*edits):
    text = _MASTER
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return notebook_of(text)


def relu_catalogue():
    return '''\
import numpy as np

from nnkit.catalogue import mistake, right_answer


@mistake("relu")
def relu_takes_size(z):
    """negative entries are made positive. They should be switched off."""
    return np.abs(z)


@right_answer("relu")
def relu_by_masking(z):
    return z * (z > 0)
'''
