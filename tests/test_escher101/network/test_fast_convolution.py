import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from escher101.network.convolution import Convolution
from escher101.network.fast.convolution import TILE_OUTPUTS
from escher101.network.fast.toom_cook import transforms
from escher101.network.fast.twins import fast_twin
from escher_ising.backend import to_host
from escher_ising.reference import relative_error

TILES = [(taps, outputs) for taps, choices in TILE_OUTPUTS.items() for outputs in choices]
sides, few = st.integers(1, 30), st.integers(1, 4)


def both_passes(layer, x, dy):
    y, backward = layer.forward(x)
    dx, gradients = backward(dy)
    return y, dx, gradients["weight"], gradients["bias"]


def twins_differ_by(size, height, width, batch, channels, filters, dtype, stride=1, xp=np):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((height + size - 1, width + size - 1, batch, channels), dtype)
    dy = rng.standard_normal((height, width, batch, filters), dtype)[::stride, ::stride]
    weight = rng.standard_normal((size, size, channels, filters), dtype)
    parameters = {"weight": weight, "bias": rng.standard_normal(filters, dtype)}
    plain = Convolution("", parameters, stride=stride)
    twin = fast_twin(plain.moved(xp, dtype))
    assert type(twin) is not Convolution
    fast = [to_host(array) for array in both_passes(twin, xp.asarray(x), xp.asarray(dy))]
    assert {array.dtype for array in fast} == {np.dtype(dtype)}
    return max(map(relative_error, fast, both_passes(plain, x, dy)))


@given(st.sampled_from(sorted(TILE_OUTPUTS)), sides, sides, few, st.integers(2, 4), few)
def test_the_twins_agree_over_random_shapes(size, height, width, batch, channels, filters):
    assert twins_differ_by(size, height, width, batch, channels, filters, np.float64) < 1e-11


@given(st.integers(1, 7), sides, sides, few, few, few)
def test_the_twins_agree_for_one_channel_at_any_stride(size, height, width, batch, filters, stride):
    assert twins_differ_by(size, height, width, batch, 1, filters, np.float64, stride) < 1e-12


@pytest.mark.parametrize(("size", "outputs"), TILES)
def test_the_twins_agree_to_five_digits_in_float32(size, outputs, monkeypatch):
    monkeypatch.setitem(TILE_OUTPUTS, size, (outputs,))
    assert twins_differ_by(size, 24, 24, 2, 32, 32, np.float32) < 2e-5


@given(st.sampled_from(sorted(TILE_OUTPUTS)), sides, sides, few, few, few, few)
def test_the_twins_for_a_gpu_agree(cupy, size, height, width, batch, channels, filters, stride):
    shape = size, height, width, batch, channels, filters
    stride = stride if channels == 1 else 1
    assert twins_differ_by(*shape, np.float64, stride, cupy) < 1e-12
    assert twins_differ_by(*shape, np.float32, stride, cupy) < 2e-5


@pytest.mark.parametrize(("taps", "outputs"), TILES)
def test_the_transforms_filter_a_tile_with_fewer_multiplications(taps, outputs, rng):
    A, G, B = transforms(outputs, taps)
    g, d = rng.normal(size=taps), rng.normal(size=outputs + taps - 1)
    np.testing.assert_allclose(A.T @ ((G @ g) * (B @ d)), np.correlate(d, g), atol=1e-11)
    assert len(A) <= outputs * taps / 2
