"""The random numbers of the fast sweep.

u < exp(−ΔE) says the same as ΔE < t, with the acceptance threshold t = −log u.
"""

import functools
import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from escher_ising.backend import Array, array_module, per_device

PROPOSED = 0.95  # the share of the flips that are proposed at all
NEVER = -1e20  # a threshold that no change of energy is below
LEVELS = 2**18  # of u, on a CPU
WIDTH, MULTIPLIER = 64, 115_637  # chains that share a random number; the best of a search
RARE = math.log(PROPOSED * 2**7)  # the threshold that one in 2⁷ exceeds


def thresholds_from(uniform: Array) -> Array:
    """t = −log(u / PROPOSED) for u in (0, 1]. Where u is above PROPOSED, the flip is skipped.

    A sweep in fixed order that accepts every flip with ΔE = 0 can go round in circles: on a ring
    of equal couplings it never leaves some states. Skipping a few flips at random cures that, and
    keeps detailed balance.
    """
    xp = array_module(uniform)
    threshold = -xp.log(uniform / PROPOSED)
    return xp.where(threshold < 0, threshold.dtype.type(NEVER), threshold)


@functools.cache
def _sequence() -> Array:
    """A threshold for each level of u, in the order of the multiplier's powers, and a few again.

    Its windows of WIDTH are the points of a lattice rule (Korobov 1959). Each place in a window
    meets every level once, and any two are all but independent: a flip's acceptance in one has a
    correlation of under 0.004 with that in another.
    """
    powers = np.full(LEVELS + WIDTH - 1, MULTIPLIER, np.uint32).cumprod(dtype=np.uint32)
    levels = powers // 4 % LEVELS  # each power is 1 more than a multiple of 4
    return thresholds_from((levels + 0.5) / LEVELS).astype(np.float32)


@functools.cache
def _rare_places() -> Array:
    return np.flatnonzero(_sequence() > RARE)


def looked_up(seed: int, rows: int, columns: int) -> Iterator[Array]:
    """Arrays of float32 thresholds, from random windows: that is quicker than logarithms.

    The highest decide the rarest flips, for which the levels are too coarse. They are drawn anew
    for each array: an exponential's tail is an exponential. So no probability is off by a
    thousandth of itself.
    """
    stream, count = np.random.Generator(np.random.SFC64(seed)), rows * columns
    sequence, rare = _sequence().copy(), _rare_places()
    windows = np.lib.stride_tricks.sliding_window_view(sequence, WIDTH)
    while True:
        picks = stream.bit_generator.random_raw(count // WIDTH + 1) % LEVELS
        sequence[rare] = RARE + stream.standard_exponential(len(rare), np.float32)
        yield windows[picks].ravel()[:count].reshape(rows, columns)


def random_thresholds(spins: Array, sweeps: int, seed: int) -> Iterator[Array]:
    """For (N, chains) spins: an (N + 1, chains) array for each sweep, drawn where the spins are."""
    shape = len(spins) + 1, spins.shape[1]

    def worked_out(seed: int, *shape: int) -> Iterator[Array]:
        stream = array_module(spins).random.default_rng(seed)
        while True:
            yield thresholds_from(1 - stream.random(shape, np.float32))

    return islice(per_device(spins, cpu=looked_up, gpu=worked_out)(seed, *shape), sweeps)
