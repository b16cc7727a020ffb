"""Reference cases of the model: enumeration, sampling, and the analyses."""

import numpy as np

from escher_ising.backend import Array, array_module, to_host
from escher_ising.reference import Case
from isingprior import enumeration
from isingprior.analysis import profiles, sublattices
from isingprior.analysis.decay import fit_decay
from isingprior.analysis.heat import specific_heat
from isingprior.analysis.statistics import rms_gaps, statistics_of
from isingprior.model import IsingModel
from isingprior.references.dithering import TESTS
from isingprior.sampling.blocks import run_in_blocks
from isingprior.sampling.metropolis import sweep
from isingprior.sampling.thresholds import LEVELS, PROPOSED, table, thresholds_from


def parameters(rng: np.random.Generator, size: int = 7) -> dict[str, Array]:
    w = np.triu(rng.normal(0, size**-0.5, (size, size)), 1)
    return {"w": w + w.T, "h": rng.normal(0, 0.3, size)}


def enumerated(w: Array, h: Array) -> dict[str, Array]:
    model, states = IsingModel(w, h), array_module(w).asarray(enumeration.all_states(len(h)))
    return {
        "energies": enumeration.all_energies(model),
        "energies, by the formula": model.energy(states),
        "moments": enumeration.all_moments(model),
        "specific_heat": specific_heat(model),
    }


def chains(rng: np.random.Generator) -> dict[str, Array]:
    """More spins than fill one block."""
    uniform = 1 - rng.random((3, 41, 16))
    inputs = parameters(rng, 40) | {"spins": rng.choice([-1, 1], (40, 16)), "uniform": uniform}
    return {name: array.astype(np.float32) for name, array in inputs.items()}


def swept(w: Array, h: Array, spins: Array, uniform: Array) -> dict[str, Array]:
    """The plain sweep is given the fast one's order of sites, skipped flips and global flip."""
    xp, plain = array_module(w), spins
    for u in uniform:
        plain = sweep(w, h, plain, range(len(h)), xp.where(u > PROPOSED, 1, u / PROPOSED)[:-1])
        plain = xp.where(2 * (h @ plain) < thresholds_from(u[-1]), -plain, plain)
    return {"plain": plain, "blocks": run_in_blocks(w, h, spins, thresholds_from(uniform))}


def statistics(spins: Array) -> dict[str, Array]:
    gaps = rms_gaps(statistics_of(spins[:100]), statistics_of(spins[100:]))
    return vars(statistics_of(spins)) | {"gaps": np.array([*gaps.values()])}


def decaying(rng: np.random.Generator, side: int = 7) -> dict[str, Array]:
    pixels = np.indices((side, side)).reshape(2, -1)
    distances = np.hypot(*(pixels[:, :, None] - pixels[:, None]))
    w = np.triu(np.exp(-distances / 1.5) * rng.normal(1, 1, distances.shape), 1)
    return {"w": (w + w.T).astype(np.float32)}


def analysed(w: Array) -> dict[str, Array]:
    model = IsingModel(w, 0 * w[0])
    a, b = (profiles.mean_profile(model, origin) for origin in "AB")
    decay, links = fit_decay(a), (sublattices.nearest(model), sublattices.next_nearest(model))
    return {
        "a": np.stack([a.values, a.errors]),
        "b": np.stack([b.values, b.errors]),
        "decay": np.array([decay.a, decay.b] if decay else []),
        "diagonal": profiles.along(model, (1, 2), profiles.DIAGONAL),
        "boundary": np.array(profiles.boundary_strengths(model)),
        "separations": np.array([kind.separation for kind in links]),
        "on_a": np.concatenate([kind.on_a for kind in links]),
        "frustrated": sublattices.frustrated_plaquettes(model),
    }


CASES = [
    Case(
        name="isingprior.enumeration",
        about="The energy of every state of 7 spins, all moments, and the specific heat",
        source="the model",
        vouched_by=f"{TESTS}/test_model.py::test_the_transform_equals_the_sums_over_states",
        tolerance=1e-12,
        reason="float64 sums of 128 terms",
        inputs=parameters,
        compute=enumerated,
        recipe="`enumeration.py::all_energies`, `heat.py::specific_heat`. In state k, spin i is −1 "
        "if bit i of k is set. `energies` of all states, and again as `energies, by the formula`. "
        "`moments`: entry k is the mean product of the spins whose bits are set in k. "
        "`specific_heat` at 19 temperatures, in equal ratios from 0.5 to 4.",
    ),
    Case(
        name="isingprior.metropolis",
        about="Three sweeps of 16 chains, plain and in blocks",
        source="the Monte Carlo method",
        vouched_by=f"{TESTS}/test_sampling.py::test_the_plain_sweep_gives_the_boltzmann_distribution",
        tolerance=0,
        reason="no flip here is a close call",
        inputs=chains,
        compute=swept,
        recipe="`metropolis.py::sweep`, `blocks.py::run_in_blocks`. `spins` are (N, chains), "
        "visited in order. Each of three sweeps has a row of `uniform` for each spin, and one for "
        "the flip of all. A flip is skipped where u > 0.95, and is otherwise judged by u / 0.95. "
        "`plain` and `blocks` are the same result.",
    ),
    Case(
        name="isingprior.thresholds",
        about="Three rows of the sampler's table of thresholds t, as exp(−t)",
        source="not in the paper",
        vouched_by=f"{TESTS}/test_sampling.py::test_even_the_rarest_flips_have_their_probability",
        tolerance=2e-5,
        reason="float32 logarithms and exponentials",
        inputs=lambda rng: {"rows": rng.integers(LEVELS, size=3)},
        compute=lambda rows: {"uniform": np.exp(-table()[to_host(rows)].clip(0))},
        recipe="`sampling/thresholds.py::table`. `uniform`, for those `rows`: exp(−t), or 1 where "
        "a flip is skipped.",
    ),
    Case(
        name="isingprior.statistics",
        about="The means, pairs, triplets and numbers of up spins of 200 samples",
        source="not in the paper",
        vouched_by=f"{TESTS}/test_analysis.py::test_statistics_see_a_parity_that_pairs_miss",
        tolerance=1e-5,
        reason="the triplets are float32 sums",
        inputs=lambda rng: {"spins": rng.random((200, 8)) < rng.random((200, 1)) ** 2},
        compute=statistics,
        recipe="`statistics.py::statistics_of`. True is +1. `means`, and central `pairs` and "
        "`triplets` with rising indices, and the shares of `up_counts`. `gaps`: the "
        "`statistics.py::rms_gaps` of those four, between the two halves of the samples.",
    ),
    Case(
        name="isingprior.analysis",
        about="Mean profiles, their decay, the boundary, the sublattices and frustration",
        source="eq. 15, Figures 7 and 12, Table 1",
        vouched_by=f"{TESTS}/test_analysis.py::test_the_mean_profile_is_equation_15",
        tolerance=1e-10,
        reason="float64 means",
        inputs=decaying,
        compute=analysed,
        recipe="`profiles.py::mean_profile`, `decay.py::fit_decay`, `sublattices.py::nearest`. "
        "Patches of 7 × 7, no fields. `a`, `b`: the values and errors of the mean profile from "
        "each sublattice. `decay`: the two constants fitted to the first. `diagonal`: the profile "
        "from pixel (1, 2). `boundary`: the two strengths. `separations` and `on_a`: of the "
        "nearest links, then the next nearest. `frustrated` plaquettes.",
    ),
]
