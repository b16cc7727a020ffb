"""The pictures of the symmetry cases. They are made only when a case is rewritten."""

import numpy as np

from escher101.patterns.augmentation import augment
from escher101.patterns.sampling import sample_views
from escher101.stimuli.sets import generate
from escher_ising.backend import Array, scipy_module

OBLIQUE = np.array([[2.3, 13.1], [-15.4, -1.2]])
SIDE = 96  # pixels, of the pictures on that lattice


def as_bytes(picture: Array) -> Array:
    return np.rint(255 * picture.clip(0, 1)).astype(np.uint8)


def views(rng: np.random.Generator) -> dict[str, Array]:
    """Four groups; a cm whose sides are not its shortest; and a p1 that repeats best from afar."""
    four = augment(generate(["pg", "cmm", "p4g", "p31m"], blur=1.3), cycles=(5, 6), size=72)
    thin = augment(generate("cm", angle=40, blur=1.5), cycles=7, size=72)
    half_pixels = np.array([[[0, 10.5], [-12.5, 0]]])
    sharp = sample_views(generate("p1").cells, half_pixels, np.zeros((1, 2)), (72, 72))
    return {"pictures": as_bytes(np.concatenate([four, thin, sharp]))}


def worn(rng: np.random.Generator) -> dict[str, Array]:
    """A p6 pattern in colour that is bent, unevenly lit, noisy and stained, inside a margin."""
    colours = augment(generate("p6", 3, blur=1.8), shift=None, turn=20, cycles=5, size=110)
    rows, columns = np.indices(colours.shape[1:])
    places = [rows + 1.5 * np.sin(columns / 25), columns + 1.5 * np.cos(rows / 30)]
    read = scipy_module(colours, "ndimage").map_coordinates
    bent = np.array([read(colour, places, order=1, mode="reflect") for colour in colours])
    lit = bent * (0.5 + rows / 300) + rng.normal(0.1, 0.05, bent.shape)
    lit[:, 15:35, 70:95] = rng.random((3, 20, 25))
    return {"picture": as_bytes(np.pad(lit.transpose(1, 2, 0), ((8, 8), (8, 8), (0, 0))))}


def dots(rng: np.random.Generator) -> dict[str, Array]:
    """Large, nearly empty cells. They would be pmm, but for one pale dot that leaves only pm."""
    rows, columns = np.indices((270, 290))
    picture = np.full(rows.shape, 0.9)
    for y, x, depth in [(30, 30, 0.8), (30, 70, 0.8), (60, 30, 0.8), (60, 70, 0.8), (85, 50, 0.1)]:
        picture -= depth * (np.hypot(rows % 110 - y, columns % 124 - x) < 8)
    return {"picture": as_bytes(picture + rng.normal(0, 0.01, picture.shape))}


def framed(rng: np.random.Generator) -> dict[str, Array]:
    """A disc of noise, on a white mat with a caption, in a black frame."""
    rows, columns = np.indices((70, 64))
    mat = np.where(np.hypot(rows - 28, columns - 32) < 22, rng.uniform(0.2, 0.8, rows.shape), 1)
    mat[60:63, 20:40:2] = 0.3
    return {"picture": as_bytes(np.pad(mat, 5))}


def periodic(lattice: Array, seed: int) -> Array:
    cells = generate("p1", seed=seed, blur=2).cells
    return sample_views(cells, lattice[None], np.zeros((1, 2)), (SIDE, SIDE))[0]


def slanted(rng: np.random.Generator) -> dict[str, Array]:
    """A p4 pattern at a slant of 40°, through a lens as long as the picture is wide."""
    y, x = np.indices((144, 144)) - 71.5
    depth = 1 - y * np.tan(np.radians(40)) / 144
    places = 200 + np.array([y / np.cos(np.radians(40)), x]) / depth
    flat = augment(generate("p4", blur=2), turn=25, cycles=6.5, size=400)[0]
    return {"picture": as_bytes(scipy_module(flat, "ndimage").map_coordinates(flat, places))}


def stretched(rng: np.random.Generator) -> dict[str, Array]:
    """A p4 pattern on an oblique lattice, which leaves p2."""
    cells = generate("p4", blur=2).cells
    view = sample_views(cells, np.array([[[3, 21], [-15, 1.5]]]), np.zeros((1, 2)), (SIDE, SIDE))
    return {"picture": as_bytes(view[0])}


def bricks(rng: np.random.Generator) -> dict[str, Array]:
    """A wall whose outlines are cmm, and whose bricks each have a colour of their own."""
    rows, columns = np.indices((160, 200))
    course = rows // 16
    brick = (columns + 20 * (course % 2)) // 40
    return {"picture": as_bytes(rng.uniform(0.1, 1, (10, 6, 3))[course, brick])}


def _coordinates() -> Array:
    """Those of each pixel on the oblique lattice: (2, SIDE, SIDE)."""
    return np.tensordot(np.linalg.inv(OBLIQUE).T, np.indices((SIDE, SIDE)), 1)


def wrong_cells(rng: np.random.Generator) -> dict[str, Array]:
    """Pictures, each with a lattice that is not its own: one too coarse, and three too fine."""
    base, (u, v) = periodic(OBLIQUE, 0), _coordinates()
    marks = [np.hypot(u % m - 0.5, v % n - 0.5) < 0.11 for m, n in ((2, 1), (1, 2), (2, 2))]
    pictures = np.array([base, *(0.5 * base + 0.3 * mark for mark in marks)])
    return {
        "pictures": as_bytes(pictures + rng.normal(0, 0.02, pictures.shape)),
        "lattices": np.array([[[3, 0], [1, 1]] @ OBLIQUE, OBLIQUE, OBLIQUE, OBLIQUE]),
    }


def doubtful(rng: np.random.Generator) -> dict[str, Array]:
    """Three ever noisier patterns, noise, stripes, a frieze, and a grid of unlike marks."""
    pattern, noise = periodic(OBLIQUE, 0), rng.normal(0, 1, (SIDE, SIDE))
    u, v = _coordinates()
    i, j = np.floor(u).astype(int), np.floor(v).astype(int)
    marks = (np.hypot(u % 1 - 0.5, v % 1 - 0.5) < 0.3) * rng.uniform(-0.2, 0.6, (20, 20))[i, j]
    pictures = [
        0.25 + 0.5 * pattern + 0.12 * noise,
        0.33 + 0.35 * pattern + 0.15 * noise,
        0.37 + 0.26 * pattern + 0.2 * noise,
        0.5 + 0.15 * noise,
        0.5 + 0.4 * np.sin(2 * np.pi * (u + v)) + 0.01 * noise,
        sum(periodic(np.diag([1, length]) @ OBLIQUE, 2) for length in (1.62, 2.7)) / 2,
        0.3 + marks + 0.01 * noise,
    ]
    return {"pictures": as_bytes(np.array(pictures)), "lattice": OBLIQUE}
