"""Error bars by the bootstrap: learn again from groups of samples, drawn with replacement.

Patches of one picture are alike, and so are neighbouring bins of a recording. Resampling single
rows would make the errors too small, so whole pictures, or stretches of rows, are drawn.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from escher_ising.backend import Array, array_module, to_host
from escher_ising.errors import InputError, require
from escher_ising.progress import silent
from escher_ising.seeds import random_stream
from isingprior.learned import LearnedModel, zero_one_fields
from isingprior.learners.degeneracy import undecided
from isingprior.learners.methods import Learner
from isingprior.learners.samples import Samples, pool, samples_of

MOST_RESAMPLES = 10_000
MOST_GROUPS = 100
MOMENT_CELLS = 2**25  # the groups' moments take up to 256 MB


def check_resamples(resamples: int) -> None:
    require(resamples == 0 or resamples >= 2, "error bars need 2 or more resamples")
    require(resamples <= MOST_RESAMPLES, f"the limit is {MOST_RESAMPLES:,} resamples; 50 is usual")


def group_count(size: int) -> int:
    """Past this many, pictures share a group. None is ever split between two."""
    return max(min(MOST_GROUPS, MOMENT_CELLS // size**2), 4)


def split(data: Samples, labels: Array | None, learner: Learner) -> list[Samples]:
    """The groups of the rows with the same label; without labels, stretches of equal length.

    Counted rows have no order, so without labels their samples are dealt out at random.
    """
    xp, rows, most = array_module(data.rows), len(data.rows), group_count(data.rows.shape[1])
    if labels is None and data.counts is not None:
        shares = dealt(to_host(data.counts).astype(np.int64), most, random_stream(learner.seed, 2))
    else:
        labels = np.arange(rows) * most // rows if labels is None else to_host(labels)
        groups = np.unique(labels, return_inverse=True)[1] % most
        counts = True if data.counts is None else to_host(data.counts)
        shares = (counts * (groups == k) for k in range(groups.max() + 1))

    def group(share: Array) -> Samples:
        kept = np.flatnonzero(share)
        counts = None if data.counts is None else xp.asarray(share[kept], float)
        samples = samples_of(data.rows[xp.asarray(kept)], counts)
        return samples if learner.needs_spins else Samples(samples.moments)

    return [group(share) for share in shares if share.any()]


def dealt(counts: Array, hands: int, rng: np.random.Generator) -> Iterator[Array]:
    """The counts in so many parts, with each sample equally likely to be in any of them."""
    for left in range(hands, 0, -1):
        hand = rng.binomial(counts, 1 / left)
        counts = counts - hand
        yield hand


def standard_errors(
    model: LearnedModel, groups: Sequence[Samples], learner: Learner, draws: Array
) -> Array:
    """(N + 2, N): the scatter of w, h and the 0/1 fields, over fits to each row of drawn groups.

    A state that the data lack is lacking in every resample, which would make the least known
    parameters look the surest. Open choice: their error is at least 1, the width of the prior.
    """
    xp, resamples = array_module(model.w), len(draws)
    sums, squares = xp.zeros((2, model.size + 2, model.size))
    for done, drawn in enumerate(draws.tolist(), start=1):
        quiet = replace(learner, seed=learner.seed + done, progress=silent)
        again = quiet.fit(pool([groups[k] for k in drawn]), model.names)
        w, h = again.w - model.w, again.h - model.h
        change = xp.vstack([w, h, zero_one_fields(w, h)])
        sums += change
        squares += change**2
        learner.progress(done, resamples, "resamples")
    variance = xp.maximum(squares - sums**2 / resamples, 0) / (resamples - 1)
    variance *= len(groups) / (len(groups) - 1)  # few groups vary too little
    w, h = undecided(pool(groups))
    return xp.maximum(xp.sqrt(variance), xp.vstack([w, h, 2 * h]))


def with_errors(
    model: LearnedModel, groups: Sequence[Samples], learner: Learner, resamples: int
) -> LearnedModel:
    require(len(groups) >= 2, "error bars need two or more pictures, or groups of samples")
    draws = random_stream(learner.seed).integers(len(groups), size=(resamples, len(groups)))
    try:
        errors = standard_errors(model, groups, learner, draws)
    except InputError as error:
        raise InputError(f"no error bars: in a resample of the data, {error}") from error
    return replace(model, w_error=errors[:-2], h_error=errors[-2], zero_one_error=errors[-1])
