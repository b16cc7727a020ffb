"""The generated pictures on which the model of the evidence is fitted, and judged.

`scene(kind, seed)` gives a picture and the truth about it. The kinds in `UNSEEN` add a damage that
the fit never sees.
"""

import io
from dataclasses import dataclass, replace

import motifs
import numpy as np
from motifs import N
from non_patterns import NOT_PATTERNS, not_a_pattern
from pictures import cell_shape, to_bytes
from PIL import Image, ImageDraw
from scipy import ndimage

import escher101
from escher101.groups import GROUPS, IDENTITY, Group, Operation, group_named
from escher101.lattices import gaussian, lattice_for
from escher101.patterns.orbits import copy_along_orbits, representatives
from escher101.patterns.sampling import sample_views
from escher101.robust.perspective import affine, projected


@dataclass(frozen=True)
class Scene:
    pixels: np.ndarray
    group: str | None = None  # before any stretch
    homographies: tuple = ()  # from lattice coordinates to pixels: one for each pattern
    is_stretched: bool = False  # on purpose, so that the pattern has less than its group
    shapes: bool = False


def field(shape, knots, rng):
    """Smooth noise with so many independent values each way."""
    coarse = Image.fromarray(rng.normal(size=(int(knots),) * 2).astype(np.float32))
    return np.asarray(coarse.resize(shape[::-1], Image.Resampling.BICUBIC))


def rotation(angle):
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def stretching(ratio, rng):
    turn = rotation(rng.uniform(0, np.pi))
    return turn @ np.diag([ratio**0.5, ratio**-0.5]) @ turn.T


def view_of(lattice, shape, rng, slant=0):
    """The homography of a pinhole camera, tilted by `slant` degrees about any axis."""
    focal, angle = max(shape) * np.exp(rng.uniform(-0.45, 0.5)), np.radians(slant)
    turn = affine(rotation(rng.uniform(0, 7)), np.zeros(2))
    tilt = np.array([[np.cos(angle), 0, 0], [0, 1, 0], [np.sin(angle) / focal, 0, 1]])
    plane = affine(lattice, rng.random(2) @ lattice)
    return affine(np.eye(2), np.subtract(shape, 1) / 2) @ turn @ tilt @ turn.T @ plane


def coordinates(homography, shape):
    pixels = np.moveaxis(np.indices(shape), 0, -1)
    return projected(np.linalg.inv(homography), pixels).astype(np.float32)


def sampled(cell, points):
    """(C, N, N) at lattice coordinates (H, W, 2), bilinearly: (H, W, C)."""
    table = np.pad(cell, ((0, 0), (0, 1), (0, 1)), "wrap").reshape(len(cell), -1).astype(np.float32)
    corner = np.floor(points * N)
    (x, y), (i, j) = (
        np.moveaxis(points * N - corner, -1, 0),
        np.moveaxis(corner.astype(int) % N, -1, 0),
    )
    a, b, c, d = (table.take(i * (N + 1) + j + step, axis=1) for step in (0, 1, N + 1, N + 2))
    return np.moveaxis((a + y * (b - a)) * (1 - x) + (c + y * (d - c)) * x, 0, -1)


def bent(cell, lattice, amount, rng):
    """Each part misplaced by about `amount` cells, and in the same way in every cell."""
    moves = np.moveaxis(motifs.smooth_noise(lattice, rng, rng.uniform(0.05, 0.15), 2), 0, -1)
    return np.moveaxis(sampled(cell, motifs.NODES + amount * moves @ np.linalg.inv(lattice)), -1, 0)


def in_relief(cell, lattice, strength, rng):
    """Lit from one side, as if the brightness were a height."""
    height = motifs.filtered(
        cell.mean(axis=0), lattice, lambda f: gaussian(rng.uniform(0.01, 0.03), f)
    )
    along = np.linalg.inv(lattice).T @ rotation(rng.choice([0, rng.uniform(0, 7)]))[0]
    shade = sum(w * (np.roll(height, 1, k) - np.roll(height, -1, k)) for k, w in enumerate(along))
    shade = shade / shade.std()
    shade += rng.uniform(0, 0.3) * np.maximum(shade, 0) ** 2  # highlights
    return 0.5 + (cell - 0.5 + strength * cell.std(axis=(1, 2)).mean() * shade) / np.hypot(
        1, strength
    )


def any_cell(name, rng):
    """A cell of this group, its lattice, and the least size at which its detail can be seen."""
    group = group_named(name)
    kind = rng.choice(7, p=[0.26, 0.26, 0.1, 0.17, 0.08, 0.07, 0.06])
    larger = motifs.supergroup(group, rng) if kind in (3, 5) else group
    shape = cell_shape(larger.name, rng)
    if kind not in (3, 5) and rng.random() < 0.35:  # a lattice that would allow a larger group
        is_hexagonal = group.lattice in ("oblique", "rhombic") and rng.random() < 0.4
        shape = {"angle": 120} if is_hexagonal else {}
    lattice = lattice_for(larger, 1, **shape)
    if kind == 3:
        base = rng.choice([motifs.texture, motifs.drawing])(larger, lattice, rng)
        return motifs.marked(base, group, larger, lattice, rng), lattice, 56
    if kind == 5:
        return motifs.leaded(group, larger, lattice, rng), lattice, 64
    make, least = {
        0: (motifs.texture, 22),
        1: (motifs.drawing, 40),
        2: (motifs.sparse, 64),
        4: (motifs.subdivided, 64),
        6: (motifs.atoms, 24),
    }[kind]
    if kind == 6 and name in ("pmm", "cmm"):
        lattice = plain_lattice(name, rng)
    return make(group, lattice, rng), lattice, least


def plain_lattice(name, rng):
    """For a motif so plain that a special lattice would give it a larger group."""
    shape = (
        {"angle": rng.choice([rng.uniform(25, 48), rng.uniform(70, 79)])} if name == "cmm" else {}
    )
    if name in ("pm", "pmm"):
        shape = {"aspect": rng.uniform(1.25, 2) ** rng.choice([-1, 1])}
    return lattice_for(group_named(name), 1, **shape)


def laid_out(cell, lattice, least, rng, across=(2.4, 12), slant=0, stretch=1, drift=0.0):
    """The picture (H, W, 3), the lattice coordinates of its pixels, and its homography."""
    count = np.exp(rng.uniform(*np.log(across))) * np.linalg.norm(lattice, axis=1).max()
    size = max(rng.uniform(200, 400) / count, least * rng.uniform(1, 1.3))
    side = int(min(size * count, max(440, 2.6 * size * np.linalg.norm(lattice, axis=1).max())))
    shape = tuple(rng.permutation([side, int(side * rng.uniform(1, 1.3))]).tolist())
    turn = rotation(rng.choice([0, rng.normal(0, 0.03), rng.uniform(0, 7), rng.uniform(0, 7)]))
    homography = view_of(size * lattice @ stretching(stretch, rng) @ turn, shape, rng, slant)
    points = coordinates(homography, shape)
    for knots, amount in ((4, 2 * drift), (min(2.5 * side / size, 60), drift / 2)):
        moves = np.dstack([field(shape, knots, rng) for _ in range(2)])
        points += amount * rng.random() * moves @ np.linalg.inv(lattice)
    cell = motifs.filtered(cell, lattice, lambda f: gaussian(rng.uniform(0.25, 0.7) / size, f))
    return sampled(cell, points), points, homography


def photographed(picture, rng, noise=0.05):
    """Unevenly lit, at times under lamps; blurred, noisy and compressed."""
    shape = picture.shape[:2]
    light = rng.uniform(0, 0.25) * field(shape, 3, rng)
    if rng.random() < 0.15:
        light += rng.uniform(0.3, 0.7) * field(shape, rng.integers(3, 7), rng)
    if rng.random() < 0.1:  # a row of lamps along the top
        y, x = np.indices(shape) / np.reshape(shape, (2, 1, 1))
        light += rng.uniform(0.5, 1.2) * np.exp(-2 * y) * np.cos(rng.uniform(12, 25) * x)
    picture = picture * np.exp(light - 0.6 * light.max())[..., None]
    if rng.random() < 0.4:  # the grain of the material, or stains
        picture += rng.uniform(0, 0.07) * field(shape, rng.choice([15, 40, 100]), rng)[..., None]
    picture += noise * rng.random() * rng.standard_normal((*shape, 1), np.float32)
    file = io.BytesIO()
    Image.fromarray(to_bytes(picture)).save(file, "JPEG", quality=int(rng.integers(55, 95)))
    return np.asarray(Image.open(file))


def covered(picture, rng):
    """Partly hidden by a blank shape with lines of text, in the middle or anywhere."""
    page, (height, width) = Image.fromarray(to_bytes(picture)), picture.shape[:2]
    x, y = (0.5, 0.5) if rng.random() < 0.5 else rng.random(2)
    radius, pen = rng.uniform(0.12, 0.33) * min(height, width), ImageDraw.Draw(page)
    circle, tone = (x * width, y * height, radius), int(rng.integers(100, 256))
    pen.regular_polygon(circle, int(rng.integers(4, 9)), fill=(tone,) * 3)
    pen.text(circle[:2], "A BOOK\nof patterns", (0, 0, 0), anchor="mm", font_size=radius / 4)
    return np.asarray(page) / np.float32(255)


def for_each(keys, rng):
    """A random number from 0 to 1 for each distinct row of whole numbers (..., k)."""
    return rng.random(9973)[keys.astype(int) @ rng.integers(1, 9973, keys.shape[-1]) % 9973]


def computed(name, rng):
    picture, _, homography = laid_out(*any_cell(name, rng), rng)
    return Scene(to_bytes(picture), name, (homography,))


def generated(name, rng, blur=(0.4, 1.1), cycles=(2.5, 8.5)):
    """As the paper's test, at any grain and over a wider range of scales."""
    patterns = escher101.generate(
        name, 1, int(rng.integers(2**31)), batch=20, blur=rng.uniform(*blur)
    )
    size = 128 / rng.uniform(*cycles)
    lattice = patterns.lattices[0] * size / 32 @ rotation(rng.uniform(0, 7))
    centre = rng.random((1, 2))
    view = sample_views(patterns.cells, lattice[None], centre, (128, 128))[0]
    return Scene(view, name, (affine(lattice, 63.5 - centre[0] @ lattice),))


def aliased(name, rng):
    """The same, with a grain that is finer than the pixels."""
    return generated(name, rng, blur=(0.4, 0.6), cycles=(6, 8.5))


def smooth(name, rng):
    """The same, of so few waves that they may come near a larger group by chance."""
    return generated(name, rng, blur=(1.2, 2.2), cycles=(2.5, 5))


def nearly(name, rng):
    """Exact, and near a larger group: but for a faint texture, or for one small mark."""
    group = group_named(rng.choice([name, "p6", "p4", "p3"], p=[0.6, 0.2, 0.1, 0.1]))
    larger = motifs.supergroup(group, rng)
    lattice = lattice_for(larger, 1)
    cell = rng.choice([motifs.texture, motifs.drawing])(larger, lattice, rng)
    if group.lattice == larger.lattice and rng.random() < 0.7:
        cell = cell + rng.uniform(0.2, 0.6) * (motifs.texture(group, lattice, rng) - 0.5)
        picture, _, homography = laid_out(cell, lattice, 28, rng, (5, 9))
        return Scene(to_bytes(picture[:170, :170]), group.name, (homography,))
    cell = motifs.marked(cell, group, larger, lattice, rng)
    picture, _, homography = laid_out(cell, lattice, 56, rng, (2.6, 4.5), drift=0.005)
    return Scene(photographed(picture, rng), group.name, (homography,))


def overlaid(name, rng, is_halved=False, blur=(0, 0.04)):
    """A texture of a larger group, or of a smaller cell, under a weaker one of this group."""
    group = group_named(name)
    larger = motifs.supergroup(group, rng)
    larger = larger if larger.lattice == group.lattice and not is_halved else group
    lattice = lattice_for(larger, 1)
    cell = motifs.texture(larger, lattice, rng)
    if larger is group and group.lattice != "hexagonal":
        cell = (cell + np.roll(cell, (N // 2, N // 2), (1, 2))) / 2
    over = motifs.texture(group, lattice, rng) - 0.5
    cell = cell + rng.uniform(0.4, 1) * over * (cell - 0.5).std() / over.std()
    cell = motifs.filtered(cell, lattice, lambda f: gaussian(rng.uniform(*blur), f))
    picture, _, homography = laid_out(cell, lattice, 28, rng, (6, 10))
    picture = picture[: (side := rng.integers(110, 200)), :side]
    picture += rng.choice([0, 0.02]) * rng.standard_normal((side, side, 1))
    return Scene(to_bytes(picture), name, (homography,))


def halved(name, rng):
    """The same, so smooth that one half of the cell can be bent into the other."""
    return overlaid(str(rng.choice(GROUPS[:12])), rng, is_halved=True, blur=(0.03, 0.08))


def handed(name, rng):
    """The same, where the rotations are exact and the mirrors only nearly hold."""
    return overlaid(str(rng.choice(["p3", "p4", "p4", "p6"])), rng, blur=(0, 0.015))


def dotted(name, rng):
    """Small cells, of which one in two, three or four has a dot of a few pixels."""
    name = str(rng.choice(["p1", "p1", "p1", "p2", "p2", "pm", "cm", "pmm", "p4", "p3"]))
    group, parts = group_named(name), np.array([2, 2])
    lattice = lattice_for(group, 1, **cell_shape(name, rng))
    cell = motifs.texture(group, lattice, rng)[: rng.choice([1, 1, 3])]
    cell = motifs.filtered(cell, lattice, lambda f: gaussian(rng.uniform(0.03, 0.08), f))
    if group.lattice in ("oblique", "rectangular") and rng.random() < 0.3:
        parts = rng.permutation([1, rng.choice([2, 2, 3])])
    cell = np.tile(cell[:, :: parts[0], :: parts[1]], parts)
    cell = 0.5 + 0.2 * np.tanh((cell - cell.mean()) / cell.std()) * np.ones((3, 1, 1))
    lattice, small = lattice * parts[:, None] / parts.prod() ** 0.5, parts.prod() ** -0.5
    dot = motifs.distances(np.zeros(2), lattice) < small * rng.uniform(0.08, 0.13)
    cell += dot * rng.uniform(0.2, 0.35) * rng.choice([-1, 1])
    picture, _, homography = laid_out(cell, lattice, 12 / small, rng, (20 * small, 36 * small))
    side = int(rng.uniform(2.8, 5) * np.linalg.norm(homography[:2, :2], axis=0).max())
    picture = picture[:side, :side]
    picture += rng.uniform(0, 0.03) * rng.standard_normal((*picture.shape[:2], 1))
    return Scene(to_bytes(picture), name, (homography,))


def with_another_spectrum(cell, exact, lattice, spread, rng):
    """Each wave keeps its phase, but gets a strength with only the exact symmetries.

    Where the strengths are all replaced, a weak wave that a seam has turned round becomes strong.
    """
    noise, seams = motifs.copies(rng.normal(size=(2, 1, N, N)), exact).sum(axis=0)
    strengths = abs(np.fft.rfft2(noise)) ** spread
    cell = motifs.copies(cell - cell.mean(), exact).mean(axis=0)
    if rng.random() < 0.6:
        cell = cell[:1] / cell[0].std()
        cell = cell + rng.uniform(0, 0.5) * motifs.filtered(
            seams / seams.std(), lattice, lambda f: 8 * gaussian(0.02, f) / (1 + f)
        )
        waves = abs(np.fft.rfft2(cell))
        envelope = gaussian(rng.uniform(0.008, 0.02), motifs.frequencies(lattice, N))
        strengths = strengths**0.4 * envelope / (waves + 1e-3 * waves.max())
    cell = motifs.filtered(cell, lattice, lambda f: strengths * (f > 0))
    return 0.5 + 0.4 * np.tanh(cell / cell.std()) * np.ones((3, 1, 1))


def resampled(name, rng, spread=0):
    """Whole pixels repeat exactly, and so may some symmetries, but the others are a little off."""
    name = str(rng.choice(GROUPS[-5:])) if rng.random() < 0.4 else name  # the hexagonal groups
    group = group_named(name)
    lattice = lattice_for(group, 1)
    cell = rng.choice([motifs.texture] * 3 + [motifs.drawing])(group, lattice, rng)
    size, is_centred = rng.uniform(24, 80), group.lattice in ("hexagonal", "rhombic")
    is_centred &= rng.random() < 0.6
    if is_centred:  # the tile that is copied holds two cells
        cell = np.tile(cell[:, ::2, ::2], (2, 2))
    parts = 1 + is_centred
    cell = bent(
        cell,
        parts * lattice,
        rng.uniform(0.004, 0.021 if group.lattice == "hexagonal" else 0.014),
        rng,
    )
    exact = [group.operations[i] for i in rng.integers(len(group.operations), size=2)]
    exact = [op for op in exact if abs(np.trace(op.matrix)) != 1 and rng.random() < 0.7]
    if spread:  # all that keep the grid of pixels
        mirror = np.array([[0, 1], [1, 0]])
        exact = [op for op in group.operations if (op.matrix @ mirror == mirror @ op.matrix).all()]
    exact = Group("", "", "", (*exact, *[Operation(IDENTITY, (0.5, 0.5))] * is_centred))
    if spread:
        cell = with_another_spectrum(cell, exact, lattice, spread, rng)
    cell = copy_along_orbits(cell, representatives(exact, N))
    sides = lattice @ rotation(np.pi / 2 * rng.integers(2)) * size * rng.uniform(0.99, 1.01, 2)
    shape = (int(min(size * rng.uniform(4, 9), 420)),) * 2
    homography = view_of((2 * sides).round() / 2 if is_centred else sides.round(), shape, rng)
    cell = motifs.filtered(cell, parts * lattice, lambda f: gaussian(0.4 / size, f))
    return Scene(
        to_bytes(sampled(cell, coordinates(homography, shape) / parts)), name, (homography,)
    )


def hexagonal(name, rng):
    """The same, in the groups whose tile most often holds two unequal cells."""
    return resampled(str(rng.choice(GROUPS[-5:])), rng)


def rasterised(name, rng, is_penned=False):
    """Drawn on pixels, which keep a half turn exact, and round every other symmetry."""
    group = group_named(rng.choice(["pmm", "pmg", "pgg", "cmm", "p4", "p4m", "p4g", "p6", "p6m"]))
    lattice = lattice_for(group, 1, **cell_shape(group.name, rng))
    cell = bent(motifs.drawing(group, lattice, rng), lattice, rng.uniform(0.003, 0.012), rng)
    if is_penned:  # the same shapes, but thicker one way than the other
        cell = motifs.drawing(group, lattice, rng)
        nib = [np.eye(3), np.eye(3)[::-1], np.ones((1, 3)), np.ones((3, 1))][rng.integers(4)]
        spread = rng.choice([ndimage.minimum_filter, ndimage.maximum_filter])
        cell = cell + rng.uniform(0.4, 1) * (spread(cell, footprint=nib[None], mode="wrap") - cell)
    cell = motifs.copies(cell, group_named("p2")).mean(axis=0)
    picture, _, homography = laid_out(cell, lattice, 32, rng, (4, 8))
    return Scene(to_bytes(picture[:260, :260]), group.name, (homography,))


def penned(name, rng):
    return rasterised(name, rng, is_penned=True)


def block_printed(name, rng):
    """A few large cells that are exactly alike, from a block that was not cut exactly."""
    group = group_named(name if rng.random() < 0.5 else rng.choice(GROUPS[5:]))
    lattice = lattice_for(group, 1, **cell_shape(group.name, rng))
    cell = rng.choice([motifs.texture, motifs.drawing, motifs.sparse])(group, lattice, rng)
    cell = bent(cell, lattice, rng.uniform(0.002, 0.02), rng)
    picture, _, homography = laid_out(cell, lattice, 70, rng, (2.2, 3.5), drift=0.003)
    return Scene(to_bytes(picture), group.name, (homography,))


def reweighted(name, rng):
    """Given another pattern's spectrum, as stimuli are. On pixels, that spoils a 3-fold turn."""
    return resampled(str(rng.choice([*GROUPS[-5:], "p6m"])), rng, spread=rng.uniform(0.3, 1.2))


def inexact(name, rng):
    """Some symmetries are exact. The rest are a little off: bent, shaded, or moved as a whole."""
    group = group_named(name if name != "p1" else "p6m")
    lattice = lattice_for(group, 1, **(cell_shape(group.name, rng) if rng.random() < 0.5 else {}))
    exact, flaw = motifs.subgroup(group, rng), rng.integers(3)
    cell = rng.choice([motifs.texture, motifs.drawing, motifs.sparse])(group, lattice, rng)
    moves = motifs.smooth_noise(lattice, rng, rng.uniform(0.1, 0.25), 2) * rng.uniform(0.003, 0.018)
    if flaw:
        moves = np.tensordot(np.linalg.inv(lattice).T, moves, 1)
        turned_back = [np.linalg.inv(operation.matrix) for operation in exact.operations]
        moves = np.einsum("oij,ojyx->yxi", turned_back, motifs.copies(moves, exact))
        cell = np.moveaxis(sampled(cell, motifs.NODES + moves / len(turned_back) ** 0.5), -1, 0)
    else:  # a fill that grows darker across each tile
        shade = motifs.copies(moves[:1], exact).mean(axis=0)
        cell = cell * (
            1 + rng.uniform(0.1, 0.5) * cell.std(axis=(1, 2)).mean() * shade / (shade.std() + 1e-4)
        )
    picture, _, homography = laid_out(cell, lattice, 56, rng, (2.2, 4.5))
    return Scene(to_bytes(picture), group.name, (homography,))


def lithograph(name, rng, is_near_larger=False):
    """Drawn by hand, and printed from several plates that are not quite in register."""
    group = group_named(name)
    larger = motifs.supergroup(group, rng) if is_near_larger else group
    lattice = lattice_for(larger, 1, **(cell_shape(larger.name, rng) if rng.random() < 0.5 else {}))
    plates = motifs.inks(larger, lattice, rng)
    if is_near_larger:
        last = rng.uniform(0.4, 1) * motifs.flourish(group, larger, lattice, rng)
        plates = np.concatenate([plates, [last]])
    plates = bent(plates[:, 0], lattice, rng.uniform(0, 0.018), rng)
    cell, register = rng.random((3, 1, 1)), rng.uniform(0, 0.012) * N
    for plate in plates:
        ground = np.mean(cell * np.ones((N, N)), axis=(1, 2), keepdims=True)
        ink = (ground + rng.uniform(0.2, 0.8, (3, 1, 1))) % 1
        cell = cell + np.roll(plate, rng.normal(0, register, 2).round().astype(int), (0, 1)) * (
            ink - cell
        )
    ratio, drift = np.exp(abs(rng.normal(0, 0.015))), rng.uniform(0.005, 0.03)
    picture, _, homography = laid_out(cell, lattice, 72, rng, (2.3, 5), 0, ratio, drift)
    picture += rng.uniform(0, 0.05) * field(picture.shape[:2], 150, rng)[..., None]
    return Scene(to_bytes(picture), name, (homography,))


def adorned(name, rng):
    """The same, where only the last plate keeps the pattern from a larger group."""
    return lithograph(
        str(rng.choice([name, "p2", "p4", "p6"], p=[0.6, 0.15, 0.1, 0.15])), rng, True
    )


def scanned(name, rng):
    """Drawn by hand, in few cells and without noise. The ink may differ from place to place."""
    cell, lattice, least = any_cell(name, rng)
    if rng.random() < 0.35:
        lattice = lattice_for(group_named(name), 1)
        cell, least = motifs.fretwork(group_named(name), lattice, rng), 72
    cell = bent(cell, lattice, rng.uniform(0, 0.008), rng)
    ratio, drift = np.exp(abs(rng.normal(0, 0.012))), rng.choice([0.01, 0.02, 0.035])
    picture, _, homography = laid_out(cell, lattice, least, rng, (2.2, 5), 0, ratio, drift)
    if rng.random() < 0.4:
        ground, tones = (
            np.median(cell, axis=(1, 2)),
            field(picture.shape[:2], rng.integers(6, 20), rng),
        )
        picture = ground + (picture - ground) * (1 + rng.uniform(0, 0.35) * tones)[..., None]
    return Scene(to_bytes(picture), name, (homography,))


def handmade(name, rng, slant=0, across=(2.4, 12), stretch=None):
    """Printed or built a little unevenly, and photographed or scanned."""
    cell, lattice, least = any_cell(name, rng)
    cell = bent(cell, lattice, rng.choice([0, 1, 1]) * rng.uniform(0, 0.015), rng)
    if rng.random() < 0.3:
        cell = in_relief(cell, lattice, rng.uniform(0, 0.45), rng)
    ratio = stretch or np.exp(abs(rng.normal(0, rng.choice([0.005, 0.02, 0.05]))))
    drift = rng.choice([0, 0.01, 0.02, 0.04])
    picture, _, homography = laid_out(cell, lattice, least, rng, across, slant, ratio, drift)
    if rng.random() < 0.15 and picture.shape[0] > 4 * np.abs(homography[:2, :2]).max():
        picture = covered(picture, rng)
    return Scene(photographed(picture, rng), name, (homography,), is_stretched=bool(stretch))


def slanted(name, rng, degrees=(10, 57)):
    return handmade(name, rng, rng.uniform(*degrees), across=(5, 14))


def steep_and_clean(name, rng):
    lattice = lattice_for(group_named(name), 1)
    cell, slant = motifs.texture(group_named(name), lattice, rng), rng.uniform(35, 55)
    picture, _, homography = laid_out(cell, lattice, 36, rng, (6, 12), slant)
    return Scene(to_bytes(picture), name, (homography,))


def stretched(name, rng):
    if rng.random() < 0.5:
        return handmade(name, rng, stretch=np.exp(rng.uniform(0.12, 0.5)))
    ratio = np.exp(rng.uniform(0.035, 0.3))
    picture, _, homography = laid_out(*any_cell(name, rng), rng, stretch=ratio)
    return Scene(to_bytes(picture), name, (homography,), is_stretched=True)


def built(name, rng, names=("cmm", "cmm", "pm", "pm", "pmm", "p4m", "p6m", "p6m"), across=(3, 14)):
    """Bricks of many tones, windows with their own blinds, the cells of a honeycomb."""
    name = rng.choice(names)
    lattice = plain_lattice(name, rng)
    cell, panes = motifs.masonry(group_named(name), lattice, rng)
    if name != "pm":
        cell = in_relief(
            cell, lattice, rng.uniform(0, {"pmm": 0.3, "p6m": 1.5}.get(name, 0.8)), rng
        )
    slant, ratio = rng.choice([0, 0, rng.uniform(0, 45)]), np.exp(abs(rng.normal(0, 0.03)))
    both = np.concatenate([cell, panes[None]])
    layers, points, homography = laid_out(
        both, lattice, 22, rng, across, slant, ratio, rng.uniform(0, 0.06)
    )
    picture, panes, which = layers[..., :3], layers[..., 3:], np.floor(points)
    if name in ("cmm", "p6m"):  # the panes reach over the cell's sides
        labels = ndimage.label(panes[..., 0] > 0.5)[0]
        which = labels[..., None]
    tones = rng.uniform(0, 0.45) * (for_each(which, rng) - 0.5)
    if name in ("pm", "pmm"):
        is_drawn = (points[..., 1] % 1 < for_each(which, rng)) & (
            for_each(which, rng) < rng.random()
        )
        tones += rng.uniform(-0.4, 0.4) * is_drawn
    elif rng.random() < 0.5:  # the light catches each pane on the same side, some more than others
        glint = sampled(motifs.smooth_noise(lattice, rng, rng.uniform(0.08, 0.2)), points)[..., 0]
        tones += rng.uniform(0, 0.2) * glint * 2 * for_each(which, rng)
    return Scene(photographed(picture + panes * tones[..., None], rng), str(name), (homography,))


def ruled(name, rng):
    """Plain bricks, tiles or spots, as a program draws them. Every other one may be paler."""
    name = str(rng.choice(["cmm", "pmm", "p4m", "p4m", "p6m"]))
    lattice = plain_lattice(name, rng)
    if rng.random() < 0.5:
        cell = motifs.atoms(group_named(name), lattice, rng)
    else:
        cell, panes = motifs.masonry(group_named(name), lattice, rng)
        if name in ("pmm", "p4m") and rng.random() < 0.6:
            parts, name = rng.integers(2, 4), "pmm"
            cell, panes = (np.tile(x[..., ::parts, :], (parts, 1)) for x in (cell, panes))
            paler = rng.uniform(0.1, 0.4) * panes * (np.arange(N) < N // parts)[:, None]
            cell = cell + paler * (cell[:, :1, :1] - cell)
            lattice = lattice * [[parts], [1]] / parts**0.5
    picture, _, homography = laid_out(cell, lattice, 16, rng, (3, 16))
    picture = picture[: (side := rng.choice([110, 260, 260])), :side] if name != "pmm" else picture
    picture += rng.choice([0, 0.03]) * rng.standard_normal((*picture.shape[:2], 1))
    return Scene(to_bytes(picture), name, (homography,))


def facade(name, rng):
    """The same, with only a few windows."""
    return built(name, rng, ("pm", "pm", "pmm"), across=(2.6, 4.5))


def honeycomb(name, rng):
    """The same, of deep cells."""
    return built(name, rng, ("p6m", "p6m", "p4m"), across=(4, 10))


def micrograph(name, rng):
    """Hundreds of cells, in noise that may be far stronger than they are."""
    name = rng.choice([name, *motifs.SITES, "p4m"])
    lattice = plain_lattice(name, rng)
    cell = motifs.atoms(group_named(name), lattice, rng)[:1]
    least, drift = 14 if name in motifs.SITES else 28, rng.choice([0, 0.08])
    picture, _, homography = laid_out(cell, lattice, least, rng, (9, 24), drift=drift)
    noise = picture.std() * np.exp(rng.uniform(-2, 1.3)) * rng.standard_normal(picture.shape)
    return Scene(to_bytes(0.15 + 0.6 * (picture + noise))[..., 0], str(name), (homography,))


def aberrated(name, rng):
    """The same, in a sheared scan, by a beam that is oval and has a tail."""
    name = str(rng.choice(["p3m1", "p3m1", "p6m", "p6m", "p4m"]))
    lattice = plain_lattice(name, rng)
    cell = motifs.atoms(group_named(name), lattice, rng, faintest=0.2)[:1]
    offsets = ((motifs.NODES + 0.5) % 1 - 0.5) @ lattice @ stretching(rng.uniform(1, 1.6), rng)
    width, tail = rng.uniform(0.04, 0.09), 1.5 * rng.normal(size=2)
    core, halo = (np.exp(-((offsets / width - at) ** 2).sum(axis=2) / 2) for at in (0, tail))
    beam = core + rng.uniform(0, 0.3) * halo
    cell = motifs.filtered(cell, lattice, lambda f: np.fft.rfft2(beam / beam.sum()))
    ratio, drift = rng.choice([1, np.exp(rng.uniform(0.04, 0.25))]), rng.uniform(0, 0.08)
    picture, _, homography = laid_out(cell, lattice, 14, rng, (12, 26), 0, ratio, drift)
    noise = picture.std() * np.exp(rng.uniform(-1.5, 0.7)) * rng.standard_normal(picture.shape)
    return Scene(to_bytes(0.15 + picture + noise)[..., 0], name, (homography,), bool(ratio > 1))


def faint(name, rng):
    """Small cells, of which no single one can be made out."""
    lattice = plain_lattice(name := str(rng.choice([*motifs.SITES])), rng)
    cell = motifs.atoms(group_named(name), lattice, rng)[:1]
    picture, _, homography = laid_out(cell, lattice, 9, rng, (18, 30), drift=0.02)
    picture = picture[:220, :220, 0]
    noisy = (picture - picture.mean()) / picture.std() + rng.normal(
        0, rng.uniform(1.5, 4), picture.shape
    )
    return Scene(to_bytes(0.5 + 0.04 * noisy), name, (homography,))


def two_lattices(name, rng):
    """A film on a substrate: the same motif at two spacings, side by side."""
    cell, lattice, least = any_cell(name, rng) if rng.random() < 0.4 else (None, None, 16)
    if cell is None:
        name = str(rng.choice([*motifs.SITES]))
        cell = motifs.atoms(group_named(name), lattice := plain_lattice(name, rng), rng)
    picture, points, first = laid_out(cell, lattice, least, rng, (8, 20))
    ratio, axis = rng.uniform(1.05, 1.25), rng.integers(2)
    is_second = np.indices(points.shape[:2])[axis] > rng.uniform(0.35, 0.65) * points.shape[axis]
    picture = np.where(is_second[..., None], sampled(cell, points / ratio), picture)
    picture += rng.uniform(0, 0.08) * rng.standard_normal((*points.shape[:2], 1))
    return Scene(to_bytes(picture), name, (first, first @ np.diag([ratio, ratio, 1])))


def coloured(name, rng, is_outlined=True):
    """For `shapes`: interlocking figures, whose colours have less symmetry than their outlines."""
    group = group_named(name)
    lattice = lattice_for(group, 1, **(cell_shape(name, rng) if rng.random() < 0.4 else {}))
    figure, from_cell, edge = motifs.regions(group, lattice, rng, int(rng.integers(2, 4)))
    details = motifs.stamp(group, lattice, rng, 0.3 / len(group.operations) ** 0.4, "stroke")[0]
    lines = np.stack([edge, details * (rng.random() < 0.6)]).astype(np.float32)
    least, slant = 42 * len(group.operations) ** 0.35, rng.choice([0, rng.uniform(0, 20)])
    drift = rng.uniform(0.005, 0.03)
    layers, points, homography = laid_out(lines, lattice, least, rng, (2.4, 6), slant, drift=drift)
    i, j = np.moveaxis((points * N).round().astype(int), -1, 0)
    cells = (np.dstack([i // N, j // N]) + from_cell[i % N, j % N]) % rng.choice([1, 1, 2, 3, 50])
    palette = rng.random((int(rng.integers(3, 9)), 3)) * 0.8 + 0.15
    palette[: rng.integers(len(palette) - 1)] = 0.9 if rng.random() < 0.5 else palette[0]
    if not is_outlined:  # so neighbours must differ, if only a little
        palette, layers[..., 0] = rng.random((200, 3)), layers[..., 0] * rng.uniform(0, 0.3)
    picture = palette[
        (len(palette) * for_each(np.dstack([cells, figure[i % N, j % N]]), rng)).astype(int)
    ]
    picture += layers[..., 1:] * (
        np.where(picture.mean(2, keepdims=True) > 0.4, 0.1, 0.9) - picture
    )
    picture += np.minimum(1.5 * layers[..., :1], 1) * (rng.choice([0.05, 0.05, 0.6]) - picture)
    return Scene(photographed(picture, rng, 0.02), name, (homography,), shapes=True)


def mosaic(name, rng):
    """The same, where only a change of colour shows the outline."""
    return coloured(name, rng, is_outlined=False)


def relief(name, rng):
    """For `shapes`: raised figures lit from one side, or a plain drawing."""
    group = group_named(name)
    lattice = lattice_for(group, 1, **(cell_shape(name, rng) if rng.random() < 0.4 else {}))
    cell = rng.choice([motifs.drawing, motifs.sparse])(group, lattice, rng)
    cell = in_relief(
        bent(cell, lattice, rng.uniform(0, 0.014), rng), lattice, rng.uniform(0, 2.5), rng
    )
    slant, ratio = rng.choice([0, rng.uniform(0, 35)]), np.exp(abs(rng.normal(0, 0.03)))
    picture, _, homography = laid_out(cell, lattice, 64, rng, (3, 7), slant, ratio, drift=0.015)
    if rng.random() < 0.5:  # rust
        rust = np.tanh(2 * field(picture.shape[:2], rng.integers(40, 160), rng))
        picture += rng.uniform(0, 0.7) * picture.std() * rust[..., None]
    return Scene(photographed(picture, rng, 0.04), name, (homography,), shapes=True)


def clutter(rng):
    """Overlapping leaves and poles of every size, as in a landscape."""
    side = int(rng.integers(150, 330))
    page = Image.new("RGB", (side, side), (128, 128, 128))
    long = np.array([1, rng.choice([1, 1, 8])])
    for radius in np.sort(rng.uniform(1.5, 6) / rng.uniform(0.02, 1, rng.choice([8, 60, 500])))[
        ::-1
    ]:
        centre, colour = rng.uniform(0, side, 2), rng.integers(200) + rng.integers(55, size=3)
        box = [*(centre - radius * long), *(centre + radius * long)]
        getattr(ImageDraw.Draw(page), rng.choice(["ellipse", "rectangle"]))(box, tuple(colour))
    return np.asarray(page)


def no_pattern(name, rng):
    kind = rng.choice([*NOT_PATTERNS, *NOT_PATTERNS[-4:], *["clutter"] * 4])
    pixels = clutter(rng) if kind == "clutter" else not_a_pattern(kind, rng)[:330, :330]
    if rng.random() < 0.5:
        pixels = photographed(np.atleast_3d(pixels) * np.ones(3) / 255, rng)
    return Scene(pixels, shapes=rng.random() < 0.15)


def mottled(name, rng):
    """Noise of so few waves that some lattice fits it."""
    return quasicrystal(name, rng, rng.choice(["noise", "ripples"]))


def shuffled(name, rng):
    """A regular grid of tiles or letters, in no order."""
    scene = quasicrystal(name, rng, rng.choice(["truchet", "truchet", "typewriting", "numbers"]))
    return replace(scene, shapes=rng.random() < 0.3)


def frieze(name, rng):
    """Its rows can be shifted along themselves until they seem to agree."""
    pixels = not_a_pattern("frieze", rng)
    return Scene(photographed(np.dstack([pixels] * 3) / 255, rng) if rng.random() < 0.3 else pixels)


def quasicrystal(name, rng, kind="quasicrystal"):
    pixels = not_a_pattern(kind, rng)[:200, :200]
    return Scene(photographed(np.dstack([pixels] * 3) / 255, rng) if rng.random() < 0.4 else pixels)


def shaken(picture, rng):
    return ndimage.uniform_filter1d(picture, int(rng.integers(3, 6)), rng.integers(2))


def halftoned(picture, rng):
    return np.asarray(Image.fromarray(to_bytes(picture)).convert("1")) * 1.0


def posterised(picture, rng):
    return (picture * (levels := rng.integers(4, 8))).round() / levels


def speckled(picture, rng):
    draws = rng.random((*picture.shape[:2], 1)) / rng.uniform(0.02, 0.15)
    return np.where(draws < 1, draws < 0.5, picture)


def scratched(picture, rng):
    page = Image.fromarray(to_bytes(picture))
    for ends in rng.uniform(0, len(picture), (rng.integers(8, 30), 4)):
        ImageDraw.Draw(page).line(
            ends.tolist(), (int(rng.integers(256)),) * 3, int(rng.integers(1, 4))
        )
    return np.asarray(page) / 255


def shadowed(picture, rng):
    return (
        picture
        * np.where(field(picture.shape[:2], 4, rng) > 0.3, rng.uniform(0.3, 0.6), 1)[..., None]
    )


def through_a_wide_lens(picture, rng):
    middle = np.reshape(picture.shape[:2], (2, 1, 1)) / 2
    offsets = np.indices(picture.shape[:2]) - middle
    places = middle + offsets * (0.93 + rng.uniform(0.02, 0.06) * ((offsets / middle) ** 2).sum(0))
    return np.dstack([ndimage.map_coordinates(c.T, places, order=1) for c in picture.T])


def with_damage(damage):
    def make(name, rng):
        scene = rng.choice([computed, handmade])(name, rng)
        return replace(scene, pixels=to_bytes(damage(scene.pixels / 255, rng)))

    return make


# Each kind, and how many times 17 pictures of it are in the fit.
FITTED = {generated: 50, aliased: 40, smooth: 14, computed: 14, nearly: 12, inexact: 18}
FITTED |= {resampled: 12, rasterised: 10, reweighted: 16, block_printed: 20, penned: 8}
FITTED |= {scanned: 14, lithograph: 22, handmade: 16, slanted: 6, stretched: 3, built: 9}
FITTED |= {facade: 4, coloured: 9, relief: 8, micrograph: 5, faint: 3, two_lattices: 2}
FITTED |= {no_pattern: 9, quasicrystal: 4, mottled: 5, adorned: 16, honeycomb: 5}
FITTED |= {mosaic: 10, shuffled: 4, frieze: 3, ruled: 14, overlaid: 24}
FITTED |= {halved: 8, handed: 22, hexagonal: 26, dotted: 20, aberrated: 12}
DAMAGES = (shaken, halftoned, posterised, speckled, scratched, shadowed, through_a_wide_lens)
UNSEEN = {damage.__name__: with_damage(damage) for damage in DAMAGES}
KINDS = {make.__name__: make for make in FITTED} | UNSEEN
KINDS["steep"] = lambda name, rng: slanted(name, rng, (35, 55))
KINDS["steep, undamaged"] = steep_and_clean


def scene(kind, seed):
    return KINDS[kind](GROUPS[seed % 17], np.random.default_rng([seed, *kind.encode()]))
