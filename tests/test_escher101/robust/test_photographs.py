"""Slant, stretch, noise, unequal cells and outlines; and what the answer gives back."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import ndimage

from escher101 import InputError, augment, classify, generate

Y, X = np.indices((256, 256))


def flat(name, cell=32, size=256, turn=20, **settings):
    patterns = generate(name, blur=1.5, **settings)
    return augment(patterns, shift=None, turn=turn, cycles=128 / cell, size=size)[0]


def on_the_plane(rows, columns, degrees, focal=256):
    """What a camera that is tilted about the rows sees at these pixels."""
    y, x, angle = rows - 127.5, columns - 127.5, np.radians(degrees)
    return np.array([y / np.cos(angle), x]) / np.maximum(1 + y * np.tan(angle) / focal, 0.2)


def slanted(name, degrees, focal=256):
    places = 399.5 + on_the_plane(Y, X, degrees, focal)
    return ndimage.map_coordinates(flat(name, size=800), places, order=1, mode="nearest")


def atoms(spacing, second=0.0):
    def spots(shift):
        y, x = ((axis / spacing + shift) % 1 - 0.5 for axis in (Y, X))
        return np.exp(-(y**2 + x**2) / 0.02)

    return spots(0) + second * spots(0.5)


@pytest.mark.parametrize(
    ("name", "degrees", "focal"), [("p4g", 50, 256), ("p6", 40, 190), ("p31m", 25, 350)]
)
def test_a_slanted_view_is_straightened(name, degrees, focal):
    found = classify(slanted(name, degrees, focal))
    assert found.group == name and found.slant == pytest.approx(degrees, abs=2)
    assert found.lengths[0] == pytest.approx(found.lengths[1], rel=0.03)

    # The cell that is drawn on the photograph is a true cell on the plane.
    corners = found.placement.to_pixels(np.array([(0, 0), (1, 0), (0, 1)], float))
    origin, a, b = on_the_plane(*corners.T, degrees, focal).T
    assert abs(np.linalg.det([a - origin, b - origin])) == pytest.approx(32**2, rel=0.03)


def test_a_crop_of_a_slanted_view_keeps_its_camera():
    found = classify(slanted("p4g", 40), crop=(90, 90, 256, 256))
    assert found.group == "p4g" and min(found.region[:2]) >= 90 and min(found.origin) > 90


def test_corners_give_the_horizon_and_the_region(rng):
    rows = np.array([60, 60, 240, 240])
    columns = 127.5 + np.array([-100, 100, 100, -100]) * (1 + (rows - 127.5) / 256)
    picture = np.where(Y < 55, flat("p3"), slanted("p4", 45))
    found = classify(picture, corners=np.column_stack([columns, rows]))
    assert found.group == "p4" and found.slant == pytest.approx(45, abs=2)
    with pytest.raises(InputError, match="in order"):
        classify(picture, corners=[(0, 0), (200, 200), (200, 0), (0, 200)])
    with pytest.raises(InputError, match="four points"):
        classify(picture, corners=[(0, 0), (1, 1)])


@pytest.mark.parametrize(
    ("name", "matrix", "left"),
    [
        ("p4g", [[1.3, 0], [0, 1]], "pgg"),
        ("p6", [[1, 0.3], [0, 1]], "p2"),
        ("p3m1", [[1.2, 0.3], [0, 0.9]], "p1"),
        ("pmg", [[1, 0], [0, 1]], "pmg"),
    ],
)
def test_the_affine_group_is_that_before_the_stretch(name, matrix, left):
    picture = ndimage.affine_transform(
        flat(name, size=300, turn=0), matrix, output_shape=(180, 180)
    )
    found = classify(picture)
    assert (found.group, found.affine_group, found.slant) == (left, name, 0)


def test_exact_tiles_with_inexact_turns():
    cell = generate("p6m", blur=1).cells[0].astype(float)
    n, (y, x) = len(cell), np.indices((52, 30)) / np.reshape((52, 30), (2, 1, 1))
    y, x = y + 0.008 * np.sin(4 * np.pi * y), x + 0.014 * np.sin(4 * np.pi * x)  # keeps cmm exact
    tile = ndimage.map_coordinates(cell, [n * (x + y), 2 * n * y], mode="grid-wrap")
    assert classify(np.tile(tile, (5, 8)) / 255).group == "p6m"


@pytest.mark.parametrize("second", [0.7, 0.9])
def test_a_second_atom_decides_the_cell(second, rng):
    found = classify(atoms(20, second) + rng.normal(0, 0.1, X.shape))
    assert found.group == "p4m" and found.lengths == pytest.approx((20, 20), rel=0.01)


def test_a_noisy_picture_is_judged_on_all_its_cells(rng):
    found = classify(atoms(10) + rng.normal(0, 0.5, X.shape))
    assert found.group == "p4m" and found.cells > 0.8 * 25.6**2


@pytest.mark.parametrize(("second", "name"), [(0.35, "p3m1"), (0.75, "p3m1"), (1, "p6m")])
def test_a_honeycomb_of_two_atoms_in_a_sheared_scan_by_an_oval_beam_with_a_tail(second, name, rng):
    u, v = (X + 0.75 * Y) / 18, Y / 15.6
    sites = np.zeros(X.shape)
    for height, a, b in [(1, 1 / 3, 2 / 3), (second, 2 / 3, 1 / 3)]:
        i, j = (u - a + 0.5) % 1 - 0.5, (v - b + 0.5) % 1 - 0.5
        sites += height * np.exp(-(i**2 - i * j + j**2) / 0.01)
    scan = ndimage.gaussian_filter(sites + 0.25 * np.roll(sites, 3, 1), (1.3, 2.2))
    assert classify(scan + rng.normal(0, scan.std(), X.shape)).affine_group == name


def test_two_lattices_are_not_blended(rng):
    found = classify(np.where(Y < 128, atoms(16), atoms(18)) + rng.normal(0, 0.05, X.shape))
    assert found.group == "p4m"
    assert any(found.lengths == pytest.approx((side, side), rel=0.015) for side in (16, 18))


def test_windows_with_their_own_blinds(rng):
    y, x, blinds = Y % 64, X % 42, rng.integers(10, 40, (4, 7))[Y // 64, X // 42]
    window = (abs(x - 20.5) < 12) & (y > 10) & (y < 50)
    sill = (abs(x - 20.5) < 16) & (y >= 50) & (y < 55)
    facade = np.select([window & (y < blinds), window, sill], [0.45, 0.15, 0.95], 0.65)
    assert classify(facade + rng.normal(0, 0.02, X.shape)).group == "pm"


def test_a_pattern_round_a_title(rng):
    title = np.where((Y % 24 < 8) & (abs(X - 128) < 50), rng.random(X.shape), 1)
    assert classify(np.where(np.hypot(Y - 128, X - 128) < 85, title, flat("p6", 24))).group == "p6"


def test_shapes_have_their_group_whatever_their_colours(rng):
    figures, count = ndimage.label(generate("p3", cell_size=64, blur=4).images()[0] > 0.55)
    colours = np.vstack([np.ones(3), rng.uniform(0, 0.7, (count, 3))])
    assert classify(colours[figures], shapes=True).group == "p3"
    with pytest.raises(InputError, match="only the robust"):
        classify(figures, "umethod", shapes=True)


def test_missing_pixels_have_no_say(rng):
    picture = flat("p4g")
    picture[100:130], picture[rng.random(X.shape) < 0.1] = np.nan, np.nan
    found = classify(picture)
    assert found.group == "p4g" and found.scores["translation"] > 0.9


@pytest.mark.parametrize(
    ("name", "shape"), [("p4g", {}), ("p31m", {}), ("cm", {"angle": 70}), ("p2", {"angle": 75})]
)
def test_the_tile_repeats_without_a_seam_and_has_the_group(name, shape):
    found = classify(flat(name, 40, **shape), pixel_size=0.5)
    assert_allclose(found.lengths, np.linalg.norm(found.lattice, axis=1) / 2)
    tiled = np.tile(tile := found.tile(), (4, 4))
    for axis in (0, 1):
        steps = np.abs(np.diff(tiled, axis=axis)).mean(axis=1 - axis)
        assert steps[tile.shape[axis] - 1] <= steps[: tile.shape[axis] - 1].max() * 1.2
    again = classify(tiled)
    assert again.group == name
    assert abs(np.linalg.det(again.lattice)) == pytest.approx(40**2, rel=0.03)


@pytest.mark.parametrize("method", ["robust", "umethod"])
def test_the_mean_cell_lies_at_the_origin(method, rng):
    clean = flat("p4", 40)
    found = classify(
        (0.25 + clean / 2 + rng.normal(0, 0.03, X.shape)), method, crop=(20, 30, 256, 256)
    )
    found = pickle.loads(pickle.dumps(found))
    nodes = np.moveaxis(np.indices(found.mean_cell.shape), 0, -1) / len(found.mean_cell)
    truth = ndimage.map_coordinates(clean, (found.origin + nodes @ found.lattice).T).T
    assert np.corrcoef(truth.ravel(), found.mean_cell.ravel())[0, 1] > 0.97
    turned = np.roll(np.rot90(found.symmetrised_cell), 1, axis=0)
    assert_allclose(turned, found.symmetrised_cell, atol=1e-6)
