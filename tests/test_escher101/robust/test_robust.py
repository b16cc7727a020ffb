import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from benchmarks.non_patterns import NOT_PATTERNS, not_a_pattern
from benchmarks.pictures import MAKERS, photographed
from escher101 import GROUPS, InputError, augment, classify, generate

Y, X = np.indices((240, 240))
BASKET = np.where((X // 30 + Y // 30) % 2, abs(X % 10 - 4.5), abs(Y % 10 - 4.5)) < 3


def disc(period_y, period_x, radius, at=(12, 12)):
    return 1.0 * (np.hypot(Y % period_y - at[0], X % period_x - at[1]) < radius)


def view_of(name, cell=32, size=256, **settings):
    return augment(generate(name, blur=1.5, **settings), 1, cycles=128 / cell, size=size)[0]


@pytest.mark.parametrize("cycles", [(4, 8), (2, 2.5)])
def test_the_papers_patterns_and_their_controls(cycles):
    for scramble in (False, True):
        patterns = generate("all", count=3, seed=21, scramble=scramble)
        found = [classify(view) for view in augment(patterns, 22, cycles=cycles, reflect=True)]
        assert [f.group for f in found] == [GROUPS[label] for label in patterns.labels]


@pytest.mark.parametrize("kind", MAKERS)
def test_generated_pictures_get_their_group(kind, rng):
    """Half of the groups for each kind. benchmarks/classify_accuracy.py measures it properly."""
    allowed = kind.startswith(("small detail", "block", "drawn unsteadily", "sparse", "outlined"))
    names = GROUPS[list(MAKERS).index(kind) % 2 :: 2]
    wrong = [name for name in names if classify(MAKERS[kind](name, rng)).group != name]
    assert len(wrong) <= allowed, wrong


@given(
    name=st.sampled_from(GROUPS),
    seed=st.integers(0, 10**6),
    degrees=st.floats(0, 360),
    mirror=st.booleans(),
    invert=st.booleans(),
)
def test_turning_mirroring_and_inverting_change_nothing(name, seed, degrees, mirror, invert):
    picture = np.moveaxis(generate(name, 3, seed, cell_size=40).images(160), 0, -1)
    changed = ndimage.rotate(picture, degrees, order=1)  # with black corners
    changed = changed[:, ::-1] if mirror else changed
    assert classify(picture).group == classify(1 - changed if invert else changed).group == name


@pytest.mark.parametrize(
    ("picture", "group", "area"),
    [
        pytest.param((X // 8 + Y // 8) % 2, "p4m", 128, id="chessboard"),
        pytest.param((X % 22 == 0) | (Y % 20 == 0), "pmm", 440, id="grid, nearly square"),
        pytest.param((Y % 10 < 2) | ((X + Y // 10 * 40) % 80 < 2), "cmm", 800, id="long bricks"),
        pytest.param((Y % 16 < 2) | ((X + Y // 16 * 12) % 36 < 2), "p2", 576, id="stepped bricks"),
        pytest.param((Y + abs(X % 40 - 20)) % 24 < 12, "pmg", 960, id="zigzag"),
        pytest.param((X % 40 < 20) + disc(30, 40, 4, (15, 29.5)), "pmm", 1200, id="dotted stripes"),
        pytest.param((X % 30 < 10) | (Y % 40 == 0), "pmm", 1200, id="ladder with thin rungs"),
        pytest.param(disc(20, 20, 6) * (1 - disc(60, 80, 8)), "pmm", 4800, id="a vacancy"),
        pytest.param(BASKET, "p4g", 1800, id="basket weave"),
        pytest.param(
            (X % 24 > 1) * (Y % 24 > 1) * (1 - 0.15 * (X // 24 % 3 == 0)),
            *("pmm", 3 * 576),
            id="pale columns",
        ),
        pytest.param(disc(120, 120, 30, (60, 60)), "p4m", 14400, id="four discs"),
        pytest.param(disc(24, 24, 9) - disc(24, 48, 3), "pmm", 1152, id="every other marked"),
        pytest.param(disc(24, 24, 9) - disc(48, 48, 4), "p4m", 2304, id="one in four marked"),
    ],
)
def test_plain_geometry(picture, group, area):
    found = classify(picture)
    assert found.group == group
    assert abs(np.linalg.det(found.lattice)) == pytest.approx(area, rel=0.03)


@pytest.mark.parametrize(("cell", "size"), [(24, 1500), (500, 1100), (16, 40), (40, (100, 1200))])
def test_any_size_of_cell_and_picture(cell, size):
    found = classify(view_of("p31m", cell, size))
    assert found.group == "p31m"
    assert np.sqrt(abs(np.linalg.det(found.lattice))) == pytest.approx(cell, rel=0.01)


@pytest.mark.parametrize(("name", "shape"), [("cmm", {"angle": 15}), ("pmg", {"aspect": 8})])
def test_long_thin_cells(name, shape):
    found = classify(view_of(name, size=400, **shape))
    a, b = np.linalg.norm(found.lattice, axis=1)
    assert found.group == name
    assert max(a / b, b / a) == pytest.approx(shape.get("aspect", 1), rel=0.01)


def test_what_a_camera_does(rng):
    view = view_of("p4g", size=240)
    hidden, page = view.copy(), np.ones((900, 800))
    hidden[90:160, 80:170] = rng.random((70, 90))
    page[60:300, 500:740] = view
    depth = 1 + 0.15 * (Y - 120) / 120
    slanted = ndimage.map_coordinates(view, [120 + 0.8 * (axis - 120) / depth for axis in (Y, X)])
    shadow = view * np.where(X + Y > 220, 0.35, 1)
    noisy = view + rng.normal(0, 0.6, view.shape)
    assert [classify(p).group for p in (hidden, page, slanted, shadow, noisy)] == ["p4g"] * 5


def test_a_wall_of_unequal_bricks(rng):
    row, along = Y // 16, X + Y // 16 * 20
    bricks = rng.normal(0.4, 0.08, (15, 20))[row, along // 40] + rng.normal(0, 0.1, X.shape)
    wall = np.where((Y % 16 < 3) | (along % 40 < 3), 0.8, bricks)
    assert classify(photographed(255 * wall, rng)).group == "cmm"


def test_a_tilted_camera_leaves_the_larger_group_as_runner_up(rng):
    view = ndimage.affine_transform(view_of("p4m", size=300), [[1.04, 0.07], [0, 0.96]], order=1)
    found = classify(photographed(255 * view[:260, :260], rng))
    assert "p4m" in (found.group, found.runner_up)


@pytest.mark.parametrize("stretch", [1.03, 1.06, 1.1])
def test_a_stretch_adds_no_mirror(stretch, rng):
    view = ndimage.affine_transform(view_of("p6", cell=43, size=330), [stretch, 1], order=1)
    assert classify(photographed(255 * view[:280, :280], rng)).group in ("p6", "p2")


def test_a_hot_pixel_does_not_hide_the_pattern():
    picture = view_of("p4g")
    picture[100, 88], picture[31, 200] = 1e4, -300
    assert classify(picture).group == "p4g"


def test_exact_turns_show_up_a_mirror_that_only_nearly_holds():
    mirrored, turned = (view_of(name, size=160) for name in ("p6m", "p6"))
    found = classify(mirrored + 0.7 * turned)
    assert found.group == "p6" and found.scores["mirror T1"] > 0.92


def test_a_lattice_under_a_microscope(rng):
    angles = 0.2 + np.radians([0, 60, 120])
    atoms = sum(np.cos((X * np.cos(angle) + Y * np.sin(angle)) / 1.7) for angle in angles)
    assert classify(atoms + rng.normal(0, 2.5, X.shape)).group == "p6m"


def test_colour_counts_unless_it_is_set_aside():
    grey, tint = generate("p4m").images(200)[0], generate("p2").images(200)[0] - 0.5
    picture = 0.25 + 0.5 * grey[..., None] + 0.4 * tint[..., None] * [1, -0.212656 / 0.715158, 0]
    assert classify(picture).group == "p2"
    assert classify(picture, grey=True).group == "p4m"


def test_a_crop_picks_its_region():
    picture = np.hstack([view_of("pg", size=160), view_of("p6", size=160)])
    assert classify(picture, crop=(0, 0, 160, 160)).group == "pg"
    assert classify(picture, crop=(160, 0, 320, 160)).group == "p6"
    with pytest.raises(InputError, match="320 wide and 160 high"):
        classify(picture, crop=(0, 0, 160, 320))


def test_a_close_call_has_a_runner_up_and_less_confidence():
    mirrored, turned = (generate(name, cell_size=48).images()[0] for name in ("p4m", "p4"))
    answers = [classify(mirrored + share * turned) for share in np.linspace(0, 0.5, 11)]
    assert (answers[0].group, answers[-1].group) == ("p4m", "p4")
    assert answers[0].runner_up is answers[-1].runner_up is None
    closest = min(answers, key=lambda found: found.confidence)
    assert {closest.group, closest.runner_up} == {"p4", "p4m"} and closest.confidence < 0.9
    assert sum(closest.ranking.values()) == pytest.approx(1)
    assert closest.evidence["mirror T1"] == pytest.approx(closest.ranking["p4m"], abs=0.02)


@pytest.mark.parametrize("kind", NOT_PATTERNS)
def test_what_does_not_repeat_gets_no_group(kind, rng):
    for picture in (not_a_pattern(kind, rng), photographed(not_a_pattern(kind, rng), rng)):
        found = classify(picture)
        assert (found.group, found.confidence, found.lattice) == (None, 0, None)


@pytest.mark.parametrize(
    ("picture", "reason"),
    [
        (np.full((50, 50, 3), (0.2, 0.4, 0.6)), "blank"),
        (X % 20 < 8, "one direction"),
        (np.sin(X / 3 + Y / 5), "one direction"),
        ((X // 2 + Y // 2) % 2, "too fine"),
        (np.random.default_rng(0).random((90, 90)), "nothing in the picture repeats"),
    ],
)
def test_the_reason_is_given(picture, reason):
    assert reason in classify(picture).reason


@given(height=st.integers(16, 70), width=st.integers(16, 70), seed=st.integers(0, 10**6))
def test_no_small_picture_breaks_it(height, width, seed):
    rng = np.random.default_rng(seed)
    tile = rng.random(rng.integers(1, 60, 2)) < rng.random() ** 3
    found = classify(np.tile(tile, (70, 70))[:height, :width])
    assert 0 <= found.confidence <= 1 and (found.group is None) == (found.reason is not None)


def test_arrays_as_people_hold_them():
    view = view_of("pmg", size=128)
    deep = np.rint(view * 65535).astype(np.uint16)
    deep.flags.writeable = False
    ink = np.dstack([np.zeros((128, 128, 3)), view])
    forms = (deep, view.T, 255 * view, view > 0.5, ink, view.tolist())
    assert [classify(form).group for form in forms] == ["pmg"] * 6
    with pytest.raises(InputError, match="too small: 128 × 9"):
        classify(view[:9])
    with pytest.raises(InputError, match="unknown method"):
        classify(view, method="guess")


@pytest.mark.parametrize("method", ["robust", "umethod"])
def test_a_picture_on_a_gpu_gets_its_cells_back_there(cupy, method):
    view = view_of("p3m1", size=128)
    host, device = classify(view, method), classify(cupy.asarray(view), method)
    assert (device.group, device.confidence) == ("p3m1", host.confidence)
    assert np.array_equal(device.mean_cell.get(), host.mean_cell)
    assert np.array_equal(device.tile().get(), host.tile())
