"""Reference cases of the likelihood: exact, and the weights of annealing."""

import numpy as np

from escher_ising.backend import Array, array_module
from escher_ising.reference import Case
from isingprior.model import IsingModel
from isingprior.references.dithering import TESTS
from isingprior.references.models import parameters
from isingprior.scoring import annealing, score

TEST_FILE = f"{TESTS}/test_scoring.py"


def rows(rng: np.random.Generator) -> dict[str, Array]:
    """0 marks a missing answer."""
    spins = rng.choice([-1, 1, 0], (30, 7), p=[0.6, 0.3, 0.1])
    return parameters(rng) | {"spins": spins, "counts": rng.integers(1, 5, 30)}


def scored(w: Array, h: Array, spins: Array, counts: Array) -> dict[str, Array]:
    with_gaps = array_module(spins).where(spins == 0, np.nan, spins)
    judged = score(IsingModel(w, h), with_gaps, counts=counts)
    names = ("log_likelihood", "error", "independent", "independent_error", "gain", "gain_error")
    of_the_model = ("log_z", "entropy", "multi_information")
    return {name: np.array(getattr(judged, name)) for name in (*names, *of_the_model)}


def paths(rng: np.random.Generator) -> dict[str, Array]:
    """The states are stored, so that the weights do not depend on a sampler."""
    return parameters(rng) | {"states": rng.choice([-1, 1], (2, 6, 16, 7)).astype(np.int8)}


def annealed(w: Array, h: Array, states: Array) -> dict[str, Array]:
    model = IsingModel(w, h)
    betas = annealing.inverse_temperatures(model, 5)

    def log_weights(path: Array, betas: list[float]) -> Array:
        later = iter(path[1:])
        return annealing.anneal(model, path[0], betas, lambda *_: next(later))[0]

    forward, backward = log_weights(states[0], betas), log_weights(states[1], betas[::-1])
    estimate = np.array(annealing.estimate(forward, backward))
    return {"betas": np.array(betas), "forward": forward, "backward": backward, "log_z": estimate}


CASES = [
    Case(
        name="isingprior.score",
        about="The log-likelihood of 30 rows with gaps, log Z, entropy and multi-information",
        source="not in the paper",
        vouched_by=f"{TEST_FILE}::test_a_small_model_is_scored_as_by_sums_over_its_states",
        tolerance=1e-12,
        reason="float64 sums of 128 terms",
        inputs=rows,
        compute=scored,
        recipe="`scoring/__init__.py::score`. 0 marks a missing answer, and `counts` says how "
        "often each row was seen. In nats: `log_likelihood` and its `error`, `independent*`, "
        "`gain*`, `log_z`, `entropy`, `multi_information`.",
    ),
    Case(
        name="isingprior.annealing",
        about="The temperatures, the log weights of stored paths both ways, and log Z from them",
        source="not in the paper",
        vouched_by=f"{TEST_FILE}::test_annealing_finds_the_sum_over_blocks",
        tolerance=1e-10,
        reason="float64 sums, and differences of powers",
        inputs=paths,
        compute=annealed,
        recipe="`annealing.py::anneal`, `annealing.py::estimate`. `states` holds a forward and a "
        "backward path of 16 chains, through the six `betas`. `forward`, `backward`: their log "
        "weights. `log_z`: log Z − N log 2, and its error.",
    ),
]
