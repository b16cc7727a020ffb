"""How much each frequency of the mean cell counts, judged by how well the translations hold.

Broad shapes carry most of a picture's power, and would hide a small detail that decides its group.
So the rings of frequencies are brought nearer to equal power, each as far as the tiles agree on it:

    gain = agreement in the ring / (power in the ring)^⅓ × a slight blur
"""

import numpy as np

from escher101.lattices import area, gaussian
from escher_ising.backend import Array

FLOOR = 1e-3  # of the strongest ring's power: what is weaker is not amplified further
SOFTENING = 0.014  # σ of the blur, as a share of the motif's width
MANY = 12  # tiles: more than these average their noise away, and need not agree one by one
FULL = 0.6  # the share of its cell that a dense pattern covers, by `motif_width`'s measure


def ring_gains(powers: Array, frequencies: Array, side: float, copies: float) -> Array:
    """A gain for each coefficient, from the powers of the cell and of its three errors.

    `side` is the root of the cell's area, in pixels.
    """
    rings = np.rint(frequencies * side).astype(np.intp).clip(1)
    rings[0, 0] = 0  # the mean belongs to no ring
    power, error = _ring_means([powers[0], powers[1:].mean(axis=0)], rings)
    signal = np.maximum(power - error, 0)
    agreement = signal / (signal + min(copies, MANY) * error + 1e-30)
    per_ring = agreement / (power / (power.max() + 1e-30) + FLOOR) ** (1 / 3)
    per_ring[0] = 0
    return per_ring[rings]


def motif_width(cell: Array, lattice: Array, frequencies: Array) -> float:
    """In pixels: the cell's side, or less if it is long and thin, or mostly plain ground."""
    side = np.sqrt(area(lattice))
    energy = ((cell - cell.mean(axis=(1, 2), keepdims=True)) ** 2).sum(axis=0)
    energy = np.fft.irfft2(np.fft.rfft2(energy) * gaussian(0.05 * side, frequencies))
    covered = effective_count(energy) / energy.size
    thinnest = np.linalg.norm(lattice, axis=1).min()
    return float(min(side * min(covered / FULL, 1) ** 0.5, 1.5 * thinnest))


def misplacement(width: float, share: float) -> float:
    """Pixels by which a drawing may be off: a share of its motif's width, and a pixel of rounding.

    A motif under 32 pixels has too little detail to give a whole pixel away.
    """
    return float(np.hypot(share * width, np.clip(width / 16 - 1, 0, 1)))


def effective_count(powers: Array) -> float:
    """(Σ p)² / Σ p²: how many equal values would be spread as these are."""
    powers = powers.astype(np.float64) + 1e-30
    return float(powers.sum() ** 2 / (powers**2).sum())


def _ring_means(powers: list[Array], rings: Array) -> list[Array]:
    """Each ring borrows from its neighbours, since an inner one has only a few coefficients."""
    radii = np.arange(rings.max() + 1)
    sharing = np.exp(-0.5 * ((radii[:, None] - radii) / (0.7 + 0.1 * radii[:, None])) ** 2)
    sharing[:, 0] = 0
    counts = sharing @ np.bincount(rings.ravel()) + 1e-30
    return [sharing @ np.bincount(rings.ravel(), power.ravel()) / counts for power in powers]
