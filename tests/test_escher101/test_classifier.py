import numpy as np
import pytest

from escher101 import GROUPS, InputError, augment, classify, generate
from escher101.classifier import examined, shipped
from escher101.network_view import named_by, view_for_network
from escher101.pictures import picture_of


@pytest.mark.parametrize("unit", [1e-5, 1e-9])
def test_small_measurements_are_a_picture(unit):
    assert classify(unit * augment(generate("p4g"))[0]).group == "p4g"


@pytest.mark.parametrize("size", [128, 256])
def test_the_network_knows_upright_patterns(size):
    patterns = generate("all", count=30, seed=3)[::15]
    answers = [classify(image, "eschernet101").group for image in patterns.images(size)]
    assert np.mean(np.array(answers) == np.array(GROUPS)[patterns.labels]) > 0.9


@pytest.mark.parametrize("group", ["p4", "cm", "p6"])
def test_an_upright_view_is_drawn_anew_at_a_slant_and_a_turned_one_is_kept(group):
    patterns = generate(group)
    turned = augment(patterns, turn=33, cycles=5)[0]
    assert np.array_equal(view_for_network(turned)[0], turned)
    view, _ = view_for_network(patterns.images(128)[0])
    rows, columns = classify(view).lattice[0]
    assert np.degrees(np.arctan2(-rows, columns)) % 15 == pytest.approx(5, abs=0.3)


def test_a_view_that_is_drawn_anew_is_as_sharp_as_one_that_is_generated():
    def roughness(view):
        return np.hypot(*np.gradient(view)).mean()

    patterns = generate("p2", count=30)[0]
    view, _ = view_for_network(patterns.images()[0])
    wanted = augment(patterns, turn=20, cycles=128 / 24)[0]
    assert roughness(view) == pytest.approx(roughness(wanted), rel=0.06)


def test_one_generated_pattern_is_a_picture_and_several_are_refused():
    patterns = generate("pmg", count=2)
    assert classify(patterns[0]).group == "pmg"
    with pytest.raises(InputError, match=r"2 patterns: .* patterns\[0\]"):
        classify(patterns)


def test_a_network_names_a_batch_as_it_names_each_picture():
    pictures = [*augment(generate(["p4", "cm"])), np.zeros((32, 32)), augment(generate("p6"))[0]]
    shown = [examined(picture_of(picture), "eschernet102", False, 1) for picture in pictures]
    together = named_by(shipped("eschernet102", "cpu"), shown)
    assert [found.group for found in together] == ["p4", "cm", None, "p6"]
    alone = classify(pictures[-1], "eschernet102")
    assert together[-1].ranking == pytest.approx(alone.ranking, abs=1e-4)
