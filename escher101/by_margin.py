"""The U-Method as a method of `classify`: for a picture of any size, with the usual answer."""

from dataclasses import dataclass

import numpy as np

from escher101.classification import Classification, best_first
from escher101.lattices import area
from escher101.placement import Placement
from escher101.reduction import block_means, channels_of, reduction
from escher101.robust.margins import inside_margins
from escher101.stripes import ONE_WAY, is_striped
from escher101.symmetry.umethod import Margins, u_method
from escher_ising.backend import Array

SIDE = 320  # pixels: a larger picture is reduced to about this
LEAST_TRANSLATION = 0.5  # cells that correlate less than this are not taken for a pattern
SMALL = 12  # pixels along a cell: a picture is not reduced further than this
CLOSE = 0.1  # a second group whose margin is as near as this is the runner-up
NO_REPEAT = "the U-Method finds no two translations: try the robust method"


@dataclass(frozen=True, eq=False)
class EvenGrid:
    """The cells of a lattice with no perspective and no drift."""

    lattice: Array
    origin: Array
    first: Array
    cells: tuple[int, int]

    def to_pixels(self, points: Array) -> Array:
        return self.origin + points @ self.lattice


def classify_by_margin(picture: Array) -> Classification:
    """The confidence is the winner's margin, which is not a probability.

    If the cells of a large picture vanish when it is reduced, its middle is tried at full size.
    """
    shape = np.array(picture.shape[:2])
    factor = reduction(shape, SIDE)
    for scale in dict.fromkeys([factor, round(factor**0.5), 1]):
        top, left = start = (shape - np.minimum(shape, shape * scale // factor + 16)) // 2
        part = picture[top : shape[0] - top, left : shape[1] - left]
        reduced = block_means(part, scale)
        found = u_method(reduced, inside_margins(channels_of(reduced)))
        if found is not None and found.translation > LEAST_TRANSLATION:
            if scale > 1 and area(found.lattice) < SMALL**2:
                continue
            if is_striped(found.cell):
                return Classification(None, reason=ONE_WAY)
            return _answer(found, scale, start + (scale - 1) / 2, np.array(part.shape[:2]))
    return Classification(None, reason=NO_REPEAT)


def _answer(found: Margins, scale: int, origin: Array, shape: Array) -> Classification:
    best, lattice = found.setting, scale * found.lattice
    worst_first = sorted(found.margins.items(), key=lambda item: item[1])
    ranking = best_first({setting.group.name: margin for setting, margin in worst_first})
    second = next(name for name in ranking if name != found.group)
    to_cells = np.linalg.inv(lattice)
    middle = (shape / 2 @ to_cells).round() @ lattice + origin
    reach = np.ceil(np.linalg.norm(shape[:, None] / 2 * to_cells, axis=0)).astype(int)
    grid = EvenGrid(lattice, middle, -reach, (2 * reach[0], 2 * reach[1]))
    placement = Placement(found.cell, found.cells, grid, lattice, best, found.operations)
    tests = {name: found.scores[symmetry] for symmetry, name in best.names(found.scores).items()}
    return Classification(
        found.group,
        confidence=max(ranking[found.group], 0),
        lattice=placement.lattice,
        runner_up=second if ranking[found.group] - ranking[second] < CLOSE else None,
        ranking=ranking,
        scores={"translation": found.translation, **tests, "chance": found.chance},
        symmetries=("translation", *best.names(best.symmetries).values()),
        placement=placement,
    )
