"""EscherNet: a list of layers, the names of its classes, and what can be done with them."""

import os
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from escher101.groups import GROUPS
from escher101.network import backpropagation
from escher101.network.architectures import ARCHITECTURES
from escher101.network.backpropagation import named
from escher101.network.batch_norm import BatchNorm, in_training, pooled_statistics
from escher101.network.checks import check_arrays, checked_labels, checked_views, require_known
from escher101.network.fast import batches
from escher101.network.fast.twins import fast_twins
from escher101.network.initialisation import glorot, he, initialise
from escher101.network.layers import Arrays, Layer
from escher101.network.tracing import Trace, images_first
from escher101.network.tying import untie
from escher_ising.backend import Array, array_module, device_module, to_host
from escher_ising.errors import require
from escher_ising.files import PathLike, exists, load_arrays, save_arrays
from escher_ising.seeds import random_stream

KIND, VERSION = "escher101 network", 1
SHIPPED = {
    name: Path(__file__).parent / "trained" / f"{name}.npz"
    for name in ("eschernet101", "eschernet102")
}


class EscherNet:
    """The paper's network (§3), or one of our two others, with random weights.

    architecture  "paper", "tied" or "products": see `architectures`
    seed          of the weights; None leaves them zero, to be filled in
    fast          False runs the code as it is written, with nothing from `fast/`

    >>> sum(array.size for array in EscherNet(seed=None).parameters.values())
    24004337
    """

    def __init__(
        self,
        seed: int | Sequence[int] | None = 0,
        *,
        architecture: str = "paper",
        classes: Sequence[str] = GROUPS,
        fast: bool = True,
        dtype: Any = np.float32,
        device: str = "cpu",
    ) -> None:
        is_name = isinstance(seed, str | os.PathLike)
        require(not is_name, f"EscherNet takes a seed: write {_how_to_get(seed)}")
        require_known(architecture, ARCHITECTURES, "architecture")
        require(len(set(classes)) == len(classes) > 1, "a network needs 2 distinct classes or more")
        self.architecture, self.classes = architecture, tuple(classes)
        self.fast, self.dtype, self.device = fast, np.dtype(dtype), device
        layers = ARCHITECTURES[architecture](len(classes))
        if seed is not None:
            initialise(layers, glorot if architecture == "paper" else he, random_stream(seed))
        self.layers = [layer.moved(device_module(device), self.dtype) for layer in layers]

    @property
    def parameters(self) -> Arrays:
        """What training changes: {"conv1.weight": array, ...}. These are the live arrays."""
        return {k: v for layer in self.layers for k, v in named(layer, layer.parameters).items()}

    @property
    def arrays(self) -> Arrays:
        """The parameters, and the statistics of batch norm."""
        statistics = (named(layer, layer.statistics) for layer in self.layers)
        return self.parameters | {k: v for own in statistics for k, v in own.items()}

    def logits(self, views: Array) -> Array:
        """Views (B, H, W) to (B, classes). Brightness and contrast make no difference."""
        return self._output(views, self.layers)

    def activations(self, views: Array, layer: str) -> Array:
        """The output of the layer of this name: (B, H, W, C) or (B, features)."""
        return self._output(views, self._up_to(layer))

    def trace(self, views: Array, layer: str | None = None) -> Trace:
        """Every activation up to this layer, with a way to their gradients. For a few views."""
        layers, views = self._prepared(views, self._up_to(layer) if layer else self.layers)
        return Trace(fast_twins(layers) if self.fast else layers, views)

    def loss_and_gradients(
        self, views: Array, labels: Array, *, training: bool = False
    ) -> tuple[float, Arrays]:
        """The mean cross-entropy of the `logits`, and its gradient under each parameter's name.

        In `training`, a batch norm takes the statistics of these views in place of its stored ones.
        """
        layers, views = self._prepared(views, in_training(self.layers) if training else self.layers)
        labels = checked_labels(labels, views, len(self.classes))
        if self.fast:
            return batches.loss_and_gradients(layers, views, labels)
        return backpropagation.loss_and_gradients(layers, views, labels)

    def calibrate(self, views: Iterable[Array]) -> None:
        """Set the statistics of batch norm from these batches of views.

        Running averages kept in training would lag behind the weights.
        """
        norms = [pair for pair in pairwise(self.layers) if isinstance(pair[1], BatchNorm)]
        views = list(views) if len(norms) > 1 else views  # each norm takes its own pass
        for before, norm in norms:
            inputs = (self.activations(batch, before.name) for batch in views)
            self.assign(named(norm, pooled_statistics(inputs)))

    def untied(self) -> "EscherNet":
        """A "tied" network in the paper's exact architecture, with the same logits."""
        require(self.architecture == "tied", f"a {self.architecture!r} network is not tied")
        net = EscherNet(
            None, classes=self.classes, fast=self.fast, dtype=self.dtype, device=self.device
        )
        net.assign(untie(self.layers))
        return net

    def assign(self, arrays: Arrays) -> None:
        """Copy values into the live arrays of the same names."""
        live = self.arrays
        for name, array in arrays.items():
            live[name][...] = array_module(live[name]).asarray(to_host(array))

    def save(self, path: PathLike) -> None:
        about = {"architecture": self.architecture, "classes": self.classes}
        save_arrays(path, KIND, VERSION, about | self.arrays)

    @classmethod
    def load(cls, path: PathLike, device: str = "cpu") -> "EscherNet":
        """A network from `save` or from `escher101 train`."""
        arrays = load_arrays(path, KIND, VERSION)
        architecture = str(arrays.pop("architecture", ""))
        classes = [str(name) for name in np.ravel(arrays.pop("classes", []))]
        usable = architecture in ARCHITECTURES and len(set(classes)) == len(classes) > 1
        require(usable, f"{path}: damaged: it names no known architecture, or no classes")
        net = cls(None, architecture=architecture, classes=classes, device=device)
        check_arrays(arrays, net.arrays, path)
        net.assign(arrays)
        return net

    @classmethod
    def stored(cls, name: str, device: str = "cpu") -> "EscherNet":
        """A shipped network or a weights file, in the architecture that it was trained in."""
        known = name in SHIPPED or exists(name)
        require(
            known, f"{name}: there is no such file, and the networks are {' and '.join(SHIPPED)}"
        )
        return cls.load(SHIPPED.get(name, name), device)

    @classmethod
    def pretrained(cls, name: str, device: str = "cpu") -> "EscherNet":
        """The shipped eschernet101, in the paper's exact architecture, or eschernet102."""
        require_known(name, SHIPPED, "trained network")
        net = cls.stored(name, device)
        return net.untied() if net.architecture == "tied" else net

    def _output(self, views: Array, layers: Sequence[Layer]) -> Array:
        evaluate = batches.evaluate if self.fast else backpropagation.evaluate
        return images_first(evaluate(*self._prepared(views, layers)))

    def _up_to(self, name: str) -> list[Layer]:
        names = [layer.name for layer in self.layers]
        require_known(name, names, "layer")
        return self.layers[: names.index(name) + 1]

    def _prepared(self, views: Array, layers: Sequence[Layer]) -> tuple[list[Layer], Array]:
        """The layers and the views in one place, which is a GPU if either is on one."""
        weight = self.layers[-1].parameters["weight"]
        xp = array_module(views, weight)
        views = checked_views(xp.asarray(views), self.layers).astype(self.dtype, copy=False)
        return [layer.moved(xp, self.dtype) for layer in layers], views


def _how_to_get(name: object) -> str:
    if name in ARCHITECTURES:
        return f"EscherNet(architecture={name!r})"
    return f"EscherNet.{'pretrained' if name in SHIPPED else 'load'}({str(name)!r})"
