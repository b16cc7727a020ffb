"""Unit cells with a known group, from which `scenes.py` makes the pictures of the fit.

A cell is (3, N, N) colours along the lattice. Each maker takes a group, its lattice of area 1 and a
random generator.
"""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from escher101.groups import TABLE
from escher101.lattices import frequencies, gaussian
from escher101.patterns.orbits import read_through

N = 120
NODES = np.moveaxis(np.indices((N, N)), 0, -1) / N
AROUND = np.indices((3, 3)).reshape(2, -1).T - 1


def copies(cell, group):
    return np.array([read_through(cell, operation) for operation in group.operations])


def filtered(cell, lattice, gain):
    """`gain` is a function of the cycles across a cell."""
    return np.fft.irfft2(np.fft.rfft2(cell) * gain(frequencies(lattice, N))).astype(np.float32)


def smooth_noise(lattice, rng, width, count=1):
    noise = filtered(
        rng.normal(size=(count, N, N)), lattice, lambda f: gaussian(width, f) * (f > 0)
    )
    return noise / noise.std()


def distances(point, lattice):
    """From each node to the nearest copy of the point: (N, N)."""
    gaps = (NODES - point + 0.5) % 1 - 0.5
    sides = (gaps @ [[1], [0]] * lattice[0] + gaps @ [[0], [1]] * lattice[1]) @ [1, 1j]
    return np.abs(sides[..., None] + AROUND @ lattice @ [1, 1j]).min(axis=-1)


def tinted(layers, rng):
    """Grey, one ink, or free colours."""
    mixes = [np.ones((3, 1)), rng.uniform(0.2, 1, (3, 1)), rng.normal(size=(3, len(layers)))]
    mix = mixes[rng.integers(3)]
    mixed = np.tensordot(mix, layers[: mix.shape[1]], 1)
    return 0.5 + rng.uniform(0.1, 0.22) * (mixed - mixed.mean()) / mixed.std()


def texture(group, lattice, rng):
    """Noise of any grain and spectrum, at times cut into blots."""
    grain = np.exp(rng.uniform(np.log(0.008), np.log(0.05))) / len(group.operations) ** 0.15
    slope = rng.choice([0, 0, 0.5, 1])
    noise = copies(rng.normal(size=(3, N, N)), group).sum(axis=0)
    layers = filtered(noise, lattice, lambda f: gaussian(grain, f) * (f > 0) / (f + 1) ** slope)
    return tinted(np.tanh(rng.choice([0.3, 1, 5]) * layers / layers.std()), rng)


def stamp(group, lattice, rng, size, kind, place=None):
    """One triangle, disc or bent stroke, and its copies: (1, N, N) from 0 to 1."""
    place = rng.random(2) if place is None else place
    if kind == "disc":
        ink = 1.0 * (distances(place, lattice) < size / 2)
        return copies(ink[None], group).max(axis=0)
    angles = rng.uniform(0, 7) + np.array([0, rng.uniform(1.2, 1.7), rng.uniform(3.3, 3.9)])
    corners = size * np.column_stack([np.cos(angles), np.sin(angles)]) * [[1.2], [0.4], [0.55]]
    if kind == "stroke":  # a polygon, since a pen's width would not follow the lattice
        sides = np.diff(corners, axis=0)[[0, 0, 1, 1]] @ [[0, 1], [-1, 0]]
        normals = rng.uniform(0.008, 0.02) * sides / np.linalg.norm(sides, axis=1, keepdims=True)
        ends = corners[[0, 1, 1, 2]]
        corners = np.concatenate([ends + normals, (ends - normals)[::-1]])
    canvas = Image.new("F", (N, N))
    for points in N * (place + AROUND[:, None] + corners @ np.linalg.inv(lattice)):
        ImageDraw.Draw(canvas).polygon([(x, y) for y, x in points], 1)
    return copies(np.asarray(canvas)[None], group).max(axis=0)


def drawing(group, lattice, rng):
    """Patches and strokes, in two inks or many."""
    inks = rng.random((6, 3, 1, 1)) ** 0.8
    inks[1] = (inks[0] + rng.uniform(0.35, 0.65, (3, 1, 1))) % 1
    cell, is_colourful = np.broadcast_to(inks[0], (3, N, N)), rng.random() < 0.6
    for index in range(rng.integers(3, 7)):
        size = rng.uniform(0.2, 0.5) / len(group.operations) ** 0.3
        kind = rng.choice(["triangle", "stroke", "disc"][: 2 + (index > 1)])
        ink = inks[1 + index % 5 * is_colourful]
        cell = cell + stamp(group, lattice, rng, size, kind) * (ink - cell)
    return cell


def fretwork(group, lattice, rng):
    """Bars on a fine grid, as in a key pattern or a weave: many shifts and mirrors nearly fit."""
    step = int(rng.choice([10, 12, 15]))
    ways = [(0, 1), (1, 0), (1, 1)][: 2 + (group.lattice == "hexagonal")]
    ink = np.zeros((N, N))
    for _ in range(max(round(rng.uniform(0.25, 0.4) * (N / step) ** 2 / len(group.operations)), 3)):
        along = np.arange(step * rng.integers(1, 5) + 1)[:, None] * ways[rng.integers(len(ways))]
        ink[tuple(((step * rng.integers(N, size=2) + along) % N).T)] = 1
    width = rng.uniform(0.08, 0.16) * step / N
    blurred = filtered(copies(ink[None], group).max(axis=0), lattice, lambda f: gaussian(width, f))
    return tinted(np.tanh(6 * blurred / blurred.max()), rng)


def free_point(group, lattice, rng):
    """Of some random points, the farthest from any mirror or centre."""
    points = rng.random((20, 2))
    gaps = (
        np.array([points @ np.transpose(op.matrix) + op.shift for op in group.operations]) - points
    )
    apart = np.linalg.norm((gaps - gaps.round())[1:] @ lattice, axis=2)
    return points[apart.min(axis=0, initial=9).argmax()]


def sparse(group, lattice, rng):
    """One small figure on a plain ground."""
    size, kind = rng.uniform(0.09, 0.4 / len(group.operations) ** 0.4), rng.choice(["stroke", "t"])
    ink = stamp(group, lattice, rng, size, kind, free_point(group, lattice, rng))
    return 0.92 - ink * rng.uniform(0.4, 0.9, (3, 1, 1))


def supergroup(group, rng):
    """A group with up to three times the operations on the same cell, or else this one."""
    own = set(group.operations)
    larger = [g for g in TABLE if own < set(g.operations) and len(g.operations) <= 3 * len(own)]
    return larger[rng.integers(len(larger))] if larger else group


def marked(cell, group, larger, lattice, rng):
    """A cell of more symmetry, brought down to the group by a small mark or a faint texture."""
    # A 3-fold turn that is off all over has been resampled: see `scenes.resampled`.
    loses_turn = larger.lattice == "hexagonal" and group.lattice != "hexagonal"
    if rng.random() < 0.25 and not loses_turn:
        return cell + rng.uniform(0.35, 0.7) * (texture(group, lattice, rng) - 0.5)
    place, kind = free_point(larger, lattice, rng), rng.choice(["triangle", "disc"])
    ink = stamp(group, lattice, rng, rng.uniform(0.06, 0.13), kind, place)
    beneath = (cell * ink).sum(axis=(1, 2), keepdims=True) / ink.sum()
    return cell + ink * (np.where(beneath > 0.5, 0.1, 0.9) - cell)


def subdivided(group, lattice, rng):
    """A pattern on a finer lattice, of which only some cells are marked."""
    cell = rng.choice([texture, drawing])(group, lattice, rng)
    is_symmorphic = not any(any(operation.shift) for operation in group.operations)
    parts = 2 if is_symmorphic else 3
    if group.lattice == "hexagonal" or rng.random() < 0.5:
        cell = np.tile(cell.reshape(3, N // parts, parts, -1, parts)[:, :, 0, :, 0], (parts, parts))
    else:
        cell = (cell + np.roll(cell, (N // 2, N // 2), (1, 2))) / 2
    return marked(cell, group, group, lattice, rng)


def regions(group, lattice, rng, seeds=2):
    """Interlocking figures. For each node: which figure, from which cell, and the outlines."""
    bumps = rng.uniform(0.1, 0.25) / (seeds * len(group.operations)) ** 0.5
    fields = smooth_noise(
        lattice, rng, rng.uniform(0.04, 0.09) / len(group.operations) ** 0.3, seeds
    )
    points = [free_point(group, lattice, rng), *rng.random((seeds - 1, 2))]
    far = np.array([distances(point, lattice) for point in points]) + bumps * fields
    far = copies(far, group).reshape(-1, N, N)
    figure = far.argmin(axis=0)
    owners = [np.linalg.solve(op.matrix, p - op.shift) for op in group.operations for p in points]
    from_cell = (NODES - np.array(owners)[figure]).round().astype(int)
    edge = np.zeros((N, N), bool)
    for axis, step in np.ndindex(2, 2):
        offset = np.roll(from_cell, 1 - 2 * step, axis)
        offset[(slice(None),) * axis + (-step, ..., axis)] += 1 - 2 * step
        edge |= (figure != np.roll(figure, 1 - 2 * step, axis)) | (offset != from_cell).any(axis=-1)
    return figure, from_cell, copies(edge[None], group).max(axis=0)[0]


def inks(group, lattice, rng):
    """The plates of an ornament, each (1, N, N): fields, rosettes, leaves, and lines on top."""
    figure, _, edge = regions(group, lattice, rng, seeds := int(rng.integers(1, 4)))
    size = 0.4 / len(group.operations) ** 0.35
    plates = [(figure % seeds == 1)[None]]
    for centre in rng.integers(2, size=(rng.integers(3), 2)) / 2:
        gaps = (NODES - centre + 0.5) % 1 - 0.5
        radii = distances(centre, lattice) / rng.uniform(0.1, 0.3) / min(np.hypot(*lattice.T))
        petals = np.cos(12 * np.angle(gaps @ lattice @ [1, 1j]) + rng.choice([0, 9]) * radii)
        is_inked = (np.cos(rng.uniform(4, 12) * radii) + rng.choice([0, 1]) * petals > 0) & (
            radii < 1
        )
        plates.append(copies(is_inked[None], group).max(axis=0))
    for kind in rng.choice(["triangle", "stroke"], rng.integers(1, 4)):
        plates.append(stamp(group, lattice, rng, size * rng.uniform(0.5, 1.2), kind))
    lines = edge[None] if rng.random() < 0.6 else stamp(group, lattice, rng, 1.5 * size, "stroke")
    return np.array([*plates, lines], np.float32)


def flourish(group, larger, lattice, rng):
    """A plate that lacks the larger group: spirals, leaves, or the lines of a pinwheel."""
    kind = rng.choice([0, 0, 1, 2])
    order = sum(not any(operation.shift) for operation in group.operations)
    has_mirrors = [any(op.is_reflection for op in each.operations) for each in (group, larger)]
    if kind == 0 and has_mirrors == [False, True] and order > 1:
        radii = distances(np.zeros(2), lattice) / rng.uniform(0.2, 0.45) / min(np.hypot(*lattice.T))
        angles = np.angle(((NODES + 0.5) % 1 - 0.5) @ lattice @ [1, 1j])
        arms = (np.cos(order * angles + rng.uniform(8, 20) * radii) > 0) & (radii < 1)
        return copies(arms[None], group).max(axis=0)
    if kind == 1:
        return regions(group, lattice, rng, 1 + (order < 3))[2][None]
    size, place = rng.uniform(0.12, 0.22), free_point(larger, lattice, rng)
    return stamp(group, lattice, rng, size, rng.choice(["triangle", "stroke"]), place)


def subgroup(group, rng):
    """What one or two of the group's operations generate, in the group's own cell."""
    chosen = rng.integers(len(group.operations), size=rng.integers(1, 3))
    return replace(group, generators=tuple(group.operations[index] for index in chosen))


def leaded(group, larger, lattice, rng):
    """Pale panes between dark lines. The lines alone have the larger group."""
    figure, _, edge = regions(larger, lattice, rng, seeds=3)
    fills = np.array([rng.permutation(np.linspace(0.55, 1, figure.max() + 1)) for _ in range(3)])
    fills = copies(fills[:, figure], group).max(axis=0)
    return np.where(ndimage.maximum_filter(edge, 2, mode="wrap"), 0.1, fills)


SITES = {  # of atoms at special positions, each list with its own brightness
    "p4m": [[[(0, 0)]], [[(0, 0)], [(0.5, 0.5)]], [[(0, 0)], [(0.5, 0.5)], [(0.5, 0), (0, 0.5)]]],
    "pmm": [[[(0, 0)]], [[(0, 0)], [(0.5, 0.5)]], [[(0, 0)], [(0.5, 0)]]],
    "cmm": [[[(0, 0)]], [[(0, 0)], [(0.5, 0.5)]]],
    "p6m": [[[(0, 0)]], [[(1 / 3, 2 / 3), (2 / 3, 1 / 3)]], [[(0.5, 0), (0, 0.5), (0.5, 0.5)]]],
    "p3m1": [[[(1 / 3, 2 / 3)], [(2 / 3, 1 / 3)]]],
}


def atoms(group, lattice, rng, faintest=0.55):
    """Round spots. At special positions, the second kind may be nearly as bright as the first."""
    width = rng.uniform(0.06, 0.13) * min(np.linalg.norm(lattice, axis=1).min(), 1)
    if group.name in SITES:
        kinds = SITES[group.name][rng.integers(len(SITES[group.name]))]
        heights = [1, rng.uniform(faintest, 0.92), 0.3]
        spots = [[np.exp(-((distances(p, lattice) / width) ** 2) / 2) for p in k] for k in kinds]
        cell = sum(height * sum(kind) for height, kind in zip(heights, spots, strict=False))[None]
    else:
        width /= len(group.operations) ** 0.3
        far = np.array([distances(free_point(group, lattice, rng), lattice) for _ in range(3)])
        spots = np.tensordot([1, 0.7, 0.45], np.exp(-((far / width) ** 2) / 2), 1)
        cell = copies(spots[None], group).sum(axis=0)
    return np.repeat(0.15 + 0.6 * cell / cell.max(), 3, axis=0)


def masonry(group, lattice, rng):
    """Bricks, square tiles, a honeycomb or windows: the cell, and the panes between its joints."""
    u, v = NODES[..., 0] - 0.5, NODES[..., 1] - 0.5
    joint = rng.uniform(0.03, 0.1)
    if group.name == "p6m":
        far = np.sort(np.linalg.norm((NODES[:, :, None] - 0.5 + AROUND) @ lattice, axis=-1), -1)
        panes = far[..., 1] ** 2 - far[..., 0] ** 2 > 2 * joint
    elif group.name == "cmm":  # a + b is the length of a brick, and a − b two courses
        long, high = np.linalg.norm([[1, 1], [1, -1]] @ lattice, axis=1)
        x, y = (u + v) / 2, (u - v) / 2
        x, y, long, high = (x, y, long, high) if long > high else (y, x, high, long)
        course = np.round(2 * y)
        to_joint = (0.5 - abs((x + course / 2 + 0.5) % 1 - 0.5)) * long
        panes = np.minimum(to_joint, (0.5 - abs(2 * y - course)) * high / 2) > joint * high / 2
    else:
        wide, high = rng.uniform(0.22, 0.46, 2) if group.name != "p4m" else [0.5 - joint] * 2
        panes = (abs(u) < wide) & (abs(v) < high)
    wall, fill = rng.permutation([rng.uniform(0.1, 0.4), rng.uniform(0.55, 0.85)])
    cell = np.where(panes, *(tone + rng.normal(0, 0.06, (3, 1, 1)) for tone in (fill, wall)))
    if group.name == "pm":  # a sill and a sash
        cell = np.where((abs(u) < wide + 0.04) & (abs(v - high) < 0.06), 0.95 * (wall < 0.5), cell)
        cell = np.where(panes & (abs(v + high * rng.uniform(0.2, 0.6)) < 0.03), wall, cell)
    return cell, panes
