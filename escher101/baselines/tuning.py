"""The SVM's penalty and width, chosen by cross-validation on the training points alone.

Open choice: the paper states neither.
"""

from functools import partial

import numpy as np

from escher101.baselines.ecoc import Ecoc, classes_of, code_named, decode, fit_ecoc
from escher101.baselines.points import checked_points, pair_distances
from escher101.baselines.svm import gaussian_kernel, solve_duals
from escher_ising.backend import Array, to_host
from escher_ising.errors import require
from escher_ising.progress import Progress, silent
from escher_ising.seeds import Seed, random_stream
from escher_ising.threads import threaded_map

PENALTIES = (0.25, 1, 4, 16, 64)
WIDTHS = (2, 1, 0.5, 0.25)  # times the root mean square distance between the points
FOLDS = 3


def stratified_folds(labels: Array, seed: Seed) -> Array:
    """A fold for each point, at random, so that every class is spread evenly over the folds."""
    shuffled = random_stream(seed).permutation(len(labels))
    folds = np.empty(len(labels), int)
    folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % FOLDS
    return folds


def held_out_accuracy(
    kernel: Array, rows: Array, folds: Array, code: Array, penalty: float
) -> float:
    """The cross-validated accuracy. `rows` gives each point's class, as a row of the code."""
    kernel, rows, folds, code = map(to_host, (kernel, rows, folds, code))  # the solver is there
    right = 0
    for fold in range(FOLDS):
        held = folds == fold
        weights, biases = solve_duals(kernel, code[rows].T * ~held, penalty)
        outputs = kernel[held] @ weights.T.astype(kernel.dtype) + biases
        right += int((decode(outputs, code) == rows[held]).sum())
    return right / len(rows)


def best_on_grid(
    points: Array, rows: Array, folds: Array, code: Array, progress: Progress = silent
) -> tuple[float, float]:
    """The penalty and the width. Ties go to the wider kernel, and then to the lower penalty."""
    squares = pair_distances(points)
    spread = float(squares.mean()) ** 0.5 or 1
    accuracies = {}
    for width in (spread * share for share in WIDTHS):
        kernel = to_host(gaussian_kernel(squares, width))  # once for all the penalties
        trial = partial(held_out_accuracy, kernel, rows, folds, code)
        for penalty, accuracy in zip(PENALTIES, threaded_map(trial, PENALTIES), strict=True):
            accuracies[penalty, width] = accuracy
            progress(len(accuracies), len(WIDTHS) * len(PENALTIES), "cross-validation")
    return max(accuracies, key=accuracies.__getitem__)


def tune_ecoc(
    points: Array,
    labels: Array,
    seed: Seed = 0,
    code: str = "one-against-one",
    progress: Progress = silent,
) -> Ecoc:
    """`fit_ecoc` with the best pair on the grid."""
    points = checked_points(points)
    classes, rows = classes_of(labels, len(points))
    require(np.bincount(rows).min() > 1, "cross-validation needs two points of each class or more")
    folds, table = stratified_folds(rows, seed), code_named(code, len(classes))
    penalty, width = best_on_grid(points, rows, folds, table, progress)
    return fit_ecoc(points, labels, penalty, width, code)
