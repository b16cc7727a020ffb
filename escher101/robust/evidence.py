"""From the residuals of each symmetry to the probability of each way to lay a group on the cell.

The mean cell does not show a stretch, so two questions are asked. Which symmetries does the cell
have? A setting is judged by the worst symmetry that it has and the best that it lacks, beside the
translations and chance, as by the U-Method's margin. And which of them are rigid on this lattice?
"""

from dataclasses import dataclass

import numpy as np

from escher101.groups import Operation
from escher101.lattices import distortion
from escher101.robust.mean_cell import MeanCell
from escher101.robust.model import log_odds, logarithm, probability
from escher101.robust.perspective import FOCAL_LENGTHS
from escher101.robust.residuals import FINE, KINDS, residuals
from escher101.robust.weighting import effective_count
from escher101.symmetry.scores import SCRAMBLE, best_matches
from escher101.symmetry.symmetries import Setting, Symmetry, settings_on, symmetries_of
from escher_ising.backend import Array

NEARLY_RIGID, ANY_STRETCH = 0.2, 0.8  # distortions: the most for the group, and the affine group
FRONTAL = 3  # degrees of slant, under which the lens does not matter
TELLING = [KINDS.index(kind) for kind in ("fine", "worst", "foreign")]  # of the translations


@dataclass(frozen=True, eq=False)
class Evidence:
    """What was measured of N settings and their S symmetries."""

    cell: MeanCell
    settings: list[Setting]
    operations: dict[Symmetry, Operation]  # each symmetry, at the place where it holds best
    has: Array  # (N, S) booleans
    residuals: Array  # (S, kinds)
    chance: Array  # (kinds,): the residuals of a map that is no symmetry
    noise: Array  # (kinds,): those of the translations
    misfits: Array  # (N,): how far the setting's motions are from rigid, through the best lens
    focal_lengths: Array  # (N,): that lens


def measured(cell: MeanCell, most_distortion: float) -> Evidence:
    lenses = FOCAL_LENGTHS if cell.slant > FRONTAL else np.ones(1)
    lattices = [cell.camera.from_the_front(cell.grid.homography, f)[0] for f in lenses]
    spread = abs(np.log(np.linalg.det(lattices[-1]) / np.linalg.det(cell.lattice)))
    settings = settings_on(cell.lattice, most_distortion + spread)
    symmetries = symmetries_of(settings)
    has = np.array([[s in setting.symmetries for s in symmetries] for setting in settings])

    matrices = np.array([symmetry.matrix for symmetry in symmetries])
    distortions = np.array([distortion(lattice, matrices) for lattice in lattices])  # (F, S)
    misfits = (has[:, None] * distortions).max(axis=2) + 0.01 * np.log(lenses) ** 2  # (N, F)
    operations, _ = best_matches(cell.weighted, [*symmetries, SCRAMBLE])
    found, noise = residuals(cell, operations)
    return Evidence(
        *(cell, settings, dict(zip(symmetries, operations, strict=False)), has),
        *(found[:-1], found[-1], noise, misfits.min(axis=1), lenses[misfits.argmin(axis=1)]),
    )


def setting_measurements(evidence: Evidence) -> Array:
    """(N, measurements). The translations stand in for the symmetries of p1."""
    cell, has = evidence.cell, evidence.has[..., None]
    own, noise = logarithm(evidence.residuals), logarithm(evidence.noise)
    is_p1 = ~has.any(axis=1)
    worst = np.where(is_p1, noise, np.where(has, own, -np.inf).max(axis=1))
    best = np.where(is_p1, noise, np.where(has, own, np.inf).min(axis=1))
    lacking = np.where(has, logarithm(evidence.chance), own).min(axis=1)
    orders = np.log([len(setting.group.operations) for setting in evidence.settings])
    rotations = np.array(
        [0 if s.kind != "turn" else Operation(s.matrix).order for s in evidence.operations]
    )
    highest = (evidence.has * rotations).argmax(axis=1)  # pixels resample it, and may spare mirrors
    rotation = np.where((evidence.has @ rotations > 0)[:, None], own[highest], worst)[:, FINE]
    is_hexagonal = evidence.has @ (rotations == 3)
    shared = logarithm([evidence.chance[FINE], cell.copies, cell.motif_width, *_unsteadiness(cell)])
    shared = np.tile([*noise[TELLING], *shared, cell.is_outlines], (len(has), 1))
    return np.column_stack([worst, lacking, best, rotation, is_p1, is_hexagonal, orders, shared])


def rigid_measurements(evidence: Evidence) -> Array:
    """(N, measurements)"""
    cell = evidence.cell
    shared = [*_unsteadiness(cell), cell.copies, cell.motif_width * cell.scale]
    return logarithm(np.column_stack([evidence.misfits, np.tile(shared, (len(evidence.has), 1))]))


def affine_probabilities(evidence: Evidence) -> Array:
    """For each setting, that the cell has just its symmetries."""
    scores = log_odds("setting", setting_measurements(evidence))
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def rigid_probabilities(evidence: Evidence, affine: Array) -> Array:
    """For each setting, that it is the largest rigid part of the setting that the cell has."""
    rigid = probability("rigid", rigid_measurements(evidence))
    rigid[evidence.misfits < 1e-6] = 1  # as p1 and p2 always are
    order = np.lexsort((evidence.misfits, -evidence.has.sum(axis=1)))  # the largest first
    is_part = (evidence.has[:, None] >= evidence.has[order]).all(axis=2)  # (whole, part)
    so_far = np.maximum.accumulate(is_part * rigid[order], axis=1)
    return (affine @ np.diff(so_far, axis=1, prepend=0))[np.argsort(order)]


def _unsteadiness(cell: MeanCell) -> list[float]:
    """How far the tiles disagree, drift and slant, and how many waves make up the cell."""
    waves = effective_count(cell.power[0])
    return [1 - cell.agreement, cell.strain, cell.slant + FRONTAL, waves]
