"""The SVM's penalty and width, chosen by cross-validation on the training points alone.

Open choice: the paper states neither.
"""

import numpy as np

from escher101.baselines.ecoc import Ecoc, classes_of, code_named, decode, fit_ecoc
from escher101.baselines.points import checked_points, pair_distances
from escher101.baselines.svm import gaussian_kernel, solution_path
from escher_ising.backend import Array, to_host
from escher_ising.errors import require
from escher_ising.progress import Progress, silent
from escher_ising.seeds import Seed, random_stream

PENALTIES = (0.25, 1, 4, 16, 64)
WIDTHS = (2, 1, 0.5, 0.25)  # times the root mean square distance between the points
FOLDS = 3


def stratified_folds(labels: Array, seed: Seed) -> Array:
    """A fold for each point, at random, so that every class is spread evenly over the folds."""
    shuffled = random_stream(seed).permutation(len(labels))
    folds = np.empty(len(labels), int)
    folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % FOLDS
    return folds


def held_out_accuracy(kernel: Array, rows: Array, folds: Array, code: Array) -> Array:
    """The cross-validated accuracy of each penalty. `rows` are the classes, as rows of the code."""
    kernel, rows, folds, code = map(to_host, (kernel, rows, folds, code))  # where the solver is
    held = folds == np.arange(FOLDS)[:, None]  # (folds, N)
    signs = (code[rows].T * ~held[:, None]).reshape(-1, len(rows))  # every fold's machines
    right = np.zeros(len(PENALTIES))
    for step, (weights, biases) in enumerate(solution_path(kernel, signs, PENALTIES)):
        for own, w, b in zip(held, np.split(weights, FOLDS), np.split(biases, FOLDS), strict=True):
            outputs = kernel[own] @ w.T.astype(kernel.dtype) + b
            right[step] += (decode(outputs, code) == rows[own]).sum()
    return right / len(rows)


def best_on_grid(
    points: Array, rows: Array, folds: Array, code: Array, progress: Progress = silent
) -> tuple[float, float]:
    """The penalty and the width. Ties go to the wider kernel, and then to the lower penalty."""
    squares = pair_distances(points)
    spread = float(squares.mean()) ** 0.5 or 1
    accuracies: dict[tuple[float, float], float] = {}
    for width in (spread * share for share in WIDTHS):
        found = held_out_accuracy(gaussian_kernel(squares, width), rows, folds, code)
        accuracies |= {(c, width): share for c, share in zip(PENALTIES, found, strict=True)}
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
