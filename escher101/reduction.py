"""Making a picture smaller by a whole factor."""

import numpy as np

from escher_ising.backend import Array


def block_means(picture: Array, factor: int) -> Array:
    """The means of factor × factor blocks. Rows and columns that are left over are dropped."""
    if factor == 1:
        return picture
    picture = picture[: len(picture) // factor * factor, : picture.shape[1] // factor * factor]
    rows = picture.reshape(-1, factor, *picture.shape[1:]).sum(axis=1) / factor**2
    return sum((rows[:, offset::factor] for offset in range(1, factor)), rows[:, ::factor])


def reduction(shape: Array, side: int) -> int:
    """The whole factor that leaves at most side × side pixels, and at least 16 each way."""
    return int(np.clip(np.ceil(np.sqrt(shape.prod()) / side), 1, max(shape.min() // 16, 1)))


def channels_of(picture: Array) -> Array:
    """(H, W) or (H, W, 3) → (C, H, W). Grey that was stored as colour takes one channel."""
    if picture.ndim == 2:
        return picture[None]
    channels = np.ascontiguousarray(picture.transpose(2, 0, 1))
    return channels[:1] if bool((channels[0] == channels[1:]).all()) else channels
