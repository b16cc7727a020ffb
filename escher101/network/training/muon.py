"""Muon, the optimiser of our two networks: SGD with momentum, and each step orthogonalised."""

from collections.abc import Collection

import numpy as np

from escher101.network.layers import Arrays
from escher_ising.backend import Array, array_module


def muon_step(
    parameters: Arrays,
    velocities: Arrays,
    gradients: Arrays,
    rate: float,
    momentum: float = 0.9,
    decay: float = 0,
    centred: Collection[str] = (),
) -> None:
    """v ← μ·v + g, then w ← (1 − rate·decay)·w − rate·orthogonalised(g + μ·v), in place.

    decay    of the weights, not of biases and gains
    centred  the names of weights whose filters are kept summing to zero. Such a filter ignores
             the common level of its inputs, which ReLU and pooling have raised
    """
    for name, w in parameters.items():
        v, g = velocities[name], gradients[name]
        if name in centred:
            g = g - _filter_means(g)
            w -= _filter_means(w)
        v *= momentum
        v += g
        if w.ndim > 1:
            w *= 1 - rate * decay
        w -= rate * orthogonalised(g + momentum * v)


def _filter_means(weight: Array) -> Array:
    return weight.reshape(-1, weight.shape[-1]).mean(axis=0)


def orthogonalised(array: Array) -> Array:
    """The array, as a matrix with a column for each output, with its singular values near 1.

    A gradient is dominated by a few directions, and this gives the faint ones as long a step.
    Each round maps every singular value s to a·s + b·s³ + c·s⁵, which lifts the small ones.
    """
    matrix = array.reshape(-1, array.shape[-1])
    wide = matrix.shape[0] < matrix.shape[1]
    x = matrix.T if wide else matrix  # so that xᵀx is the smaller product
    x = x / (array_module(x).linalg.norm(x) + 1e-12)
    x = x * LIFTED_ONE if array.ndim == 1 else _lifted(x)
    return (x.T if wide else x).reshape(array.shape)


def _lifted(x: Array) -> Array:
    a, b, c = 3.4445, -4.7750, 2.0315
    for _ in range(5):
        gram = x.T @ x
        x = a * x + x @ (b * gram + c * gram @ gram)
    return x


LIFTED_ONE = _lifted(np.ones((1, 1))).item()  # a vector's only singular value is its length
