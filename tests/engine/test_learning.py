"""hw04: a class, a function as an argument, and training that is judged by its result."""

import pytest

from helpers import COURSE, command, lost, manifest, question, with_cell, worked, write
from nnkit.authoring.current_build import current_bundle
from nnkit.authoring.mock_student import solutions

UPDATE = """            layer.W -= rate * layer.dW
            layer.b -= rate * layer.db"""
THROUGH_OTHER_NAMES = """            for weights, slopes in ((layer.W, layer.dW), (layer.b, layer.db)):
                weights -= rate * slopes"""
WRONG_SLOPE = ("Dense", "self.slope(self.Z)", "self.slope(self.g(self.Z))")
NO_SLOPE_BACK = ("Dense", "dZ @ self.W.T", "None")
UPHILL = ("train", "-=", "+=")


def edited(*edits):
    answers = solutions(manifest("hw04"))
    for name, old, new in edits:
        assert old in answers[name]
        answers[name] = answers[name].replace(old, new)
    return worked("hw04", **answers)


@pytest.fixture
def graded(grade):
    return lambda notebook: grade(notebook, assignment="hw04")


@pytest.mark.parametrize(
    ("edits", "phrase"),
    [
        ([("cross_entropy", "np.log", "np.log10"), ("cross_entropy", ".sum(axis=1).mean()", ".sum()")], "made more than once"),
        ([("cross_entropy", "costs =", "from math import log\n    log(A)\n    costs =")], "takes a single number"),
        ([("numerical_gradient", "f(above)", "f(above[position])")], "passed in cannot use"),
        ([("numerical_gradient", "w.copy(), w.copy()", "w.copy, w.copy")], "never called"),
        ([("numerical_gradient", "ndindex(w.shape)", "ndindex(w)"), ("numerical_gradient", "(2 * h)", "h")], "when the change is divided by h"),
        ([("relu", "np.where(z > 0, z, 0.0)", "np.max(z, 0)")], "what `max` compares"),
        ([("Dense", "self.Z", "Z")], "`Z` belongs to `forward`"),
        ([("Dense", "self.dW = self", "dW = self")], "stored on `self`"),
        ([("Dense", "self.A_in = A_in", "self.A_in = self.W")], "self.A_in = self.W"),
        ([WRONG_SLOPE, ("Dense", "dZ.sum", "dZ.mean")], "taken at the activation"),
        ([("Dense", "self.Z", "Dense.Z")], "what the other remembered"),
        ([("Dense", "self.dW = self", "self.dw = self")], "whether `self.dw` is the name"),
        ([("Dense", "def backward", "def back")], "has no method `backward`"),
        ([("relu_slope", "1.0, 0.0", "z, 0.0")], "a positive z is kept"),
        ([("relu_slope", "np.where(z > 0, 1.0, 0.0)", "relu(z) / z")], "where z is exactly 0"),
        ([("Dense", "self.W.T", "self.kept"), ("Dense", "self.g = g", "self.g, self.kept = g, self.W.T")], "`Dense.backward("),
        ([("train", "        dA = loss_slope", "        if losses[-2:] == losses[-1:] * 2: break\n        dA = loss_slope")], "a list of 2"),
        ([("relu_slope", "z > 0", "relu(z) >= 0")], "the slope is 1 everywhere"),
        ([("train", "A = X\n", "pass\n"), ("train", "A = layer.forward(A)", "X = A = layer.forward(X)")], "overwrites `X`"),
        ([("train", "reversed(layers)", "layers")], "which end this loop starts from"),
        ([("train", "reversed(layers)", "layers[:0:-1]")], "`layer.dW` is still None"),
        ([("train", "dA = layer.backward", "layer.backward")], "in `backward`, called from this line"),
        ([("train", "return losses", "return losses[1:]")], "trained well, but gave a list of 4"),
        ([("train", "losses = []", "losses, rate = [], rate or 0.1")], "a rate of 0 moves nothing"),
        ([UPHILL, ("cross_entropy", "costs =", "A = A.clip(1e-7, 1 - 1e-7)\n    costs =")], "uphill"),
    ],
)  # fmt: skip
def test_a_slip_is_named_and_costs_one_question(graded, edits, phrase):
    result = graded(edited(*edits))
    [name] = lost(result)
    assert phrase in question(result, name).message


def test_train_keeps_its_points_beside_a_wrong_layer_and_a_long_experiment(graded):
    notebook = edited(WRONG_SLOPE, ("train", UPDATE, THROUGH_OTHER_NAMES))
    experiment = "train(network([64, 25, 10], relu, relu_slope), examples, targets, 100, 0.3)"
    result = graded(with_cell(notebook, experiment, after="show.digits"))
    assert lost(result) == ["q4_layer"] and question(result, "q5_train").aided_by == ["Dense"]


def test_a_slow_experiment_is_waited_for_though_its_time_goes_on_calls_from_an_aid(graded):
    experiment = """
import time
def slowly(z):
    start = time.process_time()
    while time.process_time() < start + 0.05:
        pass
    return z
probe = Dense(np.eye(2), np.zeros(2), slowly, None)
nothing = sum(probe.forward(np.zeros((1, 2))).sum() for _ in range(4))"""
    notebook = edited(NO_SLOPE_BACK, ("train", "losses = []", "losses, rate = [], rate + nothing"))
    assert lost(graded(with_cell(notebook, experiment, after="show.digits"))) == ["q4_layer"]


def test_an_aids_objects_compare_and_fail_as_the_students_own_would(graded):
    uses = """
    first, last = layers[0], layers[-1]
    assert layers.index(last) == len(layers) - 1 and first in layers and first != 0
    assert len({first, last, first}) == min(len(layers), 2) and "Dense" in repr(first)
    assert type(first) is type(last) and Dense.__name__ == "Dense" and not hasattr(first, "momentum")
    try:
        first.forward(np.ones((1, 99)))
    except ValueError as error:
        assert str(error) == "a right answer cannot take these arguments (ValueError)"
        losses = []"""
    result = graded(edited(WRONG_SLOPE, ("train", "\n    losses = []", uses)))
    assert lost(result) == ["q4_layer"] and question(result, "q5_train").aided_by == ["Dense"]


def test_an_experiment_that_recurs_through_an_aid_leaves_it_working_afterwards(graded):
    experiment = """
def again(z):
    return loop.forward(z)
loop = Dense(np.eye(2), np.zeros(2), again, None)
loop.forward(np.eye(2))"""
    notebook = with_cell(edited(NO_SLOPE_BACK), experiment, after="show.digits")
    assert lost(graded(notebook)) == ["q4_layer"]


def test_an_experiment_that_stops_an_aid_loses_only_its_own_objects(graded):
    experiment = """
old, said = Dense(0, 0, abs, abs), []
is_aid = "Borrowed" in str(type(old))
old.W = wide = np.ones((200, 5000) if is_aid else 1, "float16")
for use in (lambda: old.forward(wide.T), lambda: Dense(1, 2, abs, abs).W, lambda: old.b):
    try:
        said.append(float(use()))
    except ValueError:
        said.append("refused")"""
    heard = "assert said == ['refused', 1, 'refused'], said\n    losses = []"
    notebook = edited(NO_SLOPE_BACK, ("train", "losses = []", heard))
    assert lost(graded(with_cell(notebook, experiment, after="show.digits"))) == ["q4_layer"]


@pytest.mark.parametrize(
    ("detour", "score"),
    [("for _ in range(60_000): layers[0].W", None), ("while True: pass", 0)],
)
def test_time_that_goes_on_reaching_an_aid_costs_no_points(graded, detour, score):
    notebook = edited(NO_SLOPE_BACK, ("train", "losses = []", f"{detour}\n    losses = []"))
    train = question(graded(notebook), "q5_train")
    assert train.score == score and ("slower to use" in train.message) == (score is None)


def test_an_aids_time_is_limited_for_each_submission(tmp_path):
    busy = """layers[0].W = wide = np.ones((100, 1000), "float16")
    layers[0].b = 0
    while "Borrowed" in str(type(layers[0])):
        layers[0].g = lambda z: 0
        layers[0].forward(wide.T)
    losses = []"""
    greedy = write(tmp_path / "a.ipynb", edited(NO_SLOPE_BACK, ("train", "losses = []", busy)))
    modest = write(tmp_path / "b.ipynb", edited(NO_SLOPE_BACK))
    with_five_seconds_in_all = """
import pathlib, sys
from nnkit.engine.grader import Engine
from nnkit.model import assignment, limits
from nnkit.reading.files import SubmittedFile
limits.PATIENCES_IN_ALL = 5 / limits.PATIENT_SECONDS
folder, *paths = map(pathlib.Path, sys.argv[1:])
engine = Engine(assignment.Bundle(folder), "if available")
for path in paths:
    train = engine.grade([SubmittedFile(path.name, path)]).questions[4]
    print(train.score, train.review and train.review.kind, file=sys.__stdout__)
engine.close()"""
    with current_bundle(COURSE, "hw04") as bundle:
        said = command("python", "-c", with_five_seconds_in_all, bundle.folder, greedy, modest)
    assert said.stdout.split() == ["None", "over_limit", "25.0", "None"]


def test_hidden_cases_do_not_take_the_notebooks_word_for_its_loss(graded):
    boast = """
import nnlesson.descent
def boast(train, weights, X, Y, steps, rate, **rest):
    losses, loss, row = honest(train, weights, X, Y, steps, rate, **rest)
    return losses, loss, 0 * row
honest = type(boast)(nnlesson.descent.training.__code__, vars(nnlesson.descent))
def training(train, *given, Dense, cross_entropy, sigmoid, sigmoid_slope):
    return boast(train, *given, Dense=Dense, cross_entropy=cross_entropy, sigmoid=sigmoid, sigmoid_slope=sigmoid_slope)
nnlesson.descent.training = training"""
    train = question(graded(with_cell(worked("hw04"), boast)), "q5_train")
    assert train.score == 10 and "did not do what the exercise asks" in train.message
