"""The orientations of a picture's edges, by a Hough transform (Duda and Hart 1972; §5).

A line is an angle θ and a distance ρ from the middle. Every pixel votes for the line of each
angle that it lies on, with its gradient across that line. Votes along a straight edge agree and
add up, and all others cancel.

Angles are those of the gradient, in whole degrees anticlockwise from the right, from 0 to 179:
upright stripes have 0.
"""

import numpy as np

from escher101.lattices import direction
from escher_ising.backend import Array, array_module, scipy_module, to_host

ANGLES = 180
BINS_PER_PIXEL = 4  # of ρ. With whole pixels, the grid's own directions would get more votes
BLUR = 0.7  # pixels: σ of the derivative of a Gaussian that takes the gradient
SHARPNESS = 10  # of the softmax. Open choice
DOMINANT = 0.3  # of the greatest strength. Open choice
ABOVE_MEDIAN = 2  # times, so that a round blob has no orientation
SEPARATION = 8  # degrees: of two peaks that are closer, only the stronger counts


def hough(picture: Array) -> Array:
    """A picture (H, W) to the votes (180, distances).

    The sum of the gradients across a line is the derivative, by ρ, of the sum of the pixels.
    One angle is too little work for a GPU, so the host counts the votes.
    """
    xp, ndimage = array_module(picture), scipy_module(picture, "ndimage")
    positions, values = _round_window(to_host(picture))
    reach = BINS_PER_PIXEL * min(picture.shape) // 2 + 1
    sums = []
    for angle in range(ANGLES):
        rho = positions @ direction(angle)
        bins = np.rint(BINS_PER_PIXEL * rho).astype(int) + reach
        sums.append(np.bincount(bins, values, 2 * reach + 1))
    totals = xp.asarray(np.stack(sums))
    return ndimage.gaussian_filter1d(totals, BLUR * BINS_PER_PIXEL, axis=1, order=1)


def _round_window(picture: Array) -> tuple[Array, Array]:
    """The pixels of the largest disc, faded towards its rim, so that the frame is no edge."""
    shape = np.array(picture.shape)
    positions = np.indices(picture.shape).reshape(2, -1).T - (shape - 1) / 2
    radii = np.linalg.norm(positions, axis=1) / (shape.min() / 2)
    inside = np.flatnonzero(radii < 1)
    fade = np.cos(radii[inside] * np.pi / 2)
    values = picture.ravel()[inside].astype(np.float64)
    values -= values[:1].copy()  # a blank picture is now exactly zero
    return positions[inside], fade * (values - fade @ values / fade.sum())


def orientation_strengths(picture: Array) -> Array:
    """Σ_ρ votes² for each angle, (180,), as a share of the greatest. A blank picture has zeros."""
    strengths = (hough(picture) ** 2).sum(axis=1)
    return strengths / (strengths.max() + 1e-300)


def orientation_histogram(strengths: Array) -> Array:
    """The paper's "softmax normalized histogram"."""
    return scipy_module(strengths, "special").softmax(SHARPNESS * strengths)


def dominant_angles(strengths: Array, threshold: float = DOMINANT) -> Array:
    """The angles at which the strength has a high peak, strongest first, on the host."""
    strengths, reach = to_host(strengths), np.arange(-SEPARATION, SEPARATION + 1)
    around = strengths[(np.arange(ANGLES)[:, None] + reach) % ANGLES]
    least = max(threshold, ABOVE_MEDIAN * np.median(strengths))
    angles = np.flatnonzero((around.argmax(axis=1) == SEPARATION) & (strengths >= least))
    return angles[np.argsort(-strengths[angles], kind="stable")]


def least_angle_between(angles: Array) -> int | None:
    """Figure 12's "minimum filter angle difference"; None for fewer than two orientations.

    >>> least_angle_between(np.array([170, 20, 90]))
    30
    """
    ordered = np.sort(angles)
    return int(np.diff(ordered, append=ordered[0] + ANGLES).min()) if len(angles) > 1 else None
