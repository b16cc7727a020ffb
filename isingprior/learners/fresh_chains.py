"""The test of a fit: do chains that have never seen the data come to have its moments?"""

from dataclasses import dataclass

import numpy as np

from escher_ising.backend import Array
from escher_ising.progress import Progress, silent
from escher_ising.threads import chunks
from isingprior.model import IsingModel
from isingprior.moments import Moments, mismatch, sum_moments
from isingprior.sampling import SWEEPS_AT_ONCE, advance, random_spins

CHAINS = 8192
ACCEPTED = 2.0  # standard errors, rms
FIRST_SWEEPS = 500


@dataclass(frozen=True, eq=False)
class Trial:
    mismatch: float
    sweeps: int
    chains: Array
    passed: bool


def try_fresh_chains(
    model: IsingModel,
    target: Moments,
    most_sweeps: int,
    rng: np.random.Generator,
    progress: Progress = silent,
) -> Trial:
    """Run chains from random spins, and look at them each time that their age has doubled.

    No fixed burn-in serves every model. To pass, the chains must match at two looks in a row, so
    that it is not done on the way to somewhere else. They fail once they have stopped moving.
    """
    chains, age, last = random_spins(model, CHAINS, rng), 0, np.inf
    found = sum_moments(chains)
    while True:
        for part in chunks(max(age, FIRST_SWEEPS), SWEEPS_AT_ONCE):
            progress(age, most_sweeps, "sweeps of fresh chains")
            chains = advance(model, chains, part.stop - part.start, rng)
            age += part.stop - part.start
        before, found = found, sum_moments(chains)
        now = mismatch(found, target)
        passed = max(last, now) <= ACCEPTED
        settled = now > ACCEPTED + 1 and mismatch(found, before) < now / 3
        if passed or settled or age >= most_sweeps:
            return Trial(now, age, chains, passed)
        last = now
