"""Redraw the pictures of isingprior's manual, from matplotlib's sample photograph.

python benchmarks/ising_figures.py
"""

from pathlib import Path

import numpy as np
from ising_data import PHOTOGRAPH
from PIL import Image

import isingprior
from escher_ising.figures import save_figure
from escher_ising.images import read_pixels
from isingprior.cli import main
from isingprior.plots.panels import draw_picture, sheet

IMAGES = Path(__file__).parent.parent / "docs" / "images"
FACE = np.s_[130:310, 170:350]


def draw(name, pictures, rows):
    figure, grid = sheet(rows, len(pictures) // rows)
    for axes, (title, binary) in zip(grid.ravel(), pictures.items(), strict=True):
        draw_picture(axes, binary[FACE], title)
    save_figure(figure, IMAGES / name)
    Image.open(IMAGES / name).convert("L").quantize(16).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    assert main(["demo", "--out", str(IMAGES / "isingprior-demo.png"), "--overwrite"]) == 0
    pixels = read_pixels(PHOTOGRAPH)
    dithers = {
        method: isingprior.dither(pixels, method) for method in ("riemersma", "floyd", "none")
    }
    for method in ("riemersma", "floyd", "jarvis"):
        dithers[f"{method}, full range"] = isingprior.dither(pixels, method, full_range=True)
    draw("ising-dithers.png", dithers, rows=2)

    clean = dithers["riemersma"]
    model = isingprior.learn(isingprior.cut_patches(clean[320:], 8), "plm")  # below the face
    noisy = np.where(np.random.default_rng(0).random(clean.shape) < 0.1, -clean, clean)
    stages = {"clean": clean, "10% flipped": noisy, "restored": isingprior.denoise(noisy, model)}
    draw("ising-denoise.png", stages, rows=1)
