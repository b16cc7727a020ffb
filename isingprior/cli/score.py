"""Say how likely a model finds some data, beside independent spins."""

import argparse
import math

import numpy as np

from escher_ising.backend import Array
from escher_ising.commands import add_device, add_seed, answer, counting_number
from escher_ising.errors import InputError, notice, require
from escher_ising.images import find_pictures
from escher_ising.progress import Progress, progress_bar
from isingprior.cli.options import Failures, add_patch_options
from isingprior.cli.table_options import add_table_options, are_tables, load_tables
from isingprior.files.models import load_model
from isingprior.files.photos import gather, map_pictures, patch_cutter
from isingprior.learned import LearnedModel
from isingprior.scoring import Score, score
from isingprior.scoring.annealing import MOST_TEMPERATURES
from isingprior.spins import aligned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL.npz")
    add("inputs", nargs="+", metavar="DATA", help="pictures, folders, or tables of spins")
    add(
        "--temperatures",
        type=counting_number,
        default=MOST_TEMPERATURES,
        metavar="COUNT",
        help="the most to anneal through (default: %(default)s)",
    )
    add_patch_options(parser)
    add_table_options(parser)
    add_seed(parser)
    add_device(parser)


def run(args: argparse.Namespace) -> int:
    model, failures = load_model(args.model, args.device), Failures()
    with progress_bar("scoring") as progress:
        data, pictures = (
            (load_tables(args.inputs, args, progress), None)
            if are_tables(args)
            else read_patches(args, model, failures, progress)
        )
        options = {"temperatures": args.temperatures, "seed": args.seed, "progress": progress}
        try:
            table = aligned(data, model)
            for note in table.notes:
                notice(note)
            judged = score(model, table, groups=pictures, **options)
        except InputError as error:
            raise InputError(f"{args.model} on {', '.join(args.inputs)}: {error}") from error
    answer(score_lines(judged))
    return failures.status


def read_patches(
    args: argparse.Namespace, model: LearnedModel, failures: Failures, progress: Progress
) -> tuple[Array, Array | None]:
    """The patches of the model's size, and the picture of each if there are several."""
    require(model.side, f"{args.model}: its {model.size} spins are no square patch: give a table")
    cut = patch_cutter(model.side or 0, args.dither, args.full_range, args.offset)
    pictures = map_pictures(cut, find_pictures(args.inputs), args.device, failures, progress)
    spins, lengths = gather((patches for _, patches in pictures), args.device)
    return spins, np.repeat(np.arange(len(lengths)), lengths) if len(lengths) > 1 else None


def score_lines(judged: Score) -> str:
    """A table in nats, with the bits for each spin beside it."""
    size, exact = len(judged.magnetisations), judged.log_z_error == 0
    rows = {
        "log-likelihood of a row": (judged.log_likelihood, judged.error),
        "  of independent spins": (judged.independent, judged.independent_error),
        "  gain over them": (judged.gain, judged.gain_error),
        "log Z": (judged.log_z, judged.log_z_error),
        "entropy": (judged.entropy, judged.entropy_error),
        "multi-information": (judged.multi_information, judged.multi_information_error),
    }
    lines = [f"{judged.rows:,} rows of {size} spins"]
    lines[0] += f", summed over {judged.missing:,} missing answers" if judged.missing else ""
    lines[0] += "; log Z is " + ("exact" if exact else "from annealed importance sampling")
    lines.append(f"{'':<24}{'nats':>10}{'':<10}{'bits a spin':>12}")
    for name, (value, error) in rows.items():
        spread = f" ± {error:.3f}" if error else ""
        lines.append(f"{name:<24}{value:10.3f}{spread:<10}{value / size / math.log(2):12.4f}")
    return "\n".join(lines)
