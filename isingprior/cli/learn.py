"""Learn an Ising model from pictures, or from a table of spins."""

import argparse
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from escher_ising.commands import add_device, add_seed, answer, counting_number, whole_number
from escher_ising.errors import InputError, notice, require
from escher_ising.figures import check_figure_path, save_figure
from escher_ising.files import check_output
from escher_ising.images import find_pictures
from escher_ising.progress import progress_bar
from isingprior.cli import held_out
from isingprior.cli.options import Failures, add_patch_options
from isingprior.cli.score import score_lines
from isingprior.cli.table_options import add_table_options, are_tables, load_tables
from isingprior.evidence import evidence
from isingprior.experiments.summaries import summary
from isingprior.files.models import KIND, save_model
from isingprior.files.photos import learn_from_pictures
from isingprior.learned import LearnedModel
from isingprior.learners import DataWarning, learn
from isingprior.learners.degeneracy import listing
from isingprior.learners.methods import CHOICES
from isingprior.learners.monte_carlo import DEFAULT_SETTINGS, PAPER_SETTINGS
from isingprior.plots.models import overview_figure
from isingprior.plots.network import network_figure
from isingprior.spins import Table

DEFAULT_PATCH = 16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="pictures and folders, or tables of spins")
    add("--out", required=True, metavar="MODEL.npz", help="where to store the model")
    add("--plot", metavar="PATH", help="also draw the couplings: of a table, as a network")
    add(
        "--method",
        choices=CHOICES,
        default="auto",
        help="default: auto, which is exact where it fits, then mc, then plm;"
        " sparse keeps only the couplings that the data support",
    )
    add(
        "--held-out",
        type=held_out.share,
        metavar="SHARE",
        help="set so many of the rows or pictures aside, such as 0.2, and score the model on them",
    )
    add("--keep-examples", action="store_true", help="store up to 1 MB of the data with the model")
    add("--ridge", type=float, default=0, help="a penalty on large couplings, such as 0.01")
    add(
        "--resamples",
        type=whole_number,
        default=0,
        metavar="COUNT",
        help="find error bars from so many more fits; 50 is usual",
    )
    add(
        "--patch",
        type=counting_number,
        metavar="L",
        help=f"the side of a patch (default: {DEFAULT_PATCH}); says that a table holds patches",
    )
    add_patch_options(parser)
    add(
        "--rounds",
        type=counting_number,
        default=DEFAULT_SETTINGS.rounds,
        help="of mc, before it gives up (default: %(default)s)",
    )
    add(
        "--paper-settings",
        action="store_true",
        help="mc with 10,000 samples, reweighted down to a gradient of 1e-6",
    )
    add_table_options(parser)
    add_seed(parser)
    add_device(parser)


def run(args: argparse.Namespace) -> int:
    has_tables, failures = are_tables(args), Failures()
    pictures = [] if has_tables else find_pictures(args.inputs)
    require(Path(args.out).suffix.lower() == ".npz", f"{args.out}: the name must end in .npz")
    check_output(args.out, pictures or args.inputs, KIND)
    if args.plot:
        check_figure_path(args.plot, pictures or args.inputs)
    is_for_mc = args.paper_settings or args.rounds != DEFAULT_SETTINGS.rounds
    require(
        args.method in ("auto", "mc") or not is_for_mc,
        f"--rounds and --paper-settings do not apply to {args.method}: they are for mc",
    )
    settings = PAPER_SETTINGS if args.paper_settings else DEFAULT_SETTINGS
    options = {name: getattr(args, name) for name in ("method", "ridge", "resamples", "seed")}

    with progress_bar("learning") as progress, warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)  # the notes are told below
        options |= {"settings": replace(settings, rounds=args.rounds), "progress": progress}
        model, unseen = (
            from_tables(args, options)
            if has_tables
            else from_pictures(pictures, args, options, failures)
        )

    save_model(args.out, model, examples=args.keep_examples)
    for note in model.notes:
        notice(note)
    answer(summary(model))
    if args.plot:
        is_network = has_tables and not model.patch
        figure = network_figure(model, evidence(model)) if is_network else overview_figure(model)
        save_figure(figure, args.plot)
    if unseen:
        answer(f"held out: {score_lines(held_out.score_on(unseen, model, args, failures))}")
    return failures.status


def from_pictures(
    pictures: list[Path], args: argparse.Namespace, options: dict[str, Any], failures: Failures
) -> tuple[LearnedModel, list[Path]]:
    """The model, and the pictures that were held out."""
    seen, unseen = (
        held_out.split_pictures(pictures, args.held_out, args.seed)
        if args.held_out
        else (pictures, [])
    )
    reading = {name: getattr(args, name) for name in ("dither", "full_range", "offset", "device")}
    size = args.patch or DEFAULT_PATCH
    model = learn_from_pictures(seen, size, on_error=failures, **reading, **options)
    notes = [f"held out of the fit: {listing([p.name for p in unseen])}"] if unseen else []
    return replace(model, notes=(*notes, *model.notes)), unseen


def from_tables(
    args: argparse.Namespace, options: dict[str, Any]
) -> tuple[LearnedModel, Table | None]:
    """The model, and the rows that were held out."""
    table = load_tables(args.inputs, args, options["progress"])
    (rows, size), names = table.spins.shape, listing(table.names or ())
    is_upright = args.transpose or args.spin_axis is not None or args.patch or args.counts
    try:
        require(
            rows >= size or is_upright or args.ridge or args.method == "sparse",
            f"{rows:,} rows are too few for {size:,} spins ({names}): give --transpose if each"
            " row is a spin, or else --method sparse or a penalty such as --ridge 0.1",
        )
        seen, unseen = (
            held_out.split_rows(table, args.held_out, args.seed) if args.held_out else (table, None)
        )
        return learn(seen, patch=args.patch, **options), unseen
    except InputError as error:
        raise InputError(f"{', '.join(args.inputs)}: {error}") from error
