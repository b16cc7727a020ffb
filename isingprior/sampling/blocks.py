"""The fast twin of metropolis.py, with most of its work in matrix products. Read that first.

A flip is accepted if ΔE = 2 s f is below a random threshold t, where f is the spin's field. So the
spin is up afterwards if f − s t / 2 > 0. Here the spins are visited in order, a block at a time.
For a block, all of that is known beforehand, except for the part of f that comes from the spins
earlier in the same block. That leaves two operations for each spin: a product and a step function.

The fields h are held as couplings to one more spin, the *ghost*, and the true spins are the others
times the ghost. So its flip turns them all at once. Single flips would take for ever to turn a
white patch into a black one.
"""

from collections.abc import Iterable

from escher_ising.backend import Array, aligned_empty, array_module, per_device
from escher_ising.threads import chunks

TINY = 1e-24  # ceil(TINY · x) is 1 where x > 0, and else 0: NumPy's quickest step function
STRIP = 64  # chains


def with_ghost(w: Array, h: Array) -> Array:
    """The (N + 1, N + 1) couplings, with the ghost last."""
    couplings = array_module(w).zeros((len(h) + 1, len(h) + 1), w.dtype)
    couplings[:-1, :-1], couplings[:-1, -1], couplings[-1, :-1] = w, h, h
    return couplings


def split_couplings(w: Array, block: slice) -> tuple[Array, Array]:
    """Two matrices: for the known part of f, from (s / 2, 1), and for the rest, from the block.

    An earlier spin of the block is held as u = 0 or 1, and adds w s = 2 w u − w to the field.
    """
    xp = array_module(w)
    earlier = 2 * xp.tril(w[block, block])  # (block, block)
    known = xp.concatenate([2 * w[block], -earlier.sum(axis=1, keepdims=True) / 2], axis=1)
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
    """The (N, chains) float32 spins after a sweep for each (N + 1, chains) array of thresholds."""
    xp, (size, chains), w = array_module(spins), spins.shape, with_ghost(w, h)
    state = aligned_empty((size + 2, chains), like=spins)  # s / 2, the ghost's too, and a 1
    state[:size], state[size], state[-1] = spins / 2, 0.5, 1
    scratch = aligned_empty((16 if size < 128 else 32, chains), like=spins)  # a block's fields
    strips, field, blocks = in_strips(state), scratch[0], []
    for block in chunks(len(w), len(scratch)):
        (known, earlier), rows = split_couplings(w, block), state[block]
        steps = [(earlier[i, : i + 1], rows[: i + 1], rows[i]) for i in range(len(rows))]
        blocks.append((block, known, scratch[: len(rows)], rows, steps))
    for threshold in thresholds:
        for block, known, fields, rows, steps in blocks:
            xp.matmul(known, strips, out=in_strips(fields))
            rows *= threshold[block]
            xp.subtract(fields, rows, out=rows)  # the known part of f − s t / 2
            for couplings, so_far, row in steps:
                xp.ceil(couplings.dot(so_far, out=field), out=row)  # u
            rows -= 0.5  # s / 2
    return state[:size] * (4 * state[size])
