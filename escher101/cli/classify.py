"""Name the wallpaper group of each picture, with its lattice and the evidence."""

import argparse
import json
import math
import os
import re
from contextlib import ExitStack
from pathlib import Path

from escher101.classification import Classification
from escher101.cli.batch import add_method, classified
from escher101.cli.wording import as_record, details
from escher101.pictures import picture_of
from escher101.plots.explanation import explanation
from escher_ising.commands import ANSWERED, FAILED, answer, tell, whole_number
from escher_ising.errors import require
from escher_ising.figures import check_figure_path, save_figure
from escher_ising.files import check_output
from escher_ising.images import find_pictures, write_png
from escher_ising.locks import locked
from escher_ising.pages import file_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="IMAGE_OR_FOLDER")
    add_method(parser)
    parser.add_argument(
        "--crop",
        nargs=4,
        type=whole_number,
        metavar=("LEFT", "TOP", "RIGHT", "BOTTOM"),
        help="look only at this region, in pixels from the top left corner",
    )
    parser.add_argument(
        "--corners",
        nargs=8,
        type=float,
        metavar=("X", "Y") * 4,
        help="four points round a rectangle of a slanted pattern: look only inside them",
    )
    parser.add_argument(
        "--pixel-size",
        type=_pixel_size,
        default=(1.0, "px"),
        metavar="SIZE",
        help="give lengths in your own unit, as with 0.02nm",
    )
    parser.add_argument(
        "--tile",
        type=Path,
        metavar="PATH",
        help="save the symmetrised pattern as a seamless PNG tile, named as by --plot",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument(
        "--plot",
        type=Path,
        metavar="PATH",
        help="draw the answer. Several pictures each get a numbered file, beside PATH or, "
        "if it has no suffix, inside it",
    )


def run(args: argparse.Namespace) -> int:
    paths, (size, unit) = find_pictures(args.inputs), args.pixel_size
    answers = classified(args, paths, pixel_size=size, crop=args.crop, corners=args.corners)
    with ExitStack() as locks:
        for folder in {
            os.path.realpath(x): x for x in (args.plot, args.tile) if _is_folder(x)
        }.values():
            locks.enter_context(locked(folder))
        plots, tiles = _outputs(args.plot, paths, "plot"), _outputs(args.tile, paths, "tile")
        require(not {*plots.values()} & {*tiles.values()}, "--plot and --tile name the same file")
        answered = 0
        for path, found in answers:
            answered += 1
            if plots:
                picture = picture_of(path, grey=args.grey, crop=args.crop).pixels
                save_figure(explanation(picture, found, path.name), plots[path])
                tell(f"wrote {plots[path]}")
            if tiles:
                _save_tile(found, path, tiles[path])
            if args.json:
                answer(json.dumps({"file": str(path), **as_record(found, unit)}))
            else:
                answer(
                    "\n  ".join(
                        [f"{path}: {found.headline}", *details(found, unit, len(paths) == 1)]
                    )
                )
    return ANSWERED if answered == len(paths) else FAILED


def _pixel_size(text: str) -> tuple[float, str]:
    found = re.fullmatch(r"(\d*\.?\d+(?:[eE][-+]?\d+)?) *([^\W\d]*)", text.strip())
    if found is None or not 0 < float(found[1]) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size above 0, such as 0.02nm")
    return float(found[1]), found[2] or "units"


def _is_folder(output: Path | None) -> bool:
    return output is not None and (output.is_dir() or not output.suffix)


def _outputs(output: Path | None, paths: list[Path], kind: str) -> dict[Path, Path]:
    """A file for each picture. All are checked before any is computed."""
    if output is None:
        return {}
    files, inputs = {}, {os.path.realpath(file_of(path)) for path in paths}
    for number, path in enumerate(paths, start=1):
        if _is_folder(output):
            file = output / f"{number}-{path.stem}{'-tile' * (kind == 'tile')}.png"
        else:
            file = output.with_stem(f"{output.stem}-{number}-{path.stem}") if paths[1:] else output
        files[path], same = file, inputs & {os.path.realpath(file)}
        if kind == "plot":
            check_figure_path(file, same)
        else:
            require(file.suffix.lower() == ".png", f"{file}: the name of a tile must end in .png")
            check_output(file, same, kind)
    return files


def _save_tile(found: Classification, path: Path, file: Path) -> None:
    if (tile := found.tile()) is None:
        tell(f"{path}: no tile, as no cell was placed on the picture")
    else:
        write_png(file, tile, kind="tile")
        tell(f"wrote {file}")
