"""Telling the pattern from the plain mask, margin or frame around it, and from a title in it.

A plain colour along the picture's edge may be a margin, or only the ground between motifs. Either
way the pattern lies in the convex hull of everything that has another colour.
"""

import numpy as np

from escher_ising.backend import Array, scipy_module

LAYERS = 3  # a margin, a frame and a mat
PLAIN = 0.04  # colours this close, as a share of the picture's range, are the same
EDGE_SHARE = 0.6  # of the edge must have the colour
PANEL = 0.15  # of the picture: no motif is as large, if there are two cells each way
INSET = 1.5  # pixels, as the rim of a mask is blurred


def inside_margins(pixels: Array) -> Array:
    """Where the picture (C, H, W) may hold pattern: (H, W) booleans."""
    inside = np.ones(pixels.shape[1:], dtype=bool)
    tolerance = PLAIN * float(pixels.max() - pixels.min())
    last_colour = np.array(np.inf)
    for _ in range(LAYERS):
        edge = pixels[:, *_outline(inside)]  # (C, points)
        colour = np.median(edge, axis=1, keepdims=True)
        is_plain = (np.abs(edge - colour).max(axis=0) <= tolerance).mean() >= EDGE_SHARE
        if not is_plain or np.abs(colour - last_colour).max() <= tolerance:
            break
        other = inside & (np.abs(pixels - colour[..., None]).max(axis=0) > tolerance)
        other = _without_captions(_without_captions(other).T).T
        hull = inside & _hull(other) if other.any() else other
        if min(hull.any(axis=0).sum(), hull.any(axis=1).sum()) < 16:
            break
        inside, last_colour = hull, colour
    around = inside & ~_panel(pixels, tolerance)
    return around if around.sum() > PANEL * inside.sum() else inside


def _panel(pixels: Array, tolerance: float) -> Array:
    """A large plain shape in the middle that the pattern surrounds, with whatever is on it."""
    height, width = pixels.shape[1:]
    middle = pixels[:, height // 3 : -height // 3 : 2, width // 3 : -width // 3 : 2]
    colour = np.median(middle, axis=(1, 2), keepdims=True)
    plain = np.abs(pixels - colour).max(axis=0) <= tolerance
    if plain.mean() > PANEL:
        ndimage = scipy_module(plain, "ndimage")
        labels = ndimage.label(plain)[0]
        panel = labels == 1 + np.bincount(labels.ravel())[1:].argmax()
        if panel.mean() > PANEL and not (panel[[0, -1]].any() or panel[:, [0, -1]].any()):
            return ndimage.binary_dilation(ndimage.binary_fill_holes(panel), iterations=3)
    return np.zeros_like(plain)


def _without_captions(ink: Array) -> Array:
    """Blank rows cut the picture into bands. Drop those with far less ink than the fullest."""
    per_row = ink.sum(axis=1)
    band = np.cumsum(per_row == 0)
    per_band = np.bincount(band, per_row)
    return ink & (per_band >= 0.1 * per_band.max())[band, None]


def _outline(region: Array) -> tuple[Array, Array]:
    """The rows and columns of the first and last point of each row and each column."""
    rows, columns = np.flatnonzero(region.any(axis=1)), np.flatnonzero(region.any(axis=0))
    height, width = region.shape
    left, right = region.argmax(axis=1), width - 1 - region[:, ::-1].argmax(axis=1)
    top, bottom = region.argmax(axis=0), height - 1 - region[::-1].argmax(axis=0)
    return (
        np.concatenate([rows, rows, top[columns], bottom[columns]]),
        np.concatenate([left[rows], right[rows], columns, columns]),
    )


def _hull(region: Array) -> Array:
    """The convex hull, a little inset: the points behind the region's tangent in each direction."""
    angles = np.radians(np.arange(1e-6, 360, 2))
    down, across = np.sin(angles), np.cos(angles)
    rows, columns = _outline(region)
    tangents = (rows[:, None] * down + columns[:, None] * across).max(axis=0) - INSET
    limits = (tangents - np.arange(len(region))[:, None] * down) / across  # (H, directions)
    first, last = limits[:, across < 0].max(axis=1), limits[:, across > 0].min(axis=1)
    every_column = np.arange(region.shape[1])
    return (every_column >= first[:, None]) & (every_column <= last[:, None])
