"""A flat pattern as a camera sees it: a homography from lattice coordinates to pixels.

A homography is a 3 × 3 matrix that takes (u, v, 1) to depth · (row, column, 1). Its origin is kept
at depth 1, at the place where the pattern is examined.
"""

from dataclasses import dataclass

import numpy as np

from escher_ising.backend import Array

NEAREST = 0.05  # depth: what lies nearer, or behind the camera, is far outside the picture
FOCAL_LENGTHS = np.geomspace(0.5, 2, 41)  # in picture widths: lenses of 18 to 72 mm


def affine(lattice: Array, origin: Array) -> Array:
    return np.vstack([np.column_stack([lattice.T, origin]), [0, 0, 1]])


def projected(homography: Array, points: Array) -> Array:
    """Where the points (..., 2) go."""
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return mapped[..., :2] / mapped[..., 2:].clip(NEAREST)


def moved(homography: Array, origin: Array) -> Array:
    """The same view, with lattice coordinates counted from this point."""
    homography = homography @ affine(np.eye(2), origin)
    return homography / homography[2, 2]


def local_lattice(homography: Array) -> Array:
    """The sides of a cell at the origin, in pixels: the derivative there."""
    return (homography[:2, :2] - np.outer(homography[:2, 2], homography[2, :2])).T


def fitted_homography(points: Array, targets: Array, weights: Array, damping: float = 0) -> Array:
    """Least squares for A p + t = (1 + h·p) target, with damping · |h|² added."""
    rows = np.zeros((len(points), 2, 8))
    rows[:, 0, :3] = rows[:, 1, 3:6] = np.column_stack([points, np.ones(len(points))])
    rows[:, :, 6:] = -targets[:, :, None] * points[:, None]
    weighted = (rows * weights[:, None, None]).reshape(-1, 8).T
    normal = weighted @ rows.reshape(-1, 8) + np.diag([0] * 6 + [damping] * 2)
    return np.append(np.linalg.solve(normal, weighted @ targets.ravel()), 1).reshape(3, 3)


@dataclass(frozen=True, eq=False)
class Camera:
    centre: Array  # the (row, column) on its axis: the middle of the uncropped picture
    width: float  # pixels along that picture's longer side

    def from_the_front(self, homography: Array, focal_length: float = 1) -> tuple[Array, float]:
        """The lattice with its foreshortening undone, and the slant in degrees.

        A side of the cell is (rows, columns, focal length × change of depth) in space.
        """
        sides = (homography[:2, :2] - np.outer(self.centre, homography[2, :2])).T
        slope = np.linalg.solve(sides, focal_length * self.width * homography[2, :2])
        secant = np.sqrt(1 + slope @ slope)
        stretch = np.eye(2) + np.outer(slope, slope) / (1 + secant)
        return sides @ stretch, float(np.degrees(np.arccos(1 / secant)))
