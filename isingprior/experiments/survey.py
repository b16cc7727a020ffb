"""Every model that the paper learns from one category of pictures, and the controls it lacks.

Each is learned again without each group of pictures, for the intervals. Monte Carlo is too slow for
that: it leaves out a quarter of the groups at a time, and those also judge the priors.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from escher_ising.errors import InputError, require
from escher_ising.progress import Progress, silent
from escher_ising.seeds import random_stream
from escher_ising.threads import one_blas_thread
from isingprior.experiments.claims import CLAIMS
from isingprior.experiments.jackknife import Interval, jackknife
from isingprior.experiments.measures import profile_measures
from isingprior.experiments.pictures import SMALL, Group, Patches, gather_groups, merged
from isingprior.experiments.priors import (
    INDEPENDENT,
    PRIORS,
    Prior,
    Ranked,
    annealed_prior,
    independent_prior,
    rank,
)
from isingprior.files.photos import OnError
from isingprior.learned import LearnedModel
from isingprior.learners.methods import Learner

MODELS = {
    "nmf": ("nmf", Patches()),
    "ba": ("ba", Patches()),
    "nmf 8": ("nmf", SMALL),
    "ba 8": ("ba", SMALL),
    "plm 8": ("plm", SMALL),
    "mc 8": ("mc", SMALL),
    "nmf 32": ("nmf", Patches(size=32)),
    "floyd": ("nmf", Patches("floyd")),
    "none": ("nmf", Patches("none")),
    "moved": ("nmf", Patches(offset=1)),
    "shuffled": ("nmf", Patches("shuffled")),
    "full range": ("nmf", Patches("full range")),
    "half": ("nmf", Patches("half")),
    "quarter": ("nmf", Patches("quarter")),
}
MEAN_FIELD = [name for name, (method, _) in MODELS.items() if method in ("nmf", "ba")]
FOLDS = 4


@dataclass
class Survey:
    pictures: int
    models: dict[str, LearnedModel] = field(default_factory=dict)
    measures: dict[str, Interval] = field(default_factory=dict)
    priors: dict[str, Ranked] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # why each other model is missing


def survey(
    files: Sequence[Path],
    with_mc: bool = True,
    seed: int = 0,
    device: str = "cpu",
    on_error: OnError = None,
    progress: Progress = silent,
) -> Survey:
    """Pictures that give no model at all raise an InputError."""
    kinds = {kind for _, kind in MODELS.values()}
    groups, pictures = gather_groups(files, kinds, with_mc, seed, device, on_error, progress)
    result = Survey(pictures)
    names = MODELS if with_mc else MEAN_FIELD
    result.models, result.failures = fit(names, merged(groups), seed, progress)
    require(result.models, f"no model can be learned: {result.failures.get('nmf 8')}")

    quick, without_group = [name for name in MEAN_FIELD if name in result.models], []
    for g in range(len(groups)):
        without_group.append(measure(fit(quick, merged(groups[:g] + groups[g + 1 :]))[0]))
        progress(g + 1, len(groups), "fits without a group of pictures")
    without_fold = cross_validate(result, groups, seed, progress) if with_mc else []
    for key, value in measure(result.models).items():
        complete = (x for x in (without_group, without_fold) if all(key in found for found in x))
        result.measures[key] = jackknife(value, [found[key] for found in next(complete, [])])
    return result


def fit(
    names: Iterable[str], data: Group, seed: int = 0, progress: Progress = silent
) -> tuple[dict[str, LearnedModel], dict[str, str]]:
    """The models that the data give, and why they do not give the others."""
    models, failures = {}, {}
    for name in names:
        method, kind = MODELS[name]
        try:
            require(kind in data, "no picture is large enough")
            model = Learner(method, seed=seed, progress=progress).fit(data[kind])
            models[name] = replace(model, patch=kind.size)
        except InputError as error:
            failures[name] = str(error)
    return models, failures


def measure(models: dict[str, LearnedModel]) -> dict[str, float]:
    """Every number that these models allow, by its name."""
    values = {claim.text: claim.value(models) for claim in CLAIMS}
    for name, model in models.items():
        values |= {f"{name}: {key}": value for key, value in profile_measures(model).items()}
    return {key: value for key, value in values.items() if value is not None}


@one_blas_thread()
def cross_validate(
    result: Survey, groups: Sequence[Group], seed: int, progress: Progress
) -> list[dict[str, float]]:
    """Rank the priors in `result`, and give the measures at L = 8 without each fold."""
    if len(groups) < 2:
        result.failures["ranking of priors"] = "one picture leaves none to hold out"
        return []
    folds, rng, measured = min(FOLDS, len(groups)), random_stream(seed), []
    found: dict[str, list[Prior]] = defaultdict(list)
    for fold in range(folds):
        seen = merged([{SMALL: x[SMALL]} for g, x in enumerate(groups) if g % folds != fold])
        names = [name for name in PRIORS if name in result.models]
        models, failures = fit(names, seen, seed + 1 + fold, progress)
        measured.append(measure(models))
        found[INDEPENDENT].append(independent_prior(seen[SMALL].moments))
        for name, model in models.items():
            try:
                found[PRIORS[name]].append(annealed_prior(model, seen[SMALL], rng, progress))
            except InputError as error:
                failures[name] = str(error)
        result.failures |= {f"prior of {name}": cause for name, cause in failures.items()}
    whole = {name: each for name, each in found.items() if len(each) == folds}
    result.priors = rank(whole, [group[SMALL].moments for group in groups])
    return measured
