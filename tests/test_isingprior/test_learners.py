import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import gaussian_filter
from scipy.optimize import minimize

from isingprior import (
    InputError,
    IsingModel,
    MonteCarloSettings,
    NotConvergedError,
    cut_patches,
    dither,
    learn,
    sample,
)
from isingprior.enumeration import exact_moments
from isingprior.learners import parameters
from isingprior.learners.bethe import bethe
from isingprior.learners.exact import exact, unpack
from isingprior.learners.fresh_chains import try_fresh_chains
from isingprior.learners.monte_carlo import Fit, maximise_likelihood, monte_carlo
from isingprior.learners.monte_carlo.newton import (
    SHARE,
    conjugate_gradients,
    hessian_times,
    step_length,
)
from isingprior.learners.reweighting import fit_reweighted, fixed_sample
from isingprior.learners.samples import samples_of
from isingprior.learners.warm_start import balanced
from isingprior.model import off_diagonal, upper_triangle
from isingprior.moments import mismatch, moments_of
from isingprior.sampling import advance

DIRECT = ("nmf", "ba", "exact", "plm")


def test_nmf_of_two_spins_by_hand():
    """m = (0.2, 0.2) and ⟨s₁ s₂⟩ = 0.6, so C has 0.96 on the diagonal and 0.56 off it."""
    model = learn([[1, 1]] * 50 + [[0, 0]] * 30 + [[1, 0]] * 10 + [[0, 1]] * 10, "nmf")
    w = 0.56 / (0.96**2 - 0.56**2)
    assert_allclose(model.w, [[0, w], [w, 0]])
    assert_allclose(model.h, np.arctanh(0.2) - 0.2 * w)


@given(st.integers(2, 10), st.integers(0, 1000))
def test_bethe_is_exact_on_trees(size, seed):
    rng, w = np.random.default_rng(seed), np.zeros((size, size))
    for child in range(1, size):
        w[rng.integers(child), child] = rng.uniform(-1, 1)
    tree = IsingModel(w + w.T, rng.uniform(-0.7, 0.7, size))
    found = bethe(exact_moments(tree))
    assert_allclose(found.w, tree.w, atol=1e-9)
    assert_allclose(found.h, tree.h, atol=1e-9)


@pytest.mark.parametrize("size", [1, 2, 12])
def test_exact_recovers_a_planted_model(planted, size):
    model = planted(size)
    found = exact(exact_moments(model))
    assert_allclose(found.w, model.w, atol=1e-7)
    assert_allclose(found.h, model.h, atol=1e-7)


def test_the_ridge_holds_exact_short_of_the_data_by_its_own_gradient(planted):
    data = exact_moments(planted(5))
    found = exact(data, ridge=0.2)
    assert_allclose(exact_moments(found).pairs, data.pairs - 0.2 * found.w, atol=1e-9)


@pytest.mark.parametrize("ridge", [0, 0.1])
def test_plm_ends_at_the_minimum_of_its_loss(planted, draw, ridge):
    spins = draw(planted(4), 1000)

    def loss(values):
        model = unpack(values, 4)
        fields = spins @ model.w + model.h
        penalty = ridge * (values[4:] ** 2).sum()
        return np.logaddexp(0, -2 * spins * fields).sum(axis=1).mean() + penalty

    best, found = unpack(minimize(loss, np.zeros(10)).x, 4), learn(spins, "plm", ridge=ridge)
    assert_allclose(found.w, best.w, atol=1e-3)
    assert_allclose(found.h, best.h, atol=1e-3)


def test_plm_recovers_a_model_too_large_to_enumerate(planted):
    model = planted(40, scale=0.12)
    assert np.std(learn(sample(model, 20_000, 30), "plm").w - model.w) < 0.014


@pytest.mark.parametrize("method", DIRECT)
def test_reordering_and_flipping_spins_does_the_same_to_the_model(planted, draw, rng, method):
    spins, order, flips = draw(planted(6), 3000), rng.permutation(6), np.int8([1, -1, 1, 1, -1, 1])
    model, changed = learn(spins, method), learn((spins * flips)[:, order] > 0, method)
    assert_allclose(changed.w, (model.w * np.outer(flips, flips))[order][:, order], atol=1e-3)
    assert_allclose(changed.h, (model.h * flips)[order], atol=1e-3)
    assert_array_equal(model.w, model.w.T)


def test_the_hessian_is_the_covariance_of_the_products(planted, draw):
    spins, direction = draw(planted(4), 200), planted(5).w
    x = parameters.centred(spins, spins.mean(axis=0), float)
    products = np.array([upper_triangle(np.outer(row, row)) for row in x])
    found = hessian_times(x, np.full(200, 1 / 200), direction)
    assert_allclose(
        upper_triangle(found), np.cov(products.T, bias=True) @ upper_triangle(direction)
    )


def test_centred_parameters_are_the_same_model(planted, draw, rng):
    model, mean = planted(5), rng.uniform(-1, 1, 5)
    spins, theta = draw(model, 50), parameters.parameters_of(model, mean)
    x = parameters.centred(spins, mean, float)
    assert np.ptp(parameters.log_weights(x, theta) + model.energy(spins)) < 1e-12
    assert_allclose(parameters.model_of(theta, mean).h, model.h)
    assert_allclose(parameters.centred_moments(moments_of(spins), mean), off_diagonal(x.T @ x) / 50)


def test_conjugate_gradients_solve_a_linear_system(rng):
    root, target = rng.normal(size=(20, 6)), rng.normal(size=6)
    found = conjugate_gradients(lambda x: root.T @ (root @ x), target, lambda x: x / 2, 6)
    assert_allclose(found, np.linalg.solve(root.T @ root, target), atol=1e-4)


def test_an_odd_chain_that_the_step_is_aimed_at_does_not_shorten_it(rng):
    """If it did, couplings that hardly change the moments would stop far short."""
    chains, data = parameters.centred(rng.choice([-1, 1], (2000, 64)), np.zeros(64)).reshape(
        2, -1, 65
    )
    step = 1e-3 * off_diagonal(np.outer(chains[0], chains[0]))
    gradient = step  # the Hessian of independent spins is the identity
    assert step_length(step, gradient, chains, data, rate=1) == pytest.approx(SHARE, rel=0.25)
    assert step_length(step, gradient, chains, chains, rate=1) < SHARE / 2


def test_the_loop_reaches_the_strong_couplings_of_a_smooth_dither(rng):
    grey = gaussian_filter(rng.normal(size=(512, 512)), 12)
    grey = (grey - grey.min()) / np.ptp(grey) + rng.normal(0, 0.01, grey.shape)
    data = samples_of(cut_patches(dither(grey.clip(0, 1)), 4))
    start = Fit(parameters.independent(data.moments.mean), data.draw(2048, rng))
    fit = maximise_likelihood(data, start, 0, MonteCarloSettings(), rng, advance)
    found, best = fit.theta[:-1, :-1], exact(data.moments).w
    assert (found * best).sum() / (best**2).sum() == pytest.approx(1, abs=0.008)


def test_a_small_fit_holds_blas_to_one_thread(planted, draw):
    """Its own threads would make mc several times slower on a busy machine."""
    threadpoolctl, found = pytest.importorskip("threadpoolctl"), set()
    blas = threadpoolctl.ThreadpoolController().select(user_api="blas")
    with blas.limit(limits=2):
        learn(draw(planted(4), 500), progress=lambda *_: found.add(blas.info()[0]["num_threads"]))
    assert found == {1}


def test_mc_agrees_with_exact(planted, draw):
    spins = draw(planted(7), 2000)
    found, best = learn(spins, "mc"), learn(spins, "exact")
    assert_allclose(found.w, best.w, atol=0.01)
    assert_allclose(found.h, best.h, atol=0.01)
    assert 0.3 < found.mismatch <= 2


def test_the_papers_loop_by_itself_agrees_with_exact(planted, draw):
    up = draw(planted(5), 2000) > 0
    found, best = monte_carlo(up), exact(up)
    assert_allclose(found.w, best.w, atol=0.01)
    assert_allclose(found.h, best.h, atol=0.01)
    with pytest.raises(NotConvergedError, match="still above its noise"):
        monte_carlo(up, settings=MonteCarloSettings(steps=1, rounds=1))


def test_mc_agrees_with_exact_under_a_ridge(planted, draw):
    spins, settings = draw(planted(4), 2000), MonteCarloSettings(steps=40, sweeps=3)
    found = learn(spins, "mc", ridge=0.3, settings=settings)
    assert_allclose(found.w, learn(spins, "exact", ridge=0.3).w, atol=0.01)


def test_the_papers_rule_leaves_no_gradient_on_the_reweighted_sample(planted, draw):
    model = planted(5)
    chains, data = draw(model, 10_000), moments_of(draw(model, 1000))
    theta = fit_reweighted(parameters.parameters_of(model, data.mean), chains, data, 0, 1e-6)
    weights = np.exp(model.energy(chains) - parameters.model_of(theta, data.mean).energy(chains))
    assert_allclose((chains.T * weights) @ chains / weights.sum(), data.pairs, atol=3e-6)
    assert fit_reweighted(theta, chains[:3], data, 0, 1e-6) is None


def test_each_look_at_the_chains_adds_new_samples_of_the_model(planted, draw, rng):
    model = planted(5)
    states = fixed_sample(model, draw(model, 2000), looks=4, sweeps=3, rng=rng)
    assert len(states) == 8000
    assert (states[:2000] != states[2000:4000]).mean() > 0.2
    assert mismatch(moments_of(states), exact_moments(model)) < 2


def test_the_mismatch_is_one_for_the_true_model(draw, rng):
    model = IsingModel(0.25 * (1 - np.eye(8)), np.full(8, -0.6))  # each spin is on 1% of the time
    truth = exact_moments(model)
    assert np.mean(
        [mismatch(moments_of(draw(model, 8192)), truth) ** 2 for _ in range(40)]
    ) == pytest.approx(1, abs=0.2)
    assert try_fresh_chains(model, truth, 1000, rng).passed
    silent = IsingModel(0 * model.w, np.arctanh(truth.mean) - 0.4)
    assert abs(exact_moments(silent).pairs - truth.pairs).max() < 0.03
    assert not try_fresh_chains(silent, truth, 1000, rng).passed


def test_wrong_means_do_not_hide_among_right_pairs(rng):
    def magnets(up):  # whole patches are white or black, so every pair is right
        return np.where(rng.random((8192, 1)) < up, 1, -1).repeat(200, axis=1)

    assert mismatch(moments_of(magnets(0.55)), moments_of(magnets(0.5))) > 2


def test_balancing_restores_the_odds_of_a_white_patch_against_a_black_one():
    spins = np.int8([[1] * 100] * 800 + [[-1] * 100] * 200)
    found = balanced(IsingModel(np.zeros((100, 100)), np.full(100, 0.5)), spins, spins.mean(axis=0))
    assert np.exp(2 * found.h.sum()) == pytest.approx(4, rel=0.02)


def test_a_fit_that_has_not_converged_is_no_model(rng):
    """A mixture of brightnesses, of which the pseudo-likelihood gets the moments wrong."""
    spins = rng.random((4000, 24)) < rng.random((4000, 1)) ** 3
    with pytest.raises(NotConvergedError, match="standard errors from the data"):
        learn(spins, "mc", settings=MonteCarloSettings(steps=1, sweeps=1, rounds=1))


@pytest.mark.parametrize(
    ("method", "size", "instead"),
    [("exact", 23, "mc or plm"), ("mc", 401, "plm"), ("plm", 2049, "nmf"), ("nmf", 4097, "patch")],
)
def test_too_many_spins_are_refused_with_what_to_use_instead(method, size, instead):
    with pytest.raises(InputError, match=f"not {size}: use .*{instead}"):
        learn(np.ones((3, size)), method)


@pytest.mark.parametrize(
    "options",
    [{"method": "ml"}, {"ridge": -1}, {"ridge": np.nan}, {"names": "a"}, {"groups": [0]}]
    + [{"resamples": count} for count in (1, 10**6)],
)
def test_wrong_options_are_refused(planted, draw, options):
    with pytest.raises(InputError):
        learn(draw(planted(3), 100), **options)


def test_error_bars_match_the_scatter_between_data_sets(planted, draw):
    model = planted(4)
    fits = [learn(draw(model, 2000), "exact") for _ in range(100)]
    found = learn(draw(model, 2000), "exact", resamples=100)
    assert_allclose(found.w_error, np.std([fit.w for fit in fits], axis=0), rtol=0.35)
    assert_allclose(found.h_error, np.std([fit.h for fit in fits], axis=0), rtol=0.35)


@pytest.mark.parametrize("method", ["nmf", "plm"])
def test_copies_within_a_group_do_not_shrink_the_error_bars(planted, draw, method):
    spins, labels = draw(planted(4), 600), np.arange(600) % 30
    once = learn(spins, method, resamples=20, groups=labels)
    often = learn(np.tile(spins, (9, 1)), method, resamples=20, groups=np.tile(labels, 9))
    assert_allclose(often.w_error, once.w_error, rtol=0.02)
