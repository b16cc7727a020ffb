"""Stripes: the waves of a cell that lie on one line through the origin of its spectrum."""

import numpy as np

from escher_ising.backend import Array, scipy_module

LEAST_CROSSWISE = 0.05  # a cell with less of its power off its strongest stripes is only stripes
ONE_WAY = "the picture repeats in one direction only, as stripes or a frieze do"


def power_of(spectra: Array) -> Array:
    """(..., C, n, n/2 + 1) → (..., n, n/2 + 1): each wave once, without the mean."""
    power = (abs(spectra) ** 2).sum(axis=-3).astype(np.float64)
    power[..., 0] /= 2  # this column holds each wave twice
    power[..., 0, 0] = 0
    return power + 1e-30


def crosswise(power: Array) -> Array:
    """Which waves (n, n/2 + 1) are not parallel to the strongest."""
    h, k = np.fft.fftfreq(len(power), 1 / len(power)), np.arange(power.shape[1])
    row, column = divmod(int(power.argmax()), len(k))
    return h[:, None] * k[column] != k * h[row]


def is_striped(cell: Array) -> bool:
    power = power_of(scipy_module(cell, "fft").rfft2(cell))
    return bool(power[crosswise(power)].sum() < LEAST_CROSSWISE * power.sum())
