"""Restore a black and white picture with flipped or missing pixels. Mid-grey ones are missing."""

import argparse
from pathlib import Path

import numpy as np

from escher_ising.backend import Array, device_module, to_host
from escher_ising.commands import ANSWERED, add_device, add_seed, answer
from escher_ising.errors import notice, require
from escher_ising.files import check_output
from escher_ising.images import read_pixels, write_png
from escher_ising.pixels import as_grey, missing_pixels
from escher_ising.progress import progress_bar
from isingprior import load_model
from isingprior.restoration import STRAY_PIXELS, UNDECIDED, restoration_of

KIND = "restoration"
MOST_GREYS = 0.1  # the share of pixels that may be neither black, white nor mid-grey, as in a JPEG


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("picture", metavar="PICTURE")
    add("model", metavar="MODEL.npz", help="a model of patches")
    add("--out", required=True, metavar="RESTORED.png")
    add("--flip", type=float, help="the share of flipped pixels (default: it is estimated)")
    add("--missing", metavar="MASK", help="a picture that is white where pixels are missing")
    add_seed(parser)
    add_device(parser)


def run(args: argparse.Namespace) -> int:
    require(Path(args.out).suffix.lower() == ".png", f"{args.out}: the name must end in .png")
    check_output(args.out, filter(None, (args.picture, args.model, args.missing)), KIND)
    noisy, model = read_binary(args.picture), load_model(args.model, args.device)
    require(model.side, f"{args.model}: its {model.size} spins are no square patch")
    if args.missing:
        mask = read_binary(args.missing)
        require(mask.shape == noisy.shape, f"{args.missing}: its size is not the picture's")
        noisy[mask > 0] = 0
    require(noisy.any(), f"{args.picture}: every pixel is missing")
    with progress_bar("tiles") as progress:
        spins = device_module(args.device).asarray(noisy)
        result = restoration_of(spins, model, args.flip, spins == 0, args.seed, progress)
    restored, flip, safe = to_host(result.picture), result.flip, result.safe_flip
    write_png(args.out, restored > 0, kind=KIND)
    flipped, missing = np.count_nonzero(restored == -noisy), np.count_nonzero(noisy == 0)
    if safe is None:
        guess = f" (about {flip:.2g}, or less)" if flip else ""
        notice(f"{args.picture}: {UNDECIDED}: give --flip if you know the share{guess}")
    elif args.flip is None:
        answer(f"the share of flipped pixels is estimated at {flip:.1%}")
        if flip - safe >= 0.001:
            answer(f"to be safe it is taken as {safe:.1%}; --flip {flip:.2g} changes more pixels")
        if flipped and flip < STRAY_PIXELS:
            notice("a clean dither can show as much: the pixels flipped may be the picture's own")
    answer(f"wrote {args.out}: {flipped:,} pixels flipped, {missing:,} filled in")
    return ANSWERED


def read_binary(path: str) -> Array:
    """+1 for white, −1 for black, and 0 for mid-grey and for what the file declares missing."""
    pixels = read_pixels(path)
    grey, missing = as_grey(pixels), missing_pixels(pixels)
    require(not 0 < grey.max() < 0.75, f"{path}: it has no white: save white as the largest value")
    grey = grey if missing is None else np.where(missing, 0.5, grey)
    levels = np.rint(2 * grey - 1)
    is_binary = (abs(2 * grey - 1 - levels) > 0.25).mean() <= MOST_GREYS
    require(is_binary, f"{path}: it is not black and white: use `isingprior dither` first")
    return levels.astype(np.int8)
