"""Many Gaussian SVMs at once: the fast twin of `smo`, which has the mathematics.

One step of SMO is too little work for array code, so the machines take their steps side by side.
They also need fewer steps: the second point of a pair is the one that gains most, which is the
second-order working set selection of Fan, Chen and Lin (2005). Even so, a step is too little work
for a GPU: that makes the kernel, and the host takes the steps.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from escher101.baselines.smo import MAX_STEPS, check_problem
from escher_ising.backend import Array, array_module, to_host
from escher_ising.errors import InputError

STEPS_BETWEEN_CHECKS = 20


def gaussian_kernel(squares: Array, width: float) -> Array:
    """K(x, x') = exp(−|x − x'|² / width²), from the squared distances."""
    exponents = squares * (-1 / float(width) ** 2)
    return array_module(squares).exp(exponents, out=exponents)


def solve_duals(
    kernel: Array, signs: Array, penalty: float, tolerance: float = 1e-3
) -> tuple[Array, Array]:
    """The weights (M, N) and the biases (M,) of M machines.

    kernel     (N, N), with ones on the diagonal
    signs      (M, N): each machine's y, with 0 for a point that it is not trained on
    penalty    C
    tolerance  of the Karush-Kuhn-Tucker conditions, in units of the margin
    """
    xp = array_module(kernel)
    ((weights, biases),) = solution_path(to_host(kernel), to_host(signs), [penalty], tolerance)
    return xp.asarray(weights), xp.asarray(biases)


def solution_path(
    kernel: Array, signs: Array, penalties: Sequence[float], tolerance: float = 1e-3
) -> Iterator[tuple[Array, Array]]:
    """`solve_duals` on the host, for each of some rising penalties.

    Each starts from the solution before it, which lies within the new bounds. If none of its
    weights was at the old penalty, it is optimal as it stands.
    """
    most = int((signs != 0).sum(axis=1).max())
    members = np.argsort(signs == 0, axis=1, kind="stable")[:, :most]  # (M, n), padded with others
    machine = np.arange(len(signs))[:, None]
    y = signs[machine, members].astype(np.float64)
    w, g = np.zeros_like(y), y.copy()
    for penalty in penalties:
        check_problem(signs, penalty)
        low, high = penalty * np.minimum(y, 0), penalty * np.maximum(y, 0)
        biases = _ascend(kernel, (w, g, low, high, members), tolerance)
        weights = np.zeros(signs.shape)
        weights[machine, members] = w
        yield weights, biases


def _ascend(kernel: Array, state: Sequence[Array], tolerance: float) -> Array:
    """Step until every machine is optimal, and give the biases. Those that are drop out."""
    (w, g, *_), machines = state, len(state[0])
    biases, busy = np.zeros(machines), np.arange(machines)
    for _ in range(MAX_STEPS // STEPS_BETWEEN_CHECKS):
        top, bottom = _extreme_gradients(*(array[busy] for array in state[:4]))
        biases[busy] = (top + bottom) / 2
        busy = busy[top - bottom > tolerance]
        if len(busy) == 0:
            return biases
        w[busy], g[busy] = _steps(kernel, *(array[busy] for array in state))
    raise InputError(f"the SVM is not optimal after {MAX_STEPS:,} steps: lower the penalty")


def _steps(
    kernel: Array, w: Array, g: Array, low: Array, high: Array, members: Array
) -> tuple[Array, Array]:
    """In each machine, move weight from a point j to a point i, several times. Gives w and g.

    Moving t gains t (g_i − g_j) − t² (1 − K_ij), which is greatest at t = slope / curvature.
    The choice of j needs no more than the kernel's precision.
    """
    each, precision = np.arange(len(w)), np.result_type(kernel, np.float32)
    # Two equal points have no curvature, and a slope of mere rounding that must not choose them.
    least_curvature = 100 * np.finfo(precision).eps
    barrier, may_fall = np.where(w < high, 0, -np.inf), (w > low).astype(precision)  # (M, n)
    for _ in range(STEPS_BETWEEN_CHECKS):
        i = each, (g + barrier).argmax(axis=1)
        k_i = kernel.take(members[i][:, None] * len(kernel) + members)
        slope = (g[i][:, None] - g).astype(precision, copy=False)
        best_move = slope / np.maximum(2 * (1 - k_i), least_curvature)
        j = each, (best_move * np.abs(slope) * may_fall).argmax(axis=1)
        k_j = kernel.take(members[j][:, None] * len(kernel) + members)

        room = np.minimum(high[i] - w[i], w[j] - low[j])
        move = best_move[j].clip(0, room)
        w[i] = np.minimum(w[i] + move, high[i])
        w[j] = np.maximum(w[j] - move, low[j])
        g -= move[:, None] * (k_i - k_j)
        for k in (i, j):
            barrier[k], may_fall[k] = np.where(w[k] < high[k], 0, -np.inf), w[k] > low[k]
    return w, g


def _extreme_gradients(w: Array, g: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The largest among the weights that may rise, and the least among those that may fall."""
    return np.where(w < high, g, -np.inf).max(axis=1), np.where(w > low, g, np.inf).min(axis=1)
