"""Reference cases of the learners, all on samples of one small model."""

import numpy as np

from escher_ising.backend import Array
from escher_ising.reference import Case
from isingprior import enumeration
from isingprior.learners import learn
from isingprior.learners.missing import fit_incomplete
from isingprior.learners.monte_carlo import target_moments
from isingprior.learners.monte_carlo.newton import newton_step, step_length
from isingprior.learners.parameters import centred, centred_moments, parameters_of
from isingprior.learners.reweighting import fit_reweighted
from isingprior.learners.samples import samples_of
from isingprior.learners.warm_start import balanced
from isingprior.model import IsingModel
from isingprior.moments import moments_of
from isingprior.references.dithering import TESTS
from isingprior.references.models import parameters

TEST_FILE = f"{TESTS}/test_learners.py"


def draw(model: IsingModel, rng: np.random.Generator) -> Array:
    return rng.choice(enumeration.all_states(model.size), 1000, p=enumeration.probabilities(model))


def data(rng: np.random.Generator) -> dict[str, Array]:
    return {"spins": draw(IsingModel(**parameters(rng)), rng)}


def learner_case(
    method: str, source: str, test: str, tolerance: float, reason: str, file: str = TEST_FILE
) -> Case:
    def compute(spins: Array) -> dict[str, Array]:
        model, penalised = learn(spins, method), learn(spins, method, ridge=0.1)
        return {"w": model.w, "h": model.h, "w, with a ridge": penalised.w}

    about = f"w and h by {method}, from 1,000 samples of 7 spins"
    vouched_by = f"{file}::{test}"
    return Case(
        f"isingprior.{method}",
        about,
        source,
        vouched_by,
        tolerance,
        reason,
        data,
        compute,
        recipe="`learners/__init__.py::learn`. `w`, `h`, and `w, with a ridge` of 0.1.",
    )


def data_and_chains(rng: np.random.Generator) -> dict[str, Array]:
    planted = parameters(rng)
    start = {name: 0.8 * array for name, array in planted.items()}
    samples = {"spins": draw(IsingModel(**planted), rng), "chains": draw(IsingModel(**start), rng)}
    return start | samples


def monte_carlo_steps(w: Array, h: Array, spins: Array, chains: Array) -> dict[str, Array | None]:
    moments = moments_of(spins)
    theta = parameters_of(IsingModel(w, h), moments.mean)
    target = target_moments(moments, IsingModel(w, h), ridge=0.01)
    mean = moments.mean
    gradient = centred_moments(moments_of(chains), mean) - centred_moments(target, mean)
    # In float32, rounding moves where the conjugate gradients stop by up to 0.5%.
    step = newton_step(gradient, x := centred(spins, mean, np.float64), mean, ridge=0.01)
    return {
        "balanced fields": balanced(IsingModel(w, 2 * h), spins, moments.mean).h,
        "step": -step * step_length(step, gradient, centred(chains, mean), x, rate=0.5),
        "reweighted": fit_reweighted(theta, chains, moments, ridge=0, tolerance=1e-6),
    }


def counted_data(rng: np.random.Generator) -> dict[str, Array]:
    spins = data(rng)["spins"][:300]
    return {"spins": spins, "counts": rng.integers(8, size=len(spins))}


def counted_models(spins: Array, counts: Array) -> dict[str, Array]:
    return {f"w, {m}": learn(spins, m, counts=counts).w for m in ("nmf", "ba", "exact", "plm")}


def data_with_gaps(rng: np.random.Generator) -> dict[str, Array]:
    spins = data(rng)["spins"]
    return {"spins": spins * (rng.random(spins.shape) > 0.15)}


def model_with_gaps(spins: Array) -> dict[str, Array]:
    model, _ = fit_incomplete(samples_of(spins))
    return {"w": model.w, "h": model.h}


INVERSE = 1e-10, "one float64 inverse"
CASES = [
    learner_case("nmf", "eqs. 9 and 10", "test_nmf_of_two_spins_by_hand", *INVERSE),
    learner_case("ba", "the Bethe approximation", "test_bethe_is_exact_on_trees", *INVERSE),
    learner_case(
        "exact",
        "eq. 8",
        "test_exact_recovers_a_planted_model",
        1e-8,
        "stops at a gradient of 1e-10",
    ),
    learner_case(
        "plm",
        "not in the paper",
        "test_plm_ends_at_the_minimum_of_its_loss",
        2e-3,
        "float32 gradients may end the search a step sooner or later",
    ),
    learner_case(
        "sparse",
        "not in the paper",
        "test_the_lasso_and_its_edges_are_those_of_a_plain_solver",
        2e-3,
        "no edge here is a close call, and the edges are then fitted as by plm",
        f"{TESTS}/test_sparse.py",
    ),
    Case(
        name="isingprior.counts",
        about="w by four learners, from 300 rows that were each seen 0 to 7 times",
        source="not in the paper",
        vouched_by=f"{TESTS}/test_counts_and_gaps.py::test_counts_are_repeated_rows",
        tolerance=2e-3,
        reason="that of plm",
        inputs=counted_data,
        compute=counted_models,
        recipe="`learners/__init__.py::learn`. With `counts` for the rows: `w, nmf`, `w, ba`, `w, "
        "exact`, `w, plm`.",
    ),
    Case(
        name="isingprior.missing",
        about="w and h by plm, from 1,000 samples of 7 spins with 15% of the answers missing",
        source="not in the paper",
        vouched_by=f"{TESTS}/test_counts_and_gaps.py::"
        "test_missing_answers_give_the_model_of_their_exact_likelihood",
        tolerance=0.06,
        reason="the missing answers are drawn at random, and other draws move the model by 2 to 3%",
        inputs=data_with_gaps,
        compute=model_with_gaps,
        recipe="`missing.py::fit_incomplete`. 0 marks a missing answer. `w` and `h`, with no "
        "prior; a port's own random numbers will do.",
    ),
    Case(
        name="isingprior.mc",
        about="Balanced fields, a Newton step from stored chains, and the fit to them reweighted",
        source="the Monte Carlo method",
        vouched_by=f"{TEST_FILE}::test_mc_agrees_with_exact",
        tolerance=1e-3,
        reason="the reweighting and the step's length have float32 products",
        inputs=data_and_chains,
        compute=monte_carlo_steps,
        recipe="`warm_start.py::balanced`, `newton.py::newton_step`, "
        "`reweighting.py::fit_reweighted`. `balanced fields`, from `w` and twice `h`. With θ as in "
        "`parameters.py::parameters_of`: `step`, its change in one step at ridge 0.01 and rate "
        "0.5, with the Hessian and `step_length`'s data from the `spins`, in float64; "
        "`reweighted`, its fit to the `chains` with no ridge, to 1e-6.",
    ),
]
