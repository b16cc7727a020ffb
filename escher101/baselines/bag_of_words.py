"""A bag of visual words (Csurka et al. 2004; §4.2): how often a picture shows each kind of blob."""

import math
from collections.abc import Sequence

from escher101.baselines.kmeans import kmeans, nearest_centres
from escher101.baselines.points import as_rows
from escher_ising.backend import Array, array_module, device_module
from escher_ising.errors import require
from escher_ising.progress import Progress, silent
from escher_ising.seeds import Seed, random_stream

WORDS = 500
SAMPLES_PER_WORD = 100  # open choice: k-means sees about this many, alike from every picture


def learn_vocabulary(
    descriptors: Sequence[Array],
    words: int = WORDS,
    seed: Seed = 0,
    progress: Progress = silent,
    device: str | None = None,
) -> Array:
    """From each picture's descriptors (K, D) to the words (words, D): their k-means centres.

    Descriptors from the host can have their centres found on another `device`.
    """
    xp, rng = array_module(descriptors[0]), random_stream(seed, 1)
    share = math.ceil(words * SAMPLES_PER_WORD / len(descriptors))
    sample = xp.concatenate([own[rng.permutation(len(own))[:share]] for own in descriptors])
    require(len(sample) >= words, f"{len(sample):,} keypoints are too few for {words:,} words")
    sample = device_module(device).asarray(sample) if device else sample
    return kmeans(sample, words, seed, progress=progress)


def bag_of(descriptors: Array, vocabulary: Array) -> Array:
    """One picture's descriptors (K, D) to the square root of each word's share, (words,).

    Open choice: the root, which keeps a few frequent words from ruling the distance between bags.

    >>> import numpy as np
    >>> bag_of(np.array([[0.1], [0.2], [0.9], [0.3]]), np.array([[0.0], [1], [2]])) ** 2
    array([0.75, 0.25, 0.  ])
    """
    xp = array_module(vocabulary)
    if len(descriptors) == 0:
        return xp.zeros(len(vocabulary), vocabulary.dtype)
    counts = xp.bincount(nearest_centres(as_rows(descriptors), vocabulary), None, len(vocabulary))
    return xp.sqrt(counts / len(descriptors)).astype(vocabulary.dtype)
