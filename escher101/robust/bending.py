"""Bending a cell's moved copy to fit the cell, since a hand or a resampling misplaces its parts.

Around each node, the shift d minimises Σ (difference − d · gradient)², as in Lucas and Kanade's
optical flow. That finds a shift only as large as the detail is broad, so blurred cells come first.
"""

import numpy as np

from escher101.lattices import gaussian
from escher101.robust.alignment import slopes
from escher101.robust.mean_cell import MeanCell
from escher_ising.backend import Array, scipy_module

BLURS = (0.03, 0.015)  # of each step, as shares of the motif's width
PART, STRIDE = 0.1, 0.03  # likewise: the size of what moves as one, and the most that a step moves


def bent_to_fit(own: Array, copies: Array, cell: MeanCell) -> tuple[Array, Array]:
    """From the spectra of a cell and its copies: theirs once bent, and the shifts (2, S, n, n)."""
    fft, read = scipy_module(own, "fft"), scipy_module(own, "ndimage").map_coordinates
    straight, n, width = fft.irfft2(copies), own.shape[-2], cell.motif_width
    shifts = np.zeros((2, len(copies), n, n), np.float32)
    for blur in BLURS:
        gains = np.asarray(cell.gains * gaussian(blur * width, cell.frequencies), np.float32)
        seen = fft.irfft2(np.concatenate([own[None], copies]) * gains)
        step, _ = local_shifts(seen, gradients_of(seen, cell), cell, PART * width, STRIDE * width)
        shifts += step
        places = np.indices((n, n)) + n * np.einsum("ij,isyx->sjyx", _per_pixel(cell), shifts)
        bent = [
            [read(channel, at, order=1, mode="grid-wrap") for channel in copy]
            for copy, at in zip(straight, places, strict=True)
        ]
        copies = fft.rfft2(np.array(bent))
    return copies, shifts


def local_shifts(
    cells: Array, gradients: Array, cell: MeanCell, part: float, most: float
) -> tuple[Array, Array]:
    """One step from the copies cells[1:] to cells[0]: the shifts, and the differences then left."""
    fft, differences = scipy_module(cells, "fft"), cells[0] - cells[1:]
    gy, gx = (gradients[:, :1] + gradients[:, 1:]) / 2
    products = np.stack([gy * gy, gx * gx, gx * gy, gy * differences, gx * differences]).sum(axis=2)
    window = np.asarray(gaussian(part, cell.frequencies), np.float32)
    yy, xx, xy, by, bx = fft.irfft2(fft.rfft2(products) * window)  # each (S, n, n)
    ridge = 0.02 * (yy + xx).mean(axis=(1, 2), keepdims=True) + 1e-12
    yy, xx = yy + ridge, xx + ridge  # along a straight edge, d is not determined
    shifts = np.stack([xx * by - xy * bx, yy * bx - xy * by]) / (yy * xx - xy * xy)
    shifts *= np.minimum(1, most / (np.hypot(*shifts) + 1e-9))
    return shifts, differences - shifts[0, :, None] * gy - shifts[1, :, None] * gx


def gradients_of(cells: Array, cell: MeanCell) -> Array:
    """Down and across, for each pixel: (..., n, n) → (2, ..., n, n)."""
    return np.tensordot(_per_pixel(cell), slopes(cells), 1)


def _per_pixel(cell: MeanCell) -> Array:
    """The change in lattice coordinates from a step down, and from one across."""
    return np.asarray(np.linalg.inv(cell.lattice / cell.scale), np.float32)
