"""How good is a model? The log-likelihood of rows, log p(s) = −E(s) − log Z. Not in the paper."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from escher_ising.backend import Array, array_module, to_host
from escher_ising.errors import require
from escher_ising.progress import Progress, silent
from escher_ising.seeds import random_stream
from escher_ising.threads import one_blas_thread
from isingprior import enumeration
from isingprior.model import IsingModel
from isingprior.optimisation import NotConvergedError
from isingprior.scoring.annealing import MOST_TEMPERATURES, log_partition
from isingprior.scoring.marginals import log_weights_of_rows
from isingprior.scoring.rows import Rows, rows_for
from isingprior.scoring.thermodynamics import Thermodynamics, by_enumeration, by_sampling
from isingprior.spins import row_chunks

GOAL = 0.016  # nats: the standard error of log Z up to 100 spins, and for each 100 beyond


@dataclass(frozen=True, eq=False, kw_only=True)
class Score(Thermodynamics):
    """In nats a row. The errors are standard errors, and include that of log Z."""

    rows: int
    missing: int  # answers, which were summed over
    log_likelihood: float
    error: float
    independent: float  # the log-likelihood of independent spins
    independent_error: float
    gain: float  # over them
    gain_error: float


@one_blas_thread()
def score(
    model: IsingModel,
    spins: Any,
    *,
    counts: Any = None,
    groups: Any = None,
    means: Any = None,
    temperatures: int = MOST_TEMPERATURES,
    seed: int = 0,
    progress: Progress = silent,
) -> Score:
    """The mean log-likelihood of any data that `learn` takes, beside that of independent spins.

    Up to 22 spins log Z is exact. Beyond, it is annealed; if it does not settle, NotConvergedError.

    counts:        how often each row was seen
    groups:        a label for each row, such as its picture; for the error, a group counts as one
    means:         of the independent spins, such as the training data's; by default the rows' own
    temperatures:  the most to anneal through

    >>> pair = IsingModel(w=[[0, math.log(2)], [math.log(2), 0]], h=[0, 0])
    >>> judged = score(pair, [[1, 1], [0, 0]])
    >>> round(math.exp(judged.log_likelihood), 3), round(math.exp(judged.independent), 3)
    (0.4, 0.25)
    """
    require(isinstance(model, IsingModel), "write score(model, spins), with a model from learn")
    require(temperatures >= 1, "annealing needs one or more temperatures")
    rows, rng = rows_for(model, spins, counts, groups), random_stream(seed)
    xp, goal = array_module(rows.spins), GOAL * max(model.size / 100, 1)
    model = IsingModel(xp.asarray(model.w), xp.asarray(model.h))
    independent = independent_log_likelihoods(rows, means)
    if model.size <= enumeration.MOST_SPINS:
        found = by_enumeration(model)
    else:
        annealed = log_partition(model, rows.spins, goal, rng, int(temperatures), progress)
        found = by_sampling(model, annealed, goal, rng, progress)

    log_weights, variances = log_weights_of_rows(model, rows.spins, found.magnetisations, rng)
    bias = rows.mean(variances) / 2  # of the logarithm of a noisy sum
    if bias > goal:
        raise NotConvergedError(
            "the sums over the missing answers have not settled, so there is no score:"
            " leave out the rows that lack the most"
        )
    log_p, numerical = log_weights - found.log_z, math.hypot(found.log_z_error, bias)
    return Score(
        **vars(found),
        rows=int(rows.counts.sum()),
        missing=int(rows.counts @ to_host((rows.spins == 0).sum(axis=1))),
        log_likelihood=rows.mean(log_p),
        error=math.hypot(rows.error(log_p), numerical),
        independent=rows.mean(independent),
        independent_error=rows.error(independent),
        gain=rows.mean(log_p - independent),
        gain_error=math.hypot(rows.error(log_p - independent), numerical),
    )


def independent_log_likelihoods(rows: Rows, means: Any = None) -> Array:
    """Σ_i log (1 + m_i s_i) / 2 over the known spins of each row, on the host.

    Open choice: a spin that never changes is taken to change in half a row.
    """
    xp, size = array_module(rows.spins), rows.spins.shape[1]
    m = rows.spin_means() if means is None else to_host(means)
    require(m.shape == (size,) and (abs(m) <= 1).all(), f"means must be {size} values from −1 to 1")
    nearly_one = 1 - 1 / max(rows.counts.sum(), 2)
    m = np.where(abs(m) == 1, m * nearly_one, m)
    up, down = xp.asarray(np.log([(1 + m) / 2, (1 - m) / 2]))
    parts = (rows.spins[chunk] for chunk in row_chunks(rows.spins))
    return np.concatenate([to_host((s > 0) @ up + (s < 0) @ down) for s in parts])
