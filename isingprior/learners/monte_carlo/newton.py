"""The Newton step H⁻¹ g, without the Hessian H itself: at L = 16 that would have 32,896² entries.

The Hessian of −log L is the covariance of the products x_i x_j, with x as in parameters.py.
Conjugate gradients solve H step = g from products of H with a direction alone.
"""

import numpy as np

from escher_ising.backend import Array, array_module
from isingprior.learners.parameters import log_weights
from isingprior.model import inner, off_diagonal
from isingprior.optimisation import Map

ITERATIONS = 10  # of conjugate gradients
DAMPING = 0.1  # added to H's diagonal, as a share of what that is for independent spins
SHARE = 0.8  # of the way to the minimum that a step goes, so as to pass on less of the noise
MOST_STRETCH = 1.5  # that minimum is taken to lie no more Newton steps away than this
TRUST = 1 / 16  # times √N: the most that a step may change the chains' energies (their std)


def newton_step(gradient: Array, x: Array, mean: Array, ridge: float) -> Array:
    """H⁻¹ gradient, with H from the rows of x."""
    weights = array_module(x).full(len(x), 1 / len(x), np.float32)
    damping = damping_of(mean, len(x)) + ridge
    return conjugate_gradients(
        lambda direction: hessian_times(x, weights, direction) + damping * direction,
        gradient,
        precondition=lambda residual: residual / damping,
        iterations=ITERATIONS,
    )


def weighted_products(x: Array, weights: Array) -> Array:
    """Σ_b weight_b x_bi x_bj, for i ≠ j."""
    products = off_diagonal(x.T @ (weights[:, None] * x))
    return (products + products.T) / 2


def hessian_times(x: Array, weights: Array, direction: Array) -> Array:
    """The covariance of the products over the weighted rows of x, times a direction."""
    change = log_weights(x, direction)  # (rows,)
    return weighted_products(x, weights * (change - weights @ change))


def damping_of(mean: Array, rows: int) -> Array:
    """Two rare spins may never be up together in so few rows, and H would then be about 0 there.

    Such a row has (x_i x_j)² ≈ 16, so the last term is the variance that two of them would give.
    """
    variance = array_module(mean).pad(1 - mean**2, (0, 1), constant_values=1)
    return DAMPING * variance[:, None] * variance + 2 * 16 / rows


def step_length(step: Array, gradient: Array, chains: Array, data: Array, rate: float) -> float:
    """The curvature along the step is the variance of the change in energy.

    The step is aimed at the few oddest of the chains, whose variance is then far too large. So it
    is taken from other rows of data, or from the chains' mean deviation if that gives more.
    """
    change = log_weights(chains, step)
    deviation = (np.pi / 2) ** 0.5 * float(abs(change - change.mean()).mean())  # a Gaussian's std
    spread = max(float(log_weights(data, step).std()), deviation, 1e-12)
    to_the_minimum = inner(gradient, step) / 2 / spread**2  # the matrices hold each pair twice
    trusted = TRUST * max(len(step) - 1, 64) ** 0.5 / spread
    return min(rate * SHARE * min(to_the_minimum, MOST_STRETCH), trusted)


def conjugate_gradients(times: Map, target: Array, precondition: Map, iterations: int) -> Array:
    """Solve H x = target, given products with H and with a rough inverse of H."""
    x, residual = 0 * target, target
    direction = precondition(residual)
    size = first_size = inner(residual, direction)
    for _ in range(iterations):
        if size <= 1e-6 * first_size:
            break
        image = times(direction)
        length = size / inner(direction, image)
        x, residual = x + length * direction, residual - length * image
        guess = precondition(residual)
        size, last_size = inner(residual, guess), size
        direction = guess + size / last_size * direction
    return x
