"""Filtering with few multiplications, by the method of Toom, Cook and Winograd.

To multiply two polynomials, evaluate both at enough points, multiply the values, and
interpolate. Filtering is the transpose of that: the m outputs y_i = Σ_u g_u d_{i+u} of a filter g
with k taps, on a tile d of n = m + k − 1 inputs, are

    y = Aᵀ [(G g) ⊙ (B d)]

where A and G evaluate, and Bᵀ interpolates. It takes about n multiplications in place of m·k.

Eight real points give Winograd's F(6, 3). More of them would lose too many digits, so longer
tiles add points on the unit circle, as the Fourier transform has them. A conjugate pair of these
counts as two points, and costs three real multiplications.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from escher_ising.backend import Array

# A point is a fraction (numerator, denominator), so that infinity is one too. 1 comes first.
REAL_POINTS = ((1, 1), (-1, 1), (0, 1), (1, 0), (1, 2), (-1, 2), (2, 1), (-2, 1))


class Transforms(NamedTuple):
    outputs: Array  # A: (products, m)
    taps: Array  # G: (products, k)
    inputs: Array  # B: (products, n)


@functools.cache
def transforms(outputs: int, taps: int) -> Transforms:
    """A, G and B, for tiles of n = outputs + taps − 1 inputs.

    >>> A, G, B = transforms(outputs=6, taps=3)
    >>> (A.T @ ((G @ [1, 10, 100]) * (B @ np.arange(8)))).round(6).tolist()
    [210.0, 321.0, 432.0, 543.0, 654.0, 765.0]
    """
    inputs = outputs + taps - 1
    pairs = max(math.ceil((inputs - len(REAL_POINTS)) / 2), 0)
    A, G = (evaluation(terms, inputs - 2 * pairs, pairs) for terms in (outputs, taps))
    # B is what makes the formula true: Σ_p A[p, i] G[p, u] B[p, j] = 1 if j = i + u, else 0.
    products = np.einsum("pi,pu->iup", A, G).reshape(outputs * taps, -1)
    wanted = np.eye(inputs)[np.add.outer(np.arange(outputs), np.arange(taps)).ravel()]
    return Transforms(A, G, np.linalg.lstsq(products, wanted)[0])


def evaluation(terms: int, reals: int, pairs: int) -> Array:
    """The matrix from a polynomial's coefficients to its values, (reals + 3·pairs, terms).

    A complex value is given by its projections on three directions, 60° apart. From the
    products of like projections, the product of two complex values follows.
    """
    powers = np.arange(terms)
    real = np.array([top**powers * bottom ** powers[::-1] for top, bottom in REAL_POINTS[:reals]])
    angles = np.pi * np.arange(1, pairs + 1) / (pairs + 1)
    circle = [np.cos(angle * powers + turn * np.pi / 3) for angle in angles for turn in range(3)]
    return np.vstack([real / np.abs(real).max(axis=1, keepdims=True), *circle])
