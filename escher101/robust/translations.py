"""Making sure that a lattice is the pattern's own: neither too fine nor too coarse.

A larger cell is proposed wherever the tiles seem to alternate. A translation inside a cell is then
judged like any other symmetry, by its residuals.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from escher101.groups import IDENTITY, Operation
from escher101.robust.mean_cell import MeanCell
from escher101.robust.model import logarithm
from escher101.robust.perspective import local_lattice
from escher101.robust.residuals import FINE, residuals
from escher101.robust.tiles import Tiles
from escher101.symmetry.autocorrelation import summits
from escher101.symmetry.lattice import reduced
from escher101.symmetry.scores import correlations, patches_around
from escher_ising.backend import Array

# Waves over the tiles that repeat after 2, 3 or 4 of them: (period, cycles along a, along b).
ALTERNATIONS = np.array(
    [
        *((2, 1, 0), (2, 0, 1), (2, 1, 1), (3, 1, 0), (3, 0, 1), (3, 1, 1), (3, 1, 2)),
        *((4, 1, 0), (4, 0, 1), (4, 1, 1), (4, 1, 3), (4, 1, 2), (4, 2, 1)),
    ]
)
STANDS_OUT, NOTICEABLE = 4, 4e-4  # times the median wave's power; share of the cell's variance
HIGH, NEAR_BEST = 0.45, 0.15  # correlations: a peak is tried if it is both
MOST_PARTS = 200  # the most cells that one too coarse a cell is split into at once


def larger_cell(cell: MeanCell, tiles: Tiles) -> Array | None:
    """The basis of the cell on which the tiles alternate, if one alternation stands out.

    Tiles also differ by how they fall on the pixels. That aliasing is a wave over them, of as many
    cycles a tile as the tile has pixels, and an alternation that is weaker is only its leakage.
    """
    channels, rows, n, columns, _ = tiles.values.shape
    blocks = (tiles.residuals * tiles.weights).reshape(channels, rows, 8, n // 8, -1).sum(axis=3)
    blocks = blocks.reshape(-1, n // 8) @ np.ones(n // 8, np.float32)
    blocks = blocks.reshape(channels, rows, 8, columns, 8).transpose(1, 3, 0, 2, 4)
    periods, cycles = ALTERNATIONS[:, :1], ALTERNATIONS[:, 1:]
    frequencies = np.vstack([local_lattice(cell.grid.homography).T / cell.scale, cycles / periods])
    waves = np.exp(2j * np.pi * frequencies @ np.indices((rows, columns)).reshape(2, -1))
    amplitudes = waves @ blocks.reshape(rows * columns, -1) * 64 / float(tiles.weights.sum() + 1)
    aliasing, power = np.split((abs(amplitudes) ** 2).sum(axis=1) / 64, [2])
    is_seen = ((cycles == 0) | (1.5 * periods // np.gcd(periods, cycles) <= (rows, columns))).all(1)
    best = np.argmax(power * is_seen)
    least = max(STANDS_OUT * np.median(power) + NOTICEABLE * tiles.variance, 0.9 * aliasing.max())
    if power[best] * is_seen[best] <= least:
        return None
    period, p, q = ALTERNATIONS[best]  # the sides (i, j) with p i + q j a multiple of the period
    return np.array([(period, 0), (-q, 1)] if p == 1 else [(1, -p), (0, period)])


def inner_translations(cell: MeanCell) -> list[tuple[Array, Array]]:
    """Each likely translation inside the cell, with the basis of the smaller cell that it gives."""
    peaks = _inner_peaks(correlations(cell.weighted, [IDENTITY])[0], cell)
    return [
        (shift, with_translation(cell.lattice, shift, order) @ np.linalg.inv(cell.lattice))
        for peak in peaks[:4]
        for shift, order in _as_fraction(peak, cell.lattice)
    ]


def translation_measurements(cell: MeanCell, shifts: Sequence[Array]) -> Array:
    """(shifts, measurements)"""
    own, noise = residuals(cell, [Operation(IDENTITY, (y, x)) for y, x in shifts])
    shared = [noise[FINE], cell.copies, 1 - cell.agreement, cell.motif_width, cell.is_outlines + 1]
    return logarithm(np.column_stack([own, np.tile(shared, (len(own), 1))]))


def _inner_peaks(correlation: Array, cell: MeanCell) -> Array:
    """The high peaks of the cell's autocorrelation, in lattice coordinates, nearest first."""
    nodes = len(correlation)
    high = np.argwhere(correlation > HIGH)
    around = patches_around(np.broadcast_to(correlation, (len(high), nodes, nodes)), high)
    is_peak = around[:, 1, 1] >= around.max(axis=(1, 2))
    offsets, heights = summits(around[is_peak])
    shifts = ((high[is_peak] + offsets) / nodes + 0.5) % 1 - 0.5
    lengths = np.linalg.norm(shifts @ cell.lattice, axis=1)
    inner = lengths >= cell.scale
    inner &= heights >= heights[inner].max(initial=0) - NEAR_BEST
    return shifts[inner][np.argsort(lengths[inner], kind="stable")]


def _as_fraction(shift: Array, lattice: Array) -> list[tuple[Array, int]]:
    """The nearby shift of which a few make a whole translation, and how few; if there is one."""
    multiples = np.arange(2, MOST_PARTS)[:, None] * shift
    misses = np.linalg.norm((multiples - multiples.round()) @ lattice, axis=1)
    fits = np.flatnonzero(misses < 0.2 * np.linalg.norm(shift @ lattice))[:1]
    return [(multiples[fit].round() / (fit + 2), int(fit + 2)) for fit in fits]


def with_translation(lattice: Array, shift: Array, order: int) -> Array:
    """The finer lattice that also has `shift`, of which `order` make a whole translation."""
    inside = np.arange(order)[:, None] * np.rint(order * shift) % order / order
    vectors = (
        np.concatenate([inside + c for c in itertools.product((-1, 0, 1), repeat=2)]) @ lattice
    )
    a, *others = sorted(vectors, key=lambda vector: vector @ vector)[1:]
    b = next(other for other in others if abs(a[0] * other[1] - a[1] * other[0]) > 1e-6)
    return reduced(np.array([a, b]))
