"""Reference cases: the groups, the generator, augmentation and stimuli."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from escher101.elements import centres, lines
from escher101.groups import GROUPS, REFLECTION_A, ROTATION_3, ROTATION_4, TABLE, group_named
from escher101.hierarchy import subgroups
from escher101.lattices import distortion, frequencies, gaussian, lattice_for
from escher101.patterns.augmentation import augment, transformed_views
from escher101.patterns.collection import Patterns
from escher101.patterns.generator import equalised
from escher101.stimuli.batches import Stimulus, draw_batch
from escher101.stimuli.motif import motif_cell, region_positions
from escher101.stimuli.presentation import present
from escher101.stimuli.purity import has_extra_symmetry, is_repeated
from escher101.stimuli.sets import generate
from escher101.stimuli.texture import Texture, texture_for
from escher101.stimuli.tiling import seamless
from escher101.stimuli.tones import standardised, within_range
from escher_ising.backend import Array, array_module, device_of, to_host
from escher_ising.reference import Case

TESTS = "tests/test_escher101/"
ONE_LEVEL = 2.5 / 255, "8-bit cells: rounding can move a value into the next bin, a level or two"


def _group_tables() -> dict[str, Any]:
    """Each row starts with the group's index."""
    operations, points, flips = [], [], []
    for index, group in enumerate(TABLE):
        operations += sorted((index, *np.ravel(op.matrix), *op.shift) for op in group.operations)
        points += [(index, centre.order, *centre.point) for centre in centres(group.operations)]
        flips += [(index, x.kind == "mirror", *x.axis, x.offset) for x in lines(group.operations)]
    indices = [[below.get(other, 0) for other in GROUPS] for below in map(subgroups, GROUPS)]
    return {"operations": operations, "centres": points, "lines": flips, "indices": indices}


def _lattices() -> dict[str, Any]:
    oblique = lattice_for(group_named("p2"), aspect=1.4, angle=105)
    others = [lattice_for(group_named("cm"), angle=70), lattice_for(group_named("p6"))]
    default, banded = texture_for(), texture_for(band=(2, 4))
    blur = gaussian(default.blur, frequencies(oblique, default.nodes(oblique)))
    return {
        "lattices": [oblique, *others],
        "distortions": distortion(oblique, np.array([ROTATION_4, ROTATION_3, REFLECTION_A])),
        "blur": blur.astype(np.float32),
        "band": banded.in_band(lattice_for(group_named("p4"))).astype(np.float32),
    }


def _tones(cells: Array) -> dict[str, Array]:
    return {step.__name__: step(cells) for step in (equalised, standardised, within_range)}


def _impure(rng: np.random.Generator) -> dict[str, Array]:
    """Noise; with a mirror; with a turn; with half a translation; and the first again."""
    noise = rng.random((24, 24), np.float32)
    copies = [noise, noise[::-1], noise[::-1, ::-1], np.roll(noise, 12, axis=1), noise]
    return {"cells": (noise + copies) / 2, "fresh": rng.random((4, 24, 24), np.float32)}


def _purity(cells: Array, fresh: Array) -> dict[str, Array]:
    group, texture = group_named("p1"), Texture(16, "own", blur=0, band=(1, 3.5), equalise=False)
    return {
        "extra": has_extra_symmetry(cells, group, lattice_for(group)),
        "repeated": is_repeated(cells),
        "redrawn": _cells("p1", texture, [cells, fresh]),
    }


def _cells(name: str, texture: Texture, draws: list[Array], scramble: bool = False) -> Array:
    """The generator's cells, with stored numbers for each draw of noise."""
    group, stream = group_named(name), iter(draws)
    stored: Any = SimpleNamespace(random=lambda *_, **__: next(stream))
    lattice = lattice_for(group, texture.cell_size)
    xp = array_module(draws[0])
    return draw_batch(Stimulus(group, lattice, texture, scramble, None, xp), len(draws[0]), stored)


def _generator(noise: Array, phases: Array) -> dict[str, Array]:
    paper = Texture(16, "mean", blur=0.5, band=None, equalise=True)
    band = Texture(16, "median", blur=0, band=(1, 3.5), equalise=False)
    cells = {name: _cells(name, paper, [noise]) for name in GROUPS}
    return cells | {
        "scrambled": _cells("p4g", paper, [noise, phases], scramble=True),
        "band": _cells("p3", band, [noise]),
    }


def _region(name: str) -> Array:
    return region_positions(group := group_named(name), lattice_for(group, 16), 24)


def _motif(picture: Array, positions: Array) -> dict[str, Array]:
    """Every group but p1 has several regions that are equally compact, of which any will do."""
    return {
        "p1": generate("p1", cell_size=16, motif=picture, device=device_of(picture)).cells,
        "cut": motif_cell(picture, to_host(positions), 1.3, np.array([0.2, 0.9])),
        "radii": np.sqrt([_region(name).var(axis=(0, 1)).sum() for name in ("pg", "p4m", "p6")]),
    }


def _augmentation_inputs(rng: np.random.Generator) -> dict[str, Array]:
    patterns = generate(["pg", "cm", "p31m"], cell_size=16)
    return {
        "cells": patterns.cells,
        "lattices": patterns.lattices,
        "shifts": rng.uniform(-64, 64, (3, 2)),
        "turns": rng.uniform(0, 360, 3),
        "cycles": rng.uniform(4, 8, 3),
        "mirrored": np.array([True, False, True]),
    }


def _augmentation(cells: Array, lattices: Array, **values: Array) -> dict[str, Array]:
    patterns = Patterns(cells, to_host(lattices), np.zeros(3), np.zeros(3))
    on_host = {name: to_host(value) for name, value in values.items()}
    return {
        "views": transformed_views(patterns, **on_host, size=32),
        "fixed": augment(patterns, shift=None, turn=30, cycles=5, reflect=1.0, size=16),
        "images": patterns.images(24),
        "seamless": seamless(patterns[2], 30),
    }


def _stimuli(images: Array) -> dict[str, Array]:
    shown = present(images, mean=0.4, contrast=0.3, mask=True)
    faded = present(images, fade=3, gamma=2.2)
    means = {"darker": present(images, 0.3), "lighter": present(images, 0.7)}
    return {"shown": shown, "faded": faded, **means}


CASES = [
    Case(
        "escher101.groups",
        "every group's operations, centres, mirrors, glides and subgroups",
        "EscherNet 101, Figure 1B and 1C",
        TESTS + "test_groups.py::test_subgroups_are_those_of_coxeter_and_moser",
        1e-12,
        "whole numbers and twelfths",
        lambda rng: {},
        _group_tables,
        recipe="`groups.py::Group`, `elements.py::centres`, `elements.py::lines`, "
        "`hierarchy.py::subgroups`. Each row starts with the group. `operations`: M by rows and t, "
        "sorted. `centres`: order and point. `lines`: 1 for a mirror, axis and offset. `indices`: "
        "the least index of the column's group in the row's, or 0.",
    ),
    Case(
        "escher101.lattices",
        "the generator's cells, how far motions stretch them, and its blur and band",
        "EscherNet 101, §4.7",
        TESTS + "patterns/test_generator.py::test_the_cell_has_the_shape_asked_for",
        1e-6,
        "the gains are float32",
        lambda rng: {},
        _lattices,
        recipe="`lattices.py::lattice_for`, `lattices.py::distortion`, `texture.py::Texture`. Cell "
        "size 32. `lattices`: p2 with aspect 1.4 and angle 105, cm with angle 70, and p6. "
        "`distortions` of the first by `ROTATION_4`, `ROTATION_3` and `REFLECTION_A`. `blur`: the "
        "gains of σ = 0.5 on the first. `band`: those of 2 to 4 cycles on p4's, with no blur.",
    ),
    Case(
        "escher101.tones",
        "histogram equalisation, and the two ways of setting a contrast without it",
        "EscherNet 101, §3",
        TESTS + "patterns/test_generator.py::test_equalisation_gives_mid_ranks",
        1e-6,
        "float32 ranks; no value is on the border of two bins",
        lambda rng: {"cells": rng.normal([0.3, 0.6], [0.2, 0.4], (12, 12, 2)).T},
        _tones,
        recipe="`generator.py::equalised`, `tones.py::standardised`, `tones.py::within_range`. "
        "`equalised`, `standardised`, `within_range` of the `cells`.",
    ),
    Case(
        "escher101.purity",
        "cells that have more symmetry than their group, or repeat another, and their redrawing",
        "ours",
        TESTS + "patterns/test_generator.py::test_extra_symmetry_is_seen",
        *ONE_LEVEL,
        _impure,
        _purity,
        recipe="`purity.py::has_extra_symmetry`, `purity.py::is_repeated`. As p1 on a square "
        "lattice: `extra`, `repeated`. `redrawn`: the generator with `cells` and then `fresh` as "
        "its draws, cell size 16, own spectrum, 1 to 3.5 cycles, no blur, not equalised.",
    ),
    Case(
        "escher101.generator",
        "three cells of each group from stored noise; scrambled controls; a band",
        "EscherNet 101, §3 and §4.7",
        TESTS + "patterns/test_generator.py::test_a_pattern_has_its_group_and_no_larger_one",
        *ONE_LEVEL,
        lambda rng: {name: rng.random((3, 24, 24), np.float32) for name in ("noise", "phases")},
        _generator,
        recipe="`generator.py::wallpaper_cells`, `stimuli/batches.py::draw_batch`. Cell size 16, "
        "with `noise` as the draw. `p*` and `cm*`, one for each group: mean spectrum, blur 0.5, "
        "equalised. `scrambled`: p4g likewise, with `phases` as the second draw. `band`: p3, "
        "median spectrum, 1 to 3.5 cycles, no blur, not equalised.",
    ),
    Case(
        "escher101.motif",
        "a picture laid into the fundamental region of two groups, and the size of three more",
        "ours",
        TESTS + "patterns/test_generator.py::test_a_motif_appears_whole_and_upright",
        *ONE_LEVEL,
        lambda rng: {"picture": rng.random((60, 76), np.float32), "positions": _region("p3")},
        _motif,
        recipe="`motif.py::region_positions`, `motif.py::motif_cell`. Cell size 16. `p1`: the "
        "first cell that `generate` makes of this motif. `cut`: at the `positions`, with zoom 1.3 "
        "and place (0.2, 0.9). The rms `radii` of the regions of pg, p4m and p6, on 24 nodes.",
    ),
    Case(
        "escher101.augmentation",
        "shifted, turned, scaled and mirrored views of three cells",
        "EscherNet 101, §3 and §4.6",
        TESTS + "patterns/test_augmentation.py::test_a_view_is_scipys_affine_transform",
        2e-5,
        "float32 coordinates, times the steepest slope in a cell",
        _augmentation_inputs,
        _augmentation,
        recipe="`augmentation.py::transformed_views`, `patterns/sampling.py::sample_views`. "
        "`views`: 32 × 32. `fixed`: 16 × 16, not shifted, turned by 30°, at 5 cycles, mirrored. "
        "`images`: 24 × 24, upright. `seamless`: the last pattern by `tiling.py::seamless`, near "
        "30 × 30.",
    ),
    Case(
        "escher101.stimuli",
        "a set mean and contrast inside the round mask",
        "EscherNet 101, §4.7",
        TESTS + "patterns/test_stimuli.py::test_mean_and_contrast_are_exact_where_shown",
        1e-6,
        "float32 rounding",
        lambda rng: {"images": rng.random((2, 16, 20), np.float32)},
        _stimuli,
        recipe="`presentation.py::present`. `shown`: mean 0.4, contrast 0.3, masked. `faded`: "
        "fade 3, gamma 2.2. `darker`, `lighter`: mean 0.3 and 0.7 alone.",
    ),
]
