"""One pass over a category's pictures gathers the moments of every kind of patch.

The pictures are dealt into groups, and each group keeps its own moments. Every later fit, with
some pictures or without them, only adds those up.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from escher_ising.backend import Array, array_module, device_module
from escher_ising.errors import InputError
from escher_ising.pixels import as_grey, missing_pixels
from escher_ising.progress import Progress
from escher_ising.seeds import random_stream
from isingprior.dithering import dither
from isingprior.files.photos import OnError, map_pictures
from isingprior.learners.samples import Samples, pool
from isingprior.moments import sum_moments
from isingprior.patches import cut_patches

GROUPS = 16


class Patches(NamedTuple):
    binary: str = "riemersma"  # a key of `binary_pictures`
    size: int = 16
    offset: int = 0


SMALL = Patches(size=8)
type Group = dict[Patches, Samples]


def shuffled(grey: Array, seed: int) -> Array:
    """The same greys in random places. Missing pixels stay where they are."""
    xp, result = array_module(grey), grey.copy()
    known = ~xp.isnan(grey)
    values = grey[known]
    result[known] = values[xp.asarray(random_stream(seed).permutation(len(values)))]
    return result


def reduced(grey: Array, factor: int) -> Array:
    """The mean of each block of factor × factor pixels."""
    rows, columns = (side // factor for side in grey.shape)
    blocks = grey[: rows * factor, : columns * factor].reshape(rows, factor, columns, factor)
    return blocks.mean(axis=(1, 3))


def binary_pictures(grey: Array, seed: int) -> dict[str, Callable[[], Array]]:
    """How each black and white version of a picture is made."""
    return {
        "riemersma": lambda: dither(grey),
        "floyd": lambda: dither(grey, "floyd"),
        "none": lambda: dither(grey, "none"),
        "shuffled": lambda: dither(shuffled(grey, seed)),
        "full range": lambda: dither(grey, full_range=True),
        "half": lambda: dither(reduced(grey, 2)),
        "quarter": lambda: dither(reduced(grey, 4)),
    }


def samples_of(
    pixels: Array, kinds: Collection[Patches], keep_small: bool, seed: int, device: str = "cpu"
) -> Group:
    """A picture must hold a patch of 8 × 8. It is left out of any kind that it is too small for."""
    xp, grey, missing = device_module(device), as_grey(pixels), missing_pixels(pixels)
    if missing is not None:
        grey[missing] = np.nan
    makers = binary_pictures(grey, seed)
    binary = {SMALL.binary: makers[SMALL.binary]()}
    small = xp.asarray(cut_patches(binary[SMALL.binary], SMALL.size))
    found = {SMALL: Samples(sum_moments(small), small if keep_small else None)}
    for kind in set(kinds) - {SMALL}:
        with suppress(InputError):
            picture = binary[kind.binary] if kind.binary in binary else makers[kind.binary]()
            patches = xp.asarray(cut_patches(picture, kind.size, kind.offset))
            found[kind] = Samples(sum_moments(patches))
    return found


def gather_groups(
    files: Sequence[Path],
    kinds: Collection[Patches],
    keep_small: bool,
    seed: int,
    device: str,
    on_error: OnError,
    progress: Progress,
) -> tuple[list[Group], int]:
    """The groups, and the number of pictures in them all."""
    groups: dict[int, Group] = {}
    count = 0
    for _, new in map_pictures(
        lambda pixels: samples_of(pixels, kinds, keep_small, seed, device),
        files,
        device,
        on_error,
        progress,
    ):
        groups[count % GROUPS] = merged([groups.get(count % GROUPS, {}), new])
        count += 1
    return list(groups.values()), count


def merged(groups: Sequence[Group]) -> Group:
    kinds = {kind for group in groups for kind in group}
    return {kind: pool([group[kind] for group in groups if kind in group]) for kind in kinds}
