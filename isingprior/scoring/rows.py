"""The rows that a model is scored on, and the standard error of a mean over them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from escher_ising.backend import Array, array_module, to_host
from escher_ising.errors import notice, require
from isingprior.model import IsingModel
from isingprior.spins import aligned, row_chunks
from isingprior.spins.row_values import checked_counts, checked_groups

STRETCHES = 100


@dataclass(frozen=True, eq=False)
class Rows:
    spins: Array  # (B, N) int8, with 0 for a missing answer
    counts: Array  # (B,) on the host
    groups: Array | None  # (B,) 0, 1, ...: rows that may be alike. On the host

    def mean(self, values: Array) -> float:
        return float(self.counts @ values / self.counts.sum())

    def error(self, values: Array) -> float:
        """From the scatter of the rows or, where it gives more, from that of their groups."""
        deviations, total = values - self.mean(values), self.counts.sum()
        variance = self.mean(deviations**2) / (total - 1) if total > 1 else math.inf
        if self.groups is not None and self.groups.any():
            sums = np.bincount(self.groups, self.counts * deviations)
            variance = max(variance, sums @ sums / total**2 * len(sums) / (len(sums) - 1))
        return math.sqrt(variance)

    def spin_means(self) -> Array:
        """Each spin's mean over the rows that have it, on the host."""
        xp = array_module(self.spins)
        counts, (sums, known) = xp.asarray(self.counts), xp.zeros((2, self.spins.shape[1]))
        for chunk in row_chunks(self.spins):
            sums += counts[chunk] @ self.spins[chunk]
            known += counts[chunk] @ abs(self.spins[chunk])
        return to_host(sums / xp.maximum(known, 1))


def rows_for(model: IsingModel, data: Any, counts: Any, groups: Any) -> Rows:
    """The data as the model's spins, on a GPU if either is there.

    Neighbouring rows of a recording are alike, so without groups they are taken in stretches.
    Rows with counts are in no order. A row with no answer has the probability 1, and is left out.
    """
    table = aligned(data, model)
    spins = array_module(table.spins, model.w).asarray(table.spins)
    counts = checked_counts(table.counts if counts is None else counts, len(spins))
    xp, groups = array_module(spins), checked_groups(groups, len(spins))
    weights = np.ones(len(spins)) if counts is None else counts
    if spins.dtype.kind == "f":
        spins = xp.where(xp.isnan(spins), 0, spins).astype(np.int8)
        kept = np.flatnonzero(to_host(spins.any(axis=1)))
        require(weights[kept].any(), "no row holds an answer: nothing to score")
        if blank := int(weights.sum() - weights[kept].sum()):
            notice(f"left out of the score, as holding no answer: {blank:,} of the rows")
        spins, weights = spins[xp.asarray(kept)], weights[kept]
        groups = None if groups is None else groups[kept]
    if groups is not None:
        groups = np.unique(groups, return_inverse=True)[1]
    elif counts is None:
        groups = np.arange(len(spins)) * min(STRETCHES, len(spins)) // len(spins)
    return Rows(spins, weights, groups)
