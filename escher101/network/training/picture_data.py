"""Batches of views of the user's own pictures."""

import numpy as np

from escher101.network.architectures import VIEW_SIZE
from escher101.network.pictures import random_view
from escher101.network.training.data import ORDER, TEST_PATTERNS, TEST_VIEWS, VIEWS
from escher101.network.training.folders import Labelled
from escher101.network.training.recipes import Phase, Recipe
from escher_ising.backend import Array, device_module


class PictureData:
    """Views of labelled pictures. A fifth of each class is held out."""

    def __init__(
        self, labelled: Labelled, recipe: Recipe, seed: int = 0, device: str = "cpu"
    ) -> None:
        self.pictures, self.labels, self.classes, files = labelled
        self.recipe, self.seed, self.xp = recipe, seed, device_module(device)
        rng = np.random.default_rng((seed, TEST_PATTERNS))
        by_class = (np.flatnonzero(self.labels == k) for k in range(len(self.classes)))
        fifths = [_fifth(own, files[own], rng, recipe.held_out) for own in by_class]
        self.tested, withheld = (np.concatenate(parts) for parts in zip(*fifths, strict=True))
        self.trained = np.setdiff1d(np.arange(len(self.labels)), withheld)

    def batch(self, step: int, phase: Phase) -> tuple[Array, Array]:
        stream = step * self.recipe.batch + np.arange(self.recipe.batch)
        epochs, places = np.divmod(stream, len(self.trained))
        chosen = [self._order(e)[places[epochs == e]] for e in np.unique(epochs).tolist()]
        return self._views(np.concatenate(chosen), (self.seed, VIEWS, step), phase.size)

    def held_out(self) -> tuple[Array, Array]:
        return self._views(self.tested, (self.seed, TEST_VIEWS), VIEW_SIZE)

    def _order(self, epoch: int) -> Array:
        return np.random.default_rng((self.seed, ORDER, epoch)).permutation(self.trained)

    def _views(self, chosen: Array, seed: tuple[int, ...], size: int) -> tuple[Array, Array]:
        xp, draws = self.xp, np.random.default_rng(seed).random((len(chosen), 4))
        pictures = xp.asarray(self.pictures[chosen])
        views = [random_view(*both, size) for both in zip(pictures, draws, strict=True)]
        return xp.stack(views), xp.asarray(self.labels[chosen])


def _fifth(own: Array, files: Array, rng: np.random.Generator, most: int) -> tuple[Array, Array]:
    """Of one class's pictures: those to test on, and those that are kept from training.

    The pages of a stack are alike, so they stay on one side, unless the class has no other file.
    """
    files = files if len(set(files)) > 1 else own
    firsts = np.sort(np.unique(files, return_index=True)[1])
    chosen = rng.permutation(firsts)[::5][:most]
    withheld = own[np.isin(files, files[chosen])]
    pages = rng.permutation(np.setdiff1d(withheld, own[chosen]))
    return np.concatenate([own[chosen], pages])[:most], withheld
