"""Measure a method on labelled pictures: accuracy for each group, and a confusion matrix."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

from escher101.cli.batch import add_method, answers_for, classifier
from escher101.cli.networks import add_network
from escher101.evaluation import Confusion
from escher101.groups import GROUPS, group_named
from escher101.network.model import EscherNet
from escher101.network.pictures import predict
from escher101.network_view import classify_by_network
from escher101.pictures import picture_of
from escher101.plots.confusion import confusion_matrix
from escher101.robust.search import find_cell
from escher_ising.commands import ANSWERED, FAILED, answer, tell
from escher_ising.errors import InputError, require
from escher_ising.figures import check_figure_path, save_figure
from escher_ising.files import is_folder
from escher_ising.images import find_pictures


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="holds <group>/*.png")
    add_network(parser, "in place of --method; the folders are then named for its classes")
    add_method(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--plot",
        type=Path,
        default=Path("escher101-confusion.png"),
        metavar="PATH",
        help="where to draw the confusion matrix (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    classes, examine = _method(args)
    truths = _labelled_pictures(args.folder, classes)
    check_figure_path(args.plot, inputs=truths)
    answers = dict(answers_for(list(truths), examine))
    require(answers, f"{args.folder}: none of its pictures could be read")
    confusion = Confusion.of(((truths[path], name) for path, name in answers.items()), classes)
    wrong = {str(path): group for path, group in answers.items() if group != truths[path]}
    answer(_as_json(confusion, wrong) if args.json else _as_table(confusion))
    save_figure(
        confusion_matrix(
            confusion, f"{Path(args.network or args.method).name}: {args.folder.resolve().name}"
        ),
        args.plot,
    )
    tell(f"wrote {args.plot}")
    return ANSWERED if len(answers) == len(truths) else FAILED


def _method(args: argparse.Namespace) -> tuple[tuple[str, ...], Callable[[Path], str | None]]:
    """The classes, and what names a picture's. A network is shown a picture as it was trained."""
    if args.network is None:
        examine = classifier(args)
        return GROUPS, lambda path: examine(path).group
    is_alone = args.method == "robust" and not args.shapes
    require(is_alone, "--network takes the place of --method and --shapes: give only one")
    net = EscherNet.stored(args.network, args.device)
    if tuple(net.classes) != GROUPS:
        return tuple(net.classes), lambda path: next(iter(predict(net, path)))

    def group_of(path: Path) -> str | None:
        picture = picture_of(path, grey=args.grey, device=args.device)
        found = find_cell(picture)
        if found.reason or found.cell is None:
            return None
        return classify_by_network(net, picture.pixels, found.cell).group

    return GROUPS, group_of


def _labelled_pictures(folder: Path, classes: tuple[str, ...]) -> dict[Path, str]:
    """A picture's label is the folder under FOLDER that holds it. Loose ones are left out."""
    require(is_folder(folder), f"{folder}: not a folder")
    paths, truths = find_pictures(folder), {}
    for path in paths:
        top, *inside = path.relative_to(folder).parts
        try:
            if inside:
                truths[path] = group_named(top).name if classes == GROUPS else top
                require(truths[path] in classes, f"the classes are {', '.join(classes)}")
        except InputError as error:
            raise InputError(f"{folder / top}: {error}") from error
    example = "groups, as in p4m/" if classes == GROUPS else f"classes, as in {classes[0]}/"
    require(truths, f"{folder}: its pictures must be in folders named for their {example}")
    if loose := len(paths) - len(truths):
        tell(f"{folder}: left out {loose} that lie in no group's folder")
    return truths


def _as_table(confusion: Confusion) -> str:
    classes, width = confusion.classes, max(6, *map(len, confusion.classes))
    lines = [f"{'group' if classes == GROUPS else 'class':{width}} pictures  accuracy  taken for"]
    for group, accuracy in confusion.accuracies.items():
        counts = dict(zip((*classes, "none"), confusion.counts[classes.index(group)], strict=True))
        others = ", ".join(f"{name} ({n})" for name, n in counts.items() if n and name != group)
        lines.append(f"{group:{width}} {sum(counts.values()):8} {accuracy:9.1%}  {others}".rstrip())
    return "\n".join([*lines, confusion.summary])


def _as_json(confusion: Confusion, wrong: dict[str, str | None]) -> str:
    return json.dumps(
        {
            "accuracy": confusion.counts.trace() / confusion.counts.sum(),
            "groups": confusion.accuracies,
            "confusion": confusion.counts.tolist(),
            "wrong": wrong,
        }
    )
