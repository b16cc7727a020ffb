"""Reference cases: the convolutions, pooling, untying, the rates, and a picture's views."""

from functools import partial
from typing import Any

import numpy as np

from escher101.network.batch_norm import BatchNorm, pooled_statistics
from escher101.network.convolution import Convolution
from escher101.network.fast.convolution import FastConvolution
from escher101.network.layers import Arrays, Dense, MaxPool
from escher101.network.pictures import SIDE, random_view
from escher101.network.training.rates import falling_rate, stepped_rate
from escher101.network.tying import untie
from escher_ising.backend import Array, to_host
from escher_ising.reference import Case

TESTS = "tests/test_escher101/network/"
MAPS = (21, 20, 2, 2)  # (H, W, B, C): more than one tile, and a part of the last


def _normal(rng: np.random.Generator, **shapes: tuple[int, ...]) -> Arrays:
    return {name: rng.standard_normal(shape, np.float32) for name, shape in shapes.items()}


def _filters(stride: int, rng: np.random.Generator) -> Arrays:
    inputs = _normal(rng, x=MAPS, bias=(3,))
    for size in (3, 5, 7):
        height, width = ((length - size) // stride + 1 for length in MAPS[:2])
        own = _normal(rng, weight=(size, size, 2, 3), dy=(height, width, 2, 3))
        inputs |= {f"{name}{size}": array for name, array in own.items()}
    return inputs


def _both_passes(kind: Any, x: Array, bias: Array, **inputs: Array) -> Arrays:
    outputs: Arrays = {}
    for size in (3, 5, 7):
        y, backward = kind("", {"weight": inputs[f"weight{size}"], "bias": bias}).forward(x)
        dx, gradients = backward(inputs[f"dy{size}"])
        own = {"y": y, "dx": dx, "dweight": gradients["weight"], "dbias": gradients["bias"]}
        outputs |= {f"{name}{size}": array for name, array in own.items()}
    return outputs


def _ties(rng: np.random.Generator) -> Arrays:
    return {
        "x": rng.integers(3, size=(7, 5, 2, 3)).astype(np.float32),
        **_normal(rng, dy=(3, 2, 2, 3)),
    }


def _pooling(x: Array, dy: Array) -> Arrays:
    y, backward = MaxPool("").forward(x)
    return {"y": y, "dx": backward(dy)[0]}


def _untying(x: Array, gain: Array, shift: Array, weight: Array, bias: Array) -> Arrays:
    norm = BatchNorm("norm", {"gain": gain, "bias": shift}, pooled_statistics([x[:3], x[3:]]))
    dense = Dense("dense1", {"weight": weight, "bias": bias})
    return norm.statistics | {"y": norm.forward(x)[0]} | untie([norm, dense])


def _losses(rng: np.random.Generator) -> Arrays:
    """They stay at chance, fall, level off, fall by less and less, and level off again."""
    knots = {0: 2.8, 7: 2.8, 10: 1.5, 17: 1.49, 19: 1, 26: 0.97, 39: 0.965}
    return {"losses": np.interp(np.arange(40), list(knots), list(knots.values()))}


def _rates(losses: Array) -> dict[str, Any]:
    history: list[tuple[float, float]] = []
    for loss in to_host(losses):
        history.append((stepped_rate((0.01, 0.005, 0.001), history, chance=np.log(17)), loss))
    falling = {
        f"falling{steps}": [falling_rate(0.01, step, steps) for step in range(steps)]
        for steps in (100, 600)
    }
    return {"stepped": [rate for rate, _ in history], **falling}


def _picture_views(picture: Array, draws: Array) -> Arrays:
    return {f"view{k}": random_view(picture, own, size=24) for k, own in enumerate(to_host(draws))}


CASES = [
    Case(
        "escher101.convolution",
        "the plain convolution at stride 2, forward and backward, for three sizes of filter",
        "EscherNet 101, §3",
        TESTS + "test_layers.py::test_a_layers_gradients_agree_with_finite_differences",
        5e-6,
        "float32 sums of up to 180 terms, in another order",
        partial(_filters, 2),
        partial(_both_passes, partial(Convolution, stride=2)),
        recipe="`network/convolution.py::Convolution`. Stride 2. For k = 3, 5, 7, from `x`, "
        "`bias`, `weight`k and `dy`k: `y*`, `dx*`, `dweight*`, `dbias*`, with k for the star.",
    ),
    Case(
        "escher101.fast_convolution",
        "the fast convolution, forward and backward, for three sizes of filter",
        "ours",
        TESTS + "test_fast_convolution.py::test_the_twins_agree_over_random_shapes",
        5e-5,
        "float32 rounding, which the transforms magnify",
        partial(_filters, 1),
        partial(_both_passes, FastConvolution),
        recipe="`fast/convolution.py::FastConvolution`. As the case `convolution`, at stride 1: "
        "`y*`, `dx*`, `dweight*`, `dbias*`. A plain convolution passes too.",
    ),
    Case(
        "escher101.pooling",
        "max pooling, forward and backward, of maps with odd sides and many ties",
        "EscherNet 101, §3",
        TESTS + "test_layers.py::test_pooling_hands_a_gradient_to_only_one_of_equal_values",
        0,
        "values are only copied",
        _ties,
        _pooling,
        recipe="`layers.py::MaxPool`. `y` and `dx`. Of equal values the left column wins, and in "
        "it the upper row.",
    ),
    Case(
        "escher101.untying",
        "batch norm's measured statistics, and its folding into the paper's dense layer",
        "ours",
        TESTS + "test_model.py::test_a_tied_network_is_one_of_the_papers",
        2e-6,
        "float32 rounding",
        lambda rng: _normal(rng, x=(8, 3), gain=(3,), shift=(3,), weight=(3, 2), bias=(2,)),
        _untying,
        recipe="`batch_norm.py::pooled_statistics`, `tying.py::untie`. `mean` and `variance` of "
        "`x`; `y`, its batch norm with `gain` and `shift`; `dense1.weight` and `dense1.bias`, that "
        "norm and the dense layer after it spread over 27 × 27 positions.",
    ),
    Case(
        "escher101.rates",
        "the learning rates: lowered when the loss levels off, or falling to zero",
        "EscherNet 101, §3",
        TESTS + "test_training.py::test_several_rates_are_each_kept_until_the_loss_levels_off",
        1e-12,
        "a few float64 operations, and no loss is near a threshold",
        _losses,
        _rates,
        recipe="`rates.py::stepped_rate`, `rates.py::falling_rate`. `stepped`: the rate before "
        "each of the `losses`, from 0.01, 0.005 and 0.001, with chance at ln 17. `falling100`, "
        "`falling600`: every step's rate in runs of those lengths, with a peak of 0.01.",
    ),
    Case(
        "escher101.picture_views",
        "two views for training, of a picture that need not repeat",
        "ours",
        TESTS + "test_training.py::test_a_view_of_a_picture_stays_inside_it",
        1e-4,
        "a GPU places its samples in float32, and the picture is noise",
        lambda rng: {
            "picture": rng.integers(256, size=(SIDE, SIDE), dtype=np.uint8),
            "draws": rng.random((2, 4)),
        },
        _picture_views,
        recipe="`network/pictures.py::random_view`. `view0`, `view1`: 24 × 24, from each row of "
        "`draws`.",
    ),
]
