"""Reference cases: from a picture to its lattice and its folded cell, or to none."""

from typing import Any

import numpy as np

from escher101.pictures import picture_of
from escher101.references import pictures as made
from escher101.robust.horizon import find_horizon
from escher101.robust.margins import inside_margins
from escher101.robust.mean_cell import MeanCell, fold_along
from escher101.robust.model import log_odds
from escher101.robust.outlines import outlines
from escher101.robust.periodicity import periodicity, repeats_one_way
from escher101.robust.perspective import affine
from escher101.robust.pyramid import Pyramid
from escher101.robust.search import enlarged, find_cell, primitive
from escher101.robust.tiles import Tiles
from escher101.symmetry.autocorrelation import autocorrelation
from escher101.symmetry.lattice import find_lattice
from escher101.symmetry.umethod import smoothed_disc
from escher_ising.backend import Array, array_module, to_host
from escher_ising.errors import InputError
from escher_ising.pixels import as_picture
from escher_ising.reference import Case

TESTS = "tests/test_escher101/robust/"
PAPERS_TESTS = "tests/test_escher101/symmetry/"


def cell_of(picture: Array) -> MeanCell:
    found = find_cell(picture_of(picture))
    if found.reason or found.cell is None:
        raise InputError(found.reason)
    return found.cell


def _folded(pixels: Array, lattice: Array) -> tuple[Pyramid, MeanCell, Tiles]:
    picture = picture_of(pixels)
    pyramid = Pyramid(picture.pixels, None, has_margins=True)
    return pyramid, *fold_along(pyramid, picture.camera, affine(lattice, pyramid.middle))


def _lattice(pictures: Array) -> dict[str, Any]:
    discs = [smoothed_disc(as_picture(picture) - 0.5) for picture in pictures]
    detail = discs[0][0][:, :24, :32]
    correlation, overlap = autocorrelation(detail, array_module(detail).ones_like(detail[0]))
    lattices = [find_lattice(channels * mask, mask) for channels, mask in discs]
    return {"correlation": correlation, "overlap": overlap, "lattices": lattices}


def _tiles(values: Array, weights: Array) -> dict[str, Any]:
    tiles = Tiles(to_host(values), to_host(weights))
    names = ("cell", "errors", "copies", "repeats", "agreement")
    return {name: getattr(tiles, name) for name in names}


def _noisy_tiles(rng: np.random.Generator) -> dict[str, Array]:
    values = rng.random((2, 1, 8, 1, 8)) + 0.3 * rng.random((2, 4, 8, 5, 8))
    return {"values": values, "weights": rng.random(values.shape[1:])}


def _fold(picture: Array) -> dict[str, Any]:
    cell = cell_of(picture)
    found = {"lattice": cell.lattice, "homography": cell.grid.homography}
    return found | {
        "motif_width": cell.motif_width,
        "cell": cell.values[0],
        "weighted": cell.weighted,
    }


def _primitive(pictures: Array, lattices: Array) -> dict[str, Any]:
    folds = [_folded(*pair) for pair in zip(pictures, to_host(lattices), strict=True)]
    cells = [primitive(fold[0], *enlarged(*fold))[0] for fold in folds]
    searched = [cell_of(picture).lattice for picture in pictures]
    return {"lattices": [cell.lattice for cell in cells], "searched": searched}


def _verdicts(pictures: Array, lattice: Array) -> dict[str, Any]:
    folds = [_folded(picture, to_host(lattice)) for picture in pictures]
    pyramid, cell, tiles = folds[0]
    measurements = periodicity(cell, tiles, pyramid)
    return {
        "measurements": measurements,
        "log_odds": log_odds("repeats", measurements),
        "one_way": [repeats_one_way(cell) for _, cell, _ in folds],
        "accepted": [find_cell(picture_of(picture)).reason is None for picture in pictures],
    }


def _horizon(picture: Array) -> dict[str, Any]:
    detail = Pyramid(picture_of(picture).pixels, None, False).overview(160).detail(1 / 8)
    return {"horizon": find_horizon(detail, len(picture)), "lattice": cell_of(picture).lattice}


FITTED = 1e-3, "float32 rounding, fed back through ten rounds of fitting"
CASES = [
    Case(
        "escher101.margins",
        "the pattern inside a frame, a mat and a caption",
        "ours",
        TESTS + "test_cells.py::test_a_frame_a_margin_and_a_caption_are_not_pattern",
        0,
        "a mask, with no pixel on its edge",
        made.framed,
        lambda picture: {"inside": inside_margins(to_host(as_picture(picture))[None])},
        recipe="`robust/margins.py::inside_margins`. `inside`.",
    ),
    Case(
        "escher101.lattice",
        "the normalised autocorrelation, and the lattices of six views",
        "EscherNet 101, §4.5",
        PAPERS_TESTS + "test_lattice.py::test_the_autocorrelation_is_the_sum_over_the_overlap",
        1e-4,
        "float32 FFTs, divided by an overlap as small as a tenth",
        made.views,
        _lattice,
        recipe="`symmetry/autocorrelation.py::autocorrelation`, "
        "`symmetry/lattice.py::find_lattice`. On the `smoothed_disc` of each picture less 0.5: "
        "`lattices`. `correlation` and `overlap` of the first one's corner (0:24, 0:32), with no "
        "mask.",
    ),
    Case(
        "escher101.tiles",
        "the mean of weighted tiles, and how well they agree",
        "ours",
        TESTS + "test_cells.py::test_agreement_is_the_share_of_variance_that_repeats",
        1e-10,
        "float64 sums in another order",
        _noisy_tiles,
        _tiles,
        recipe="`robust/tiles.py::Tiles`. Its `cell`, `errors`, `copies`, `repeats` and "
        "`agreement`.",
    ),
    Case(
        "escher101.fold",
        "the straightened mean cell of a bent, stained and unevenly lit view, and its weighting",
        "ours",
        TESTS + "test_cells.py::test_straightening_recovers_the_cell_and_the_drift",
        *FITTED,
        made.worn,
        _fold,
        recipe="`robust/mean_cell.py::fold_along`, `robust/alignment.py::aligned`. The mean cell's "
        "`lattice`, `homography`, `motif_width`, `cell`, and `weighted` cell.",
    ),
    Case(
        "escher101.large_fold",
        "the same for large and nearly empty cells, which are read at half size",
        "ours",
        TESTS + "test_robust.py::test_any_size_of_cell_and_picture",
        2e-4,
        "float32 FFTs, and weak frequencies that are amplified",
        made.dots,
        _fold,
        recipe="`robust/pyramid.py::Pyramid`, `robust/weighting.py::motif_width`. As the case "
        "`fold`: `lattice`, `homography`, `motif_width`, `cell`, `weighted`.",
    ),
    Case(
        "escher101.primitive",
        "a pattern's own lattice, from one that is too coarse or too fine",
        "ours",
        TESTS + "test_cells.py::test_a_translation_inside_the_cell_divides_it",
        *FITTED,
        made.wrong_cells,
        _primitive,
        recipe="`robust/search.py::enlarged`, `robust/search.py::primitive`. `lattices`: from each "
        "picture folded along its given lattice. `searched`: those of the mean cells, with none "
        "given.",
    ),
    Case(
        "escher101.verdict",
        "whether noisy patterns, noise, stripes, a frieze and a grid of unlike marks repeat",
        "ours",
        TESTS + "test_robust.py::test_what_does_not_repeat_gets_no_group",
        *FITTED,
        made.doubtful,
        _verdicts,
        recipe="`robust/periodicity.py::periodicity`, `robust/periodicity.py::repeats_one_way`. "
        "Each picture folded along `lattice`: `one_way`; the first one's `measurements` and their "
        "`log_odds`. `accepted`: by the search, with no lattice given.",
    ),
    Case(
        "escher101.horizon",
        "the horizon of a slanted pattern, and its lattice as seen from the front",
        "ours",
        TESTS + "test_photographs.py::test_a_slanted_view_is_straightened",
        *FITTED,
        made.slanted,
        _horizon,
        recipe="`robust/horizon.py::find_horizon`. The `horizon` of the overview's detail at 1/8, "
        "and the mean cell's `lattice`.",
    ),
    Case(
        "escher101.outlines",
        "the outlines of a coloured picture",
        "ours",
        TESTS + "test_photographs.py::test_shapes_have_their_group_whatever_their_colours",
        1e-4,
        "float32 filters",
        lambda rng: {"picture": made.worn(rng)["picture"][:48, :48]},
        lambda picture: {"outlines": outlines(picture_of(picture).pixels)},
        recipe="`robust/outlines.py::outlines`. `outlines`.",
    ),
]
