"""A picture's normalised autocorrelation, and its peaks: the shifts under which it repeats.

r(t) = Σ f(x) f(x + t) / sqrt(Σ f(x)² · Σ f(x + t)²),    each sum over the overlap alone

The numerator is the inverse FFT of the power spectrum (Wiener-Khinchin). Correlating f² with the
mask in the same way gives the two sums of the denominator, at t and at −t.
"""

import functools
from dataclasses import dataclass

import numpy as np

from escher_ising.backend import Array, array_module, scipy_module, to_host

REACH = 0.68  # the longest shift, as a share of the picture: two cells across, and a little more
LEAST_OVERLAP = 0.12  # as a share of the picture's energy
LEAST_HEIGHT = 0.08
NEIGHBOURS = np.indices((3, 3)).reshape(2, 9) - 1


@dataclass(frozen=True, eq=False)
class Peaks:
    """One of each pair ±t, shortest first, on the host."""

    shifts: Array  # (P, 2) pixels
    heights: Array  # (P,) the correlation r(t)
    overlaps: Array  # (P,) the share of the picture's energy that r(t) was summed over


def autocorrelation(detail: Array, mask: Array) -> tuple[Array, Array]:
    """r(t) and the overlap, for shifts up to Y rows down and X columns either way.

    Each is (Y + 2, 2X + 1), from the shift (−1, −X). The other half is the same: r(−t) = r(t).
    """
    xp, fft = array_module(detail), scipy_module(detail, "fft")
    reach = [int(REACH * side) for side in mask.shape]
    padded = [fft.next_fast_len(side + r, True) for side, r in zip(mask.shape, reach, strict=True)]
    energy = (detail**2).sum(axis=0)
    spectra = fft.rfft2(xp.concatenate([detail, energy[None], mask[None]]), padded)
    power = (spectra[:-2] * spectra[:-2].conj()).sum(axis=0)
    products, energies = fft.irfft2(xp.stack([power, spectra[-2] * spectra[-1].conj()]), padded)

    rows, columns = xp.arange(-1, reach[0] + 1), xp.arange(-reach[1], reach[1] + 1)

    def at(sums: Array, sign: int) -> Array:
        return sums.take(sign * rows % padded[0], axis=0).take(sign * columns % padded[1], axis=1)

    total = energy.sum() + 1e-20
    overlap = xp.sqrt(xp.abs(at(energies, 1) / total * at(energies, -1) / total))
    return at(products, 1) / total / xp.maximum(overlap, LEAST_OVERLAP / 2), overlap


def peaks_of(correlation: Array, overlap: Array) -> Peaks:
    """The local maxima, each placed between the pixels."""
    r, overlap = to_host(correlation), to_host(overlap)
    in_rows = functools.reduce(np.maximum, (r[:-2], r[1:-1], r[2:]))
    highest = functools.reduce(np.maximum, (in_rows[:, :-2], in_rows[:, 1:-1], in_rows[:, 2:]))
    is_peak = (r[1:-1, 1:-1] >= np.maximum(highest, LEAST_HEIGHT)) & (
        overlap[1:-1, 1:-1] > LEAST_OVERLAP
    )
    is_peak[0, : r.shape[1] // 2] = False  # t = 0, and −t for each t in row 0
    rows, columns = np.divmod(np.flatnonzero(is_peak), is_peak.shape[1])
    around = r[rows[:, None] + 1 + NEIGHBOURS[0], columns[:, None] + 1 + NEIGHBOURS[1]]
    offsets, heights = summits(around.reshape(-1, 3, 3))
    shifts = np.stack([rows, columns + 1 - r.shape[1] // 2], axis=1) + offsets
    order = np.argsort((shifts**2).sum(axis=1), kind="stable")
    overlaps = overlap[rows + 1, columns + 1]
    return Peaks(shifts[order], heights[order].clip(max=1), overlaps[order])


def summits(around: Array) -> tuple[Array, Array]:
    """The top of the quadratic through each 3 × 3 patch (P, 3, 3): offsets (P, 2), heights (P,)."""
    middle = around[:, 1, 1].astype(np.float64)
    gy, gx = (around[:, 2, 1] - around[:, 0, 1]) / 2, (around[:, 1, 2] - around[:, 1, 0]) / 2
    hyy = around[:, 2, 1] + around[:, 0, 1] - 2 * middle
    hxx = around[:, 1, 2] + around[:, 1, 0] - 2 * middle
    hxy = (around[:, 2, 2] + around[:, 0, 0] - around[:, 2, 0] - around[:, 0, 2]) / 4
    determinant = hyy * hxx - hxy**2
    determinant[determinant <= 1e-20] = np.inf  # a ridge or a saddle has no top: stay
    dy = ((hxy * gx - hxx * gy) / determinant).clip(-1, 1)
    dx = ((hxy * gy - hyy * gx) / determinant).clip(-1, 1)
    return np.stack([dy, dx], axis=1), middle + (gy * dy + gx * dx) / 2
