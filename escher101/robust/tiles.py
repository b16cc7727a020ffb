"""Reading a picture along its lattice, so that it becomes a grid of equal square tiles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from escher101.robust.grid import Grid
from escher101.robust.pyramid import Level
from escher_ising.backend import Array

UNSEEN = 1e-6


@dataclass(frozen=True, eq=False)
class Tiles:
    values: Array  # (C, I, n, J, n): tile (i, j) is values[:, i, :, j, :]
    weights: Array  # (I, n, J, n): how far each value is to be trusted, from 0 to 1

    @cached_property
    def coverage(self) -> Array:
        """(n, n): how many tiles speak for each node."""
        return _over_tiles(self.weights) + UNSEEN

    @cached_property
    def copies(self) -> float:
        """How many tiles speak for the cell."""
        return self._where_it_matters(self.coverage)

    @cached_property
    def repeats(self) -> float:
        """How many rows or columns of tiles speak for the cell, whichever are fewer."""
        rows, columns = self.weights.sum(axis=2), self.weights.sum(axis=0).swapaxes(0, 1)
        return min(
            self._where_it_matters(self.coverage**2 / ((lines**2).sum(axis=0) + UNSEEN))
            for lines in (rows, columns)
        )

    def _where_it_matters(self, counts: Array) -> float:
        """The harmonic mean of counts (n, n), weighted by the cell's energy at each node."""
        centred = self.cell - self.cell.mean(axis=(1, 2), keepdims=True)
        energy = (centred**2).sum(axis=0) + 1e-12
        return float(energy.sum() / (energy / counts.clip(1)).sum())

    @cached_property
    def cell(self) -> Array:
        """(C, n, n): the weighted mean of the tiles."""
        sums = _over_tiles(self.values * self.weights)
        level = sums.sum(axis=(1, 2), keepdims=True) / self.coverage.sum()  # where no tile speaks
        return (sums + UNSEEN * level) / self.coverage

    @cached_property
    def residuals(self) -> Array:
        return self.values - self.cell[:, None, :, None]

    @cached_property
    def variance(self) -> float:
        """The variance of the mean cell."""
        return float(self.cell.var(axis=(1, 2)).sum())

    @cached_property
    def agreement(self) -> float:
        """The correlation between two tiles, which is the share of the variance that repeats."""
        scatter = float(self.squared_errors.sum() / self.coverage.sum())
        noise = scatter * self.copies / max(self.copies - 1, 1e-6)  # the mean took up one copy
        return 1 - noise / (self.variance + scatter + 1e-30)

    @cached_property
    def squared_errors(self) -> Array:
        """(n, n): the weighted sum over the tiles."""
        return _over_tiles((self.residuals**2).sum(axis=0) * self.weights)

    @cached_property
    def errors(self) -> Array:
        """(3, C, n, n): three samples of the error that is left in the mean cell.

        They are the mean of the residuals, with signs that alternate along a, b, and both.
        """
        weighted = self.residuals * self.weights
        even, odd = weighted[:, ::2].sum(axis=1), weighted[:, 1::2].sum(axis=1)  # (C, n, J, n)

        def alternating(rows: Array) -> Array:
            return rows[:, :, ::2].sum(axis=2) - rows[:, :, 1::2].sum(axis=2)

        sums = [(even - odd).sum(axis=2), alternating(even + odd), alternating(even - odd)]
        return np.stack(sums) / self.coverage


def read_tiles(level: Level, grid: Grid, n: int) -> Tiles:
    values, mask = level.read(*grid.nodes(n))
    shape = (grid.cells[0], n, grid.cells[1], n)
    return Tiles(values.reshape(-1, *shape), mask.reshape(shape))


def _over_tiles(values: Array) -> Array:
    """(..., I, n, J, n) → (..., n, n)"""
    return values.sum(axis=-4).sum(axis=-2)
