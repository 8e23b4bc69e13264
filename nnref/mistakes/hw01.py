"""Known mistakes and other right answers for hw01."""

from typing import Any

import numpy as np

from nnkit.catalogue import mistake, right_answer
from nnref import dense, neuron, sigmoid
from nnref.layers import Array, Layers


@mistake("sigmoid")
def sigmoid_sign_flipped(z: Any) -> Any:
    """the sign in the exponent is flipped, so that the curve falls where it should rise."""
    return 1 / (1 + np.exp(z))


@mistake("sigmoid")
def sigmoid_lost_brackets(z: Any) -> Any:
    """the brackets round the denominator are missing. Python divides before it adds."""
    return 1 / 1 + np.exp(-z)


@mistake("sigmoid")
def sigmoid_minus_in_denominator(z: Any) -> Any:
    """the power is subtracted in the denominator. Compare your signs with the formula's."""
    return 1 / (1 - np.exp(-z))


@mistake("sigmoid")
def sigmoid_one_missing(z: Any) -> Any:
    """the 1 is missing from the denominator, so nothing holds the result below 1."""
    return 1 / np.exp(-z)


@mistake("sigmoid")
def sigmoid_one_inside_exponent(z: Any) -> Any:
    """the 1 ends up inside the exponent. Check where the brackets close."""
    return 1 / np.exp(1 - z)


@mistake("sigmoid")
def sigmoid_is_tanh(z: Any) -> Any:
    """tanh is used. It is S-shaped too, but runs from -1 to 1."""
    return np.tanh(z)


@mistake("sigmoid")
def sigmoid_is_step(z: Any) -> Any:
    """the output jumps straight from 0 to 1. The sigmoid passes through every value between."""
    return np.asarray(z) >= 0


@mistake("sigmoid")
def sigmoid_base_two(z: Any) -> Any:
    """the power has base 2 instead of e."""
    return 1 / (1 + 2.0**-z)


@mistake("sigmoid")
def sigmoid_base_ten(z: Any) -> Any:
    """the power has base 10 instead of e."""
    return 1 / (1 + 10.0**-z)


@mistake("sigmoid")
def sigmoid_e_times_z(z: Any) -> Any:
    """e is multiplied by -z instead of raised to that power."""
    return 1 / (1 + np.e * -z)


@mistake("sigmoid")
def sigmoid_drops_sign(z: Any) -> Any:
    """the sign of z is dropped, so negative inputs are treated as positive."""
    return 1 / (1 + np.exp(-np.abs(z)))


@mistake("sigmoid")
def sigmoid_is_derivative(z: Any) -> Any:
    """the sigmoid's slope is computed instead of its height."""
    return np.exp(-np.abs(z)) / (1 + np.exp(-np.abs(z))) ** 2


@mistake("sigmoid")
def sigmoid_overflows(z: Any) -> Any:
    """a huge power of e is divided by another. On paper they cancel, but a computer sees inf /
    inf."""
    return np.exp(z) / (1 + np.exp(z))


@mistake("sigmoid")
def sigmoid_whole_number_container(z: Any) -> Any:
    """the results are stored in an array of the input's type. An array of ints cannot hold
    fractions."""
    z = np.asarray(z)
    result = np.zeros_like(z)
    result[...] = 1 / (1 + np.exp(-z))
    return result


@mistake("sigmoid")
def sigmoid_flattens(z: Any) -> Any:
    """the input is flattened and never given its shape back."""
    return 1 / (1 + np.exp(-np.ravel(z)))


@mistake("sigmoid")
def sigmoid_numbers_only(z: Any) -> Any:
    return 1 / (1 + np.exp(-z)) if z > 0 else np.exp(z) / (1 + np.exp(z))


@mistake("sigmoid")
def sigmoid_clips_tightly(z: Any) -> Any:
    return 1 / (1 + np.exp(-np.clip(z, -15, 15)))


@mistake("sigmoid")
def sigmoid_changes_argument(z: Any) -> Any:
    z *= -1
    return 1 / (1 + np.exp(z))


@mistake("sigmoid")
def sigmoid_power_of_a_plain_number(z: Any) -> Any:
    return 1 / (1 + np.e**-z)


@right_answer("sigmoid")
def sigmoid_by_tanh(z: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(z / 2)


@right_answer("sigmoid")
def sigmoid_entry_by_entry(z: Any) -> Any:
    import math

    if np.ndim(z):
        return [sigmoid_entry_by_entry(part) for part in z]
    return 1 / (1 + math.exp(-z)) if z > 0 else math.exp(z) / (1 + math.exp(z))


@mistake("neuron")
def neuron_no_activation(x: Array, w: Array, b: float) -> Any:
    """the weighted sum is returned without g."""
    return w @ x + b


@mistake("neuron")
def neuron_no_bias(x: Array, w: Array, b: float) -> Any:
    """the bias is left out."""
    return sigmoid(w @ x)


@mistake("neuron")
def neuron_bias_subtracted(x: Array, w: Array, b: float) -> Any:
    """the bias is subtracted. If you wrote g out in full, check that the minus sign in the
    exponent covers the whole sum."""
    return sigmoid(w @ x - b)


@mistake("neuron")
def neuron_bias_after_g(x: Array, w: Array, b: float) -> Any:
    """the bias is added after g. It belongs to the weighted sum."""
    return sigmoid(w @ x) + b


@mistake("neuron")
def neuron_bias_per_feature(x: Array, w: Array, b: float) -> Any:
    """the bias is added once for every feature. It counts only once."""
    return sigmoid(np.sum(w * x + b))


@mistake("neuron")
def neuron_bias_multiplied(x: Array, w: Array, b: float) -> Any:
    """the sum is multiplied by the bias."""
    return sigmoid(w @ x * b)


@mistake("neuron")
def neuron_bias_on_features(x: Array, w: Array, b: float) -> Any:
    """the bias is added to the features before they are weighted."""
    return sigmoid(w @ (x + b))


@mistake("neuron")
def neuron_never_summed(x: Array, w: Array, b: float) -> Any:
    """the products are never added up. `*` multiplies entry by entry, and a dot product also
    sums."""
    return sigmoid(w * x + b)


@mistake("neuron")
def neuron_averaged(x: Array, w: Array, b: float) -> Any:
    """the products are averaged. A weighted sum only adds them."""
    return sigmoid(np.mean(w * x) + b)


@mistake("neuron")
def neuron_sums_multiplied(x: Array, w: Array, b: float) -> Any:
    """the features and the weights are each totalled before multiplying. Each feature has its own
    weight."""
    return sigmoid(w.sum() * x.sum() + b)


@mistake("neuron")
def neuron_weights_added(x: Array, w: Array, b: float) -> Any:
    """the weights are added to the features instead of multiplying them."""
    return sigmoid(np.sum(w + x) + b)


@mistake("neuron")
def neuron_skips_first_feature(x: Array, w: Array, b: float) -> Any:
    """the first feature is skipped. The maths counts from 1, but Python counts from 0."""
    return sigmoid(w[1:] @ x[1:] + b)


@mistake("neuron")
def neuron_skips_last_feature(x: Array, w: Array, b: float) -> Any:
    """the last feature is skipped. Check where the loop stops."""
    return sigmoid(w[:-1] @ x[:-1] + b)


@mistake("neuron")
def neuron_first_product_only(x: Array, w: Array, b: float) -> Any:
    """only the first feature counts. Check that the `return` waits for the loop to finish."""
    return sigmoid(w[0] * x[0] + b)


@mistake("neuron")
def neuron_last_product_only(x: Array, w: Array, b: float) -> Any:
    """only the last feature counts, as when a running total is overwritten on each turn."""
    return sigmoid(w[-1] * x[-1] + b)


@mistake("neuron")
def neuron_squashes_each_product(x: Array, w: Array, b: float) -> Any:
    """g is applied to each product before summing. It applies once, to the total."""
    return np.sum(sigmoid(w * x)) + b


@mistake("neuron")
def neuron_squashed_twice(x: Array, w: Array, b: float) -> Any:
    """g is applied twice."""
    return sigmoid(sigmoid(w @ x + b))


@mistake("neuron")
def neuron_sign_flipped(x: Array, w: Array, b: float) -> Any:
    """the weighted sum reaches g with its sign flipped."""
    return sigmoid(-(w @ x + b))


@mistake("neuron")
def neuron_returns_decision(x: Array, w: Array, b: float) -> Any:
    """the activation is turned into 0 or 1. A neuron gives the activation itself."""
    return w @ x + b >= 0


@mistake("neuron")
def neuron_returns_vector(x: Array, w: Array, b: float) -> Any:
    return np.array([sigmoid(w @ x + b)])


@mistake("neuron")
def neuron_inline_math_exp(x: Array, w: Array, b: float) -> Any:
    import math

    return 1 / (1 + math.exp(-(w @ x + b)))


@right_answer("neuron")
def neuron_by_loop(x: Array, w: Array, b: float) -> Any:
    total = b
    for weight, feature in zip(w, x, strict=True):
        total += weight * feature
    return sigmoid(total)


@mistake("dense")
def dense_no_activation(a_in: Array, W: Array, b: Array) -> Any:
    """the weighted sums are returned without g."""
    return a_in @ W + b


@mistake("dense")
def dense_no_bias(a_in: Array, W: Array, b: Array) -> Any:
    """the biases are left out."""
    return sigmoid(a_in @ W)


@mistake("dense")
def dense_bias_subtracted(a_in: Array, W: Array, b: Array) -> Any:
    """the biases are subtracted. A larger bias should make a unit more active."""
    return sigmoid(a_in @ W - b)


@mistake("dense")
def dense_bias_after_g(a_in: Array, W: Array, b: Array) -> Any:
    """the bias is added after g. It belongs to the weighted sum."""
    return sigmoid(a_in @ W) + b


@mistake("dense")
def dense_one_bias_for_all(a_in: Array, W: Array, b: Array) -> Any:
    """every unit gets the first bias. Each unit has its own."""
    return sigmoid(a_in @ W + b[0])


@mistake("dense")
def dense_all_biases_for_each(a_in: Array, W: Array, b: Array) -> Any:
    """every unit gets the sum of all the biases. Each unit has just its own."""
    return sigmoid(a_in @ W + b.sum())


@mistake("dense")
def dense_bias_per_input(a_in: Array, W: Array, b: Array) -> Any:
    """a unit's bias is added once for every input. It counts only once."""
    return sigmoid(a_in @ W + len(W) * b)


@mistake("dense")
def dense_squashed_twice(a_in: Array, W: Array, b: Array) -> Any:
    """g is applied twice. Check whether a function that you call already applies it."""
    return sigmoid(sigmoid(a_in @ W + b))


@mistake("dense")
def dense_rows_as_units(a_in: Array, W: Array, b: Array) -> Any:
    """the rows of W are read as the units. Here a unit's weights are a column."""
    return sigmoid(a_in @ W.T + b)


@mistake("dense")
def dense_guesses_orientation(a_in: Array, W: Array, b: Array) -> Any:
    """W is turned round whenever its shape allows. Its layout is always the same, even when it is
    square."""
    return sigmoid(a_in @ (W.T if len(W) == len(b) else W) + b)


@mistake("dense")
def dense_averaged(a_in: Array, W: Array, b: Array) -> Any:
    """the products are averaged. A weighted sum only adds them."""
    return sigmoid(a_in @ W / len(W) + b)


@mistake("dense")
def dense_sign_flipped(a_in: Array, W: Array, b: Array) -> Any:
    """the weighted sum reaches g with its sign flipped."""
    return sigmoid(-(a_in @ W + b))


@mistake("dense")
def dense_uses_relu(a_in: Array, W: Array, b: Array) -> Any:
    """ReLU is used in place of the sigmoid."""
    return np.maximum(0, a_in @ W + b)


@mistake("dense")
def dense_uses_tanh(a_in: Array, W: Array, b: Array) -> Any:
    """tanh is used in place of the sigmoid."""
    return np.tanh(a_in @ W + b)


@mistake("dense")
def dense_returns_decisions(a_in: Array, W: Array, b: Array) -> Any:
    """the activations are turned into 0s and 1s. A layer passes them on as they are."""
    return a_in @ W + b >= 0


@mistake("dense")
def dense_rounded(a_in: Array, W: Array, b: Array) -> Any:
    return np.round(sigmoid(a_in @ W + b), 6)


@mistake("dense")
def dense_changes_biases(a_in: Array, W: Array, b: Array) -> Any:
    result = sigmoid(a_in @ W + b)
    b *= 2
    return result


@mistake("dense")
def dense_never_summed(a_in: Array, W: Array, b: Array) -> Any:
    """the products are never added up. `*` multiplies entry by entry, and a dot product also
    sums."""
    return sigmoid(a_in[:, None] * W + b)


@mistake("dense")
def dense_counts_inputs_as_units(a_in: Array, W: Array, b: Array) -> Any:
    """the number of units is taken from the inputs. W has a row per input and a column per unit."""
    return [neuron(a_in, W[:, j], b[j]) for j in range(len(a_in))]


@mistake("dense")
def dense_returns_early(a_in: Array, W: Array, b: Array) -> Any:
    """only the first unit is computed. Check that the `return` waits for the loop to finish."""
    result = np.zeros(len(b))
    result[0] = neuron(a_in, W[:, 0], b[0])
    return result


@mistake("dense")
def dense_skips_last_unit(a_in: Array, W: Array, b: Array) -> Any:
    """the last unit is never computed. Check where the loop stops."""
    return [*sigmoid(a_in @ W + b)[:-1], 0]


@mistake("dense")
def dense_skips_first_unit(a_in: Array, W: Array, b: Array) -> Any:
    """the first unit is never computed. The maths counts from 1, but Python counts from 0."""
    return [0, *sigmoid(a_in @ W + b)[1:]]


@mistake("dense")
def dense_last_unit_only(a_in: Array, W: Array, b: Array) -> Any:
    """each unit's activation overwrites the one before, so only the last is kept."""
    return neuron(a_in, W[:, -1], b[-1])


@mistake("dense")
def dense_same_weights_for_all(a_in: Array, W: Array, b: Array) -> Any:
    """every unit uses the first column of W. Each unit has its own."""
    return sigmoid(a_in @ W[:, 0] + b)


@mistake("dense")
def dense_total_not_reset(a_in: Array, W: Array, b: Array) -> Any:
    """the running total carries over from one unit to the next. Each unit starts afresh."""
    return sigmoid(np.cumsum(a_in @ W) + b)


@mistake("dense")
def dense_total_and_bias_not_reset(a_in: Array, W: Array, b: Array) -> Any:
    """the running total, biases included, carries over from one unit to the next. Each unit starts
    afresh."""
    return sigmoid(np.cumsum(a_in @ W + b))


@mistake("dense")
def dense_last_product_only(a_in: Array, W: Array, b: Array) -> Any:
    """only the last input counts, as when a running total is overwritten on each turn."""
    return sigmoid(a_in[-1] * W[-1] + b)


@mistake("dense")
def dense_reshapes_weights(a_in: Array, W: Array, b: Array) -> Any:
    """W is reshaped where it should be transposed. That gives the right shape with the weights
    jumbled."""
    return sigmoid(W.reshape(len(b), -1) @ a_in + b)


@mistake("dense")
def dense_one_total(a_in: Array, W: Array, b: Array) -> Any:
    """all the units are added into one total. Each unit has a sum of its own."""
    return sigmoid(np.sum(a_in @ W) + b)


@mistake("dense")
def dense_squeezed(a_in: Array, W: Array, b: Array) -> Any:
    return np.squeeze(sigmoid(a_in @ W + b))


@right_answer("dense")
def dense_by_neurons(a_in: Array, W: Array, b: Array) -> Any:
    return [neuron(a_in, W[:, j], b[j]) for j in range(len(b))]


@right_answer("dense")
def dense_by_einsum(a_in: Array, W: Array, b: Array) -> Any:
    activations = np.zeros_like(b)
    activations[:] = sigmoid(np.einsum("i,ij->j", a_in, W) + b)
    return activations


@mistake("forward")
def forward_returns_first_layer(x: Array, layers: Layers) -> Any:
    """only the first layer is applied. Check that the `return` waits for the loop to finish."""
    return dense(x, *layers[0])


@mistake("forward")
def forward_input_to_every_layer(x: Array, layers: Layers) -> Any:
    """every layer reads the original input. Layers form a chain: each reads what the one before it
    gave."""
    return [dense(x, W, b) for W, b in layers][-1]


@mistake("forward")
def forward_two_layers_only(x: Array, layers: Layers) -> Any:
    """the network is taken to have exactly two layers. `layers` can be any length."""
    return dense(dense(x, *layers[0]), *layers[1])


@mistake("forward")
def forward_three_layers_only(x: Array, layers: Layers) -> Any:
    """the network is taken to have exactly three layers. `layers` can be any length."""
    return dense(dense(dense(x, *layers[0]), *layers[1]), *layers[2])


@mistake("forward")
def forward_first_and_last_only(x: Array, layers: Layers) -> Any:
    """only the first and the last layer are applied, whatever the depth."""
    return dense(dense(x, *layers[0]), *layers[-1])


@mistake("forward")
def forward_skips_last_layer(x: Array, layers: Layers) -> Any:
    """the last layer is left out. Check where the loop stops."""
    for W, b in layers[:-1]:
        x = dense(x, W, b)
    return x


@mistake("forward")
def forward_skips_first_layer(x: Array, layers: Layers) -> Any:
    """the first layer is left out. The input is layer 0, but `layers[0]` is the first layer with
    weights."""
    for W, b in layers[1:]:
        x = dense(x, W, b)
    return x


@mistake("forward")
def forward_backwards(x: Array, layers: Layers) -> Any:
    """the layers are applied last to first."""
    for W, b in reversed(layers):
        x = dense(x, W, b)
    return x


@mistake("forward")
def forward_squashes_only_at_end(x: Array, layers: Layers) -> Any:
    """g is applied only once, at the very end. Every layer squashes its sums before the next reads
    them."""
    for W, b in layers:
        x = x @ W + b
    return sigmoid(x)


@mistake("forward")
def forward_never_squashes(x: Array, layers: Layers) -> Any:
    """g is never applied, so the layers pass on raw weighted sums."""
    for W, b in layers:
        x = x @ W + b
    return x


@mistake("forward")
def forward_output_not_squashed(x: Array, layers: Layers) -> Any:
    """the last layer skips g. The output layer is a layer like the others."""
    for W, b in layers[:-1]:
        x = dense(x, W, b)
    return x @ layers[-1][0] + layers[-1][1]


@mistake("forward")
def forward_output_squashed_twice(x: Array, layers: Layers) -> Any:
    """g is applied once more to the output, which its layer has already squashed."""
    for W, b in layers:
        x = dense(x, W, b)
    return sigmoid(x)


@mistake("forward")
def forward_every_layer_squashed_twice(x: Array, layers: Layers) -> Any:
    """g is applied twice in each layer. `dense` already does it."""
    for W, b in layers:
        x = sigmoid(dense(x, W, b))
    return x


@mistake("forward")
def forward_input_squashed(x: Array, layers: Layers) -> Any:
    """g is applied to the input too. The input goes into the first layer as it is."""
    x = sigmoid(x)
    for W, b in layers:
        x = dense(x, W, b)
    return x


@mistake("forward")
def forward_relu_hidden_layers(x: Array, layers: Layers) -> Any:
    """the hidden layers use ReLU. In this course every layer uses the sigmoid."""
    for W, b in layers[:-1]:
        x = np.maximum(0, x @ W + b)
    return dense(x, *layers[-1])


@mistake("forward")
def forward_tanh_hidden_layers(x: Array, layers: Layers) -> Any:
    """the hidden layers use tanh. In this course every layer uses the sigmoid."""
    for W, b in layers[:-1]:
        x = np.tanh(x @ W + b)
    return dense(x, *layers[-1])


@mistake("forward")
def forward_no_biases(x: Array, layers: Layers) -> Any:
    """the biases are left out."""
    for W, b in layers:
        x = dense(x, W, 0 * b)
    return x


@mistake("forward")
def forward_weights_transposed(x: Array, layers: Layers) -> Any:
    """each W is transposed. A unit's weights are a column of W."""
    for W, b in layers:
        x = dense(x, W.T, b)
    return x


@mistake("forward")
def forward_returns_decisions(x: Array, layers: Layers) -> Any:
    """the output is turned into 0s and 1s. This function gives activations, and deciding comes
    later."""
    for W, b in layers:
        x = dense(x, W, b)
    return x >= 0.5


@mistake("forward")
def forward_hidden_rounded(x: Array, layers: Layers) -> Any:
    """hidden activations are rounded to 0 or 1. They pass on as they are."""
    for W, b in layers[:-1]:
        x = np.round(dense(x, W, b))
    return dense(x, *layers[-1])


@mistake("forward")
def forward_returns_every_layer(x: Array, layers: Layers) -> Any:
    """the activations of every layer are returned. Only the last layer's are wanted."""
    history = [x]
    for W, b in layers:
        history.append(dense(history[-1], W, b))
    return history[1:]


@mistake("forward")
def forward_empties_the_list(x: Array, layers: Layers) -> Any:
    while layers:
        x = dense(x, *layers.pop(0))
    return x


@right_answer("forward")
def forward_by_recursion(x: Array, layers: Layers) -> Any:
    rest = layers[1:]
    x = dense(x, *layers[0])
    return forward_by_recursion(x, rest) if rest else x


@right_answer("forward")
def forward_inline(x: Array, layers: Layers) -> Any:
    for W, b in layers:
        x = 1 / (1 + np.exp(-np.dot(x, W) - b))
    return x.tolist()


@mistake("forward")
def forward_returns_one_number(x: Array, layers: Layers) -> Any:
    """only the first output is returned, as a bare number. A network can have several outputs."""
    for W, b in layers:
        x = dense(x, W, b)
    return x[0]


@mistake("forward")
def forward_keeps_first_output(x: Array, layers: Layers) -> Any:
    """only the first output is kept. A network can have several."""
    for W, b in layers:
        x = dense(x, W, b)
    return x[:1]


@mistake("predict")
def predict_strict_comparison(a: Array, threshold: float = 0.5) -> Any:
    """an activation exactly on the threshold counts as 0. Read the rule for ties again."""
    return a > threshold


@mistake("predict")
def predict_ignores_threshold(a: Array, threshold: float = 0.5) -> Any:
    """the threshold is always 0.5, whatever is passed in."""
    return a >= 0.5


@mistake("predict")
def predict_rounds(a: Array, threshold: float = 0.5) -> Any:
    """the threshold is ignored and exactly 0.5 counts as 0, as happens with `np.round`."""
    return np.round(a)


@mistake("predict")
def predict_zero_threshold_as_absent(a: Array, threshold: float = 0.5) -> Any:
    """a threshold of 0 is treated as not given. In Python 0 counts as false, but it is a real
    threshold."""
    return a >= (threshold or 0.5)


@mistake("predict")
def predict_reversed(a: Array, threshold: float = 0.5) -> Any:
    """the comparison points the wrong way, so 0 and 1 are swapped."""
    return a < threshold


@mistake("predict")
def predict_reversed_with_ties(a: Array, threshold: float = 0.5) -> Any:
    """the comparison points the wrong way."""
    return a <= threshold


@mistake("predict")
def predict_squashes_again(a: Array, threshold: float = 0.5) -> Any:
    """g is applied before comparing. `a` already holds activations."""
    return sigmoid(a) >= threshold


@mistake("predict")
def predict_truncates(a: Array, threshold: float = 0.5) -> Any:
    """the activations are cut down to whole numbers before they are compared."""
    return a.astype(int) >= threshold


@mistake("predict")
def predict_ties_left_alone(a: Array, threshold: float = 0.5) -> Any:
    """an activation exactly on the threshold is neither set to 0 nor to 1."""
    return np.where(a == threshold, a, a > threshold)


@mistake("predict")
def predict_keeps_activations(a: Array, threshold: float = 0.5) -> Any:
    """activations that pass are kept as they are, instead of becoming 1."""
    return np.where(a >= threshold, a, 0)


@mistake("predict")
def predict_minus_one_for_no(a: Array, threshold: float = 0.5) -> Any:
    """ "no" is written as -1. Here it is 0."""
    return np.where(a >= threshold, 1, -1)


@mistake("predict")
def predict_flattens(a: Array, threshold: float = 0.5) -> Any:
    """the input is flattened and never given its shape back."""
    return np.ravel(a) >= threshold


@mistake("predict")
def predict_one_decision(a: Array, threshold: float = 0.5) -> Any:
    """one decision is made, from the first entry. Every entry needs its own."""
    return np.ravel(a)[0] >= threshold


@mistake("predict")
def predict_overwrites_argument(a: Array, threshold: float = 0.5) -> Any:
    a[...] = a >= threshold
    return a


@right_answer("predict")
def predict_as_floats(a: Array, threshold: float = 0.5) -> Any:
    return np.where(a < threshold, 0.0, 1.0)


@right_answer("predict")
def predict_entry_by_entry(a: Array, threshold: float = 0.5) -> Any:
    return np.reshape([int(value >= threshold) for value in a.flat], a.shape)
