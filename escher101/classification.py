"""What every classifier answers with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from escher101.groups import group_named
from escher101.placement import Placement
from escher_ising.backend import Array, device_module


@dataclass(frozen=True, eq=False)
class Classification:
    """The group of a picture; or None, and the reason, where nothing repeats."""

    group: str | None
    confidence: float = 0.0  # from 0 to 1
    lattice: Array | None = None  # the cell's sides a and b, each (rows, columns) in pixels
    reason: str | None = None
    runner_up: str | None = None  # where the call is close
    slant: float = 0  # degrees from which the view was straightened; 0 for one from the front
    lengths: tuple[float, float] | None = None  # of the cell's sides, times `pixel_size`
    origin: tuple[float, float] | None = None  # (row, column) of one of the group's own origins
    region: tuple[int, int, int, int] | None = None  # (left, top, right, bottom) of what was used
    cells: float | None = None  # how many were averaged
    # Each group that the lattice allows, best first: its probability, or the U-Method's margin.
    ranking: dict[str, float] = field(default_factory=dict, repr=False)
    # Each symmetry that was tried, from 0 to 1 where it is exact: {"turn 2": 0.99, ...}.
    scores: dict[str, float] = field(default_factory=dict)
    # The probability that each of those is meant. Only the robust method gives it.
    evidence: dict[str, float] = field(default_factory=dict, repr=False)
    symmetries: tuple[str, ...] = field(default=(), repr=False)  # those that the group has
    placement: Placement | None = field(default=None, repr=False)
    tried: Placement | None = field(default=None, repr=False)  # a refusal's best lattice
    find_affine_group: Callable[[], str] | None = field(default=None, repr=False)
    view: Array | None = field(default=None, repr=False)  # what a network is shown
    device: str = field(default="cpu", repr=False)  # of the cells and the tile

    @cached_property
    def affine_group(self) -> str | None:
        """The largest group that some stretch of the pattern has. The robust method gives it."""
        return self.find_affine_group() if self.find_affine_group else None

    @property
    def mean_cell(self) -> Array | None:
        """(n, n) or (n, n, 3): node (i, j) lies at origin + (i/n, j/n) @ lattice."""
        return self._as_picture(self.placement.cell) if self.placement else None

    @property
    def symmetrised_cell(self) -> Array | None:
        """The mean cell, averaged over the group's operations too."""
        return self._as_picture(self.placement.symmetrised) if self.placement else None

    def tile(self, symmetrised: bool = True) -> Array | None:
        """A rectangle of the pattern, seen from the front, that repeats without a seam."""
        if (placed := self.placement) is None:
            return None
        return self._as_picture(placed.tile(placed.symmetrised if symmetrised else placed.cell))

    @property
    def orbifold(self) -> str | None:
        return None if self.group is None else group_named(self.group).orbifold

    @property
    def headline(self) -> str:
        if self.group is None:
            return f"no group: {self.reason}"
        close = f"; runner-up {self.runner_up}" if self.runner_up else ""
        return f"{self.group} ({self.orbifold}), confidence {self.confidence:.2f}{close}"

    def _as_picture(self, channels: Array) -> Array:
        picture = channels[0] if len(channels) == 1 else np.moveaxis(channels, 0, -1)
        return device_module(self.device).asarray(picture.clip(0, 1))


def best_first(values: dict[str, float]) -> dict[str, float]:
    return dict(sorted(values.items(), key=lambda item: -item[1]))


def close_second(ranking: dict[str, float], share: float = 0.05) -> str | None:
    """The second group of a ranking, if it has this share of the first one's probability."""
    names, values = list(ranking), list(ranking.values())
    return names[1] if len(names) > 1 and values[1] >= share * values[0] else None
