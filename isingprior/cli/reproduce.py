"""Redo the paper's figures and test its claims, with one folder of pictures for each category."""

import argparse
from pathlib import Path

from escher_ising.commands import add_device, add_seed, answer, tell
from escher_ising.errors import InputError, require
from escher_ising.files import is_folder
from escher_ising.images import find_pictures
from escher_ising.locks import locked
from escher_ising.progress import progress_bar
from isingprior.cli.options import Failures
from isingprior.experiments.reproduction import start_reproduction, write_reproduction
from isingprior.experiments.survey import survey


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", metavar="FOLDER")
    parser.add_argument("--out", required=True, metavar="DIR", help="for the report and figures")
    parser.add_argument(
        "--no-mc",
        action="store_true",
        help="leave out the slow parts: the Monte Carlo fits, and the ranking of priors",
    )
    add_seed(parser)
    add_device(parser)


def run(args: argparse.Namespace) -> int:
    categories = find_categories(args.folders, Path(args.out))
    with locked(args.out):
        return reproduce(categories, args)


def reproduce(categories: dict[str, list[Path]], args: argparse.Namespace) -> int:
    document, surveys, failures = start_reproduction(args.out, categories), {}, Failures()
    for name, files in categories.items():
        try:
            with progress_bar(name) as progress:
                found = survey(files, not args.no_mc, args.seed, args.device, failures, progress)
        except InputError as error:
            failures(InputError(f"the category {name} is left out: {error}"))
            continue
        surveys[name] = found
        for missing, cause in found.failures.items():
            tell(f"isingprior: note: {name} is without {missing!r}: {cause}")
    if not surveys:
        return failures.status
    with progress_bar("drawing") as progress:
        answer(f"wrote {write_reproduction(surveys, document, progress)}")
    return failures.status


def find_categories(folders: list[str], out: Path) -> dict[str, list[Path]]:
    """Each folder's name and pictures. A lone folder that holds only folders stands for those."""
    paths = [Path(folder) for folder in folders]
    for path in paths:
        require(is_folder(path), f"{path}: there is no such folder")
        inside = out.resolve().is_relative_to(path.resolve())
        require(not inside, f"{out}: the figures would be taken for pictures of {path}")
    if len(paths) == 1:
        parts = [file.relative_to(paths[0]).parts for file in find_pictures(paths)]
        if all(len(part) > 1 for part in parts):
            paths = [paths[0] / name for name in dict.fromkeys(part[0] for part in parts)]
    names = [path.resolve().name for path in paths]
    require(len(set(names)) == len(names), "the folders name the categories, and so must differ")
    return {name: find_pictures(path) for name, path in zip(names, paths, strict=True)}
