"""Grad-CAM (Selvaraju et al. 2016; §5): the parts of a view that raise a class's logit.

    heat = max(0, Σ_c α_c A_c),    α_c = the mean over positions of ∂ logit / ∂ A_c

for the feature maps A_c of one layer. The paper finds that the peaks of the heat lie a lattice
translation apart. Convolutions commute with shifts, so the heat of any network repeats with the
pattern, trained or not: what training can change is how many peaks a cell has.
"""

from dataclasses import dataclass

import numpy as np

from escher101.baselines.points import pair_distances
from escher101.inspection.receptive_fields import ReceptiveField, receptive_fields
from escher101.inspection.scale import scale_of
from escher101.network.backpropagation import backward, forward
from escher101.network.checks import checked_labels
from escher101.network.fast.twins import fast_twins
from escher101.network.model import EscherNet
from escher101.symmetry.autocorrelation import NEIGHBOURS, summits
from escher_ising.backend import Array, array_module, to_host
from escher_ising.errors import require
from escher_ising.threads import chunks

AT_ONCE = 16  # views, whose maps and gradients are held
PEAK_THRESHOLD = 0.5  # of the way from a map's least value to its greatest. Open choice


@dataclass(frozen=True, eq=False)
class HeatMaps:
    maps: Array  # (B, h, w), at the layer's own positions
    layer: str
    field: ReceptiveField  # where those lie in the view


def grad_cam(net: EscherNet, views: Array, classes: Array, layer: str | None = None) -> HeatMaps:
    """The heat map of each view (B, H, W) for its class (B,). By default at the last maps."""
    fields = receptive_fields(net)
    layer = layer or list(fields)[-1]
    require(layer in fields, f"no layer with maps is called {layer!r}: use {', '.join(fields)}")
    one_hot = np.eye(len(net.classes))[to_host(checked_labels(classes, views, len(net.classes)))]
    later = net.layers[list(fields).index(layer) + 1 :]

    def heat_of(part: slice) -> Array:
        maps = net.activations(views[part], layer).transpose(1, 2, 0, 3)  # (h, w, B, C)
        xp = array_module(maps)
        layers = [own.moved(xp, net.dtype) for own in later]
        _, tape = forward(fast_twins(layers) if net.fast else layers, maps)
        dmaps, _ = backward(tape, xp.asarray(one_hot[part], net.dtype))
        heat = (dmaps.mean(axis=(0, 1)) * maps).sum(axis=3).clip(0, None)
        return heat.transpose(2, 0, 1)

    maps = [heat_of(part) for part in chunks(len(views), AT_ONCE)]
    return HeatMaps(array_module(maps[0]).concatenate(maps), layer, fields[layer])


def heat_peaks(heat: Array, field: ReceptiveField, threshold: float = PEAK_THRESHOLD) -> Array:
    """A map's local maxima above the threshold, in the view's pixels: (P, 2), on the host."""
    heat = to_host(heat)
    inner = np.argwhere(heat[1:-1, 1:-1] > heat.min() + threshold * np.ptp(heat)) + 1
    around = heat[tuple(inner.T[:, :, None] + NEIGHBOURS[:, None])]  # (P, 9)
    is_peak = around.argmax(axis=1) == 4  # of equal neighbours, only the first
    offsets, _ = summits(around[is_peak].reshape(-1, 3, 3))
    return field.centres(inner[is_peak] + offsets)


def heat_period(heat: Array, field: ReceptiveField) -> float | None:
    """The least distance at which one map repeats, in the view's pixels, however many its peaks."""
    scale = scale_of(heat)
    return None if scale is None else field.stride * scale


def peak_distances(peaks: Array) -> Array:
    """From each peak to the nearest other: (P,), or empty where there are not two.

    >>> peak_distances(np.array([[0.0, 0], [3, 4], [3, 6]])).round(6).tolist()
    [5.0, 2.0, 2.0]
    """
    if len(peaks) < 2:
        return np.zeros(0)
    return np.sqrt(np.sort(pair_distances(peaks), axis=1)[:, 1])
