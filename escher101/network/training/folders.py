"""Reading the user's own pictures, laid out as FOLDER/<class>/*.png."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from escher101.groups import GROUPS, LONG_NAMES, group_named
from escher101.network.pictures import SIDE, read_square
from escher_ising.backend import Array
from escher_ising.errors import require
from escher_ising.files import PathLike, is_folder
from escher_ising.images import find_pictures
from escher_ising.pages import file_of
from escher_ising.progress import Progress, silent
from escher_ising.threads import threaded_map

MAX_PICTURES = 200_000  # 13 GB
SPLITS = {"train", "training", "val", "valid", "validation", "test", "testing"}


class Labelled(NamedTuple):
    pictures: Array  # (N, SIDE, SIDE) uint8, on the host
    labels: Array  # (N,) indices into the classes
    classes: tuple[str, ...]
    files: Array  # (N,) a number for each picture's file, which the pages of a stack share


def read_classes(folder: PathLike, progress: Progress = silent) -> Labelled:
    """Folders that are all named after groups give the 17 classes."""
    paths = _paths_by_class(Path(folder))
    classes = tuple(paths)
    labels = list(range(len(classes)))
    if all(name.lower() in (*GROUPS, *LONG_NAMES) for name in classes):
        classes, labels = GROUPS, [GROUPS.index(group_named(name).name) for name in classes]
    require(len(set(labels)) > 1, f"{folder}: needs two classes or more, as FOLDER/<class>/")
    every = [path for own in paths.values() for path in own]
    require(len(every) <= MAX_PICTURES, f"{folder}: the limit is {MAX_PICTURES:,} pictures")
    pictures = np.empty((len(every), SIDE, SIDE), np.uint8)
    for index, picture in enumerate(threaded_map(read_square, every)):
        pictures[index] = picture
        progress(index + 1, len(every))
    files = np.unique([str(file_of(path)) for path in every], return_inverse=True)[1]
    counts = [len(own) for own in paths.values()]
    return Labelled(pictures, np.repeat(labels, counts), classes, files)


def _paths_by_class(folder: Path) -> dict[str, list[Path]]:
    require(is_folder(folder), f"{folder}: there is no such folder")
    paths: dict[str, list[Path]] = {}
    for path in find_pictures(folder):
        require(path.parent != folder, f"{path}: has no class: move it into a folder of its class")
        paths.setdefault(path.relative_to(folder).parts[0], []).append(path)
    splits = [name for name in paths if name.lower() in SPLITS]
    require(
        len(splits) < 2,
        f"{folder}: {' and '.join(splits)} are not classes: give the one that is for training",
    )
    for name, own in paths.items():
        require(len(own) > 1, f"{folder / name}: a class needs two pictures: one is held out")
    return paths
