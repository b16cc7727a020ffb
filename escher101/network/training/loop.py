"""The training loop (§3)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean

from escher101.network.architectures import VIEW_SIZE
from escher101.network.fast.blocks import step_in_blocks
from escher101.network.layers import Arrays
from escher101.network.loss import cross_entropy
from escher101.network.model import EscherNet
from escher101.network.sgd import clip_norm, sgd_step
from escher101.network.training.data import Data
from escher101.network.training.muon import muon_step
from escher101.network.training.rates import falling_rate, stepped_rate
from escher101.network.training.recipes import Recipe
from escher_ising.backend import Array, array_module
from escher_ising.errors import InputError

CALIBRATION_BATCHES = 8, 64  # for a record on the way, and for the last
EXPLODED = 1000  # times the loss of guessing
SAME_LOGITS = 1e-5  # of their size: logits that differ by less ignore the views
DEAD_SHARE = 0.9  # of the views: a dead layer may still fire for a few


class Diverged(InputError):
    """The loss has exploded, or the network has died."""


@dataclass(frozen=True)
class Record:
    step: int
    images: int  # seen so far
    rate: float
    loss: float  # the mean since the record before
    held_out_loss: float
    held_out_accuracy: float


@dataclass
class Training:
    """A run, with all that it needs to go on from where it is."""

    net: EscherNet
    recipe: Recipe
    data: Data
    step: int = 0
    losses: list[float] = field(default_factory=list)  # since the last record
    log: list[Record] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.velocities = {k: array_module(w).zeros_like(w) for k, w in self.net.parameters.items()}
        self.chance = math.log(len(self.net.classes))  # the loss of guessing

    def steps(self) -> Iterator[float]:
        """Train to the end, yielding each step's loss.

        It yields before the weights move, so a state that is saved then has a sound loss.
        """
        recipe = self.recipe
        interval = min(recipe.record_every, max(recipe.steps // 10, 10))
        while self.step < recipe.steps:
            batch = self.data.batch(self.step, recipe.phase(self.step))
            loss, gradients = self.net.loss_and_gradients(*batch, training=True)
            self._check(loss)
            yield loss
            rate = self.rate()
            self.update(gradients, rate)
            self.losses.append(loss)
            self.step += 1
            if self.step % interval == 0 or self.step == recipe.steps:
                self._record(rate)

    def rate(self) -> float:
        """A single rate falls to zero. Of several, each is kept until the loss levels off."""
        rates = self.recipe.rates
        if len(rates) == 1:
            return falling_rate(rates[0], self.step, self.recipe.steps)
        history = [(record.rate, record.loss) for record in self.log]
        return stepped_rate(rates, history, self.chance)

    def update(self, gradients: Arrays, rate: float) -> None:
        """One step of the recipe's optimiser."""
        recipe, state = self.recipe, (self.net.parameters, self.velocities, gradients)
        if recipe.clip:
            clip_norm(gradients, recipe.clip)
        muon = partial(muon_step, decay=recipe.decay, centred=recipe.centred)
        step = partial(muon if recipe.muon else sgd_step, rate=rate, momentum=recipe.momentum)
        if self.net.fast:
            step_in_blocks(step, *state, whole=recipe.muon)
        else:
            step(*state)

    def _record(self, rate: float) -> None:
        step, recipe = self.step, self.recipe
        phase = replace(recipe.phase(step - 1), size=VIEW_SIZE)
        count = CALIBRATION_BATCHES[step == recipe.steps]
        self.net.calibrate(self.data.batch(s, phase)[0] for s in range(max(step - count, 0), step))
        views, labels = self.data.held_out()
        logits = self.net.logits(views)
        loss = float(cross_entropy(logits, labels)[0].mean())
        self._check(loss)
        self._check_alive(logits)
        accuracy = float((logits.argmax(axis=1) == labels).mean())
        self.log.append(Record(step, step * recipe.batch, rate, fmean(self.losses), loss, accuracy))
        self.losses = []

    def _check(self, loss: float) -> None:
        if not loss < EXPLODED * self.chance:  # NaN too
            raise Diverged(
                f"the loss is {loss:.3g} after {self.step:,} steps: restart at a lower rate"
            )

    def _check_alive(self, logits: Array) -> None:
        """Once no ReLU of some layer fires, no gradient reaches that layer or those before it."""
        is_same = abs(logits[1:] - logits[:-1]).max(axis=1) <= SAME_LOGITS * abs(logits).max()
        if is_same.mean() > DEAD_SHARE:
            raise Diverged(
                f"the network has died: after {self.step:,} steps it gives nearly every view "
                "the same answer: restart at a lower rate"
            )
