"""Name the class of each picture, with a network from `train --data`.

The pictures are read as they were in training. For the wallpaper group of a picture at any
scale, use `classify`.
"""

import argparse
import json
from itertools import islice
from pathlib import Path

from escher101.cli.batch import answers_for
from escher101.network.model import EscherNet
from escher101.network.pictures import votes, voting_views
from escher_ising.backend import per_device
from escher_ising.commands import ANSWERED, FAILED, add_device, answer
from escher_ising.images import find_pictures


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("weights", metavar="WEIGHTS.npz")
    parser.add_argument("inputs", nargs="+", type=Path, metavar="IMAGE_OR_FOLDER")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    add_device(parser)


def run(args: argparse.Namespace) -> int:
    net, paths = EscherNet.stored(args.weights, args.device), find_pictures(args.inputs)
    readable, answered = answers_for(paths, voting_views), 0
    # A CPU gains nothing from a batch, and alone a picture is always rounded alike.
    at_once = per_device(next(iter(net.parameters.values())), cpu=1, gpu=32)
    while batch := list(islice(readable, at_once)):
        files, views = zip(*batch, strict=True)
        for path, chances in zip(files, votes(net, views), strict=True):
            name, chance = next(iter(chances.items()))
            record = {"file": str(path), "class": name, "probabilities": chances}
            answer(json.dumps(record) if args.json else f"{path}: {name} ({chance:.0%})")
        answered += len(batch)
    return ANSWERED if answered == len(paths) else FAILED
