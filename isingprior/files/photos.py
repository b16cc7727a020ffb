"""From picture files to patches, and to a model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from escher_ising.backend import Array, device_module, to_host
from escher_ising.errors import InputError, require
from escher_ising.files import PathLike
from escher_ising.images import find_pictures, pixel_count, read_pixels
from escher_ising.progress import Progress, silent
from escher_ising.threads import threaded_map
from isingprior import dithering
from isingprior.learned import LearnedModel
from isingprior.learners import finish, learn
from isingprior.learners.examples import Examples
from isingprior.learners.methods import Learner
from isingprior.learners.resampling import check_resamples, group_count
from isingprior.learners.samples import Samples, pool
from isingprior.moments import moments_of
from isingprior.patches import cut_patches
from isingprior.spins import signs

type Paths = PathLike | Iterable[PathLike]
type OnError = Callable[[InputError], None] | None

PIXELS_AT_ONCE = 25_000_000  # over all threads, at about 20 bytes each
MOST_THREADS = 8
LEAST_FOR_A_GPU = 4_000_000  # pixels: a dither launches 2,000 kernels, however small the picture


def map_pictures[T](
    function: Callable[[Array], T],
    files: Sequence[Path],
    device: str = "cpu",
    on_error: OnError = None,
    progress: Progress = silent,
    extra_pixels: int = 0,
) -> Iterator[tuple[Path, T]]:
    """Each file with the function of its pixels, in order. Few pictures are held at a time.

    Only a large picture goes to the `device`: the host is quicker with the others.
    A picture that cannot be used raises an InputError, or is handed to `on_error` and passed over.
    `extra_pixels` is what the function needs besides its picture, counted in pixels.
    """
    xp = device_module(device)

    def attempt(path: Path) -> T | InputError:
        try:
            pixels = read_pixels(path)
        except InputError as error:
            return error
        try:
            is_large = pixels.shape[0] * pixels.shape[1] >= LEAST_FOR_A_GPU
            return function(xp.asarray(pixels) if is_large else pixels)
        except InputError as error:
            return InputError(f"{path}: {error}")

    require(files, "no pictures were given")
    fitting = PIXELS_AT_ONCE // (max(map(pixel_count, files)) + extra_pixels + 1)
    results = threaded_map(attempt, files, min(max(fitting, 1), MOST_THREADS, len(files)))
    failures = 0
    for done, (path, result) in enumerate(zip(files, results, strict=True), start=1):
        progress(done, len(files), "pictures")
        if not isinstance(result, InputError):
            yield path, result
        elif on_error is None or len(files) == 1:
            raise result
        else:
            failures += 1
            on_error(result)
    require(failures < len(files), f"none of the {len(files)} pictures could be used")


def patch_cutter(size: int, dither: str, full_range: bool, offset: int) -> Callable[[Array], Array]:
    """The function from a picture's pixels to its patches."""
    method = dithering.dither_name(dither)

    def cut(pixels: Array) -> Array:
        binary = dithering.dither(pixels, method, full_range=full_range)
        # With no black beside them, missing pixels (0) would be taken for the black of 0 and 1.
        require(binary.min() != 0, "apart from its missing pixels, the picture is blank")
        return cut_patches(binary, size, offset)

    return cut


def gather(tables: Iterable[Array], device: str) -> tuple[Array, list[int]]:
    """All the rows in one array, and each table's length. Meanwhile they wait as single bits."""
    packed = [(np.packbits(to_host(table) > 0, axis=1), table.shape[1]) for table in tables]
    lengths, size = [len(bits) for bits, _ in packed], packed[0][1]
    spins = np.empty((sum(lengths), size), np.int8)
    for (bits, _), end in zip(packed, np.cumsum(lengths), strict=True):
        spins[end - len(bits) : end] = signs(np.unpackbits(bits, axis=1, count=size))
    return device_module(device).asarray(spins), lengths


def load_patches(
    paths: Paths,
    size: int = 16,
    *,
    dither: str = "riemersma",
    full_range: bool = False,
    offset: int = 0,
    device: str = "cpu",
) -> Array:
    """(B, size²) int8: the patches of the pictures and folders named, each patch row by row."""
    cut = patch_cutter(size, dither, full_range, offset)
    pictures = map_pictures(cut, find_pictures(paths), device)
    return gather((patches for _, patches in pictures), device)[0]


def learn_from_pictures(
    paths: Paths,
    size: int = 16,
    method: str = "auto",
    *,
    dither: str = "riemersma",
    full_range: bool = False,
    offset: int = 0,
    resamples: int = 0,
    device: str = "cpu",
    on_error: OnError = None,
    **options: Any,
) -> LearnedModel:
    """`learn(load_patches(...))`, with whole pictures resampled for the error bars.

    A method that needs only moments adds them up picture by picture, and keeps no patches.
    The options are `learn`'s ridge, settings, seed and progress.
    """
    learner, files = Learner(method, **options), find_pictures(paths)
    learner.check_size(size**2)
    check_resamples(resamples)
    require(len(files) >= 2 or not resamples, "error bars need two or more pictures")
    cut = patch_cutter(size, dither, full_range, offset)

    if learner.needs_spins:
        pictures = map_pictures(cut, files, device, on_error, learner.progress)
        spins, lengths = gather((patches for _, patches in pictures), device)
        labels = np.repeat(np.arange(len(lengths)), lengths) if resamples else None
        return learn(spins, method, resamples=resamples, groups=labels, patch=size, **options)

    def summarise(pixels: Array) -> tuple[Array, Samples]:
        patches = device_module(device).asarray(cut(pixels))
        return patches, Samples(moments_of(patches))

    groups: dict[int, Samples] = {}
    examples, count = Examples(), group_count(size**2) if resamples else 1
    summaries = map_pictures(summarise, files, device, on_error, learner.progress, size**4)
    for index, (_, (patches, samples)) in enumerate(summaries):
        examples.add(patches)
        group = index % count
        groups[group] = pool([groups[group], samples]) if group in groups else samples
    parts = list(groups.values())
    return finish(learner.fit(pool(parts)), examples, parts, learner, resamples, size)
