"""Using the prior: restoring a binary picture with flipped or missing pixels. Not in the paper.

A large picture is restored in tiles. That bounds the memory, and calibrates each on its own.
"""

from typing import Any, NamedTuple

import numpy as np

from escher_ising.backend import Array, array_module, per_device
from escher_ising.errors import InputError, notice, require
from escher_ising.pixels import WHITES, as_grey, checked_pixels, missing_pixels
from escher_ising.progress import Progress, silent
from escher_ising.seeds import random_stream
from escher_ising.threads import one_blas_thread, threaded_map
from isingprior.model import IsingModel
from isingprior.restoration.dots import count_dots, without_own_dots
from isingprior.restoration.flip_rate import count_errors, safe_share, share_of_flips
from isingprior.restoration.mean_field import FOLDS, posterior_mean
from isingprior.spins.arrays import first_true, signs

TILE, MARGIN = 512, 16  # pixels
MOST_TILES = 12  # in which the share of flipped pixels is measured
STRAY_PIXELS = 0.015  # a clean dither seldom has more than this share that no neighbour foretells
UNDECIDED = "flips cannot be told from the picture's own detail, so no known pixel is changed"

type Tile = tuple[tuple[slice, ...], tuple[slice, ...]]  # its span, and its own part of that


class Restoration(NamedTuple):
    picture: Array
    flip: float  # as given, or estimated
    safe_flip: float | None  # the share that was acted on; None if flips cannot be told from detail


def denoise(
    noisy: Any,
    model: IsingModel,
    flip: float | None = None,
    missing: Any = None,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> Array:
    """The likelier colour of each pixel, as (H, W) int8 with white = +1.

    noisy:   (H, W) of ±1, where a 0 is a missing pixel; or any picture of pure black and white
    flip:    the probability with which each pixel was flipped. By default it is as much of
             `estimate_flip` as the picture vouches for; a notice says if it cannot tell
    missing: (H, W) booleans, true where the pixel is unknown, as are NaN and masked pixels
    """
    result = restoration_of(noisy, model, flip, missing, seed, progress)
    if result.safe_flip is None:
        notice(f"{UNDECIDED}: give `flip` if you know the share")
    return result.picture


@one_blas_thread()
def restoration_of(
    noisy: Any, model: IsingModel, flip: float | None, missing: Any, seed: int, progress: Progress
) -> Restoration:
    """`denoise`, with the shares that it went by."""
    observed, model, tiles = _prepared(noisy, model, missing)
    flip, safe = _flips_in(observed, model, tiles) if flip is None else (flip, flip)
    require(0 <= flip < 0.5, f"flip must be at least 0 and below 0.5, not {flip}")
    xp, share = array_module(observed), flip if safe is None else safe

    def restore(tile: Tile) -> Array:
        span, own = tile
        rng = random_stream(seed, 1)  # not the stream that a user's simulated noise came from
        folds = xp.asarray(rng.integers(FOLDS, size=observed[span].shape))
        return signs(posterior_mean(observed[span], model, share, folds)[own] > 0)

    restored = xp.empty_like(observed)
    for done, part in enumerate(threaded_map(restore, tiles, per_device(observed, cpu=8, gpu=1))):
        span, own = tiles[done]
        restored[span][own] = part
        progress(done + 1, len(tiles))
    picture = restored if safe else xp.where(observed == 0, restored, observed)
    return Restoration(picture, flip, safe)


def estimate_flip(noisy: Any, model: IsingModel, missing: Any = None) -> float:
    """The share of flipped pixels.

    Where pixels are missing, no more than a clean dither shows counts as none: the hole is then
    taken to be the only damage.
    """
    return _flips_in(*_prepared(noisy, model, missing))[0]


@one_blas_thread()
def _flips_in(observed: Array, model: IsingModel, tiles: list[Tile]) -> tuple[float, float | None]:
    """The estimate, and the part of it that is safe to act on."""
    parts = [observed[span] for span, _ in tiles[:: -(-len(tiles) // MOST_TILES)]]
    threads = per_device(observed, cpu=8, gpu=1)
    errors = np.sum(list(threaded_map(lambda p: count_errors(p, model), parts, threads)), axis=0)
    dots = np.sum([count_dots(part) for part in parts], axis=0)
    share = without_own_dots(share_of_flips(errors), dots)
    share = 0.0 if share < STRAY_PIXELS and not observed.all() else share
    return share, safe_share(share, errors)


def _prepared(noisy: Any, model: IsingModel, missing: Any) -> tuple[Array, IsingModel, list[Tile]]:
    require(isinstance(model, IsingModel), "write denoise(picture, model), with a model from learn")
    side = model.side or 0
    require(side, f"a model of {model.size} spins is not one of square patches")
    observed = _observed(noisy, missing)
    rows, columns = (_tiles(length, side) for length in observed.shape)
    tiles: list[Tile] = [((r[0], c[0]), (r[1], c[1])) for r in rows for c in columns]
    xp = array_module(observed)
    return observed, IsingModel(xp.asarray(model.w), xp.asarray(model.h)), tiles


def _tiles(length: int, side: int) -> list[tuple[slice, slice]]:
    """Each tile's span with its margins, and its own part of that. All start on the patch grid."""
    count, margin = -(-length // TILE), side * -(-MARGIN // side)
    size = side * -(-length // (count * side))
    spans = [(start, max(start - margin, 0)) for start in range(0, length, size)]
    return [
        (slice(low, start + size + margin), slice(start - low, start - low + size))
        for start, low in spans
    ]


def _observed(noisy: Any, missing: Any) -> Array:
    """±1, and 0 where a pixel is missing."""
    pixels = checked_pixels(noisy)
    xp, gaps = array_module(pixels), missing_pixels(pixels)
    if np.ma.isMaskedArray(noisy) and noisy.ndim == 2:  # its own values, not rescaled ones
        pixels = noisy.data
    pixels = as_grey(pixels) if pixels.ndim == 3 else pixels
    known = xp.ones(pixels.shape, bool) if missing is None else xp.asarray(missing) == 0
    require(known.shape == pixels.shape, f"the mask's shape is {known.shape}, not {pixels.shape}")
    known = known if gaps is None else known & ~gaps
    black = -1 if (known & (pixels == -1)).any() else 0
    known = known & (pixels != 0) if black else known
    require(known.any(), "every pixel is missing")
    lightest = float(xp.where(known, pixels, 0).max())
    is_white = pixels == (lightest if lightest in WHITES else 1)
    if (grey := known & ~is_white & (pixels != black)).any():
        row, column = first_true(grey)
        value = float(pixels[row, column])
        raise InputError(
            f"row {row}, column {column} holds {value:g}: it is neither black nor white"
        )
    return signs(is_white) * known
