import math
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from escher101 import EscherNet, augment, generate, group_named
from escher101.network.initialisation import he, initialise
from escher101.network.pictures import predict, random_view
from escher101.network.training import data as data_module
from escher101.network.training import mixtures
from escher101.network.training.data import GeneratedData
from escher101.network.training.flaws import flawed
from escher101.network.training.folders import SIDE, Labelled
from escher101.network.training.loop import Diverged, Record, Training
from escher101.network.training.picture_data import PictureData
from escher101.network.training.rates import falling_rate
from escher101.network.training.recipes import PRESETS, Phase, Recipe
from escher101.patterns.orbits import read_through
from escher101.stimuli import sets

SMALL = Recipe("products", 30, batch=17, rates=(0.02,), phases=(Phase(1, 44),), held_out=1)


@pytest.fixture
def cells_seen(monkeypatch):
    """Batches hold the patterns' cells in place of views of them."""
    for name in ("augment", "transformed_views"):
        monkeypatch.setattr(data_module, name, lambda patterns, *_, **__: patterns.cells)
    monkeypatch.setattr(sets, "BATCH", 2)
    monkeypatch.setitem(mixtures.PAPER_PATTERNS, "batch", 2)

    def seen(data, steps):
        batches = (data.batch(step, Phase(1))[0] for step in steps)
        return [cell.tobytes() for batch in batches for cell in batch]

    return seen


def test_the_papers_preset():
    recipe = PRESETS["paper"]
    assert (recipe.batch, recipe.rates, recipe.patterns) == (250, (0.01, 0.005, 0.001), 48_000)
    assert recipe.phase(0) == recipe.phase(recipe.steps - 1) == Phase(1, 128)
    assert recipe.phase(0).patterns.kinds == [(1, {"batch": 500})] == [(1, recipe.test_patterns)]
    assert recipe.phase(0).views.kinds == [(1, {"zoom": (1, 2)})] == [(1, recipe.test_views)]
    assert not recipe.muon


def brief(preset):
    recipe = replace(PRESETS[preset], steps=5, batch=4, patterns=2, held_out=1, test_patterns={})
    phases = [replace(phase, patterns=mixtures.only({})) for phase in recipe.phases]
    recipe = replace(recipe, phases=phases)
    return Training(EscherNet(architecture=recipe.architecture), recipe, GeneratedData(recipe))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_trains_without_exploding_or_dying(preset):
    training = brief(preset)
    assert max(training.steps()) < 3 * math.log(17) and training.log[-1].step == 5


def test_the_papers_recipe_explodes_from_hes_weights_without_its_clip():
    training = brief("paper")
    training.recipe = replace(training.recipe, clip=None)
    initialise(training.net.layers, he, np.random.default_rng(0))
    with np.errstate(all="ignore"), pytest.raises(Diverged, match="the loss is"):
        list(training.steps())


def test_a_spike_of_the_gradient_moves_the_papers_weights_no_further_than_its_clip():
    training = brief("paper")
    bias = training.net.parameters["conv5.bias"]
    gradients = {name: np.zeros_like(w) for name, w in training.net.parameters.items()}
    gradients["conv5.bias"][0] = 1000
    training.update(gradients, rate=0.01)
    assert bias[0] == pytest.approx(-0.01 * 2 * (1 + 0.98))


def test_a_network_whose_units_have_died_stops_the_run():
    training = brief("eschernet102")
    training.net.parameters["dense1.bias"][:] = -1000
    with pytest.raises(Diverged, match="has died"):
        list(training.steps())
    assert not training.log


def test_a_network_that_still_answers_to_one_view_in_fifty_has_died(rng):
    training, logits = brief("eschernet102"), np.tile(rng.normal(size=17), (500, 1))
    logits[::50] += rng.normal(size=(10, 17))
    with pytest.raises(Diverged, match="has died"):
        training._check_alive(logits)
    logits[::5] += rng.normal(size=(100, 17))
    training._check_alive(logits)


def test_the_held_out_patterns_are_cut_from_full_batches():
    patterns = GeneratedData(replace(PRESETS["paper"], held_out=2))._test_patterns
    whole = generate("p2", 500, (0, data_module.TEST_PATTERNS))
    assert np.array_equal(patterns.cells[2:4], whole.cells[:2])


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_centres_only_weights_that_its_network_has(name):
    net = EscherNet(None, architecture=PRESETS[name].architecture)
    assert set(PRESETS[name].centred) <= net.parameters.keys()


@pytest.mark.parametrize("balanced", [False, True])
def test_each_pass_shows_every_pattern_once_and_none_that_is_held_out(cells_seen, balanced):
    data = GeneratedData(replace(SMALL, patterns=5, batch=5, balanced=balanced))
    first, second = cells_seen(data, range(17)), cells_seen(data, range(17, 34))
    assert len(set(first)) == 85 and set(first) == set(second) and first != second
    others = [*data.held_out()[0], *generate("all", 2, seed=0).cells]
    assert not set(first) & {cell.tobytes() for cell in others}


@pytest.mark.usefixtures("cells_seen")
def test_a_batch_of_the_papers_has_every_group_equally_often():
    data = GeneratedData(replace(PRESETS["paper"], patterns=21))
    counts = [np.bincount(data.batch(step, Phase(1))[1]) for step in range(17)]
    assert np.unique(counts).tolist() == [14, 15] and set(np.sum(counts, axis=0)) == {250}


def test_without_a_set_no_pattern_is_seen_twice(cells_seen):
    assert len(set(cells_seen(GeneratedData(replace(SMALL, batch=20)), range(5)))) == 100


def test_a_pattern_is_augmented_afresh_and_a_batch_depends_on_its_step_alone():
    data, phase = GeneratedData(replace(SMALL, patterns=1)), Phase(1, 32)
    (views, labels), (again, labels_again) = data.batch(0, phase), data.batch(1, phase)
    differences = views[labels.argsort()] - again[labels_again.argsort()]
    assert abs(differences).mean(axis=(1, 2)).min() > 0.1
    assert np.array_equal(GeneratedData(data.recipe).batch(1, phase)[0], again)


def test_varied_patterns_include_controls_labelled_p1():
    data = GeneratedData(replace(SMALL, patterns=25, batch=17 * 25))
    labels = data.batch(0, Phase(1, 8, mixtures.GRAINS_AND_CONTROLS))[1]
    assert np.bincount(labels).tolist() == [22 + 3 * 17] + [22] * 16


def test_each_kind_of_view_is_what_augment_makes_with_its_options():
    data, views = GeneratedData(replace(SMALL, patterns=3, batch=48)), mixtures.ALL_SCALES
    phase = Phase(1, 16, views=views)
    made, patterns = data.batch(0, phase)[0], data._stream(0, 48, phase.patterns)
    for _, part, options in views.parts(48):
        expected = augment(patterns[part], (0, data_module.VIEWS, 0), size=16, **options)
        assert np.array_equal(made[part], expected)


@pytest.mark.parametrize("name", ["p4g", "p3", "p3m1", "p31m", "p6", "p6m"])
def test_flaws_leave_exact_only_the_operations_that_move_whole_pixels(name):
    exact = generate(name, 30)
    cells = flawed(exact, seed=0).cells
    likeness = [
        np.corrcoef(cells.ravel(), read_through(cells, operation).ravel())[0, 1]
        for operation in group_named(name).operations
    ]
    inexact = [value for value in likeness if value < 0.999]
    assert len(inexact) == (0 if name == "p4g" else 2 * len(likeness) // 3)
    assert all(0.4 < value < 0.9 for value in inexact)


@pytest.mark.parametrize("name", PRESETS)
def test_the_shares_of_a_mixture_add_up_to_one(name):
    for phase in PRESETS[name].phases:
        for mixture in (phase.patterns, phase.views):
            assert sum(share for share, _ in mixture.kinds) == pytest.approx(1)


def test_a_single_rate_rises_stays_and_falls():
    rates = [falling_rate(2, step, steps=1000) for step in (0, 49, 300, 650, 999)]
    assert rates == pytest.approx([2 / 50, 2, 2, 1, 2 / 700])


def test_several_rates_are_each_kept_until_the_loss_levels_off():
    recipe = replace(SMALL, rates=(3, 2, 1))
    training = Training(EscherNet(architecture="products"), recipe, GeneratedData(recipe))
    for loss in [math.log(17)] * 10 + [2, 1] + [0.999] * 5 + [0.5] * 20:
        training.log.append(Record(0, 0, training.rate(), loss, 0, 0))
    assert [record.rate for record in training.log] == [3] * 17 + [2] * 6 + [1] * 14


def test_training_learns_to_tell_stripes_from_spots(rng, tmp_path):
    rows, columns = np.sin(np.indices((SIDE, SIDE)) / 2)
    kinds = np.array([rows, rows * columns]).repeat(15, axis=0)
    pictures = np.uint8(128 + 80 * kinds + rng.uniform(-40, 40, kinds.shape))
    recipe = replace(SMALL, steps=40, batch=6, muon=True, held_out=30)
    data = PictureData(
        Labelled(pictures, np.repeat([0, 1], 15), ("stripes", "spots"), np.arange(30)), recipe
    )
    assert sorted([*data.tested, *data.trained]) == list(range(30)) and len(data.tested) == 6
    training = Training(EscherNet(architecture="products", classes=data.classes), recipe, data)
    losses = list(training.steps())
    assert [record.images for record in training.log] == [60, 120, 180, 240]
    assert training.log[1].loss == pytest.approx(np.mean(losses[10:20]))
    assert training.log[-1].held_out_accuracy == 1
    for name, picture in (("stripes", pictures[0].T), ("spots", pictures[-1])):
        Image.fromarray(picture).resize((600, 600)).convert("RGB").save(tmp_path / "new.jpg")
        assert next(iter(predict(training.net, tmp_path / "new.jpg"))) == name


@pytest.mark.parametrize("size", [60, 128])
def test_a_view_of_a_picture_stays_inside_it(size, rng):
    for ramp in np.indices((SIDE, SIDE), np.uint8):  # beyond an edge it would stop rising
        for _ in range(10):
            view = 255 * random_view(ramp, rng.random(4), size)
            down, across = np.diff(view, axis=0), np.diff(view, axis=1)
            assert np.ptp(down) < 1e-3 and np.ptp(across) < 1e-3
            assert 1 <= np.hypot(down[0, 0], across[0, 0]) <= 2.01


def test_the_pages_of_a_stack_are_not_both_trained_and_tested_on():
    files, labels = np.array([0, 0, 0, 1, 1, 1, 2, 2]), np.repeat([0, 1], [6, 2])
    data = PictureData(Labelled(None, labels, "ab", files), replace(SMALL, held_out=2))
    assert np.bincount(labels[data.tested]).tolist() == [2, 1]
    assert np.bincount(labels[data.trained]).tolist() == [3, 1]  # b has only one file
    assert set(files[data.tested]) & set(files[data.trained]) == {2}
