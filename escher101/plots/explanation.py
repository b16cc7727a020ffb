"""Why a picture was given its group: the elements on it, its mean cell, and what is left over."""

import itertools
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from escher101.classification import Classification
from escher101.placement import Placement
from escher101.plots.symbols import CORNERS, add_legend, draw_cell
from escher101.reduction import block_means
from escher_ising.backend import Array, to_host
from escher_ising.figures import new_figure, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def explanation(picture: Array, found: Classification, title: str = "") -> "Figure":
    """`picture` is the one that was classified, as floats in [0, 1]."""
    if found.tried is not None:
        figure = new_figure(10, 6.4)
        left, right = figure.subplots(1, 2, width_ratios=[2, 1.1])
        draw_picture(left, picture, found)
        _draw_tried(left, right, found.tried, found)
    elif found.placement is None:
        figure = new_figure(6, 6.4)
        draw_picture(figure.subplots(), picture, found)
    else:
        figure = new_figure(12.5, 6.4)
        layout = [["picture", "cell", "scores"], ["picture", "rest", "scores"]]
        panels = figure.subplot_mosaic(layout, width_ratios=[2, 1.1, 0.8])  # type: ignore[arg-type]
        draw_picture(panels["picture"], picture, found)
        _draw_cells(panels["cell"], panels["rest"], found.placement)
        _draw_scores(panels["scores"], found)
        add_legend(panels["picture"])
    figure.suptitle(plain(title))
    return figure


def gallery(pictures: Array, truths: Sequence[str], answers: Sequence[Classification]) -> "Figure":
    """Small pictures, six to a row, each with the elements that were found on it."""
    rows = -(-len(pictures) // 6)
    figure = new_figure(13, 2.4 * rows + 0.4)
    grid = figure.subplots(rows, 6).ravel()
    for axes, picture, truth, found in zip(grid, pictures, truths, answers, strict=False):
        draw_picture(axes, picture, found)
        axes.set_title(f"made {truth}, found {found.group}", size=11)
    for axes in grid:
        axes.axis("off")
    add_legend(*grid)
    return figure


def draw_picture(axes: "Axes", picture: Array, found: Classification) -> None:
    """The picture and its group. If there are many cells, seen from the front, only a few."""
    start, end = np.zeros(2, int), np.array(picture.shape[:2])
    if found.placement is not None and not found.slant:
        middle = found.placement.to_pixels(CORNERS[:4]).mean(axis=0)
        reach = 2.5 * np.linalg.norm(found.placement.lattice, axis=1).max()
        start, end = (np.clip(middle + side * reach, 0, end).astype(int) for side in (-1, 1))
    part = picture[start[0] : end[0], start[1] : end[1]]
    factor = min(max(part.shape[:2]) // 1000 + 1, *part.shape[:2])
    small = block_means(to_host(part), factor).clip(0, 1)
    (top, left), (bottom, right) = start - 0.5, start - 0.5 + factor * np.array(small.shape[:2])
    axes.imshow(small, cmap="gray", extent=(left, right, bottom, top))
    axes.autoscale(False)
    axes.axis("off")
    straightened = f"\nstraightened from a slant of {found.slant:.0f}°" * bool(found.slant)
    axes.set_title(textwrap.fill(found.headline, 64) + straightened)
    if found.placement is not None:
        draw_cell(axes, found.placement.setting.group, found.placement.to_pixels)


def _draw_tried(
    picture_axes: "Axes", axes: "Axes", tried: Placement, found: Classification
) -> None:
    """The lattice that came nearest, the mean of its cells, and how little they agree."""
    first, cells = tried.grid.first, tried.grid.cells
    for axis in (0, 1):
        for line in range(cells[axis] + 1):
            ends = np.array([(line, 0), (line, cells[1 - axis])])[:, :: 1 - 2 * axis]
            rows, columns = tried.grid.to_pixels(first + np.linspace(ends[0], ends[1], 41)).T
            picture_axes.plot(columns, rows, color="#e69f00", linewidth=1)
    _draw_slanted(axes, _for_display(tried.cell), tried)
    axes.set_title(
        f"the best lattice that was tried:\n"
        f"the mean of its {tried.cells:.0f} cells, contrast raised\n"
        f"two cells correlate by {found.scores['translation']:.2f}\n"
        f"chance of a pattern {found.evidence['translation']:.2f}"
    )


def _for_display(cell: Array) -> Array:
    return (cell - cell.min()) / (np.ptp(cell) + 1e-12)


def _draw_cells(mean_axes: "Axes", rest_axes: "Axes", placement: Placement) -> None:
    """What is unexplained is drawn at the cell's own contrast, so that grey means nothing left."""
    cell = placement.cell
    _draw_slanted(mean_axes, cell if len(cell) == 3 else _for_display(cell), placement)
    _draw_slanted(rest_axes, 0.5 + (cell - placement.symmetrised) / np.ptp(cell), placement)
    mean_axes.set_title(f"mean of {placement.cells:.0f} cells")
    rest_axes.set_title(f"what {placement.setting.group.name} leaves unexplained")


def _draw_slanted(axes: "Axes", cell: Array, placement: Placement) -> None:
    from matplotlib.transforms import Affine2D

    (ay, ax), (by, bx) = placement.lattice
    slant = Affine2D.from_values(bx, by, ax, ay, 0, 0) + axes.transData
    pixels = np.moveaxis(cell, 0, -1).squeeze().clip(0, 1)
    axes.imshow(pixels, "gray", vmin=0, vmax=1, extent=(0, 1, 1, 0), transform=slant)
    rows, columns = (CORNERS @ placement.lattice).T
    axes.set(xlim=(columns.min(), columns.max()), ylim=(rows.max(), rows.min()))
    axes.axis("off")


def _draw_scores(axes: "Axes", found: Classification) -> None:
    kept = [name in found.symmetries for name in found.scores]
    for label, colour, chosen in (("has", "#0072b2", kept), ("lacks", "0.7", np.invert(kept))):
        places, scores = np.flatnonzero(chosen), itertools.compress(found.scores.values(), chosen)
        if len(places):  # with no bars, the legend would show a default colour
            axes.barh(places, list(scores), color=colour, label=f"{found.group} {label}")
    axes.set_yticks(range(len(kept)), found.scores)
    axes.set(xlim=(0, 1), ylim=(max(len(kept), 8) - 0.5, -0.5), title="scores: 1 is exact")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.05), ncols=2, frameon=False)
