"""The fast twin of `Dense`: the same products, on our threads."""

import functools

from escher101.network.layers import Arrays, Backward, Dense
from escher_ising.backend import Array, array_module, per_device
from escher_ising.threads import shares, thread_count, threaded_map

SMALL = 2 * 10**7  # multiplications: these are done before another thread has started


class ThreadedDense(Dense):
    def forward(self, x: Array) -> tuple[Array, Backward]:
        weight = self.parameters["weight"]
        rows = x.reshape(-1, len(weight))
        y = matmul(rows, weight)
        y += self.parameters["bias"]

        def backward(dy: Array) -> tuple[Array, Arrays]:
            dy = dy.reshape(len(rows), -1)
            gradients = {"weight": matmul(rows.T, dy), "bias": column_sums(dy)}
            return matmul(dy, weight.T).reshape(x.shape), gradients

        return y.reshape(*x.shape[:-1], -1), backward


def column_sums(matrix: Array) -> Array:
    """`matrix.sum(axis=0)`, which BLAS does several times faster."""
    return array_module(matrix).ones(len(matrix), matrix.dtype) @ matrix


def matmul(a: Array, b: Array) -> Array:
    """`a @ b`, on our threads in place of BLAS's, each with a part of the longest axis.

    After a product, BLAS's threads spin for a tenth of a second in wait for the next, and would
    take the cores from the threads that work through the next images.
    """
    threads = per_device(a, cpu=thread_count(), gpu=1)
    if threads == 1 or a.size * b.shape[1] <= SMALL:
        return a @ b
    xp, longest = array_module(a), max(*a.shape, *b.shape)
    parts = shares(longest, threads)
    if longest == len(b):
        return functools.reduce(xp.add, threaded_map(lambda part: a[:, part] @ b[part], parts))
    product = xp.empty((len(a), b.shape[1]), xp.result_type(a, b))
    left, right, out = (a, b, product) if longest == len(a) else (b.T, a.T, product.T)
    list(threaded_map(lambda part: xp.matmul(left[part], right, out=out[part]), parts))
    return product
