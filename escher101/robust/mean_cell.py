"""Folding a real picture into one unit cell: the mean of its aligned tiles, with its error."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from escher101.lattices import area, frequencies, gaussian
from escher101.robust.alignment import aligned, needs_alignment
from escher101.robust.grid import Grid, grid_over
from escher101.robust.perspective import Camera, affine, local_lattice, moved
from escher101.robust.pyramid import Pyramid
from escher101.robust.tiles import Tiles, read_tiles
from escher101.robust.weighting import SOFTENING, misplacement, motif_width, ring_gains
from escher101.stripes import power_of
from escher101.symmetry.lattice import reduced
from escher_ising.backend import Array, scipy_module

MOST_NODES = 80  # along a cell's side
SOME, ALL = 192, 768  # nodes along a side of all the tiles: at first, and for a noisy picture


@dataclass(frozen=True, eq=False)
class MeanCell:
    values: Array  # (4, C, n, n): the mean of the tiles, then three samples of its error
    scatter: Array  # (n, n): the variance of the tiles at each node
    copies: float  # how many tiles were averaged
    agreement: float  # the correlation between two of them
    ignored: float  # the share of the tiles that was too unlike the rest to be used
    is_outlines: bool  # whether the picture was reduced to the outlines of its shapes
    grid: Grid
    camera: Camera
    lattice: Array  # in the picture's pixels, as a usual lens would show it from the front
    scale: int  # pixels of the picture along one pixel that was read
    motif_width: float  # in pixels that were read
    frequencies: Array  # (n, n/2 + 1) cycles per pixel that was read
    gains: Array  # how much each of those counts
    power: Array  # (4, n, n/2 + 1) of the values, after those gains

    @property
    def error(self) -> float:
        """The share of the weighted cell's power that is error."""
        total, *errors = self.power.sum(axis=(1, 2)).tolist()
        return sorted(errors)[1] / total

    @cached_property
    def slant(self) -> float:
        """In degrees, through a usual lens."""
        return self.camera.from_the_front(self.grid.homography)[1]

    @cached_property
    def weighted(self) -> Array:
        """(C, n, n): the mean cell after the gains."""
        fft = scipy_module(self.values, "fft")
        return fft.irfft2(fft.rfft2(self.values[0]) * self.gains)

    @cached_property
    def strain(self) -> float:
        """How much the drift changes the shape of a typical cell."""
        if (drift := self.grid.drift) is None:
            return 0
        spacings = np.divide(self.grid.cells, np.subtract(drift.shape[1:], 1))
        return float(
            np.median(np.linalg.norm(np.gradient(drift, *spacings, axis=(1, 2)), axis=(0, 1)))
        )

    def rebased(self, basis: Array) -> Array:
        """The homography of the cell whose sides are `basis @ lattice`."""
        return self.grid.homography @ affine(basis, np.zeros(2))


def fold_along(
    pyramid: Pyramid, camera: Camera, homography: Array, extent: int = SOME, may_move: bool = False
) -> tuple[MeanCell, Tiles]:
    """The tiles around the homography's origin, aligned if they disagree, and their mean."""
    lattice = camera.from_the_front(homography)[0]
    basis = (reduced(lattice) @ np.linalg.inv(lattice)).round()
    homography = homography @ affine(basis, np.zeros(2))
    longest = float(np.linalg.norm(local_lattice(homography), axis=1).max())
    scale = max(round(longest / MOST_NODES), 1)
    n = int(np.clip(8 * round(longest / scale / 8), 16, MOST_NODES))
    most_cells = max(6, extent // n)
    level = pyramid.level(scale, 1.8 * most_cells * longest, centre=homography[:2, 2])

    grid = grid_over(level, homography, most_cells)
    tiles = raw = read_tiles(level, grid, n)
    if needs_alignment(raw):
        if may_move and (better := _where_it_repeats(pyramid, homography)) is not homography:
            return fold_along(pyramid, camera, better)
        tiles, grid = aligned(level, grid, n)
    ignored = max(1 - float(tiles.coverage.sum() / raw.coverage.sum()), 0)
    return _mean_of(tiles, grid, camera, level.scale, ignored, pyramid.is_outlines), tiles


def _mean_of(
    tiles: Tiles, grid: Grid, camera: Camera, scale: int, ignored: float, is_outlines: bool
) -> MeanCell:
    fft = scipy_module(tiles.cell, "fft")
    lattice = camera.from_the_front(grid.homography)[0]
    values = np.concatenate([tiles.cell[None], tiles.errors])
    per_pixel = frequencies(lattice / scale, values.shape[-1])
    width = motif_width(tiles.cell, lattice / scale, per_pixel)
    power = power_of(fft.rfft2(values))
    gains = ring_gains(power, per_pixel, np.sqrt(area(lattice)) / scale, tiles.copies)
    gains *= gaussian(misplacement(width, SOFTENING), per_pixel)
    gains /= np.sqrt((power[0] * gains**2).sum() + 1e-20) / values.shape[-1] ** 2  # values near 1
    return MeanCell(
        values=values,
        scatter=tiles.squared_errors / tiles.coverage,
        copies=tiles.copies,
        agreement=tiles.agreement,
        ignored=ignored,
        is_outlines=is_outlines,
        grid=grid,
        camera=camera,
        lattice=lattice,
        scale=scale,
        motif_width=width,
        frequencies=per_pixel,
        gains=gains.astype(np.float32),
        power=power * gains**2 + 1e-30,
    )


def _where_it_repeats(pyramid: Pyramid, homography: Array) -> Array:
    """The homography, with its origin moved if tiles are far more like their neighbours elsewhere.

    The middle of a picture may hold a title, a door or a second pattern.
    """
    longest = float(np.linalg.norm(local_lattice(homography), axis=1).max())
    level = pyramid.level(longest / 20, 30 * longest, centre=homography[:2, 2])
    level = level.principal_channel().detail(longest / 4 / level.scale / level.mask.size**0.5)
    grid = grid_over(level, homography, most_cells=20)
    tiles = read_tiles(level, grid, 16)
    values = tiles.values * tiles.weights
    norms = np.sqrt((values**2).sum(axis=(0, 2, 4), keepdims=True))
    values /= norms + 0.1 * norms.mean() + 1e-12
    down = (values[:, 1:] * values[:, :-1]).sum(axis=(0, 2, 4))  # correlations: (I − 1, J)
    across = (values[:, :, :, 1:] * values[:, :, :, :-1]).sum(axis=(0, 2, 4))
    # At each inner corner. The worse direction counts, as lines of text are alike in one.
    likeness = np.minimum(down[:, 1:] + down[:, :-1], across[1:] + across[:-1]).clip(0)
    corners = np.argwhere(likeness >= 0.6 * likeness.max()) + grid.first + 1
    nearest = corners[np.argmin(((corners @ local_lattice(homography)) ** 2).sum(axis=1))]
    is_in_view = nearest @ homography[2, :2] > -0.7
    return moved(homography, nearest) if is_in_view and np.abs(nearest).max() > 1 else homography
