"""What a symmetry leaves unexplained: the difference between the cell and its moved copy.

Each residual is 0 where the symmetry is exact, and about 1 for an unrelated copy. No single one
serves, since a small leaf may break a mirror, while an unsteady outline or a shadow does not:

    coarse    1 − correlation, in which the broad shapes decide
    fine      the same after `weighting`, in which every scale counts
    phase     the fine one if each wave were as strong in both, as after a blur in one direction

The rest are taken after the copy has bent to fit:

    moved     how far it had to, as a share of the motif's width
    bent      the fine residual
    worst     its 8-norm, which the largest difference rules
    steady    the fine one where the tiles are most alike, as on a honeycomb's walls
    edges     that of the slopes' size, which does not depend on which side is lit
    foreign   the strongest colour that the copy has nowhere nearby, as a share of the range
"""

from collections.abc import Sequence

import numpy as np

from escher101.groups import Operation
from escher101.lattices import gaussian
from escher101.motions import moved_spectra
from escher101.robust.bending import bent_to_fit, gradients_of, local_shifts
from escher101.robust.mean_cell import MeanCell
from escher101.robust.weighting import misplacement
from escher_ising.backend import Array, scipy_module

SPECTRAL = ("coarse", "fine", "phase")
KINDS = (*SPECTRAL, "moved", "bent", "worst", "steady", "edges", "foreign")
FINE = KINDS.index("fine")
# Fine residuals. Under the first, one step of bending is enough. A copy above the second, and above
# what uneven tiles add, is not looked into, unless its broad shapes fit twice as well as that.
CLOSE, UNRELATED = 0.08, 0.5
# As shares of the motif's width: the last step of bending, the size of its parts, what is nearby.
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

    coarse, fine, phase = _spectral(own, copies, cell)
    found = np.column_stack([coarse, fine, phase, *[fine] * (len(KINDS) - len(SPECTRAL))])
    unevenness = (1 - cell.agreement) * (cell.strain > 0)
    if (related := np.minimum(fine - unevenness, 2 * coarse) < UNRELATED).any():
        is_far = (fine > CLOSE + 2 * fine[-1])[related]
        found[related, len(SPECTRAL) :] = _in_detail(own, copies[related], is_far, cell)
    return found[:-1], found[-1]


def beyond(values: Array, others: Array, cell: MeanCell) -> Array:
    """How far each value (..., rows, columns) lies outside the range of the others nearby."""
    down, across = _nearby(cell)
    rows, columns = others.shape[-2:]
    lowest = highest = others.take(np.arange(-down, rows + down), -2, mode="wrap").take(
        np.arange(-across, columns + across), -1, mode="wrap"
    )
    for _ in range(2 * down):
        lowest = np.minimum(lowest[..., 1:, :], lowest[..., :-1, :])
        highest = np.maximum(highest[..., 1:, :], highest[..., :-1, :])
    for _ in range(2 * across):
        lowest = np.minimum(lowest[..., 1:], lowest[..., :-1])
        highest = np.maximum(highest[..., 1:], highest[..., :-1])
    raised = np.maximum(values, lowest)  # `clip` is several times slower with arrays as bounds
    return values - np.minimum(raised, highest)


def _nearby(cell: MeanCell) -> list[int]:
    """In nodes, along each side."""
    spacings = np.linalg.norm(cell.lattice, axis=1) / cell.scale / cell.values.shape[-1]
    return np.ceil(max(misplacement(cell.motif_width, NEARBY), 1) / spacings).astype(int).tolist()


def _spectral(own: Array, copies: Array, cell: MeanCell) -> list[Array]:
    """The `SPECTRAL` kinds, each (S,). The first two are ‖f − copy‖² / (‖f‖² + ‖copy‖²)."""
    smoothing = gaussian(0.03 * cell.motif_width, cell.frequencies) * (cell.frequencies > 0)
    weights = np.reshape([smoothing, cell.gains], (2, -1)) ** 2
    first, second, difference = ((abs(x) ** 2).sum(axis=-3) for x in (own, copies, own - copies))
    apart, both, products = (
        weights @ waves.reshape(len(copies), -1).T + 1e-30
        for waves in (difference, first + second, 2 * np.sqrt(first) * np.sqrt(second))
    )
    return [*(apart / both), 1 - (both - apart)[FINE] / products[FINE]]


def _in_detail(own: Array, copies: Array, is_far: Array, cell: MeanCell) -> Array:
    """The other kinds, from the spectra of the cell and of its copies: (S, kinds)."""
    fft, width = scipy_module(own, "fft"), cell.motif_width
    shifts = np.zeros((2, len(copies), *cell.scatter.shape), np.float32)
    if is_far.any():
        copies[is_far], shifts[:, is_far] = bent_to_fit(own, copies[is_far], cell)

    spectra = np.concatenate([own[None], copies])
    plain, weighted = fft.irfft2(spectra), fft.irfft2(spectra * cell.gains)
    gradients = gradients_of(weighted, cell)  # (2, 1 + S, C, n, n)
    last, left = local_shifts(weighted, gradients, cell, PART * width, misplacement(width, SLACK))
    edges = np.sqrt((gradients**2).sum(axis=(0, 2)))[:, None]
    moved = _norm((shifts + last).swapaxes(0, 1) * edges[0], 2) / _norm(edges[0], 2)
    edges = edges - edges.mean(axis=(2, 3), keepdims=True)
    steadiness = 1 / (cell.scatter / (cell.scatter.mean() + 1e-12) + 0.2)

    window = (1, 1, *(2 * reach + 1 for reach in _nearby(cell)))
    smooth = scipy_module(plain, "ndimage").uniform_filter  # averages seams and specks away
    foreign = smooth(beyond(plain[0], plain[1:], cell), window, mode="wrap")
    extent = (np.ptp(plain[0], axis=(1, 2)) ** 2).sum() + 1e-30

    def share(differences: Array, whole: Array, order: int = 2) -> Array:
        return _norm(differences, order) / (2 * _norm(whole, order))

    return np.column_stack(
        [
            np.sqrt(moved) / width,
            share(left, weighted[0]),
            share(left, weighted[0], 8),
            share(left * steadiness, weighted[0] * steadiness),
            share(edges[0] - edges[1:], edges[0]),
            np.sqrt((foreign**2).sum(axis=1).max(axis=(1, 2)) / extent),
        ]
    )


def _norm(cells: Array, order: int) -> Array:
    """The squared 2-norm or 8-norm of cells (..., C, n, n)."""
    squares = (cells * cells).sum(axis=-3).astype(np.float64)
    powers = squares if order == 2 else (squares * squares) ** 2
    return powers.mean(axis=(-2, -1)) ** (2 / order) + 1e-30
