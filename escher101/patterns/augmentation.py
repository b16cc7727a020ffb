"""The paper's augmentation (§3, §4.6): shift, turn, scale and reflect."""

import numpy as np

from escher101.patterns.collection import Patterns, picture_shape
from escher101.patterns.sampling import sample_views
from escher_ising.backend import Array
from escher_ising.errors import require
from escher_ising.seeds import Seed, random_stream

type Range = tuple[float, float] | float | None

VIEW = 128  # pixels: the width that `cycles` refers to, whatever the size of the view
SHIFT, TURN, CYCLES = 64, (0, 360), (4, 8)
UNZOOMED = 8  # cycles: the paper's whole pattern, shown in one view


def augment(
    patterns: Patterns,
    seed: Seed = 0,
    *,
    shift: Range = SHIFT,
    turn: Range = TURN,
    cycles: Range = CYCLES,
    zoom: Range = None,
    reflect: bool | float = False,
    size: int | tuple[int, int] = VIEW,
) -> Array:
    """One random view of each pattern: (B, size, size) float32 in [0, 1].

    shift    the pattern's pixels along each axis; one number is the most either way
    turn     degrees anticlockwise
    cycles   cells across 128 pixels; a smaller `size` is a crop at the same scale
    zoom     the scale as the paper states it, in place of `cycles`: 1 shows 8 cycles, and 2 shows 4
    reflect  True mirrors half of the views; a number is the share to mirror

    A range is (low, high), or one fixed value. None switches a step off, which for `cycles`
    leaves 8, the paper's 100%. Values are drawn uniformly, so a zoom of (1, 2), the paper's, gives
    more views of small cells than the same range of cycles does.
    """
    require(isinstance(patterns, Patterns), "augment takes what `generate` returns, not pictures")
    drawn = transformations(len(patterns), seed, shift, turn, cycles, zoom, reflect)
    return transformed_views(patterns, *drawn, size=size)


def transformations(
    count: int,
    seed: Seed,
    shift: Range = SHIFT,
    turn: Range = TURN,
    cycles: Range = CYCLES,
    zoom: Range = None,
    reflect: bool | float = False,
) -> tuple[Array, Array, Array, Array]:
    """For each view its shift, its turn, its cycles, and whether it is mirrored."""
    share = 0.5 if reflect is True else reflect or 0
    require(0 <= share <= 1, f"reflect must be True, False or a share from 0 to 1, not {reflect}")
    draws = random_stream(seed).random((count, 5))
    shifts = _limits(shift, "shift", off=0)
    return (
        _spread(draws[:, :2], shifts * (-1, 1) if np.isscalar(shift) else shifts),
        _spread(draws[:, 2], _limits(turn, "turn", off=0)),
        _cycles(draws[:, 3], cycles, zoom),
        draws[:, 4] < share,
    )


def transformed_views(
    patterns: Patterns,
    shifts: Array,
    turns: Array,
    cycles: Array,
    mirrored: Array,
    size: int | tuple[int, int] = VIEW,
) -> Array:
    """The views for given values, one for each pattern. Only the lattice is transformed."""
    shape = picture_shape(size, len(patterns))
    centres = -(shifts[:, None] @ np.linalg.inv(patterns.lattices))[:, 0]  # (B, 2)
    cos, sin = np.cos(np.radians(turns)), np.sin(np.radians(turns))
    lattices = patterns.lattices @ np.moveaxis(np.array([[cos, sin], [-sin, cos]]), -1, 0)
    lattices *= (VIEW / cycles / np.sqrt(np.abs(np.linalg.det(lattices))))[:, None, None]
    lattices[mirrored, :, 1] *= -1
    return sample_views(patterns.cells, lattices, centres, shape)


def _cycles(draws: Array, cycles: Range, zoom: Range) -> Array:
    require(zoom is None or cycles is CYCLES, "the scale is given by cycles or by zoom, not both")
    name, given = ("cycles", cycles) if zoom is None else ("zoom", zoom)
    limits = _limits(given, name, off=UNZOOMED if zoom is None else 1)
    require(limits.min() > 0, f"{name} must be above 0, not {given}")
    return _spread(draws, limits) if zoom is None else UNZOOMED / _spread(draws, limits)


def _limits(given: Range, name: str, off: float) -> Array:
    """(low, high)"""
    limits = np.asarray(off if given is None or given is False else given)
    is_range = limits.dtype.kind in "iuf" and limits.shape in ((), (2,))
    require(
        is_range and np.isfinite(limits).all(),
        f"{name} must be a range (low, high), a number or None, not {given!r}",
    )
    return np.broadcast_to(limits, 2).astype(float)


def _spread(draws: Array, limits: Array) -> Array:
    """Uniform numbers in [0, 1), moved to the range."""
    low, high = limits
    return low + (high - low) * draws
