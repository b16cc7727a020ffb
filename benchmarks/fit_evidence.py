"""Fit escher101/robust/model.json on generated pictures, and report on held-out seeds.

python benchmarks/fit_evidence.py CACHE_FOLDER

The pictures of `scenes.FITTED` are folded with the truth in place of the model. The folds and their
measurements are kept in the cache: empty it after a change to how those are made.
`classify_accuracy.py` then measures the whole classifier, on unseen kinds of damage too.
"""

import json
import pickle
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scenes import FITTED, scene
from scipy import optimize

from escher101.pictures import picture_of
from escher101.robust import evidence, model
from escher101.robust.candidates import candidates
from escher101.robust.mean_cell import fold_along
from escher101.robust.periodicity import can_be_pattern, periodicity
from escher101.robust.perspective import local_lattice, moved
from escher101.robust.residuals import FINE
from escher101.robust.search import CORNER, enlarged, pyramids
from escher101.robust.translations import inner_translations, translation_measurements

FOLDS = 5  # a perceptron is fitted with each fifth of the seeds held out, and the five are averaged
# For each question: hidden units, and the weight of the penalty on all squared weights.
SIZES = {"repeats": (16, 0.6), "translation": (12, 1), "setting": (20, 2.5), "rigid": (1, 0.1)}


def true_cells(homography, truth, span):
    """How many true cells make up this one: 0 if it does not fit, and under 1 for a part of one."""
    for true in truth.homographies:
        sides = local_lattice(moved(np.linalg.inv(true) @ homography, np.zeros(2)))
        for matrix in (sides, np.linalg.inv(sides)):
            if np.abs(matrix - matrix.round()).max() < min(0.12, 0.4 / span):
                count = abs(round(np.linalg.det(matrix.round())))
                return count if matrix is sides or count == 0 else 1 / count
    return 0


def cells_in(cell, truth, basis=((1, 0), (0, 1))):
    return true_cells(cell.rebased(np.array(basis)), truth, min(max(cell.grid.cells), 12))


def folded(kind, seed):
    """The examples that one picture gives: (question, what was measured, the right answer)."""
    truth = scene(kind, seed)
    picture = picture_of(truth.pixels)
    pyramid = next(pyramids(picture, truth.shapes))
    for attempt, homography in enumerate(candidates(pyramid, picture.camera, None)):
        first, tiles = fold_along(pyramid, picture.camera, homography, may_move=True)
        if not can_be_pattern(first, tiles, pyramid):
            continue
        measurements, count = periodicity(first, tiles, pyramid, attempt), cells_in(first, truth)
        cell, extent = enlarged(pyramid, first, tiles) if count else (first, 0)
        fits = count and cells_in(cell, truth) >= 1
        if fits or not count:  # a part of the true cell is neither right nor wrong
            yield "repeats", measurements, bool(fits)
        if fits:
            yield from divided(pyramid, cell, extent, truth, seed)
            return
    corner = pyramid.corners(CORNER)[seed % 4]  # where nothing fits, the search goes on to these
    for homography in candidates(corner, picture.camera, None, windows=1):
        cell, tiles = fold_along(corner, picture.camera, homography, may_move=True)
        if can_be_pattern(cell, tiles, corner) and not cells_in(cell, truth):
            yield "repeats", periodicity(cell, tiles, corner), False


def divided(pyramid, cell, extent, truth, seed):
    """Down to the true cell. One picture in six starts from a cell that is too large."""
    if seed % 6 == 0:
        larger, tiles = fold_along(pyramid, cell.camera, cell.rebased(np.array([[1, 1], [-1, 1]])))
        cell = larger if can_be_pattern(larger, tiles, pyramid) else cell
    for _ in range(6):
        bases = [basis for _, basis in inner_translations(cell)]
        holds = [cells_in(cell, truth, basis) >= 1 for basis in bases]
        if bases:
            yield "translation", cell, holds
        if not any(holds):
            break
        cell, _ = fold_along(pyramid, cell.camera, cell.rebased(bases[holds.index(True)]), extent)
    if cells_in(cell, truth) == 1:
        yield "cell", cell, (truth.group, truth.is_stretched)


def questions_of(question, measured, answer, seed):
    """Each as rows of measurements, and which of the rows are right. One row alone is yes or no."""
    if question == "repeats":
        yield question, measured[None], np.array([answer])
    elif question == "translation":
        shifts = [shift for shift, _ in inner_translations(measured)]
        for row, holds in zip(translation_measurements(measured, shifts), answer, strict=True):
            yield question, row[None], np.array([holds])
    else:
        yield from questions_of_cell(measured, *answer, seed)


def questions_of_cell(cell, group, is_stretched, seed):
    reach = evidence.ANY_STRETCH if is_stretched or seed % 8 == 0 else evidence.NEARLY_RIGID
    found = evidence.measured(cell, reach)
    right = np.array([setting.group.name == group for setting in found.settings])
    if right.any():
        yield "setting", evidence.setting_measurements(found), right
        worst = np.where(found.has, found.residuals[:, FINE], 0).max(axis=1)
        own = np.argmin(np.where(right, worst, np.inf))
        if found.misfits[own] > 1e-6 and (found.misfits[own] > 0.035 or not is_stretched):
            yield "rigid", evidence.rigid_measurements(found)[[own]], np.array([not is_stretched])


def cached(path, compute):
    if not path.exists():
        path.write_bytes(pickle.dumps(compute()))
    return pickle.loads(path.read_bytes())


def examples(cache, kind, seeds):
    def folds():
        return [(*found, seed) for seed in seeds for found in folded(kind, seed)]

    def measurements():
        found = cached(cache / f"{kind}-{seeds[0]}.folds", folds)
        return [(*question, each[-1]) for each in found for question in questions_of(*each)]

    return cached(cache / f"{kind}-{seeds[0]}.measurements", measurements)


class Table:
    """The examples of one question, one under another. A "no" is a row with log-odds 0."""

    def __init__(self, examples):
        self.x = np.concatenate([rows for rows, _ in examples])
        self.right = np.concatenate([right for _, right in examples])
        self.example = np.repeat(np.arange(len(examples)), [len(rows) for rows, _ in examples])
        self.is_yes_or_no = len(self.x) == len(examples)

    def chances(self, log_odds):
        """Of each example's right answer; and the derivative of −Σ log of those by the log-odds."""
        odds = np.exp(log_odds.clip(-60, 60))
        every = np.bincount(self.example, odds) + self.is_yes_or_no
        right = np.bincount(self.example, odds * self.right)
        right += self.is_yes_or_no and ~self.right
        return right / every, odds * (1 / every[self.example] - self.right / right[self.example])


def fit(table, units, penalty):
    """The weights of a perceptron, by maximum likelihood with a Gaussian prior."""
    mean, deviation = table.x.mean(axis=0), table.x.std(axis=0) + 1e-6
    x = np.column_stack([(table.x - mean) / deviation, np.ones(len(table.x))]).astype(np.float32)

    def parts(flat):
        return flat[units:].reshape(x.shape[1], -1), flat[:units]  # the last column is linear

    def loss(flat):
        first, second = parts(flat.astype(np.float32))
        sums = x @ first
        hidden = np.tanh(sums[:, :-1])
        chances, slope = table.chances((hidden @ second + sums[:, -1]).astype(float))
        slope = slope.astype(np.float32)
        back = slope[:, None] * np.column_stack([(1 - hidden**2) * second, x[:, -1]])
        gradient = np.concatenate([slope @ hidden, (x.T @ back).ravel()])
        return penalty * flat @ flat - np.log(chances).sum(), gradient + 2 * penalty * flat

    start = np.random.default_rng(len(x)).normal(0, 0.2, units + x.shape[1] * (units + 1))
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300})
    first, second = parts(best.x)
    scaled = first[:-1] / deviation[:, None]
    bias = first[-1] - mean @ scaled
    weights = {"W": scaled[:, :-1], "b": bias[:-1], "v": second, "u": scaled[:, -1], "c": bias[-1]}
    return weights | {"low": table.x.min(axis=0), "high": table.x.max(axis=0)}


def averaged(members):
    """The mean of several perceptrons is one with all their hidden units."""
    every = {name: np.array([member[name] for member in members]) for name in members[0]}
    weights = {name: np.concatenate(every[name], axis=-1) for name in "Wbv"}
    weights |= {
        "v": weights["v"] / len(members),
        "u": every["u"].mean(axis=0),
        "c": every["c"].mean(),
    }
    return weights | {"low": every["low"].min(axis=0), "high": every["high"].max(axis=0)}


def gathered(cache):
    """For each question: (kind, seed, rows, right)."""
    found = defaultdict(list)
    for make, rounds in FITTED.items():
        for turn in range(rounds):
            seeds = range(17 * turn, 17 * (turn + 1))
            for question, rows, right, seed in examples(cache, make.__name__, seeds):
                found[question].append((make.__name__, seed, rows, right))
    return found


def main(cache):
    Path(cache).mkdir(parents=True, exist_ok=True)
    stored = {}
    for question, found in gathered(Path(cache)).items():
        members, chances = [], []
        for fold in range(FOLDS):
            kept, held = (
                Table([each[2:] for each in found if (each[1] % FOLDS == fold) == is_held])
                for is_held in (False, True)
            )
            members.append(fit(kept, *SIZES[question]))
            chances += held.chances(model.perceptron(members[-1], held.x))[0].tolist()
        print(
            f"{question:12} {len(found):5} examples. Held out, "
            f"{np.mean(np.array(chances) > 0.5):.1%} right, log-loss {-np.log(chances).mean():.3f}"
        )
        weights = averaged(members)
        stored[question] = {name: np.round(x, 4).tolist() for name, x in weights.items()}
    model.PATH.write_text(json.dumps({"version": 1, "questions": stored}, sort_keys=True) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
