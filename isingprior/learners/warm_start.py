"""Where the Monte Carlo learner starts: near the answer, and with chains that can still move."""

import numpy as np

from escher_ising.backend import Array, array_module
from escher_ising.progress import Progress
from isingprior.learners import parameters
from isingprior.learners.pseudolikelihood import pseudolikelihood
from isingprior.learners.samples import Samples
from isingprior.model import IsingModel

MOST_ROWS = 2**15
SHARE = 0.9  # of the pseudo-likelihood's couplings, at whose full strength the chains may freeze
PRIOR_WIDTH, HALVINGS = 0.1, 30


def balanced(model: IsingModel, spins: Array, mean: Array) -> IsingModel:
    """The model with h + c m, where c gives a state s and its opposite −s the odds of the data.

    Between s and −s a model chooses s with the probability (1 + tanh h·s) / 2, whatever its w.
    Predicting single spins hardly constrains that: the odds of a white patch against a black one
    may be out by e¹⁰⁰, and Newton's method mends a factor of about e in a step.
    The slope of this likelihood, with a weak prior on c, is brought to zero by bisection.
    """
    xp = array_module(spins)
    both = xp.stack([model.h, mean], axis=1).astype(np.float32)
    odds, along = (spins @ both).T
    c = 0.0
    for halving in range(HALVINGS):
        slope = float(along @ (1 - xp.tanh(odds + c * along))) - c / PRIOR_WIDTH**2
        c += np.sign(slope).item() * 2.0**-halving
    return IsingModel(model.w, model.h + c * mean)


def warm_start(
    data: Samples, ridge: float, rng: np.random.Generator, progress: Progress
) -> IsingModel:
    """Between the model of the pseudo-likelihood and that of independent spins."""
    mean, some = data.moments.mean, data.rows
    if len(some) > MOST_ROWS or data.counts is not None:
        some = data.draw(MOST_ROWS, rng)
    ridge = max(ridge, 1 / min(len(some), data.moments.count))
    coupled = pseudolikelihood(Samples(data.moments, some), ridge, progress)
    free = parameters.independent(mean)
    theta = free + SHARE * (parameters.parameters_of(coupled, mean) - free)
    return balanced(parameters.model_of(theta, mean), some, mean)
