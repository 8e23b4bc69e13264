"""Known mistakes and other right answers for hw03."""

from typing import Any

import numpy as np

from nnkit.catalogue import mistake, right_answer
from nnref import dense_batch, sigmoid
from nnref.layers import Array, Layers


@mistake("dense_batch")
def dense_batch_no_activation(A: Array, W: Array, b: Array) -> Any:
    """the weighted sums are returned without g."""
    return A @ W + b


@mistake("dense_batch")
def dense_batch_no_bias(A: Array, W: Array, b: Array) -> Any:
    """the biases are left out."""
    return sigmoid(A @ W)


@mistake("dense_batch")
def dense_batch_bias_subtracted(A: Array, W: Array, b: Array) -> Any:
    """the biases are subtracted. A larger bias should make a unit more active."""
    return sigmoid(A @ W - b)


@mistake("dense_batch")
def dense_batch_bias_after_g(A: Array, W: Array, b: Array) -> Any:
    """the bias is added after g. It belongs to the weighted sum."""
    return sigmoid(A @ W) + b


@mistake("dense_batch")
def dense_batch_one_bias_for_all(A: Array, W: Array, b: Array) -> Any:
    """every unit gets the first bias. Each unit has its own."""
    return sigmoid(A @ W + b[0])


@mistake("dense_batch")
def dense_batch_all_biases_for_each(A: Array, W: Array, b: Array) -> Any:
    """every unit gets the sum of all the biases. Each unit has just its own."""
    return sigmoid(A @ W + b.sum())


@mistake("dense_batch")
def dense_batch_bias_per_input(A: Array, W: Array, b: Array) -> Any:
    """a unit's bias is added once for every input. It counts only once."""
    return sigmoid(A @ W + len(W) * b)


@mistake("dense_batch")
def dense_batch_squashed_twice(A: Array, W: Array, b: Array) -> Any:
    """g is applied twice. Check whether a function that you call already applies it."""
    return sigmoid(sigmoid(A @ W + b))


@mistake("dense_batch")
def dense_batch_rows_as_units(A: Array, W: Array, b: Array) -> Any:
    """the rows of W are read as the units. Here a unit's weights are a column."""
    return sigmoid(A @ W.T + b)


@mistake("dense_batch")
def dense_batch_guesses_orientation(A: Array, W: Array, b: Array) -> Any:
    """W is turned round whenever its shape allows. Its layout is always the same, even when it is
    square."""
    return sigmoid(A @ (W.T if len(W) == len(b) else W) + b)


@mistake("dense_batch")
def dense_batch_averaged(A: Array, W: Array, b: Array) -> Any:
    """the products are averaged. A weighted sum only adds them."""
    return sigmoid(A @ W / len(W) + b)


@mistake("dense_batch")
def dense_batch_sign_flipped(A: Array, W: Array, b: Array) -> Any:
    """the weighted sum reaches g with its sign flipped."""
    return sigmoid(-(A @ W + b))


@mistake("dense_batch")
def dense_batch_uses_relu(A: Array, W: Array, b: Array) -> Any:
    """ReLU is used in place of the sigmoid."""
    return np.maximum(0, A @ W + b)


@mistake("dense_batch")
def dense_batch_uses_tanh(A: Array, W: Array, b: Array) -> Any:
    """tanh is used in place of the sigmoid."""
    return np.tanh(A @ W + b)


@mistake("dense_batch")
def dense_batch_returns_decisions(A: Array, W: Array, b: Array) -> Any:
    """the activations are turned into 0s and 1s. A layer passes them on as they are."""
    return A @ W + b >= 0


@mistake("dense_batch")
def dense_batch_rounded(A: Array, W: Array, b: Array) -> Any:
    return np.round(sigmoid(A @ W + b), 6)


@mistake("dense_batch")
def dense_batch_changes_biases(A: Array, W: Array, b: Array) -> Any:
    result = sigmoid(A @ W + b)
    b *= 2
    return result


@mistake("dense_batch")
def dense_batch_bias_along_examples(A: Array, W: Array, b: Array) -> Any:
    """the biases are laid along the examples. Each belongs to a unit, which is a column."""
    return sigmoid(A @ W + b[:, None])


@mistake("dense_batch")
def dense_batch_factors_swapped(A: Array, W: Array, b: Array) -> Any:
    """the two factors of the matrix product are swapped. Their order matters."""
    return sigmoid(W @ A + b)


@mistake("dense_batch")
def dense_batch_examples_as_columns(A: Array, W: Array, b: Array) -> Any:
    """the input's examples are taken to be columns. Here they are rows."""
    return sigmoid(A.T @ W + b)


@mistake("dense_batch")
def dense_batch_output_transposed(A: Array, W: Array, b: Array) -> Any:
    """the output has a column per example. Examples stay in rows."""
    return sigmoid(A @ W + b).T


@mistake("dense_batch")
def dense_batch_entry_by_entry(A: Array, W: Array, b: Array) -> Any:
    """A and W are multiplied entry by entry. `*` is not the matrix product."""
    return sigmoid(A * W + b)


@mistake("dense_batch")
def dense_batch_first_example_only(A: Array, W: Array, b: Array) -> Any:
    """only the first example is computed."""
    return sigmoid(A[0] @ W + b)


@mistake("dense_batch")
def dense_batch_loops_over_examples(A: Array, W: Array, b: Array) -> Any:
    return [sigmoid(row @ W + b) for row in A]


@mistake("dense_batch")
def dense_batch_applies_along_axis(A: Array, W: Array, b: Array) -> Any:
    return sigmoid(np.apply_along_axis(np.dot, 1, A, W) + b)


@mistake("dense_batch")
def dense_batch_maps_over_examples(A: Array, W: Array, b: Array) -> Any:
    return sigmoid(np.array(list(map(W.T.dot, A))) + b)


@right_answer("dense_batch")
def dense_batch_by_units(A: Array, W: Array, b: Array) -> Any:
    return np.column_stack([sigmoid(A @ W[:, j] + b[j]) for j in range(len(b))])


@right_answer("dense_batch")
def dense_batch_with_printing(A: Array, W: Array, b: Array) -> Any:
    print(A, A @ W)
    return sigmoid(np.dot(A, W) + np.tile(b, (len(A), 1)))


@mistake("forward_batch")
def forward_batch_returns_first_layer(X: Array, layers: Layers) -> Any:
    """only the first layer is applied. Check that the `return` waits for the loop to finish."""
    return dense_batch(X, *layers[0])


@mistake("forward_batch")
def forward_batch_input_to_every_layer(X: Array, layers: Layers) -> Any:
    """every layer reads the original input. Layers form a chain: each reads what the one before it
    gave."""
    return [dense_batch(X, W, b) for W, b in layers][-1]


@mistake("forward_batch")
def forward_batch_two_layers_only(X: Array, layers: Layers) -> Any:
    """the network is taken to have exactly two layers. `layers` can be any length."""
    return dense_batch(dense_batch(X, *layers[0]), *layers[1])


@mistake("forward_batch")
def forward_batch_three_layers_only(X: Array, layers: Layers) -> Any:
    """the network is taken to have exactly three layers. `layers` can be any length."""
    return dense_batch(dense_batch(dense_batch(X, *layers[0]), *layers[1]), *layers[2])


@mistake("forward_batch")
def forward_batch_first_and_last_only(X: Array, layers: Layers) -> Any:
    """only the first and the last layer are applied, whatever the depth."""
    return dense_batch(dense_batch(X, *layers[0]), *layers[-1])


@mistake("forward_batch")
def forward_batch_skips_last_layer(X: Array, layers: Layers) -> Any:
    """the last layer is left out. Check where the loop stops."""
    for W, b in layers[:-1]:
        X = dense_batch(X, W, b)
    return X


@mistake("forward_batch")
def forward_batch_skips_first_layer(X: Array, layers: Layers) -> Any:
    """the first layer is left out. The input is layer 0, but `layers[0]` is the first layer with
    weights."""
    for W, b in layers[1:]:
        X = dense_batch(X, W, b)
    return X


@mistake("forward_batch")
def forward_batch_backwards(X: Array, layers: Layers) -> Any:
    """the layers are applied last to first."""
    for W, b in reversed(layers):
        X = dense_batch(X, W, b)
    return X


@mistake("forward_batch")
def forward_batch_squashes_only_at_end(X: Array, layers: Layers) -> Any:
    """g is applied only once, at the very end. Every layer squashes its sums before the next reads
    them."""
    for W, b in layers:
        X = X @ W + b
    return sigmoid(X)


@mistake("forward_batch")
def forward_batch_never_squashes(X: Array, layers: Layers) -> Any:
    """g is never applied, so the layers pass on raw weighted sums."""
    for W, b in layers:
        X = X @ W + b
    return X


@mistake("forward_batch")
def forward_batch_output_not_squashed(X: Array, layers: Layers) -> Any:
    """the last layer skips g. The output layer is a layer like the others."""
    for W, b in layers[:-1]:
        X = dense_batch(X, W, b)
    return X @ layers[-1][0] + layers[-1][1]


@mistake("forward_batch")
def forward_batch_output_squashed_twice(X: Array, layers: Layers) -> Any:
    """g is applied once more to the output, which its layer has already squashed."""
    for W, b in layers:
        X = dense_batch(X, W, b)
    return sigmoid(X)


@mistake("forward_batch")
def forward_batch_every_layer_squashed_twice(X: Array, layers: Layers) -> Any:
    """g is applied twice in each layer. `dense_batch` already does it."""
    for W, b in layers:
        X = sigmoid(dense_batch(X, W, b))
    return X


@mistake("forward_batch")
def forward_batch_input_squashed(X: Array, layers: Layers) -> Any:
    """g is applied to the input too. The input goes into the first layer as it is."""
    X = sigmoid(X)
    for W, b in layers:
        X = dense_batch(X, W, b)
    return X


@mistake("forward_batch")
def forward_batch_relu_hidden_layers(X: Array, layers: Layers) -> Any:
    """the hidden layers use ReLU. In this course every layer uses the sigmoid."""
    for W, b in layers[:-1]:
        X = np.maximum(0, X @ W + b)
    return dense_batch(X, *layers[-1])


@mistake("forward_batch")
def forward_batch_tanh_hidden_layers(X: Array, layers: Layers) -> Any:
    """the hidden layers use tanh. In this course every layer uses the sigmoid."""
    for W, b in layers[:-1]:
        X = np.tanh(X @ W + b)
    return dense_batch(X, *layers[-1])


@mistake("forward_batch")
def forward_batch_no_biases(X: Array, layers: Layers) -> Any:
    """the biases are left out."""
    for W, b in layers:
        X = dense_batch(X, W, 0 * b)
    return X


@mistake("forward_batch")
def forward_batch_weights_transposed(X: Array, layers: Layers) -> Any:
    """each W is transposed. A unit's weights are a column of W."""
    for W, b in layers:
        X = dense_batch(X, W.T, b)
    return X


@mistake("forward_batch")
def forward_batch_returns_decisions(X: Array, layers: Layers) -> Any:
    """the output is turned into 0s and 1s. This function gives activations, and deciding comes
    later."""
    for W, b in layers:
        X = dense_batch(X, W, b)
    return X >= 0.5


@mistake("forward_batch")
def forward_batch_hidden_rounded(X: Array, layers: Layers) -> Any:
    """hidden activations are rounded to 0 or 1. They pass on as they are."""
    for W, b in layers[:-1]:
        X = np.round(dense_batch(X, W, b))
    return dense_batch(X, *layers[-1])


@mistake("forward_batch")
def forward_batch_returns_every_layer(X: Array, layers: Layers) -> Any:
    """the activations of every layer are returned. Only the last layer's are wanted."""
    history = [X]
    for W, b in layers:
        history.append(dense_batch(history[-1], W, b))
    return history[1:]


@mistake("forward_batch")
def forward_batch_empties_the_list(X: Array, layers: Layers) -> Any:
    while layers:
        X = dense_batch(X, *layers.pop(0))
    return X


@right_answer("forward_batch")
def forward_batch_by_recursion(X: Array, layers: Layers) -> Any:
    rest = layers[1:]
    X = dense_batch(X, *layers[0])
    return forward_batch_by_recursion(X, rest) if rest else X


@right_answer("forward_batch")
def forward_batch_inline(X: Array, layers: Layers) -> Any:
    for W, b in layers:
        X = 1 / (1 + np.exp(-np.dot(X, W) - b))
    return X.tolist()


@mistake("forward_batch")
def forward_batch_softmax_at_end(X: Array, layers: Layers) -> Any:
    """the last layer uses softmax. This function uses the sigmoid in every layer."""
    for W, b in layers[:-1]:
        X = dense_batch(X, W, b)
    powers = np.exp(X @ layers[-1][0] + layers[-1][1])
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("forward_batch")
def forward_batch_softmax_after_sigmoid(X: Array, layers: Layers) -> Any:
    """softmax is applied to the outputs. This function ends with the last layer's sigmoid."""
    for W, b in layers:
        X = dense_batch(X, W, b)
    return np.exp(X) / np.exp(X).sum(axis=1, keepdims=True)


@mistake("forward_batch")
def forward_batch_returns_classes(X: Array, layers: Layers) -> Any:
    """a class is picked for each example. This function gives the activations."""
    for W, b in layers:
        X = dense_batch(X, W, b)
    return X.argmax(axis=1)


@mistake("forward_batch")
def forward_batch_centres_input(X: Array, layers: Layers) -> Any:
    """the batch's mean is subtracted first. Examples in a batch must not affect one another."""
    X = X - X.mean(axis=0)
    for W, b in layers:
        X = dense_batch(X, W, b)
    return X


@mistake("one_hot")
def one_hot_width_from_largest_label(y: Array, num_classes: int) -> Any:
    """the width comes from the largest label. Some classes may not appear in a batch."""
    return np.eye(y.max() + 1)[y]


@mistake("one_hot")
def one_hot_width_from_labels_present(y: Array, num_classes: int) -> Any:
    """there is a column only for each class that appears. Some may not appear in a batch."""
    return y[:, None] == np.unique(y)


@mistake("one_hot")
def one_hot_counts_from_one(y: Array, num_classes: int) -> Any:
    """classes are counted from 1. Here they count from 0."""
    return np.eye(num_classes)[y - 1]


@mistake("one_hot")
def one_hot_compares_from_one(y: Array, num_classes: int) -> Any:
    """the columns are numbered from 1, so class 0 gets no column."""
    return y[:, None] == np.arange(1, num_classes + 1)


@mistake("one_hot")
def one_hot_extra_column(y: Array, num_classes: int) -> Any:
    """there is one column too many. The classes run from 0 to `num_classes - 1`."""
    return np.eye(num_classes + 1)[y]


@mistake("one_hot")
def one_hot_fills_columns(y: Array, num_classes: int) -> Any:
    """every row gets the 1s of all the labels. Each row needs only its own."""
    table = np.zeros((len(y), num_classes))
    table[:, y] = 1
    return table


@mistake("one_hot")
def one_hot_fills_rows(y: Array, num_classes: int) -> Any:
    """the labels are used to pick rows. A label names a column."""
    table = np.zeros((len(y), num_classes))
    table[y] = 1
    return table


@mistake("one_hot")
def one_hot_examples_as_columns(y: Array, num_classes: int) -> Any:
    """each example is a column. Examples are rows."""
    return np.eye(num_classes)[:, y]


@mistake("one_hot")
def one_hot_stores_label(y: Array, num_classes: int) -> Any:
    """the label itself is stored where the 1 should be."""
    return np.eye(num_classes)[y] * y[:, None]


@mistake("one_hot")
def one_hot_inverted(y: Array, num_classes: int) -> Any:
    """the 0s and 1s are swapped."""
    return 1 - np.eye(num_classes)[y]


@mistake("one_hot")
def one_hot_first_row_only(y: Array, num_classes: int) -> Any:
    """only the first row is filled. Check that the `return` waits for the loop to finish."""
    table = np.zeros((len(y), num_classes))
    table[0, y[0]] = 1
    return table


@mistake("one_hot")
def one_hot_row_never_cleared(y: Array, num_classes: int) -> Any:
    """each row keeps the 1s of the rows before it. Every example needs a fresh row."""
    return np.maximum.accumulate(np.eye(num_classes)[y])


@mistake("one_hot")
def one_hot_ten_classes_always(y: Array, num_classes: int) -> Any:
    """there are always ten classes, whatever `num_classes` is."""
    return np.eye(10)[y]


@right_answer("one_hot")
def one_hot_by_comparison(y: Array, num_classes: int) -> Any:
    return y[:, None] == np.arange(num_classes)


@right_answer("one_hot")
def one_hot_by_loops(y: Array, num_classes: int) -> Any:
    return [[int(label == column) for column in range(num_classes)] for label in y]


@mistake("predict_class")
def predict_class_wrong_axis(outputs: Array) -> Any:
    """the best example is found for each class. The task is the best class for each example."""
    return outputs.argmax(axis=0)


@mistake("predict_class")
def predict_class_whole_table(outputs: Array) -> Any:
    """one winner is found in the whole table. Each row needs its own."""
    return outputs.argmax()


@mistake("predict_class")
def predict_class_returns_value(outputs: Array) -> Any:
    """the largest value is returned. A class is the position of that value."""
    return outputs.max(axis=1)


@mistake("predict_class")
def predict_class_smallest(outputs: Array) -> Any:
    """the smallest entry wins."""
    return outputs.argmin(axis=1)


@mistake("predict_class")
def predict_class_counts_from_one(outputs: Array) -> Any:
    """classes are counted from 1. Here they count from 0."""
    return outputs.argmax(axis=1) + 1


@mistake("predict_class")
def predict_class_last_on_ties(outputs: Array) -> Any:
    """the last of several equal entries wins. Read the rule for ties again."""
    return outputs.shape[1] - 1 - outputs[:, ::-1].argmax(axis=1)


@mistake("predict_class")
def predict_class_all_tied_winners(outputs: Array) -> Any:
    """every tied entry is reported, so a row can have several classes. Read the rule for ties
    again."""
    return np.nonzero(outputs == outputs.max(axis=1, keepdims=True))[1]


@mistake("predict_class")
def predict_class_thresholds_first(outputs: Array) -> Any:
    """the outputs are compared with 0.5 first. That loses which of them is largest."""
    return (outputs >= 0.5).argmax(axis=1)


@mistake("predict_class")
def predict_class_rounds_first(outputs: Array) -> Any:
    """the outputs are rounded first, which turns close calls into ties."""
    return outputs.round(2).argmax(axis=1)


@mistake("predict_class")
def predict_class_best_starts_at_zero(outputs: Array) -> Any:
    """the best so far starts at 0, so that a row of negative entries never gets a winner."""
    return np.maximum(outputs, 0).argmax(axis=1)


@mistake("predict_class")
def predict_class_ignores_sign(outputs: Array) -> Any:
    """entries are compared by size, ignoring their sign."""
    return np.abs(outputs).argmax(axis=1)


@mistake("predict_class")
def predict_class_returns_one_hot(outputs: Array) -> Any:
    """a one-hot row is returned for each example. A class is a single number."""
    return np.eye(outputs.shape[1])[outputs.argmax(axis=1)]


@mistake("predict_class")
def predict_class_squashes_first(outputs: Array) -> Any:
    """g is applied before comparing. Far from zero, that makes different entries equal."""
    return sigmoid(outputs).argmax(axis=1)


@right_answer("predict_class")
def predict_class_by_lists(outputs: Array) -> Any:
    return [row.index(max(row)) for row in outputs.tolist()]


@mistake("softmax")
def softmax_no_shift(Z: Array) -> Any:
    """the powers are taken of the entries as they are. Far from zero they become inf or 0."""
    powers = np.exp(Z)
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_one_shift_for_all(Z: Array) -> Any:
    """one shift serves the whole table. A row far below the largest entry then becomes 0 / 0."""
    powers = np.exp(Z - Z.max())
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_shifts_by_mean(Z: Array) -> Any:
    """each row is shifted by its mean. An entry can still be far enough above that to overflow."""
    powers = np.exp(Z - Z.mean(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_shifts_by_minimum(Z: Array) -> Any:
    """each row is shifted by its smallest entry, which leaves the others free to overflow."""
    powers = np.exp(Z - Z.min(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_shifts_columns(Z: Array) -> Any:
    """each column gets its own shift. That changes the differences within a row, which are all that
    matter."""
    powers = np.exp(Z - Z.max(axis=0))
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_shift_loses_axis(Z: Array) -> Any:
    """the rows' shifts are laid along the columns. Reducing an axis drops it, and what is left
    broadcasts as a row."""
    powers = np.exp(Z - Z.max(axis=1))
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_total_loses_axis(Z: Array) -> Any:
    """the rows' totals are laid along the columns. Reducing an axis drops it, and what is left
    broadcasts as a row."""
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1)


@mistake("softmax")
def softmax_both_lose_axis(Z: Array) -> Any:
    """the rows' shifts and totals are laid along the columns. Reducing an axis drops it, and what
    is left broadcasts as a row."""
    powers = np.exp(Z - Z.max(axis=1))
    return powers / powers.sum(axis=1)


@mistake("softmax")
def softmax_over_columns(Z: Array) -> Any:
    """each column is made to add up to 1. An example is a row."""
    powers = np.exp(Z - Z.max(axis=0))
    return powers / powers.sum(axis=0)


@mistake("softmax")
def softmax_totals_over_columns(Z: Array) -> Any:
    """the totals are taken down the columns. An example is a row."""
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=0)


@mistake("softmax")
def softmax_over_whole_table(Z: Array) -> Any:
    """the whole table is treated as one long row. Each row is a separate example."""
    powers = np.exp(Z - Z.max())
    return powers / powers.sum()


@mistake("softmax")
def softmax_one_total_for_all(Z: Array) -> Any:
    """all the rows share one total. Each row should add up to 1 by itself."""
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    return powers / powers.sum()


@mistake("softmax")
def softmax_no_exponential(Z: Array) -> Any:
    """the entries are shared out as they are, without taking powers of e."""
    powers = Z
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_of_sigmoids(Z: Array) -> Any:
    """sigmoids are shared out, instead of powers of e."""
    powers = sigmoid(Z)
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_sign_flipped(Z: Array) -> Any:
    """the exponent is negated, so the smallest entry gets the largest share."""
    powers = np.exp(Z.min(axis=1, keepdims=True) - Z)
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_clips(Z: Array) -> Any:
    """large entries are clipped. That makes different entries equal, where a shift would keep them
    apart."""
    powers = np.exp(np.clip(Z, -500, 500))
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_rescales(Z: Array) -> Any:
    """each row is divided by its largest entry. Dividing changes the answer, where a shift would
    not."""
    powers = np.exp(Z / Z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_shift_only_on_top(Z: Array) -> Any:
    """only the top of the fraction is shifted. The shift cancels only if the bottom has it too."""
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    return powers / np.exp(Z).sum(axis=1, keepdims=True)


@mistake("softmax")
def softmax_never_divided(Z: Array) -> Any:
    """the powers are never divided by their total, so a row does not add up to 1."""
    return np.exp(Z - Z.max(axis=1, keepdims=True))


@mistake("softmax")
def softmax_is_sigmoid(Z: Array) -> Any:
    """each entry is squashed by itself. In softmax, the entries of a row share one total."""
    return sigmoid(Z)


@mistake("softmax")
def softmax_shifts_in_place(Z: Array) -> Any:
    Z -= Z.max(axis=1, keepdims=True)
    return np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)


@right_answer("softmax")
def softmax_by_logarithms(Z: Array) -> Any:
    return np.exp(Z - np.logaddexp.reduce(Z, axis=1)[:, None])


@right_answer("softmax")
def softmax_row_by_row(Z: Array) -> Any:
    return [np.exp(row - max(row)) / sum(np.exp(row - max(row))) for row in Z]
