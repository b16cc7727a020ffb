"""Whether the tiles show a pattern at all.

Every picture has peaks in its autocorrelation, and can be folded along them. It is a pattern only
if its tiles agree, in more than a set of stripes or a mere grid, and by more than chance.
"""

import numpy as np

from escher101.lattices import area
from escher101.robust.alignment import IDENTICAL
from escher101.robust.mean_cell import MeanCell
from escher101.robust.model import logarithm
from escher101.robust.pyramid import Pyramid
from escher101.robust.residuals import beyond
from escher101.robust.tiles import Tiles
from escher101.robust.weighting import effective_count
from escher101.stripes import LEAST_CROSSWISE, crosswise
from escher_ising.backend import Array, scipy_module

LEAST_REPEATS = 1.4  # rows and columns of tiles: a picture of 2 × 2 cells, less its corners
INVISIBLE = 0.002  # share of the picture's variance: what is fainter is a sensor's or a printer's
FAINT = 0.15  # likewise, close up: a fainter lattice may be only a moiré of a finer one
STRIPES_ERROR, FRIEZE_ERROR = 0.3, 0.03  # the most that each may differ along itself


def can_be_pattern(cell: MeanCell, tiles: Tiles, pyramid: Pyramid) -> bool:
    """Two cells each way, of something that can be seen, and is more than stripes."""
    is_visible = tiles.variance > INVISIBLE * pyramid.overview(136).variance + 1e-10
    return tiles.repeats >= LEAST_REPEATS and is_visible and not _is_striped(cell)


def periodicity(cell: MeanCell, tiles: Tiles, pyramid: Pyramid, attempt: int = 0) -> Array:
    """The measurements from which the model tells a pattern.

    `attempt` counts the lattices that were tried before: the more, the likelier one fits by chance.
    """
    power, *errors = cell.power[:, crosswise(cell.power[0])]  # with the stripes set aside
    least, middle, most = np.sort(np.sum(errors, axis=1)) / power.sum() * cell.copies
    used = cell.copies * area(cell.lattice) / pyramid.shape.prod()
    return logarithm(
        [
            *(least, middle, most, cell.error * cell.copies, 1 - cell.agreement),
            *(cell.copies - 1, tiles.repeats - 1, cell.ignored + 0.02, min(used, 1)),
            *(effective_count(power), power.sum() / cell.power[0].sum()),
            *(cell.strain + 0.005, attempt + 1, cell.motif_width, cell.is_outlines + 1),
            tiles.variance / (pyramid.overview(136).variance + 1e-10),
            *(_differences(cell, tiles) if cell.agreement < IDENTICAL else (0.3, 100, 0, 0)),
        ]
    )


def repeats_one_way(cell: MeanCell) -> bool:
    """Whether tiles that are no pattern show stripes, or a frieze."""
    along_best_side = cell.power[1:3].sum(axis=(1, 2)).min() * cell.copies / cell.power[0].sum()
    allowed = STRIPES_ERROR if _is_striped(cell) else FRIEZE_ERROR
    return cell.copies > 3 and bool(along_best_side < allowed)


def _is_striped(cell: MeanCell) -> bool:
    power = cell.power[0]
    return bool(power[crosswise(power)].sum() < LEAST_CROSSWISE * power.sum())


def may_be_moire(cell: MeanCell, tiles: Tiles, pyramid: Pyramid) -> bool:
    """Whether a cell that was read from a reduced picture holds little of its full variance."""
    centre = cell.grid.homography[:2, 2]
    return cell.scale > 1 and tiles.variance < FAINT * pyramid.level(1, 160, centre).variance


def _differences(cell: MeanCell, tiles: Tiles) -> tuple[float, float, float, float]:
    """In what way the tiles differ.

    Noise is spread evenly over the cell, and over hundreds of waves; what a quasicrystal leaves
    is a few waves. An unsteady hand only moves a shape, while in typewriting, or in tiles laid at
    random, a tile has shapes that the next one lacks, and not merely another tone.
    """
    rows, n, columns, _ = tiles.weights.shape
    scatter = cell.scatter
    evenness = np.quantile(scatter, 0.15) / (scatter.mean() + 1e-30)

    values, rest = (x.reshape(-1, rows * n, columns * n) for x in (tiles.values, tiles.residuals))
    weights = tiles.weights.reshape(rows * n, -1)
    power = (abs(scipy_module(rest, "fft").rfft2(rest * weights)) ** 2).sum(axis=0)
    cycles = n * np.hypot(np.fft.fftfreq(rows * n)[:, None], np.fft.rfftfreq(columns * n))
    waves = effective_count(power[cycles > 1 / 1.5])  # longer ones belong to the light

    foreign = []
    for axis in (-2, -1):
        both = weights * np.roll(weights, n, axis)
        squares = (beyond(values, np.roll(values, n, axis), cell) ** 2).sum(axis=0)
        foreign.append(float((squares * both).sum() / (both.sum() + 1)))
    fine_share = power[cycles > 1.5].sum() / (power.sum() + 1e-30)
    return evenness, waves, max(foreign) / (tiles.variance + scatter.mean() + 1e-30), fine_share
