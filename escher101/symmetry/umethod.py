"""The U-Method (§4.5), after Liu, Collins and Tsin (2004): lattice, fold, eight tests, margin.

The tests are rotations by 180°, 120°, 90° and 60°, and reflections or glides along the cell's
sides T1 and T2 and its diagonals D1 and D2. Each scores the correlation of the mean cell with its
moved copy. The paper gives the rule for the group in one sentence; `margin` is our reading of it.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from escher101.groups import Operation
from escher101.lattices import frequencies
from escher101.symmetry.folding import fold
from escher101.symmetry.lattice import find_lattice
from escher101.symmetry.scores import SCRAMBLE, best_matches
from escher101.symmetry.symmetries import AXES, Setting, Symmetry, settings_on, symmetries_of
from escher_ising.backend import Array, array_module, scipy_module
from escher_ising.errors import require

BLUR = 0.8  # pixels. Finer detail depends on how the pattern happens to fall on the pixel grid.
MOST_DISTORTION = 0.05  # the lattice rules out a motion that would stretch it by more
MOST_CHANCE = 0.7  # a cell of very few waves matches almost anything


@dataclass(frozen=True, eq=False)
class Margins:
    """What each step of the U-Method found."""

    lattice: Array  # (2, 2) pixels
    cell: Array  # (C, n, n): the mean cell
    cells: float  # how many were averaged
    translation: float  # the correlation between two of them
    scores: dict[Symmetry, float]  # of the tests that the lattice allows
    chance: float  # the score of a map that is no symmetry
    operations: dict[Symmetry, Operation]  # each symmetry, at the place where it holds best
    margins: dict[Setting, float]  # of each way to lay a group on the lattice

    @property
    def setting(self) -> Setting:
        return max(self.margins, key=self.margins.__getitem__)

    @property
    def group(self) -> str:
        return self.setting.group.name


def u_method(picture: Array, inside: Array | None = None) -> Margins | None:
    """The group of a picture (H, W) or (H, W, C), or None if it has no lattice.

    `inside` (H, W) says where the pattern is, if it does not fill the picture.

    >>> from escher101 import augment, generate
    >>> u_method(augment(generate("p4g"))[0]).group
    'p4g'
    """
    is_picture = picture.ndim == 2 or (picture.ndim == 3 and picture.shape[2] <= 4)
    require(is_picture, f"a picture is (H, W) or (H, W, C), not {picture.shape}: take one, as [0]")
    channels, mask = smoothed_disc(picture)
    if inside is not None:
        require(
            inside.shape == mask.shape, f"inside has the shape {inside.shape}, not {mask.shape}"
        )
        mask *= inside
        if not mask.any():
            return None
    means = (channels * mask).sum(axis=(1, 2), keepdims=True) / mask.sum()
    detail = (channels - means) * mask
    lattice = find_lattice(detail, mask)
    if lattice is None:
        return None
    cell, cells, translation = fold(detail, mask, lattice)

    settings = settings_on(lattice, MOST_DISTORTION)
    symmetries = symmetries_of(settings)
    moved, correlations = best_matches(sharpened(cell, lattice), [*symmetries, SCRAMBLE])
    *values, chance = correlations.clip(0, 1).tolist()
    scores = {s: value for s, value in zip(symmetries, values, strict=True) if is_tested(s)}

    margins = {setting: margin(setting, scores, translation, chance) for setting in settings}
    operations = dict(zip(symmetries, moved[:-1], strict=True))
    return Margins(lattice, cell + means, cells, translation, scores, chance, operations, margins)


def smoothed_disc(picture: Array) -> tuple[Array, Array]:
    """The channels (C, H, W), slightly blurred, and a mask (H, W) of the disc in the middle.

    Open choice: the corners are left out, as a round aperture or a rotation leaves them blank.
    """
    xp, ndimage = array_module(picture), scipy_module(picture, "ndimage")
    y, x = (xp.linspace(-1, 1, side) for side in picture.shape[:2])
    mask = (y[:, None] ** 2 + x**2 < 1).astype(np.float32)
    channels = xp.moveaxis(picture.reshape(*mask.shape, -1), -1, 0).astype(np.float32)
    return ndimage.gaussian_filter(channels, (0, BLUR, BLUR)), mask


def sharpened(cell: Array, lattice: Array) -> Array:
    """Each wave times its frequency, so that correlations compare the cell's slopes.

    Open choice: otherwise a few broad waves decide, and those often match by chance.
    """
    xp, fft = array_module(cell), scipy_module(cell, "fft")
    gains = xp.asarray(frequencies(lattice, cell.shape[-1]), np.float32)
    return fft.irfft2(fft.rfft2(cell) * gains)


def is_tested(symmetry: Symmetry) -> bool:
    """The paper tests every rotation, but reflections only along T1, T2, D1 and D2."""
    return symmetry.kind == "turn" or Operation(symmetry.matrix).axis in AXES


def margin(
    setting: Setting, scores: Mapping[Symmetry, float], translation: float, chance: float
) -> float:
    """The weakest score among the group's symmetries, less the strongest among those it lacks.

    Every group has the translations, which gives p1 a score. Every group must also beat chance,
    which gives p6m something to beat. As a heuristic, chance is taken √k times higher for a group
    of 2k operations: a cell that is made of k copies has k times fewer independent values.
    """
    has = [score for symmetry, score in scores.items() if symmetry in setting.symmetries]
    lacks = [score for symmetry, score in scores.items() if symmetry not in setting.symmetries]
    copies = max(len(setting.group.operations) / 2, 1)
    return min([translation, *has]) - max([min(chance * copies**0.5, MOST_CHANCE), *lacks])
