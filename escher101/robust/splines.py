"""Smooth functions over the tiles: values at a few knots, and linear between them."""

import functools

import numpy as np

from escher_ising.backend import Array


class Spline:
    """K × L evenly spaced knots over I × J cells of n × n nodes."""

    def __init__(self, cells: tuple[int, int], n: int, knots: tuple[int, ...]):
        self.knots, self.shape = knots, (cells[0], n, cells[1], n)
        self.down = _hats(cells[0] * n, knots[0])  # (I·n, K)
        self.across = _hats(cells[1] * n, knots[1])  # (J·n, L)

    def spread(self, values: Array) -> Array:
        """From the knots to the nodes: (..., K, L) → (..., I, n, J, n)."""
        spread = self.down @ np.asarray(values, np.float32) @ self.across.T
        return spread.reshape(*values.shape[:-2], *self.shape)

    def gathered(self, values: Array) -> Array:
        """The transpose of `spread`: each knot's sum of the nodes around it."""
        flat = values.reshape(*values.shape[:-4], len(self.down), len(self.across))
        return self.down.T @ (flat @ self.across)


@functools.lru_cache(maxsize=64)
def _hats(nodes: int, knots: int) -> Array:
    place = np.arange(nodes)[:, None] / nodes * (knots - 1)
    return np.maximum(1 - np.abs(place - np.arange(knots)), 0).astype(np.float32)


@functools.lru_cache(maxsize=16)
def bending(knots: tuple[int, int]) -> Array:
    """A thin plate's energy Σ f_yy² + 2 f_xy² + f_xx², as a matrix, for two functions at once."""
    down, across = ([np.diff(np.eye(k), order, axis=0) for order in range(3)] for k in knots)
    yy, xy, xx = (np.kron(down[2 - order], across[order]) for order in range(3))
    return np.kron(np.eye(2), yy.T @ yy + 2 * xy.T @ xy + xx.T @ xx)
