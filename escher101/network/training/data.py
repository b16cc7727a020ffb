"""What a network is trained on. A batch depends on the seed and the step alone.

So a run that is resumed sees just what it would have seen, and has no random state to store.
"""

from functools import cached_property
from typing import Any, Protocol

import numpy as np

from escher101.groups import GROUPS
from escher101.network.training.flaws import flawed
from escher101.network.training.mixtures import Mixture
from escher101.network.training.recipes import Phase, Recipe
from escher101.patterns.augmentation import augment, transformations, transformed_views
from escher101.patterns.collection import Patterns
from escher101.stimuli.sets import even_size, generate
from escher_ising.backend import Array, per_device, to_host

# Streams of random numbers: a seed is (the run's seed, one of these, ...).
PATTERNS, ORDER, VIEWS, TEST_PATTERNS, TEST_VIEWS = range(101, 106)
KEPT_ON_CPU, KEPT_ON_GPU = 2000, 50_000  # patterns of each group: 80 MB, and 2 GB


class Data(Protocol):
    classes: tuple[str, ...]

    def batch(self, step: int, phase: Phase) -> tuple[Array, Array]:
        """Views and labels to train on, augmented afresh."""

    def held_out(self) -> tuple[Array, Array]:
        """Views and labels to test on, the same every time."""


class GeneratedData:
    """Generated patterns, in an endless stream: one pass over the set after another.

    A set that is too large to keep is made again, a shard at a time, as it is needed.
    """

    classes: tuple[str, ...] = GROUPS

    def __init__(self, recipe: Recipe, seed: int = 0, device: str = "cpu") -> None:
        self.recipe, self.seed, self.device = recipe, seed, device
        self.count = recipe.patterns or 10**12  # of each group, in the set and in a shard
        self.shard_count = even_size(self.count)
        self._kept: dict[tuple[int, str], Patterns] = {}  # shards

    def batch(self, step: int, phase: Phase) -> tuple[Array, Array]:
        patterns = self._stream(step * self.recipe.batch, self.recipe.batch, phase.patterns)
        kinds = [
            transformations(part.stop - part.start, (self.seed, VIEWS, step), **options)
            for _, part, options in phase.views.parts(len(patterns))
        ]
        shifts, turns, cycles, mirrored = map(np.concatenate, zip(*kinds, strict=True))
        views = transformed_views(patterns, shifts, turns, cycles, mirrored, phase.size)
        return views, patterns.labels

    def held_out(self) -> tuple[Array, Array]:
        patterns, seed = self._test_patterns, (self.seed, TEST_VIEWS)
        return augment(patterns, seed, **self.recipe.test_views), patterns.labels

    @cached_property
    def _test_patterns(self) -> Patterns:
        return self._generated(self.recipe.held_out, (TEST_PATTERNS,), self.recipe.test_patterns)

    def _stream(self, start: int, count: int, mixture: Mixture) -> Patterns:
        parts = []
        while count:
            epoch, offset = divmod(start, self.count * len(GROUPS))
            index, first = divmod(offset, self.shard_count * len(GROUPS))
            shard = self._shard(index, mixture)
            order = self._order(len(shard), np.random.default_rng((self.seed, ORDER, epoch, index)))
            parts.append(shard[order[first : first + count]])
            start, count = start + len(parts[-1]), count - len(parts[-1])
        return Patterns.join(parts)

    def _order(self, count: int, rng: np.random.Generator) -> Array:
        if not self.recipe.balanced:
            return rng.permutation(count)
        by_group = np.arange(count).reshape(len(GROUPS), -1)
        return rng.permuted(by_group, axis=1).T.ravel()

    def _shard(self, index: int, mixture: Mixture) -> Patterns:
        if (key := (index, repr(mixture))) not in self._kept:
            count = min(self.shard_count, self.count - index * self.shard_count)
            kinds = [
                self._generated(part.stop - part.start, (PATTERNS, index, kind), options)
                for kind, part, options in mixture.parts(count)
            ]
            if self.count > per_device(kinds[0].cells, cpu=KEPT_ON_CPU, gpu=KEPT_ON_GPU):
                self._kept.clear()
            shard = Patterns.join(kinds)
            if self.recipe.balanced:  # one group after another, as `_order` takes them
                shard = shard[np.argsort(to_host(shard.labels), kind="stable")]
            self._kept[key] = shard
        return self._kept[key]

    def _generated(self, count: int, stream: tuple[int, ...], options: dict[str, Any]) -> Patterns:
        seed, options = (self.seed, *stream), options.copy()
        flaws = options.pop("flaws", False)
        patterns = generate("all", count, seed, device=self.device, **options)
        return flawed(patterns, seed) if flaws else patterns
