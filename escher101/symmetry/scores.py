"""How well the mean cell keeps each symmetry: its correlation with its own moved copy (§4.5).

For a matrix M, one FFT gives the correlation of f(u) with f(M u + t) for every shift t. A rotation
may have its centre anywhere, so any t will do. A reflection's line may lie anywhere too, but along
that line t is nothing for a mirror, and half a translation for a glide.
"""

import functools
from collections.abc import Sequence

import numpy as np

from escher101.groups import Matrix, Operation
from escher101.patterns.orbits import moved_nodes
from escher101.symmetry.autocorrelation import NEIGHBOURS, summits
from escher101.symmetry.symmetries import Symmetry
from escher_ising.backend import Array, array_module, scipy_module, to_host

# Arnold's cat map scrambles the cell, and is no symmetry of any lattice: it shows what chance
# scores. It is no rotation either, but like one it may take any shift.
SCRAMBLE = Symmetry("turn", ((2, 1), (1, 1)))


def best_matches(cell: Array, symmetries: Sequence[Symmetry]) -> tuple[list[Operation], Array]:
    """Each symmetry at the shift where it holds best, and its score there, on the host.

    The channels of the cell (C, n, n) have mean zero.
    """
    matrices = [symmetry.matrix for symmetry in symmetries]
    maps = correlations(cell, matrices)
    tops = np.array([_best_node(*pair) for pair in zip(maps, symmetries, strict=True)])
    offsets, scores = summits(patches_around(maps, tops))
    shifts = ((tops + offsets) / cell.shape[-1]).tolist()
    return [Operation(m, (x, y)) for m, (x, y) in zip(matrices, shifts, strict=True)], scores


def correlations(cell: Array, matrices: Sequence[Matrix]) -> Array:
    """Σ f(M u + t) f(u) / Σ f², for each matrix and every t: (S, n, n), on the host."""
    fft = scipy_module(cell, "fft")
    products = fft.irfft2((fft.rfft2(cell) * mapped_spectra(cell, matrices).conj()).sum(axis=1))
    return to_host(products / ((cell**2).sum() + 1e-30))


def patches_around(maps: Array, nodes: Array) -> Array:
    """The 3 × 3 values around one node of each map, with wrap-around."""
    rows, columns = (nodes.T[..., None] + NEIGHBOURS[:, None]) % maps.shape[-1]  # each (S, 9)
    return maps[np.arange(len(maps))[:, None], rows, columns].reshape(-1, 3, 3)


def mapped_spectra(cell: Array, matrices: Sequence[Matrix]) -> Array:
    """The spectra of f(M⁻¹ u): (S, C, n, n/2 + 1)."""
    sources = np.stack([_sources(matrix, cell.shape[-1]) for matrix in matrices])
    mapped = cell.reshape(len(cell), -1).take(array_module(cell).asarray(sources), axis=1)
    return scipy_module(cell, "fft").rfft2(mapped.swapaxes(0, 1))


def _best_node(correlation: Array, symmetry: Symmetry) -> Array:
    """The shift, in nodes, with the highest correlation of those that the symmetry allows."""
    nodes = len(correlation)
    if symmetry.kind == "turn":
        return np.array(divmod(_first_highest(correlation), nodes))
    # The allowed shifts lie on a line. On a hexagonal grid that line passes between nodes, so it
    # is walked in half steps, and the nodes on both sides are tried.
    points = nodes * symmetry.slide + np.arange(0, nodes, 0.5)[:, None] * symmetry.across
    line = np.concatenate([np.floor(points), np.ceil(points)]).astype(int) % nodes
    return line[_first_highest(correlation[line[:, 0], line[:, 1]])]


def _first_highest(values: Array) -> int:
    """A motion and its inverse score the same, so rounding must not choose between them."""
    return int(np.argmax(values >= values.max() - 1e-5))


@functools.lru_cache(maxsize=512)
def _sources(matrix: Matrix, nodes: int) -> Array:
    """The node M⁻¹ u, for each node u."""
    return np.argsort(moved_nodes(Operation(matrix), nodes), axis=None).reshape(nodes, nodes)
