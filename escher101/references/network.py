"""Reference cases: small networks, with their logits, every gradient, and ten losses of SGD."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from escher101.network.architectures import batch_norm, convolution, dense
from escher101.network.backpropagation import named
from escher101.network.batch_norm import in_training
from escher101.network.convolution import Convolution
from escher101.network.fast import batches
from escher101.network.initialisation import glorot, he, initialise
from escher101.network.layers import (
    Arrays,
    Average,
    Flatten,
    Layer,
    MaxPool,
    Products,
    ReLU,
    Standardise,
)
from escher101.network.loss import softmax
from escher101.network.sgd import sgd_step
from escher101.network.tracing import Trace
from escher101.network.training.muon import muon_step
from escher_ising.backend import Array, array_module, to_host
from escher_ising.reference import Case

Build = Callable[[], list[Layer]]


def small_paper() -> list[Layer]:
    """The paper's layers with few channels, for views of 32 × 35."""
    return [
        Standardise("standardise"),
        convolution("conv1", 7, 1, 4),
        ReLU("relu1"),
        convolution("conv2", 7, 4, 4),
        MaxPool("pool3"),
        ReLU("relu2"),
        convolution("conv4", 3, 4, 6),
        ReLU("relu4"),
        convolution("conv5", 3, 6, 6),
        MaxPool("pool6"),
        ReLU("relu5"),
        Flatten("flatten"),
        dense("dense1", 3 * 3 * 6, 12),
        ReLU("relu7"),
        dense("dense2", 12, 17),
    ]


def small_products() -> list[Layer]:
    """The layers that the paper's network lacks."""
    return [
        Standardise("standardise"),
        convolution("conv1", 7, 1, 8, stride=2),
        Products("products"),
        convolution("conv2", 3, 4, 6),
        ReLU("relu2"),
        Average("average"),
        batch_norm("norm", 6),
        dense("dense1", 6, 17),
    ]


def parameters_of(layers: list[Layer]) -> Arrays:
    return {k: v for layer in layers for k, v in named(layer, layer.parameters).items()}


def inputs(build: Build, rng: np.random.Generator) -> dict[str, Any]:
    layers = build()
    initialise(layers, he, rng)
    parameters = {
        name: array + np.float32(0.05) * rng.standard_normal(array.shape, np.float32)
        for name, array in parameters_of(layers).items()  # so that no bias is zero
    }
    views = rng.integers(256, size=(8, 32, 35), dtype=np.uint8)
    return {"views": views, "labels": rng.integers(17, size=8), **parameters}


def compute(
    build: Build, optimiser: Callable[..., None], views: Array, labels: Array, **stored: Array
) -> Arrays:
    xp, views = array_module(views), views.astype(np.float32)
    moved = [layer.moved(xp, np.float32) for layer in build()]
    layers = in_training(moved)
    parameters = parameters_of(layers)
    velocities = {name: xp.zeros_like(array) for name, array in parameters.items()}
    for name, parameter in parameters.items():
        parameter[...] = stored[name]
    logits, losses = batches.evaluate(layers, views), []
    outputs = {"logits": logits, "probabilities": softmax(logits)}
    first_score = xp.broadcast_to(xp.arange(17) == 0, logits.shape)
    outputs["saliency"] = Trace(moved, views).gradients(first_score)["views"]
    for step in range(10):
        loss, gradients = batches.loss_and_gradients(layers, views, labels)
        if step == 0:
            outputs |= {f"gradient.{name}": gradient for name, gradient in gradients.items()}
        optimiser(parameters, velocities, gradients, rate=0.01)
        losses.append(loss)
    return outputs | {"losses": xp.asarray(losses)}


def _large_batch_inputs(rng: np.random.Generator) -> Arrays:
    """Enough views for two groups, and enough pixels for several chunks in each."""
    return {
        "views": rng.integers(256, size=(67, 36, 38), dtype=np.uint8),
        "labels": rng.integers(3, size=67),
        "weight": rng.standard_normal((3, 3, 1, 3)),
    }


def _large_batch(views: Array, labels: Array, weight: Array) -> dict[str, Any]:
    conv = Convolution("conv", {"weight": weight, "bias": 0 * weight[0, 0, 0]})
    layers, views = [Standardise(""), conv, ReLU(""), Average("")], views.astype(np.float64)
    loss, gradients = batches.loss_and_gradients(layers, views, labels)
    outputs = {"logits": batches.evaluate(layers, views), "loss": loss}
    return outputs | {"dweight": gradients["conv.weight"]}


def _initialised(normal: Array, uniform: Array) -> Arrays:
    ours, papers = convolution("conv", 3, 2, 5), convolution("conv", 3, 2, 5)
    stored: Any = SimpleNamespace(
        standard_normal=lambda dtype, out: np.copyto(out, to_host(normal)),
        random=lambda dtype, out: np.copyto(out, to_host(uniform)),
    )
    initialise([ours], he, stored)
    initialise([papers], glorot, stored)
    return ours.parameters | {"glorot": papers.parameters["weight"]}


TESTS = "tests/test_escher101/network/test_model.py"
REASON = "float32, through the fast convolution's transforms and ten steps"

CASES = [
    Case(
        name="escher101.network",
        about="a small EscherNet: logits, every gradient, and ten losses of SGD with momentum",
        source="EscherNet 101, §3",
        vouched_by=f"{TESTS}::test_every_gradient_agrees_with_finite_differences",
        tolerance=2e-4,
        reason=REASON,
        inputs=partial(inputs, small_paper),
        compute=partial(compute, small_paper, sgd_step),
        recipe="`network/layers.py::Standardise`, `sgd.py::sgd_step`. Standardise, conv1, ReLU, "
        "conv2, pool, ReLU, conv4, ReLU, conv5, pool, ReLU, flatten in the order (H, W, channel), "
        "dense1, ReLU, dense2. `logits`; their softmax, `probabilities`; `saliency`, the gradient "
        "of logit 0 by the views; `gradient.*` of the mean cross-entropy, for each parameter; "
        "`losses`, before each of ten steps on this batch, at rate 0.01 with Nesterov momentum "
        "0.9.",
    ),
    Case(
        name="escher101.network_products",
        about="a small network with products, averaging and batch norm, and orthogonalised steps",
        source="ours",
        vouched_by=f"{TESTS}::test_every_gradient_agrees_with_finite_differences",
        tolerance=2e-4,
        reason=REASON,
        inputs=partial(inputs, small_products),
        compute=partial(
            compute, small_products, partial(muon_step, decay=0.1, centred=["conv2.weight"])
        ),
        recipe="`layers.py::Products`, `batch_norm.py::BatchNorm`, `muon.py::muon_step`. "
        "Standardise, conv1 at stride 2, products, conv2, ReLU, average, norm (ε = 1e-5), dense1. "
        "`logits`, `probabilities`, `gradient.*` and `losses` as in the case `network`, with the "
        "batch's statistics; `saliency` with mean 0 and variance 1. The steps are orthogonalised, "
        "with decay 0.1 and conv2 centred.",
    ),
    Case(
        name="escher101.large_batch",
        about="the logits, the loss and a gradient of a batch that is worked through in parts",
        source="ours",
        vouched_by=f"{TESTS}::test_groups_and_chunks_change_nothing",
        tolerance=1e-10,
        reason="float64 sums in another order",
        inputs=_large_batch_inputs,
        compute=_large_batch,
        recipe="`fast/batches.py::loss_and_gradients`. In float64: standardise, a convolution by "
        "`weight` with no bias, ReLU, average. `logits`, the mean cross-entropy `loss`, and "
        "`dweight`.",
    ),
    Case(
        name="escher101.initialisation",
        about="He's and Glorot's initial weights for a convolution, from stored random numbers",
        source="EscherNet 101, §3, which leaves it open",
        vouched_by=f"{TESTS}::test_the_default_is_the_papers_network_with_glorots_weights",
        tolerance=1e-6,
        reason="one float32 product",
        inputs=lambda rng: {
            "normal": rng.standard_normal((3, 3, 2, 5), np.float32),
            "uniform": rng.random((3, 3, 2, 5), np.float32),
        },
        compute=_initialised,
        recipe="`initialisation.py::he`, `initialisation.py::glorot`. `weight` is `normal` · √(2 / "
        "18), `glorot` is (2 · `uniform` − 1) · √(6 / 63), and `bias` is zero.",
    ),
]
