from dataclasses import replace

import numpy as np
import pytest

from escher101 import EscherNet
from escher101.network.fast import batches
from escher101.network.training.data import GeneratedData
from escher101.network.training.loop import Training
from escher101.network.training.recipes import PRESETS, Phase
from escher_ising.backend import to_host
from escher_ising.reference import relative_error


def test_batch_norm_takes_the_same_groups_as_on_a_cpu(cupy, rng, monkeypatch):
    monkeypatch.setattr(batches, "GROUP", 4)
    monkeypatch.setattr(batches, "GPU_PIXELS", 2 * 4 * 40**2)
    net = EscherNet(architecture="products", dtype=float)
    views, labels = rng.random((11, 40, 40)), rng.integers(17, size=11)
    loss, gradients = net.loss_and_gradients(views, labels, training=True)
    on_card, there = net.loss_and_gradients(cupy.asarray(views), labels, training=True)
    assert on_card == pytest.approx(loss)
    assert max(relative_error(to_host(there[k]), gradients[k]) for k in gradients) < 1e-9


@pytest.mark.parametrize("preset", PRESETS)
def test_a_step_of_four_groups_takes_few_launches_and_hides_few_copies(
    preset, cupy, counts, monkeypatch
):
    """Launches depend on the number of groups, which is four in a batch of 250."""
    monkeypatch.setattr(batches, "GROUP", 2)
    phases = (Phase(1, views=PRESETS[preset].phases[-1].views),)
    recipe = replace(PRESETS[preset], batch=8, patterns=1, phases=phases)
    net = EscherNet(architecture=recipe.architecture, device="cuda")
    steps = Training(net, recipe, GeneratedData(recipe, device="cuda")).steps()
    next(steps)
    counts.clear()
    assert np.isfinite(next(steps))
    assert counts.launches <= 2000 and counts.hidden_share <= 0.15, counts
