"""Ours: whether a method reads the symmetry, or the spectrum that the generator gives a group."""

from dataclasses import replace
from typing import Any

import numpy as np

from escher101.evaluation import Confusion
from escher101.experiments.answers import (
    FOURIER,
    GEOMETRY,
    WORDS,
    Method,
    answers_run,
    baseline_run,
    confusions_of,
    networks_and_umethod,
)
from escher101.experiments.borrowing import LENDERS
from escher101.experiments.runs import Results, Run
from escher101.experiments.scores import may_gain, recorded, shown
from escher101.experiments.settings import Settings
from escher101.experiments.verdicts import Claim, Estimate, add_verdicts, mean_of
from escher101.groups import GROUPS
from escher101.network.layers import Arrays
from escher101.plots.panels import matrices_figure
from escher_ising.backend import Array
from escher_ising.documents import Document, escaped

KINDS = {"paper": "Usual patterns", "own": "Own spectrum", "borrowed": "Borrowed spectrum"}
SHARES = {
    "lender": "Borrowed, called the lender's group",
    "p1": "Controls called p1",
    "source": "Controls called their source",
}
TESTS = (*KINDS, "scrambled")
BASELINES = {WORDS: "words", FOURIER: "fourier"}
SYMMETRY = Claim(
    "The network learns symmetry", "On a borrowed spectrum: right, less the lender's group", low=0
)


def plan(settings: Settings) -> dict[Any, Run]:
    size = settings.size
    runs: dict[Any, Run] = {}
    methods: dict[str, Method | Run] = {**settings.trained_on(size.training_sizes[-1:])}
    methods |= networks_and_umethod(settings)
    for kind in TESTS:
        test = settings.test(kind=kind)
        runs |= {(name, kind): answers_run(method, test) for name, method in methods.items()}
        runs["robust", kind] = answers_run("robust", settings.test(kind=kind, count=size.few))
    tests = [settings.test(kind=kind) for kind in TESTS]
    for name, features in BASELINES.items():
        runs[name, "all"] = baseline_run(features, size.words, settings.examples(0), *tests)
    return runs


def by_test(results: Results) -> Results:
    """A baseline is trained once, so one run holds all of its tests."""
    parted = {key: result for key, result in results.items() if key[0] not in BASELINES}
    for name in BASELINES:
        counts = zip(TESTS, results[name, "all"]["counts"], strict=True)
        parted |= {(name, kind): {"counts": own} for kind, own in counts}
    return parted


def preference_of(borrowed: Arrays) -> Estimate:
    """Each view counts 1 if it is given its own group, and −1 if it is given the lender's."""
    counts = borrowed["counts"]
    own, lent, total = int(counts.trace()), _lent(counts), int(counts.sum())
    votes = np.repeat([1, -1, 0], [own, lent, total - own - lent]).tolist()
    return replace(mean_of(votes, "points"), may_rise=may_gain(borrowed))


def _lent(counts: Array) -> int:
    lenders = [GROUPS.index(LENDERS[group]) for group in GROUPS]
    return int(counts[np.arange(len(GROUPS)), lenders].sum())


def shares_of(tests: dict[str, Confusion]) -> dict[str, float]:
    """Controls made from p1 are left out, since for them the right answer is the source."""
    borrowed, controls = tests["borrowed"].counts, tests["scrambled"].counts
    return {
        "lender": float(_lent(borrowed) / borrowed.sum()),
        "p1": float(controls[1:, 0].sum() / controls[1:].sum()),
        "source": float(controls.diagonal()[1:].sum() / controls[1:].sum()),
    }


def report(results: Results, settings: Settings, document: Document) -> dict[str, Any]:
    ours = confusions_of(by_test(results))
    shares = {name: shares_of(tests) for name, tests in ours.items()}
    document.add(
        "The paper has no such test. It argues from its baselines that its network learns symmetry"
        " (§4). But its generator gives every pattern its group's mean spectrum, which shows the"
        " lattice, the gaps of glides and the bright rows of mirrors. We part the two in three"
        f" ways, each with {settings.size.test:,} patterns ({settings.size.few} for `robust`):"
    )
    document.add_list([
        "A pattern keeps its own spectrum.",
        "It keeps its group, and borrows the mean spectrum of a rival on the same lattice: "
        + ", ".join(f"{group} from {lender}" for group, lender in LENDERS.items()) + ".",
        "A control has a group's mean spectrum and random phases, so its true group is p1. Those"
        " made from p1 are not counted.",
    ])  # fmt: skip
    rows = [
        [
            escaped(name),
            *(shown(tests[k]) for k in KINDS),
            *(f"{x:.1%}" for x in shares[name].values()),
        ]
        for name, tests in ours.items()
    ]
    document.add_table(["Method", *KINDS.values(), *SHARES.values()], rows)
    networks = [name for name in ours if name not in (GEOMETRY, "robust", *BASELINES)]
    judged = (SYMMETRY.judge(k, preference_of(results[k, "borrowed"])) for k in networks)
    verdicts = add_verdicts(document, judged)
    document.add(
        "A method that reads symmetry alone loses nothing on a borrowed spectrum, and calls every"
        " control p1. A hexagonal or rhombic p1 is itself new to a network that has seen no"
        " controls. Of the shipped networks, eschernet102 has seen them and eschernet101 has not."
    )
    for kind, rows_are in {"scrambled": "source of the spectrum", "borrowed": "true group"}.items():
        figure = matrices_figure({name: tests[kind] for name, tests in ours.items()}, rows_are)
        document.add_figure(f"shortcuts-{kind}", figure, f"The answers for {kind} patterns.")
    return {"ours": recorded(ours), "shares": shares, "lenders": LENDERS, "verdicts": verdicts}
