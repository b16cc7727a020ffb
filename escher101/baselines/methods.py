"""The paper's three baselines. Each turns views into features, and tunes an SVM on those."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from escher101.baselines.bag_of_words import WORDS, bag_of, learn_vocabulary
from escher101.baselines.descriptors import descriptors_of
from escher101.baselines.ecoc import Ecoc, classes_of
from escher101.baselines.fourier import KEPT, Selection, fourier_features, select_features
from escher101.baselines.points import require_finite
from escher101.baselines.tuning import tune_ecoc
from escher101.network.model import EscherNet
from escher_ising.backend import Array, array_module, device_of, to_host
from escher_ising.errors import require
from escher_ising.progress import Progress, silent
from escher_ising.seeds import Seed
from escher_ising.threads import chunks, threaded_map

BATCH = 256  # views whose features are held at once


@dataclass(frozen=True, eq=False)
class Baseline:
    features: Callable[[Array], Array]  # views (B, H, W) to (B, D)
    svm: Ecoc
    shape: tuple[int, ...]  # (H, W) of the views that it was trained on

    def predict(self, views: Array, progress: Progress = silent) -> Array:
        """Views (B, H, W) to labels (B,)."""
        xp, shape = array_module(self.svm.vectors), np.shape(views)
        fits = shape[1:] == self.shape and shape[0] > 0
        require(fits, f"the views have the shape {shape}, and training had {self.shape} each")
        labels = []
        for part in chunks(len(views), BATCH):
            labels.append(self.svm.predict(self.features(_checked(xp.asarray(views[part])))))
            progress(part.stop, len(views))
        return xp.concatenate(labels)


def train_bag_of_words(
    views: Array,
    labels: Array,
    seed: Seed = 0,
    words: int = WORDS,
    progress: Progress = silent,
) -> Baseline:
    """§4.2: keypoints → descriptors → words → bags.

    One view is too little work for a GPU, so the host describes each, and counts its words.
    """
    views, descriptors = _checked(views, labels), []
    for own in threaded_map(descriptors_of, to_host(views)):
        descriptors.append(own)
        progress(len(descriptors), len(views), "descriptors")
    vocabulary = to_host(learn_vocabulary(descriptors, words, seed, progress, device_of(views)))
    bags = np.stack(list(threaded_map(lambda own: bag_of(own, vocabulary), descriptors)))
    svm = tune_ecoc(array_module(views).asarray(bags), labels, seed, progress=progress)
    return Baseline(partial(_bags, vocabulary), svm, views.shape[1:])


def train_fourier(
    views: Array,
    labels: Array,
    seed: Seed = 0,
    kept: int = KEPT,
    progress: Progress = silent,
) -> Baseline:
    """§4.3: Fourier coefficients → the best of them."""
    views = _checked(views, labels)
    parts = threaded_map(lambda part: fourier_features(views[part]), chunks(len(views), BATCH))
    features = array_module(views).concatenate(list(parts))
    selection = select_features(features, labels, kept)
    svm = tune_ecoc(selection.of(features), labels, seed, progress=progress)
    return Baseline(partial(_coefficients, selection), svm, views.shape[1:])


def train_last_layer(
    net: EscherNet,
    views: Array,
    labels: Array,
    seed: Seed = 0,
    progress: Progress = silent,
) -> Baseline:
    """§4.4: a network's "last layer (before the softmax)", which we read as its logits."""
    views = _checked(views, labels)
    svm = tune_ecoc(net.logits(views), labels, seed, progress=progress)
    return Baseline(net.logits, svm, views.shape[1:])


def _bags(vocabulary: Array, views: Array) -> Array:
    bags = threaded_map(lambda view: bag_of(descriptors_of(view), vocabulary), to_host(views))
    return array_module(views).asarray(np.stack(list(bags)))


def _coefficients(selection: Selection, views: Array) -> Array:
    return selection.of(fourier_features(views))


def _checked(views: Array, labels: Array | None = None) -> Array:
    """The views as float32. Labels are checked too, before any work is spent."""
    xp = array_module(views)
    views = xp.asarray(views)
    fits = views.ndim == 3 and views.size > 0
    require(fits, f"views have the shape (count, height, width), not {views.shape}")
    require_finite(views, "views")
    if labels is not None:
        classes_of(labels, len(views))
    return views.astype(np.float32, copy=False)
