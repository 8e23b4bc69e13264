"""Known mistakes and other right answers for hw04."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnkit.catalogue import mistake, right_answer
from nnref import Dense, cross_entropy, loss_slope, relu, sigmoid
from nnref.layers import Array

Function = Callable[[Array], Any]
Network = list[Any]


@mistake("cross_entropy")
def loss_summed(A: Array, Y: Array) -> Any:
    """the costs are only added up. They must be averaged over the examples."""
    return -np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A))


@mistake("cross_entropy")
def loss_averaged_over_everything(A: Array, Y: Array) -> Any:
    """the costs are averaged over every entry. Add over the units, and average only over the
    examples."""
    return -np.mean(Y * np.log(A) + (1 - Y) * np.log(1 - A))


@mistake("cross_entropy")
def loss_averaged_over_units(A: Array, Y: Array) -> Any:
    """the total is divided by the number of units. The examples are the rows."""
    return -np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A)) / A.shape[1]


@mistake("cross_entropy")
def loss_without_the_minus(A: Array, Y: Array) -> Any:
    """the minus sign is left out. The logarithm of a probability is negative, and a cost is
    positive."""
    return np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A)) / len(A)


@mistake("cross_entropy")
def loss_minus_on_one_term(A: Array, Y: Array) -> Any:
    """the minus sign covers only the first term. Both are costs."""
    return np.sum(-Y * np.log(A) + (1 - Y) * np.log(1 - A)) / len(A)


@mistake("cross_entropy")
def loss_only_for_ones(A: Array, Y: Array) -> Any:
    """only the units whose target is 1 are counted, as they would be after a softmax. Here a unit
    that should give 0 pays too."""
    return -np.sum(Y * np.log(A)) / len(A)


@mistake("cross_entropy")
def loss_only_for_ones_and_summed(A: Array, Y: Array) -> Any:
    """only the units whose target is 1 are counted, and nothing is averaged. A unit that should
    give 0 pays too."""
    return -np.sum(Y * np.log(A))


@mistake("cross_entropy")
def loss_of_one_class(A: Array, Y: Array) -> Any:
    """one unit of each row is counted, as it would be after a softmax. Here every unit pays,
    whether it should give 0 or 1."""
    return -np.log(A[np.arange(len(A)), Y.argmax(axis=1)]).mean()


@mistake("cross_entropy")
def loss_with_one_one_in_a_row(A: Array, Y: Array) -> Any:
    """each row of Y is taken to have exactly one 1. It may have any number."""
    Y = np.eye(Y.shape[1])[Y.argmax(axis=1)]
    return -np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A)) / len(A)


@mistake("cross_entropy")
def loss_terms_swapped(A: Array, Y: Array) -> Any:
    """each output pays for the probability that it gave to the wrong answer. Check which logarithm
    goes with which target."""
    return -np.sum((1 - Y) * np.log(A) + Y * np.log(1 - A)) / len(A)


@mistake("cross_entropy")
def loss_in_bits(A: Array, Y: Array) -> Any:
    """the logarithm has base 2. The formula's is the natural one."""
    return -np.sum(Y * np.log2(A) + (1 - Y) * np.log2(1 - A)) / len(A)


@mistake("cross_entropy")
def loss_in_base_ten(A: Array, Y: Array) -> Any:
    """the logarithm has base 10. The formula's is the natural one."""
    return -np.sum(Y * np.log10(A) + (1 - Y) * np.log10(1 - A)) / len(A)


@mistake("cross_entropy")
def loss_for_each_example(A: Array, Y: Array) -> Any:
    """each example's cost is returned. They must still be averaged into one number."""
    return -np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A), axis=1)


@mistake("cross_entropy")
def loss_squashed_again(A: Array, Y: Array) -> Any:
    """the sigmoid is applied to A. Its entries are activations already."""
    A = sigmoid(A)
    return -np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A)) / len(A)


@mistake("cross_entropy")
def loss_squared_error(A: Array, Y: Array) -> Any:
    """the squared error is used. The cross-entropy is made of logarithms."""
    return np.sum((A - Y) ** 2) / len(A)


@mistake("cross_entropy")
def loss_halved(A: Array, Y: Array) -> Any:
    """the total is divided by 2m, as it is for the squared error. The cross-entropy has no half."""
    return -np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A)) / (2 * len(A))


@right_answer("cross_entropy")
def loss_by_choosing(A: Array, Y: Array) -> Any:
    return -np.log(np.where(Y == 1, A, 1 - A)).sum(axis=1).mean()


@right_answer("cross_entropy")
def loss_clipped(A: Array, Y: Array) -> Any:
    A = np.clip(A, 1e-7, 1 - 1e-7)
    return -np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A)) / len(A)


@right_answer("cross_entropy")
def loss_with_a_little_added(A: Array, Y: Array) -> Any:
    return -np.sum(Y * np.log(A + 1e-7) + (1 - Y) * np.log(1 - A + 1e-7)) / len(A)


@right_answer("cross_entropy")
def loss_in_plain_python(A: Array, Y: Array) -> Any:
    import math

    pairs = zip(A.flat, Y.flat, strict=True)
    return sum(-math.log(a if y else 1 - a) for a, y in pairs) / len(A)


@mistake("numerical_gradient")
def gradient_divided_by_h(f: Function, w: Array) -> Any:
    """the change is divided by h. The two points are 2h apart."""
    nudges = 1e-5 * np.eye(w.size).reshape(w.size, *w.shape)
    return np.reshape([(f(w + d) - f(w - d)) / 1e-5 for d in nudges], w.shape)


@mistake("numerical_gradient")
def gradient_one_nudge_over_two(f: Function, w: Array) -> Any:
    """the weight is nudged one way only, but the change is divided by 2h. Check that the second
    point really is h below the start."""
    nudges = 1e-5 * np.eye(w.size).reshape(w.size, *w.shape)
    return np.reshape([(f(w + d) - f(w)) / 2e-5 for d in nudges], w.shape)


@mistake("numerical_gradient")
def gradient_turned_round(f: Function, w: Array) -> Any:
    """the subtraction is the wrong way round. The gradient points uphill."""
    nudges = 1e-5 * np.eye(w.size).reshape(w.size, *w.shape)
    return np.reshape([(f(w - d) - f(w + d)) / 2e-5 for d in nudges], w.shape)


@mistake("numerical_gradient")
def gradient_all_at_once(f: Function, w: Array) -> Any:
    """every entry is nudged at the same time. Each slope needs the others held still."""
    return np.full(w.shape, (f(w + 1e-5) - f(w - 1e-5)) / 2e-5)


@mistake("numerical_gradient")
def gradient_as_one_number(f: Function, w: Array) -> Any:
    """the whole of w is nudged at once, which gives one number. Each entry needs a nudge of its
    own."""
    return (f(w + 1e-5) - f(w - 1e-5)) / 2e-5


@mistake("numerical_gradient")
def gradient_with_a_wide_nudge(f: Function, w: Array) -> Any:
    nudges = 0.5 * np.eye(w.size).reshape(w.size, *w.shape)
    return np.reshape([f(w + d) - f(w - d) for d in nudges], w.shape)


@mistake("numerical_gradient")
def gradient_left_flat(f: Function, w: Array) -> Any:
    """the slopes are returned as one long vector. They must have the shape of w."""
    nudges = 1e-5 * np.eye(w.size).reshape(w.size, *w.shape)
    return [(f(w + d) - f(w - d)) / 2e-5 for d in nudges]


@mistake("numerical_gradient")
def gradient_by_rows(f: Function, w: Array) -> Any:
    """a whole row of a matrix is nudged at a time. Each entry needs a nudge of its own."""
    gradient = np.zeros(w.shape)
    for i in range(len(w)):
        d = np.zeros(w.shape)
        d[i] = 1e-5
        gradient[i] = (f(w + d) - f(w - d)) / 2e-5
    return gradient


@mistake("numerical_gradient")
def gradient_never_put_back(f: Function, w: Array) -> Any:
    gradient = np.zeros(w.shape)
    for at in np.ndindex(w.shape):
        w[at] += 1e-5
        above = f(w)
        w[at] -= 2e-5
        gradient[at] = (above - f(w)) / 2e-5
    return gradient


@right_answer("numerical_gradient")
def gradient_one_way(f: Function, w: Array) -> Any:
    nudges = 1e-4 * np.eye(w.size).reshape(w.size, *w.shape)
    return np.reshape([(f(w + d) - f(w)) / 1e-4 for d in nudges], w.shape)


@right_answer("numerical_gradient")
def gradient_with_the_lessons_h(f: Function, w: Array) -> Any:
    nudges = 0.01 * np.eye(w.size).reshape(w.size, *w.shape)
    return np.reshape([(f(w + d) - f(w - d)) / 0.02 for d in nudges], w.shape)


@right_answer("numerical_gradient")
def gradient_there_and_back(f: Function, w: Array) -> Any:
    gradient = np.zeros(w.shape)
    for at in np.ndindex(w.shape):
        w[at] += 1e-5
        above = f(w)
        w[at] -= 2e-5
        gradient[at] = (above - f(w)) / 2e-5
        w[at] += 1e-5
    return gradient


@mistake("relu")
def relu_keeps_negatives(z: Array) -> Any:
    """the negative entries are kept, and the positive ones become 0."""
    return np.minimum(z, 0)


@mistake("relu")
def relu_absolute(z: Array) -> Any:
    """a negative entry loses its sign. It should become 0."""
    return np.abs(z)


@mistake("relu")
def relu_as_a_step(z: Array) -> Any:
    """every positive entry becomes 1. That is the slope: ReLU itself keeps z."""
    return z > 0


@mistake("relu")
def relu_capped(z: Array) -> Any:
    """the result is capped at 1. Unlike the sigmoid, ReLU has no ceiling."""
    return np.clip(z, 0, 1)


@mistake("relu")
def relu_leaky(z: Array) -> Any:
    """a hundredth of a negative entry is kept, as in the leaky ReLU. Here it becomes 0."""
    return np.maximum(z, 0.01 * z)


@mistake("relu")
def relu_in_place(z: Array) -> Any:
    z[z < 0] = 0
    return z


@right_answer("relu")
def relu_as_a_maximum(z: Array) -> Any:
    return np.maximum(0, z)


@right_answer("relu")
def relu_by_a_mask(z: Array) -> Any:
    return z * (z > 0)


@mistake("relu_slope")
def relu_slope_is_relu(z: Array) -> Any:
    """a positive z is kept. ReLU's line has the same steepness at every positive z."""
    return relu(z)


@mistake("relu_slope")
def relu_slope_is_the_sign(z: Array) -> Any:
    """the slope is -1 for a negative z. ReLU is flat there."""
    return np.sign(z)


@mistake("relu_slope")
def relu_slope_turned_round(z: Array) -> Any:
    """the two sides are swapped. ReLU is flat where z is negative."""
    return z < 0


@mistake("relu_slope")
def relu_slope_always_one(z: Array) -> Any:
    """the slope is 1 everywhere. ReLU is flat where z is negative."""
    return np.ones_like(z)


@mistake("relu_slope")
def relu_slope_by_dividing(z: Array) -> Any:
    return relu(z) / z


@right_answer("relu_slope")
def relu_slope_as_booleans(z: Array) -> Any:
    return z > 0


@right_answer("relu_slope")
def relu_slope_one_at_the_corner(z: Array) -> Any:
    return (z >= 0).astype(int)


@mistake("sigmoid_slope")
def sigmoid_slope_of_an_activation(z: Array) -> Any:
    """z is used as if it were the activation. This function is given z, so g has to be applied
    first."""
    return z * (1 - z)


@mistake("sigmoid_slope")
def sigmoid_slope_is_the_sigmoid(z: Array) -> Any:
    """the sigmoid itself is returned. That is its height, and not its slope."""
    return sigmoid(z)


@mistake("sigmoid_slope")
def sigmoid_slope_bracket_misplaced(z: Array) -> Any:
    """the second factor is g(1 - z). The subtraction comes after g."""
    return sigmoid(z) * sigmoid(1 - z)


@mistake("sigmoid_slope")
def sigmoid_slope_squashed_twice(z: Array) -> Any:
    """g is applied twice before the formula is used."""
    a = sigmoid(sigmoid(z))
    return a * (1 - a)


@mistake("sigmoid_slope")
def sigmoid_slope_overflows(z: Array) -> Any:
    """the slope is written with e to the -z above and below. That is right on paper, but far below
    zero it is infinity over infinity. Build it from `sigmoid`."""
    return np.exp(-z) / (1 + np.exp(-z)) ** 2


@right_answer("sigmoid_slope")
def sigmoid_slope_by_symmetry(z: Array) -> Any:
    return sigmoid(z) * sigmoid(-z)


@right_answer("sigmoid_slope")
def sigmoid_slope_by_cosh(z: Array) -> Any:
    return 0.25 / np.cosh(z / 2) ** 2


@mistake("Dense.forward")
def forward_no_activation(self: Dense, A_in: Array) -> Any:
    """the weighted sums are returned without g."""
    self.A_in, self.Z = A_in, A_in @ self.W + self.b
    return self.Z


@mistake("Dense.forward")
def forward_always_sigmoid(self: Dense, A_in: Array) -> Any:
    """the sigmoid is applied, whichever activation the layer was given."""
    self.A_in, self.Z = A_in, A_in @ self.W + self.b
    return sigmoid(self.Z)


@mistake("Dense.forward")
def forward_no_bias(self: Dense, A_in: Array) -> Any:
    """the biases are left out."""
    self.A_in, self.Z = A_in, A_in @ self.W
    return self.g(self.Z)


@mistake("Dense.forward")
def forward_remembered_by_the_class(self: Dense, A_in: Array) -> Any:
    type(self).A_in, type(self).Z = A_in, A_in @ self.W + self.b
    return self.g(self.Z)


@mistake("Dense.backward")
def backward_slope_at_the_activation(self: Dense, dA: Array) -> Any:
    """the slope is taken at the activation g(Z). It belongs at the weighted sum Z."""
    dZ = dA * self.slope(self.g(self.Z))
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_slope_at_da(self: Dense, dA: Array) -> Any:
    """the slope is taken at dA. It belongs at the Z that `forward` worked out."""
    dZ = dA * self.slope(dA)
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_slope_of_da(self: Dense, dA: Array) -> Any:
    """dA is put into the slope function. It should be multiplied by the slope at Z."""
    dZ = self.slope(dA)
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_no_slope(self: Dense, dA: Array) -> Any:
    """the activation's slope is left out, so that dA is used as dZ."""
    dZ = dA
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_g_for_its_slope(self: Dense, dA: Array) -> Any:
    """g is used where its slope is needed."""
    dZ = dA * self.g(self.Z)
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_without_da(self: Dense, dA: Array) -> Any:
    """dA is left out, so that the slope of the loss never reaches this layer."""
    dZ = self.slope(self.Z)
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_always_sigmoid_slope(self: Dense, dA: Array) -> Any:
    """the sigmoid's slope is used, whichever activation the layer was given."""
    dZ = dA * sigmoid(self.Z) * (1 - sigmoid(self.Z))
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_always_sigmoid_formula(self: Dense, dA: Array) -> Any:
    """the slope is worked out as a(1 - a). That holds only for the sigmoid, and this layer is given
    its own `slope`."""
    dZ = dA * self.g(self.Z) * (1 - self.g(self.Z))
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_averaged(self: Dense, dA: Array) -> Any:
    """dW and db are divided by the number of examples. The loss's average is already in dA, so here
    they only add."""
    dZ = dA * self.slope(self.Z)
    self.dW, self.db = self.A_in.T @ dZ / len(dZ), dZ.mean(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_mean_for_db(self: Dense, dA: Array) -> Any:
    """db is the mean over the examples. The loss's average is already in dA, so here they only
    add."""
    dZ = dA * self.slope(self.Z)
    self.dW, self.db = self.A_in.T @ dZ, dZ.mean(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_db_over_everything(self: Dense, dA: Array) -> Any:
    """db adds up all of dZ. Each unit has a bias of its own."""
    dZ = dA * self.slope(self.Z)
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum()
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_db_along_rows(self: Dense, dA: Array) -> Any:
    """db adds along the rows of dZ. A unit's bias is shared by the examples, which run down a
    column."""
    dZ = dA * self.slope(self.Z)
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=1)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_dw_transposed(self: Dense, dA: Array) -> Any:
    """dW has a row for each unit. It must have the shape of W, with a column for each."""
    dZ = dA * self.slope(self.Z)
    self.dW, self.db = dZ.T @ self.A_in, dZ.sum(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_input_not_transposed(self: Dense, dA: Array) -> Any:
    """A_in is not transposed in the product for dW. That product must add over the examples."""
    dZ = dA * self.slope(self.Z)
    self.dW, self.db = self.A_in @ dZ, dZ.sum(axis=0)
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_w_not_transposed(self: Dense, dA: Array) -> Any:
    """W is not transposed on the way back. That product must add over the units."""
    dZ = dA * self.slope(self.Z)
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    return dZ @ self.W


@mistake("Dense.backward")
def backward_passes_da_back(self: Dense, dA: Array) -> Any:
    """dA goes back through W without the activation's slope."""
    dZ = dA * self.slope(self.Z)
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    return dA @ self.W.T


@mistake("Dense.backward")
def backward_returns_dz(self: Dense, dA: Array) -> Any:
    """dZ is returned. It must still go back through W, to reach the layer's inputs."""
    dZ = dA * self.slope(self.Z)
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    return dZ


@mistake("Dense.backward")
def backward_updates_first(self: Dense, dA: Array) -> Any:
    """W is updated before the slope is passed back through it. `backward` must leave W alone:
    moving it is the job of `train`."""
    dZ = dA * self.slope(self.Z)
    self.dW, self.db = self.A_in.T @ dZ, dZ.sum(axis=0)
    self.W = self.W - 0.1 * self.dW
    return dZ @ self.W.T


@mistake("Dense.backward")
def backward_changes_da(self: Dense, dA: Array) -> Any:
    dA *= self.slope(self.Z)
    self.dW, self.db = self.A_in.T @ dA, dA.sum(axis=0)
    return dA @ self.W.T


@right_answer("Dense.backward")
def backward_by_example(self: Dense, dA: Array) -> Any:
    dZ = dA * self.slope(self.A_in @ self.W + self.b)
    self.dW = sum(np.outer(x, dz) for x, dz in zip(self.A_in, dZ, strict=True))
    self.db = sum(dZ)
    return [self.W @ dz for dz in dZ]


@mistake("train")
def train_uphill(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    """the weights move along their slopes, which is uphill. Step against them."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            layer.W += rate * layer.dW
            layer.b += rate * layer.db
    return losses


@mistake("train")
def train_without_biases(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    """the biases are never updated. They are learnt just as the weights are."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            layer.W -= rate * layer.dW
    return losses


@mistake("train")
def train_without_the_rate(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    """the whole slope is subtracted, and the rate is not used."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            layer.W -= layer.dW
            layer.b -= layer.db
    return losses


@mistake("train")
def train_biases_without_the_rate(
    layers: Network, X: Array, Y: Array, steps: int, rate: float
) -> Any:
    """the biases move by their whole slope. The rate applies to them too."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            layer.W -= rate * layer.dW
            layer.b -= layer.db
    return losses


@mistake("train")
def train_averaged_twice(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    """the slopes are divided by the number of examples. `loss_slope` has done that already."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y) / len(X)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            layer.W -= rate * layer.dW
            layer.b -= rate * layer.db
    return losses


@mistake("train")
def train_summed(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    """the slopes are those of the total cost, and not of its average over the examples."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y) * len(X)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            layer.W -= rate * layer.dW
            layer.b -= rate * layer.db
    return losses


@mistake("train")
def train_from_the_difference(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    """the slope that is passed back starts as A - Y. `backward` wants the slope of the loss for A,
    which `loss_slope` gives."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = A - Y
        for layer in reversed(layers):
            dA = layer.backward(dA)
            layer.W -= rate * layer.dW
            layer.b -= rate * layer.db
    return losses


@mistake("train")
def train_from_the_mean_difference(
    layers: Network, X: Array, Y: Array, steps: int, rate: float
) -> Any:
    """the slope that is passed back starts as (A - Y) / m. That is the last layer's dZ, but
    `backward` wants its dA, which `loss_slope` gives."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = (A - Y) / len(X)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            layer.W -= rate * layer.dW
            layer.b -= rate * layer.db
    return losses


@mistake("train")
def train_last_layer_only(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    """only the last layer is trained. The slope must go back through every layer, and each must be
    updated."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in layers[-1:]:
            dA = layer.backward(dA)
            layer.W -= rate * layer.dW
            layer.b -= rate * layer.db
    return losses


@mistake("train")
def train_never_updates(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    """the slopes are worked out, but no layer's W or b is changed."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in reversed(layers):
            dA = layer.backward(dA)

    return losses


@mistake("train")
def train_updates_before_backward(
    layers: Network, X: Array, Y: Array, steps: int, rate: float
) -> Any:
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in reversed(layers):
            layer.W -= rate * layer.dW
            layer.b -= rate * layer.db
            dA = layer.backward(dA)
    return losses


@mistake("train")
def train_in_forward_order(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in layers:
            dA = layer.backward(dA)
            layer.W -= rate * layer.dW
            layer.b -= rate * layer.db
    return losses


@mistake("train")
def train_one_step_short(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    losses = []
    for _ in range(steps - 1):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            layer.W -= rate * layer.dW
            layer.b -= rate * layer.db
    return losses


@mistake("train")
def train_returns_the_last_loss(
    layers: Network, X: Array, Y: Array, steps: int, rate: float
) -> Any:
    """only the last loss is returned. Keep one for every step."""
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            layer.W -= rate * layer.dW
            layer.b -= rate * layer.db
    return losses[-1]


@right_answer("train")
def train_in_place(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    losses = []
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            for weights, slopes in ((layer.W, layer.dW), (layer.b, layer.db)):
                weights -= rate * slopes
    return np.array(losses)


@right_answer("train")
def train_with_momentum(layers: Network, X: Array, Y: Array, steps: int, rate: float) -> Any:
    losses = []
    speeds = {id(layer): [0.0, 0.0] for layer in layers}
    for _ in range(steps):
        A = X
        for layer in layers:
            A = layer.forward(A)
        losses.append(cross_entropy(A, Y))
        dA = loss_slope(A, Y)
        for layer in reversed(layers):
            dA = layer.backward(dA)
            speed = speeds[id(layer)]
            speed[:] = 0.5 * speed[0] + layer.dW, 0.5 * speed[1] + layer.db
            layer.W, layer.b = layer.W - rate * speed[0], layer.b - rate * speed[1]
    return losses
