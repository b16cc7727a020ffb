"""Reference cases: Grad-CAM, activation maximisation, orientation, scale and t-SNE."""

from typing import Any

import numpy as np

from escher101.inspection.gradcam import grad_cam, heat_peaks, heat_period, peak_distances
from escher101.inspection.maximisation import ascend, maximise
from escher101.inspection.orientation import (
    dominant_angles,
    least_angle_between,
    orientation_histogram,
    orientation_strengths,
)
from escher101.inspection.scale import scale_of
from escher101.inspection.tsne import affinities, descend, divergence, gradient, tsne
from escher101.lattices import direction
from escher101.network.architectures import convolution, dense
from escher101.network.initialisation import he, initialise
from escher101.network.layers import Average, MaxPool, ReLU, Standardise
from escher101.network.model import EscherNet
from escher101.patterns.augmentation import augment
from escher101.stimuli.sets import generate
from escher_ising.backend import Array, array_module, to_host
from escher_ising.reference import Case

TESTS = "tests/test_escher101/inspection/"


def small_network(rng: np.random.Generator) -> EscherNet:
    """Two convolutions of a few channels, in float64."""
    layers = [
        Standardise("standardise"),
        convolution("conv1", 5, 1, 4),
        ReLU("relu1"),
        convolution("conv2", 3, 4, 6),
        MaxPool("pool"),
        ReLU("relu2"),
        Average("average"),
        dense("dense1", 6, 17),
    ]
    initialise(layers, he, rng)
    net = EscherNet(None, architecture="tied", dtype=np.float64)
    net.layers = [layer.moved(np, net.dtype) for layer in layers]
    return net


def _network_and_views(rng: np.random.Generator) -> dict[str, Array]:
    return small_network(rng).parameters | {"views": rng.standard_normal((3, 24, 24))}


def _network_with(parameters: dict[str, Array]) -> EscherNet:
    net = small_network(np.random.default_rng(0))
    net.assign({name: to_host(array) for name, array in parameters.items()})
    return net


def _gradcam(views: Array, **parameters: Array) -> dict[str, Any]:
    net, classes = _network_with(parameters), np.arange(17)
    heat = grad_cam(net, views[classes % 3], classes)
    peaks = [heat_peaks(own, heat.field) for own in heat.maps]
    return {
        "maps": heat.maps,
        "earlier maps": grad_cam(net, views, classes[:3], "relu1").maps,
        "peaks": np.concatenate(peaks),
        "distances": np.concatenate([peak_distances(own) for own in peaks]),
        "period": heat_period(array_module(views).tile(views[0, :5, :5], (4, 4)), heat.field),
    }


def _maximisation(views: Array, **parameters: Array) -> dict[str, Any]:
    net, units = _network_with(parameters), np.array([0, 2, 5])
    found = {layer: ascend(net, layer, units, views, steps=5) for layer in ("conv2", "dense1")}
    picture = to_host(maximise(net, "conv1", [0], size=24, steps=2))  # any noise reaches both ends
    return found | {"black and white": [picture.min(), picture.max()]}


def _pictures(rng: np.random.Generator) -> dict[str, Array]:
    def wave(angle: float, length: float) -> Array:
        return np.sin(
            np.moveaxis(np.indices((40, 40)), 0, -1) @ direction(angle) * 2 * np.pi / length
        )

    waves = [
        wave(2, 6) + 0.9 * wave(150, 6) + 0.8 * wave(80, 6),
        wave(20, 7) + 0.4 * wave(20, 14),  # the nearest peak is not the highest
        wave(70, 18) + 0.5 * wave(70, 3),  # a ripple on a broader wave
    ]
    patterns = augment(generate(["p4", "p6"], blur=2), cycles=(7, 9), size=40)
    return {"pictures": np.concatenate([patterns, waves], dtype=np.float32)}


def _orientation(pictures: Array) -> dict[str, Any]:
    strengths = orientation_strengths(pictures[1])
    angles = dominant_angles(orientation_strengths(pictures[2]))
    found = {"strengths": strengths, "histogram": orientation_histogram(strengths)}
    return found | {"angles": angles, "least angle": least_angle_between(angles)}


def _points(rng: np.random.Generator) -> dict[str, Array]:
    return {"points": rng.standard_normal((600, 3)), "start": rng.standard_normal((600, 2))}


def _tsne(points: Array, start: Array) -> dict[str, Any]:
    p = affinities(points, perplexity=8)
    found = {"p": p[:4], "gradient": gradient(p, start), "divergence": divergence(p, start)}
    return found | {"places": descend(p, start, steps=6, early=3)}


def _ring(rng: np.random.Generator) -> dict[str, Array]:
    turns = rng.uniform(0, 2 * np.pi, 150)
    return {"points": np.column_stack([np.cos(turns), np.sin(turns), np.cos(2 * turns) / 2])}


def _embedding(points: Array) -> dict[str, Any]:
    return {"divergence": divergence(affinities(points, perplexity=30), tsne(points))}


CASES = [
    Case(
        "escher101.gradcam",
        "the heat of each class in a small network, its peaks, and the period of a map",
        "EscherNet 101, §5",
        TESTS + "test_gradcam.py::test_with_one_dense_layer_it_is_the_class_activation_map",
        1e-9,
        "float64 sums in another order",
        _network_and_views,
        _gradcam,
        recipe="`inspection/gradcam.py::grad_cam`, `inspection/gradcam.py::heat_peaks`. The "
        "network is standardise, conv1, relu1, conv2, pool, relu2, average, dense1. `maps` at "
        "relu2, of class k on view k mod 3; all their `peaks` and `distances`, map after map. "
        "`earlier maps`: at relu1, of class k on view k. `period` of the first view's corner (0:5, "
        "0:5) repeated 4 × 4 times, as a map at relu2.",
    ),
    Case(
        "escher101.maximisation",
        "five steps for three units in each of two layers",
        "EscherNet 101, §5",
        TESTS + "test_maximisation.py::test_a_linear_filter_gets_the_wave_that_it_passes_best",
        1e-9,
        "float64 sums in another order",
        _network_and_views,
        _maximisation,
        recipe="`maximisation.py::ascend`. In the network of the case `gradcam`: five steps from "
        "the views, for the units 0, 2 and 5 of `conv2` and of `dense1`. `black and white`: the "
        "extremes of a finished picture of conv1's unit 0, after two steps from any noise.",
    ),
    Case(
        "escher101.orientation",
        "the Hough strengths and histogram of a p6 pattern, and the angles of three waves",
        "EscherNet 101, §5",
        TESTS + "test_orientation.py::test_stripes_have_their_angle",
        1e-9,
        "float64 sums in another order; no pixel lies on the border of two bins",
        _pictures,
        _orientation,
        recipe="`orientation.py::orientation_strengths`, `orientation.py::dominant_angles`. "
        "Picture 1: `strengths`, `histogram`. Picture 2: dominant `angles`, and the `least angle` "
        "between them.",
    ),
    Case(
        "escher101.scale",
        "the scale of two patterns and of three sums of waves",
        "EscherNet 101, §5",
        TESTS + "test_scale.py::test_a_pattern_has_the_side_of_its_cell",
        1e-9,
        "the answer is one of the steps along a ray",
        _pictures,
        lambda pictures: {"scales": [scale_of(picture) for picture in pictures]},
        recipe="`scale.py::scale_of`. `scales` of the pictures.",
    ),
    Case(
        "escher101.tsne",
        "some affinities of 600 points, the gradient, and three steps of each phase",
        "EscherNet 101, Figure 7",
        TESTS + "test_tsne.py::test_the_gradient_is_that_of_the_divergence",
        1e-5,
        "rounding may turn the last step of a bisection, which is 1e-6",
        _points,
        _tsne,
        recipe="`inspection/tsne.py::affinities`, `inspection/tsne.py::descend`. Perplexity 8. "
        "`p`: rows 0:4. `gradient` and `divergence` at `start`. `places` after six steps, of which "
        "three are early.",
    ),
    Case(
        "escher101.embedding",
        "the divergence at which a whole run of t-SNE ends, for points on a bent ring",
        "EscherNet 101, Figure 7",
        TESTS + "test_tsne.py::test_planted_clusters_stay_apart",
        0.005,
        "every start ends in the same ring, but not quite at rest",
        _ring,
        _embedding,
        recipe="`inspection/tsne.py::tsne`. The `divergence` of its embedding, at perplexity 30.",
    ),
]
