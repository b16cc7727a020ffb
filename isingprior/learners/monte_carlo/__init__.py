"""Maximum likelihood by Newton's method on Metropolis estimates (the paper's MC).

    gradient of −log L = moments of the model − moments of the data

The model's moments are those of Metropolis chains, which are kept from step to step. They are
noisy, so the gradient never reaches zero. Open choice: once it is no larger than its noise, the
steps shrink, and the answer is the mean of the last ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from escher_ising.backend import Array, array_module
from escher_ising.errors import require
from escher_ising.progress import Progress, silent
from escher_ising.seeds import random_stream
from isingprior.learners.monte_carlo.newton import newton_step, step_length
from isingprior.learners.parameters import centred, centred_moments, independent, model_of
from isingprior.learners.samples import Samples, draw_rows, samples_to_fit
from isingprior.model import IsingModel
from isingprior.moments import Moments, mismatch, sum_moments
from isingprior.optimisation import NotConvergedError
from isingprior.sampling.metropolis import run_chains

type Sampler = Callable[[IsingModel, Array, int, np.random.Generator], Array]

NOISE = 1.6  # a gradient of fewer standard errors (rms) counts as noise
QUIET_STEPS = 72  # with such a gradient, before the loop ends
HESSIAN_ROWS = 2048  # of the data, and as many of the chains


@dataclass(frozen=True)
class MonteCarloSettings:
    chains: int | None = None  # by default, as `chain_count` says
    steps: int = 200  # the most in a round
    sweeps: int = 5  # for each step
    rounds: int = 4  # `learn` checks each round, and gives the next one twice the chains and sweeps
    gradient: float | None = None  # `learn` ends each round by reweighting down to this gradient

    def __post_init__(self) -> None:
        least = min(self.chain_count(1) - 1, self.steps, self.sweeps, self.rounds)
        require(least >= 1, "mc needs two or more chains, and one or more steps, sweeps and rounds")

    def chain_count(self, size: int) -> int:
        """4,096; but more for few spins, where they cost little, and for many, which need them."""
        usual = min(max(4096, 2**17 // size, 16 * size), 16384)
        return usual if self.chains is None else self.chains


DEFAULT_SETTINGS = MonteCarloSettings()
PAPER_SETTINGS = MonteCarloSettings(chains=10_000, gradient=1e-6)


class Fit(NamedTuple):
    theta: Array  # w and h in one matrix: see parameters.py
    chains: Array
    settled: bool = False


def maximise_likelihood(
    data: Samples,
    start: Fit,
    ridge: float,
    settings: MonteCarloSettings,
    rng: np.random.Generator,
    sampler: Sampler = run_chains,
    progress: Progress = silent,
) -> Fit:
    """The paper's loop: sample the model, compare the moments, and take a Newton step."""
    theta, chains, average = start.theta, start.chains, start.theta
    mean, needed, quiet = data.moments.mean, min(QUIET_STEPS, settings.steps // 2 + 1), 0
    for done in range(1, settings.steps + 1):
        model = model_of(theta, mean)
        hessian_rows = centred(rows_for_the_hessian(data, chains, rng), mean)

        chains = sampler(model, chains, settings.sweeps, rng)
        found, target = sum_moments(chains), target_moments(data.moments, model, ridge)
        gradient = centred_moments(found, mean) - centred_moments(target, mean)

        step = newton_step(gradient, hessian_rows, mean, ridge)
        rate = min(1.25 * (1 - quiet / needed), 1) ** 2
        others = centred(data.draw(HESSIAN_ROWS, rng), mean)
        theta = theta - step * step_length(step, gradient, centred(chains, mean), others, rate)

        quiet += mismatch(found, target) < NOISE
        # A running mean of θ, which begins after the first third of the quiet steps.
        average = average + (theta - average) / max(quiet - needed // 3, 1)
        progress(done, min(done + needed - quiet, settings.steps), "Newton steps")
        if quiet == needed:
            break
    return Fit(average, chains, settled=quiet == needed)


def target_moments(data: Moments, model: IsingModel, ridge: float) -> Moments:
    """Those of the data. The penalty (ridge / 2) Σ_{i<j} w_ij² takes ridge · w from the pairs."""
    return Moments(1, data.mean, data.pairs - ridge * model.w)


def rows_for_the_hessian(data: Samples, chains: Array, rng: np.random.Generator) -> Array:
    """Open choice: half are data, and half are the chains as they were before this step.

    The very chains that give the gradient would bias the fit, and the data alone do not show
    where the model has gone astray.
    """
    halves = [data.draw(HESSIAN_ROWS, rng), draw_rows(chains, HESSIAN_ROWS, rng)]
    return array_module(chains).concatenate(halves)


def monte_carlo(
    spins: Any, ridge: float = 0, settings: MonteCarloSettings = DEFAULT_SETTINGS, seed: int = 0
) -> IsingModel:
    """The paper's method by itself, from the model without couplings and chains at the data.

    `learn(spins, "mc")` runs the same loop from a better start, with the fast sampler, and then
    checks the model with fresh chains.
    """
    require(settings.gradient is None, 'for a threshold on the gradient, use learn(spins, "mc")')
    data, rng = samples_to_fit(spins), random_stream(seed)
    mean = data.moments.mean
    fit = Fit(independent(mean), data.draw(settings.chain_count(len(mean)), rng))
    for _ in range(settings.rounds):
        fit = maximise_likelihood(data, fit, ridge, settings, rng)
        if fit.settled:
            return model_of(fit.theta, mean)
    raise NotConvergedError('the gradient is still above its noise: use learn(spins, "mc")')
