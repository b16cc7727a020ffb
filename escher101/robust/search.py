"""The search for a picture's unit cell: one lattice after another, until the tiles convince."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from escher101.pictures import Picture
from escher101.reduction import block_means, reduction
from escher101.robust.candidates import LEAST_SIDE, WINDOWS, candidates
from escher101.robust.mean_cell import ALL, SOME, MeanCell, fold_along
from escher101.robust.model import probability
from escher101.robust.outlines import OUTLINED_SIDE, outlines
from escher101.robust.periodicity import can_be_pattern, may_be_moire, periodicity, repeats_one_way
from escher101.robust.pyramid import Pyramid
from escher101.robust.residuals import FINE
from escher101.robust.tiles import Tiles
from escher101.robust.translations import inner_translations, larger_cell, translation_measurements
from escher101.stripes import ONE_WAY
from escher101.symmetry.lattice import SHORTEST

BLANK = "the picture is blank"
TOO_FINE = f"the picture repeats within {SHORTEST} pixels, which is too fine to show a group"
NO_REPEAT = "nothing in the picture repeats in two directions, with at least two cells each way"

# Probabilities. The more lattices are tried, the likelier one fits by chance, so more is asked.
ACCEPTED, ACCEPTED_LATER = 0.7, 0.9
CONVINCING = 0.97  # enough to stop searching, or to accept a corner
MOSTLY, EVEN = 0.3, 0.04  # it also goes on if more of the tiles is ignored, or under more strain
CORNER = 0.42  # of the picture each way
NOISY = 0.003  # a mean cell with more error than this is made again from the whole picture
MOST_STEPS = 8  # towards a larger or a smaller cell


@dataclass(frozen=True, eq=False)
class Trial:
    """One lattice that was tried."""

    cell: MeanCell | None
    certainty: float = 0  # the probability that the picture repeats on it
    reason: str | None = None  # why it is no pattern
    merit: float = 0  # of several trials, the one with most is kept
    is_convincing: bool = False  # then no other is tried


def find_cell(picture: Picture, shapes: bool = False) -> Trial:
    """The picture's best trial. If that is no pattern, it has a `reason`."""
    first = picture.pixels[0, 0]
    if all(bool((part == first).all()) for part in (picture.pixels[::16], picture.pixels)):
        return Trial(None, reason=BLANK)
    trials: list[Trial] = []
    for pyramid in pyramids(picture, shapes):
        trials += _trials(pyramid, picture)
        is_settled = trials and trials[-1].is_convincing
        if not is_settled and pyramid.shape.min() >= LEAST_SIDE / CORNER:
            for corner in pyramid.corners(CORNER):  # the picture may hold several things
                trials += _trials(corner, picture, whole=pyramid)
        if accepted := [trial for trial in trials if trial.reason is None]:
            return max(accepted, key=lambda trial: trial.merit)
    telling = [trial for trial in trials if trial.reason != NO_REPEAT]
    return max(
        telling or trials, key=lambda trial: trial.merit, default=Trial(None, reason=NO_REPEAT)
    )


def pyramids(picture: Picture, shapes: bool) -> Iterator[Pyramid]:
    """Without the picture's plain margins; then with them, as they may be the motifs' ground."""
    pixels, known, unit = picture.pixels, picture.known, 0
    if shapes:
        unit = reduction(np.array(pixels.shape[:2]), OUTLINED_SIDE)
        pixels = outlines(block_means(pixels, unit))
        known = None if known is None else block_means(known.astype(np.float32), unit) > 0.99
    yield (inside := Pyramid(pixels, known, has_margins=True, outlined=unit))
    if not inside.is_whole:
        yield Pyramid(pixels, known, has_margins=False, outlined=unit)


def _trials(pyramid: Pyramid, picture: Picture, whole: Pyramid | None = None) -> Iterator[Trial]:
    """`whole` is given if the pyramid is only a corner of it."""
    is_corner = whole is not None
    windows = 1 if is_corner else len(WINDOWS)
    homographies = candidates(pyramid, picture.camera, picture.horizon, windows)
    for index, homography in enumerate(homographies):
        cell, tiles = fold_along(pyramid, picture.camera, homography, may_move=True)
        certainty = _chance_of_pattern(cell, tiles, pyramid, index)
        # A close-up may find a lattice in one part of a larger cell, which explains less. Two
        # lattices can be aligned into a third, under strain. A corner must be much the better.
        explained = max(cell.agreement, 0.01) * (1 - cell.ignored) / (1 + 3 * cell.strain)
        merit = (certainty + 1e-6) * explained ** (4 if is_corner else 1)
        if certainty < (CONVINCING if is_corner else ACCEPTED_LATER if index else ACCEPTED):
            yield Trial(cell, certainty, ONE_WAY if repeats_one_way(cell) else NO_REPEAT, merit)
            continue
        source = whole if whole and cell.error > NOISY else pyramid
        own, chance = primitive(source, *enlarged(source, cell, tiles))
        reason = TOO_FINE if np.linalg.norm(own.lattice, axis=1).min() < SHORTEST else None
        is_faint = may_be_moire(cell, tiles, pyramid)  # then it counts only if there is no other
        is_plain = cell.ignored < MOSTLY and cell.strain < EVEN and not is_faint
        is_convincing = certainty > CONVINCING and is_plain
        yield Trial(own, certainty * chance, reason, merit * chance - is_faint, is_convincing)
        if is_convincing:
            return


def enlarged(pyramid: Pyramid, cell: MeanCell, tiles: Tiles) -> tuple[MeanCell, int]:
    """From more tiles if the mean is noisy, and on a larger cell if they alternate."""
    extent = SOME
    if cell.error > NOISY and pyramid.shape.prod() > 2 * _area_of(cell):
        whole, all_tiles = fold_along(pyramid, cell.camera, cell.grid.homography, ALL)
        after, before = (np.linalg.norm(each.lattice, axis=1).prod() for each in (whole, cell))
        is_same = abs(after / before - 1) < EVEN and whole.ignored < cell.ignored + MOSTLY
        if is_same and whole.error < cell.error and whole.agreement > 0.8 * cell.agreement:
            cell, tiles, extent = whole, all_tiles, ALL
    for _ in range(2):
        if (basis := larger_cell(cell, tiles)) is None:
            break
        larger, tiles = fold_along(pyramid, cell.camera, cell.rebased(basis), extent)
        if not can_be_pattern(larger, tiles, pyramid):
            break
        cell = larger
    return cell, extent


def primitive(pyramid: Pyramid, cell: MeanCell, extent: int) -> tuple[MeanCell, float]:
    """The cell with no translation inside it, and the probability that it is the right one."""
    certainty = 1.0
    for _ in range(MOST_STEPS):
        if not (inner := inner_translations(cell)):
            break
        shifts, bases = zip(*inner, strict=True)
        measurements = translation_measurements(cell, shifts)
        chances = probability("translation", measurements)
        sides = np.linalg.norm(np.array(bases) @ cell.lattice, axis=2).min(axis=1)
        chances[(sides < SHORTEST) & (measurements[:, FINE] < np.log(0.1))] = 1  # never fitted
        best = int(np.argmax(chances >= 0.9 * chances.max()))
        chance = chances[best]
        if chance >= 0.5:
            smaller, tiles = fold_along(pyramid, cell.camera, cell.rebased(bases[best]), extent)
            if smaller.strain > cell.strain:  # alignment may have forced its tiles to fit
                chance *= _chance_of_pattern(smaller, tiles, pyramid)
        certainty *= max(chance, 1 - chance)
        if chance < 0.5:
            break
        cell = smaller
    return cell, float(certainty)


def _chance_of_pattern(cell: MeanCell, tiles: Tiles, pyramid: Pyramid, attempt: int = 0) -> float:
    if not can_be_pattern(cell, tiles, pyramid):
        return 0
    return float(probability("repeats", periodicity(cell, tiles, pyramid, attempt)))


def _area_of(cell: MeanCell) -> float:
    return float(np.prod(cell.grid.cells) * abs(np.linalg.det(cell.lattice)))
