"""Patterns with the flaws of those that were pasted together from pixels, to train on.

A program that copies pixels makes mirrors, half turns and quarter turns exact. A turn by a third
must be resampled and placed at a whole pixel, and a hexagonal lattice must be rounded. A network
that has seen only exact patterns calls such a p6 p2.
"""

import functools
from dataclasses import replace

import numpy as np

from escher101.groups import TABLE
from escher101.lattices import in_pixels
from escher101.patterns.collection import Patterns
from escher101.patterns.generator import equalised
from escher101.patterns.orbits import copy_along_orbits, moved_nodes
from escher_ising.backend import Array, array_module, to_host
from escher_ising.seeds import Seed, random_stream

STRETCH = 0.02  # at most, along either axis
NOISE = 0.8  # at most, as a share of the pattern's own contrast


def flawed(patterns: Patterns, seed: Seed) -> Patterns:
    """Every lattice a little stretched, and the hexagonal cells with inexact turns."""
    rng, labels, cells = random_stream(seed), to_host(patterns.labels), patterns.cells.copy()
    nodes = cells.shape[-1]
    for label in np.unique(labels):
        own, operations = np.flatnonzero(labels == label), TABLE[label].operations
        matrices = (in_pixels(patterns.lattices[own[0]], op.matrix) for op in operations)
        exact = [
            op for op, m in zip(operations, matrices, strict=True) if np.allclose(m, m.round())
        ]
        if len(exact) < len(operations):
            region = functools.reduce(np.minimum, (moved_nodes(op, nodes) for op in exact))
            cells[own] = _remade(cells[own], region, rng)
    stretches = rng.uniform(1 - STRETCH, 1 + STRETCH, (len(patterns), 1, 2))
    return replace(patterns, cells=cells, lattices=patterns.lattices * stretches)


def _remade(cells: Array, region: Array, rng: np.random.Generator) -> Array:
    """Each cell moved by up to a node, mixed with another, and copied out from the region again."""
    xp, (count, nodes, _) = array_module(cells), cells.shape

    def moved(source: Array, shifts: Array) -> Array:
        rows, columns = (xp.asarray((np.arange(nodes) + s[:, None]) % nodes) for s in shifts)
        return source[xp.arange(count)[:, None, None], rows[:, :, None], columns[:, None]]

    shifts = rng.integers(-1, 2, (2, count)) * rng.integers(2, size=count)
    other = moved(cells[::-1], rng.integers(nodes, size=(2, count)))
    weights = xp.asarray(rng.uniform(0, NOISE, (count, 1, 1)), np.float32)
    mixed = copy_along_orbits(moved(cells, shifts) + weights * other, region)
    return xp.rint(255 * equalised(mixed)).astype(np.uint8)
