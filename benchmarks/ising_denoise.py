"""The share of wrong pixels after `denoise`, at 10% flips, on pictures that the model has not seen.

python benchmarks/ising_denoise.py [FOLDER...]  learns from every second picture, tests on the rest

Drawings come first, each with a model of another of its kind. Their figure goes to docs/images/.
Last comes what `denoise` gains or loses at other shares of flips, which it has to find, by dither.
"""

from itertools import product
from pathlib import Path

import numpy as np
from ising_data import photo_folders
from ising_drawings import DRAWINGS
from scipy.ndimage import median_filter

import isingprior
from escher_ising.figures import new_figure, save_figure
from escher_ising.images import find_pictures
from isingprior.plots.panels import draw_picture
from isingprior.restoration import estimate_flip

FLIP, SHARES = 0.1, (0, 0.005, 0.02, 0.1, 0.2)
TITLES = ("input", "median", "w = h = 0", "denoise", "estimated")
FIGURE = Path(__file__).parent.parent / "docs" / "images" / "ising-drawings.png"


def flipped(clean, share):
    return np.where(np.random.default_rng(0).random(clean.shape) < share, -clean, clean)


def restorations(clean, model):
    noisy = flipped(clean, FLIP)
    uncoupled = isingprior.IsingModel(0 * model.w, 0 * model.h)
    flip = estimate_flip(noisy, model)
    results = [noisy, median_filter(noisy, 3), isingprior.denoise(noisy, uncoupled, FLIP)]
    results += [isingprior.denoise(noisy, model, share) for share in (FLIP, None)]
    return results, [*((result != clean).mean() for result in results), flip]


def show(name, shares):
    print(f"{name:24}" + "".join(f"{share:11.2%}" for share in shares), flush=True)


def drawings():
    rng, figure = np.random.default_rng(0), new_figure(8, 6.4)
    for row, (name, draw) in zip(figure.subplots(3, 4), DRAWINGS.items(), strict=True):
        model = isingprior.learn(isingprior.cut_patches(draw(rng, 2048), 16), "nmf")
        clean = draw(rng, 512)
        results, shares = restorations(clean, model)
        show(name, shares)
        panels = {"clean": clean, f"flipped: {shares[0]:.0%}": results[0]}
        panels |= {f"{TITLES[k]}: {shares[k]:.1%}": results[k] for k in (2, 3)}
        for axes, (title, picture) in zip(row, panels.items(), strict=True):
            draw_picture(axes, picture[200:296, 200:296], title)
    save_figure(figure, FIGURE)


def photographs(folder):
    files = find_pictures(folder)
    model = isingprior.learn_from_pictures(files[1::2], 16, "nmf")
    rows = {f.name: restorations(isingprior.dither(f), model)[1] for f in files[::2]}
    for name, shares in rows.items():
        show(name, shares)
    show(f"mean of {folder.name}", np.mean(list(rows.values()), axis=0))


def changes(folder, method, full_range):
    """For the middle of each picture, at each of SHARES: the wrong pixels after, less before."""
    files = find_pictures(folder)
    dithers = [isingprior.dither(file, method, full_range=full_range) for file in files]
    patches = np.concatenate([isingprior.cut_patches(each, 16) for each in dithers[1::2]])
    model = isingprior.learn(patches, "nmf")
    for whole in dithers[::2]:
        top, left = (max(length - 512, 0) // 4 * 2 for length in whole.shape)
        clean = whole[top : top + 512, left : left + 512]
        damaged = (flipped(clean, share) for share in SHARES)
        yield [
            (isingprior.denoise(y, model) != clean).mean() - (y != clean).mean() for y in damaged
        ]


if __name__ == "__main__":
    print(f"{'':24}" + "".join(f"{title:>11}" for title in (*TITLES, "its flip")))
    drawings()
    found = {kind: [] for kind in product(("riemersma", "floyd"), (False, True))}
    for folder in photo_folders():
        photographs(folder)
        for kind, rows in found.items():
            rows += changes(folder, *kind)
    show("\nflipped".ljust(25), SHARES)
    for (method, full_range), rows in found.items():
        print(f"{method}{', full range' * full_range}: {len(rows)} pictures")
        show("  mean change", np.mean(rows, axis=0))
        show("  worst change", np.max(rows, axis=0))
