"""A classification as lines of text, and as a record for JSON."""

from typing import Any

import numpy as np

from escher101.classification import Classification


def details(found: Classification, unit: str, in_full: bool) -> list[str]:
    """The lines under the headline.

    In a list of pictures, only what changes its meaning, and lengths whose unit was given.
    """
    if found.lattice is None or found.lengths is None:
        return []
    lines = [f"straightened from a slant of {found.slant:.0f}°"] if found.slant else []
    if found.affine_group not in (None, found.group):
        lines.append(f"affine group: {found.affine_group}, which a stretch of the pattern has")
    if not in_full and unit == "px":
        return lines
    first, second = np.degrees(np.arctan2(-found.lattice[:, 0], found.lattice[:, 1]))
    a, b = (
        f"{length:.1f} px" if unit == "px" else f"{length:.4g} {unit}" for length in found.lengths
    )
    lines.append(
        f"cell: T1 {a} and T2 {b}, {(second - first) % 360:.1f}° apart; "
        f"T1 is {round(first, 1) % 360:.1f}° anticlockwise from the right"
    )
    if not in_full:
        return lines
    if found.origin and found.region:
        (row, column), (left, top, right, bottom) = found.origin, found.region
        lines.append(f"origin: row {row:.1f}, column {column:.1f}")
        lines.append(
            f"used: {found.cells:.0f} cells, in rows {top} to {bottom}, columns {left} to {right}"
        )
    return lines + _scores(found)


def _scores(found: Classification) -> list[str]:
    lines = [f"{'symmetry':14} score" + "  chance that it is meant" * bool(found.evidence)]
    for name, score in found.scores.items():
        chance = f"  {found.evidence[name]:.2f}" if found.evidence else ""
        lines.append(f"{name:14} {score:5.2f}{chance}")
    return lines if found.scores else []


def as_record(found: Classification, unit: str) -> dict[str, Any]:
    def rounded(values: Any, digits: int) -> Any:
        return None if values is None else np.round(values, digits).tolist()

    return {
        "group": found.group,
        "confidence": round(found.confidence, 4),
        "orbifold": found.orbifold,
        "affine_group": found.affine_group,
        "runner_up": found.runner_up,
        "reason": found.reason,
        "slant": round(found.slant, 1),
        "lattice": rounded(found.lattice, 3),
        "lengths": found.lengths and [float(f"{length:.6g}") for length in found.lengths],
        "unit": unit,
        "origin": rounded(found.origin, 2),
        "region": found.region,
        "cells": rounded(found.cells, 1),
        "scores": {name: round(value, 4) for name, value in found.scores.items()},
        "evidence": {name: round(value, 4) for name, value in found.evidence.items()},
    }
