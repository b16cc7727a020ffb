"""The share of flipped pixels, from the damaged picture alone.

Each pixel is predicted from the others. As the predictions grow surer, the rate of errors falls
to a floor. Flips put it there, but so do two other things, and to take those for flips would
spoil the picture:

- Stray pixels of the picture's own. They gather at edges and fine detail, where flips fall
  everywhere alike. So the floor is also sought among the pixels in calm surroundings alone.
- Flips among the neighbours, which mislead a prediction. So more are added, to see how fast they
  raise the floor, and their part is taken off: simulation extrapolation.
"""

import numpy as np

from escher_ising.backend import Array, array_module, scipy_module, to_host
from escher_ising.seeds import random_stream
from isingprior.model import IsingModel
from isingprior.restoration.calibration import FITTED_PIXELS, calibrate, calibrated, features

BINS, BIN_WIDTH = 200, 0.02  # of the size of the local field g
BORDER = 6  # pixels; nearer the edge, a pixel would see its own reflection
RING = 11, 33  # the widths between which a pixel's surroundings lie: too far for it to sway them
CALM = 0.25  # the share of the pixels that count as calm
Z = 4  # standard errors, from a rate to its bound
ADDED_FLIPS, MOST_FLIPS = 0.1, 0.4
LEAST_PIXELS = 2500  # fewer known ones cannot show a floor
FEW_PIXELS = 3000  # a floor with so many on it is half believed
LEAST_TRUST = 2 / 3  # the part of an estimate that must outlast its discounts


def share_of_flips(errors: Array) -> float:
    """floor = flip + slope · flip, solved for flip. `errors` is a sum of `count_errors`."""
    floor, _ = _floor(errors[0])
    return min(floor / (1 + _slope(errors)), MOST_FLIPS)


def safe_share(share: float, errors: Array) -> float | None:
    """Less than the estimate: too high a share spoils a picture, where too low a one gains less.

    There is a discount for each sign that the floor is the picture's own texture, and None if the
    signs are too strong. Their sizes were chosen on dithered photographs, whole and cropped.
    """
    (wrong, count), (floor, bound) = _surest(errors[0]), _floor(errors[0])
    if count.max() < LEAST_PIXELS or floor >= MOST_FLIPS:
        return None
    # Few pixels are on the floor, and many are not.
    on_floor = count[wrong <= bound * count].max()
    trust = on_floor / (on_floor + min(8 * (count.max() - on_floor), FEW_PIXELS))
    # Added flips wear down the predictions' lead over chance: not at all where they are sure,
    # and at a rate of 1 where they rest on faint correlations.
    trust /= 1 + _slope(errors) / (1 - 2 * floor)
    return float(trust * share) if trust >= LEAST_TRUST or not share else None


def _slope(errors: Array) -> float:
    (_, bound), (_, raised) = map(_floor, errors)  # the bounds are steadier than the floors
    return max(raised - bound, 0) / ADDED_FLIPS


def _surest(errors: Array) -> tuple[Array, Array]:
    """How many are wrong, of how many, as ever less sure predictions are counted in."""
    right, wrong = errors[:, ::-1].cumsum(axis=1).reshape(-1, 2).T
    return wrong, right + wrong


def _floor(errors: Array) -> tuple[float, float]:
    """The rate of errors among the surest predictions, and an upper bound on it.

    As many are counted as give the lowest bound, so that a lucky few do not decide.
    """
    wrong, count = _surest(errors)
    rate = (wrong + Z**2 / 2) / (count + Z**2)  # Agresti and Coull's interval
    bound = rate + Z * np.sqrt(rate * (1 - rate) / (count + Z**2))
    best = bound.argmin()
    return float(wrong[best] / max(count[best], 1)), float(bound[best])


def count_errors(observed: Array, model: IsingModel) -> Array:
    """(2, 2, BINS, 2): how many known pixels are predicted rightly and wrongly.

    The axes: without and with added flips; all pixels, and the calm ones; the size of g.
    """
    xp, inside = array_module(observed), np.s_[BORDER:-BORDER, BORDER:-BORDER]
    y = observed[inside]
    if not y.any():
        return np.zeros((2, 2, BINS, 2), int)
    is_flipped = xp.asarray(random_stream(0, 2).random(observed.shape) < ADDED_FLIPS)
    pictures = xp.stack([observed, xp.where(is_flipped, -observed, observed)]).astype(np.float32)
    predictors, context = (part[..., *inside] for part in features(pictures, model))
    return np.stack([_errors_by_certainty(predictors[:, k], context[:, k], y) for k in range(2)])


def _errors_by_certainty(predictors: Array, context: Array, y: Array) -> Array:
    xp = array_module(y)
    known = xp.flatnonzero(y)
    some = known[:: len(known) // FITTED_PIXELS | 1]  # an odd step meets both sublattices
    sample = np.s_[..., some // y.shape[1], some % y.shape[1]]
    coefficients = calibrate(predictors[sample], context[sample], y[sample], attenuation=0.999)
    margins = y * calibrated(predictors, context, coefficients)  # (H, W), below 0 where wrong

    surprise = _ring_sum(xp.maximum(-margins, 0)) / (_ring_sum(abs(y).astype(np.float32)) + 1)
    is_calm = surprise <= xp.quantile(surprise[sample], CALM)
    certainty = xp.minimum(abs(margins) / BIN_WIDTH, BINS - 1).astype(np.int32)
    bins = 2 * (BINS * is_calm + certainty) + (margins <= 0)
    others, calm = to_host(xp.bincount(bins.take(known), minlength=4 * BINS)).reshape(2, BINS, 2)
    return np.stack([others + calm, calm])


def _ring_sum(values: Array) -> Array:
    """Beyond the edge are zeros: in a reflection, a pixel would be among its own surroundings."""
    ndimage = scipy_module(values, "ndimage")
    inner, outer = (n**2 * ndimage.uniform_filter(values, n, mode="constant") for n in RING)
    return outer - inner
