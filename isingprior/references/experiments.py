"""Reference cases of the experiments' statistics: the claims' measures, intervals and verdicts."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from escher_ising.backend import Array, to_host
from escher_ising.reference import Case
from isingprior.experiments.claims import CLAIMS
from isingprior.experiments.jackknife import jackknife
from isingprior.experiments.priors import Prior, independent_prior, rank
from isingprior.experiments.verdicts import FAILS, HOLDS, judge
from isingprior.model import IsingModel
from isingprior.moments import moments_of
from isingprior.references.dithering import TESTS
from isingprior.references.learners import draw
from isingprior.references.models import decaying, parameters

TEST_FILE = f"{TESTS}/test_findings.py"
MODELS = sorted({name for claim in CLAIMS for name in claim.models})


def surveyed(rng: np.random.Generator) -> dict[str, Array]:
    """Couplings under each name that a claim uses, and how far six resamples move a measure."""
    couplings = np.array([decaying(rng, 8)["w"] * (1 + k / 10) for k in range(len(MODELS))])
    return {"couplings": couplings, "moves": rng.normal(0, 0.01, 6)}


def judged(couplings: Array, moves: Array) -> dict[str, Any]:
    models = {name: IsingModel(w, 0 * w[0]) for name, w in zip(MODELS, couplings, strict=True)}
    values = np.array([claim.value(models) for claim in CLAIMS], float)
    intervals = [jackknife(value, value + to_host(moves)) for value in values]
    survey: Any = SimpleNamespace(
        measures={claim.text: own for claim, own in zip(CLAIMS, intervals, strict=True)},
        models=dict.fromkeys(MODELS, SimpleNamespace(notes=())),
        pictures=len(moves),
    )
    verdicts = [{HOLDS: 1, FAILS: -1}.get(judge(claim, survey).verdict, 0) for claim in CLAIMS]
    return {"values": values, "margin": intervals[0].margin, "verdicts": verdicts}


def model_and_pictures(rng: np.random.Generator) -> dict[str, Array]:
    planted = parameters(rng)
    return planted | {"spins": draw(IsingModel(**planted), rng)}


def ranked(w: Array, h: Array, spins: Array) -> dict[str, Any]:
    groups = [moments_of(spins[a:b]) for a, b in ((0, 100), (100, 300), (300, 600), (600, 1000))]
    independent = independent_prior(moments_of(spins))
    priors = {"independent": [independent], "given": [Prior(IsingModel(w, h), 6.5, 0.01)]}
    first, second = rank(priors, groups).values()
    return {"bits": [first.bits, second.bits], "behind": second.behind}


CASES = [
    Case(
        name="isingprior.claims",
        about="The measure of each of the paper's claims, its jackknife interval and its verdict",
        source="Figures 5 to 27, Table 1",
        vouched_by=f"{TEST_FILE}::test_an_interval_is_that_of_fits_without_each_picture",
        tolerance=1e-8,
        reason="float64 means, and a fitted exponential",
        inputs=surveyed,
        compute=judged,
        recipe="`claims.py::Claim`, `jackknife.py::jackknife`, `verdicts.py::judge`. `couplings` "
        "are those of the claims' models, sorted by name. For each claim, its measure (`values`) "
        "and its verdict (`verdicts`: 1 holds, −1 fails, 0 is not decided), when the resamples "
        "give the measure plus the `moves`. The intervals' `margin`.",
    ),
    Case(
        name="isingprior.priors",
        about="The bits a pixel of two priors on four groups of patches, with intervals",
        source="not in the paper",
        vouched_by=f"{TEST_FILE}::test_the_bits_from_moments_are_those_of_the_rows",
        tolerance=1e-9,
        reason="float64 sums, and Student's quantile",
        inputs=model_and_pictures,
        compute=ranked,
        recipe="`experiments/priors.py::rank`. Groups of 100, 200, 300 and 400 rows. The given "
        "model has log Z = 6.5 ± 0.01, and the other is that of independent spins. Value and "
        "margin of the `bits`, the best first, and of how far the second is `behind`.",
    ),
]
