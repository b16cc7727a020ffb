"""Keypoints: the places and sizes of a picture's blobs (§4.2).

The picture is blurred by Gaussians of growing σ. A blob is a maximum, over place and σ, of

    σ⁴ (L_xx L_yy − L_xy²),

the scaled determinant of the Hessian (Lindeberg 1998). Enlarge or rotate the picture, and the
maxima go with it. The paper's SURF approximates the same quantity with box filters.
"""

import math

import numpy as np

from escher_ising.backend import Array, array_module, scipy_module
from escher_ising.errors import require

FIRST_SIGMA = 0.8  # pixels
LEVELS_PER_OCTAVE = 3
MARGIN = 8  # times σ from the edge, to leave room for a descriptor
THRESHOLD = 1e-3  # of the response, in a picture of variance 1
MIN_SIDE, MAX_SIDE = 32, 1024  # pixels


def sigma_at(level: Array) -> Array:
    return FIRST_SIGMA * 2 ** (level / LEVELS_PER_OCTAVE)


def scale_space(picture: Array) -> Array:
    """A picture (H, W), standardised and blurred at each level: (levels, H, W) float32.

    In the cosine transform, which mirrors the edges, a blur is a factor exp(−σ² ω² / 2).
    """
    xp, fft = array_module(picture), scipy_module(picture, "fft")
    fits = picture.ndim == 2 and all(MIN_SIDE <= side <= MAX_SIDE for side in picture.shape)
    require(fits, f"keypoints need grey pictures of {MIN_SIDE} to {MAX_SIDE} pixels a side")
    widest = min(picture.shape) / (2.5 * MARGIN)
    sigmas = sigma_at(np.arange(LEVELS_PER_OCTAVE * math.log2(widest / FIRST_SIGMA) + 0.5))
    down, across = (
        xp.asarray(np.exp(-(np.outer(sigmas, np.arange(n) * np.pi / n) ** 2) / 2) + 1e-12, "f4")
        for n in picture.shape
    )  # (levels, H) and (levels, W). The small term keeps slow subnormal numbers away
    standard = (picture - picture.mean()) / (picture.std() + 1e-12)
    spectra = fft.dctn(standard.astype(np.float32)) * down[:, :, None] * across[:, None]
    return fft.idctn(spectra, axes=(1, 2), overwrite_x=True)


def blob_responses(space: Array) -> Array:
    """The formula above: (levels, H − 2, W − 2)."""
    factors = (sigma_at(np.arange(len(space))) ** 4).tolist()
    return array_module(space).stack(
        [factor * _determinant(blurred) for factor, blurred in zip(factors, space, strict=True)]
    )


def _determinant(blurred: Array) -> Array:
    """Of the Hessian, by finite differences."""
    twice = 2 * blurred[1:-1, 1:-1]
    yy = blurred[2:, 1:-1] + blurred[:-2, 1:-1] - twice
    xx = blurred[1:-1, 2:] + blurred[1:-1, :-2] - twice
    y = blurred[2:] - blurred[:-2]
    xy = (y[:, 2:] - y[:, :-2]) / 4
    return xx * yy - xy**2


def find_keypoints(space: Array) -> Array:
    """The blobs of a scale space, (K, 3): level, row and column, each to a fraction of a step.

    All are kept. In a periodic picture, the few hundred strongest would be copies of a handful.
    """
    xp, responses = array_module(space), blob_responses(space)
    nodes = _maxima(responses)
    keypoints = nodes + _offsets(responses, nodes) + xp.asarray([0, 1, 1])
    to_edge = xp.minimum(keypoints[:, 1:], xp.asarray(space.shape[1:]) - 1 - keypoints[:, 1:])
    return keypoints[to_edge.min(axis=1) >= MARGIN * sigma_at(keypoints[:, 0])]


def _maxima(responses: Array) -> Array:
    """The nodes (K, 3) that are above the threshold, and as high as their 26 neighbours."""
    xp, highest = array_module(responses), responses
    for axis in range(3):
        along = highest.swapaxes(0, axis)
        highest = xp.maximum(xp.maximum(along[:-2], along[2:]), along[1:-1]).swapaxes(0, axis)
    found = xp.flatnonzero((responses[1:-1, 1:-1, 1:-1] == highest) & (highest > THRESHOLD))
    return xp.stack(xp.unravel_index(found, highest.shape), axis=1) + 1


def _offsets(responses: Array, nodes: Array) -> Array:
    """From each node to the top of the parabola through its neighbours, along each axis."""
    xp = array_module(responses)
    before, at, after = (
        responses[tuple((nodes + side * xp.eye(3, dtype=int)[:, None]).T)] for side in (-1, 0, 1)
    )  # each (K, 3)
    return (after - before) / (2 * (2 * at - before - after) + 1e-12)
