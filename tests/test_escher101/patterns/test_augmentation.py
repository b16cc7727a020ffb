import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

from escher101 import InputError, augment, classify, generate
from escher101.patterns.augmentation import transformed_views

PATTERNS = generate("p1", count=12)
OFF = {"shift": None, "turn": None, "cycles": None}


@given(
    shift=st.tuples(st.floats(-64, 64), st.floats(-64, 64)),
    turn=st.floats(0, 360),
    cycles=st.floats(2, 8),
)
def test_a_view_is_scipys_affine_transform(shift, turn, cycles):
    values = (np.array([value]) for value in (shift, turn, cycles, False))
    view = transformed_views(PATTERNS[0], *values, size=40)[0]

    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    to_pattern = np.array([[cos, sin], [-sin, cos]]) * cycles / 4
    to_nodes = 48 * np.array([[0, 1], [-1, 0]]) / 32  # a points right, and b up
    offset = -to_nodes @ (to_pattern @ [19.5, 19.5] + shift)
    expected = ndimage.affine_transform(
        PATTERNS.cells[0] / 255, to_nodes @ to_pattern, offset, (40, 40), order=1, mode="grid-wrap"
    )
    assert_allclose(view, expected, atol=1e-4)


def test_each_step_alone():
    plain = augment(PATTERNS, **OFF)
    assert_array_equal(plain, augment(PATTERNS, seed=9, **OFF))
    assert_allclose(plain[:, 16:], plain[:, :-16], atol=1e-4)  # 8 cycles
    assert_allclose(augment(PATTERNS, **OFF | {"cycles": 4}), PATTERNS.images(128), atol=1e-4)
    assert_allclose(
        augment(PATTERNS, **OFF | {"turn": 90}), np.rot90(plain, axes=(1, 2)), atol=1e-4
    )
    assert_allclose(augment(PATTERNS, **OFF, reflect=1.0), plain[:, :, ::-1], atol=1e-4)
    assert np.abs(augment(PATTERNS, **OFF | {"shift": 0.1}) - plain).max() < 0.2
    assert np.abs(augment(PATTERNS, **OFF | {"shift": 16}) - plain).max() > 0.8


def test_reflect_mirrors_some():
    same = np.isclose(augment(PATTERNS, **OFF, reflect=True), augment(PATTERNS, **OFF))
    assert 2 < same.all(axis=(1, 2)).sum() < 10


@pytest.mark.parametrize("cycles", [(4, 8), (2, 3)])
def test_cycles_are_cells_across_the_view(cycles):
    views = augment(generate(["pg", "p6"], 6), cycles=cycles)
    measured = [128 / np.sqrt(abs(np.linalg.det(classify(view).lattice))) for view in views]
    assert cycles[0] - 0.02 < min(measured) < np.mean(cycles) < max(measured) < cycles[1] + 0.02


def test_a_smaller_view_is_a_crop():
    assert_allclose(augment(PATTERNS, size=64), augment(PATTERNS)[:, 32:96, 32:96], atol=1e-4)


@pytest.mark.parametrize(
    "bad",
    [{"cycles": (0, 8)}, {"turn": (1, 2, 3)}, {"shift": np.inf}, {"reflect": 2}, {"size": 0}],
    ids=str,
)
def test_bad_ranges_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        augment(PATTERNS, **bad)


def test_zoom_is_drawn_uniformly_and_100_percent_is_8_cycles(monkeypatch):
    patterns = generate("p1", 1)[[0] * 4000]
    monkeypatch.setattr("escher101.patterns.augmentation.transformed_views", lambda *x, size: x[3])
    zooms = 8 / augment(patterns, zoom=(1, 4))
    np.testing.assert_allclose(np.quantile(zooms, [0, 0.5, 1]), [1, 2.5, 4], atol=0.08)
    with pytest.raises(InputError, match="cycles or by zoom, not both"):
        augment(patterns, zoom=2, cycles=(2, 8))
