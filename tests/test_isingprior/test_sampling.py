import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from isingprior import InputError, IsingModel, metropolis, sample
from isingprior.enumeration import probabilities
from isingprior.references.models import swept
from isingprior.sampling.thresholds import LEVELS, PROPOSED, RARE, WIDTH, looked_up, table


def chi_squared(model, spins):
    """For each degree of freedom: about 1 if the spins are independent samples of the model."""
    counts = np.bincount((spins < 0) @ 2 ** np.arange(model.size), minlength=2**model.size)
    expected = len(spins) * probabilities(model)
    return np.mean((counts - expected) ** 2 / expected)


def test_the_plain_sweep_gives_the_boltzmann_distribution(planted):
    model = planted(5)
    assert chi_squared(model, metropolis(model.w, model.h, 30_000, sweeps=50)) < 1.9


def test_samples_follow_the_boltzmann_distribution(planted):
    model = planted(6)
    assert chi_squared(model, sample(model, 100_000, sweeps=30)) < 1.6


@pytest.mark.parametrize("size", [3, 4, 6])
def test_a_ring_of_equal_couplings_does_not_trap_the_chains(size):
    w = 0.5 * np.roll(np.eye(size), 1, axis=0)
    model = IsingModel(w + w.T, np.zeros(size))
    assert chi_squared(model, sample(model, 20_000, sweeps=100)) < 2.5
    assert chi_squared(model, metropolis(model.w, model.h, 4000, sweeps=100)) < 2.5


def test_a_frozen_magnet_has_the_right_share_of_each_direction():
    model = IsingModel(1 - np.eye(20), np.full(20, 0.02))
    assert sample(model, 10_000, sweeps=20).mean() == pytest.approx(np.tanh(0.4), abs=0.03)


@pytest.mark.parametrize("size", [1, 5, 32, 70, 130])
def test_blocks_equal_the_plain_sweep(planted, rng, size):
    model = planted(size)
    w, h = model.w.astype(np.float32), model.h.astype(np.float32)
    spins = rng.choice(np.float32([-1, 1]), (size, 50))
    after = swept(w, h, spins, 1 - rng.random((2, size + 1, 50), np.float32))
    assert_array_equal(after["blocks"], after["plain"])


def test_even_the_rarest_flips_have_their_probability(rng):
    thresholds = looked_up(rng, (10_000, 1000))
    assert 18 * np.log(2) < thresholds.max() < np.inf
    for p, tolerance in [(1e-5, 0.3), (1e-4, 0.1), (0.01, 0.01), (0.5, 1e-3), (1e9, 1e-3)]:
        accepted = np.count_nonzero(-np.log(p) < thresholds) / thresholds.size
        assert_allclose(accepted, PROPOSED * min(p, 1), rtol=tolerance)


def test_chains_that_share_a_row_of_the_table_accept_flips_independently():
    changes = -np.log([1 / 120, 0.013, 0.03, 0.1, 0.3, 0.6, 0.9, 1e9])
    first = (changes[:, None] < table()[:, 0]).astype(np.float32)
    shares = first.mean(axis=1, dtype=float)
    chances = RARE + (1 - RARE) * shares  # a threshold from beyond the table accepts these flips
    variances = np.outer(*[chances * (1 - chances)] * 2) ** 0.5
    for column in range(1, WIDTH):
        both = first @ (table()[:, column, None] > changes).astype(np.float32) / LEVELS
        assert abs((1 - RARE) ** 2 * (both - np.outer(shares, shares)) / variances).max() < 0.003


def test_rare_flips_are_as_independent_as_the_others():
    model = IsingModel(np.zeros((64, 64)), np.full(64, -3.5))
    counts = [(sample(model, 4096, 6, seed) > 0).sum() for seed in range(150)]
    assert np.var(counts) / np.mean(counts) == pytest.approx(1, abs=0.3)  # as Poisson's


def test_the_mean_of_many_chains_scatters_as_that_of_independent_ones():
    model = IsingModel(np.zeros((8, 8)), np.linspace(-2, 0, 8))
    means = np.array([sample(model, 1024, 12, seed).mean(axis=0) for seed in range(300)])
    scores = (means - np.tanh(model.h)) * np.cosh(model.h) * 1024**0.5
    assert (scores**2).mean() == pytest.approx(1, abs=0.1)


def test_neighbouring_chains_are_together_a_sample_of_two_copies_of_the_model(planted):
    model = planted(3)
    twice = IsingModel(np.kron(np.eye(2), model.w), np.tile(model.h, 2))
    assert chi_squared(twice, sample(model, 100_000, sweeps=20).reshape(-1, 6)) < 1.6


def test_a_count_may_be_written_as_a_float(planted):
    assert sample(planted(3), 1e3, 1e1).shape == (1000, 3)


def test_the_seed_decides_the_samples(planted):
    model = planted(10)
    spins = sample(model, 5000, 5, seed=1)
    assert (spins.shape, spins.dtype) == ((5000, 10), np.int8)
    assert_array_equal(spins, sample(model, 5000, 5, seed=1))
    assert (spins != sample(model, 5000, 5, seed=2)).mean() > 0.2


@pytest.mark.parametrize("count", [2000, 5000])  # one batch, and two
def test_the_number_of_threads_does_not_change_the_samples(planted, count):
    model, threadpoolctl = planted(40), pytest.importorskip("threadpoolctl")
    with threadpoolctl.threadpool_limits(1):
        alone = sample(model, count, 3)
    with threadpoolctl.threadpool_limits(2):
        assert (sample(model, count, 3) == alone).mean() > 0.999  # BLAS may round a close call


@pytest.mark.parametrize(("count", "sweeps"), [(0, 1), (1, 0), (10**10, 1), (2.5, 1), (np.nan, 1)])
def test_impossible_requests_are_refused(planted, count, sweeps):
    with pytest.raises(InputError):
        sample(planted(3), count, sweeps)
