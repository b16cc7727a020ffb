"""Figures of several like panels: confusion matrices, curves, pictures and t-SNE planes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from escher101.evaluation import Confusion
from escher101.groups import GROUPS
from escher_ising.backend import Array, to_host
from escher_ising.figures import new_figure, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MARKERS = "o^s"  # with ten colours, one of a kind for each group


def panel_grid(
    contents: Mapping[str, Any], columns: int, width: float, height: float
) -> tuple["Figure", Iterator[tuple["Axes", Any]]]:
    """A figure, and a panel of this size in inches for each content, under its title."""
    rows = math.ceil(len(contents) / columns)
    columns = math.ceil(len(contents) / rows)
    figure = new_figure(width * columns, height * rows)
    panels = [figure.add_subplot(rows, columns, place + 1) for place in range(len(contents))]
    for axes, title in zip(panels, contents, strict=True):
        axes.set_title(plain(title), size=10)
    return figure, zip(panels, contents.values(), strict=True)


def style_of(number: int) -> dict[str, Any]:
    return {"color": f"C{number % 10}", "marker": MARKERS[number // 10 % len(MARKERS)]}


def matrices_figure(
    confusions: Mapping[str, Confusion],
    rows: str = "true group",
    marked: Mapping[str, str] | None = None,
) -> "Figure":
    """Each square holds its percentage of the row. The shade rises as the root, to show errors.

    `marked` gives an answer to frame in each row.
    """
    figure, panels = panel_grid(confusions, 3 if len(confusions) != 4 else 2, 4.3, 4.6)
    for axes, confusion in panels:
        shares = confusion.counts / confusion.counts.sum(axis=1, keepdims=True)
        answers = [*GROUPS, "none"] if shares[:, -1].any() else GROUPS
        axes.imshow(shares[:, : len(answers)] ** 0.5, cmap="Blues", vmin=0, vmax=1)
        for row, column in np.argwhere(shares >= 0.005).tolist():
            share = shares[row, column]
            percent, colour = str(int(100 * share + 0.5)), "white" if share > 0.35 else "black"
            axes.text(column, row, percent, ha="center", va="center", size=6, color=colour)
        for group, answer in (marked or {}).items():
            column, bottom = GROUPS.index(answer), GROUPS.index(group) - 0.5
            axes.bar(column, 1, width=1, bottom=bottom, fill=False, edgecolor="tab:orange", lw=1.5)
        axes.set(xlim=(-0.5, len(answers) - 0.5), ylim=(len(GROUPS) - 0.5, -0.5))
        label_groups(axes, answers, rows)
    return figure


def label_groups(axes: "Axes", answers: Sequence[str], rows: str) -> None:
    axes.set_xticks(range(len(answers)), answers, rotation=90, size=8)
    axes.set_yticks(range(len(GROUPS)), GROUPS, size=8)
    axes.set(xlabel="answer", ylabel=rows)


def curves_figure(
    charts: Mapping[str, Mapping[str, Mapping[Any, float]]], across: str, up: str, log: bool = False
) -> "Figure":
    """Each chart has named curves, from x to a share.

    A name keeps its colour in all charts, and a group keeps its own in all figures.
    """
    figure, panels = panel_grid(charts, 3, 6.5 if len(charts) == 1 else 4.4, 3.8)
    names = list(dict.fromkeys(name for curves in charts.values() for name in curves))
    for axes, curves in panels:
        lines = []
        for name, curve in curves.items():
            style = style_of(GROUPS.index(name) if name in GROUPS else names.index(name))
            style |= {"color": "black"} if name == "none" else {}
            lines += axes.plot(list(curve), 100 * np.array([*curve.values()]), ms=4, **style)
        axes.legend(lines, map(plain, curves), fontsize=8)
        axes.set(xlabel=across, ylabel=f"{up}, %", ylim=(-2, 102))
        axes.set_xscale("log" if log else "linear")
        axes.grid(alpha=0.3)
    return figure


def pictures_figure(rows: Mapping[str, Sequence[Array]], titles: Sequence[str]) -> "Figure":
    """Rows of grey pictures in [0, 1], with a title over each column."""
    figure = new_figure(1.7 * len(titles) + 0.3, 1.7 * len(rows) + 0.3)
    grid = figure.subplots(len(rows), len(titles), squeeze=False)
    for panels, (label, pictures) in zip(grid, rows.items(), strict=True):
        panels[0].set_ylabel(plain(label), size=9)
        for axes, picture in zip(panels, pictures, strict=True):
            axes.imshow(to_host(picture), cmap="gray", vmin=0, vmax=1)
            axes.set(xticks=[], yticks=[])
    for axes, title in zip(grid[0], titles, strict=True):
        axes.set_title(title, size=9)
    return figure


def planes_figure(planes: Mapping[str, tuple[Array, Array]]) -> "Figure":
    """Each plane is its places (N, 2), and the group (N,) of each."""
    figure, panels = panel_grid(planes, 3, 4.2, 4)
    for axes, (places, labels) in panels:
        for label, group in enumerate(GROUPS):
            axes.plot(*places[labels == label].T, ls="", ms=3, label=group, **style_of(label))
        axes.set(xticks=[], yticks=[])
    figure.legend(handles=axes.get_lines(), loc="outside right center", markerscale=2.5)
    return figure
