"""A model as CSV files, for spreadsheets and for programs that draw networks."""

import codecs
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import numpy as np

from escher_ising.backend import Array, to_host
from escher_ising.errors import notice, require
from escher_ising.files import PathLike, check_output, overwriting, replacing, write_json
from escher_ising.marks import kind_of
from isingprior.learned import zero_one_fields
from isingprior.model import IsingModel
from isingprior.spins import spin_names

type Line = tuple[list[str], Iterable[float]]  # its names, and then its numbers

FILES = ("edges.csv", "nodes.csv", "matrix.csv", "matrix-errors.csv")
NUMBER = "%.10f"
MANIFEST, KIND = "checksums.json", "isingprior export"  # CSV has no place for a mark
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(ch|il|e|y|t)?"
# What a spreadsheet would take for a formula, a date, a truth value, or a number to be rewritten.
DATE = rf"{MONTH}[ /-]?\d+|\d+[ /-]{MONTH}|\d+([/:-]\d+)+"
NUMERAL = r"0\d+|\d{16,}|\d*[.,]\d+|[\d.]+(%|e[+-]?\d+)"
NOT_TEXT = re.compile(rf"\s*([=+\-@].*|true|false|{DATE}|{NUMERAL})", re.IGNORECASE | re.DOTALL)


def export_model(folder: PathLike, model: IsingModel, zero_one: bool = False) -> list[Path]:
    """Write the edge list, the fields and the matrix, with any errors, and return the files.

    With `zero_one` the parameters are those for variables n = (s + 1) / 2 of 0 and 1.
    """
    require(isinstance(model, IsingModel), "write export_model(folder, model)")
    names = [as_text(name) for name in spin_names(model.size, getattr(model, "names", None))]
    w, h = [to_host(model.w)], [to_host(model.h)]
    if zero_one:
        h = [zero_one_fields(w[0], h[0])]
    for columns, name in ((w, "w_error"), (h, "zero_one_error" if zero_one else "h_error")):
        columns += [] if getattr(model, name, None) is None else [to_host(getattr(model, name))]
    if zero_one and len(h) < len(w):
        notice("the model lacks the errors of the fields for 0 and 1: learn it again to get them")
    w = [4 * matrix for matrix in w] if zero_one else w

    tables = [_edges(names, w), _nodes(names, h), *(_matrix(names, matrix) for matrix in w)]
    paths = [Path(folder, name) for name in FILES[: len(tables)]]
    check_output(manifest := Path(folder, MANIFEST), kind=KIND)
    for path in paths:
        with _allowing_ours(path):
            check_output(path)
    for path, lines in zip(paths, tables, strict=True):
        _write(path, lines, all(map(str.isascii, names)))
    if (errors := Path(folder, FILES[-1])) not in paths and _is_ours(errors):
        errors.unlink()  # those of another model
    checksums = {path.name: _checksum(path) for path in paths}
    write_json(manifest, {"format": KIND, "version": 1, "crc32": checksums})
    return paths


def as_text(name: str) -> str:
    """With an apostrophe before it, if a spreadsheet would not leave it as it is.

    >>> [as_text(name) for name in ("=A1", "MARCH1", "1-2", "007", "q1", "12")]
    ["'=A1", "'MARCH1", "'1-2", "'007", 'q1', '12']
    """
    return f"'{name}" if NOT_TEXT.fullmatch(name) else name


def _edges(names: list[str], w: list[Array]) -> Iterator[Line]:
    yield ["source", "target", "weight", "error"][: 2 + len(w)], ()
    for i, name in enumerate(names):
        others = i + np.flatnonzero(w[0][i, i:])
        values = np.transpose([matrix[i, others] for matrix in w]).tolist()
        yield from (([name, names[j]], v) for j, v in zip(others, values, strict=True))


def _nodes(names: list[str], h: list[Array]) -> Iterator[Line]:
    yield ["name", "field", "error"][: 1 + len(h)], ()
    yield from (([name], values) for name, *values in zip(names, *h, strict=True))


def _matrix(names: list[str], matrix: Array) -> Iterator[Line]:
    yield ["", *names], ()
    yield from (([name], row.tolist()) for name, row in zip(names, matrix, strict=True))


def _write(path: Path, lines: Iterable[Line], is_ascii: bool) -> None:
    """Names are always quoted. Excel takes a file for UTF-8 only if it has a byte-order mark."""
    with _allowing_ours(path), replacing(path) as file:
        file.write(b"" if is_ascii else codecs.BOM_UTF8)
        for names, numbers in lines:
            cells = [*map(_quoted, names), *(NUMBER % (x + 0.0) for x in numbers)]  # no -0.0
            file.write(f"{','.join(cells)}\r\n".encode(errors="backslashreplace"))


def _quoted(name: str) -> str:
    return '"' + " ".join(name.splitlines()).replace('"', '""') + '"'


def _allowing_ours(path: Path) -> AbstractContextManager[None]:
    return overwriting(True) if _is_ours(path) else nullcontext()


def _is_ours(path: Path) -> bool:
    """Whether it is still as the last export left it."""
    manifest = path.with_name(MANIFEST)
    if not path.is_file() or kind_of(manifest) != KIND:
        return False
    checksums = json.loads(manifest.read_bytes()).get("crc32")
    return isinstance(checksums, dict) and checksums.get(path.name) == _checksum(path)


def _checksum(path: Path) -> str:
    return f"{zlib.crc32(path.read_bytes()):08x}"
