import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from escher101 import InputError
from escher101.baselines.ecoc import CODES, decode, fit_ecoc
from escher101.baselines.points import pair_distances
from escher101.baselines.svm import gaussian_kernel
from escher101.baselines.tuning import PENALTIES, held_out_accuracy, stratified_folds, tune_ecoc

every_code = pytest.mark.parametrize("code", CODES)


def clouds(rng, count):
    """Four overlapping classes of unequal size."""
    labels = rng.choice(4, count, p=[0.4, 0.3, 0.2, 0.1])
    return 2.5 * np.eye(4)[labels] + rng.standard_normal((count, 4)), labels


@every_code
def test_decoding_takes_the_row_with_the_least_hinge_loss(rng, code):
    outputs, table = 2 * rng.standard_normal((200, len(CODES[code](5).T))), CODES[code](5)
    losses = [[np.maximum(0, 1 - row * f).sum() for row in table] for f in outputs]
    assert_array_equal(decode(outputs, table), np.argmin(losses, axis=1))


def test_one_against_one_has_scikit_learns_outputs(rng):
    peer = pytest.importorskip("sklearn.svm").SVC(C=3, gamma=1 / 4, decision_function_shape="ovo")
    (points, labels), (test, _) = clouds(rng, 200), clouds(rng, 300)
    ours, peer = fit_ecoc(points, labels, penalty=3, width=2), peer.fit(points, labels)
    assert_allclose(ours.outputs(test), peer.decision_function(test), atol=5e-3)
    assert (ours.predict(test) == peer.predict(test)).mean() > 0.97  # it votes


def test_one_against_all_has_scikit_learns_outputs(rng):
    peer = pytest.importorskip("sklearn.svm").SVC(C=3, gamma=1 / 4)
    points, labels = clouds(rng, 200)
    expected = [peer.fit(points, labels == k).decision_function(points) for k in range(4)]
    found = fit_ecoc(points, labels, 3, 2, "one-against-all").outputs(points)
    assert_allclose(found.T, expected, atol=5e-3)


def test_float32_points_far_from_the_origin_give_the_same_outputs(rng):
    points, labels = clouds(rng, 100)
    far = (points + 1000).astype(np.float32)
    expected = fit_ecoc(points, labels, 3, 2).outputs(points)
    assert_allclose(fit_ecoc(far, labels, 3, 2).outputs(far), expected, atol=1e-2)


@every_code
def test_cross_validation_agrees_with_fitting_each_fold_alone(rng, code):
    points, labels = clouds(rng, 150)
    folds, answers = stratified_folds(labels, seed=0), np.empty((len(PENALTIES), 150), int)
    assert all(np.ptp(np.bincount(folds[labels == k])) <= 1 for k in range(4))
    for held in (folds == fold for fold in range(3)):
        for own, c in zip(answers, PENALTIES, strict=True):
            own[held] = fit_ecoc(points[~held], labels[~held], c, 1, code).predict(points[held])
    kernel = gaussian_kernel(pair_distances(points), 1)
    found = held_out_accuracy(kernel, labels, folds, CODES[code](4))
    assert found.tolist() == (answers == labels).mean(axis=1).tolist()


@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_tuning_finds_the_narrow_kernel_that_a_chessboard_needs(rng, unit):
    points = rng.uniform(0, 4, (900, 2))
    labels = np.floor(points).astype(int).sum(axis=1) % 2
    machines = tune_ecoc(unit * points[:400], labels[:400])
    assert machines.width < 1.2 * unit
    assert (machines.predict(unit * points[400:]) == labels[400:]).mean() > 0.85


def test_predicting_never_holds_the_whole_kernel(rng):
    machines = fit_ecoc(rng.random((500, 2)), rng.integers(4, size=500), 1, 1)
    test = rng.random((40_000, 2))
    tracemalloc.start()
    machines.predict(test)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(test) * len(machines.vectors) / 2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda x: fit_ecoc(x, [0, 1], 1, 1), "labels have the shape"),
        (lambda x: fit_ecoc(x, [0.5, 1, 1], 1, 1), "whole numbers"),
        (lambda x: fit_ecoc(x, [1, 1, 1], 1, 1), "two classes"),
        (lambda x: fit_ecoc(x, [0, 1, 1], 1, 0), "width"),
        (lambda x: fit_ecoc(x, [0, 1, 1], 1, 1, "random"), "unknown code"),
        (lambda x: fit_ecoc(x, [0, 1, 1], 1, 1).predict(x[:, :2]), r"\(count, 3\)"),
        (lambda x: tune_ecoc(x, [0, 1, 1]), "two points of each class"),
        (lambda x: fit_ecoc(np.zeros((101, 1)), np.arange(101), 1, 1), "limit is 100"),
        (lambda x: fit_ecoc(np.zeros((20_001, 1)), np.arange(20_001) % 2, 1, 1), "is 20,000"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call(np.eye(3))
