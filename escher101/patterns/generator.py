"""The paper's generator (§3, §4.7), after Kohler et al. (2016).

noise → the group's symmetry → the batch's mean spectrum → blur → histogram equalisation

It works on one unit cell, held as values on an n × n grid of nodes. The last three steps keep the
symmetry: an operation of the group permutes the cell's values and its Fourier coefficients, and
each step treats alike those that are permuted among themselves.
"""

from collections.abc import Callable

import numpy as np

from escher101.groups import Group
from escher101.lattices import frequencies, gaussian
from escher101.patterns.orbits import copy_along_orbits, representatives
from escher_ising.backend import Array, array_module, scipy_module
from escher_ising.errors import require

type Step = Callable[[Array], Array]

BATCH = 500  # patterns that share a spectrum (§4.7)
CELL_SIZE = 32  # pixels: every cell has the area 32² (§4.7)
# Open choice: the paper gives its blur's window, 3 × 3, and no width. This σ, in pixels, fits the
# samples from the authors' university. A square window would break 3-fold symmetry, so we use none.
BLUR = 0.5
BINS = 1024  # of the histogram that is equalised: finer than the 256 levels that it maps to
TINY = 1e-30


def mean_magnitudes(spectra: Array) -> Array:
    return abs(spectra).mean(axis=0)


def equalised(cells: Array) -> Array:
    """Each value becomes the share of its cell that is darker, counting half of its equals.

    That makes the histogram flat and the mean exactly 0.5.
    """
    xp = array_module(cells)
    low, high = cells.min(axis=(1, 2), keepdims=True), cells.max(axis=(1, 2), keepdims=True)
    bins = ((cells - low) * ((BINS - 1) / (high - low + TINY))).astype(np.intp)
    bins += BINS * xp.arange(len(cells))[:, None, None]  # each cell has bins of its own
    counts = xp.bincount(bins.ravel(), minlength=BINS * len(cells)).reshape(-1, BINS)
    ranks = (counts.cumsum(axis=1) - counts / 2) / cells[0].size
    return ranks.astype(np.float32).take(bins)


def wallpaper_cells(
    noise: Array,
    group: Group,
    lattice: Array,
    blur: float = BLUR,
    magnitudes_of: Step = mean_magnitudes,
    tones_of: Step = equalised,
) -> Array:
    """A batch of 8-bit cells that have this group, from uniform noise (B, n, n) with n even.

    The last two arguments put another rule in place of the paper's step 3 or step 5.

    >>> from escher101 import group_named, lattice_for
    >>> noise, p4 = np.random.default_rng(0).random((10, 48, 48)), group_named("p4")
    >>> cell = wallpaper_cells(noise, p4, lattice_for(p4))[0, 1:, 1:]
    >>> bool((np.rot90(cell) == cell).all())
    True
    """
    is_even = noise.ndim == 3 and noise.shape[1] == noise.shape[2] and noise.shape[1] % 2 == 0
    require(is_even, f"the noise must be (count, n, n) with n even, not {noise.shape}")
    xp, fft, nodes = array_module(noise), scipy_module(noise, "fft"), noise.shape[-1]
    # 1. A fundamental region of the noise: one node of each orbit.
    region = representatives(group, nodes)
    # 2. The group's operations copy it over the cell.
    spectra = fft.rfft2(copy_along_orbits(noise, region))  # (B, n, n/2 + 1)
    # 3. The batch's mean magnitudes, in place of each pattern's own.
    magnitudes = magnitudes_of(spectra)
    # 4. A Gaussian blur, which is a product in the spectrum.
    magnitudes = magnitudes * xp.asarray(gaussian(blur, frequencies(lattice, nodes)), np.float32)
    # Each pattern keeps its phases, spectra / |spectra|, and takes those magnitudes.
    cells = fft.irfft2(spectra * (magnitudes / (abs(spectra) + TINY)))  # (B, n, n)
    # 5. Histogram equalisation. Copying again undoes rounding, so equal values get equal ranks.
    cells = tones_of(copy_along_orbits(cells, region))
    return xp.rint(255 * cells.clip(0, 1)).astype(np.uint8)
