"""The chain rule over a list of layers (§3)."""

from collections.abc import Sequence

from escher101.network.layers import Arrays, Backward, Layer
from escher101.network.loss import cross_entropy
from escher_ising.backend import Array

type Tape = list[tuple[Layer, Backward]]


def evaluate(layers: Sequence[Layer], x: Array) -> Array:
    for layer in layers:
        x = layer.forward(x)[0]
    return x


def forward(layers: Sequence[Layer], x: Array) -> tuple[Array, Tape]:
    """The output, and the record that `backward` needs."""
    tape = []
    for layer in layers:
        x, layer_backward = layer.forward(x)
        tape.append((layer, layer_backward))
    return x, tape


def backward(tape: Tape, dy: Array) -> tuple[Array, Arrays]:
    """The gradients of the input and of the parameters. The tape is used up, to free memory."""
    gradients: Arrays = {}
    while tape:
        layer, layer_backward = tape.pop()
        dy, own = layer_backward(dy)
        gradients |= named(layer, own)
    return dy, gradients


def loss_and_gradients(
    layers: Sequence[Layer], views: Array, labels: Array
) -> tuple[float, Arrays]:
    """The mean cross-entropy of a batch, and its gradient for every parameter."""
    logits, tape = forward(layers, views)
    losses, dlogits = cross_entropy(logits, labels)
    _, gradients = backward(tape, dlogits / len(views))
    return float(losses.mean()), gradients


def named(layer: Layer, arrays: Arrays) -> Arrays:
    """A layer's arrays under their full names, such as "conv1.weight"."""
    return {f"{layer.name}.{key}": array for key, array in arrays.items()}
