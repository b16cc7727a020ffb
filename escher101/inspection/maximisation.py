"""Activation maximisation (§5): a picture of what each unit of a layer looks for.

From noise, the unit's activation a is propagated back and added to the picture, again and again.
That is gradient ascent on the paper's ℓ2 objective, which we read as ½ Σ max(a, 0)² over the
unit's positions. As in the paper, nothing regularises the picture. Open choice: its values stay
between black and white, or else all of its contrast would gather in one spot.
"""

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from escher101.network.architectures import VIEW_SIZE
from escher101.network.layers import Layer
from escher101.network.model import EscherNet
from escher_ising.backend import Array, array_module, device_module, per_device, to_host
from escher_ising.errors import require
from escher_ising.progress import Progress, silent
from escher_ising.seeds import Seed, random_stream
from escher_ising.threads import chunks, threaded_map

STEPS = 500
WHITE = 3**0.5  # of an equalised view, once that has mean 0 and variance 1
FIRST_RATE = 0.5  # of the picture's deviation. Open choice: it falls to zero in a straight line
CACHED_PIXELS = 20_000  # of the pictures that a CPU climbs at once
LEAK = 1e-3  # LEAK · Σ a joins the objective, so that an inactive unit still has a gradient


def unit_layers(net: EscherNet) -> dict[str, int]:
    """The layers that have weights, with the number of filters or neurons in each.

    >>> unit_layers(EscherNet(architecture="tied"))
    {'conv1': 32, 'conv2': 32, 'conv4': 64, 'conv5': 64, 'dense1': 512, 'dense2': 17}
    """
    weighted = (layer for layer in net.layers if "weight" in layer.parameters)
    return {layer.name: layer.parameters["weight"].shape[-1] for layer in weighted}


def maximise(
    net: EscherNet,
    layer: str,
    units: Sequence[int] | None = None,
    seed: Seed = 0,
    *,
    size: int = VIEW_SIZE,
    steps: int = STEPS,
    progress: Progress = silent,
) -> Array:
    """A picture for each of the units, or for all: (U, size, size) in [0, 1]."""
    widths = unit_layers(net)
    require(layer in widths, f"no layer with weights is called {layer!r}: use {', '.join(widths)}")
    chosen = np.arange(widths[layer]) if units is None else to_host(units)
    valid = chosen.ndim == 1 and chosen.size > 0 and np.isin(chosen, range(widths[layer])).all()
    require(valid, f"the units of {layer} are a list of numbers from 0 to {widths[layer] - 1}")
    xp = device_module(net.device)
    noise = xp.asarray(random_stream(seed).standard_normal((size, size)), net.dtype)

    def pictures_of(part: slice) -> Array:
        return ascend(net, layer, chosen[part], xp.tile(noise, (len(chosen[part]), 1, 1)), steps)

    pictures = []
    parts = chunks(len(chosen), per_device(noise, cpu=CACHED_PIXELS // size**2 + 1, gpu=64))
    for part, own in zip(parts, threaded_map(pictures_of, parts), strict=True):
        pictures.append(own)
        progress(part.stop, len(chosen), layer)
    return (xp.concatenate(pictures) / WHITE + 1) / 2


def ascend(net: EscherNet, layer: str, units: Array, pictures: Array, steps: int) -> Array:
    """Change each of the standardised pictures (U, H, W) so that it excites its own unit (U,)."""
    xp = array_module(pictures)
    net = _with_only(net, layer, units)
    own = xp.arange(len(units)), ..., xp.arange(len(units))
    for step in range(steps):
        trace = net.trace(pictures, layer)
        weights = xp.zeros_like(trace.output)
        weights[own] = trace.output[own].clip(0, None) + LEAK
        uphill = _standardised(trace.gradients(weights)["views"])
        pictures = _standardised(pictures + FIRST_RATE * (1 - step / steps) * uphill)
        pictures = pictures.clip(-WHITE, WHITE)
    return pictures


def _with_only(net: EscherNet, name: str, units: Array) -> EscherNet:
    """A copy in which the layer of this name has only these units: the others would be waste."""

    def narrowed(layer: Layer) -> Layer:
        kept = {key: array[..., to_host(units)] for key, array in layer.parameters.items()}
        return replace(layer, parameters=kept)

    copied = copy.copy(net)
    copied.layers = [narrowed(layer) if layer.name == name else layer for layer in net.layers]
    return copied


def _standardised(pictures: Array) -> Array:
    centred = pictures - pictures.mean(axis=(1, 2), keepdims=True)
    return centred / (centred.std(axis=(1, 2), keepdims=True) + 1e-20)
