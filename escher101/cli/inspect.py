"""Show what a network sees in a picture: its answer, where it looks, and its feature maps."""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

from escher101.classifier import classify
from escher101.cli.networks import add_network
from escher101.groups import GROUPS
from escher101.inspection.gradcam import heat_period, peak_distances
from escher101.inspection.overview import Overview, inspect_view
from escher101.network.model import EscherNet
from escher101.network_view import view_for_network
from escher101.patterns.augmentation import VIEW
from escher101.pictures import picture_of
from escher101.plots.inspection import overview_figure
from escher_ising.backend import Array, array_module, to_host
from escher_ising.commands import ANSWERED, add_device, answer, tell
from escher_ising.errors import InputError
from escher_ising.figures import check_figure_path, save_figure
from escher_ising.pixels import as_grey

TRAINED_SHARE = 0.65  # of a picture's width: about what `train` shows in one view of it


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("picture", type=Path, metavar="PICTURE")
    add_network(parser, "default: %(default)s", default="eschernet101")
    parser.add_argument(
        "--explain", metavar="CLASS", help="draw Grad-CAM for this class (default: the answer)"
    )
    parser.add_argument("--layer", help="draw Grad-CAM at this layer (default: the last with maps)")
    parser.add_argument(
        "--out", type=Path, default=Path("escher101-inspect.png"), help="default: %(default)s"
    )
    add_device(parser)


def run(args: argparse.Namespace) -> int:
    check_figure_path(args.out, inputs=[args.picture, args.network])
    picture = picture_of(args.picture, device=args.device).pixels
    net = EscherNet.stored(args.network, args.device)
    explain = args.explain
    if net.classes == GROUPS:
        explain = explain and explain.lower()
        try:
            view, by_geometry = view_for_network(picture)
        except InputError as error:
            raise InputError(f"{args.picture}: {error}") from error
    else:
        view, by_geometry = _middle_of(picture), classify(picture)
    overview, lattice = inspect_view(net, view, explain, args.layer), classify(view).lattice
    answer(f"{args.picture}\n{_describe(overview, by_geometry.headline, lattice)}")
    title = f"{args.picture.name}, as {Path(args.network).name} sees it"
    save_figure(overview_figure(overview, lattice, title), args.out)
    tell(f"wrote {args.out}")
    return ANSWERED


def _middle_of(picture: Array) -> Array:
    """For a network that was trained on the user's own classes, whose pictures need not repeat."""
    grey = Image.fromarray(to_host(as_grey(picture)))
    x, y, half = grey.width / 2, grey.height / 2, TRAINED_SHARE * min(grey.size) / 2
    view = grey.resize((VIEW, VIEW), box=(x - half, y - half, x + half, y + half))
    return array_module(picture).asarray(np.asarray(view).clip(0, 1))


def _describe(overview: Overview, headline: str, lattice: Array | None) -> str:
    likeliest = ", ".join(f"{name} {p:.2f}" for name, p in list(overview.ranking.items())[:3])
    peaks = f"{len(overview.peaks)} for {overview.explained} at {overview.heat.layer}"
    if len(distances := peak_distances(overview.peaks)):
        peaks += f", a median of {np.median(distances):.1f} px from the nearest"
    lines = {"network": likeliest, "by geometry": headline, "Grad-CAM peaks": peaks}
    if period := heat_period(overview.heat.maps[0], overview.heat.field):
        lines["Grad-CAM repeats"] = f"at {period:.1f} px"
    if lattice is not None:
        a, b = np.linalg.norm(lattice, axis=1)
        lines["cell in the view"] = f"{a:.1f} px by {b:.1f} px"
    return "\n".join(f"  {label + ':':19}{text}" for label, text in lines.items())
