"""What training draws: kinds of pattern and kinds of view, each with its share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from escher101.patterns.generator import BATCH


@dataclass(frozen=True)
class Mixture:
    """Each kind is a share, and the options of `generate` or of `augment` that make it."""

    kinds: list[tuple[float, dict[str, Any]]]

    def parts(self, count: int) -> Iterator[tuple[int, slice, dict[str, Any]]]:
        """For each kind that gets any of `count` items: its number, its items and its options.

        >>> list(Mixture([(0.7, {}), (0.3, {"turn": 0})]).parts(10))
        [(0, slice(0, 7, None), {}), (1, slice(7, 10, None), {'turn': 0})]
        """
        ends = [round(count * end) for end in np.cumsum([0, *(share for share, _ in self.kinds)])]
        for kind, (_, options) in enumerate(self.kinds):
            if ends[kind] < ends[kind + 1]:
                yield kind, slice(ends[kind], ends[kind + 1]), options


def only(options: dict[str, Any]) -> Mixture:
    return Mixture([(1, options)])


# §3 and §4.7: patterns from full batches, at 100% to 200%.
PAPER_PATTERNS: dict[str, Any] = {"batch": BATCH}
PAPER_VIEWS: dict[str, Any] = {"zoom": (1, 2)}

# Ours. A network heeds the grain and the spectrum, and fails on any that it has not seen. A mean
# spectrum is smooth only where many patterns share it, so some come from small batches, or none.
# "flaws" is no option of `generate`: it passes the patterns through `flawed`.
GRAINS = Mixture([
    (0.36, PAPER_PATTERNS),
    (0.12, {"batch": 10}),
    (0.12, {"spectrum": "own"}),
    (0.10, {"blur": 0.7}),
    (0.08, {"blur": 0.7, "spectrum": "own"}),
    (0.06, {"flaws": True}),
    (0.06, {"flaws": True, "blur": 0.7}),
    (0.10, {"blur": 1, "batch": 10}),
])  # fmt: skip
# Controls are labelled p1, so that a spectrum proves no symmetry.
GRAINS_AND_CONTROLS = Mixture([
    (0.22, PAPER_PATTERNS),
    (0.08, {"batch": 10}),
    (0.08, {"spectrum": "own"}),
    (0.07, {"blur": 0.4}),
    (0.04, {"blur": 0.4, "spectrum": "own"}),
    (0.06, {"blur": 0.7, "spectrum": "own"}),
    (0.05, {"blur": 1}),
    (0.04, {"blur": 1.4, "spectrum": "own"}),
    (0.07, {"blur": 2.1, "spectrum": "own"}),
    (0.08, {"flaws": True}),
    (0.09, {"flaws": True, "blur": 0.7, "spectrum": "own"}),
    (0.07, {"scramble": True, "batch": BATCH}),
    (0.03, {"scramble": True, "blur": 0.7, "spectrum": "own"}),
    (0.02, {"scramble": True, "blur": 1.5, "spectrum": "own"}),
])  # fmt: skip

# An upright cell of exactly 16 or 32 pixels meets the strides and the pooling in the same way
# everywhere. A random turn never shows a network that.
UPRIGHT: list[tuple[float, dict[str, Any]]] = [
    (1 / 24, {"turn": 0, "cycles": 4}),
    (1 / 48, {"turn": 0, "cycles": 4, "shift": None}),
    (1 / 24, {"turn": 90, "cycles": 4}),
    (1 / 24, {"turn": 0, "cycles": 8}),
    (1 / 48, {"turn": 90, "cycles": 8}),
    (1 / 48, {"turn": 0}),
    (1 / 48, {"turn": 90}),
]
SOME_UPRIGHT = Mixture([(19 / 24, PAPER_VIEWS), *UPRIGHT])
ALL_SCALES = Mixture([(7 / 24, PAPER_VIEWS), (1 / 2, {"cycles": (2, 8)}), *UPRIGHT])
