"""Lattices that a picture may have: from afar and close up, from the front and at a slant."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from escher101.robust.horizon import find_horizon, rectified
from escher101.robust.perspective import Camera, affine, local_lattice
from escher101.robust.pyramid import Level, Pyramid
from escher101.symmetry.autocorrelation import autocorrelation, peaks_of
from escher101.symmetry.lattice import lattice_through
from escher_ising.backend import Array


class Window(NamedTuple):
    side: int  # pixels along the side of its level
    share: float  # of the picture's width
    detail: float  # share of the window, above which a shape is taken for light
    is_slanted: bool = False


# From afar, fine hatching and an unsteady hand vanish. Close up, a frame or the edge of a shadow
# does, and very small cells appear.
WINDOWS = (
    Window(136, 1, 1 / 4),
    Window(160, 1, 1 / 8, is_slanted=True),
    Window(320, 1, 1 / 16),
    Window(136, 0.55, 1 / 4),
    Window(160, 0.45, 1 / 8, is_slanted=True),
    Window(240, 0.3, 1 / 8),
    Window(320, 0.12, 1 / 8),
    Window(320, 0.04, 1 / 8),
)
LEAST_SIDE = 48  # pixels: a smaller window is not examined


def candidates(
    pyramid: Pyramid, camera: Camera, horizon: Array | None, windows: int = len(WINDOWS)
) -> Iterator[Array]:
    """Homographies, the likeliest first. A `horizon` that is known is used in every window."""
    tried: list[Array] = []
    for window in WINDOWS[:windows]:
        level = pyramid.overview(window.side, window.share)
        if window is not WINDOWS[0] and min(level.mask.shape) < LEAST_SIDE:
            continue
        detail, back = level.detail(window.detail), affine(np.eye(2), level.middle)
        if window is not WINDOWS[0]:
            detail = detail.whitened()
        if horizon is not None:
            detail, back = rectified(detail, -horizon[:2] / (horizon @ [*level.middle, 1]))
        elif window.is_slanted:
            detail, back = rectified(detail, find_horizon(detail, camera.width))
        lattice = _lattice_of(detail)
        if lattice is None:
            continue
        homography = back @ affine(lattice, np.zeros(2))
        if not any(_is_same(homography, other) for other in tried):
            tried.append(homography)
            yield homography


def _lattice_of(detail: Level) -> Array | None:
    """As the U-Method's, but a shorter shift must mismatch hardly more than the best.

    Too large a cell is easily split later. A far shift that happens to be whole pixels matches
    better than a near one that is not, the more so the sharper the picture: all are charged that.
    """
    r, overlap = autocorrelation(detail.channels * detail.mask, detail.mask)
    peaks, middle = peaks_of(r, overlap), r.shape[1] // 2
    sharpness = 1 - float(r[2, middle] + r[1, middle + 1]) / 2  # what a shift of one pixel loses
    mismatch = (1.01 + sharpness - peaks.heights) / peaks.heights
    lattice = lattice_through(peaks, merits=peaks.overlaps**0.3 / mismatch)
    return None if lattice is None else lattice * detail.scale


def _is_same(first: Array, second: Array) -> bool:
    """Whether the two have the same cell, at about the same place."""
    change = local_lattice(first) @ np.linalg.inv(local_lattice(second))
    apart = (first[:2, 2] - second[:2, 2]) @ np.linalg.inv(local_lattice(second))
    is_near = np.abs(apart).max() < 2 and np.abs(first[2] - second[2]).max() < 0.01
    is_basis = np.abs(change - change.round()).max() < 0.03 and abs(np.linalg.det(change)) < 1.5
    return bool(is_near and is_basis)
