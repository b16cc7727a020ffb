import numpy as np
import pytest

from escher101 import GROUPS, augment, classify, generate
from escher101.groups import (
    IDENTITY,
    REFLECTION_A,
    REFLECTION_SUM,
    ROTATION_2,
    Operation,
    group_named,
)
from escher101.motions import moved_cells
from escher101.symmetry.folding import fold
from escher101.symmetry.scores import best_matches
from escher101.symmetry.symmetries import Setting, Symmetry
from escher101.symmetry.umethod import margin, u_method
from tests.test_escher101.test_groups import SIGNATURES


@pytest.mark.parametrize("name", GROUPS)
def test_the_eight_tests_give_each_groups_signature(name):
    turns, flips = SIGNATURES[name]
    expected = {"translation", *(f"turn {fold}" for fold in turns)}
    for axis, flip in zip(("T1", "T2", "D1", "D2"), flips, strict=True):
        expected |= {"m": {f"mirror {axis}"}, "g": {f"glide {axis}"}, "-": set()}[flip]
    found = classify(
        augment(generate(name, seed=1, blur=1), seed=GROUPS.index(name))[0], method="umethod"
    )
    assert found.group == name
    assert {test for test, score in found.scores.items() if score > 0.9} == expected


def test_the_fold_is_the_mean_of_the_cells(rng):
    cell = rng.normal(size=(1, 16, 16))
    noisy = np.tile(cell, (12, 12)) + 0.5 * rng.normal(size=(1, 192, 192))
    mean, cells, correlation = fold(noisy, np.ones((192, 192)), 16 * np.eye(2))
    assert (mean - cell).std() == pytest.approx(0.5 / cells**0.5, rel=0.15)
    assert correlation == pytest.approx(cell.var() / (cell.var() + 0.25), abs=0.02)


def test_a_large_picture_of_small_cells_is_examined_close_up():
    view = augment(generate("p4g", blur=1), cycles=10, size=1400)[0]
    found = classify(view, "umethod")
    assert found.group == "p4g" and found.lengths == pytest.approx((12.8, 12.8), rel=0.01)


@pytest.mark.parametrize("name", ["p1", "pg", "p4"])
def test_the_blank_page_around_a_pattern_is_left_out(name):
    page = np.pad(generate(name, blur=1.5).images(96)[0], (16, 40), constant_values=1)
    found = classify(page, "umethod")
    assert found.group == name and found.scores["translation"] > 0.98


def test_rounding_does_not_move_a_score_on_a_hexagonal_lattice(rng):
    for view in augment(generate(["p3", "p3m1", "p31m", "p6"], count=2, seed=5)):
        again = view * (1 + 2e-7 * rng.standard_normal(view.shape))
        assert u_method(again).scores == pytest.approx(u_method(view).scores, abs=1e-5)


def test_stripes_and_noise_get_no_group(rng):
    for picture in (np.indices((99, 99))[1] % 20 < 8, rng.random((99, 99))):
        assert classify(picture, "umethod").group is None


def test_the_margin_is_the_weakest_present_less_the_strongest_absent():
    turn, mirror = Symmetry("turn", ROTATION_2), Symmetry("mirror", REFLECTION_A)
    scores = {turn: 0.9, mirror: 0.4}

    def margin_with(*symmetries):
        setting = Setting(group_named("p1"), ((1, 0), (0, 1)), frozenset(symmetries))
        return margin(setting, scores, translation=0.95, chance=0.25)

    assert margin_with() == pytest.approx(0.05)
    assert margin_with(turn) == pytest.approx(0.5)
    assert margin_with(turn, mirror) == pytest.approx(0.15)


def test_the_papers_accuracy_is_reached():
    patterns = generate("all", count=10, seed=11)
    answers = [classify(view, method="umethod").group for view in augment(patterns, seed=12)]
    right = sum(a == GROUPS[label] for a, label in zip(answers, patterns.labels, strict=True))
    assert right >= 0.964 * len(patterns)


def test_a_mirror_is_found_between_the_nodes_of_a_hexagonal_cell():
    cell = generate("p31m", blur=2).cells[:, ::3, ::3].astype(np.float32)
    moved = moved_cells(cell - cell.mean(), [Operation(IDENTITY, (0.5 / 16, 0))])[0]
    (found,), _ = best_matches(moved, [Symmetry("mirror", REFLECTION_SUM)])
    miss = (np.array(found.shift) * 16 - (0.5, -0.5) + 8) % 16 - 8
    assert np.abs(miss).max() < 0.2
