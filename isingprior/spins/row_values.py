"""What may come with each row of a table: how often it was seen, and the label of its group."""

from typing import Any

import numpy as np

from escher_ising.backend import Array, to_host
from escher_ising.errors import require


def checked_counts(counts: Any, rows: int) -> Array | None:
    """As float64 on the host."""
    if counts is None:
        return None
    counts = to_host(counts)
    are_numbers = counts.shape == (rows,) and counts.dtype.kind in "buif"
    require(
        are_numbers and (np.isfinite(counts) & (counts == abs(np.rint(counts)))).all(),
        f"counts must hold a whole number of 0 or more for each of the {rows:,} rows",
    )
    require(counts.any(), "the counts are all 0: no row was seen")
    require(counts.sum(dtype=float) <= 1e15, "the counts add up to more than the limit of 10¹⁵")
    return counts.astype(np.float64)


def checked_groups(groups: Any, rows: int) -> Array | None:
    """On the host."""
    if groups is None:
        return None
    groups = to_host(groups)
    require(groups.shape == (rows,), "groups must hold one label for each row")
    return groups
