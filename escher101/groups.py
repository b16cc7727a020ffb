"""The 17 wallpaper groups as one table (the paper's §1 and Figure 1B).

A point is given in lattice coordinates: u = (x, y) is the position x·a + y·b, where a and b are
the sides of a primitive cell. In these coordinates every symmetry of every group is

    u → M u + t,    M a matrix of whole numbers, and t a whole or half cell along each side.

A hexagonal cell has 120° between a and b. The cell of cm and cmm is the rhombus, not the centred
rectangle of twice its area.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from escher_ising.errors import require

type Matrix = tuple[tuple[int, int], tuple[int, int]]

IDENTITY: Matrix = ((1, 0), (0, 1))
ROTATION_2: Matrix = ((-1, 0), (0, -1))  # by 180°
ROTATION_3: Matrix = ((0, -1), (1, -1))  # by 120°, in a hexagonal cell
ROTATION_4: Matrix = ((0, -1), (1, 0))  # by 90°, in a square cell
ROTATION_6: Matrix = ((1, -1), (1, 0))  # by 60°, in a hexagonal cell
REFLECTION_A: Matrix = ((1, 0), (0, -1))  # in a line along a, in a rectangular cell
REFLECTION_SUM: Matrix = ((0, 1), (1, 0))  # in a line along a + b, where |a| = |b|
REFLECTION_DIFFERENCE: Matrix = ((0, -1), (-1, 0))  # in a line along a − b, likewise


@dataclass(frozen=True)
class Operation:
    """u → matrix · u + shift, with shifts by whole cells left out."""

    matrix: Matrix
    shift: tuple[float, float] = (0, 0)

    def after(self, other: "Operation") -> "Operation":
        (p, q), (r, s) = np.matmul(self.matrix, other.matrix).tolist()
        x, y = ((np.matmul(self.matrix, other.shift) + self.shift) % 1).tolist()
        return Operation(((p, q), (r, s)), (x, y))

    @property
    def is_reflection(self) -> bool:
        """Whether it is a mirror or a glide: the determinant is −1."""
        (p, q), (r, s) = self.matrix
        return p * s - q * r == -1

    @property
    def order(self) -> int:
        """n for a rotation by 360°/n, read from the trace, which is 2 cos(angle)."""
        return {2: 1, -2: 2, -1: 3, 0: 4, 1: 6}[self.matrix[0][0] + self.matrix[1][1]]

    @property
    def axis(self) -> tuple[int, int]:
        """The shortest translation along the axis of a reflection: M + 1 maps the plane onto it."""
        image = max((np.array(self.matrix) + IDENTITY).T.tolist(), key=any)
        x, y = (np.array(image) // np.gcd(*image)).tolist()
        return max((x, y), (-x, -y))


@dataclass(frozen=True)
class Group:
    name: str
    orbifold: str
    lattice: str  # the most general kind that the group allows
    generators: tuple[Operation, ...]

    @cached_property
    def operations(self) -> tuple[Operation, ...]:
        """Every product of the generators, the identity first."""
        found = [Operation(IDENTITY)]
        for operation in found:  # the list grows until it is closed
            for generator in self.generators:
                if (product := generator.after(operation)) not in found:
                    found.append(product)
        return tuple(found)


HALF_TURN, QUARTER_TURN = Operation(ROTATION_2), Operation(ROTATION_4)
THIRD_TURN, SIXTH_TURN = Operation(ROTATION_3), Operation(ROTATION_6)

TABLE = (
    Group("p1", "o", "oblique", ()),
    Group("p2", "2222", "oblique", (HALF_TURN,)),
    Group("pm", "**", "rectangular", (Operation(REFLECTION_A),)),
    Group("pg", "××", "rectangular", (Operation(REFLECTION_A, (0.5, 0)),)),
    Group("cm", "*×", "rhombic", (Operation(REFLECTION_SUM),)),
    Group("pmm", "*2222", "rectangular", (HALF_TURN, Operation(REFLECTION_A))),
    Group("pmg", "22*", "rectangular", (HALF_TURN, Operation(REFLECTION_A, (0, 0.5)))),
    Group("pgg", "22×", "rectangular", (HALF_TURN, Operation(REFLECTION_A, (0.5, 0.5)))),
    Group("cmm", "2*22", "rhombic", (HALF_TURN, Operation(REFLECTION_SUM))),
    Group("p4", "442", "square", (QUARTER_TURN,)),
    Group("p4m", "*442", "square", (QUARTER_TURN, Operation(REFLECTION_A))),
    Group("p4g", "4*2", "square", (QUARTER_TURN, Operation(REFLECTION_A, (0.5, 0.5)))),
    Group("p3", "333", "hexagonal", (THIRD_TURN,)),
    Group("p3m1", "*333", "hexagonal", (THIRD_TURN, Operation(REFLECTION_DIFFERENCE))),
    Group("p31m", "3*3", "hexagonal", (THIRD_TURN, Operation(REFLECTION_SUM))),
    Group("p6", "632", "hexagonal", (SIXTH_TURN,)),
    Group("p6m", "*632", "hexagonal", (SIXTH_TURN, Operation(REFLECTION_SUM))),
)
GROUPS = tuple(group.name for group in TABLE)

# The International Tables' longer symbols for the same groups.
LONG_NAMES = {
    **{"p111": "p1", "p211": "p2", "p1m1": "pm", "p1g1": "pg", "c1m1": "cm"},
    **{"p2mm": "pmm", "p2mg": "pmg", "p2gg": "pgg", "c2mm": "cmm"},
    **{"p4mm": "p4m", "p4gm": "p4g", "p6mm": "p6m"},
}


def group_named(name: str) -> Group:
    """The group with this short or long symbol, in any letter case.

    >>> group_named("P4gm").orbifold
    '4*2'
    """
    short = str(name).strip().lower()
    short = LONG_NAMES.get(short, short)
    require(short in GROUPS, f"unknown group {name!r}: the groups are {', '.join(GROUPS)}")
    return TABLE[GROUPS.index(short)]
