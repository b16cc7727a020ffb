"""Reference cases: the experiments' statistics, from counts of answers to verdicts."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from escher101.evaluation import ANSWERS, Confusion
from escher101.experiments import affine, confusion, hierarchy, patches, shortcuts
from escher101.experiments.scores import errors_of, score_of
from escher101.experiments.verdicts import AGREES, DISAGREES, Verdict
from escher101.groups import GROUPS
from escher_ising.backend import Array, to_host
from escher_ising.reference import Case

TESTS = "tests/test_escher101/experiments/test_measures.py"


def _counts(rng: np.random.Generator) -> dict[str, Array]:
    """Of 1,000 views of each group. Most errors go to a larger group, and p3 → p6 leads."""
    rates = rng.uniform(0, 1, (len(GROUPS), len(ANSWERS)))
    rates[:, :-1] += 8 * hierarchy.containment()
    rates[GROUPS.index("p3"), GROUPS.index("p6")] = 90
    counts = rng.poisson(rates)
    counts[np.diag_indices(len(GROUPS))] += 1000 - counts.sum(axis=1)
    return {"counts": counts}


def _counts_and_answers(rng: np.random.Generator) -> dict[str, Array]:
    """And the answers for 60 patterns, as their patch grows."""
    course = np.array([*map(GROUPS.index, ["p2"] * 4 + ["p1"] * 9 + ["p4m"] * 3)])[:, None]
    answers = np.where(rng.random((16, 60)) < 0.8, course, rng.integers(17, size=(16, 60)))
    return _counts(rng) | {"answers": answers}


def _judged(name: str, verdicts: Iterable[Verdict]) -> dict[str, Any]:
    rows = [(v.value, v.bar, {AGREES: 1, DISAGREES: -1}.get(v.outcome, 0)) for v in verdicts]
    columns = zip(("values", "bars", "outcomes"), np.array(rows, float).T, strict=True)
    return {f"{name}.{column}": numbers for column, numbers in columns}


def _statistics(counts: Array, answers: Array) -> dict[str, Any]:
    result: dict[str, Any] = {"counts": to_host(counts), "levelled": True}
    test = Confusion(result["counts"])
    stretched = affine.shares_of(dict.fromkeys(affine.DIRECTIONS, test))
    return {
        "score": score_of(test),
        "affine": [share.value for share in stretched.values()],
        "shares": [*shortcuts.shares_of({"borrowed": test, "scrambled": test}).values()],
        **_judged("shortcuts", [shortcuts.SYMMETRY.judge("", shortcuts.preference_of(result))]),
        **_judged("confusion", confusion.verdicts_on("", result)),
        **_judged("patches", patches.verdicts_on("", to_host(answers))),
    }


def _hierarchy(counts: Array) -> dict[str, Any]:
    errors, within = errors_of(Confusion(to_host(counts))), hierarchy.containment()
    return {
        "containment": within,
        "errors": [*hierarchy.counts_of(errors, within).values()],
        **_judged("hierarchy", hierarchy.verdicts_on("", errors, within, seed=0)),
    }


CASES = [
    Case(
        "escher101.statistics",
        "accuracy, shares, error bars and verdicts, from counts of answers",
        "EscherNet 101, Figures 3 and 10",
        f"{TESTS}::test_an_error_bar_holds_the_truth_at_least_19_times_in_20",
        1e-9,
        "float64 ratios of counts; a verdict's value and bar are rounded to five decimals",
        _counts_and_answers,
        _statistics,
        recipe="`verdicts.py::Claim`, `confusion.py::verdicts_on`, `patches.py::verdicts_on`, "
        "`shortcuts.py::preference_of`, `affine.py::shares_of`. The `counts` stand for every test, "
        "of a training that has levelled off. `score`; the `affine` shares; the shortcuts' "
        "`shares`. `confusion.*`, `patches.*`, `shortcuts.*`: the verdicts' `values`, `bars` and "
        "`outcomes` (1 agrees, −1 disagrees, 0 is not decided).",
    ),
    Case(
        "escher101.hierarchy",
        "whether errors join a group and its subgroup, and in which direction",
        "EscherNet 101, §6",
        f"{TESTS}::test_planted_errors_get_their_verdict",
        0.02,
        "chance is the mean and the deviation of 9,999 random shuffles",
        _counts,
        _hierarchy,
        recipe="`experiments/hierarchy.py::verdicts_on`. `containment`. `errors`: all, related, up "
        "and down. `hierarchy.*`: the verdicts' `values`, `bars` and `outcomes` (1 agrees, −1 "
        "disagrees, 0 is not decided).",
    ),
]
