"""The group of a real picture, with a probability.

lattice → aligned tiles → mean cell → residuals of each symmetry → the groups' probabilities
"""

from collections import defaultdict
from functools import partial

import numpy as np

from escher101.classification import Classification, best_first, close_second
from escher101.placement import Placement
from escher101.robust.evidence import (
    ANY_STRETCH,
    NEARLY_RIGID,
    Evidence,
    affine_probabilities,
    measured,
    rigid_probabilities,
)
from escher101.robust.mean_cell import MeanCell
from escher101.robust.residuals import KINDS
from escher101.symmetry.symmetries import Setting
from escher_ising.backend import Array

NOTICEABLE_SLANT = 10  # degrees


def classify_robustly(cell: MeanCell, certainty: float) -> Classification:
    """`certainty` is the probability that the picture repeats on this cell."""
    evidence = measured(cell, NEARLY_RIGID)
    chances = rigid_probabilities(evidence, affine_probabilities(evidence))
    ranking, best = _ranked(evidence, chances)
    setting, lens = evidence.settings[best], evidence.focal_lengths[best]
    lattice, slant = cell.camera.from_the_front(cell.grid.homography, lens)
    placement = Placement(
        cell.values[0], cell.copies, cell.grid, lattice, setting, evidence.operations
    )

    worst = KINDS.index("worst")
    scores = dict(
        zip(evidence.operations, 1 - evidence.residuals[:, worst].clip(max=1), strict=True)
    )
    meant = dict(zip(evidence.operations, chances @ evidence.has, strict=True))
    tried = (evidence.misfits <= max(NEARLY_RIGID, evidence.misfits[best])) @ evidence.has
    names = setting.names(s for s, is_tried in zip(scores, tried, strict=True) if is_tried)
    return Classification(
        setting.group.name,
        confidence=min(certainty * ranking[setting.group.name], 1),
        lattice=placement.lattice,
        runner_up=close_second(ranking),
        slant=slant if slant >= NOTICEABLE_SLANT else 0,
        ranking=ranking,
        scores={"translation": 1 / (1 + cell.error * cell.copies)}
        | {names[s]: float(scores[s]) for s in names},
        evidence={"translation": certainty} | {names[s]: float(meant[s]) for s in names},
        symmetries=("translation", *setting.names(setting.symmetries).values()),
        placement=placement,
        find_affine_group=partial(affine_group, cell, setting),
    )


def affine_group(cell: MeanCell, own: Setting) -> str:
    """The group that the cell has when no motion is ruled out by the lattice's shape."""
    stretched = measured(cell, ANY_STRETCH)
    includes_own = [own.symmetries <= setting.symmetries for setting in stretched.settings]
    chances = affine_probabilities(stretched) * includes_own
    found = stretched.settings[_ranked(stretched, chances)[1]]
    return (found if chances.any() else own).group.name


def _ranked(evidence: Evidence, chances: Array) -> tuple[dict[str, float], int]:
    """Each group's probability, best first, and the likeliest setting of the best."""
    names = [setting.group.name for setting in evidence.settings]
    by_group: dict[str, float] = defaultdict(float)
    for name, chance in zip(names, chances.tolist(), strict=True):
        by_group[name] += chance
    ranking = best_first(by_group)
    return ranking, int(np.argmax(np.where(np.array(names) == next(iter(ranking)), chances, -1)))
