"""Cutting maps into overlapping tiles while transforming each, and the transpose of that."""

import math
from collections.abc import Iterable, Iterator

from escher_ising.backend import Array, array_module


def to_tiles(matrix: Array, x: Array, step: int, grid: tuple[int, ...]) -> Iterator[Array]:
    """Maps (H, W, B, C) to transformed tiles: (P, tiles·B, C) for each vertical point."""
    points, size = matrix.shape
    x = padded(x, *((count - 1) * step + size for count in grid))
    bands = cut(matrix, windows(x.reshape(1, len(x), -1), size, step))  # (P, 1, rows, W·B·C)
    for band in windows(bands.reshape(points, grid[0], x.shape[1], -1), size, step):
        yield cut(matrix, band).reshape(points, -1, x.shape[3])


def to_maps(
    matrix: Array, tiles: Iterable[Array], step: int, grid: tuple[int, ...], *inner: int
) -> Array:
    """The transpose of `to_tiles`, with its padding. `inner` is B and C."""
    xp, (points, size) = array_module(matrix), matrix.shape
    rows, columns = (count + (size > step) for count in grid)
    bands = xp.empty((points, grid[0], columns, step, math.prod(inner)), matrix.dtype)
    for p, tile in enumerate(tiles):
        paste(matrix, tile.reshape(points, *grid, -1), out=bands[p])
    x = xp.empty((rows * step, columns * step, *inner), matrix.dtype)
    paste(matrix, bands.reshape(points, 1, grid[0], -1), out=x.reshape(1, rows, step, -1))
    return x


def windows(x: Array, size: int, step: int) -> Array:
    """w[..., t, j] = x[..., t·step + j], with no copy: (..., length, R) to (..., T, size, R)."""
    *outer, length, inner = x.shape
    shape = (*outer, (length - size) // step + 1, size, inner)
    strides = (*x.strides[:-2], step * x.strides[-2], *x.strides[-2:])
    return array_module(x).lib.stride_tricks.as_strided(x, shape, strides)


def cut(matrix: Array, w: Array) -> Array:
    """tiles[p, a, t] = Σ_j matrix[p, j] · w[a, t, j]: windows (A, T, size, R) to (P, A, T, R)."""
    xp, (outer, count, _, inner) = array_module(w), w.shape
    tiles = xp.empty((len(matrix), outer, count, inner), w.dtype)
    xp.matmul(matrix, w, out=tiles.transpose(1, 2, 0, 3))
    return tiles


def paste(matrix: Array, tiles: Array, out: Array) -> None:
    """The transpose of `windows` and `cut`: (P, A, T, R) into `out`, which is (A, T, step, R).

    Tiles longer than the step add their tails to the next, and `out` has T + 1 in place of T.
    """
    count, step = tiles.shape[2], out.shape[2]
    tiles = tiles.transpose(1, 2, 0, 3)  # (A, T, P, R)
    heads, tails = matrix.T[:step], matrix.T[step:]
    array_module(tiles).matmul(heads, tiles, out=out[:, :count])
    if len(tails):
        out[:, count] = 0
        out[:, 1:, : len(tails)] += tails @ tiles


def padded(x: Array, height: int, width: int) -> Array:
    """The maps with zeros below and to the right, up to this size."""
    if x.shape[:2] == (height, width):
        return x
    y = array_module(x).empty((height, width, *x.shape[2:]), x.dtype)
    y[: x.shape[0], : x.shape[1]] = x
    y[x.shape[0] :] = 0
    y[:, x.shape[1] :] = 0
    return y
