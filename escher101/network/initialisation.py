"""Initial weights. Biases start at zero."""

from collections.abc import Callable, Sequence

import numpy as np

from escher101.network.layers import Layer
from escher_ising.backend import Array


def glorot(weight: Array, rng: np.random.Generator) -> None:
    """Uniform within ±√(6 / (fan-in + fan-out)), by Glorot and Bengio (2010).

    Open choice: the paper names no initial weights, but it used Keras, and these are its default.
    From He's, which are larger, its network explodes at its first rate, unless clipped.
    """
    fan_in, fan_out = weight.size / weight.shape[-1], weight.size / weight.shape[-2]
    rng.random(dtype=np.float32, out=weight)
    weight -= 0.5
    weight *= 2 * (6 / (fan_in + fan_out)) ** 0.5


def he(weight: Array, rng: np.random.Generator) -> None:
    """Normal with variance 2 / fan-in, by He et al. (2015). For the networks that are ours."""
    rng.standard_normal(dtype=np.float32, out=weight)
    weight *= (2 * weight.shape[-1] / weight.size) ** 0.5


def initialise(
    layers: Sequence[Layer],
    draw: Callable[[Array, np.random.Generator], None],
    rng: np.random.Generator,
) -> None:
    for layer in layers:
        if "weight" in layer.parameters:
            draw(layer.parameters["weight"], rng)
