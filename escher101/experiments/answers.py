"""The runs that count what a method answers for the views of a sample."""

from collections.abc import Callable
from typing import Any

import numpy as np

from escher101.baselines.methods import train_bag_of_words, train_fourier, train_last_layer
from escher101.classifier import classify
from escher101.evaluation import ANSWERS, Confusion, tally
from escher101.experiments.networks import network_with
from escher101.experiments.runs import Results, Run
from escher101.experiments.samples import Sample
from escher101.experiments.settings import Settings
from escher101.network.layers import Arrays
from escher_ising.backend import Array, array_module

type Method = str | Arrays  # a name, or a network's weights
type Answerer = Callable[[Array], Array]  # from views to indices into ANSWERS

WORDS, FOURIER, GEOMETRY = "bag of words", "Fourier", "U-Method"  # as reports call them
AFFINE = "affine_group"  # that field of the method `robust`
ENOUGH_ERRORS = 400  # before anything is said of where they fall


def answerer(method: Method, device: str) -> Answerer:
    """A method of `classify`, or a network, which is shown the views just as they are."""
    if isinstance(method, str):
        name, field = ("robust", AFFINE) if method == AFFINE else (method, "group")
        return lambda views: np.array(
            [ANSWERS.index(getattr(classify(view, name), field)) for view in views]
        )
    net = network_with(method, device)
    return lambda views: net.logits(views).argmax(axis=1)


def networks_and_umethod(settings: Settings) -> dict[str, Method]:
    return {**settings.networks, GEOMETRY: "umethod"}


def work_of(method: Method | Run, views: int) -> dict[str, float]:
    if isinstance(method, str):
        return {"robust" if method == AFFINE else method: views}
    return {"network": views}


def counts_for(answer: Answerer, sample: Sample) -> Array:
    return np.sum([tally(sources, answer(views)) for views, sources in sample.views()], axis=0)


def answers_run(method: Method | Run, sample: Sample) -> Run:
    return Run(answers, (method, sample), work_of(method, len(sample)))


def answers(method: Method, sample: Sample) -> Arrays:
    return {"counts": counts_for(answerer(method, sample.device), sample)} | _training_of(method)


def errors_run(method: Method | Run, settings: Settings) -> Run:
    """A test of the usual size or larger, which goes on until it has enough errors to study."""
    sample, least = settings.large_test(), len(settings.test())
    return Run(answers_until, (method, sample, least, ENOUGH_ERRORS), work_of(method, len(sample)))


def answers_until(method: Method, sample: Sample, least: int, errors: int) -> Arrays:
    answer, counts = answerer(method, sample.device), tally(np.zeros(0, int), np.zeros(0, int))
    for views, sources in sample.views():
        counts += tally(sources, answer(views))
        if counts.sum() >= least and counts.sum() - counts.trace() >= errors:
            break
    return {"counts": counts} | _training_of(method)


def lack_of_errors(errors: int) -> str:
    """What a verdict on where the errors fall still lacks, if anything."""
    return f"only {errors:,} errors" if errors < ENOUGH_ERRORS else ""


def _training_of(method: Method) -> Arrays:
    """A test of one of our trainings keeps how that went."""
    if isinstance(method, str):
        return {}
    return {name: method[name] for name in ("losses", "steps", "levelled") if name in method}


def baseline_run(features: Method, words: int, examples: Sample, *tests: Sample) -> Run:
    """`features` is "words", "fourier", or the network whose last layer is meant."""
    views = sum(map(len, (examples, *tests)))
    return Run(baseline_answers, (features, words, examples, *tests), work_of(features, views))


def baseline_answers(features: Method, words: int, examples: Sample, *tests: Sample) -> Arrays:
    """The counts of each test, one after another: (tests, 17, 18)."""
    parts = list(examples.views())
    views, labels = (array_module(part[0]).concatenate(part) for part in zip(*parts, strict=True))
    if features == "words":
        baseline = train_bag_of_words(views, labels, examples.seed, words)
    elif isinstance(features, str):
        baseline = train_fourier(views, labels, examples.seed)
    else:
        net = network_with(features, examples.device)
        baseline = train_last_layer(net, views, labels, examples.seed)
    return {"counts": np.stack([counts_for(baseline.predict, test) for test in tests])}


def confusions_of(results: Results) -> dict[Any, dict[Any, Confusion]]:
    """From results by pairs of keys to a table of confusions."""
    table: dict[Any, dict[Any, Confusion]] = {}
    for (row, column), result in results.items():
        table.setdefault(row, {})[column] = Confusion(result["counts"])
    return table
