"""Each public function computes where its input lives, and gives what the CPU gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import isingprior
from isingprior.analysis.heat import specific_heat
from isingprior.experiments.survey import survey
from isingprior.learners.methods import METHODS
from tests.test_isingprior.test_sampling import chi_squared

pytestmark = pytest.mark.filterwarnings("ignore::isingprior.DataWarning")


def moved(model, cupy):
    return isingprior.IsingModel(cupy.asarray(model.w), cupy.asarray(model.h))


@pytest.mark.parametrize("method", METHODS)
def test_learners(cupy, planted, draw, method):
    up = draw(planted(4), 1000) > 0
    spins = np.column_stack([up, np.roll(up[:, 1], 1) & ~up[:, 0], np.ones(1000, bool)])
    settings = isingprior.MonteCarloSettings(chains=16_000, steps=30, sweeps=3, gradient=1e-6)
    options = {"settings": settings, "resamples": 0 if method == "mc" else 2, "ridge": 0.01}
    on_cpu, on_gpu = (isingprior.learn(x, method, **options) for x in (spins, cupy.asarray(spins)))
    assert_allclose(on_gpu.w.get(), on_cpu.w, atol=0.05 if method == "mc" else 1e-3)
    assert on_gpu.notes == on_cpu.notes


def test_the_sampler_never_waits_within_a_run(cupy, planted, waits):
    model = moved(planted(40), cupy)
    waits.clear()
    isingprior.sample(model, 100, sweeps=5)
    assert not waits


def test_samples_follow_the_boltzmann_distribution(cupy, planted):
    model = planted(6)
    spins, again = (isingprior.sample(moved(model, cupy), 20_000, 20).get() for _ in range(2))
    assert chi_squared(model, spins) < 1.6
    assert_array_equal(spins, again)


@pytest.mark.parametrize("chains", [100, 20_000])
def test_a_sweep_takes_few_launches_and_nothing_from_the_host(cupy, planted, counts, chains):
    model, totals = moved(planted(64), cupy), []
    for sweeps in (1, 2):
        counts.clear()
        isingprior.sample(model, chains, sweeps)
        totals.append(np.array([counts.launches, counts.transferred]))
    launches, transferred = totals[1] - totals[0]
    assert 0 < launches <= 200
    assert transferred == 0


def test_the_specific_heat(cupy, planted):
    model = planted(25)
    on_cpu, on_gpu = (specific_heat(m, [2, 3], 60_000, 2) for m in (model, moved(model, cupy)))
    assert_allclose(on_gpu, on_cpu, rtol=0.02)


def test_denoising_with_a_model_from_the_host(cupy, planted, rng):
    picture, model = rng.choice([-1, 0, 1], (20, 30)), planted(16)
    restored = isingprior.denoise(cupy.asarray(picture), model, flip=0)
    assert (restored.get() == isingprior.denoise(picture, model, flip=0)).mean() > 0.99


def test_pictures(cupy, photos):
    patches = isingprior.load_patches(photos, 8, device="cuda")
    assert_array_equal(patches.get(), isingprior.load_patches(photos, 8))
    found = survey([photos / "1.png"], with_mc=False, device="cuda").models["nmf 8"]
    expected = isingprior.learn_from_pictures(photos / "1.png", 8, "nmf")
    assert_allclose(found.w.get(), expected.w, atol=1e-8)
