"""A logistic regression of each spin on all the others, with a lasso penalty. Not in the paper.

    loss_i = ⟨log(1 + exp(−2 s_i f_i))⟩ + λ_i Σ_j σ_j |w_ji|        f_i = b_i + Σ_j w_ji (s_j − m_j)

σ_j is the standard deviation of spin j, so the penalty is glmnet's on standardised predictors.
Column i of the (N + 1, N) matrix θ holds w_ji above b_i. All N regressions take their proximal
gradient steps together, so a step is two matrix products.
"""

from collections.abc import Iterator

import numpy as np

from escher_ising.backend import Array, array_module
from isingprior.learners.pseudolikelihood import MOST_RESOLVED, regression_gradients, row_parts
from isingprior.learners.samples import Samples

PENALTIES = 100
PRECISION = 0.003  # a regression is solved when its next step is so many standard errors
MOST_STEPS = 300  # for one penalty


def mean_losses(theta: Array, data: Samples) -> Array:
    """(N,) −log L of each regression, for one sample."""
    xp, total = array_module(theta), 0 * theta[-1]
    w = theta[:-1].astype(np.float32)
    h = (theta[-1] - data.moments.mean @ theta[:-1]).astype(np.float32)
    for rows in row_parts(data.rows):
        s = data.rows[rows].astype(np.float32)
        losses = xp.log(1 + xp.exp((-2 * s * (s @ w + h)).clip(None, 80)))
        weights = xp.ones(len(s)) if data.counts is None else data.counts[rows]
        total += weights @ losses.astype(np.float64)
    return total / data.moments.count


def gradient_of(theta: Array, data: Samples, wanted: Array) -> Array:
    """Of the `wanted` losses without their penalty, and 0 for the rest. No spin predicts itself."""
    xp, gradient = array_module(theta), 0 * theta
    spins = xp.flatnonzero(wanted)
    chosen = theta[:, spins]
    gradient[:, spins] = xp.vstack(regression_gradients(chosen[:-1], chosen[-1], data, spins))
    xp.fill_diagonal(gradient[:-1], 0)
    return gradient


def soft_threshold(x: Array, threshold: Array) -> Array:
    """x moved towards 0 by the threshold, but not past it."""
    return x - x.clip(-threshold, threshold)


def solve(
    theta: Array, curvature: Array, penalty: Array, sigma: Array, data: Samples, wanted: Array
) -> tuple[Array, Array]:
    """The `wanted` regressions at their minimum, and the curvature that each last met.

    A step is the gradient over the curvature along the step before (Barzilai and Borwein 1988).
    One that meets nearly twice the curvature that it assumed has gone too far, and is not taken.
    """
    xp, gradient = array_module(theta), gradient_of(theta, data, wanted)
    enough = PRECISION**2 / min(data.moments.count, MOST_RESOLVED)
    for _ in range(MOST_STEPS):
        length = 1 / (curvature * sigma**2)  # (N + 1, N)
        move = soft_threshold(theta - length * gradient, length * penalty) - theta
        squared = ((sigma * move) ** 2).sum(axis=0)
        moving = wanted & (curvature * squared > enough)
        if not moving.any():
            return theta + wanted * move, curvature
        new_gradient = gradient_of(theta + move, data, moving)
        met = ((new_gradient - gradient) * move).sum(axis=0) / squared.clip(1e-300, None)
        taken = moving & (met < 1.8 * curvature)
        theta, gradient = theta + taken * move, xp.where(taken, new_gradient, gradient)
        curvature = xp.where(moving, xp.maximum(met, curvature / 10), curvature)
    return theta, curvature


def lasso_path(data: Samples, wanted: Array) -> Iterator[Array]:
    """θ for each penalty, on glmnet's grid: down from the least that leaves every w at 0.

    The caller may clear entries of `wanted` on the way; those regressions then stand still.
    """
    xp, mean = array_module(wanted), data.moments.mean
    curvature = 1 - mean**2  # of the loss, while w = 0
    sigma = xp.pad(xp.sqrt(curvature), (0, 1), constant_values=1)[:, None]  # (N + 1, 1)
    theta = before = xp.vstack([xp.zeros((len(mean), len(mean))), xp.arctanh(mean)])
    penalty = sigma * (abs(gradient_of(theta, data, wanted)) / sigma)[:-1].max(axis=0)  # σ_j λ_i
    penalty[-1] = 0
    ratio = (1e-4 if data.moments.count >= len(mean) else 1e-2) ** (1 / (PENALTIES - 1))
    yield theta
    for _ in range(PENALTIES - 1):
        penalty = ratio * penalty
        trend = (theta - before) * (wanted & (theta != 0))  # θ is nearly linear in λ
        guess = theta + ratio * trend
        before, (theta, curvature) = theta, solve(guess, curvature, penalty, sigma, data, wanted)
        yield theta
