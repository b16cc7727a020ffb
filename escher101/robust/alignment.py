"""Aligning the tiles of a picture whose lattice drifts, whose light varies, or that has gaps.

Each tile should be the mean cell T, moved by a smooth drift d, under a smooth gain g and offset o:

    picture(u + d) = g T(u) + o

For small changes this is linear in all three, so each round is least squares. The rounds start at
the origin and spread outwards, since a far tile may be too far off to find its own way. Until they
reach the edge they see only the picture's detail, so that a lamp does not pull the tiles about.
"""

from dataclasses import dataclass, replace

import numpy as np

from escher101.lattices import area
from escher101.robust.grid import Grid
from escher101.robust.perspective import local_lattice
from escher101.robust.pyramid import Level
from escher101.robust.splines import Spline, bending
from escher101.robust.tiles import Tiles, read_tiles
from escher_ising.backend import Array, scipy_module

IDENTICAL, ALIKE = 0.96, 0.7  # correlations between tiles: never aligned above, always below
EXPLAINED = 0.15  # share of the tiles' differences
STIFFNESS = 0.02  # of the drift
MOST_KNOTS = 11  # of the drift, each way; up to five cells get a knot at every half cell
COARSE_NODES, COARSE_EXTENT = 24, 192  # in the first rounds: along a cell, and along all cells
OUTLIER = 3.5  # times the usual error: there a tile has half its weight


@dataclass(frozen=True, eq=False)
class Light:
    """At the corners of the cells."""

    gain: Array  # (I + 1, J + 1)
    offset: Array  # (C, I + 1, J + 1)


def needs_alignment(tiles: Tiles) -> bool:
    """Whether the tiles differ by more than noise or aliasing, which nothing here could mend.

    Those are spread evenly over the tiles, and no shift or change of light explains them.
    """
    if tiles.agreement > IDENTICAL or tiles.repeats < 1.2:
        return False
    if tiles.agreement < ALIKE or tiles.cell.shape[-1] > 2 * COARSE_NODES:  # or parts may be off
        return True
    cell = tiles.cell - tiles.cell.mean(axis=(1, 2), keepdims=True)
    effects = np.stack([*slopes(cell), cell, np.ones_like(cell)]).reshape(4, -1)
    rest = (tiles.residuals * tiles.weights).transpose(1, 3, 0, 2, 4).reshape(-1, cell.size)
    explained = ((rest @ effects.T) ** 2 / ((effects**2).sum(axis=1) + 1e-30)).sum()
    errors = (rest**2).sum(axis=1)
    typical = errors.sum() / tiles.copies
    return bool(explained > EXPLAINED * errors.sum() or errors.max() > OUTLIER * typical)


def aligned(level: Level, grid: Grid, n: int) -> tuple[Tiles, Grid]:
    """The tiles with drift and light undone, and the grid on which they were read."""
    side = np.sqrt(area(local_lattice(grid.homography))) / level.scale
    coarse = int(np.clip(COARSE_EXTENT // max(grid.cells), 10, min(n, COARSE_NODES)))
    blurred = level.blurred(max(side / coarse / 1.6, 0.5))
    farthest = np.abs([grid.first, grid.first + grid.cells]).max()
    growing = [radius for radius in 1.2 * 1.4 ** np.arange(12) if radius < farthest]

    corners = np.add(grid.cells, 1)
    grid = replace(grid, drift=np.zeros((2, *np.minimum(2 * corners - 1, MOST_KNOTS))))
    unlit = blurred.principal_channel().detail(side / np.sqrt(level.mask.size))
    for radius in (1.2, *growing, np.inf):
        near = _within(radius, read_tiles(unlit, grid, coarse), grid)
        grid = _better_grid(grid, _without_outliers(near))

    light = Light(np.ones(corners), np.zeros((1, *corners)))
    for source, nodes, rounds in ((blurred, coarse, 4), (level, min(n, 2 * coarse), 1)):
        raw = read_tiles(source, grid, nodes)
        for _ in range(rounds):
            lit = _evenly_lit(raw, light)
            tiles = _without_outliers(lit)
            light = _better_light(light, lit, tiles.cell)
        grid = _better_grid(grid, tiles)
    return _without_outliers(_evenly_lit(read_tiles(level, grid, n), light)), grid


def slopes(cells: Array) -> Array:
    """The derivatives of cells (..., n, n) by the two lattice coordinates: (2, ..., n, n)."""
    differences = [np.roll(cells, -1, axis) - np.roll(cells, 1, axis) for axis in (-2, -1)]
    return np.stack(differences) * (cells.shape[-1] / 2)


def _within(radius: float, tiles: Tiles, grid: Grid) -> Tiles:
    """The tiles out to so many cells from the origin."""
    u, v = grid.axes(tiles.weights.shape[-1])
    near = (abs(u) <= radius)[:, None] & (abs(v) <= radius)
    return Tiles(tiles.values, tiles.weights * near.reshape(tiles.weights.shape))


def _evenly_lit(raw: Tiles, light: Light) -> Tiles:
    """A dim tile counts for less."""
    rows, n, columns, _ = raw.weights.shape
    spline = Spline((rows, columns), n, light.gain.shape)
    gain = spline.spread(light.gain)
    values = (raw.values - spline.spread(light.offset)) / gain
    return Tiles(values, raw.weights * np.minimum(2 * gain, 1) ** 2)


def _without_outliers(tiles: Tiles) -> Tiles:
    """Less weight where the picture is much further from the mean cell than usual.

    Errors are averaged over about a cell, so that a stain or a title loses its say, and a small
    mark in every other cell does not.
    """
    rows, n, columns, _ = tiles.weights.shape
    spline = Spline((rows, columns), n, (2 * rows + 1, 2 * columns + 1))
    weights = spline.gathered(tiles.weights)
    errors = spline.gathered((tiles.residuals**2).sum(axis=0) * tiles.weights) / (weights + 1e-3)
    usual = np.quantile(errors[weights >= weights.max() / 2], 0.3) + 0.02 * tiles.variance + 1e-12
    trust = 1 / (1 + (errors / (OUTLIER * usual)).clip(0, 100) ** 4)
    return Tiles(tiles.values, tiles.weights * spline.spread(trust))


def _better_grid(grid: Grid, tiles: Tiles) -> Grid:
    """One Gauss-Newton step on Σ weight · (residual + change of drift · slope)² + bending."""
    assert grid.drift is not None
    knots, slope = grid.drift.shape[1:], slopes(tiles.cell)[:, :, None, :, None]
    spline = Spline(grid.cells, slope.shape[-1], knots)
    pulls = spline.gathered(tiles.weights * (slope * tiles.residuals).sum(axis=1))
    masses = spline.gathered(tiles.weights * (slope[:, None] * slope).sum(axis=2))  # (2, 2, K, L)
    unit = np.trace(masses).max() / 2 + 1e-30
    fit = np.block([[np.diag(mass.ravel()) for mass in row] for row in masses]) / unit
    plate = STIFFNESS * bending(knots)
    step = np.linalg.solve(
        fit + plate + 1e-5 * np.eye(len(fit)), pulls.ravel() / unit + plate @ grid.drift.ravel()
    )
    drift = grid.drift - step.reshape(grid.drift.shape).clip(-0.5, 0.5)
    return grid.with_drift(drift, spline.gathered(tiles.weights).ravel())


def _better_light(light: Light, tiles: Tiles, cell: Array) -> Light:
    """A regression on the mean cell around each knot, too wide to follow alternate tiles."""
    centred = (cell - cell.mean(axis=(1, 2), keepdims=True))[:, None, :, None]
    cells = (tiles.weights.shape[0], tiles.weights.shape[2])
    spline = Spline(cells, cell.shape[-1], light.gain.shape)
    smooth = scipy_module(light.gain, "ndimage").correlate1d

    def around(values: Array) -> Array:
        sums = spline.gathered(values * tiles.weights)
        return smooth(smooth(sums, [1, 2, 1], -1, mode="constant"), [1, 2, 1], -2, mode="constant")

    def ratio(above: Array, below: Array) -> Array:
        return above / (below + 0.01 * below.max() + 1e-30)

    residuals, means = tiles.values - cell[:, None, :, None], cell.mean(axis=(1, 2))
    gain = ratio(around((residuals * centred).sum(axis=0)), around((centred**2).sum(axis=0)))
    offset = ratio(around(residuals), around(np.ones_like(centred[0])))
    new_gain = (light.gain * (1 + gain)).clip(0.2, 5)
    offset = light.gain * offset - (new_gain - light.gain) * means[:, None, None]
    return Light(new_gain, light.offset + offset)
