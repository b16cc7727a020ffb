"""The fast twin of metropolis.py, with most of its work in matrix products. Read that first.

A flip is accepted if ΔE = 2 s f is below a random threshold t, where f is the spin's field. So the
spin is up afterwards if f − s t / 2 > 0. Here the spins are visited in order, a block at a time.
For a block, all of that is known beforehand, except for the part of f that comes from the spins
earlier in the same block. That leaves two operations for each spin: a product and a step function.
"""

from collections.abc import Iterable

from escher_ising.backend import Array, array_module, per_device
from escher_ising.threads import chunks

TINY = 1e-24  # ceil(TINY · x) is 1 where x > 0, and else 0: NumPy's quickest step function
STRIP = 64  # chains


def global_flip(h: Array, spins: Array, threshold: Array) -> Array:
    """−1 for each chain that accepts a flip of all its spins at once, with ΔE = 2 Σ_i h_i s_i.

    Single flips would take for ever to turn a white patch into a black one.
    """
    accepted = 2 * (h @ spins) < threshold
    return 1 - 2 * accepted.astype(spins.dtype)


def split_couplings(w: Array, h: Array, block: slice) -> tuple[Array, Array]:
    """Two matrices: for the known part of f, from (s / 2, 1), and for the rest, from the block.

    An earlier spin of the block is held as u = 0 or 1, and adds w s = 2 w u − w to the field.
    """
    xp = array_module(w)
    earlier = 2 * xp.tril(w[block, block])  # (block, block)
    constant = h[block] - earlier.sum(axis=1) / 2
    known = xp.concatenate([2 * w[block], constant[:, None]], axis=1)  # (block, N + 1)
    known[:, block] -= earlier
    xp.fill_diagonal(earlier, 1)
    return known, TINY * earlier


def in_strips(matrix: Array) -> Array:
    """(rows, chains) seen as (strips, rows, STRIP), where the chains divide so.

    OpenBLAS copies the factors of a large product before it begins, but not those of a small one.
    """
    if per_device(matrix, cpu=matrix.shape[1] % STRIP, gpu=True):
        return matrix
    return matrix.reshape(len(matrix), -1, STRIP).swapaxes(0, 1)


def run_in_blocks(w: Array, h: Array, spins: Array, thresholds: Iterable[Array]) -> Array:
    """The (N, chains) float32 spins after one sweep for each (N + 1, chains) array of thresholds.

    Each sweep ends with a proposal to flip every spin, which takes the last row.
    """
    xp, size = array_module(spins), len(spins)
    state = xp.ones((size + 1, spins.shape[1]), spins.dtype)  # a field is a coupling to the 1
    xp.multiply(spins, 0.5, out=state[:-1])
    halves, strips, blocks = state[:-1], in_strips(state), []
    scratch = xp.empty_like(halves[: 16 if size < 128 else 32])  # (block, chains)
    for block in chunks(size, len(scratch)):
        (known, earlier), rows = split_couplings(w, h, block), state[block]
        steps = [(earlier[i, : i + 1], rows[: i + 1], rows[i]) for i in range(len(rows))]
        blocks.append((block, known, scratch[: len(rows)], rows, steps))
    for threshold in thresholds:
        for block, known, fields, rows, steps in blocks:
            xp.matmul(known, strips, out=in_strips(fields))
            rows *= threshold[block]
            xp.subtract(fields, rows, out=rows)  # the known part of f − s t / 2
            for couplings, so_far, row in steps:
                xp.ceil(couplings.dot(so_far), out=row)  # u
            rows -= 0.5  # s / 2
        halves *= global_flip(2 * h, halves, threshold[-1])
    return 2 * halves
