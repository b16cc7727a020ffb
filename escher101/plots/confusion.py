"""A confusion matrix, as in the paper's Figures 3 to 6."""

from typing import TYPE_CHECKING

import numpy as np

from escher101.evaluation import Confusion
from escher_ising.figures import new_figure, plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def confusion_matrix(confusion: Confusion, title: str) -> "Figure":
    """Each square holds a count, and is shaded by its share of the row."""
    counts, names = confusion.counts, [plain(name) for name in confusion.classes]
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    figure = new_figure(8.6, 8.2)
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in np.argwhere(counts).tolist():
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", color=colour, size=8)
    axes.set_xticks(range(len(names) + 1), [*names, "none"], rotation=90)
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="answer", ylabel="truth", title=f"{plain(title)}\n{confusion.summary}")
    return figure
