import numpy as np
import pytest
from scipy import ndimage

from escher101 import GROUPS, augment, classify, generate
from escher101.groups import group_named
from escher101.lattices import area
from escher101.references.pictures import OBLIQUE, wrong_cells
from escher101.robust.margins import inside_margins
from escher101.robust.tiles import Tiles
from escher101.robust.translations import with_translation
from tests.test_escher101.symmetry.test_lattice import same_lattice


def test_straightening_recovers_the_cell_and_the_drift():
    def source_of(rows, columns):
        return np.array([rows + 3 * np.sin(columns / 60), columns + 3 * np.cos(rows / 70)])

    pattern = generate("p4", cell_size=48)
    rows, columns = np.indices((256, 256))
    bent = ndimage.map_coordinates(pattern.images()[0], source_of(rows, columns), mode="reflect")
    found = classify(bent * (0.4 + rows / 500) + columns / 2000)
    assert found.group == "p4"
    assert found.scores["translation"] > 0.9

    # The 4-fold centres that were planted lie at the middle, and every half diagonal from there.
    drawn = found.placement.to_pixels(np.array([(0, 0), (1, 0), (0.5, 0.5), (-1, 1)], float))
    in_halves = (source_of(*drawn.T).T - 127.5) / 24
    assert np.abs(in_halves - in_halves.round()).max() * 24 < 0.7
    assert (in_halves.round().sum(axis=1) % 2 == 0).all()


def test_agreement_is_the_share_of_variance_that_repeats(rng):
    cell = rng.normal(size=(1, 1, 32, 1, 32))
    tiles = Tiles(cell + 0.5 * rng.normal(size=(1, 3, 32, 2, 32)), np.ones((3, 32, 2, 32)))
    assert (tiles.copies, tiles.repeats) == pytest.approx((6, 2))
    assert tiles.agreement == pytest.approx(1 / 1.25, abs=0.02)


@pytest.mark.parametrize("name", GROUPS)
def test_the_operations_that_are_drawn_hold_in_the_picture(name):
    view = augment(generate(name, seed=2, blur=1.5), seed=GROUPS.index(name), cycles=4, size=200)[0]
    placement = classify(view).placement
    points = np.random.default_rng(0).random((300, 2))

    def values_at(points):
        return ndimage.map_coordinates(view, placement.to_pixels(points).T, order=3)

    for operation in group_named(name).operations:
        moved = (points @ np.transpose(operation.matrix) + operation.shift) % 1
        assert np.corrcoef(values_at(points), values_at(moved))[0, 1] > 0.98
    assert (placement.cell - placement.symmetrised).std() < 0.05 * placement.cell.std()


def test_a_translation_inside_the_cell_divides_it():
    finer = with_translation(np.diag([10.0, 20]), np.array([0.5, 0.5]), 2)
    assert same_lattice(finer, np.array([[5.0, 10], [5, -10]]))
    assert area(with_translation(np.eye(2), np.array([0.2, 0.4]), 5)) == pytest.approx(0.2)


@pytest.mark.parametrize(("index", "parts"), [(0, (1, 1)), (1, (2, 1)), (2, (1, 2)), (3, (2, 2))])
def test_a_dot_of_three_pixels_in_some_cells_enlarges_the_cell(index, parts, rng):
    found = classify(wrong_cells(rng)["pictures"][index])
    assert found.group == "p1" and same_lattice(found.lattice, np.diag(parts) @ OBLIQUE, 0.01)


def test_a_frame_a_margin_and_a_caption_are_not_pattern(rng):
    page = np.pad(np.pad(rng.uniform(0.2, 0.8, (80, 90)), 6), 20, constant_values=1)
    page[-12:-8, 30:60] = rng.random((4, 30))
    inside = inside_margins(page[None])
    assert inside[29:103, 29:113].all()
    assert inside.sum() == inside[26:106, 26:116].sum()
