"""Known mistakes and other right answers for hw02.

Any weights can make a gate, so gates are diagnosed by behaviour, in `nnlesson.truth`. Their entries
here are one example of each diagnosis, under the id that it reports.
"""

from typing import Any

import numpy as np

from nnkit.catalogue import mistake, right_answer
from nnref import add_bias, sigmoid, theta_and, theta_nor, theta_not, theta_or, to_theta, xnor_net
from nnref.layers import Array


@mistake("theta_shapes")
def theta_shapes_swapped(sizes: list[int]) -> Any:
    """rows and columns are swapped. A row belongs to a unit in the layer being computed."""
    return [(sizes[j] + 1, sizes[j + 1]) for j in range(len(sizes) - 1)]


@mistake("theta_shapes")
def theta_shapes_from_then_to(sizes: list[int]) -> Any:
    """ "from this layer to the next" is read as rows, then columns. A row belongs to a unit in the
    layer being computed."""
    return [(sizes[j], sizes[j + 1] + 1) for j in range(len(sizes) - 1)]


@mistake("theta_shapes")
def theta_shapes_of_w(sizes: list[int]) -> Any:
    """homework 1's shapes are used, with a column per unit and no place for the bias."""
    return [(sizes[j], sizes[j + 1]) for j in range(len(sizes) - 1)]


@mistake("theta_shapes")
def theta_shapes_no_bias_column(sizes: list[int]) -> Any:
    """the bias unit is forgotten. It has weights too."""
    return [(sizes[j + 1], sizes[j]) for j in range(len(sizes) - 1)]


@mistake("theta_shapes")
def theta_shapes_bias_on_both_sides(sizes: list[int]) -> Any:
    """the next layer's bias unit gets a row too. Nothing feeds into a bias unit."""
    return [(sizes[j + 1] + 1, sizes[j] + 1) for j in range(len(sizes) - 1)]


@mistake("theta_shapes")
def theta_shapes_bias_as_a_row(sizes: list[int]) -> Any:
    """the extra 1 goes to the rows. The bias unit is read, and never computed."""
    return [(sizes[j + 1] + 1, sizes[j]) for j in range(len(sizes) - 1)]


@mistake("theta_shapes")
def theta_shapes_bias_only_on_input(sizes: list[int]) -> Any:
    """only the input gets a bias unit. Every layer that is read gets one."""
    return [(sizes[j + 1], sizes[j] + (j == 0)) for j in range(len(sizes) - 1)]


@mistake("theta_shapes")
def theta_shapes_subscript_as_arithmetic(sizes: list[int]) -> Any:
    """s with subscript j+1 is read as this layer's size plus one. It means the next layer's
    size."""
    return [(sizes[j] + 1, sizes[j] + 1) for j in range(len(sizes) - 1)]


@mistake("theta_shapes")
def theta_shapes_columns_from_input(sizes: list[int]) -> Any:
    """every matrix reads the input layer. Each reads the layer just before it."""
    return [(sizes[j + 1], sizes[0] + 1) for j in range(len(sizes) - 1)]


@mistake("theta_shapes")
def theta_shapes_skips_last(sizes: list[int]) -> Any:
    """the last matrix is missing. There is one for every gap between layers."""
    return [(sizes[j + 1], sizes[j] + 1) for j in range(len(sizes) - 2)]


@mistake("theta_shapes")
def theta_shapes_skips_first(sizes: list[int]) -> Any:
    """the first matrix is missing. Layers are numbered from 1 here, but Python still counts from
    0."""
    return [(sizes[j + 1], sizes[j] + 1) for j in range(1, len(sizes) - 1)]


@mistake("theta_shapes")
def theta_shapes_one_per_layer(sizes: list[int]) -> Any:
    """there is a matrix for every layer. There is one for every gap between layers."""
    return [(sizes[j], sizes[j - 1] + 1) for j in range(len(sizes))]


@mistake("theta_shapes")
def theta_shapes_returns_early(sizes: list[int]) -> Any:
    """only the first shape is found. Check that the `return` waits for the loop to finish."""
    return [(sizes[1], sizes[0] + 1)]


@right_answer("theta_shapes")
def theta_shapes_by_slices(sizes: list[int]) -> Any:
    return np.array([sizes[1:], np.add(sizes[:-1], 1)]).T


@mistake("add_bias")
def add_bias_last(a: Array) -> Any:
    """the bias unit goes at the end. It has to line up with column 0 of Theta."""
    return np.append(a, 1)


@mistake("add_bias")
def add_bias_zero(a: Array) -> Any:
    """the bias unit is 0, which would switch every bias off."""
    return np.append(0, a)


@mistake("add_bias")
def add_bias_to_every_value(a: Array) -> Any:
    """1 is added to every value. With an array, `+` does arithmetic and does not join."""
    return a + 1


@mistake("add_bias")
def add_bias_overwrites_first(a: Array) -> Any:
    """the 1 replaces the first value. The result should be one longer."""
    return np.append(1, a[1:])


@mistake("add_bias")
def add_bias_second(a: Array) -> Any:
    """the 1 goes in at position 1. Positions count from 0."""
    return np.insert(a, 1, 1)


@mistake("add_bias")
def add_bias_arguments_swapped(a: Array) -> Any:
    """a 0 is put at position 1, instead of a 1 at position 0. Check the order of the arguments."""
    return np.insert(a, 1, 0)


@mistake("add_bias")
def add_bias_unchanged(a: Array) -> Any:
    """nothing is added. NumPy's joining functions return a new array and leave the old one
    alone."""
    return a


@mistake("add_bias")
def add_bias_both_ends(a: Array) -> Any:
    """a 1 is added at both ends."""
    return np.pad(a, 1, constant_values=1)


@mistake("add_bias")
def add_bias_only_if_absent(a: Array) -> Any:
    """the 1 is skipped when the first value is already 1. That value is a real activation."""
    return a if a[0] == 1 else np.append(1, a)


@mistake("add_bias")
def add_bias_whole_numbers(a: Array) -> Any:
    return np.append(1, a).astype(int)


@right_answer("add_bias")
def add_bias_as_list(a: Array) -> Any:
    return [1, *a]


@mistake("to_theta")
def to_theta_bias_last(W: Array, b: Array) -> Any:
    """the biases are in the last column. They have to line up with the bias unit."""
    return np.column_stack([W.T, b])


@mistake("to_theta")
def to_theta_ones_for_biases(W: Array, b: Array) -> Any:
    """column 0 holds ones. The 1 is the bias unit's value, and Theta holds the weights on it."""
    return np.column_stack([np.ones(len(b)), W.T])


@mistake("to_theta")
def to_theta_zeros_for_biases(W: Array, b: Array) -> Any:
    """column 0 is left as zeros, so the biases are lost."""
    return np.column_stack([0 * b, W.T])


@mistake("to_theta")
def to_theta_one_bias_for_all(W: Array, b: Array) -> Any:
    """every row gets the first bias. Each unit has its own."""
    return np.insert(W.T, 0, b[0], axis=1)


@mistake("to_theta")
def to_theta_biases_negated(W: Array, b: Array) -> Any:
    """the biases change sign. They keep their values."""
    return np.column_stack([-b, W.T])


@mistake("to_theta")
def to_theta_no_biases(W: Array, b: Array) -> Any:
    """the biases are left out."""
    return W.T


@mistake("to_theta")
def to_theta_units_as_columns(W: Array, b: Array) -> Any:
    """the units stay in columns, as they are in W. In Theta each unit is a row."""
    return np.vstack([b, W])


@mistake("to_theta")
def to_theta_not_transposed(W: Array, b: Array) -> Any:
    """W is used as it stands. A unit's weights are a column of W, but a row of Theta."""
    return np.column_stack([b, W])


@mistake("to_theta")
def to_theta_reshaped(W: Array, b: Array) -> Any:
    """W is reshaped. That gives the right shape, but does not turn columns into rows."""
    return np.column_stack([b, W.reshape(len(b), -1)])


@mistake("to_theta")
def to_theta_stacked_then_reshaped(W: Array, b: Array) -> Any:
    """the stacked matrix is reshaped. That gives the right shape, but does not turn columns into
    rows."""
    return np.vstack([b, W]).reshape(len(b), -1)


@mistake("to_theta")
def to_theta_guesses_orientation(W: Array, b: Array) -> Any:
    """W is transposed only when its shape demands it. Its layout is the same even when it is
    square."""
    return np.column_stack([b, W if len(W) == len(b) else W.T])


@mistake("to_theta")
def to_theta_bias_added_to_weights(W: Array, b: Array) -> Any:
    """the biases are added to the weights. They get a column of their own."""
    return (W + b).T


@right_answer("to_theta")
def to_theta_row_by_row(W: Array, b: Array) -> Any:
    return [[b[j], *W[:, j]] for j in range(len(b))]


@mistake("forward_theta")
def forward_theta_no_bias_unit(x: Array, thetas: list[Array]) -> Any:
    """the bias column of each Theta is ignored."""
    for theta in thetas:
        x = sigmoid(theta[:, 1:] @ x)
    return x


@mistake("forward_theta")
def forward_theta_bias_unit_last(x: Array, thetas: list[Array]) -> Any:
    """the bias unit goes at the end. It has to line up with column 0 of Theta."""
    for theta in thetas:
        x = sigmoid(theta @ np.append(x, 1))
    return x


@mistake("forward_theta")
def forward_theta_never_squashes(x: Array, thetas: list[Array]) -> Any:
    """g is never applied, so the layers pass on raw weighted sums."""
    for theta in thetas:
        x = theta @ add_bias(x)
    return x


@mistake("forward_theta")
def forward_theta_squashes_only_at_end(x: Array, thetas: list[Array]) -> Any:
    """g is applied only once, at the very end. Every layer squashes its sums before the next reads
    them."""
    for theta in thetas:
        x = theta @ add_bias(x)
    return sigmoid(x)


@mistake("forward_theta")
def forward_theta_output_squashed_twice(x: Array, thetas: list[Array]) -> Any:
    """g is applied once more to the output, which its layer has already squashed."""
    for theta in thetas:
        x = sigmoid(theta @ add_bias(x))
    return sigmoid(x)


@mistake("forward_theta")
def forward_theta_output_not_squashed(x: Array, thetas: list[Array]) -> Any:
    """the last layer skips g. The output layer is a layer like the others."""
    for theta in thetas[:-1]:
        x = sigmoid(theta @ add_bias(x))
    return thetas[-1] @ add_bias(x)


@mistake("forward_theta")
def forward_theta_bias_after_g(x: Array, thetas: list[Array]) -> Any:
    """the bias is added after g. It belongs to the weighted sum."""
    for theta in thetas:
        x = sigmoid(theta[:, 1:] @ x) + theta[:, 0]
    return x


@mistake("forward_theta")
def forward_theta_bias_unit_on_output(x: Array, thetas: list[Array]) -> Any:
    """the output gets a bias unit too. Only a layer that is about to be read needs one."""
    for theta in thetas:
        x = sigmoid(theta @ add_bias(x))
    return add_bias(x)


@mistake("forward_theta")
def forward_theta_drops_first_output(x: Array, thetas: list[Array]) -> Any:
    """the first output is dropped as if it were a bias unit. The output layer has none."""
    for theta in thetas:
        x = sigmoid(theta @ add_bias(x))
    return x[1:]


@mistake("forward_theta")
def forward_theta_hidden_rounded(x: Array, thetas: list[Array]) -> Any:
    """hidden activations are rounded to 0 or 1. Even in a gate, they pass on as they are."""
    for theta in thetas[:-1]:
        x = np.round(sigmoid(theta @ add_bias(x)))
    return sigmoid(thetas[-1] @ add_bias(x))


@mistake("forward_theta")
def forward_theta_returns_decisions(x: Array, thetas: list[Array]) -> Any:
    """activations are turned into 0s and 1s. Even in a gate, they stay as they are."""
    for theta in thetas:
        x = sigmoid(theta @ add_bias(x))
    return x >= 0.5


@mistake("forward_theta")
def forward_theta_returns_class(x: Array, thetas: list[Array]) -> Any:
    """the position of the largest output is returned. This function gives the activations."""
    for theta in thetas:
        x = sigmoid(theta @ add_bias(x))
    return np.argmax(x)


@mistake("forward_theta")
def forward_theta_returns_one_number(x: Array, thetas: list[Array]) -> Any:
    """only the first output is returned, as a bare number. A network can have several outputs."""
    for theta in thetas:
        x = sigmoid(theta @ add_bias(x))
    return x[0]


@mistake("forward_theta")
def forward_theta_skips_last_layer(x: Array, thetas: list[Array]) -> Any:
    """the last matrix is left out. Check where the loop stops."""
    for theta in thetas[:-1]:
        x = sigmoid(theta @ add_bias(x))
    return x


@mistake("forward_theta")
def forward_theta_skips_first_layer(x: Array, thetas: list[Array]) -> Any:
    """the first matrix is left out. Layers are numbered from 1 here, but Python still counts from
    0."""
    for theta in thetas[1:]:
        x = sigmoid(theta @ add_bias(x))
    return x


@mistake("forward_theta")
def forward_theta_backwards(x: Array, thetas: list[Array]) -> Any:
    """the matrices are applied last to first."""
    for theta in reversed(thetas):
        x = sigmoid(theta @ add_bias(x))
    return x


@mistake("forward_theta")
def forward_theta_two_layers_only(x: Array, thetas: list[Array]) -> Any:
    """the network is taken to have exactly two matrices. `thetas` can be any length."""
    for theta in (thetas[0], thetas[1]):
        x = sigmoid(theta @ add_bias(x))
    return x


@mistake("forward_theta")
def forward_theta_returns_first_layer(x: Array, thetas: list[Array]) -> Any:
    """only the first matrix is applied. Check that the `return` waits for the loop to finish."""
    for theta in thetas[:1]:
        x = sigmoid(theta @ add_bias(x))
    return x


@mistake("forward_theta")
def forward_theta_units_as_columns(x: Array, thetas: list[Array]) -> Any:
    """the columns of Theta are read as the units, as in homework 1. Here each unit is a row."""
    for theta in thetas:
        x = sigmoid(add_bias(x) @ theta)
    return x


@mistake("forward_theta")
def forward_theta_squeezed(x: Array, thetas: list[Array]) -> Any:
    for theta in thetas:
        x = sigmoid(theta @ add_bias(x))
    return np.squeeze(x)


@right_answer("forward_theta")
def forward_theta_by_slices(x: Array, thetas: list[Array]) -> Any:
    for theta in thetas:
        x = sigmoid(theta[:, 0] + theta[:, 1:].dot(x))
    return list(x)


@mistake("forward_theta")
def forward_theta_bias_unit_squashed(x: Array, thetas: list[Array]) -> Any:
    """the bias unit is added before g, and so gets squashed to 0.73. It must stay 1."""
    a = add_bias(x)
    for theta in thetas:
        a = sigmoid(add_bias(theta @ a))
    return a[1:]


@mistake("forward_theta")
def forward_theta_bias_only_on_input(x: Array, thetas: list[Array]) -> Any:
    """only the input gets a bias unit. Every layer needs one before it is read."""
    a = sigmoid(thetas[0] @ add_bias(x))
    for theta in thetas[1:]:
        a = sigmoid(theta[:, 1:] @ a)
    return a


@mistake("forward_theta")
def forward_theta_input_to_every_layer(x: Array, thetas: list[Array]) -> Any:
    """every layer reads the original input. Layers form a chain: each reads what the one before it
    gave."""
    return [sigmoid(theta @ add_bias(x)) for theta in thetas][-1]


@mistake("theta_and")
def gate_is_a_vector() -> Any:
    """the gate is a vector, not a matrix with one row."""
    return np.array([-30.0, 20.0, 20.0])


@mistake("theta_and")
def weights_too_small() -> Any:
    """the weights are too small, as if the sigmoid were a hard step."""
    return np.array([[-1.5, 1.0, 1.0]])


@mistake("theta_and")
def bias_is_last() -> Any:
    """the bias is written last."""
    return np.array([[20.0, 20.0, -30.0]])


@mistake("theta_or")
def bias_is_off() -> Any:
    """the weights suit the gate, but the bias is too strong or too weak for them."""
    return np.array([[-20.0, 10.0, 10.0]])


@mistake("xor_net")
def weights_for_relu() -> Any:
    """the weights are a recipe for ReLU units, not for sigmoids."""
    return [np.array([[0.0, 1, 1], [-1, 1, 1]]), np.array([[0.0, 1, -2]])]


@mistake("theta_or")
def corner_on_the_boundary() -> Any:
    """the border runs through a corner."""
    return np.array([[0.0, 20.0, 20.0]])


@mistake("theta_nand")
def computes_another_gate() -> Any:
    """the weights make a different gate, as when NAND and NOR are confused."""
    return np.array([[10.0, -20.0, -20.0]])


@right_answer("theta_and")
def theta_and_barely_strong_enough() -> Any:
    return [[-6.9, 4.6, 4.6]]


@right_answer("theta_or")
def theta_or_from_to_theta() -> Any:
    return to_theta(np.array([[9.0], [30.0]]), np.array([-4.0]))


@mistake("xnor_net")
def gates_listed_as_layers() -> Any:
    """gates that work side by side are listed as layers."""
    return [theta_and, theta_nor, theta_or]


@right_answer("xnor_net")
def xnor_net_with_three_hidden_units() -> Any:
    return ([[-15, 10, 10], [5, -10, -10], [0, 0, 0]], [[-5, 10, 10, 0]])


@mistake("xor_net")
def no_hidden_layer() -> Any:
    """there is no hidden layer, as if one straight border could do."""
    return [theta_or]


@mistake("xor_net")
def xor_from_or_and_nor() -> Any:
    """XOR is built as AND(OR, NOR), which is always 0."""
    return [np.vstack([theta_or, theta_nor]), theta_and]


@right_answer("xor_net")
def xor_net_as_not_xnor() -> Any:
    return [*xnor_net, theta_not]
