"""Reference cases of the dithers and the patches."""

import numpy as np

from escher_ising.backend import Array
from escher_ising.pixels import as_grey
from escher_ising.reference import Case
from isingprior.dithering import dither
from isingprior.dithering.diffusion import KERNELS
from isingprior.dithering.levels import stretch_contrast, two_levels
from isingprior.moments import moments_of
from isingprior.patches import cut_patches

TESTS = "tests/test_isingprior"
TEST_FILE = f"{TESTS}/test_dithering.py"


def picture(rng: np.random.Generator) -> dict[str, Array]:
    """A noisy ramp. One side is a power of two, and the other no multiple of a tile."""
    ramp = np.linspace(40, 210, 64) + rng.normal(0, 10, (37, 64))
    return {"pixels": ramp.clip(0, 255).astype(np.uint8)}


def levels(pixels: Array) -> dict[str, Array]:
    found = two_levels(stretch_contrast(as_grey(pixels)))
    return {"levels": np.array(found), "none": dither(pixels, "none")}


def riemersma(pixels: Array) -> dict[str, Array]:
    return {
        "in pieces": dither(pixels),
        "exact": dither(pixels, exact=True),
        "exact, full range": dither(pixels, exact=True, full_range=True),
    }


def diffusion(pixels: Array) -> dict[str, Array]:
    outputs = {name: dither(pixels, name) for name in KERNELS}
    return outputs | {"floyd, full range": dither(pixels, "floyd", full_range=True)}


def patch_moments(binary: Array) -> dict[str, Array]:
    patches = cut_patches(binary, size=4, offset=1)
    moments = moments_of(patches)
    return {"patches": patches, "sums": moments.sums, "products": moments.products}


ELEMENTWISE = "only elementwise IEEE arithmetic decides a pixel; the levels are rounded first"
CASES = [
    Case(
        name="isingprior.levels",
        about="The two levels of a picture, and the threshold between them",
        source="the preprocessing, and Figures 25 and 27",
        vouched_by=f"{TEST_FILE}::test_the_levels_are_the_means_of_the_stretched_halves",
        tolerance=0,
        reason=ELEMENTWISE,
        inputs=picture,
        compute=levels,
        recipe="`levels.py::stretch_contrast`, `levels.py::two_levels`. The two `levels` of the "
        "stretched picture, and the dither `none`.",
    ),
    Case(
        name="isingprior.riemersma",
        about="Riemersma's dither of a picture, in pieces and exactly",
        source="the preprocessing",
        vouched_by="tests/test_oracles.py::test_riemersmas_dither_is_imagemagicks",
        tolerance=0,
        reason=ELEMENTWISE,
        inputs=picture,
        compute=riemersma,
        recipe="`dithering/__init__.py::dither`. `in pieces`, which is the default; `exact`; "
        "`exact, full range`.",
    ),
    Case(
        name="isingprior.diffusion",
        about="Error diffusion of a picture, by each kernel",
        source="Figures 24 and 26",
        vouched_by=f"{TEST_FILE}::test_a_wavefront_equals_a_plain_loop",
        tolerance=0,
        reason=ELEMENTWISE,
        inputs=picture,
        compute=diffusion,
        recipe="`dithering/__init__.py::dither`. By each kernel: `floyd`, `jarvis`, `stucki`, "
        "`burkes`, `sierra`; and `floyd, full range`.",
    ),
    Case(
        name="isingprior.patches",
        about="The patches of a binary picture, and their moments",
        source="the preprocessing",
        vouched_by=f"{TESTS}/test_model.py::test_moments_are_exact_in_chunks",
        tolerance=0,
        reason="whole numbers",
        inputs=lambda rng: {"binary": rng.choice(np.array([-1, 1], np.int8), (22, 27))},
        compute=patch_moments,
        recipe="`patches.py::cut_patches`, `moments.py::moments_of`. Size 4, offset 1: `patches`, "
        "the `sums` of each spin, and the sums of their `products`.",
    ),
]
