"""Showing a picture of any size to a network, which knows only 4 to 8 cells across 128 pixels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from escher101.classification import Classification, best_first, close_second
from escher101.lattices import area, gaussian
from escher101.network.loss import softmax
from escher101.network.model import EscherNet
from escher101.patterns.augmentation import VIEW
from escher101.patterns.generator import equalised
from escher101.patterns.sampling import sample_views
from escher101.pictures import picture_of
from escher101.robust.classifier import classify_robustly
from escher101.robust.mean_cell import MeanCell
from escher101.robust.pyramid import BLUR
from escher101.robust.search import find_cell
from escher_ising.backend import Array, scipy_module
from escher_ising.errors import InputError
from escher_ising.pixels import as_grey

KNOWN_CELLS = (15.5, 32.5)  # pixels along a cell's side: the paper's 8 to 4 cycles
BEST_CELL = 24
SLANT = np.radians(20)  # an upright lattice falls into step with a network's strides
UPRIGHT = 0.1  # degrees
READING_BLUR = np.sqrt(BLUR**2 + 1 / 6)  # pixels: the pyramid's, and that of bilinear interpolation
FINEST = 0.4  # cycles per pixel: finer waves are mostly noise, and get no more gain than this one


def view_for_network(picture: Array) -> tuple[Array, Classification]:
    """A grey view (128, 128) of the picture's pattern, and the robust method's answer.

    That is for the picture. The view repeats exactly, so its every flaw would look meant.
    """
    examined = picture_of(picture)
    found = find_cell(examined)
    if found.reason or found.cell is None:
        raise InputError(found.reason)
    return view_of(examined.pixels, found.cell), classify_robustly(found.cell, found.certainty)


def named_by(network: EscherNet, answers: Sequence[Classification]) -> list[Classification]:
    """The answers, each with a group if it has a view. The views go to the network as one batch.

    The confidence is the network's own softmax, which knows nothing of real pictures.
    """
    views = [found.view for found in answers if found.view is not None]
    chances = iter(softmax(network.logits(np.stack(views))).tolist() if views else [])

    def named(found: Classification) -> Classification:
        ranking = best_first(dict(zip(network.classes, next(chances), strict=True)))
        group, confidence = next(iter(ranking.items()))
        second = close_second(ranking)
        return replace(found, group=group, confidence=confidence, runner_up=second, ranking=ranking)

    return [found if found.view is None else named(found) for found in answers]


def classify_by_network(network: EscherNet, picture: Array, mean: MeanCell) -> Classification:
    return named_by(network, [Classification(None, view=view_of(picture, mean))])[0]


def view_of(picture: Array, mean: MeanCell) -> Array:
    """A view like the paper's is used as it is. Any other picture is drawn anew from its cell.

    That fills the view however few cells the picture has, and leaves out its margins and its light.
    """
    side = np.sqrt(area(mean.lattice))
    is_known = picture.shape[:2] == (VIEW, VIEW) and KNOWN_CELLS[0] <= side <= KNOWN_CELLS[1]
    if is_known and not _is_upright(mean.lattice):
        return as_grey(picture)
    cell = np.rint(255 * equalised(_sharp_cell(mean)[None])).astype(np.uint8)
    lattice = _slanted(mean.lattice) * BEST_CELL / side
    return sample_views(cell, lattice[None], np.zeros((1, 2)), (VIEW, VIEW))[0]


def _sharp_cell(mean: MeanCell) -> Array:
    """The mean cell in grey, less the blur that reading it added: a network heeds the spectrum."""
    fft = scipy_module(mean.values, "fft")
    grey = as_grey(np.moveaxis(mean.values[0], 0, -1))
    blur = gaussian(READING_BLUR, mean.frequencies.clip(max=FINEST))
    return fft.irfft2(fft.rfft2(grey) / np.asarray(blur, np.float32))


def _is_upright(lattice: Array) -> bool:
    """The sides of upright square, centred and hexagonal cells lie at multiples of 15°."""
    angles = np.degrees(np.arctan2(*lattice.T))
    return bool((abs(angles - 15 * (angles / 15).round()) < UPRIGHT).all())


def _slanted(lattice: Array) -> Array:
    """The lattice, turned until its first side is `SLANT` anticlockwise from the right."""
    sides = lattice[:, 1] - 1j * lattice[:, 0]
    sides *= np.exp(1j * (SLANT - np.angle(sides[0])))
    return np.column_stack([-sides.imag, sides.real])
