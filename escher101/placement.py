"""Where the group that was found lies on the picture, and what it explains there."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from escher101.groups import IDENTITY, Operation, group_named
from escher101.motions import moved_cells
from escher101.patterns.orbits import read_through
from escher101.symmetry.symmetries import Setting, Symmetry, as_matrix, in_basis, symmetry_of
from escher_ising.backend import Array, scipy_module

NO_SYMMETRY = Setting(group_named("p1"), IDENTITY, frozenset())
SQUARE_ENOUGH = 0.03  # the cosine between the sides of a tile, which are then set at right angles


class Cells(Protocol):
    """I × J cells on a picture, from the one whose corner has the lattice coordinates `first`."""

    @property
    def first(self) -> Array: ...
    @property
    def cells(self) -> tuple[int, int]: ...
    def to_pixels(self, points: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class Placement:
    """Coordinates here are those of the group's table: its own cell, from its own origin."""

    folded: Array  # (C, n, n): the mean cell, in the grid's coordinates
    cells: float  # how many were averaged
    grid: Cells
    grid_lattice: Array  # as seen from the front
    setting: Setting = NO_SYMMETRY
    found: dict[Symmetry, Operation] = field(default_factory=dict)  # where each held best

    @property
    def lattice(self) -> Array:
        return self.setting.basis @ self.grid_lattice

    def to_pixels(self, points: Array) -> Array:
        """(rows, columns) in the picture of points (P, 2). The origin is near the grid's."""
        middle_of_cell = self._origin + np.sum(self.setting.basis, axis=0) / 2
        origin = self._origin - middle_of_cell.round()
        return self.grid.to_pixels(points @ self.setting.basis + origin)

    @property
    def outline(self) -> Array:
        """The corners (4, 2) of the cells that were read, in pixels."""
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        return self.grid.to_pixels(self.grid.first + corners * self.grid.cells)

    @cached_property
    def cell(self) -> Array:
        """The mean of the tiles, (C, n, n)."""
        y, x = -self._origin
        (centred,) = moved_cells(self.folded, [Operation(IDENTITY, (y, x))])
        return read_through(centred, Operation(as_matrix(np.transpose(self.setting.basis))))

    @property
    def symmetrised(self) -> Array:
        """The cell's mean over the group's operations."""
        return np.mean([read_through(self.cell, op) for op in self.setting.group.operations], 0)

    def tile(self, cell: Array) -> Array:
        """A rectangle (C, H, W) of the pattern of this cell (C, n, n), which repeats seamlessly."""
        sides = self._rectangle()
        height, width = np.linalg.norm(sides @ self.lattice, axis=1).round().astype(int)
        points = np.tensordot(sides.T / (height, width), np.indices((height, width)), 1)
        read = scipy_module(cell, "ndimage").map_coordinates
        return np.array(
            [read(channel, len(channel) * points, mode="grid-wrap") for channel in cell]
        )

    def _rectangle(self) -> Array:
        """Two translations at right angles, or nearly: the one that points down, then right."""
        is_rhombic = self.setting.group.lattice == "rhombic"
        first, other = np.array([(1, 1), (0, 1)] if is_rhombic else [(1, 0), (0, 1)])
        a, b, rows = first @ self.lattice, other @ self.lattice, np.arange(1, 9)[:, None]
        seconds = rows * other - (rows * (a @ b) / (a @ a)).round() * first
        cosines = np.abs(seconds @ self.lattice @ a) / np.linalg.norm(
            seconds @ self.lattice, axis=1
        )
        second = seconds[np.argmin(np.maximum(cosines / np.linalg.norm(a), SQUARE_ENOUGH))]
        ways = np.array([first, second, -first, -second])
        right = int(
            np.argmax((ways @ self.lattice)[:, 1] / np.linalg.norm(ways @ self.lattice, axis=1))
        )
        down = max(ways[[right - 1, right - 3]], key=lambda way: (way @ self.lattice)[0])
        return np.array([down, ways[right]])

    @cached_property
    def _origin(self) -> Array:
        """The point s of the folded cell from which the table's shifts t are those that were found.

            found shift = t + (1 − M) s,  but for whole cells

        A coarse search settles the whole cells, and least squares does the rest.
        """
        operations = [in_basis(op, self.setting.basis) for op in self.setting.group.operations[1:]]
        # A turn was tried in one direction only.
        operations = [op for op in operations if symmetry_of(op).matrix == op.matrix]
        if not operations:
            return np.zeros(2)
        levers = np.concatenate([np.subtract(IDENTITY, op.matrix) for op in operations])
        wanted = np.concatenate(
            [np.subtract(self.found[symmetry_of(op)].shift, op.shift) for op in operations]
        )
        trials = np.indices((24, 24)).reshape(2, -1).T / 24
        misses = (wanted - trials @ levers.T + 0.5) % 1 - 0.5
        best = (misses**2).sum(axis=1).argmin()
        return trials[best] + np.linalg.lstsq(levers, misses[best])[0]
