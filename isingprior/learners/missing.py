"""Missing answers, by stochastic expectation maximisation. Not in the paper.

Draw the missing spins from the model, given the others in their row. Fit the model to the rows so
completed, and repeat. That is unbiased where whether an answer is missing depends only on answers
that are there. In `Samples`, a missing answer is a spin of 0.
"""

import math
from typing import Any

import numpy as np

from escher_ising.backend import Array, array_module, to_host
from escher_ising.progress import Progress, silent
from escher_ising.seeds import random_stream
from isingprior.learners.pseudolikelihood import pseudolikelihood
from isingprior.learners.samples import Samples, samples_of
from isingprior.model import IsingModel
from isingprior.moments import sum_moments
from isingprior.sampling import batches_of
from isingprior.sampling.blocks import run_in_blocks
from isingprior.sampling.thresholds import NEVER, random_thresholds
from isingprior.spins import signs

COPIES = 16  # of an incomplete sample, each completed in its own way
MOST_CELLS = 2**21  # a large table gets fewer copies
SWEEPS = 3  # between two fits
SWEEPS_FROM_SCRATCH = 10
LEFT = 0.02  # the share of the first fit's bias that may remain
MOST_ROUNDS = 30


def answered_together(data: Samples) -> Array:
    """(N, N): in how many samples both spins are there."""
    return sum_moments(abs(data.rows), data.counts).products


def observed_means(data: Samples) -> Array:
    """⟨s_i⟩ over the samples that have spin i."""
    return data.moments.sums / data.moments.products.diagonal().clip(1, None)


def observed_statistics(data: Samples) -> dict[str, Any]:
    """The fields of a `LearnedModel` that describe its data, each over the samples that have it."""
    xp, mean, size = array_module(data.moments.sums), observed_means(data), len(data.moments.sums)
    if not data.missing:
        found = {"data_means": data.moments.mean, "data_pairs": data.moments.pairs}
        return {name: array.astype(np.float32) for name, array in found.items()}
    sums = sum_moments(xp.hstack([data.rows, abs(data.rows)]), data.counts).products
    together = sums[size:, size:]
    pairs, means = (x / together.clip(1, None) for x in (sums[:size, :size], sums[:size, size:]))
    pairs = xp.where(together > 0, pairs, mean[:, None] * mean)
    found = {"data_means": mean, "data_pairs": pairs}
    return found | {"data_together": together, "data_means_together": means}


def first_completion(spins: Array, mean: Array, rng: np.random.Generator) -> Array:
    """Each missing spin drawn by itself, with this mean."""
    xp = array_module(spins)
    up = xp.asarray(rng.random(spins.shape, np.float32)) < (1 + mean) / 2
    return xp.where(spins == 0, signs(up), spins)


def redraw(
    model: IsingModel, spins: Array, missing: Array, sweeps: int, rng: np.random.Generator
) -> Array:
    """Metropolis sweeps in which only the spins that were missing may flip."""
    xp, parts = array_module(spins), []
    w, h = model.w.astype(np.float32), model.h.astype(np.float32)
    for rows in batches_of(spins):
        free = xp.pad(missing[rows].T, ((0, 1), (0, 0)))  # and no flip of all the spins at once
        batch = spins[rows].T.astype(np.float32, order="C")
        drawn = random_thresholds(batch, sweeps, int(rng.integers(2**63)))
        thresholds = (xp.where(free, threshold, np.float32(NEVER)) for threshold in drawn)
        parts.append(run_in_blocks(w, h, batch, thresholds).astype(np.int8).T)
    return xp.ascontiguousarray(xp.concatenate(parts))


def with_copies(data: Samples) -> tuple[Array, Array]:
    """The rows and their weights, with each incomplete row's count shared among its copies.

    Their number is a power of two, so that the weights add up without rounding.
    """
    xp, incomplete = array_module(data.rows), to_host((data.rows == 0).any(axis=1))
    counts = np.ones(len(incomplete)) if data.counts is None else to_host(data.counts)
    each = min(COPIES, MOST_CELLS / data.rows.shape[1] / counts[incomplete].sum())
    copies = 2 ** (incomplete * np.log2(each * counts).clip(0)).astype(int)
    source = np.repeat(np.arange(len(counts)), copies)
    return data.rows[xp.asarray(source)], xp.asarray(counts[source] / copies[source])


def completed_by(model: IsingModel, data: Samples, seed: int = 0) -> Samples:
    """The data, with their missing answers drawn from the model."""
    rng, (spins, weights) = random_stream(seed, 1), with_copies(data)
    start = first_completion(spins, observed_means(data), rng)
    return samples_of(redraw(model, start, spins == 0, SWEEPS_FROM_SCRATCH, rng), weights)


def round_count(data: Samples) -> int:
    """Each round leaves the share of the bias that is the share of the information missing."""
    known = float(answered_together(data).mean(axis=1).min()) / data.moments.count
    return min(math.ceil(math.log(LEFT) / math.log(max(1 - known, LEFT))), MOST_ROUNDS)


def fit_incomplete(
    data: Samples,
    ridge: float = 0,
    seed: int = 0,
    progress: Progress = silent,
    edges: Array | None = None,
) -> tuple[IsingModel, Samples]:
    """The pseudo-likelihood's model, and the last completion of the data.

    Once the bias is gone, as many rounds again are averaged, to lessen the noise of the draws.
    """
    if not data.missing:
        return pseudolikelihood(data, ridge, progress, edges), data
    rng, rounds, (spins, weights) = random_stream(seed), round_count(data), with_copies(data)
    missing, spins = spins == 0, first_completion(spins, observed_means(data), rng)
    model = pseudolikelihood(samples_of(spins, weights), ridge, edges=edges)
    w, h = 0 * model.w, 0 * model.h
    for done in range(2 * rounds):
        spins = redraw(model, spins, missing, SWEEPS, rng)
        completed = samples_of(spins, weights)
        model = pseudolikelihood(completed, ridge, edges=edges, start=model)
        if done >= rounds:
            w, h = w + model.w / rounds, h + model.h / rounds
        progress(done + 1, 2 * rounds, "completions of the missing answers")
    return IsingModel(w, h), completed
