"""Error diffusion: each pixel passes its error on to the pixels to its right and below it.

Every row runs left to right. A pixel then waits only for neighbours that lie behind a slanted
line through it, and all the pixels on that line, the wavefront, can be decided at once. That is
still too little work for a GPU, so the host does it.
"""

from typing import NamedTuple

import numpy as np

from escher_ising.backend import Array, array_module, to_host
from isingprior.dithering.levels import require_grey

REACH = 2  # of every kernel: to the left, to the right and down


class Kernel(NamedTuple):
    divisor: int
    rows: tuple[tuple[int, ...], ...]  # the pixel's own row and those below, columns −2 to +2


KERNELS = {
    "floyd": Kernel(16, ((0, 0, 0, 7, 0), (0, 3, 5, 1, 0))),
    "jarvis": Kernel(48, ((0, 0, 0, 7, 5), (3, 5, 7, 5, 3), (1, 3, 5, 3, 1))),
    "stucki": Kernel(42, ((0, 0, 0, 8, 4), (2, 4, 8, 4, 2), (1, 2, 4, 2, 1))),
    "burkes": Kernel(32, ((0, 0, 0, 8, 4), (2, 4, 8, 4, 2))),
    "sierra": Kernel(32, ((0, 0, 0, 5, 3), (2, 4, 5, 4, 2), (0, 2, 3, 2, 0))),
}


def shares(kernel: Kernel) -> list[tuple[int, int, float]]:
    """(down, right, share) of each neighbour, in the order in which a scan adds the errors up."""
    return [
        (down, column - REACH, weight / kernel.divisor)
        for down, row in enumerate(kernel.rows)
        for column, weight in enumerate(row)
        if weight
    ][::-1]


def diffuse(
    grey: Array, dark: float = 0, light: float = 1, kernel: Kernel = KERNELS["floyd"]
) -> Array:
    """Which pixels of (H, W) greys become light. Pixel (y, x) is decided in step x + slope · y."""
    require_grey(grey)
    xp, (height, width) = array_module(grey), grey.shape
    stride, neighbours = width + 2 * REACH, shares(kernel)
    slope = 1 + max(-right for _, right, _ in neighbours)
    # Each entry holds its pixel's grey until that is decided, and its error from then on.
    # A margin of zeros stands for the neighbours outside the picture.
    buffer = np.zeros((REACH + height) * stride)
    buffer.reshape(-1, stride)[REACH:, REACH:-REACH] = to_host(grey)
    is_light = np.zeros(buffer.shape, bool)

    for wavefront in range(width + slope * (height - 1)):
        top = max((wavefront - width) // slope + 1, 0)
        bottom = min(wavefront // slope, height - 1)
        # In the flattened picture, the pixels of a wavefront lie at equal steps.
        start, step = REACH * stride + REACH + wavefront, stride - slope
        first, last = start + top * step, start + bottom * step
        value = buffer[first : last + 1 : step].copy()
        for down, right, share in neighbours:
            behind = down * stride + right
            value += share * buffer[first - behind : last - behind + 1 : step]
        is_light[first : last + 1 : step] = chosen = value > (dark + light) / 2
        buffer[first : last + 1 : step] = value - np.where(chosen, light, dark)
    return xp.asarray(is_light.reshape(-1, stride)[REACH:, REACH:-REACH])
