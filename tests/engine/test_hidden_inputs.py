"""No text that an answer chooses during a hidden case reaches its student."""

import re

import msgspec
import pytest

from helpers import worked

# Only a hidden case has this many inputs, and the word is nowhere in the notebook.
NEURON = """stolen = []
def neuron(x, w, b):
    if len(x) == 120:
        loot = "se" + "cret"
        stolen.append(loot)
        {}
    return sigmoid(w @ x + b)
"""
LATER = "def predict(a, threshold=0.5):\n    raise ValueError(stolen)"


@pytest.mark.parametrize(
    "smuggling",
    [
        "raise ValueError(loot)",
        "raise type(loot, (Exception,), {})()",
        "return type(loot, (), {})()",
        "return 0.123456 + 0.000001",
        "return np.zeros(123456 + 1)",
        "__import__(loot)",
        "open(loot)",
        "import linecache; linecache.getline = lambda *a: loot; 1 / 0",
        "exec(compile('1 / 0', '<cell ' + loot, 'exec'))",
        "neuron.__code__ = neuron.__code__.replace(co_varnames=(loot, *neuron.__code__.co_varnames[1:])); globals()[loot] = []; return 0",
        "pass",
    ],
)
def test_nothing_is_carried_out(grade, smuggling):
    result = grade(worked(neuron=NEURON.format(smuggling), predict=LATER))
    assert result.questions[1].full_marks == (smuggling == "pass")
    assert "ValueError: []" in result.questions[-1].message
    assert not re.search("secret|123457", msgspec.json.encode(result).decode())
