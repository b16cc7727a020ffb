"""From a confusion matrix to the numbers and the words of a report."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from escher101.evaluation import ANSWERS, Confusion
from escher101.experiments.verdicts import Estimate, share_of
from escher101.groups import GROUPS
from escher101.network.layers import Arrays
from escher_ising.backend import Array

type Score = tuple[float, float]  # in percent: the mean and the deviation over the groups


def score_of(confusion: Confusion) -> Score:
    return 100 * confusion.mean, 100 * confusion.deviation


def shown(score: Score | Confusion) -> str:
    """
    >>> shown((93.6, 5.12))
    '93.6% ± 5.1%'
    """
    mean, deviation = score_of(score) if isinstance(score, Confusion) else score
    return f"{mean:.1f}% ± {deviation:.1f}%"


def accuracy_of(result: Arrays) -> Estimate:
    """Of a test's run, with its error bar. It may yet rise if its training was cut short."""
    right, total = int(result["counts"].trace()), int(result["counts"].sum())
    return share_of(right, total, may_rise=not result.get("levelled", True))


def may_gain(result: Arrays) -> bool:
    """For a test of a network. Of a named one's training nothing is known, so it may."""
    return not result.get("levelled", False)


def errors_of(confusion: Confusion) -> Array:
    """The counts of wrong groups, (17, 17)."""
    return confusion.counts[:, : len(GROUPS)] * (1 - np.eye(len(GROUPS), dtype=int))


def worst_error(confusion: Confusion) -> str:
    errors = errors_of(confusion)
    truth, answer = np.unravel_index(errors.argmax(), errors.shape)
    share = errors.max() / confusion.counts[truth].sum()
    return f"{GROUPS[truth]} → {GROUPS[answer]} ({share:.1%})" if errors.any() else "none"


def recorded(value: Confusion | Mapping[Any, Any]) -> dict[str, Any]:
    """For JSON: a confusion, or a table of them. `answers` has the counts for each true group."""
    if not isinstance(value, Confusion):
        return {str(key): recorded(part) for key, part in value.items()}
    answers = {
        group: {answer or "none": n for answer, n in zip(ANSWERS, row, strict=True) if n}
        for group, row in zip(GROUPS, value.counts.tolist(), strict=True)
    }
    mean, deviation = (round(part / 100, 5) for part in score_of(value))
    return {"mean": mean, "deviation": deviation, "answers": answers}


def titled(confusions: Mapping[str, Confusion]) -> dict[str, Confusion]:
    """For a figure: each under its name and its score."""
    return {f"{name}\n{shown(confusion)}": confusion for name, confusion in confusions.items()}
