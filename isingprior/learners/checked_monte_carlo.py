"""What `learn(spins, "mc")` adds to the paper's loop: a warm start, the fast sampler and a check.

A fit counts only when fresh chains confirm it. The first round is small, and each one that fails
is followed by one with twice the chains and sweeps.
"""

from dataclasses import replace

from escher_ising.backend import Array
from escher_ising.progress import Progress, silent
from escher_ising.seeds import random_stream
from isingprior.learned import LearnedModel
from isingprior.learners.fresh_chains import ACCEPTED, try_fresh_chains
from isingprior.learners.monte_carlo import (
    DEFAULT_SETTINGS,
    Fit,
    MonteCarloSettings,
    maximise_likelihood,
    target_moments,
)
from isingprior.learners.parameters import model_of, parameters_of
from isingprior.learners.reweighting import fit_reweighted, fixed_sample
from isingprior.learners.samples import Samples, draw_rows
from isingprior.learners.warm_start import warm_start
from isingprior.optimisation import NotConvergedError
from isingprior.sampling import advance

TRIAL_SWEEPS = 4000  # the most that fresh chains get, times the effort
FIRST_TRIAL_SWEEPS = 2000  # after the first round, more would take longer than a second round
MOST_CHAINS = 16384  # that doubling leads to


def checked_monte_carlo(
    data: Samples,
    ridge: float = 0,
    settings: MonteCarloSettings = DEFAULT_SETTINGS,
    seed: int = 0,
    progress: Progress = silent,
) -> LearnedModel:
    """Rounds of Newton steps, until fresh chains match the data."""
    rng, mean = random_stream(seed), data.moments.mean
    theta = parameters_of(warm_start(data, ridge, rng, progress), mean)
    count = settings.chain_count(len(mean))
    chains = data.draw(count, rng)
    for effort in (2**k for k in range(settings.rounds)):
        start = Fit(theta, draw_rows(chains, max(count, min(effort * count, MOST_CHAINS)), rng))
        longer = replace(settings, sweeps=effort * settings.sweeps)
        fit = maximise_likelihood(data, start, ridge, longer, rng, advance, progress)
        theta, chains = fit.theta, fit.chains
        if not fit.settled and effort < 2 ** (settings.rounds - 1):
            continue  # the check would only take time
        final: Array | None = theta
        if settings.gradient is not None:
            chains = draw_rows(chains, count, rng)
            chains = fixed_sample(model_of(theta, mean), chains, effort**2, longer.sweeps, rng)
            final = fit_reweighted(theta, chains, data.moments, ridge, settings.gradient)
        if final is None:
            cause = f"no weighting of {len(chains):,} samples has the moments of the data"
            continue
        model = model_of(final, mean)
        target = target_moments(data.moments, model, ridge)
        most_sweeps = FIRST_TRIAL_SWEEPS if effort == 1 else effort * TRIAL_SWEEPS
        trial = try_fresh_chains(model, target, most_sweeps, rng, progress)
        if trial.passed:
            return LearnedModel(model.w, model.h, mismatch=trial.mismatch, burn_in=trial.sweeps)
        chains = trial.chains  # they show what is wrong with the model
        cause = f"fresh chains are {trial.mismatch:.1f} standard errors from the data"
        cause += f", and must stay within {ACCEPTED:g}"
    raise NotConvergedError(
        f"mc has not converged: {cause}. Give it more rounds or a ridge penalty, or use plm"
    )
