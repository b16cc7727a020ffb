"""Where the cells of a lattice lie in a picture, with its perspective and its drift."""

from dataclasses import dataclass

import numpy as np

from escher101.robust.perspective import NEAREST, fitted_homography, moved, projected
from escher101.robust.pyramid import Level
from escher101.robust.splines import Spline
from escher_ising.backend import Array, scipy_module

FARTHEST = 2.5  # depth: cells beyond this are too small to be read
DAMPING = 0.3  # of the perspective, so that a few unsteady cells are not taken for a slant


@dataclass(frozen=True, eq=False)
class Grid:
    """I × J cells. The point with lattice coordinates u lies at homography(u + drift(u))."""

    homography: Array
    first: Array  # the lattice coordinates of the first cell's corner: whole numbers
    cells: tuple[int, int]
    drift: Array | None = None  # (2, K, L) at evenly spaced knots

    def to_pixels(self, points: Array) -> Array:
        """From lattice coordinates (P, 2) to rows and columns."""
        if self.drift is not None:
            knots = ((points - self.first) / self.cells * np.subtract(self.drift.shape[1:], 1)).T
            read = scipy_module(knots, "ndimage").map_coordinates
            moves = [read(drift, knots, order=1, mode="nearest") for drift in self.drift]
            points = points + np.transpose(moves)
        return projected(self.homography, points)

    def nodes(self, n: int) -> tuple[Array, Array]:
        """The rows and the columns of n × n nodes in each cell: (I·n, J·n) each."""
        u, v = self.axes(n)
        u = u[:, None]
        if self.drift is not None:
            du, dv = Spline(self.cells, n, self.drift.shape[1:]).spread(self.drift)
            u, v = u + du.reshape(len(u), -1), v + dv.reshape(len(u), -1)
        rows, columns, depth = (a * u + (b * v + c) for a, b, c in self.homography.tolist())
        depth = np.maximum(depth, NEAREST)
        return rows / depth, columns / depth

    def axes(self, n: int) -> list[Array]:
        """The lattice coordinates of the nodes along each side: (I·n,) and (J·n,)."""
        sides = zip(self.first, self.cells, strict=True)
        return [np.asarray(start + np.arange(count * n) / n, np.float32) for start, count in sides]

    def with_drift(self, drift: Array, support: Array) -> "Grid":
        """As much of the drift as a change of view explains is moved into the homography."""
        knots = np.indices(drift.shape[1:]).reshape(2, -1).T / np.subtract(drift.shape[1:], 1)
        points = self.first + knots * self.cells
        targets = points + drift.reshape(2, -1).T
        weights = support / (support.max() + 1e-30) + 1e-6
        change = fitted_homography(points, targets, weights, DAMPING)
        rest = (projected(np.linalg.inv(change), targets) - points).clip(-2, 2)
        homography = moved(self.homography @ change, np.zeros(2))
        return Grid(homography, self.first, self.cells, rest.T.reshape(drift.shape))


def grid_over(level: Level, homography: Array, most_cells: int) -> Grid:
    """The cells that cover the level's mask, or `most_cells` each way around the origin."""
    step = max(min(level.mask.shape) // 24, 1)
    inside = np.argwhere(level.mask[step // 2 :: step, step // 2 :: step])
    points = projected(
        np.linalg.inv(homography), level.corner + level.scale * (step * inside + step // 2)
    )
    points = np.vstack([points[points @ homography[2, :2] + 1 < FARTHEST], (0, 0)])
    low, high = points.min(axis=0).round(), points.max(axis=0).round()
    cells = np.clip(high - low, 2, most_cells)
    first = np.clip(-(cells // 2), low, np.maximum(high - cells, -1))
    return Grid(homography, first, (int(cells[0]), int(cells[1])))
