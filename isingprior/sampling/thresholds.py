"""The random numbers of the fast sweep.

u < exp(−ΔE) says the same as ΔE < t, with the acceptance threshold t = −log u.
"""

import functools
import math
from collections.abc import Iterator

import numpy as np

from escher_ising.backend import Array, array_module, per_device

PROPOSED = 0.95  # the share of the flips that are proposed at all
NEVER = -1e20  # a threshold that no change of energy is below
LEVELS = 2**18  # of u, on a CPU
WIDTH, MULTIPLIER = 64, 115_637  # chains that share a random number; the best of a search
RARE = 2**-7  # a u below this is not in the table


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
def table() -> Array:
    """(LEVELS, WIDTH) thresholds for u above RARE, from a lattice rule (Korobov 1959).

    Each column holds every level once, and any two are all but independent: a flip's acceptance in
    one has a correlation of under 0.004 with that in another. The rows are overlapping windows on
    the powers of the multiplier, so the table takes only a megabyte.
    """
    powers = np.full(LEVELS + WIDTH - 1, MULTIPLIER, np.uint32).cumprod(dtype=np.uint32)
    levels = powers // 4 % LEVELS  # each power is 1 more than a multiple of 4
    thresholds = thresholds_from(RARE + (1 - RARE) * (levels + 0.5) / LEVELS)
    return np.lib.stride_tricks.sliding_window_view(thresholds.astype(np.float32), WIDTH)


def looked_up(stream: np.random.Generator, shape: tuple[int, int]) -> Array:
    """float32 thresholds, a row of the table for each random number: quicker than logarithms.

    A table is too coarse for the rarest flips. So each place, with the probability RARE, gets a
    threshold of its own from beyond the table's end: an exponential's tail is an exponential.
    """
    count = math.prod(shape)
    thresholds = table()[stream.integers(LEVELS, size=count // WIDTH + 1)].ravel()[:count]
    rare = stream.integers(count, size=stream.poisson(-count * math.log(1 - RARE)))  # may repeat
    thresholds[rare] = math.log(PROPOSED / RARE) + stream.standard_exponential(len(rare))
    return thresholds.reshape(shape)


def worked_out(stream: np.random.Generator, shape: tuple[int, int]) -> Array:
    return thresholds_from(1 - stream.random(shape, np.float32))


def random_thresholds(spins: Array, sweeps: int, seed: int) -> Iterator[Array]:
    """For (N, chains) spins: an (N + 1, chains) array for each sweep, drawn where the spins are."""
    stream, shape = array_module(spins).random.default_rng(seed), (len(spins) + 1, spins.shape[1])
    draw = per_device(spins, cpu=looked_up, gpu=worked_out)
    return (draw(stream, shape) for _ in range(sweeps))
