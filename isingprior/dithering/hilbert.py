"""The Hilbert curve that Riemersma's dither follows, from the top left to the top right corner.

The curve crosses a square in one of four orientations: as it is (0), transposed (1), turned by
half (2), or both (3). It visits the square's quarters in a U, each in an orientation of its own.
"""

import numpy as np

from escher_ising.backend import Array

# For each orientation, the row and the column of the four quarters in the order of the visit
QUARTER_ROWS = np.array([[0, 1, 1, 0], [0, 0, 1, 1], [1, 0, 0, 1], [1, 1, 0, 0]], np.int32)
QUARTER_COLUMNS = np.array([[0, 0, 1, 1], [0, 1, 1, 0], [1, 1, 0, 0], [1, 0, 0, 1]], np.int32)
QUARTER_TURNS = np.array([1, 0, 0, 3], np.int8)  # orientations combine by exclusive or


def curve_order(height: int, width: int) -> int:
    """ImageMagick's order. It is one more than is needed where a side is a power of two."""
    return max(height, width).bit_length()


def hilbert_curve(
    order: int, height: int, width: int, orientation: int = 0
) -> tuple[Array, Array, Array]:
    """The row, column and orientation of each cell on the curve through a square of side 2^order.

    Cells outside the top left height × width are skipped.

    >>> rows, columns, _ = hilbert_curve(1, 2, 2)
    >>> rows.tolist(), columns.tolist()
    ([0, 1, 1, 0], [0, 0, 1, 1])
    """
    rows: Array = np.zeros(1, np.int32)
    columns: Array = np.zeros(1, np.int32)
    orientations = np.full(1, orientation, np.int8)
    for level in reversed(range(order)):
        rows = rows[:, None] + (QUARTER_ROWS[orientations] << level)  # (squares, 4)
        columns = columns[:, None] + (QUARTER_COLUMNS[orientations] << level)
        orientations = orientations[:, None] ^ QUARTER_TURNS
        inside = (rows < height) & (columns < width)
        rows, columns, orientations = rows[inside], columns[inside], orientations[inside]
    return rows, columns, orientations
