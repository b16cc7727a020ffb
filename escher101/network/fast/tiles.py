"""Cutting maps into overlapping tiles while transforming each, and the transpose of that.

Both directions go line by line. OpenBLAS copies the factors of a large product before it begins,
but not those of a small one, and here the copy would take longer than the product.
"""

import math
from collections.abc import Iterable, Iterator

from escher_ising.backend import Array, aligned_empty, array_module


def to_tiles(matrix: Array, x: Array, step: int, grid: tuple[int, ...]) -> Iterator[Array]:
    """Maps (H, W, B, C) to transformed tiles: (P, tiles·B, C) for each vertical point.

    Each overwrites the one before. Tiles that reach beyond the maps find zeros there.
    """
    (points, size), (rows, columns), (height, width, batch, channels) = matrix.shape, grid, x.shape
    bands = aligned_empty((points, rows, (columns - 1) * step + size, batch * channels), like=x)
    bands[:, :, width:] = 0
    lines, out = x.reshape(height, width, -1).swapaxes(0, 1), bands[:, :, :width].swapaxes(1, 2)
    last = lines[:, None, (rows - 1) * step :]  # (W, 1, size or less, B·C)
    cut(matrix, windows(lines, size, step)[:, : rows - 1], out=out[:, :, :-1])
    cut(matrix[:, : last.shape[2]], last, out=out[:, :, -1:])
    tiles = aligned_empty((points, rows, columns, batch * channels), like=x)
    for band in windows(bands, size, step):
        cut(matrix, band, out=tiles)
        yield tiles.reshape(points, -1, channels)


def to_maps(
    matrix: Array, tiles: Iterable[Array], step: int, grid: tuple[int, ...], *inner: int
) -> Array:
    """The transpose of `to_tiles`, up to the last tiles' ends. `inner` is B and C."""
    points, size = matrix.shape
    rows, columns = (count + (size > step) for count in grid)
    bands = aligned_empty((points, grid[0], columns, step, math.prod(inner)), like=matrix)
    for p, tile in enumerate(tiles):
        paste(matrix, tile.reshape(points, *grid, -1), out=bands[p])
    lines = bands.reshape(points, grid[0], columns * step, -1).swapaxes(1, 2)  # (P, W, rows, B·C)
    x = aligned_empty((rows, step, columns * step, math.prod(inner)), like=matrix)
    paste(matrix, lines, out=x.transpose(2, 0, 1, 3))
    return x.reshape(rows * step, -1, *inner)


def windows(x: Array, size: int, step: int) -> Array:
    """w[..., t, j] = x[..., t·step + j], with no copy: (..., length, R) to (..., T, size, R)."""
    *outer, length, inner = x.shape
    shape = (*outer, max((length - size) // step + 1, 0), size, inner)
    strides = (*x.strides[:-2], step * x.strides[-2], *x.strides[-2:])
    return array_module(x).lib.stride_tricks.as_strided(x, shape, strides)


def cut(matrix: Array, w: Array, out: Array) -> None:
    """out[p, a, t] = Σ_j matrix[p, j] · w[a, t, j]: windows (A, T, size, R) to (P, A, T, R)."""
    array_module(w).matmul(matrix, w, out=out.transpose(1, 2, 0, 3))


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
