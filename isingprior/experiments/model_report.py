"""The report on one model: the paper's analyses, and how well the model describes its data."""

from pathlib import Path
from textwrap import indent
from typing import Any

import numpy as np

from escher_ising.backend import Array, to_host
from escher_ising.documents import Document, escaped
from escher_ising.files import PathLike
from escher_ising.progress import Progress, silent
from isingprior.analysis.heat import TEMPERATURES, specific_heat
from isingprior.analysis.profiles import has_lattice
from isingprior.analysis.statistics import Statistics, rms_gaps, statistics_of
from isingprior.experiments.documents import save_report, start_report
from isingprior.experiments.summaries import model_numbers, summary
from isingprior.learned import LearnedModel
from isingprior.model import upper_triangle
from isingprior.plots import lattice, models
from isingprior.sampling import sample
from isingprior.sampling.likeness import data_moments, how_close, unlike_the_data

FIGURES = ("parameters", "comparison", "specific-heat")
LATTICE_FIGURES = ("lines", "sublattices", "profiles")


def write_model_report(
    model: LearnedModel, folder: PathLike, seed: int = 0, progress: Progress = silent
) -> Path:
    figures = FIGURES + LATTICE_FIGURES * has_lattice(model)
    document = start_report(folder, "An Ising model", figures=figures)
    numbers = model_numbers(model)
    document.add(indent(summary(model), "    "), *(f"Note: {escaped(n)}." for n in model.notes))
    document.add_figure("parameters", models.parameters_figure(model), "All the parameters.")
    if has_lattice(model):
        _add_lattice(document, model, numbers)

    document.add("## The model against its data")
    chains = int(np.clip(2**19 // model.size, 256, 8192))  # a large model gets fewer, for time
    if (data := data_statistics(model)) is None:
        document.add("The model's file holds no statistics of its data to compare it with.")
    else:
        drawn = sample(model, chains, seed=seed, progress=progress)
        numbers["comparison"] = _add_comparison(document, model, data, drawn)

    heat = specific_heat(model, chains=chains // 2, seed=seed, progress=progress)
    caption = f"The specific heat is highest at T = {TEMPERATURES[heat.argmax()]:.2f}."
    document.add_figure("specific-heat", models.heat_figure(TEMPERATURES, heat), caption)
    numbers["specific_heat"] = {"temperatures": TEMPERATURES, "values": heat.tolist()}
    return save_report(document, "report", numbers)


def _add_lattice(document: Document, model: LearnedModel, numbers: dict[str, Any]) -> None:
    document.add("## The couplings on the lattice")
    strength = "Σ|w| over r ≤ 3 is {boundary:.3f} along the boundary and {interior:.3f} inside."
    document.add_figure(
        "lines", lattice.lines_figure(model), strength.format(**numbers["strength"])
    )
    caption = (
        f"The sublattices lie {numbers['nearest']['separation']:.1f} standard deviations apart"
        f" for the nearest couplings, and {numbers['next_nearest']['separation']:.1f} for the"
        f" next-nearest. {numbers['share_frustrated']:.0%} of the plaquettes are frustrated."
    )
    document.add_figure("sublattices", lattice.sublattices_figure(model), caption)
    decays = {origin: profile["decay"] for origin, profile in numbers["profiles"].items()}
    fits = [
        f"from {origin}: " + ("a = {a:.3f}, b = {b:.2f}, ξ = {xi:.1f}".format(**d) if d else "none")
        for origin, d in decays.items()
    ]
    figure = lattice.profiles_figure({f"L = {model.side}": model}, fits=True)
    document.add_figure("profiles", figure, f"Fits of a exp(−(r − 2) / b), {'; '.join(fits)}.")


def data_statistics(model: LearnedModel) -> Statistics | None:
    """The moments are those of all the data; the rest may be of the examples alone."""
    triplets, up_counts, moments = model.data_triplets, model.data_up_counts, data_moments(model)
    if model.examples is not None:
        of_examples = statistics_of(model.examples)
        triplets, up_counts = of_examples.triplets, of_examples.up_counts
    if moments is None or triplets is None or up_counts is None:
        return None
    parts = (moments.mean, upper_triangle(moments.covariance), triplets, up_counts)
    return Statistics(*map(to_host, parts))


def _add_comparison(
    document: Document, model: LearnedModel, theirs: Statistics, drawn: Array
) -> dict[str, Any]:
    unlike = unlike_the_data(model, drawn)
    verdict = unlike or how_close(model, drawn)
    document.add(f"**{verdict[0].upper()}{verdict[1:]}.**")
    ours = statistics_of(drawn)
    gaps = rms_gaps(ours, theirs)
    halves = rms_gaps(statistics_of(drawn[::2]), statistics_of(drawn[1::2]))
    noise = {name: gap / 2 for name, gap in halves.items()}  # halves differ by twice the error
    document.add_table(
        ["", "rms gap from the data", "rms noise of the chains"],
        [[title, f"{gaps[k]:.4f}", f"{noise[k]:.4f}"] for k, title in models.STATISTICS.items()],
    )
    caption = (
        f"{len(drawn):,} chains from random spins, beside the statistics of the data."
        " A gap near the noise is no fault of the model. Only mc and exact aim to match the means"
        " and pairs; nothing fits the three-spin correlations, or the number of up spins."
    )
    document.add_figure("comparison", models.comparison_figure(theirs, ours), caption)
    up_counts = {"data": theirs.up_counts.tolist(), "model": ours.up_counts.tolist()}
    numbers = {"rms_gaps": gaps, "rms_noise": noise, "up_counts": up_counts}
    return {"chains": len(drawn), "like_the_data": unlike is None, **numbers}
