"""The reference case of denoising."""

import numpy as np

from escher_ising.backend import Array
from escher_ising.reference import Case
from isingprior.dithering import dither
from isingprior.model import IsingModel
from isingprior.references.dithering import TESTS, picture
from isingprior.restoration.local_field import prior_field
from isingprior.restoration.mean_field import FOLDS, posterior_mean


def damaged(rng: np.random.Generator) -> dict[str, Array]:
    """With flipped pixels, and a hole."""
    clean = dither(picture(rng)["pixels"])
    noisy = np.where(rng.random(clean.shape) < 0.1, -clean, clean)
    noisy[10:18, 20:30] = 0
    w, h = np.triu(rng.normal(0.05, 0.05, (16, 16)), 1), rng.normal(0, 0.1, 16)
    folds = rng.integers(FOLDS, size=clean.shape, dtype=np.int8)
    return {"noisy": noisy, "w": w + w.T, "h": h, "folds": folds}


def restored(noisy: Array, w: Array, h: Array, folds: Array) -> dict[str, Array]:
    model = IsingModel(w, h)
    return {
        "prior_field": prior_field(noisy[None].astype(np.float32), model),
        "posterior_mean": posterior_mean(noisy, model, 0.1, folds),
    }


CASES = [
    Case(
        name="isingprior.restoration",
        about="The prior's field on a damaged picture, and the mean of the clean one",
        source="not in the paper",
        vouched_by=f"{TESTS}/test_restoration.py::test_calibration_finds_planted_gains",
        tolerance=1e-3,
        reason="float32 fields, and fits that stop at a hundredth of their own noise",
        inputs=damaged,
        compute=restored,
        recipe="`restoration/local_field.py::prior_field`, `mean_field.py::posterior_mean`. 0 "
        "marks a missing pixel. `prior_field` of the picture as it is; `posterior_mean` at a flip "
        "rate of 0.1, with the given `folds`.",
    ),
]
