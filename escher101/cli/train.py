"""Train a network on generated patterns, or on your own pictures.

The folder --out receives weights.npz, log.json, curves.png and checkpoint.npz. If a run is
stopped, the same command resumes it.
"""

import argparse
import hashlib
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from escher101.cli.pattern_options import (
    AUGMENTATION,
    TEXTURE,
    add_augmentation,
    add_texture,
    given,
)
from escher101.cli.run_folder import RunFolder, summary
from escher101.network.architectures import VIEW_SIZE
from escher101.network.model import SHIPPED, EscherNet
from escher101.network.training.checkpoints import load_checkpoint
from escher101.network.training.data import Data, GeneratedData
from escher101.network.training.folders import Labelled, read_classes
from escher101.network.training.loop import Training
from escher101.network.training.mixtures import PAPER_PATTERNS, only
from escher101.network.training.picture_data import PictureData
from escher101.network.training.recipes import PRESETS, Recipe
from escher_ising.backend import Array, to_host
from escher_ising.commands import ANSWERED, add_device, add_seed, answer, counting_number, tell
from escher_ising.errors import require
from escher_ising.locks import locked
from escher_ising.progress import progress_bar

GENTLE = 0.2  # the share of a preset's rate with which trained weights go on
PASSES, LEAST_STEPS = 100, 300  # over the user's own pictures, unless --steps is given


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="FOLDER", help="where the run is kept")
    add(
        "--preset",
        choices=PRESETS,
        help="the network and its recipe (default: that of --start, or else eschernet102)",
    )
    add("--start", metavar="WEIGHTS", help=f"begin from a file, or from {' or '.join(SHIPPED)}")
    source = parser.add_mutually_exclusive_group().add_argument
    source("--data", type=Path, metavar="FOLDER", help="train on FOLDER/<class>/*.png")
    source("--patterns", type=counting_number, metavar="N", help="generate only N of each group")
    add("--steps", type=counting_number, metavar="N", help="how many batches to train on")
    add("--batch", type=counting_number, metavar="N", help="images in a batch")
    add(
        "--rate",
        dest="rates",
        type=float,
        nargs="+",
        metavar="RATE",
        help="one learning rate, which falls to zero, or several, each until the loss levels off",
    )
    add("--momentum", type=float, help="from 0 to below 1")
    add("--held-out", type=counting_number, metavar="N", help="test on N of each class (30)")
    add_seed(parser)
    add_device(parser)
    add_texture(parser.add_argument_group("patterns, in place of the preset's").add_argument)
    add_augmentation(parser.add_argument_group("views, in place of the preset's").add_argument)


def run(args: argparse.Namespace) -> int:
    with locked(args.out):
        folder = RunFolder(args.out, args.overwrite)
        training, settings = prepared(args, folder)
        folder.train(training, settings)
    answer(f"{folder.weights}: {summary(training.log[-1])}")
    return ANSWERED


def prepared(args: argparse.Namespace, folder: RunFolder) -> tuple[Training, dict[str, Any]]:
    """A new run, or the folder's own from where it stopped; and what makes it the run it is."""
    stored = load_checkpoint(folder.checkpoint) if folder.can_resume else None
    start = EscherNet.stored(args.start) if args.start else None
    with progress_bar("reading") as progress:
        own = read_classes(args.data, progress) if args.data else None
    recipe = with_options(stored.recipe if stored else preset_for(args, start, own), args)
    data = chosen_data(args, recipe, own)
    training = Training(first_network(args, recipe, data, start), recipe, data)
    settings = asdict(recipe) | {
        "seed": args.seed,
        "classes": data.classes,
        "start": start and digest(start.arrays.values()),
        "pictures": own and digest([own.pictures, own.labels]),
    }
    if stored:
        if args.start in SHIPPED and stored.settings.get("start"):  # they differ between releases
            settings["start"] = stored.settings["start"]
        stored.restore(training, settings)
        tell(f"resuming at step {training.step:,} of {recipe.steps:,}")
    return training, settings


def preset_for(args: argparse.Namespace, start: EscherNet | None, own: Labelled | None) -> Recipe:
    recipe = PRESETS[args.preset or "eschernet102"]
    if start and not args.preset:
        recipe = next(r for r in PRESETS.values() if r.architecture == start.architecture)
    if start and not args.rates:
        rates = tuple(GENTLE * rate for rate in recipe.rates)
        recipe = replace(recipe, rates=rates, phases=(replace(recipe.phases[-1], size=VIEW_SIZE),))
    if own:
        steps = max(PASSES * len(own.labels) // (args.batch or recipe.batch), LEAST_STEPS)
        recipe = replace(recipe, steps=min(steps, recipe.steps), balanced=False)  # as they come
    return recipe


def with_options(recipe: Recipe, args: argparse.Namespace) -> Recipe:
    """Settings of the patterns or the views hold for every phase, and for the held-out set."""
    changes = given(args, ("steps", "batch", "rates", "momentum", "patterns", "held_out"))
    texture, views, phases = given(args, TEXTURE), given(args, AUGMENTATION), recipe.phases
    for option in texture | views:
        require(not args.data, f"--{option} is for generated patterns, and cannot go with --data")
    if args.preset:
        changes["architecture"] = PRESETS[args.preset].architecture
    if texture:
        changes["test_patterns"] = texture = PAPER_PATTERNS | texture
        phases = tuple(replace(phase, patterns=only(texture)) for phase in phases)
    if views:
        changes["test_views"] = views
        phases = tuple(replace(phase, views=only(views)) for phase in phases)
    return replace(recipe, **changes, phases=phases)


def chosen_data(args: argparse.Namespace, recipe: Recipe, own: Labelled | None) -> Data:
    if own is None:
        return GeneratedData(recipe, args.seed, args.device)
    data = PictureData(own, recipe, args.seed, args.device)
    counts = f"{len(own.labels):,} pictures of {len(set(own.labels))} classes"
    tell(f"{counts}, {len(data.tested):,} held out; {recipe.steps:,} steps of {recipe.batch:,}")
    return data


def first_network(
    args: argparse.Namespace, recipe: Recipe, data: Data, start: EscherNet | None
) -> EscherNet:
    """Random weights, or those of `start`. Other classes than its own get a new last layer."""
    wanted = recipe.architecture
    net = EscherNet(args.seed, architecture=wanted, classes=data.classes, device=args.device)
    if start:
        if (start.architecture, wanted) == ("tied", "paper"):
            start = start.untied()
        require(
            start.architecture == wanted,
            f"{args.start}: its architecture is {start.architecture}, and the preset's is {wanted}",
        )
        new = () if start.classes == net.classes else f"{net.layers[-1].name}."
        net.assign({k: array for k, array in start.arrays.items() if not k.startswith(new)})
    return net


def digest(arrays: Iterable[Array]) -> str:
    """A short name for these values, so that a run does not resume from other inputs."""
    hashed = hashlib.sha256()
    for array in arrays:
        hashed.update(to_host(array).data)
    return hashed.hexdigest()[:12]
