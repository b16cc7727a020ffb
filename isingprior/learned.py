"""What `learn` returns. Not in the paper."""

from dataclasses import dataclass

from escher_ising.backend import Array
from escher_ising.errors import Notice
from isingprior.model import IsingModel
from isingprior.spins.spelling import Spelling


def zero_one_fields(w: Array, h: Array) -> Array:
    """The fields for variables n = (s + 1) / 2 of 0 and 1, whose couplings are 4 w."""
    return 2 * h - 2 * w.sum(axis=1)


class DataWarning(Notice):
    """The data leave part of a model undecided, or its samples are not like them."""


@dataclass(frozen=True, eq=False)
class LearnedModel(IsingModel):
    """A model, with what is known of how it was learned and how far it can be trusted."""

    method: str | None = None
    samples: int | None = None
    names: tuple[str, ...] | None = None  # of the columns of a table; pixels have none
    spelling: Spelling | None = None  # what stood for −1 and +1 in each of them
    patch: int | None = None  # L, if the data are known to be patches of L × L pixels
    notes: tuple[str, ...] = ()  # what the data cannot decide, and what was done about it
    prior_width: float | None = None  # of the Gaussian prior on each coupling, if one was needed
    w_error: Array | None = None  # standard errors, if they were asked for
    h_error: Array | None = None
    zero_one_error: Array | None = None  # of the fields for variables of 0 and 1
    mismatch: float | None = None  # mc: of fresh chains with the data, in standard errors (rms)
    burn_in: int | None = None  # mc: the sweeps that those chains were given

    # To judge the model by. Its file holds the statistics, and the examples only on request.
    examples: Array | None = None  # (B, N) some or all of the data
    data_means: Array | None = None  # (N,) ⟨s_i⟩
    data_pairs: Array | None = None  # (N, N) ⟨s_i s_j⟩
    data_together: Array | None = None  # with missing answers: (N, N) samples with both spins
    data_means_together: Array | None = None  # (N, N) ⟨s_i⟩ over the samples that have spin j
    data_triplets: Array | None = None  # from a file, as in `analysis.statistics.Statistics`
    data_up_counts: Array | None = None
