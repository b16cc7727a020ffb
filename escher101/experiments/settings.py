"""What a reproduction depends on: its size, its networks, its seed and its device."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from escher101.experiments.networks import weights_of
from escher101.experiments.runs import Run
from escher101.experiments.samples import Sample
from escher101.experiments.training import training_run
from escher101.groups import GROUPS
from escher101.network.layers import Arrays
from escher101.network.model import EscherNet
from escher101.network.training.recipes import PRESETS
from escher_ising.errors import require

# Streams of random numbers. None is one of `escher101 train`, so no test pattern was trained on.
TEST, TRAINING, DRAWS, UPRIGHT, CASES = range(201, 206)


@dataclass(frozen=True)
class Size:
    """Patterns are counted for each group."""

    name: str
    preset: str  # the network that is trained, and its recipe
    steps: int  # of a training, at most: it stops sooner if its loss levels off
    batch: int
    training_sizes: tuple[int, ...]  # with 100 among them, Figure 9's network is trained too
    test: int  # patterns in a test
    large_test: int  # at most, in a test whose errors are studied: it stops once it has enough
    few: int  # in a slow test: Grad-CAM, stretched patterns, and the method `robust`
    shared: int  # patterns that share a spectrum
    examples: int  # patterns that a baseline learns from
    draws: int  # of those examples
    words: int
    upright: tuple[int, int]  # pictures from each of Table 1's generators: to learn from, to test
    cases: int  # p2 patterns that get a patch
    units: int  # of each layer, at most, whose picture is made
    starts: int  # pictures for each unit of the last layer, each from other noise
    side: int  # of those pictures, where the network allows it
    ascent: int  # steps for each


SIZES = {
    "quick": Size(
        "quick", "eschernet101", steps=100, batch=24, training_sizes=(10, 75, 100),
        test=10, large_test=100, few=1, shared=500, examples=10, draws=2, words=100,
        upright=(4, 2), cases=10, units=6, starts=2, side=48, ascent=20,
    ),
    "full": Size(
        "full", "eschernet101", steps=5000, batch=48, training_sizes=(10, 75),
        test=40, large_test=3500, few=10, shared=500, examples=100, draws=2, words=500,
        upright=(100, 100), cases=50, units=8, starts=4, side=64, ascent=100,
    ),
    "paper": Size(
        "paper", "paper", steps=PRESETS["paper"].steps, batch=250,
        training_sizes=(10, 15, 20, 25, 30, 50, 75, 100, 600, 6000, 48_000),
        test=12_000, large_test=12_000, few=100, shared=500, examples=100, draws=5, words=500,
        upright=(100, 100), cases=100, units=512, starts=8, side=128, ascent=500,
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Settings:
    size: Size
    networks: Mapping[str, Arrays]  # the weights of each network that is studied, by its name
    seed: int = 0
    device: str = "cpu"

    @classmethod
    def of(
        cls, size: Size, networks: Mapping[str, EscherNet], seed: int = 0, device: str = "cpu"
    ) -> "Settings":
        require(networks, "name one network or more")
        for name, net in networks.items():
            require(net.classes == GROUPS, f"{name}: its classes are not the 17 groups")
        return cls(size, {name: weights_of(net) for name, net in networks.items()}, seed, device)

    def sample(self, count: int, *stream: int) -> Sample:
        return Sample(count, (self.seed, *stream), self.size.shared, device=self.device)

    def test(self, **changes: Any) -> Sample:
        """The test patterns, which are the same in every experiment."""
        return replace(self.sample(self.size.test, TEST), **changes)

    def large_test(self) -> Sample:
        return self.test(count=self.size.large_test)

    def examples(self, draw: int) -> Sample:
        return self.sample(self.size.examples, DRAWS, draw)

    def trained(self, count: int, **changes: Any) -> Run:
        """The training of a network on `count` patterns of each group."""
        sample, size = replace(self.sample(count, TRAINING), **changes), self.size
        return training_run(sample, size.preset, size.steps, size.batch)

    def trained_on(self, counts: Iterable[int]) -> dict[str, Run]:
        return {f"trained on {count:,}": self.trained(count) for count in counts}
