"""Showing the user's own pictures to a network, in training and afterwards alike."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from escher101.network.architectures import VIEW_SIZE
from escher101.network.loss import softmax
from escher101.network.model import EscherNet
from escher_ising.backend import Array, array_module, scipy_module, to_host
from escher_ising.files import PathLike
from escher_ising.images import read_pixels
from escher_ising.pixels import as_grey

SIDE = 256  # pixels, as the paper's patterns have
VOTES, VOTING_SEED = 8, 105  # views of a picture whose class is asked for


def read_square(path: PathLike) -> Array:
    """The middle square in grey, resized, and stretched so that 8 bits lose little."""
    grey = as_grey(read_pixels(path))
    side = min(grey.shape)
    top, left = ((length - side) // 2 for length in grey.shape)
    image = Image.fromarray(grey[top : top + side, left : left + side])
    square = np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BICUBIC))
    return np.rint(255 * (square - square.min()) / (np.ptp(square) or 1)).astype(np.uint8)


def random_view(picture: Array, draws: Array, size: int = VIEW_SIZE) -> Array:
    """The paper's augmentation, for a picture that need not repeat: the view stays inside it.

    A full view is a square at any angle and place, from half as wide as the picture to as wide
    as will fit. A smaller `size` is a crop at the same scale. The four `draws` are uniform
    in [0, 1), for the angle, the width and the place.
    """
    angle = 2 * np.pi * draws[0]
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    reach = np.abs(turn[0]).sum()  # the width of a turned unit square
    width = 0.5 + (1 / reach - 0.5) * draws[1]  # of a full view, as a share of the picture's
    spacing = width * (SIDE - 1) / (VIEW_SIZE - 1)
    room = max(SIDE - 1 - reach * spacing * (size - 1), 0) / 2
    centre = (SIDE - 1) / 2 + room * (2 * draws[2:] - 1)
    corner = centre - spacing * turn @ np.full(2, (size - 1) / 2)
    to_picture = array_module(picture).asarray(np.column_stack([spacing * turn, corner]))  # (2, 3)
    return scipy_module(picture, "ndimage").affine_transform(
        picture, to_picture, output_shape=(size, size), output=np.float32, order=1, mode="nearest"
    ) / np.float32(255)


def predict(net: EscherNet, path: PathLike) -> dict[str, float]:
    """Each class's probability, the likeliest first: the mean over views like those of training."""
    return votes(net, [voting_views(path)])[0]


def voting_views(path: PathLike) -> Array:
    picture, rng = read_square(path), np.random.default_rng(VOTING_SEED)
    return np.stack([random_view(picture, draws) for draws in rng.random((VOTES, 4))])


def votes(net: EscherNet, views: Sequence[Array]) -> list[dict[str, float]]:
    """`predict` for the `voting_views` of several pictures, in one batch."""
    chances = to_host(softmax(net.logits(np.concatenate(views))))
    return [
        {net.classes[k]: float(mean[k]) for k in np.argsort(-mean, kind="stable")}
        for mean in chances.reshape(len(views), VOTES, -1).mean(axis=1)
    ]
