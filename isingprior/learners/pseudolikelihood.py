"""Pseudo-likelihood (Besag 1975): predict each spin from all the others. Not in the paper.

    loss = −⟨Σ_i log p(s_i | the rest)⟩ = ⟨Σ_i log 2cosh f_i − s_i f_i⟩     f_i = h_i + Σ_j w_ij s_j

That is a logistic regression for each spin. Here all N are solved as one problem, with w_ij and
w_ji held equal, so a gradient is two matrix products.
"""

from typing import Any

import numpy as np

from escher_ising.backend import Array, array_module, per_device
from escher_ising.progress import Progress, silent
from escher_ising.threads import threaded_map
from isingprior.learners.nmf import inverse_covariance
from isingprior.learners.parameters import (
    bordered,
    independent,
    model_of,
    parameters_of,
    ridge_gradient,
)
from isingprior.learners.samples import Samples, samples_to_fit
from isingprior.model import IsingModel
from isingprior.moments import Moments
from isingprior.optimisation import Map, NotConvergedError, quasi_newton
from isingprior.spins import row_chunks

PRECISION = 0.005  # the fit stops this many standard errors (rms) from the minimum
MOST_RESOLVED = 1e7  # with more samples, so small a gradient would be lost in float32's rounding
MOST_STEPS = 1000


def row_parts(spins: Array) -> list[slice]:
    """As many rows at a time as suit the device."""
    return row_chunks(spins, per_device(spins, cpu=max(2**17, 2048 * spins.shape[1]), gpu=2**26))


def regression_gradients(
    w: Array, b: Array, data: Samples, predicted: Array | None = None
) -> tuple[Array, Array]:
    """⟨x_j r_i⟩ and ⟨r_i⟩, with x = s − m, f = b + x w, and the residual r = tanh f − s.

    w and b have a column i for each spin, or for each of the `predicted` ones.
    """
    xp, spins, mean = array_module(w), data.rows, data.moments.mean
    w, h = w.astype(np.float32), (b - mean @ w).astype(np.float32)

    def sums(rows: slice) -> tuple[Array, Array]:
        s = spins[rows].astype(np.float32)
        residual = s @ w
        residual += h
        xp.tanh(residual, out=residual)
        residual -= s if predicted is None else s.take(predicted, axis=1)
        if data.counts is not None:
            residual *= data.counts[rows, None].astype(np.float32)
        return s.T @ residual, xp.ones(len(s), np.float32) @ residual

    by_w, by_b, parts = xp.zeros(w.shape), xp.zeros(len(b)), row_parts(spins)
    for products, total in threaded_map(sums, parts, per_device(spins, cpu=len(parts), gpu=1)):
        by_w += products
        by_b += total
    by_w -= mean[:, None] * by_b  # from s to x
    return by_w / data.moments.count, by_b / data.moments.count


def gradient(theta: Array, data: Samples) -> Array:
    """∂/∂w_ij = ⟨x_j r_i + x_i r_j⟩  and  ∂/∂b_i = ⟨r_i⟩"""
    by_w, by_b = regression_gradients(theta[:-1, :-1], theta[-1, :-1], data)
    return bordered(by_w + by_w.T, by_b)


def preconditioner(moments: Moments, ridge: float) -> Map:
    """The inverse Hessian, if each spin's variance v_i given the rest were always the same.

    The Hessian then takes a change D of w to V D C + C D V. In the eigenvectors of
    V^(−1/2) C V^(−1/2), that is a product with λ_a + λ_b, entry by entry.
    """
    xp, floor = array_module(moments.sums), ridge**0.5 + 1e-4
    variance = 1 / inverse_covariance(moments, floor).diagonal()  # about a linear prediction
    scale = variance**-0.5
    values, vectors = xp.linalg.eigh(scale[:, None] * moments.covariance * scale)
    basis = (scale[:, None] * vectors).astype(np.float32)
    curvature = values[:, None] + values + ridge * float(scale.mean()) ** 4 + 1e-3
    curvature = curvature.astype(np.float32)

    def precondition(g: Array) -> Array:
        change = basis @ (basis.T @ g[:-1, :-1].astype(np.float32) @ basis / curvature) @ basis.T
        return bordered((change + change.T).astype(float) / 2, g[-1, :-1] / variance)

    return precondition


def pseudolikelihood(
    spins: Any,
    ridge: float = 0,
    progress: Progress = silent,
    edges: Array | None = None,
    start: IsingModel | None = None,
) -> IsingModel:
    """L-BFGS, from the model without couplings or from `start`.

    With `edges`, a symmetric matrix of booleans, all the other couplings stay at 0.
    Each coupling stands in two of the regressions, so the ridge penalty is counted twice.
    """
    data = samples_to_fit(spins)
    xp, mean = array_module(data.rows), data.moments.mean
    first = independent(mean) if start is None else parameters_of(start, mean)
    free = 1 if edges is None else bordered(edges, xp.ones(len(mean), bool))
    fitted = first.size if edges is None else int(xp.count_nonzero(free))
    enough = PRECISION**2 * fitted / min(data.moments.count, MOST_RESOLVED)
    precondition = preconditioner(data.moments, 2 * ridge)

    def gradient_at(theta: Array) -> Array:
        return free * (gradient(theta, data) + ridge_gradient(theta, 2 * ridge))

    points = quasi_newton(gradient_at, lambda g: free * precondition(g), first)
    for step, (theta, gain) in zip(range(MOST_STEPS), points, strict=False):
        if gain <= enough:
            return model_of(theta, mean)
        left = round(4 * np.log(gain / enough))  # a guess: the gain falls by e in a few steps
        progress(step, step + left + 1, "pseudo-likelihood")
    raise NotConvergedError(f"plm has not converged in {MOST_STEPS:,} steps: give a ridge penalty")
