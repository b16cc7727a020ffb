"""`classify`: from a picture or its file to its group, by any of the methods."""

import functools
from dataclasses import replace
from typing import Any

import numpy as np

from escher101.by_margin import classify_by_margin
from escher101.classification import Classification
from escher101.network.model import SHIPPED, EscherNet
from escher101.network_view import named_by, view_of
from escher101.pictures import Picture, picture_of
from escher101.placement import Placement
from escher101.robust.classifier import classify_robustly
from escher101.robust.search import Trial, find_cell
from escher_ising.errors import require

METHODS = ("robust", "umethod", *SHIPPED)


def classify(
    image: Any,
    method: str = "robust",
    *,
    grey: bool = False,
    crop: tuple[int, int, int, int] | None = None,
    shapes: bool = False,
    corners: Any = None,
    pixel_size: float = 1,
    device: str = "cpu",
) -> Classification:
    """The wallpaper group of a picture: a path, or an array that is grey or in colour.

    method      "robust", the paper's "umethod", or the network "eschernet101" or "eschernet102"
    grey        set colour aside, which otherwise counts as part of the pattern
    crop        (left, top, right, bottom) in pixels: look only at this region
    shapes      give the group of the outlines, whatever their colours and the light
    corners     four points (x, y) round a rectangle of a slanted pattern: look only inside it
    pixel_size  the unit of the answer's `lengths`
    device      for a path: where a network runs and the answer's arrays go. An array has its own

    >>> from escher101 import augment, generate
    >>> found = classify(augment(generate("p4g"))[0])
    >>> found.group, found.orbifold
    ('p4g', '4*2')
    """
    check_method(method, shapes or corners is not None)
    require(0 < pixel_size < np.inf, f"the size of a pixel must be above 0, not {pixel_size}")
    picture = picture_of(image, grey=grey, crop=crop, corners=corners, device=device)
    found = examined(picture, method, shapes, pixel_size)
    return named_by(shipped(method, picture.device), [found])[0] if method in SHIPPED else found


def examined(picture: Picture, method: str, shapes: bool, pixel_size: float) -> Classification:
    """All that is done on the host. For a network, the answer has a view but no group yet."""
    found = replace(_answer(picture, method, shapes), device=picture.device)
    return _located(found, picture, pixel_size)


def check_method(method: str, needs_robust: bool) -> None:
    require(method in METHODS, f"unknown method {method!r}: choose from {', '.join(METHODS)}")
    require(
        method == "robust" or not needs_robust, "only the robust method takes shapes or corners"
    )


def _answer(picture: Picture, method: str, shapes: bool) -> Classification:
    if method == "umethod":
        return classify_by_margin(picture.pixels)
    trial = find_cell(picture, shapes)
    if trial.reason or trial.cell is None:
        return _refusal(trial)
    if method == "robust":
        return classify_robustly(trial.cell, trial.certainty)
    return Classification(
        None, lattice=trial.cell.lattice, view=view_of(picture.pixels, trial.cell)
    )


def _refusal(trial: Trial) -> Classification:
    if (cell := trial.cell) is None:
        return Classification(None, reason=trial.reason)
    return Classification(
        None,
        reason=trial.reason,
        scores={"translation": max(cell.agreement, 0)},
        evidence={"translation": trial.certainty},
        tried=Placement(cell.values[0], cell.copies, cell.grid, cell.lattice),
    )


def _located(found: Classification, picture: Picture, pixel_size: float) -> Classification:
    """With its lengths, and with its place in the picture as that was before any crop."""
    if found.lattice is not None:
        a, b = (pixel_size * np.linalg.norm(found.lattice, axis=1)).tolist()
        found = replace(found, lengths=(a, b))
    if (placement := found.placement) is None:
        return found
    row, column = (placement.to_pixels(np.zeros((1, 2)))[0] + picture.offset).tolist()
    outline = placement.outline.clip(0, picture.pixels.shape[:2]).round() + picture.offset
    top, left, bottom, right = map(int, (*outline.min(axis=0), *outline.max(axis=0)))
    region = (left, top, right, bottom)
    return replace(found, origin=(row, column), region=region, cells=placement.cells)


@functools.cache
def shipped(name: str, device: str) -> EscherNet:
    return EscherNet.stored(name, device)
