"""What a symmetry leaves unexplained: the difference between the cell and its moved copy.

Each residual is 0 where the symmetry is exact, and about 1 for an unrelated copy. No single one
serves, since a small leaf may break a mirror, while an unsteady outline or a shadow does not:

    coarse    1 − correlation, in which the broad shapes decide
    fine      the same after `weighting`, in which every scale counts
    bent      the fine one, after the copy has bent a little to fit
    worst     the bent one in the 8-norm, which the largest difference rules
    edges     that of the slopes' size, which does not depend on which side is lit
    foreign   the strongest colour that the copy has nowhere nearby, as a share of the range
"""

from collections.abc import Sequence

import numpy as np

from escher101.groups import Operation
from escher101.lattices import gaussian
from escher101.motions import moved_spectra
from escher101.robust.alignment import slopes
from escher101.robust.mean_cell import MeanCell
from escher101.robust.weighting import misplacement
from escher_ising.backend import Array, scipy_module

KINDS = ("coarse", "fine", "bent", "worst", "edges", "foreign")
UNRELATED = 0.5  # a fine residual above this, and above what uneven tiles add, is not looked into
# As shares of the motif's width: how far a part may bend, the size of a part, and what is nearby.
SLACK, PART, NEARBY = 0.02, 0.05, 0.045


def residuals(cell: MeanCell, operations: Sequence[Operation]) -> tuple[Array, Array]:
    """Those of the operations (S, kinds), and of the translations (kinds,).

    A translation is true for certain, so its copy differs from the cell only by the cell's error.
    """
    fft = scipy_module(cell.values, "fft")
    typical = 1 + int(np.argsort(cell.power[1:].sum(axis=(1, 2)))[1])
    own, error = fft.rfft2(np.stack([cell.values[0], cell.values[typical]]))
    copies = np.concatenate(
        [moved_spectra(cell.values[0], operations), (own + 2**0.5 * error)[None]]
    )

    smoothing = gaussian(0.03 * cell.motif_width, cell.frequencies) * (cell.frequencies > 0)
    coarse, fine = _spectral(own, copies, [smoothing, cell.gains])
    found = np.column_stack([coarse, *[fine] * (len(KINDS) - 1)])
    if len(close := np.flatnonzero(fine < UNRELATED + (1 - cell.agreement) * (cell.strain > 0))):
        found[close, 2:] = _in_detail(np.concatenate([own[None], copies[close]]), cell)
    return found[:-1], found[-1]


def beyond(values: Array, others: Array, cell: MeanCell) -> Array:
    """How far each value (..., rows, columns) lies outside the range of the others nearby."""
    lowest = highest = others
    for axis, reach in zip((-2, -1), _nearby(cell), strict=True):
        for _ in range(reach):
            lowest = np.minimum(lowest, np.minimum(*_neighbours(lowest, axis)))
            highest = np.maximum(highest, np.maximum(*_neighbours(highest, axis)))
    return values - np.minimum(np.maximum(values, lowest), highest)


def _neighbours(values: Array, axis: int) -> list[Array]:
    return [np.roll(values, step, axis) for step in (1, -1)]


def _nearby(cell: MeanCell) -> list[int]:
    """In nodes, along each side."""
    spacings = np.linalg.norm(cell.lattice, axis=1) / cell.scale / cell.values.shape[-1]
    return np.ceil(max(misplacement(cell.motif_width, NEARBY), 1) / spacings).astype(int).tolist()


def _spectral(own: Array, copies: Array, gains: list[Array]) -> Array:
    """‖f − copy‖² / (‖f‖² + ‖copy‖²) under each of the gains: (gains, S)."""
    weights = np.reshape(gains, (len(gains), -1)) ** 2
    apart, both = (
        weights @ power.sum(axis=1).reshape(len(copies), -1).T
        for power in (abs(own - copies) ** 2, abs(own) ** 2 + abs(copies) ** 2)
    )
    return apart / (both + 1e-30)


def _in_detail(spectra: Array, cell: MeanCell) -> Array:
    """The last four kinds, from the spectra of the cell and then of its copies: (S, 4)."""
    fft = scipy_module(spectra, "fft")
    plain, weighted = fft.irfft2(spectra), fft.irfft2(spectra * cell.gains)
    to_pixels = np.asarray(np.linalg.inv(cell.lattice / cell.scale), np.float32)
    gradients = np.tensordot(to_pixels, slopes(weighted), 1)  # (2, 1 + S, C, n, n)
    left = _after_bending(
        weighted[0] - weighted[1:], (gradients[:, :1] + gradients[:, 1:]) / 2, cell
    )
    edges = np.sqrt((gradients**2).sum(axis=(0, 2)))[:, None]
    edges = edges - edges.mean(axis=(2, 3), keepdims=True)

    window = (1, 1, *(2 * reach + 1 for reach in _nearby(cell)))
    smooth = scipy_module(plain, "ndimage").uniform_filter  # averages seams and specks away
    foreign = smooth(beyond(plain[0], plain[1:], cell), window, mode="wrap")
    extent = (np.ptp(plain[0], axis=(1, 2)) ** 2).sum() + 1e-30
    return np.column_stack(
        [
            _norm(left, 2) / (2 * _norm(weighted[0], 2)),
            _norm(left, 8) / (2 * _norm(weighted[0], 8)),
            _norm(edges[0] - edges[1:], 2) / (2 * _norm(edges[0], 2)),
            np.sqrt((foreign**2).sum(axis=1).max(axis=(1, 2)) / extent),
        ]
    )


def _norm(cells: Array, order: int) -> Array:
    """The squared 2-norm or 8-norm of cells (..., C, n, n)."""
    squares = (cells * cells).sum(axis=-3).astype(np.float64)
    powers = squares if order == 2 else (squares * squares) ** 2
    return powers.mean(axis=(-2, -1)) ** (2 / order) + 1e-30


def _after_bending(differences: Array, gradients: Array, cell: MeanCell) -> Array:
    """The differences, less what a small local shift d explains: one step of Lucas and Kanade.

    Around each node, d minimises Σ (difference − d · gradient)².
    """
    fft, (gy, gx) = scipy_module(gradients, "fft"), gradients
    products = np.stack([gy * gy, gx * gx, gx * gy, gy * differences, gx * differences]).sum(axis=2)
    window = np.asarray(gaussian(PART * cell.motif_width, cell.frequencies), np.float32)
    yy, xx, xy, by, bx = fft.irfft2(fft.rfft2(products) * window)  # each (S, n, n)
    ridge = 0.02 * (yy + xx).mean() + 1e-12  # along a straight edge, d is not determined
    yy, xx = yy + ridge, xx + ridge
    dy, dx = np.stack([xx * by - xy * bx, yy * bx - xy * by]) / (yy * xx - xy * xy)
    allowed = np.minimum(1, misplacement(cell.motif_width, SLACK) / (np.hypot(dy, dx) + 1e-9))
    return differences - (allowed * dy)[:, None] * gy - (allowed * dx)[:, None] * gx
