"""The files in a folder that are its pictures."""

import os
from collections.abc import Iterator
from pathlib import Path

from escher_ising.errors import notice, require
from escher_ising.marks import kind_of

SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp"),
    *(".pbm", ".pgm", ".ppm", ".pnm"),
    *(".heic", ".heif", ".avif"),  # not readable, but pictures: to be named, not passed over
}
MADE_FROM_PICTURES = ("dither", "restoration", "tile")


def pictures_in(folder: Path) -> list[Path]:
    """Our plots are never a folder's pictures. Our dithers and tiles are, if it has no others."""
    kinds = {path: kind_of(path) if path.is_file() else None for path in _pictures_under(folder)}
    require(kinds, f"{folder}: there are no pictures in this folder")
    pictures = [path for path, kind in kinds.items() if kind != "plot"]
    require(pictures, f"{folder}: there are no pictures in this folder, only this program's plots")
    pictures = [path for path in pictures if kinds[path] not in MADE_FROM_PICTURES] or pictures
    if ours := sorted(kinds.keys() - set(pictures)):
        others = f" and {len(ours) - 1:,} more" if ours[1:] else ""
        notice(f"left out {ours[0]}{others}: this program's own output is used only if named")
    return pictures


def _pictures_under(folder: Path, ancestors: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Hidden files and folders, other kinds of file, and links in a circle are passed over."""
    if folder.resolve() in ancestors:
        return
    if not os.access(folder, os.R_OK | os.X_OK):
        yield folder  # reading it will name it, as it does a damaged picture
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _pictures_under(path, (*ancestors, folder.resolve()))
        elif path.suffix.lower() in SUFFIXES:
            yield path
        elif not (path.suffix or path.exists()):
            yield path  # a link to a folder that cannot be reached: reading it will name it
