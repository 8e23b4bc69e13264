"""The reference answers for the whole course. Students never receive this package."""

from nnref.batches import dense_batch, forward_batch, one_hot, predict_class, softmax
from nnref.layers import dense, forward, neuron, predict, sigmoid
from nnref.learning import (
    Dense,
    cross_entropy,
    loss_slope,
    numerical_gradient,
    relu,
    relu_slope,
    sigmoid_slope,
    train,
)
from nnref.thetas import (
    add_bias,
    forward_theta,
    theta_and,
    theta_nand,
    theta_nor,
    theta_not,
    theta_or,
    theta_shapes,
    to_theta,
    xnor_net,
    xor_net,
)

__all__ = [
    "Dense",
    "add_bias",
    "cross_entropy",
    "dense",
    "dense_batch",
    "forward",
    "forward_batch",
    "forward_theta",
    "loss_slope",
    "neuron",
    "numerical_gradient",
    "one_hot",
    "predict",
    "predict_class",
    "relu",
    "relu_slope",
    "sigmoid",
    "sigmoid_slope",
    "softmax",
    "theta_and",
    "theta_nand",
    "theta_nor",
    "theta_not",
    "theta_or",
    "theta_shapes",
    "to_theta",
    "train",
    "xnor_net",
    "xor_net",
]
