"""Random numbers. They are drawn on the host, so that a seed means the same on every device."""

from collections.abc import Sequence

import numpy as np

from escher_ising.errors import InputError

type Seed = int | Sequence[int]


def random_stream(seed: Seed, *key: int) -> np.random.Generator:
    """The generator of a seed. Each key gives another, independent of the rest."""
    try:
        return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
    except (TypeError, ValueError) as error:
        raise InputError(f"a seed is a whole number of 0 or more, not {seed!r}") from error
