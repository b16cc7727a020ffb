"""Reference cases: the features, the clustering and the SVMs of the baselines."""

from typing import Any

import numpy as np

from escher101.baselines.bag_of_words import bag_of, learn_vocabulary
from escher101.baselines.descriptors import descriptors_of, directions_of
from escher101.baselines.ecoc import CODES, decode, fit_ecoc
from escher101.baselines.fourier import augmented_variance_ratio, fourier_features, select_features
from escher101.baselines.keypoints import find_keypoints, scale_space
from escher101.baselines.kmeans import lloyd, spread_centres
from escher101.baselines.methods import train_bag_of_words, train_fourier, train_last_layer
from escher101.baselines.points import pair_distances
from escher101.baselines.smo import solve_dual
from escher101.baselines.svm import gaussian_kernel, solve_duals
from escher101.baselines.tuning import best_on_grid, held_out_accuracy, stratified_folds
from escher101.network.model import EscherNet
from escher101.patterns.augmentation import augment
from escher101.references.pictures import as_bytes
from escher101.stimuli.sets import generate
from escher_ising.backend import Array, array_module, device_of, to_host
from escher_ising.reference import Case

TESTS = "tests/test_escher101/baselines/"


def _picture(rng: np.random.Generator) -> dict[str, Array]:
    return {"picture": augment(generate("p2", blur=1.5), cycles=4, size=56)[0]}


def _keypoints(picture: Array) -> dict[str, Any]:
    return {"keypoints": find_keypoints(scale_space(picture))}


def _descriptors(picture: Array) -> dict[str, Any]:
    space = scale_space(picture)
    directions = directions_of(space, find_keypoints(space))
    return {"directions": directions, "descriptors": descriptors_of(picture)}


def _cloud(rng: np.random.Generator) -> dict[str, Array]:
    return {"points": rng.standard_normal((300, 4)), "draws": rng.random((12, 4))}


def _kmeans(points: Array, draws: Array) -> dict[str, Any]:
    start = spread_centres(points, draws)
    centres = lloyd(points, start, rounds=100)
    xp = array_module(points)
    far_apart = [points[k::3] + 1000 * k for k in range(3)]  # so that any seed finds the same
    return {
        "start": start,
        "centres": centres,
        "one unused": lloyd(points, xp.concatenate([start, 9 + start[:1]]), rounds=2),
        "vocabulary": np.sort(to_host(learn_vocabulary(far_apart, words=3)), axis=0),
        "bag": bag_of(points[:40], centres),
    }


def _views(rng: np.random.Generator) -> dict[str, Array]:
    return {"views": rng.random((24, 6, 8)), "labels": np.arange(24) % 3}


def _fourier(views: Array, labels: Array) -> dict[str, Any]:
    features = fourier_features(views)
    ratios = augmented_variance_ratio(features, labels)
    return {"ratios": ratios, "best": select_features(features, labels, kept=10).of(features)}


def _classes(rng: np.random.Generator) -> dict[str, Array]:
    labels = np.arange(80) % 4
    points = rng.standard_normal((4, 3))[labels] + 0.7 * rng.standard_normal((80, 3))
    return {"points": points, "labels": labels}


def _svm(points: Array, labels: Array) -> dict[str, Any]:
    kernel = gaussian_kernel(pair_distances(points), width=1.5)
    signs = array_module(points).asarray(CODES["one-against-one"](4))[labels].T
    weights, biases = solve_duals(kernel, signs, penalty=3, tolerance=1e-10)
    plain = solve_dual(kernel, signs[0], penalty=3, tolerance=1e-10)[0]
    return {"weights": weights, "biases": biases, "plain": plain}


def _ecoc(points: Array, labels: Array) -> dict[str, Any]:
    found = {}
    for code in CODES:
        machines = fit_ecoc(points[:48], 2 * labels[:48] + 1, penalty=3, width=1.5, code=code)
        found[f"{code}.outputs"] = machines.outputs(points[48:])
        found[f"{code}.labels"] = machines.predict(points[48:])
    code = array_module(points).asarray(CODES["one-against-one"](4))
    found["decoded"] = decode(points.reshape(-1, 6), code)  # outputs that contradict each other
    return found


def _classes_in_folds(rng: np.random.Generator) -> dict[str, Array]:
    inputs = _classes(rng)
    return inputs | {"folds": stratified_folds(inputs["labels"], seed=0)}


def _tuning(points: Array, labels: Array, folds: Array) -> dict[str, Any]:
    kernel = gaussian_kernel(pair_distances(points), width=1.5)
    code = array_module(points).asarray(CODES["one-against-one"](4))
    accuracies = held_out_accuracy(kernel, labels, folds, code)
    return {"accuracies": accuracies, "best": best_on_grid(points, labels, folds, code)}


def _textures(rng: np.random.Generator) -> dict[str, Array]:
    """Noisy spots on a square lattice, wavy stripes, and spots on a hexagonal lattice."""
    y, x = np.indices((64, 64)) * 2 * np.pi / 8
    hexagonal = np.cos(x) + 2 * np.cos(x / 2) * np.cos(0.866 * y)
    kinds = [np.cos(x) + np.cos(y), 2 * np.cos(x / 2 + np.sin(y)), 0.7 * hexagonal]
    labels = np.arange(24) % 3
    views = 0.5 + 0.2 * np.array(kinds)[labels] + 0.01 * rng.standard_normal((24, 64, 64))
    return {"views": as_bytes(views), "labels": labels}


def _baselines(views: Array, labels: Array) -> dict[str, Any]:
    views, net = views / 255, EscherNet(architecture="products", device=device_of(views))
    trained = {
        "bag of words": train_bag_of_words(views[:18], labels[:18], words=30),
        "fourier": train_fourier(views[:18], labels[:18]),
        "last layer": train_last_layer(net, views[:18], labels[:18]),
    }
    answers = {name: baseline.predict(views[18:]) for name, baseline in trained.items()}
    return answers | {"features": [x.features(views[:1]).shape[1] for x in trained.values()]}


CASES = [
    Case(
        "escher101.keypoints",
        "the blobs of one view",
        "EscherNet 101, §4.2",
        TESTS + "test_keypoints.py::test_planted_blobs_are_found_at_their_place_and_size",
        1e-4,
        "float32 rounding in second differences, and a peak placed between the nodes",
        _picture,
        _keypoints,
        recipe="`keypoints.py::find_keypoints`. `keypoints`: level, row and column.",
    ),
    Case(
        "escher101.descriptors",
        "the directions and descriptors of those blobs",
        "EscherNet 101, §4.2",
        TESTS + "test_keypoints.py::test_descriptors_follow_the_scale_and_the_turn",
        1e-3,
        "as for the keypoints, whose rounding moves the whole grid",
        _picture,
        _descriptors,
        recipe="`descriptors.py::directions_of`, `descriptors.py::descriptors_of`. `directions` "
        "and `descriptors` of the picture's keypoints.",
    ),
    Case(
        "escher101.kmeans",
        "the first and the last centres of 300 points, a vocabulary, and a bag of words",
        "EscherNet 101, §4.2",
        TESTS + "test_kmeans.py::test_lloyd_agrees_with_a_plain_loop",
        1e-10,
        "float64 sums in another order",
        _cloud,
        _kmeans,
        recipe="`kmeans.py::spread_centres`, `kmeans.py::lloyd`, `bag_of_words.py::bag_of`. "
        "`start`, from the `draws`. `centres`, after at most 100 rounds. `one unused`: two rounds "
        "with a 13th centre, the first plus 9. `vocabulary`: three words, each column sorted, with "
        "1000 · (i mod 3) added to point i. `bag` of the points 0:40 among the `centres`.",
    ),
    Case(
        "escher101.fourier",
        "the augmented variance ratios of Fourier coefficients, and the best ten",
        "EscherNet 101, §4.3",
        TESTS + "test_fourier.py::test_the_ratio_is_its_formula",
        1e-9,
        "float64 FFTs, and differences of nearly equal means",
        _views,
        _fourier,
        recipe="`fourier.py::augmented_variance_ratio`, `fourier.py::select_features`. `ratios` of "
        "the views' features, and the `best` ten, scaled to [0, 1].",
    ),
    Case(
        "escher101.svm",
        "the weights and biases of six machines, solved to 1e-10",
        "EscherNet 101, §4.2",
        TESTS + "test_svm.py::test_the_optimality_conditions_hold",
        1e-6,
        "the optimum is unique, but the path to it may differ, and the kernel is ill-conditioned",
        _classes,
        _svm,
        recipe="`svm.py::solve_duals`. Kernel exp(−d² / 1.5²), penalty 3, one against one, solved "
        "to 1e-10: `weights`, `biases`. `plain`: the first machine's weights again, by "
        "`smo.py::solve_dual`.",
    ),
    Case(
        "escher101.ecoc",
        "the outputs and answers of both codes",
        "EscherNet 101, §4.2",
        TESTS + "test_ecoc.py::test_decoding_takes_the_row_with_the_least_hinge_loss",
        2e-3,
        "the solver stops within 1e-3 of the margin, by a path that rounding may change",
        _classes,
        _ecoc,
        recipe="`ecoc.py::fit_ecoc`, `ecoc.py::decode`. Kernel exp(−d² / 1.5²), penalty 3. Fitted "
        "to the points 0:48, with labels 2 · label + 1. On the rest: `one-against-one.outputs`, "
        "`one-against-one.labels`, `one-against-all.outputs`, `one-against-all.labels`. `decoded`: "
        "the points, read as 40 rows of six outputs of one against one.",
    ),
    Case(
        "escher101.tuning",
        "the cross-validated accuracy of each penalty, and the best penalty and width",
        "ours",
        TESTS + "test_ecoc.py::test_cross_validation_agrees_with_fitting_each_fold_alone",
        1e-12,
        "these follow from counts, and no point is near a boundary",
        _classes_in_folds,
        _tuning,
        recipe="`tuning.py::held_out_accuracy`, `tuning.py::best_on_grid`. Kernel exp(−d² / 1.5²), "
        "one against one: `accuracies` at the penalties 0.25, 1, 4, 16 and 64; the `best` penalty "
        "and width on the whole grid.",
    ),
    Case(
        "escher101.baselines",
        "the answers of the three whole baselines for three plain textures",
        "EscherNet 101, §4.2 to 4.4",
        TESTS + "test_methods.py::"
        "test_each_method_tells_plain_textures_apart_and_can_be_sent_to_a_worker",
        0,
        "the textures are so unlike that any seed gives the same answers",
        _textures,
        _baselines,
        recipe="`methods.py::train_bag_of_words` with 30 words, `methods.py::train_fourier`, and "
        "`methods.py::train_last_layer` with an untrained 'products' network. Trained on "
        "the views 0:18. The labels of the rest by `bag of words`, `fourier` and `last layer`, and "
        "each one's number of `features`.",
    ),
]
