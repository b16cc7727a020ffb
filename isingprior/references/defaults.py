"""Reference cases of the public calls, with their defaults.

Where a call draws random numbers, the tolerance holds for any seed, on any device, and for a port
with random numbers of its own.
"""

import tempfile
from pathlib import Path

import numpy as np

from escher_ising.backend import Array, device_of, to_host
from escher_ising.images import write_png
from escher_ising.reference import Case
from isingprior.dithering import dither
from isingprior.files.photos import learn_from_pictures, load_patches
from isingprior.learners import learn
from isingprior.learners.monte_carlo import monte_carlo
from isingprior.model import IsingModel
from isingprior.patches import cut_patches
from isingprior.references.dithering import TESTS, picture
from isingprior.references.learners import TEST_FILE, data, draw
from isingprior.references.models import parameters
from isingprior.restoration import denoise, estimate_flip
from isingprior.sampling import sample
from isingprior.sampling.metropolis import metropolis
from isingprior.scoring import score

BOLTZMANN = f"{TESTS}/test_sampling.py::test_samples_follow_the_boltzmann_distribution"


def learned(spins: Array, *method: str) -> dict[str, Array]:
    model = learn(spins, *method)
    return {"w": model.w, "h": model.h, "by mc": np.array(model.method == "mc")}


def four_spins(rng: np.random.Generator) -> dict[str, Array]:
    """With fields as large as the couplings, so that the chains' noise is a small share of each."""
    planted = parameters(rng, 4)
    return {"spins": draw(IsingModel(planted["w"], 2.5 * planted["h"]), rng)}


def by_the_papers_loop(spins: Array) -> dict[str, Array]:
    model = monte_carlo(spins)
    return {"w": model.w, "h": model.h}


def from_files(pixels: Array) -> dict[str, Array]:
    with tempfile.TemporaryDirectory() as folder:
        for name, part in (("1.png", pixels), ("2.png", pixels.T)):
            write_png(Path(folder, name), part / 255)
        patches = load_patches(folder, device=device_of(pixels))
        model = learn_from_pictures(folder, 2, device=device_of(pixels))
    return {"patches": patches, "w": model.w, "h": model.h}


def three_blocks(rng: np.random.Generator) -> dict[str, Array]:
    """A model of 24 spins, which is too large to enumerate, and exact samples of it."""
    blocks = [IsingModel(**parameters(rng, 8)) for _ in range(3)]
    w = np.block([[x.w * (x is y) for y in blocks] for x in blocks])
    spins = np.hstack([draw(block, rng) for block in blocks])
    return {"w": w, "h": np.concatenate([block.h for block in blocks]), "spins": spins}


def moments(samples: Array) -> dict[str, Array]:
    spins = np.column_stack([to_host(samples), np.ones(len(samples))])
    return {"moments": spins.T @ spins / len(spins), "count": np.array(len(spins))}


def scored(w: Array, h: Array, spins: Array) -> dict[str, Array]:
    judged = score(IsingModel(w, h), spins)
    names = ("log_likelihood", "independent", "log_z", "entropy")
    return {name: np.array(getattr(judged, name)) for name in names}


def flipped(rng: np.random.Generator) -> dict[str, Array]:
    """A dithered landscape of hills with a tenth of its pixels flipped, and its prior."""
    rows, columns = np.indices((256, 256))
    clean = dither(0.5 + 0.5 * np.sin(rows / 11) * np.cos(columns / 14 + rows / 40))
    model = learn(cut_patches(clean, 4), "nmf")
    noisy = np.where(rng.random(clean.shape) < 0.1, -clean, clean)
    return {"noisy": noisy, "clean": clean, "w": model.w, "h": model.h}


def denoised(noisy: Array, clean: Array, w: Array, h: Array) -> dict[str, Array]:
    model = IsingModel(w, h)
    wrong = (denoise(noisy, model) != clean).mean()
    return {"flip": np.array(estimate_flip(noisy, model)), "wrong": to_host(wrong)}


CASES = [
    Case(
        name="isingprior.learn",
        about="The default model of 7 spins, which is that of exact",
        source="eq. 8",
        vouched_by=f"{TEST_FILE}::test_exact_recovers_a_planted_model",
        tolerance=1e-8,
        reason="stops at a gradient of 1e-10",
        inputs=data,
        compute=learned,
        recipe="`learners/__init__.py::learn`. `w`, `h`, and whether it was fitted `by mc`.",
    ),
    Case(
        name="isingprior.learn_mc",
        about="A whole fit by mc, from 1,000 samples of 4 spins",
        source="the Monte Carlo method",
        vouched_by=f"{TEST_FILE}::test_mc_agrees_with_exact",
        tolerance=0.03,
        reason="the noise of the chains",
        inputs=four_spins,
        compute=lambda spins: learned(spins, "mc"),
        recipe="`checked_monte_carlo.py::checked_monte_carlo`. `w`, `h`, and whether it was fitted "
        "`by mc`.",
    ),
    Case(
        name="isingprior.monte_carlo",
        about="The paper's loop by itself, from 1,000 samples of 4 spins",
        source="the Monte Carlo method",
        vouched_by=f"{TEST_FILE}::test_the_papers_loop_by_itself_agrees_with_exact",
        tolerance=0.03,
        reason="the noise of the chains",
        inputs=four_spins,
        compute=by_the_papers_loop,
        recipe="`monte_carlo/__init__.py::monte_carlo`. `w` and `h`.",
    ),
    Case(
        name="isingprior.pictures",
        about="The default patches of two picture files, and the model of their 2 × 2 patches",
        source="the preprocessing, and eq. 8",
        vouched_by=f"{TESTS}/test_files.py::"
        "test_pictures_give_the_model_of_their_patches_and_are_resampled_whole",
        tolerance=1e-8,
        reason="the dither is exact, and the fit stops at a gradient of 1e-10",
        inputs=picture,
        compute=from_files,
        recipe="`photos.py::load_patches`, `photos.py::learn_from_pictures`. The files hold "
        "`pixels` and its transpose. Their `patches`; and `w` and `h`, for size 2.",
    ),
    Case(
        name="isingprior.learn_large",
        about="The default model of 24 spins, which is that of mc",
        source="the Monte Carlo method",
        vouched_by=f"{TESTS}/test_default_model.py::test_the_default_model_fires_as_often_as_its_data",
        tolerance=0.05,
        reason="the noise of the chains",
        inputs=lambda rng: {"spins": three_blocks(rng)["spins"]},
        compute=learned,
        recipe="`learners/__init__.py::learn`. `w`, `h`, and whether it was fitted `by mc`.",
    ),
    Case(
        name="isingprior.sample",
        about="The means and pairs of the default samples of 7 spins",
        source="the Monte Carlo method",
        vouched_by=BOLTZMANN,
        tolerance=0.1,
        reason="4.5 standard errors of a difference between two means of 4,096 spins",
        inputs=parameters,
        compute=lambda w, h: moments(sample(IsingModel(w, h))),
        recipe="`sampling/__init__.py::sample`. `moments`: the mean of each product of two spins, "
        "with a last spin that is always +1. `count` of the samples.",
    ),
    Case(
        name="isingprior.many_samples",
        about="The same, more exactly, from 100,000 short chains",
        source="the Monte Carlo method",
        vouched_by=BOLTZMANN,
        tolerance=0.02,
        reason="4.5 standard errors of a difference between two means of 100,000 spins",
        inputs=parameters,
        compute=lambda w, h: moments(sample(IsingModel(w, h), 100_000, sweeps=20)),
        recipe="`sampling/__init__.py::sample`. After 20 sweeps: `moments` and `count`, as in the "
        "case `sample`.",
    ),
    Case(
        name="isingprior.plain_samples",
        about="The same by the plain Metropolis algorithm, from 25,000 chains",
        source="the Monte Carlo method",
        vouched_by=f"{TESTS}/test_sampling.py::test_the_plain_sweep_gives_the_boltzmann_distribution",
        tolerance=0.04,
        reason="4.5 standard errors of a difference between two means of 25,000 spins",
        inputs=parameters,
        compute=lambda w, h: moments(metropolis(w, h, 25_000, sweeps=40)),
        recipe="`metropolis.py::metropolis`. After 40 sweeps: `moments` and `count`, as in the "
        "case `sample`.",
    ),
    Case(
        name="isingprior.score_large",
        about="The log-likelihood, log Z and entropy of 24 spins, by annealing",
        source="not in the paper",
        vouched_by=f"{TESTS}/test_scoring.py::test_annealing_finds_the_sum_over_blocks",
        tolerance=0.008,
        reason="0.1 nats, which is 4.5 standard errors of a difference between two estimates",
        inputs=three_blocks,
        compute=scored,
        recipe="`scoring/__init__.py::score`. In nats: `log_likelihood`, `independent`, `log_z`, "
        "`entropy`.",
    ),
    Case(
        name="isingprior.denoise",
        about="The share of flipped pixels that is found, and the share that is still wrong",
        source="not in the paper",
        vouched_by=f"{TESTS}/test_restoration.py::"
        "test_the_share_of_flips_is_found_and_the_picture_gains",
        tolerance=0.08,
        reason="4.5 standard errors of a difference between two random deals into folds",
        inputs=flipped,
        compute=denoised,
        recipe="`restoration/__init__.py::denoise`. The `flip` that it finds, and the share of its "
        "pixels that differ from `clean` (`wrong`).",
    ),
]
