"""Reference cases of what guards a fit: undecided data, error bars and the check of mc."""

import numpy as np

from escher_ising.backend import Array
from escher_ising.reference import Case
from isingprior.learners import learn
from isingprior.learners.methods import Learner
from isingprior.learners.resampling import split, standard_errors
from isingprior.learners.samples import pool, samples_of
from isingprior.moments import mismatch, moments_of
from isingprior.references.dithering import TESTS
from isingprior.references.learners import TEST_FILE, data, data_and_chains


def sparse_data(rng: np.random.Generator) -> dict[str, Array]:
    """Spins 0 and 1 are never on together, and spin 4 is never on.

    Spins 0 and 1 both drive spin 3, so that Bethe's equations have no solution for them.
    """
    up = rng.random((300, 6)) < np.array([0.1, 0.1, 0.2, 0.05, 0, 0.1])
    up[:, 1] &= ~up[:, 0]
    up[:, 3] |= (up[:, 0] | up[:, 1]) & (rng.random(300) < 0.9)
    return {"spins": np.where(up, 1, -1).astype(np.int8)}


def finite_models(spins: Array) -> dict[str, Array]:
    samples = samples_of(spins)
    models = {method: Learner(method).fit(samples) for method in ("ba", "exact")}
    return {f"{p}, {method}": getattr(m, p) for method, m in models.items() for p in "wh"}


def shrunk(spins: Array) -> dict[str, Array]:
    model = learn(spins, "plm")
    return {"w": model.w, "h": model.h, "prior_width": np.array(model.prior_width)}


def resampled(spins: Array, labels: Array, draws: Array) -> dict[str, Array]:
    learner = Learner("nmf")
    groups = split(samples_of(spins), labels, learner)
    return {"errors": standard_errors(learner.fit(pool(groups)), groups, learner, draws)}


def compared(spins: Array, chains: Array) -> dict[str, Array]:
    return {"mismatch": np.array(mismatch(moments_of(chains), moments_of(spins)))}


def groups_and_draws(rng: np.random.Generator) -> dict[str, Array]:
    return data(rng) | {"labels": rng.integers(8, size=1000), "draws": rng.integers(8, size=(5, 8))}


CASES = [
    Case(
        name="isingprior.degeneracy",
        about="Finite models of sparse data, with a silent spin and a pair never on together",
        source="not in the paper",
        vouched_by=f"{TESTS}/test_degenerate_data.py::test_a_pair_never_on_together_is_named",
        tolerance=1e-7,
        reason="exact stops at a gradient of 1e-10, where only a weak prior gives curvature",
        inputs=sparse_data,
        compute=finite_models,
        recipe="`learners/methods.py::Learner`. With the default guards: `w, ba`, `h, ba`, `w, "
        "exact`, `h, exact`.",
    ),
    Case(
        name="isingprior.few_samples",
        about="w and h by plm from only 150 samples of 7 spins, and the prior that it then takes",
        source="not in the paper",
        vouched_by=f"{TESTS}/test_default_model.py::test_few_samples_do_not_inflate_plm",
        tolerance=2e-3,
        reason="that of plm",
        inputs=lambda rng: {"spins": data(rng)["spins"][:150]},
        compute=shrunk,
        recipe="`priors.py::fit_with_prior`. `w`, `h`, and the `prior_width`.",
    ),
    Case(
        name="isingprior.bootstrap",
        about="The standard errors of nmf's w and h, from five stored resamples of eight groups",
        source="not in the paper",
        vouched_by=f"{TEST_FILE}::test_error_bars_match_the_scatter_between_data_sets",
        tolerance=1e-9,
        reason="differences between float64 inverses",
        inputs=groups_and_draws,
        compute=resampled,
        recipe="`resampling.py::standard_errors`. By nmf. `labels` puts each sample in a group, "
        "and each row of `draws` lists the groups of a resample. `errors`: those of w, above a row "
        "for h and one for `learned.py::zero_one_fields`.",
    ),
    Case(
        name="isingprior.mismatch",
        about="How far stored chains lie from the data's moments, in standard errors",
        source="not in the paper",
        vouched_by=f"{TEST_FILE}::test_the_mismatch_is_one_for_the_true_model",
        tolerance=1e-12,
        reason="float64 means of whole numbers",
        inputs=lambda rng: {name: data_and_chains(rng)[name] for name in ("spins", "chains")},
        compute=compared,
        recipe="`moments.py::mismatch`. The `mismatch` of the `chains` with the moments of the "
        "`spins`.",
    ),
]
