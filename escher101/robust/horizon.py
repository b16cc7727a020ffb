"""Finding the horizon of a slanted pattern, and reading the picture as if it had none.

With x counted from the middle, the picture is read at x / (1 + g·x). At the right g the pattern
repeats again, so that its power P gathers in a few frequencies: Σ P² / (Σ P)² is largest.
"""

import itertools

import numpy as np

from escher101.robust.perspective import NEAREST, affine
from escher101.robust.pyramid import Level
from escher_ising.backend import Array, scipy_module

STEEPEST = 2.2  # |g| × the picture's width: a slant of 57° through a wide-angle lens
WINDOWS = (0.45, 0.7, 1.0)  # of the level's side. A wider one tells g more finely
STEPS = np.array(list(itertools.product((0, -1, 1), repeat=2)))


def find_horizon(detail: Level, width: float) -> Array:
    """g, per pixel: the best few of a grid, each improved by ever smaller steps."""
    grey, side = detail.principal_channel(), np.sqrt(detail.mask.size) * detail.scale

    def best(trials: Array, window: float, count: int) -> Array:
        order = np.argsort(-_concentrations(grey, trials, window), kind="stable")
        return trials[order[:count]]

    step = 0.25 / side
    reach = int(STEEPEST / width / step) + 1
    grid = step * (np.indices((2 * reach + 1,) * 2).reshape(2, -1).T - reach)
    found = best(grid[np.linalg.norm(grid, axis=1) <= reach * step], WINDOWS[0], 4)
    for window, share in zip(np.repeat(WINDOWS[1:], 2), (0.6, 0.3, 0.2, 0.1), strict=True):
        found = best((found[:, None] + share * step * STEPS).reshape(-1, 2), window, 1)
    return found[0]


def rectified(level: Level, horizon: Array) -> tuple[Level, Array]:
    """The level without its perspective, and the homography from there back to the picture."""
    channels, masks = _read(level, horizon[None], window=1)
    corner = -level.scale * (np.array(masks.shape[1:]) - 1) / 2
    back = affine(np.eye(2), level.middle) @ np.vstack([np.eye(2, 3), [*horizon, 1]])
    return Level(channels[:, 0], masks[0], level.scale, corner), back


def _concentrations(detail: Level, horizons: Array, window: float) -> Array:
    fft = scipy_module(detail.mask, "fft")
    (values,), masks = _read(detail, horizons, window)
    taper = np.outer(*[np.hanning(values.shape[-1]) ** 0.5] * 2)
    spectra = fft.rfft2(values * masks * np.asarray(taper, np.float32))
    power = spectra.real**2 + spectra.imag**2
    power[..., 0] /= 2**0.5  # this column holds each wave twice
    return (power**2).sum(axis=(1, 2)) / (power.sum(axis=(1, 2)) ** 2 + 1e-30)


def _read(level: Level, horizons: Array, window: float) -> tuple[Array, Array]:
    """A square around the middle, for each horizon: channels (C, G, n, n) and masks (G, n, n)."""
    n = 8 * max(round(window * np.sqrt(level.mask.size) / 8), 1)
    x = np.asarray(level.scale * (np.arange(n) - (n - 1) / 2), np.float32)
    down, across = np.asarray(horizons.T, np.float32)[..., None, None]
    depth = np.maximum(1 + down * x[:, None] + across * x, NEAREST)
    row, column = level.middle.tolist()
    return level.read(row + x[:, None] / depth, column + x / depth)
