"""From what a user hands in, a file or an array, to the picture that is examined."""

import os
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from escher101.patterns.collection import Patterns
from escher101.robust.perspective import Camera
from escher_ising.backend import Array, device_module, device_of, to_host
from escher_ising.errors import InputError, require
from escher_ising.images import read_pixels
from escher_ising.pixels import as_grey, as_picture, checked_pixels, missing_pixels

LEAST_SIDE = 16  # pixels
OUTLYING = 20  # times the range that holds nearly all the pixels


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array  # (H, W) or (H, W, 3) floats in [0, 1], after the crop
    known: Array | None  # (H, W): False where pixels are missing, or outside the corners given
    offset: Array  # the (row, column) of the first pixel, before the crop
    camera: Camera
    horizon: Array | None  # where corners were given: the points with horizon · (y, x, 1) = 0
    device: str  # where a network runs and the answer's arrays go. These arrays are on the host


def picture_of(
    image: Any,
    *,
    grey: bool = False,
    crop: tuple[int, int, int, int] | None = None,
    corners: Any = None,
    device: str = "cpu",
) -> Picture:
    """The picture that `classify` examines."""
    if isinstance(image, str | os.PathLike):
        device_module(device)  # fails if there is none
        pixels = read_pixels(image)
        try:
            return replace(picture_of(pixels, grey=grey, crop=crop, corners=corners), device=device)
        except InputError as error:
            raise InputError(f"{image}: {error}") from error
    if isinstance(image, Patterns):
        many = f"these are {len(image)} patterns: classify one at a time, such as patterns[0]"
        require(len(image) == 1, many)
        image = image.images()[0]

    whole = to_host(checked_pixels(image))
    pixels = _without_outliers(_cropped(whole, crop))
    offset = np.array((0, 0) if crop is None else (crop[1], crop[0]), int)
    camera = Camera((np.array(whole.shape[:2]) - 1) / 2 - offset, max(whole.shape[:2]))
    known, horizon = None if (gaps := missing_pixels(pixels)) is None else ~gaps, None
    if corners is not None:
        inside, horizon = _rectangle(_checked_corners(corners) - offset, pixels)
        known = inside if known is None else known & inside
    pixels = as_grey(pixels) if grey else as_picture(pixels)
    return Picture(pixels, known, offset, camera, horizon, device_of(image))


def _checked_corners(corners: Any) -> Array:
    """From four (x, y) to rows and columns."""
    try:
        points = np.array(corners, float).reshape(4, 2)[:, ::-1]
    except (TypeError, ValueError):
        points = np.full((4, 2), np.nan)
    require(np.isfinite(points).all(), f"the corners must be four points (x, y), not {corners}")
    return points


def _rectangle(corners: Array, pixels: Array) -> tuple[Array, Array]:
    """The pixels inside the corners of a rectangle, and the line on which its sides meet."""
    points = np.column_stack([corners, np.ones(4)])
    sides = np.cross(points, np.roll(points, -1, axis=0))  # each the line through two corners
    turns = (sides * np.roll(points, -2, axis=0)).sum(axis=1)
    is_convex = (turns > 0).all() or (turns < 0).all()
    require(is_convex, "the corners must go round a rectangle in order, either way")
    y, x = (np.arange(side, dtype=np.float32) for side in pixels.shape[:2])
    inside = np.ones(pixels.shape[:2], bool)
    for a, b, c in (sides * np.sign(turns[0])).tolist():
        inside &= a * y[:, None] >= -(b * x + c)
    require(int(inside.sum()) >= LEAST_SIDE**2, "the corners hold too little of the picture")
    return inside, np.cross(np.cross(sides[0], sides[2]), np.cross(sides[1], sides[3]))


def _cropped(picture: Array, crop: tuple[int, int, int, int] | None) -> Array:
    height, width = picture.shape[:2]
    is_four = crop is None or np.shape(crop) == (4,)
    require(is_four, f"a crop is (left, top, right, bottom), not {crop}")
    left, top, right, bottom = (0, 0, width, height) if crop is None else map(int, crop)
    require(
        0 <= left < right <= width and 0 <= top < bottom <= height,
        f"the crop (left {left}, top {top}, right {right}, bottom {bottom}) is not a region of "
        f"the picture, which is {width} wide and {height} high",
    )
    require(
        min(right - left, bottom - top) >= LEAST_SIDE,
        f"the {'picture' if crop is None else 'crop'} is too small: {right - left} × "
        f"{bottom - top} pixels, and the least is {LEAST_SIDE} × {LEAST_SIDE}",
    )
    return picture[top:bottom, left:right]


def _without_outliers(pixels: Array) -> Array:
    """A detector's hot pixel can outweigh the whole pattern. Such values are cut down."""
    if pixels.dtype.itemsize == 1:
        return pixels
    step = max(min(pixels.shape[:2]) // 61, 1)
    sample = pixels[::step, ::step].astype(np.float64)
    sample = sample[np.isfinite(sample)]
    low, high = np.quantile(sample, [0.002, 0.998]).tolist() if sample.size else (0, 0)
    if low == high:
        return pixels
    reach = np.ceil if pixels.dtype.kind != "f" else float  # whole numbers stay whole
    low, high = low - OUTLYING * (high - low), high + OUTLYING * (high - low)
    return pixels.astype(np.result_type(pixels.dtype, np.float32)).clip(reach(low), reach(high))
