"""Reference cases: from a folded cell to its group, by the U-Method and the robust classifier."""

from dataclasses import replace
from typing import Any

import numpy as np

from escher101.classification import Classification
from escher101.classifier import classify
from escher101.groups import GROUPS
from escher101.network_view import view_for_network
from escher101.references import pictures as made
from escher101.references.repetition import FITTED, PAPERS_TESTS, TESTS, cell_of
from escher101.robust import evidence
from escher101.robust.classifier import classify_robustly
from escher_ising.backend import Array, to_host
from escher_ising.pixels import as_picture
from escher_ising.reference import Case

AXES = ("T1", "T2", "D1", "D2")
TRIED = (
    "translation",
    *(f"turn {fold}" for fold in (2, 3, 4, 6)),
    *(f"{kind} {axis}" for kind in ("mirror", "glide") for axis in AXES),
)


def _table(answers: list[Classification]) -> dict[str, Any]:
    return {
        "groups": [[found.group == group for group in GROUPS] for found in answers],
        "rankings": [[found.ranking.get(group, 0) for group in GROUPS] for found in answers],
        "lattices": [found.lattice for found in answers],
        "confidences": [found.confidence for found in answers],
        "scores": [[found.scores.get(name, 0) for name in TRIED] for found in answers],
    }


def _answers(pictures: Array, *method: str) -> dict[str, Any]:
    return _table([classify(picture, *method) for picture in pictures])


def _photographs(slanted: Array, stretched: Array, bricks: Array) -> dict[str, Any]:
    answers = [classify(slanted), classify(stretched), classify(bricks, shapes=True)]
    return {
        "groups": [[found.group == group for group in GROUPS] for found in answers],
        "affine_groups": [[found.affine_group == group for group in GROUPS] for found in answers],
        "slants": [found.slant for found in answers],
        "lengths": np.sort([found.lengths or (0, 0) for found in answers]),
    }


def _residuals(picture: Array) -> dict[str, Any]:
    found = evidence.measured(cell_of(picture), 0.05)
    return {"residuals": found.residuals, "chance": found.chance, "translations": found.noise}


def _evidence(picture: Array, values: Array) -> dict[str, Any]:
    found = evidence.measured(cell_of(picture), evidence.NEARLY_RIGID)
    given = to_host(values)[: len(found.residuals), None] * np.ones(len(found.noise))
    found = replace(found, residuals=given)
    affine = evidence.affine_probabilities(found)
    stretched = [replace(found, misfits=k * found.misfits) for k in (1, 3, 9, 27)]
    rigid = [evidence.rigid_probabilities(each, affine) for each in stretched]
    return {"log_probabilities": np.log(affine), "rigid": rigid}


def _placement(picture: Array) -> dict[str, Any]:
    found = classify_robustly(cell_of(picture), certainty=0.8)
    if found.placement is None:
        return {}
    corners = found.placement.to_pixels(np.array([(0, 0), (1, 0), (0, 1), (-1, -1)], float))
    cells = {"cell": found.mean_cell, "symmetrised": found.symmetrised_cell, "tile": found.tile()}
    return {"corners": corners, "confidence": found.confidence, **cells}


CASES = [
    Case(
        "escher101.umethod",
        "the scores and margins of six views",
        "EscherNet 101, §4.5",
        PAPERS_TESTS + "test_umethod.py::test_the_eight_tests_give_each_groups_signature",
        1e-3,
        "float32 FFTs, and a peak placed between the nodes",
        made.views,
        lambda pictures: _answers(pictures, "umethod"),
        recipe="`symmetry/umethod.py::u_method`. For each picture: `groups`, one-hot; `rankings`, "
        "each group's margin or 0; `lattices`; `confidences`; `scores` of the translation, turns "
        "2, 3, 4 and 6, mirrors T1, T2, D1 and D2, and those glides, or 0 if not tried.",
    ),
    Case(
        "escher101.robust",
        "the residuals and probabilities of six views",
        "ours",
        TESTS + "test_robust.py::test_generated_pictures_get_their_group",
        2e-3,
        "as for the U-Method, and the 8-norm follows the largest single difference",
        made.views,
        _answers,
        recipe="`robust/classifier.py::classify_robustly`. As the case `umethod`, with "
        "probabilities for margins: `groups`, `rankings`, `lattices`, `confidences`, `scores`.",
    ),
    Case(
        "escher101.photographs",
        "the answers for a slanted view, a stretched pattern, and the shapes of a coloured wall",
        "ours",
        TESTS + "test_photographs.py::test_a_slanted_view_is_straightened",
        *FITTED,
        lambda rng: {
            make.__name__: make(rng)["picture"]
            for make in (made.slanted, made.stretched, made.bricks)
        },
        _photographs,
        recipe="`classifier.py::classify`, for the `bricks` with shapes. For each picture: "
        "`groups` and `affine_groups`, one-hot; `slants`; `lengths`, the shorter first.",
    ),
    Case(
        "escher101.asymmetry",
        "the residuals of a pattern in which one pale dot breaks a mirror",
        "ours",
        TESTS + "test_robust.py::test_plain_geometry",
        2e-3,
        "as for the robust classifier",
        made.dots,
        _residuals,
        recipe="`robust/residuals.py::residuals`. The symmetries that the lattice allows within "
        "0.05, in the order of `symmetries.py::symmetries_of`, each at its best shift: their "
        "`residuals`, and those of `chance` and the `translations`.",
    ),
    Case(
        "escher101.evidence",
        "each setting's probability, from given residuals on a worn pattern, ever more stretched",
        "ours",
        TESTS + "test_robust.py::test_a_close_call_has_a_runner_up_and_less_confidence",
        *FITTED,
        lambda rng: made.worn(rng) | {"values": 10 ** rng.uniform(-2.5, 0, 60)},
        _evidence,
        recipe="`robust/evidence.py::affine_probabilities`, "
        "`robust/evidence.py::rigid_probabilities`. The first `values` stand as every residual of "
        "the symmetries within 0.2: `log_probabilities` of each setting, and `rigid` with the "
        "misfits times 1, 3, 9 and 27.",
    ),
    Case(
        "escher101.placement",
        "where the group's own cell lies on a worn pattern",
        "ours",
        TESTS + "test_cells.py::test_the_operations_that_are_drawn_hold_in_the_picture",
        *FITTED,
        made.worn,
        _placement,
        recipe="`placement.py::Placement`. The robust answer at certainty 0.8: its `confidence`, "
        "its mean `cell`, the `symmetrised` one, its `tile`, and in pixels the `corners` (0, 0), "
        "(1, 0), (0, 1) and (−1, −1).",
    ),
    Case(
        "escher101.network_view",
        "a worn pattern, drawn anew at the scale that the networks know",
        "ours",
        "tests/test_oracles.py::test_a_view_drawn_anew_is_the_generators_own_at_that_slant_and_scale",
        0.02,
        "an equalised 8-bit cell of few nodes, in which rounding can swap a few ranks",
        made.worn,
        lambda picture: {"corner": view_for_network(as_picture(picture))[0][:32, :32]},
        recipe="`network_view.py::view_for_network`. The view's `corner` (0:32, 0:32).",
    ),
]
