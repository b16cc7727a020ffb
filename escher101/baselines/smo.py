"""One support vector machine, trained by sequential minimal optimisation (SMO; Platt 1998).

The machine answers with the sign of f(x) = Σ_i w_i K(x_i, x) + b. For labels y_i = ±1, its weights
w_i = y_i α_i solve the dual problem:

    maximise  Σ_i y_i w_i − ½ Σ_ij w_i K_ij w_j    with  Σ_i w_i = 0  and  0 ≤ y_i w_i ≤ C.

The gradient is g = y − K w. While a weight that may rise has a larger gradient than one that may
fall, moving some weight from the second to the first gains. Once there is no such pair, the
Karush-Kuhn-Tucker conditions hold, and b lies between the two kinds of gradient.

Read this file first. `svm` reaches the same optimum for many machines at once, and is tested
against it.
"""

import numpy as np

from escher_ising.backend import Array, array_module, to_host
from escher_ising.errors import InputError, require

MAX_STEPS = 200_000


def solve_dual(
    kernel: Array, y: Array, penalty: float, tolerance: float = 1e-3
) -> tuple[Array, float]:
    """The weights w (N,) and the bias b, for a kernel K (N, N), labels y (N,) and the penalty C.

    >>> w, b = solve_dual(np.eye(2), np.array([1, -1]), penalty=10)
    >>> w.round(9).tolist(), b
    ([1.0, -1.0], 0.0)
    """
    xp, kernel, y = array_module(kernel), to_host(kernel), to_host(y)  # steps suit no GPU
    check_problem(y, penalty)
    low, high = penalty * np.minimum(y, 0), penalty * np.maximum(y, 0)  # the bounds of w
    w, g = np.zeros(len(y)), y.astype(np.float64)
    for _ in range(MAX_STEPS):
        # The maximal violating pair: i gains most by rising, and j by falling.
        i = int(np.where(w < high, g, -np.inf).argmax())
        j = int(np.where(w > low, g, np.inf).argmin())
        if g[i] - g[j] <= tolerance:
            return xp.asarray(w), float(g[i] + g[j]) / 2
        # Moving t gains t (g_i − g_j) − ½ t² curvature. Take the best t within the bounds.
        curvature = kernel[i, i] + kernel[j, j] - 2 * kernel[i, j]  # 0 for two equal points
        t = min((g[i] - g[j]) / (abs(curvature) + 1e-12), high[i] - w[i], w[j] - low[j])
        w[i] += t
        w[j] -= t
        g -= t * (kernel[i] - kernel[j])
    raise InputError(f"the SVM is not optimal after {MAX_STEPS:,} steps: lower the penalty")


def check_problem(y: Array, penalty: float) -> None:
    """Of one machine's labels (N,), or of several machines' (M, N)."""
    require(0 < penalty < np.inf, f"the penalty must be a number above 0, not {penalty}")
    two_sided = (y > 0).any(axis=-1) & (y < 0).any(axis=-1)
    require(bool(two_sided.all()), "each machine needs points of both signs")
