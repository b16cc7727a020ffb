from copy import deepcopy
from functools import partial

import numpy as np
import pytest

from escher101 import sgd_step
from escher101.network.fast import blocks
from escher101.network.sgd import clip_norm
from escher101.network.training.muon import muon_step, orthogonalised


def zeros_like(arrays):
    return {name: np.zeros_like(array) for name, array in arrays.items()}


def test_two_steps_follow_the_formula():
    parameters, velocities = {"w": np.ones(1)}, {"w": np.zeros(1)}
    for gradient in (1, 3):  # the velocities are 1 and 3.5, and the directions 1.5 and 4.75
        sgd_step(parameters, velocities, {"w": np.full(1, gradient)}, rate=0.1, momentum=0.5)
    assert parameters["w"].item() == pytest.approx(1 - 0.15 - 0.475)


@pytest.mark.parametrize(("size", "clipped"), [(0, 0), (0.2, 0.2), (10, 0.4)])
def test_clipping_shortens_only_a_long_gradient_and_keeps_its_direction(size, clipped):
    gradients = {"w": np.full((3, 3), size, np.float32), "b": np.full(1, -4 * size, np.float32)}
    clip_norm(gradients, most=2)  # the norm is 5 · size
    np.testing.assert_allclose(gradients["w"], clipped, rtol=1e-6)
    np.testing.assert_allclose(gradients["b"], -4 * clipped, rtol=1e-6)


def test_a_step_in_blocks_is_the_same_step(rng):
    plain = [{"w": rng.normal(size=(1100, 2)), "b": rng.normal(size=2)} for _ in range(3)]
    in_blocks = deepcopy(plain)
    sgd_step(*plain, rate=0.1)
    blocks.step_in_blocks(partial(sgd_step, rate=0.1), *in_blocks)
    np.testing.assert_equal(in_blocks, plain)


def test_muon_decays_weights_and_not_biases():
    parameters = {"weight": np.ones((1, 1)), "bias": np.ones(1)}
    muon_step(parameters, zeros_like(parameters), zeros_like(parameters), rate=0.1, decay=2)
    assert (parameters["weight"].item(), parameters["bias"].item()) == (0.8, 1)


@pytest.mark.parametrize("shape", [(20, 6), (6, 20)])
def test_orthogonalising_keeps_the_singular_vectors_and_levels_the_values(shape, rng):
    u, _, vt = np.linalg.svd(rng.normal(size=shape), full_matrices=False)
    levelled = u.T @ orthogonalised(u * np.geomspace(50, 0.5, 6) @ vt) @ vt.T
    np.testing.assert_allclose(levelled, np.diag(np.diag(levelled)), atol=1e-9)
    np.testing.assert_allclose(np.diag(levelled), 1, atol=0.35)


def test_a_zero_gradient_is_a_zero_step():
    assert not orthogonalised(np.zeros((3, 2))).any()


def test_centred_filters_sum_to_zero_and_the_gradients_are_left_alone(rng):
    parameters = {name: rng.normal(size=(3, 3, 2, 4)) for name in "ab"}
    gradients = {name: rng.normal(size=(3, 3, 2, 4)) for name in "ab"}
    before = {name: gradient.copy() for name, gradient in gradients.items()}
    muon_step(parameters, zeros_like(parameters), gradients, rate=0.1, centred=["a"])
    np.testing.assert_allclose(parameters["a"].sum(axis=(0, 1, 2)), 0, atol=1e-10)
    assert abs(parameters["b"].sum(axis=(0, 1, 2))).max() > 1
    np.testing.assert_equal(gradients, before)
