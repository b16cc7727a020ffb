"""The run that trains a network on a sample, until its loss levels off or its steps are spent.

A loss goes flat under any rate that falls to zero, however short the training. So it counts as
level only at a constant rate, by the rule with which the paper's recipe lowers its rates.
"""

import math
from dataclasses import replace
from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np

from escher101.experiments.networks import weights_of
from escher101.experiments.runs import Run
from escher101.experiments.samples import Sample
from escher101.groups import GROUPS
from escher101.network.architectures import VIEW_SIZE
from escher101.network.layers import Arrays
from escher101.network.model import EscherNet
from escher101.network.training.loop import Record, Training
from escher101.network.training.mixtures import PAPER_VIEWS
from escher101.network.training.rates import WARM_UP, levelled_off
from escher101.network.training.recipes import PRESETS, Phase
from escher101.patterns.augmentation import augment
from escher_ising.backend import Array
from escher_ising.seeds import random_stream

RECORD_EVERY = 100  # steps
CONSTANT_SHARE = 0.55  # of the steps, before a single rate falls to zero
CALIBRATION_BATCHES = 16


def training_run(sample: Sample, preset: str, steps: int, batch: int) -> Run:
    recipe = replace(PRESETS[preset], steps=steps)
    areas = ((recipe.phase(step).size / VIEW_SIZE) ** 2 for step in range(steps))
    work = {"training": batch * sum(areas)}
    return Run(train, (sample, preset, steps, batch), work)


def train(sample: Sample, preset: str, steps: int, batch: int) -> Arrays:
    """From random weights, with a preset's network and optimiser, on this sample and nothing else.

    Beside the weights it returns the mean `losses` between records, the `steps` that it took,
    and whether the loss `levelled` off.
    """
    recipe = replace(PRESETS[preset], steps=steps, batch=batch)
    net = EscherNet(sample.seed, architecture=recipe.architecture, device=sample.device)
    training = UntilLevel(net, recipe, SampleData(sample, batch, recipe.balanced))
    training.run()
    batches = range(min(CALIBRATION_BATCHES, steps))
    net.calibrate(training.data.batch(step, Phase(until=1))[0] for step in batches)
    losses = np.array([record.loss for record in training.log])
    course = {"losses": losses, "steps": training.step, "levelled": training.is_level()}
    return weights_of(net) | {name: np.array(value) for name, value in course.items()}


def course_of(result: Arrays) -> dict[str, Any]:
    """For JSON: how a training went, from its own result or from that of a test of it."""
    losses = result["losses"].round(4).tolist()
    return {"steps": int(result["steps"]), "levelled": bool(result["levelled"]), "losses": losses}


class UntilLevel(Training):
    """A training whose recipe gives only the most steps. It tests nothing: other runs do that."""

    def run(self) -> None:
        while self.step < self.recipe.steps:
            batch = self.data.batch(self.step, self.recipe.phase(self.step))
            loss, gradients = self.net.loss_and_gradients(*batch, training=True)
            self._check(loss)
            self.update(gradients, rate := self.rate())
            self.losses.append(loss)
            self.step += 1
            if self.step % RECORD_EVERY == 0:
                self._note_loss(rate)

    def rate(self) -> float:
        if len(self.recipe.rates) > 1:
            return super().rate()
        steps = self.recipe.steps
        rising = (self.step + 1) / min(WARM_UP, steps / 10)
        return self.recipe.rates[0] * min(rising, 1, (1 - self.step / steps) / (1 - CONSTANT_SHARE))

    def is_level(self) -> bool:
        last_rate = self.recipe.rates[-1]
        return levelled_off([r.loss for r in self.log if r.rate == last_rate], self.chance)

    def _note_loss(self, rate: float) -> None:
        """Once it is level, only the fall of a single rate is left to do."""
        images, untested = self.step * self.recipe.batch, (math.nan, math.nan)
        self.log.append(Record(self.step, images, rate, fmean(self.losses), *untested))
        self.losses = []
        if self.is_level():
            end = self.step if len(self.recipe.rates) > 1 else int(self.step / CONSTANT_SHARE)
            self.recipe = replace(self.recipe, steps=min(end, self.recipe.steps))


class SampleData:
    """Batches drawn at random from a sample: from each shard in turn, as many as it has."""

    classes: tuple[str, ...] = GROUPS

    def __init__(self, sample: Sample, batch: int, balanced: bool = False) -> None:
        self.sample, self.count, self.balanced = sample, batch, balanced
        self._shard = lru_cache(maxsize=2)(sample.shard)

    def batch(self, step: int, phase: Phase) -> tuple[Array, Array]:
        seed, shards = self.sample.seed, self.sample.shards
        shard = self._shard(step * self.count * shards // len(self.sample) % shards)
        chosen = random_stream(seed, step).integers(len(shard), size=self.count)
        if self.balanced:  # the groups take turns in a shard, too
            turns = step * self.count + np.arange(self.count)
            chosen += turns % len(GROUPS) - chosen % len(GROUPS)
        patterns = shard[chosen]
        views = augment(patterns, (*seed, 1, step), **PAPER_VIEWS, size=phase.size)
        return views, patterns.labels

    def held_out(self) -> tuple[Array, Array]:
        """Nothing is held out, so these are views like any others."""
        return self.batch(0, Phase(until=1))
