"""Telling a dither's own dots from flips.

Dark grey dithers to a scatter of white dots, which looks like black with flips. But a dither keeps
its dots apart, where flips fall independently. If no block of 2 × 2 pixels holds two of the
picture's own dots, then two pixels of a block have a covariance that gives the flips away:

    covariance = −(dots − flip)²          dots: the share of the pixels in the rarer colour

Own dots that do meet in a block only raise the covariance, so this bounds the flips from above.
"""

import numpy as np

from escher_ising.backend import Array, array_module, scipy_module, to_host

TONES = 16  # classes of a block's surroundings, from mid-grey to pure black or white
AROUND = 5  # blocks across those surroundings
Z = 3.5  # standard errors by which dots must keep apart
OVERRULE = 1.5  # standard errors by which they must contradict another estimate, to replace it


def count_dots(observed: Array) -> Array:
    """(4, TONES, 5): how many blocks hold 0 to 4 dots, by the tone round them, on each grid.

    A dither's blocks lie on one of the four grids, and a crop decides which.
    """
    xp, ndimage = array_module(observed), scipy_module(observed, "ndimage")
    x = xp.pad(observed, 1).astype(np.float32)
    sums, known = (a[:-1, :-1] + a[:-1, 1:] + a[1:, :-1] + a[1:, 1:] for a in (x, abs(x)))
    counts = []
    for grid in (np.s_[top::2, left::2] for top in (0, 1) for left in (0, 1)):
        box = AROUND**2 * ndimage.uniform_filter(sums[grid], AROUND, mode="constant")
        around = xp.rint(box) - sums[grid]
        tone = xp.minimum(abs(around) * TONES // (4 * (AROUND**2 - 1)), TONES - 1)
        dots = 2 - xp.where(around > 0, sums[grid], -sums[grid]) / 2
        bins = (5 * tone + dots)[known[grid] == 4].astype(np.int32)
        counts.append(to_host(xp.bincount(bins, minlength=5 * TONES)))
    return np.reshape(counts, (4, TONES, 5))


def without_own_dots(share: float, counts: Array) -> float:
    """`share`, or the lower share of flips that the dots show. `counts` is a sum of `count_dots`.

    That is read from as many of the purest tones as give the lowest bound.
    """
    blocks, k = counts[:, ::-1].cumsum(axis=1).reshape(-1, 5), np.arange(5)
    total = np.maximum(blocks.sum(axis=1), 1)
    dots, pairs = blocks @ k / (4 * total), blocks @ (k * (k - 1) // 2) / (6 * total)
    repulsion = dots**2 - pairs  # −covariance
    error = dots * (1 - dots) / np.sqrt(6 * total)
    dots, repulsion, error = np.compress(repulsion > Z * error, [dots, repulsion, error], axis=1)
    if not len(dots):
        return share
    best = (dots - np.sqrt(repulsion - Z * error)).argmin()
    flip, bound = dots[best] - np.sqrt(repulsion[best] - np.array([0, OVERRULE]) * error[best])
    return max(float(flip), 0) if bound < share else share
