"""How a command reads tables of spins."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from escher_ising.backend import array_module
from escher_ising.commands import whole_number
from escher_ising.errors import InputError, require
from escher_ising.files import exists
from escher_ising.images import is_picture
from escher_ising.progress import Progress
from isingprior.files.tables import load_table
from isingprior.spins import Table
from isingprior.spins.alignment import in_order, respelled

FOR_TABLES: dict[str, object] = {  # the options, with their defaults
    **dict.fromkeys(["columns", "leave_out", "counts", "values", "missing", "header", "array"]),
    **{"encoding": "utf-8", "transpose": False, "spin_axis": None},
}
FOR_PICTURES: dict[str, object] = {"dither": "riemersma", "full_range": False, "offset": 0}


def add_table_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("tables").add_argument
    add("--columns", metavar="LIST", help="the spins, by name, number from 1 or range: q1:q9,12")
    add("--leave-out", metavar="LIST", help="columns that are no spins, in the same way")
    add("--counts", metavar="COLUMN", help="the column that says how often each row was seen")
    add("--values", metavar="DOWN,UP", help="what stands for -1 and for +1, such as 2,1")
    add("--missing", metavar="LIST", help="what else stands for no answer, such as 9,99")
    add("--header", type=header_row, metavar="ROW", help="the row of names, from 1; 0 for none")
    add("--encoding", default="utf-8", help="of a text file, such as cp1252 (default: utf-8)")
    add("--array", "--sheet", metavar="NAME", help="which array or sheet, if there are several")
    add("--transpose", action="store_true", help="the table has a sample in each column")
    add("--spin-axis", type=whole_number, metavar="AXIS", help="of a 3-D array, counted from 0")


def header_row(text: str) -> int:
    return 0 if text == "none" else whole_number(text)


def are_tables(args: argparse.Namespace) -> bool:
    """Whatever is no folder and no picture is a table. An option for the other kind is refused."""
    paths = args.inputs
    tables = [path for path in paths if not (Path(path).is_dir() or is_picture(path))]
    for path in tables:
        require(exists(path), f"{path}: cannot read: No such file or directory")
    if 0 < len(tables) < len(paths):
        raise InputError(f"{tables[0]} is no picture: give pictures or tables of spins, not both")
    kind = "a table" if tables else "pictures"
    for name, default in (FOR_PICTURES if tables else FOR_TABLES).items():
        option = "--sheet or --array" if name == "array" else f"--{name.replace('_', '-')}"
        require(getattr(args, name) == default, f"{paths[0]}: {option} does not apply to {kind}")
    return bool(tables)


def load_tables(paths: Sequence[str], args: argparse.Namespace, progress: Progress) -> Table:
    """Several tables with the same columns are one set of samples."""
    keywords = {name: getattr(args, name) for name in (*FOR_TABLES, "device")}
    once = {Path(path).resolve(): path for path in paths}.values()
    tables = {path: load_table(path, progress=progress, **keywords) for path in once}
    return joined(tables) if len(tables) > 1 else next(iter(tables.values()))


def joined(tables: dict[str, Table]) -> Table:
    """In the order and the spelling of the first."""
    (first_path, first), parts = next(iter(tables.items())), {}
    for path, table in tables.items():
        is_alike = sorted(table.names or ()) == sorted(first.names or ())
        require(is_alike, f"{path}: its columns are not those of {first_path}")
        try:
            parts[path] = respelled(in_order(table, first.names), first.spelling)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    xp = array_module(first.spins)
    counts = [part.counts for part in parts.values() if part.counts is not None]
    notes = [f"{Path(path).name}: {note}" for path, part in parts.items() for note in part.notes]
    spins = xp.concatenate([part.spins for part in parts.values()])
    return replace(
        first, spins=spins, counts=xp.concatenate(counts) if counts else None, notes=tuple(notes)
    )
