"""The random numbers of the fast sweep.

u < exp(−ΔE) says the same as ΔE < t, with the acceptance threshold t = −log u.
"""

import functools
import math
from collections.abc import Iterator

import numpy as np

from escher_ising.backend import Array, array_module, per_device
from escher_ising.threads import threaded_map

PROPOSED = 0.95  # the share of the flips that are proposed at all
NEVER = -1e20  # a threshold that no change of energy is below
LEVELS = 2**16  # of u, on a CPU
WIDTH, MULTIPLIER = 4, 6845  # chains that share a row of the table, and the lattice's generator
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
def _table() -> Array:
    """(LEVELS, WIDTH) thresholds, from a lattice rule (Korobov 1959) for the levels of u.

    Each column holds every level once, and any two are all but independent: a flip's acceptance in
    one has a correlation of at most 0.003 with that in another.
    """
    levels = np.arange(LEVELS)[:, None] * MULTIPLIER ** np.arange(WIDTH) % LEVELS
    return thresholds_from((levels + 0.5) / LEVELS).astype(np.float32)


def looked_up(seed: int, rows: int, columns: int) -> Array:
    """float32 thresholds, a row of the table for 16 random bits: that is quicker than logarithms.

    The highest decide the rarest flips, for which the table is too coarse. They are drawn again:
    an exponential's tail is an exponential. So no probability is off by a thousandth of itself.
    """
    stream, count = np.random.Generator(np.random.SFC64(seed)), rows * columns
    picks = stream.bit_generator.random_raw(count // WIDTH // 4 + 1).view(np.uint16)
    thresholds = _table().take(picks, axis=0, mode="wrap").ravel()[:count]
    rare = np.flatnonzero(thresholds > RARE)
    thresholds[rare] = RARE + stream.standard_exponential(len(rare))
    return thresholds.reshape(rows, columns)


def random_thresholds(spins: Array, seeds: list[int], threads: int | None = 1) -> Iterator[Array]:
    """For (N, chains) spins: an (N + 1, chains) array for each seed, drawn where the spins are.

    On a CPU, other threads may draw for the next sweeps while one runs. A GPU is slow to seed, and
    draws them all from one stream.
    """
    xp, shape = array_module(spins), (len(spins) + 1, spins.shape[1])

    def from_the_table() -> Iterator[Array]:
        return threaded_map(lambda seed: looked_up(seed, *shape), seeds, threads)

    def from_one_stream() -> Iterator[Array]:
        stream = xp.random.default_rng(seeds)
        return (thresholds_from(1 - stream.random(shape, np.float32)) for _ in seeds)

    return per_device(spins, cpu=from_the_table, gpu=from_one_stream)()
