"""What the data cannot decide: the cases in which the best w or h would be infinite."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from escher_ising.backend import Array, array_module, to_host
from isingprior.learned import LearnedModel
from isingprior.learners.samples import Samples
from isingprior.model import IsingModel, off_diagonal
from isingprior.moments import Moments
from isingprior.spins import row_chunks

LARGE = 3.0  # a coupling that multiplies the odds of agreeing by 400
FEW_SAMPLES = 10  # for each spin; with fewer, a spin can often be predicted perfectly by chance
MOST_LISTED = 6


def listing(items: Sequence[str], count: int | None = None) -> str:
    more = (len(items) if count is None else count) - MOST_LISTED
    return ", ".join(items[:MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def name_spins(chosen: Array, names: Sequence[str]) -> str:
    return listing([names[i] for i in np.flatnonzero(to_host(chosen)).tolist()])


def name_pairs(chosen: Array, names: Sequence[str]) -> str:
    """Of a symmetric matrix of booleans; empty if it chooses none."""
    pairs = np.argwhere(np.triu(to_host(chosen), 1))
    listed = pairs[:MOST_LISTED].tolist()
    return listing([f"({names[i]}, {names[j]})" for i, j in listed], len(pairs))


def constant_spins(moments: Moments) -> Array:
    """Those whose answers, which Σ s_i² counts, are all the same."""
    return abs(moments.sums) == moments.products.diagonal()


def with_constant_spins(
    model: LearnedModel, moments: Moments, names: Sequence[str]
) -> LearnedModel:
    """They get no couplings, and the field that half a sample of the other sign would give."""
    xp, constant = array_module(model.w), constant_spins(moments)
    free, answers = xp.flatnonzero(~constant), moments.products.diagonal().clip(1, None)
    w, h = 0 * moments.products, xp.sign(moments.sums) * (xp.log(answers) + math.log(2)) / 2
    w[free[:, None], free], h[free] = model.w, model.h
    listed = name_spins(constant, names)
    note = f"the spins {listed} never change: the data say nothing of their couplings, left at 0"
    return replace(model, w=w, h=h, notes=(note, *model.notes))


def never_seen(data: Samples, a: int, b: int) -> Array:
    """The pairs that never have s_i = a and s_j = b, which Σ (1 + a s_i)(1 + b s_j) / 4 counts."""
    if data.missing:
        parts = (data.rows[rows] for rows in row_chunks(data.rows))
        seen: Any = sum((x == a).T.astype(np.float32) @ (x == b).astype(np.float32) for x in parts)
        return seen == 0
    moments, sums = data.moments, data.moments.sums
    return moments.count + a * sums[:, None] + b * sums + a * b * moments.products == 0


def undecided(data: Samples) -> tuple[Array, Array]:
    """The couplings and the fields that the data bound on one side only, or on neither."""
    lacking = never_seen(data, 1, 1) | never_seen(data, -1, -1) | never_seen(data, 1, -1)
    couplings, constant = off_diagonal(lacking | lacking.T), constant_spins(data.moments)
    return couplings, constant | (couplings & ~constant).any(axis=1)


def unbounded_pairs(data: Samples, names: Sequence[str]) -> list[str]:
    """A statement for each kind of pair that lacks one of its four states, or all of them."""
    on, off, implied = never_seen(data, 1, 1), never_seen(data, -1, -1), never_seen(data, 1, -1)
    apart, either = on & off & implied & implied.T, implied | implied.T
    kinds = {
        "are never answered together, so the data give no": apart,
        "are never on together, so the data give only an upper": on & ~apart,
        "are never off together, so the data give only an upper": off & ~apart,
        "have a spin that is never on alone, so the data give only a lower": either & ~apart,
    }
    found = {kind: name_pairs(chosen, names) for kind, chosen in kinds.items()}
    return [f"the pairs {pairs} {kind} bound on w" for kind, pairs in found.items() if pairs]


def dependence(data: Samples, names: Sequence[str]) -> str | None:
    """Why the covariance has no inverse, if it has none."""
    moments = data.moments
    xp, covariance = array_module(moments.sums), moments.covariance
    if moments.count <= len(names):
        return f"{moments.count:g} samples are too few for {len(names)} spins ({listing(names)})"
    if twins := name_pairs(abs(moments.products) == moments.count, names):
        return f"the spins of the pairs {twins} are always equal, or always opposite"
    variance = covariance.diagonal().copy()
    xp.fill_diagonal(covariance, variance * (1 + 1e-11))
    unexplained = 1 / (xp.linalg.inv(covariance).diagonal() * variance)  # by the other spins
    if spins := name_spins(unexplained < 1e-8, names):
        return f"the spins {spins} are linear functions of one another"
    return None


def large_couplings(model: IsingModel, names: Sequence[str]) -> list[str]:
    pairs, largest = name_pairs(abs(model.w) > LARGE, names), float(abs(model.w).max())
    note = f"the couplings of {pairs} are very large, up to {largest:.3g}: trust only their signs"
    return [note] if pairs else []
