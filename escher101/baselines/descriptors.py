"""Descriptors: 64 numbers that describe a keypoint's neighbourhood, in place of SURF's (§4.2).

The neighbourhood is sampled on a grid with the spacing σ, rotated to the keypoint's dominant
direction, so the numbers are invariant to scale and rotation. As in SURF (Bay et al. 2008), each of
4 × 4 regions gives Σ dx, Σ dy, Σ |dx| and Σ |dy|. The gradients are those of the blurred picture,
where SURF has Haar wavelets.
"""

import numpy as np

from escher101.baselines.keypoints import MARGIN, find_keypoints, scale_space, sigma_at
from escher101.baselines.points import row_blocks
from escher_ising.backend import Array, array_module

REGIONS = 4  # along each side
LENGTH = 4 * REGIONS**2
BINS = 36  # of direction
SECTOR = 60  # degrees


def descriptors_of(picture: Array) -> Array:
    """A grey picture (H, W) to the descriptors of its keypoints, (K, 64)."""
    space = scale_space(picture)
    keypoints = find_keypoints(space)
    if len(keypoints) == 0:
        return array_module(space).zeros((0, LENGTH), space.dtype)
    parts = (keypoints[part] for part in row_blocks(keypoints, 2 * (2 * MARGIN) ** 2))
    described = [describe(space, some, directions_of(space, some)) for some in parts]
    return array_module(space).concatenate(described)


def directions_of(space: Array, keypoints: Array) -> Array:
    """Each keypoint's dominant direction: that of the longest sum of gradients in a 60° sector.

    In radians, from the right towards the bottom.
    """
    xp, count, side = array_module(space), len(keypoints), 10
    dx, dy = _gradients(space, keypoints, xp.zeros(count), side)
    bins = xp.floor(xp.arctan2(dy, dx) * (BINS / (2 * np.pi))).astype(int) % BINS
    places = (bins + BINS * xp.arange(count)[:, None]).ravel()
    weights = xp.asarray(_gaussian(side, 0, 2.5)[:, None] * _gaussian(side, 0, 2.5)).ravel()
    lags = (np.arange(BINS) - np.arange(BINS)[:, None]) % BINS
    sectors = xp.asarray(lags < SECTOR * BINS / 360, float)  # (bin, sector)
    x, y = (
        xp.bincount(places, (weights * part).ravel(), count * BINS).reshape(count, BINS) @ sectors
        for part in (dx, dy)
    )
    longest = xp.arange(count), (x**2 + y**2).argmax(axis=1)
    return xp.arctan2(y[longest], x[longest])


def describe(space: Array, keypoints: Array, directions: Array) -> Array:
    """(K, 64), each of length 1, so that contrast makes no difference."""
    xp, side = array_module(space), 2 * MARGIN
    dx, dy = _gradients(space, keypoints, directions, side)
    middles = (np.arange(REGIONS) - (REGIONS - 1) / 2) * side / REGIONS
    bands = np.stack([_gaussian(side, at, 2) * _gaussian(side, 0, 6) for at in middles], axis=1)
    regions = xp.asarray(np.kron(bands, bands), space.dtype)  # (side², 16), with soft borders
    sums = xp.concatenate([part @ regions for part in (dx, dy, xp.abs(dx), xp.abs(dy))], axis=1)
    return sums / xp.linalg.norm(sums, axis=1, keepdims=True)


def _gaussian(side: int, middle: float, width: float) -> Array:
    """Gaussian weights along one side of a grid whose own middle is at 0."""
    return np.exp(-(((np.arange(side) - (side - 1) / 2 - middle) / width) ** 2) / 2)


def _gradients(space: Array, keypoints: Array, directions: Array, side: int) -> tuple[Array, Array]:
    """Along and across each direction, in side × side meshes of width σ: each (K, side²)."""
    xp = array_module(space)
    level, row, column, angle = xp.vstack([keypoints.T, directions]).astype(space.dtype)
    steps = sigma_at(level)[:, None] * (xp.arange(side + 1, dtype=space.dtype) - side / 2)
    cos, sin = steps * xp.cos(angle)[:, None], steps * xp.sin(angle)[:, None]  # (K, side + 1)
    rows = (row[:, None] + cos)[:, :, None] + sin[:, None]
    columns = (column[:, None] - sin)[:, :, None] + cos[:, None]
    grid = _bilinear(space, xp.rint(level).astype(int)[:, None, None], rows, columns)
    # Differences along a mesh's two diagonals: their sum and difference lie along its sides.
    falling, rising = grid[:, 1:, 1:] - grid[:, :-1, :-1], grid[:, :-1, 1:] - grid[:, 1:, :-1]
    return (falling + rising).reshape(-1, side**2), (falling - rising).reshape(-1, side**2)


def _bilinear(space: Array, levels: Array, rows: Array, columns: Array) -> Array:
    """Values between the pixels. A corner of a rotated grid that is outside takes the edge's."""
    xp, (height, width) = array_module(space), space.shape[1:]
    rows, columns = rows.clip(0, height - 1.001), columns.clip(0, width - 1.001)
    top, left = xp.floor(rows), xp.floor(columns)
    corner = levels * (height * width) + (top * width + left).astype(int)
    a, b, c, d = (space.ravel()[step:].take(corner) for step in (0, 1, width, width + 1))
    down, across = rows - top, columns - left
    upper = a + across * (b - a)
    return upper + down * (c + across * (d - c) - upper)
