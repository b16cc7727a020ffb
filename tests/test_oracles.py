"""Independent answers for the reference cases that no test of their own module vouches for."""

from pathlib import Path

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from escher101 import EscherNet, augment, classify, generate
from escher101.network.architectures import ARCHITECTURES
from escher101.network.model import SHIPPED
from escher101.network_view import view_for_network
from escher_ising.reference import relative_error
from isingprior import dither

IMAGEMAGICK = Path(__file__).parent / "stored" / "imagemagick"


def formula(architecture, p, view):
    """One view's logits, with no code of the network's. As in §3, ReLU comes before pooling."""

    def relu(x):
        return np.maximum(x, 0)

    def dense(x, name):
        return x @ p[f"{name}.weight"] + p[f"{name}.bias"]

    def conv(x, name, size, stride=1):
        windows = sliding_window_view(x, (size, size), (0, 1))[::stride, ::stride]
        return (
            np.tensordot(windows, p[f"{name}.weight"], ((3, 4, 2), (0, 1, 2))) + p[f"{name}.bias"]
        )

    def pool(x):
        return sliding_window_view(x, (2, 2), (0, 1))[::2, ::2].max(axis=(3, 4))

    x = ((view - view.mean()) / view.std())[..., None]
    if architecture == "products":
        left, right = np.split(conv(x, "conv1", 7, stride=2), 2, axis=2)
        x = pool(relu(conv(left * right, "conv2", 3)))
        for name in ("conv3", "conv4", "conv5"):
            x = relu(conv(x, name, 3))
        x = relu(dense(x, "conv6"))
    else:
        x = pool(relu(conv(relu(conv(x, "conv1", 7)), "conv2", 7)))
        x = pool(relu(conv(relu(conv(x, "conv4", 3)), "conv5", 3)))
    if architecture != "paper":
        z = (x.mean(axis=(0, 1)) - p["norm.mean"]) / np.sqrt(p["norm.variance"] + 1e-5)
        x = p["norm.gain"] * z + p["norm.bias"]
    return dense(relu(dense(x.ravel(), "dense1")), "dense2")


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_an_architecture_is_its_formula(architecture, rng):
    net, side = EscherNet(architecture=architecture), 128 if architecture == "paper" else 48
    net.assign({k: rng.uniform(0.1, 0.3, v.shape) for k, v in net.arrays.items() if v.ndim == 1})
    view = rng.random((side, side), np.float32)
    assert relative_error(net.logits(view[None])[0], formula(architecture, net.arrays, view)) < 1e-4


@pytest.mark.parametrize("network", SHIPPED)
def test_a_network_names_planted_groups(network):
    """In a view that it sees as it is, and in an upright picture that is drawn anew."""
    for group in ("pgg", "p4m"):
        patterns = generate(group, batch=50)
        pictures = augment(patterns, turn=33, cycles=5)[0], patterns.images(150)[0]
        assert [classify(picture, network).group for picture in pictures] == [group, group]


def test_a_view_drawn_anew_is_the_generators_own_at_that_slant_and_scale():
    """Up to a shift. With p4, it does not matter which side of the cell comes first."""
    patterns = generate("p4", blur=1.5)
    view, _ = view_for_network(augment(patterns, turn=50, cycles=3, size=200)[0])

    def likeness(turn, cell):
        wanted = augment(patterns, turn=turn, cycles=128 / cell)[0]
        parts = sliding_window_view(wanted, (48, 48))[:40, :40].reshape(-1, 48 * 48)
        ours, parts = (x - x.mean(axis=-1, keepdims=True) for x in (view[:48, :48].ravel(), parts))
        return (parts @ ours / np.linalg.norm(parts, axis=1)).max() / np.linalg.norm(ours)

    assert likeness(20, 24) > 0.95
    assert max(likeness(-20, 24), likeness(25, 24), likeness(20, 26)) < 0.9


def stored(name):
    with Image.open(IMAGEMAGICK / f"{name}.png") as image:
        return np.asarray(image.convert("L"))


def test_riemersmas_dither_is_imagemagicks():
    """The grey picture is cut from matplotlib's portrait of Grace Hopper, which is public domain.

    ImageMagick 6.9.11-60 Q16, as Debian 12 builds it, made the other two:

        convert grey.png -dither Riemersma -remap pattern:gray50 -strip riemersma.png
        convert grey.png -monochrome -strip monochrome.png
    """
    grey = stored("grey")
    assert np.array_equal(dither(grey, exact=True, full_range=True) > 0, stored("riemersma") > 0)
    assert ((dither(grey) > 0) == (stored("monochrome") > 0)).mean() > 0.9
