import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import median_filter

from escher_ising.errors import Notice
from isingprior import InputError, IsingModel, cut_patches, denoise, dither, learn, restoration
from isingprior.dithering.riemersma import riemersma
from isingprior.restoration.calibration import calibrate, calibrated
from isingprior.restoration.dots import count_dots, without_own_dots
from isingprior.restoration.local_field import prior_field


@pytest.fixture
def model(photograph):
    return learn(cut_patches(dither(photograph)[:, :256], 8), "nmf")


@pytest.fixture
def clean(photograph):
    return dither(photograph)[:, 256:509]  # the half that the model has not seen


def flipped(picture, rng, share=0.1):
    return np.where(rng.random(picture.shape) < share, -picture, picture)


@pytest.mark.parametrize("side", [4, 6, 8])
def test_the_field_of_a_uniform_lattice_is_the_sum_of_the_neighbours(rng, side):
    """The links lie inside blocks of 2 × 2, so that no patch on the even grid cuts one."""
    block = np.indices((side, side)).reshape(2, -1) // 2
    w = 0.3 * ((block[:, :, None] == block[:, None]).all(axis=0) - np.eye(side**2))
    x = rng.normal(size=(1, 14, 10)).astype(np.float32)
    sums = x.reshape(7, 2, 5, 2).sum(axis=(1, 3)).repeat(2, axis=0).repeat(2, axis=1)
    found = prior_field(x, IsingModel(w, np.full(side**2, 0.5)))
    assert_allclose(found, 0.5 + 0.3 * (sums - x), atol=1e-5)


def test_calibration_finds_planted_gains(rng):
    predictors, context = rng.normal(size=(2, 2, 100_000)).astype(np.float32)
    gains = np.array([[0.3, -0.5], [0.8, 0.1]])
    clean = np.where(
        rng.uniform(-1, 1, 100_000) < np.tanh(calibrated(predictors, context, gains)), 1, -1
    )
    assert_allclose(calibrate(predictors, context, flipped(clean, rng), 0.8), gains, atol=0.03)


def test_a_third_fewer_errors_than_the_input_and_a_median_filter(model, clean, rng):
    noisy = flipped(clean, rng)
    rivals = [(picture != clean).mean() for picture in (noisy, median_filter(noisy, 3))]
    assert (denoise(noisy, model, flip=0.1) != clean).mean() < 2 / 3 * min(rivals)


@pytest.mark.parametrize("share", [0.005, 0.02, 0.2])
def test_the_share_of_flips_is_found_and_the_picture_gains(model, clean, rng, share):
    noisy = flipped(clean, rng, share)
    assert restoration.estimate_flip(noisy, model) == pytest.approx(share, rel=0.1, abs=0.003)
    assert (denoise(noisy, model) != clean).mean() < 0.8 * share


@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize("method", ["riemersma", "floyd"])
def test_fine_detail_in_a_clean_dither_is_not_taken_for_flips(rng, method, full_range):
    """Hairs and glints, at which sure predictions fail, on a smooth ground with no plain part."""
    grey = 0.5 + 0.3 * np.sin(np.indices((384, 384)) / 50).prod(axis=0)
    for row, column in rng.integers(128, size=(150, 2)):
        grey[row : row + 4, column : column + 4] = (row + column) % 2
    clean = dither(grey, method, full_range=full_range)
    model = learn(cut_patches(clean, 8), "nmf")
    assert (denoise(clean, model) != clean).mean() < 0.0004


def test_flips_that_mislead_their_neighbours_are_not_counted_twice(rng):
    grey = 0.5 + 0.2 * np.sin(np.indices((384, 384)) / 50).prod(axis=0)
    clean = dither(grey, full_range=True)
    model, noisy = learn(cut_patches(clean, 8), "nmf"), flipped(clean, rng, 0.05)
    assert restoration.estimate_flip(noisy, model) == pytest.approx(0.05, abs=0.01)


def dusk(tone):
    """A dither with no plain part: its darkest grey is a scatter of white dots."""
    grey = tone + 0.2 * np.sin(np.indices((384, 384)) / 120).prod(axis=0) ** 2
    return np.where(riemersma(grey), 1, -1)


@pytest.mark.parametrize("share", [0, 0.02, 0.1])
@pytest.mark.parametrize("corner", [(0, 0), (1, 0), (3, 5)])
@pytest.mark.parametrize("colour", [1, -1])
def test_dots_that_keep_apart_give_the_share_of_flips(rng, share, corner, colour):
    clean = colour * dusk(0.08)[corner[0] :, corner[1] :]
    noisy = flipped(clean, rng, share) * (rng.random(clean.shape) > 0.05)
    assert without_own_dots(0.5, count_dots(noisy)) == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_flips_alone_do_not_keep_apart(seed):
    noisy = flipped(np.ones((200, 200)), np.random.default_rng(seed))
    assert without_own_dots(0.5, count_dots(noisy)) == 0.5


@pytest.mark.parametrize("share", [0, 0.02, 0.1, 0.2])
@pytest.mark.parametrize("tone", [0.03, 0.1])
def test_dark_grey_is_not_taken_for_black_with_flips(model, rng, tone, share):
    clean = dusk(tone)
    noisy = flipped(clean, rng, share)
    assert (denoise(noisy, model) != clean).mean() <= (noisy != clean).mean() + 0.0002


@pytest.mark.parametrize("tone", [0.03, 0.1])
def test_the_dots_of_every_tile_correct_the_estimate(model, rng, tone):
    clean = np.hstack([rng.choice([-1, 1], (384, 420)), dusk(tone)])
    noisy = flipped(clean, rng, 0.02)
    assert restoration.estimate_flip(noisy, model) == pytest.approx(0.02, abs=0.008)


@pytest.mark.parametrize("tone", [0.95, 0.9, 0.75])
def test_dots_in_one_part_of_a_page_do_not_spoil_the_estimate(model, rng, tone):
    grey = np.ones((384, 384))
    grey[:96] = tone
    clean = dither(grey, "floyd", full_range=True)
    noisy = flipped(clean, rng, 0.02)
    noisy[0, 0] = 0
    assert (denoise(noisy, model) != clean).mean() < 0.008


@pytest.mark.parametrize("side", [32, 64, 96, 256])
@pytest.mark.parametrize("seed", range(3))
def test_a_texture_like_noise_is_left_alone_and_the_user_is_told(model, side, seed):
    grey = np.random.default_rng(seed).uniform(0.2, 0.8, (side // 2, side // 2))
    clean = dither(grey.repeat(2, axis=0).repeat(2, axis=1), "jarvis", full_range=True)
    with pytest.warns(Notice, match="give `flip`") as caught:
        assert_array_equal(denoise(clean, model), clean)
    assert caught[0].filename == __file__


def test_a_strip_too_thin_to_measure_gets_the_notice(model, rng):
    with pytest.warns(Notice, match="give `flip`"):
        denoise(flipped(np.ones((12, 500)), rng), model)


@pytest.mark.parametrize("share", [0.3, 0.35])
def test_heavy_damage_to_a_plain_picture_is_restored(model, photograph, rng, share):
    clean = np.where(median_filter(photograph[:384, :384, 1], 9) > 128, 1, -1)
    assert (denoise(flipped(clean, rng, share), model) != clean).mean() < share / 4


@pytest.mark.filterwarnings("error")
def test_a_small_plain_picture_is_restored(model, rng):
    clean = np.ones((80, 80))
    clean[20:40, 20:] = -1
    assert (denoise(flipped(clean, rng), model) != clean).mean() < 0.02


@pytest.mark.parametrize("seed", range(8))
def test_a_lucky_few_pixels_do_not_set_the_share(model, photograph, seed):
    noisy = flipped(dither(photograph)[100:356, 100:356], np.random.default_rng(seed), 0.3)
    assert restoration.estimate_flip(noisy, model) == pytest.approx(0.3, rel=0.2)


def test_no_good_pixel_is_flipped_while_a_hole_is_filled(model, clean, rng):
    hole = np.zeros(clean.shape, bool)
    hole[100:130, 100:140] = True
    assert_array_equal(denoise(clean * ~hole, model)[~hole], clean[~hole])
    noisy = flipped(clean, rng, 0.05) * ~hole
    assert (denoise(noisy, model) != clean)[~hole].mean() < 0.035


@pytest.mark.parametrize("side", [1, 2, 3, 5])
def test_any_square_model_will_do(clean, rng, side):
    names = [f"pixel {k}" for k in range(side**2)]
    model = learn(cut_patches(clean, side), "nmf", names=names)
    assert (denoise(flipped(clean, rng), model) != clean).mean() < 0.067


def test_the_prior_restores_a_texture_that_local_means_cannot(rng):
    columns = np.broadcast_to(rng.choice([-1, 1], (2, 1, 2000)), (2, 8, 2000))
    training = flipped(cut_patches(columns.reshape(16, -1), 8).repeat(4, axis=0), rng)
    clean = np.tile(columns[0, 0, :100], (100, 1))
    model, noisy = learn(training, "nmf"), flipped(clean, rng)
    assert (denoise(noisy, model) != clean).mean() < 0.01
    assert (denoise(noisy, IsingModel(0 * model.w, 0 * model.h), 0.1) != clean).mean() > 0.05


def test_missing_pixels_are_filled_and_known_ones_kept(model, clean, rng):
    missing = rng.random(clean.shape) < 0.3
    restored = denoise(np.where(missing, np.nan, clean > 0), model, flip=0, missing=missing)
    assert_array_equal(restored, denoise(clean * ~missing, model, flip=0))
    assert_array_equal(restored, denoise(np.ma.masked_array(clean, missing), model, flip=0))
    assert_array_equal(restored[~missing], clean[~missing])
    assert (restored != clean)[missing].mean() < 0.25


def test_a_large_hole_takes_the_colour_round_it(model):
    picture = np.tile(np.repeat([-1, 1], 100), (100, 1))
    holed = picture.copy()
    holed[30:70, 30:70] = holed[30:70, 130:170] = 0
    assert_array_equal(denoise(holed, model, flip=0), picture)


def test_tiles_leave_no_seams(model, clean, rng, monkeypatch):
    noisy = flipped(clean, rng)
    tiled = denoise(noisy, model)
    monkeypatch.setattr(restoration, "TILE", 1000)
    differences = tiled != denoise(noisy, model)
    assert 0 < differences.mean(axis=1).max() < 0.12  # in no row do the two part ways


@pytest.mark.parametrize("shape", [(1, 1), (1, 30), (5, 3), (17, 9)])
def test_any_size_and_spelling_is_restored(model, clean, shape):
    white = clean[100 : 100 + shape[0], 100 : 100 + shape[1]] > 0
    restored = denoise(np.where(white, 1, -1), model)
    assert (restored.shape, restored.dtype) == (shape, np.int8)
    deep, rgb = np.uint16(65535) * white, np.uint8([255, 255, 255]) * white[..., None]
    for same in (white, white.astype(float), np.uint8(255) * white, deep, rgb):
        assert_array_equal(denoise(same, model), restored)


@pytest.mark.parametrize(
    ("picture", "options", "cause"),
    [
        ([[0, 0.4]], {}, "column 1 holds 0.4"),
        ([[1, np.inf]], {}, "infinite"),
        ([0, 1], {}, "height, width"),
        ([[0, 1]], {"flip": 0.5}, "flip"),
        ([[0, 1]], {"missing": [[True]]}, "mask"),
        ([[0, 1]], {"missing": [[True, True]]}, "every pixel"),
    ],
)
def test_what_cannot_be_restored_is_named(planted, picture, options, cause):
    with pytest.raises(InputError, match=cause):
        denoise(picture, planted(16), **options)


def test_the_folds_do_not_follow_noise_that_was_drawn_from_the_same_seed():
    noise = np.random.default_rng(0).choice([-1, 1], (96, 96))
    model = IsingModel(np.zeros((4, 4)), np.zeros(4))
    assert (denoise(noise, model, flip=0.1) != noise).mean() < 0.01
