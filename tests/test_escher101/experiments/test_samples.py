import tracemalloc
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from escher101 import GROUPS, generate
from escher101.elements import centres
from escher101.experiments.answers import answers_until, counts_for
from escher101.experiments.borrowing import LENDERS, borrowed_spectra
from escher101.experiments.original import GENERATORS
from escher101.experiments.patches import CELL, GREY, MIDDLE, patched
from escher101.experiments.samples import Sample
from escher101.experiments.settings import SIZES, Settings
from escher101.experiments.stretching import group_after, stretched
from escher101.experiments.training import SampleData, UntilLevel
from escher101.groups import TABLE, group_named
from escher101.lattices import area
from escher101.network.training.recipes import Phase, Recipe
from escher101.patterns.orbits import moved_nodes
from escher101.stimuli.purity import has_extra_symmetry
from escher101.symmetry import u_method


def cells_of(sample):
    return {cell.tobytes() for k in range(sample.shards) for cell in sample.shard(k).cells}


def test_a_sample_has_its_count_of_each_group_however_it_is_sharded():
    sample = Sample(7, (0,), shared=3, augmentation={"size": 8})
    counts = counts_for(lambda views: np.zeros(len(views), int), sample)
    assert (
        counts[:, 0].tolist() == [7] * 17 and len(cells_of(sample)) == len(sample) == counts.sum()
    )


def test_small_training_sets_lie_in_larger_ones_and_share_nothing_with_the_tests():
    settings = Settings(replace(SIZES["quick"], shared=6, test=6, examples=6), {})
    small, large = (cells_of(settings.trained(count).arguments[0]) for count in (2, 5))
    others = [cells_of(s) for s in (settings.test(), settings.examples(0), settings.examples(1))]
    assert small < large and len(large.union(*others)) == 17 * (5 + 3 * 6)


@pytest.mark.parametrize("balanced", [False, True])
def test_training_draws_on_all_of_its_sample_and_on_nothing_else(monkeypatch, balanced):
    monkeypatch.setattr("escher101.experiments.training.augment", lambda p, *_, **__: p.cells)
    sample = Sample(2, (0,), shared=1)
    data = SampleData(sample, batch=17, balanced=balanced)
    seen = {cell.tobytes() for step in range(30) for cell in data.batch(step, Phase(1))[0]}
    assert seen == cells_of(sample)
    assert (len(set(data.batch(3, Phase(1))[1])) == 17) == balanced


def test_memory_does_not_grow_with_the_test():
    def peak(count):
        tracemalloc.start()
        counts_for(lambda views: np.zeros(len(views), int), Sample(count, (0,), shared=10))
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    assert peak(80)[0] < 1.1 * peak(20)[0]


def test_a_pattern_with_a_borrowed_spectrum_has_exactly_its_own_group():
    patterns = borrowed_spectra(3)
    for label, group in enumerate(TABLE):
        own = patterns[patterns.labels == label]
        for operation in group.operations:
            moved = own.cells.reshape(3, -1)[:, moved_nodes(operation, own.cells.shape[1])]
            assert (moved == own.cells).all()
        assert not has_extra_symmetry(own.cells, group, own.lattices[0]).any()


def test_a_borrowed_spectrum_is_nearer_to_the_lenders_than_to_the_groups_own():
    def spectra(patterns):
        magnitudes = np.abs(np.fft.fft2(patterns.cells - 127.5)).reshape(17, 150, -1).mean(axis=1)
        return dict(zip(GROUPS, magnitudes, strict=True))

    borrowed, usual = spectra(borrowed_spectra(150)), spectra(generate("all", 150, seed=1))
    for group in set(GROUPS) - {"p4g"}:
        to_lender, to_own = (
            np.linalg.norm(borrowed[group] - usual[g]) for g in (LENDERS[group], group)
        )
        assert to_lender < to_own, group


@pytest.mark.parametrize(
    ("name", "side", "square", "rhombus", "masked"),
    [
        ("original", 600, 10_000, 5000, True),
        ("smaller size", 256, 1024, 512, True),
        ("equal areas", 256, 1024, 1024, True),
        ("adapted", 256, 1024, 1024, False),
    ],
)
def test_the_four_generators_differ_as_the_paper_says(name, side, square, rhombus, masked):
    generator = GENERATORS[name]
    lattices = [generator.lattice(group_named(g))[0] for g in ("p4", "cm", "p6")]
    assert [*map(area, lattices)] == pytest.approx([square, rhombus, rhombus], rel=0.07)
    picture = generator.picture(generator.tiles(group_named("p4"), 2, 0, "cpu")[0])
    assert picture.shape == (side, side) and (np.ptp(picture[:20, :20]) == 0) == masked


def neighbour_correlation(tiles):
    return np.corrcoef(tiles.ravel(), np.roll(tiles, 1, axis=2).ravel())[0, 1]


def test_the_originals_blur_is_one_pixel_at_any_size_and_resizing_coarsens_the_grain():
    """Blurred white noise has exp(−1 / 4σ²) between neighbours."""
    for name in ("original", "smaller size", "equal areas"):
        tiles = GENERATORS[name].tiles(group_named("p1"), 20, 0, "cpu")
        assert neighbour_correlation(tiles) == pytest.approx(np.exp(-1 / 4), abs=0.03)
    square, hexagonal = (
        GENERATORS["adapted"].tiles(group_named(g), 20, 0, "cpu") for g in ("p4", "p6")
    )
    assert hexagonal.shape[1:] == (60, 35)
    assert neighbour_correlation(hexagonal) > neighbour_correlation(square) + 0.1


def test_a_tiled_picture_has_its_group():
    generator = replace(GENERATORS["smaller size"], side=128, adapted=True)
    pictures = (generator.picture(generator.tiles(group, 4, 0, "cpu")[0]) for group in TABLE)
    assert tuple(u_method(picture).group for picture in pictures) == GROUPS


@pytest.mark.parametrize(
    ("degrees", "after"),
    [
        (0, "p1 p2 pm pg cm pmm pmg pgg cmm p2 pmm pgg p1 cm cm p2 cmm"),
        (45, "p1 p2 p1 p1 p1 p2 p2 p2 p2 p2 cmm cmm p1 p1 p1 p2 p2"),
        (15, "p1 p2 p1 p1 p1 p2 p2 p2 p2 p2 p2 p2 p1 p1 p1 p2 p2"),
    ],
)
def test_a_stretch_leaves_half_turns_and_the_axes_along_it_or_across_it(degrees, after):
    assert [group_after(group, degrees) for group in TABLE] == after.split()


def test_a_stretched_picture_has_the_group_that_the_rule_gives():
    pictures = stretched(45, 1).images(128)
    assert [u_method(x).group for x in pictures] == [group_after(g, 45) for g in TABLE]


def test_views_have_the_papers_zoom_unless_a_scale_is_given(monkeypatch):
    monkeypatch.setattr("escher101.experiments.samples.augment", lambda *_, **options: options)
    for given, used in [({}, {"zoom": (1, 2)}), ({"zoom": 1},) * 2, ({"cycles": 3},) * 2]:
        assert next(Sample(1, (0,), shared=1, augmentation=given).views())[0] == used


def test_a_test_goes_on_until_it_has_enough_errors(monkeypatch):
    wrong_once_in_17 = lambda sources: np.where(sources == 1, 0, sources)  # noqa: E731
    monkeypatch.setattr("escher101.experiments.answers.answerer", lambda *_: wrong_once_in_17)
    monkeypatch.setattr("escher101.experiments.samples.augment", lambda p, *_, **__: p.sources)
    sample = Sample(100, (0,), shared=10)
    for least, errors, shown in [(0, 25, 30), (17 * 50, 25, 50), (0, 400, 100)]:
        counts = answers_until("any", sample, least, errors)["counts"]
        assert counts.sum(axis=1).tolist() == [shown] * 17


@pytest.mark.parametrize(
    ("loss_at", "rates", "steps", "levelled"),
    [
        (lambda step, _: 2 / (1 + step / 500), (0.01,), 4000, False),
        (lambda step, _: max(2 - step / 500, 1), (0.01,), 2000, True),
        (lambda step, _: max(2 - step / 2200, 1), (0.01,), 4000, False),  # flat as the rate falls
        (lambda *_: np.log(17), (0.01,), 4000, False),  # it never began to learn
        (lambda _, rate: 1 + 10 * rate, (0.02, 0.01), 1200, True),
    ],
)
def test_a_training_stops_once_level_and_says_if_it_was_cut_short(loss_at, rates, steps, levelled):
    def planted(*_, **__):
        return loss_at(training.step, training.rate()), {}

    net = SimpleNamespace(parameters={}, classes=GROUPS, fast=False, loss_and_gradients=planted)
    data = SimpleNamespace(batch=lambda *_: ())
    training = UntilLevel(net, Recipe("tied", 4000, 2, rates), data)
    training.run()
    assert (training.step, training.is_level()) == (pytest.approx(steps, abs=1), levelled)


def test_a_patch_has_its_size_and_lies_far_from_every_rotation_centre():
    pattern = replace(generate("p2"), cells=np.zeros((1, 48, 48), np.uint8))
    assert not patched(pattern, 0).cells.any()
    for side in (6, 18, 30):
        share = (patched(pattern, side).cells == GREY).mean()
        assert CELL * share**0.5 == pytest.approx(side, abs=0.7)
    points = np.array([centre.point for centre in centres(group_named("p2").operations)])
    assert np.argwhere(patched(pattern, 6).cells[0]).mean(axis=0).tolist() == [48 * MIDDLE] * 2
    assert CELL * np.linalg.norm(points - MIDDLE, axis=1).min() > 10
