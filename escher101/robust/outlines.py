"""The outlines of a picture's shapes, whatever their colours and the light."""

import numpy as np

from escher101.reduction import channels_of
from escher_ising.backend import Array, scipy_module

OUTLINED_SIDE = 700  # pixels: a larger picture is reduced to about this first
BLUR = 1.0  # pixels
FAINT = 0.12  # of the strongest edges: an edge counts in full from about twice this
GRAIN = 2  # times the slope of the plainer parts, which is paper or noise


def outlines(picture: Array) -> Array:
    """(H, W): near 1 where any channel changes, by little or by much, and 0 where none does."""
    ndimage = scipy_module(picture, "ndimage")
    channels = channels_of(picture)
    down, across = (
        ndimage.gaussian_filter(channels, (0, BLUR, BLUR), order)
        for order in ((0, 1, 0), (0, 0, 1))
    )
    squares = (down**2 + across**2).sum(axis=0)
    plain, strong = np.quantile(squares[::3, ::3], [0.25, 0.98]).tolist()
    half = min(FAINT**2 * strong + GRAIN**2 * plain, strong / 4) + 1e-12
    return np.asarray(ndimage.gaussian_filter(squares / (squares + half), BLUR), np.float32)
