"""How to train: the paper's recipe, and the two of the trained networks."""

import math
from dataclasses import dataclass, field
from typing import Any

from escher101.network.architectures import VIEW_SIZE
from escher101.network.training.mixtures import (
    ALL_SCALES,
    GRAINS,
    GRAINS_AND_CONTROLS,
    PAPER_PATTERNS,
    PAPER_VIEWS,
    SOME_UPRIGHT,
    Mixture,
    only,
)
from escher_ising.errors import require


@dataclass(frozen=True)
class Phase:
    """What is trained on, until this share of the steps is done."""

    until: float
    size: int = VIEW_SIZE  # a smaller view is a crop, and costs less
    patterns: Mixture = field(default_factory=lambda: only(PAPER_PATTERNS))
    views: Mixture = field(default_factory=lambda: only(PAPER_VIEWS))


@dataclass(frozen=True)
class Recipe:
    architecture: str
    steps: int
    batch: int
    rates: tuple[float, ...]  # one falls to zero; of several, each lasts until the loss levels off
    momentum: float = 0.9
    clip: float | None = None  # the most that the gradient's norm may be
    muon: bool = False  # in place of plain SGD, and with the next two settings
    decay: float = 0.0
    centred: tuple[str, ...] = ()
    phases: tuple[Phase, ...] = (Phase(until=1),)
    patterns: int | None = None  # of each group; with None no pattern is seen twice
    balanced: bool = False  # the groups take turns, so a batch has each about equally often
    held_out: int = 30  # patterns of each group, to test on
    test_patterns: dict[str, Any] = field(default_factory=PAPER_PATTERNS.copy)  # for `generate`
    test_views: dict[str, Any] = field(default_factory=PAPER_VIEWS.copy)  # for `augment`
    record_every: int = 500  # steps

    def __post_init__(self) -> None:
        require(self.steps >= 1, f"the steps must be 1 or more, not {self.steps}")
        require(2 <= self.batch <= 10_000, f"the batch must be from 2 to 10,000, not {self.batch}")
        require(self.held_out <= 1000, f"at most 1,000 can be held out, not {self.held_out}")
        require(0 <= self.momentum < 1, f"the momentum must be in [0, 1), not {self.momentum}")
        for rate in self.rates:
            require(0 < rate < math.inf, f"a rate must be a number above 0, not {rate}")

    def phase(self, step: int) -> Phase:
        return next(phase for phase in self.phases if step < phase.until * self.steps)


PRESETS = {
    # §3. Open choices: the number of steps, which is six passes over the set, the momentum, the
    # clip and the order. At 0.98 an image moves the weights as far as at 0.9 in a batch of 50.
    # In shuffled batches the groups' chance shares drown the first faint signal, and units die.
    "paper": Recipe(
        "paper",
        20_000,
        batch=250,
        rates=(0.01, 0.005, 0.001),
        momentum=0.98,
        clip=2,  # twice the usual norm
        patterns=48_000,
        balanced=True,
        record_every=100,
    ),
    "eschernet101": Recipe(
        "tied",
        steps=18_000,
        batch=48,
        rates=(0.012,),
        muon=True,
        decay=0.04,
        centred=("conv2.weight", "conv4.weight", "conv5.weight"),
        phases=(
            Phase(0.55, 60, GRAINS, SOME_UPRIGHT),
            Phase(0.93, 72, GRAINS, SOME_UPRIGHT),
            Phase(1, 96, GRAINS, SOME_UPRIGHT),
        ),
    ),
    "eschernet102": Recipe(
        "products",
        steps=25_000,
        batch=48,
        rates=(0.009,),
        muon=True,
        decay=0.05,
        centred=tuple(f"conv{n}.weight" for n in range(2, 7)),
        phases=(
            Phase(0.15, 70, GRAINS_AND_CONTROLS, SOME_UPRIGHT),
            Phase(0.9, 82, GRAINS_AND_CONTROLS, ALL_SCALES),
            Phase(1, 128, GRAINS_AND_CONTROLS, ALL_SCALES),
        ),
    ),
}
