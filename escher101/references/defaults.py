"""Reference cases: the public calls that draw random numbers, with their defaults.

The outputs are statistics, which hold for any seed, and for a port with its own random numbers.
"""

from typing import Any

import numpy as np

from escher101.groups import TABLE
from escher101.network.model import EscherNet
from escher101.patterns.augmentation import augment
from escher101.patterns.collection import Patterns
from escher101.patterns.orbits import copy_along_orbits, representatives
from escher101.stimuli.sets import generate
from escher_ising.backend import Array, array_module, device_of, to_host
from escher_ising.reference import Case

TESTS = "tests/test_escher101/"
VIEWS, CROP = 32_000, 4
SIDE = 256  # pixels, of a cell so large that no shift wraps round


def _generated(count: Array) -> dict[str, Any]:
    patterns = generate("all", int(count), device=device_of(count))
    cells = to_host(patterns.cells)
    pictures = to_host(patterns.images(48)) - 0.5
    copies = (copy_along_orbits(cells, representatives(g, cells.shape[-1])) for g in TABLE)
    is_kept = np.array([(copy == cells).all(axis=(1, 2)) for copy in copies])
    magnitudes = abs(np.fft.rfft2(cells[: int(count)] - 127.5))
    return {
        "symmetries": is_kept @ np.eye(len(TABLE))[to_host(patterns.labels)] / int(count),
        "lattices": patterns.lattices[:: int(count)],
        "histogram": np.bincount(cells.ravel() // 32) / cells.size,
        "contrast": pictures.std(),
        "grain": np.diff(pictures).std(),
        "shared spectrum": np.corrcoef(magnitudes.reshape(int(count), -1)).mean(),
        "shape": generate("p1").images().shape,
    }


def _waves(rng: np.random.Generator) -> dict[str, Array]:
    """The cosine and the sine of each of a cell's two coordinates."""
    phases = 2 * np.pi * np.indices((24, 24)) / 24
    return {"waves": np.rint(127.5 + 127 * np.array([np.cos(phases), np.sin(phases)])).astype("u1")}


def _augmented(waves: Array) -> dict[str, Any]:
    """One seed moves all four waves alike, so their phases tell where each pixel came from."""

    def copies(cell: Array) -> Patterns:
        cells = array_module(cell).repeat(cell[None], VIEWS, axis=0)
        return Patterns(cells, np.tile(SIDE * np.eye(2), (VIEWS, 1, 1)), *np.zeros((2, VIEWS)))

    cos, sin = np.array([[to_host(augment(copies(x), size=CROP)) for x in two] for two in waves])
    phases = (cos - 0.5) + 1j * (sin - 0.5)  # (2, VIEWS, CROP, CROP)
    down, right = (
        np.angle((ends[1:] * ends[:-1].conj()).sum(axis=(0, 3))) / (2 * np.pi)  # cells a pixel
        for ends in (np.moveaxis(phases, 2, 0), np.moveaxis(phases, 3, 0))
    )
    areas = down[0] * right[1] - down[1] * right[0]
    drawn = {
        "shifts": SIDE * np.angle(phases.sum(axis=(2, 3))) / (2 * np.pi),
        "turns": np.degrees(np.arctan2(right[0], down[0])) % 360,
        "cycles": 128 * np.sqrt(abs(areas)),
    }
    quantiles = {name: np.quantile(x, [0.01, 0.25, 0.5, 0.75, 0.99]) for name, x in drawn.items()}
    return quantiles | {
        "mirrored": (areas < 0).mean(),
        "correlations": np.corrcoef([*drawn["shifts"], drawn["turns"], drawn["cycles"]]),
        "shape": augment(copies(waves[0, 0])[0]).shape,
    }


def _initial_weights() -> dict[str, Any]:
    def gains(net: EscherNet) -> list[float]:
        weights = (x for name, x in net.parameters.items() if name.endswith("weight"))
        return [(np.vdot(x, x) / x.shape[-1]) ** 0.5 for x in weights]

    ours = {
        name: np.mean([gains(EscherNet(seed, architecture=name)) for seed in range(8)], axis=0)
        for name in ("tied", "products")
    }
    return {"default": gains(EscherNet()), **ours}


CASES = [
    Case(
        "escher101.generate",
        "the symmetries, the histogram, the grain and the spectrum of 20 patterns of each group",
        "EscherNet 101, §3 and §4.7",
        TESTS + "patterns/test_generator.py::test_the_papers_pictures",
        0.015,
        "statistics of 340 patterns",
        lambda rng: {"count": 20},
        _generated,
        recipe="`sets.py::generate`. `count` of each group. `symmetries`: the share of the "
        "column's cells that have the row's operations. `lattices`. `histogram` of the cells, in "
        "eight bins. In pictures of 48 × 48, the deviation of the pixels (`contrast`) and of the "
        "steps along a row (`grain`). `shared spectrum`: the mean correlation between the Fourier "
        "magnitudes of p1's cells. The default `shape` of one picture.",
    ),
    Case(
        "escher101.augment",
        "the quantiles of the shifts, turns and cycles that are read back from 32,000 views",
        "EscherNet 101, §3 and §4.6",
        TESTS + "patterns/test_augmentation.py::test_each_step_alone",
        0.04,
        "five standard errors of a difference between two correlations",
        _waves,
        _augmented,
        recipe="`augmentation.py::augment`. The quantiles 0.01, 0.25, 0.5, 0.75 and 0.99 of the "
        "`shifts`, `turns` and `cycles` of 32,000 views, their `correlations`, and the share "
        "`mirrored`. We read them back from the `waves`; a port may take them as it draws them. "
        "The default `shape` of one view.",
    ),
    Case(
        "escher101.initial_weights",
        "the size of the random weights in each layer of each architecture",
        "EscherNet 101, §3, which leaves it open",
        TESTS
        + "network/test_model.py::test_the_default_is_the_papers_network_with_glorots_weights",
        0.04,
        "4.5 standard errors of a difference between two means over 8 × 1,568 weights",
        lambda rng: {},
        _initial_weights,
        recipe="`network/model.py::EscherNet`. For the `default` network, `tied` and `products`: "
        "each layer's √(Σ weight² / outputs). For the last two, its mean over eight seeds.",
    ),
]
