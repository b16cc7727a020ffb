"""Data as the learners take them."""

import functools
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from escher_ising.backend import Array, array_module, to_host
from isingprior.moments import Moments, moments_to_fit, sum_moments
from isingprior.spins import as_spins, as_table


@dataclass(frozen=True, eq=False)
class Samples:
    moments: Moments
    spins: Array | None = None  # (B, N) int8, with 0 for a missing answer; or only moments
    counts: Array | None = None  # (B,) how often each row was seen; None is once

    @property
    def rows(self) -> Array:
        """The spins, for the learners that need them."""
        assert self.spins is not None
        return self.spins

    @functools.cached_property
    def missing(self) -> int:
        """How many answers are missing. Each one that is there adds s_i² = 1 to the products."""
        if self.spins is None:
            return 0
        return round(float((self.moments.count - self.moments.products.diagonal()).sum()))

    def of_spins(self, chosen: Array) -> "Samples":
        if len(chosen) == len(self.moments.sums):
            return self
        spins = None if self.spins is None else self.spins.take(chosen, axis=1)
        return Samples(self.moments.of_spins(chosen), spins, self.counts)

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        """So many rows at random, each as likely as its count makes it."""
        if self.counts is None:
            return draw_rows(self.rows, count, rng)
        drawn = rng.choice(len(self.rows), count, p=to_host(self.counts) / self.moments.count)
        return self.rows[array_module(self.rows).asarray(drawn)]


def draw_rows(spins: Array, count: int, rng: np.random.Generator) -> Array:
    """No row is drawn twice while there are enough of them."""
    drawn = rng.choice(len(spins), count, replace=count > len(spins))
    return spins[array_module(spins).asarray(drawn)]


def samples_of(spins: Array, counts: Array | None = None) -> Samples:
    return Samples(sum_moments(spins, counts), spins, counts)


def samples_to_fit(data: Any) -> Samples:
    """A table in any form that `learn` takes, for a learner that is called by its name."""
    if isinstance(data, Samples):
        return data
    table = as_table(data)
    return Samples(moments_to_fit(table), as_spins(table), table.counts)


def pool(parts: Sequence[Samples]) -> Samples:
    """The samples of all the parts together."""
    moments = functools.reduce(operator.add, (part.moments for part in parts))
    xp = array_module(moments.sums)
    spins = [part.spins for part in parts if part.spins is not None]
    counts = [part.counts for part in parts if part.counts is not None]
    return Samples(moments, *(xp.concatenate(x) if x else None for x in (spins, counts)))
