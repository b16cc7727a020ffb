"""The random numbers of the fast sweep.

u < exp(−ΔE) says the same as ΔE < t, with the acceptance threshold t = −log u.
"""

import functools
from collections.abc import Iterator

import numpy as np

from escher_ising.backend import Array, array_module, per_device
from escher_ising.threads import threaded_map

PROPOSED = 0.95  # the share of the flips that are proposed at all
NEVER = -1e20  # a threshold that no change of energy is below
LEVELS, RARE_LEVELS = 2**16, 2**9  # of u, on a CPU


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
    return thresholds_from((np.arange(LEVELS) + 0.5) / LEVELS).astype(np.float32)


def looked_up(seed: int, rows: int, columns: int) -> Array:
    """float32 thresholds from 16 random bits each: on a CPU, a table is quicker than logarithms.

    The lowest levels of u decide the rarest flips, and get further digits. So no flip's probability
    is off by more than a thousandth of itself.
    """
    stream, count = np.random.Generator(np.random.SFC64(seed)), rows * columns
    levels = stream.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count]
    thresholds, rare = _table().take(levels, mode="wrap"), np.flatnonzero(levels < RARE_LEVELS)
    thresholds[rare] = thresholds_from((levels[rare] + 1 - stream.random(len(rare))) / LEVELS)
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
