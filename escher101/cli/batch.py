"""Classifying many files, for `classify` and `evaluate`. One bad file does not stop the others."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from escher101.classification import Classification
from escher101.classifier import METHODS, check_method, classify, examined, shipped
from escher101.network.model import SHIPPED, EscherNet
from escher101.network_view import named_by
from escher101.pictures import picture_of
from escher_ising.commands import add_device, tell
from escher_ising.errors import InputError
from escher_ising.progress import track
from escher_ising.threads import threaded_map

AT_ONCE = 4  # each may hold a large photograph
BATCH = 64  # views that a network takes together


def add_method(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method", choices=METHODS, type=str.lower, default="robust", help="default: robust"
    )
    parser.add_argument("--grey", "--gray", action="store_true", help="set colour aside")
    parser.add_argument(
        "--shapes", action="store_true", help="the group of the outlines, whatever their colours"
    )
    add_device(parser)


def classifier(args: argparse.Namespace, **options: Any) -> Callable[[Path], Classification]:
    check_method(args.method, args.shapes or options.get("corners") is not None)
    common = {"grey": args.grey, "shapes": args.shapes, "device": args.device}
    return lambda path: classify(path, args.method, **common, **options)


def classified(
    args: argparse.Namespace,
    paths: Sequence[Path],
    network: EscherNet | None = None,
    pixel_size: float = 1,
    **region: Any,
) -> Iterator[tuple[Path, Classification]]:
    """By `args.method`, or by the network that is given in its place."""
    check_method(args.method, args.shapes or region.get("corners") is not None)
    if args.method in SHIPPED:
        network = shipped(args.method, args.device)

    def examine(path: Path) -> Classification:
        picture = picture_of(path, grey=args.grey, device=args.device, **region)
        return examined(picture, "network" if network else args.method, args.shapes, pixel_size)

    answers = answers_for(paths, examine)
    return answers if network is None else _in_batches(network, answers)


def _in_batches(
    network: EscherNet, answers: Iterator[tuple[Path, Classification]]
) -> Iterator[tuple[Path, Classification]]:
    while batch := list(islice(answers, BATCH)):
        files, shown = zip(*batch, strict=True)
        yield from zip(files, named_by(network, shown), strict=True)


def answers_for[T](paths: Sequence[Path], examine: Callable[[Path], T]) -> Iterator[tuple[Path, T]]:
    """The files that could be read, in order. The others are named on standard error."""

    def attempt(path: Path) -> T | InputError:
        try:
            return examine(path)
        except InputError as error:
            return error

    results = track(threaded_map(attempt, paths, AT_ONCE), "pictures", len(paths))
    for path, result in zip(paths, results, strict=True):
        if isinstance(result, InputError):
            tell(f"escher101: {result}")
        else:
            yield path, result
