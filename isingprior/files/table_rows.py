"""From a file's rows to its columns. A row that is no data is noted, and a ragged one refused."""

import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, islice
from operator import iadd
from statistics import mode

import numpy as np

from escher_ising.errors import require
from isingprior.files import table_layout as layout
from isingprior.files.table_layout import Body, Cells, Row
from isingprior.spins.columns import Choices, Codes, Column, Sheet
from isingprior.spins.rules import NO_SPINS
from isingprior.spins.spelling import STRING, value_of

FIRST_ROWS, CELLS_AT_ONCE = 400, 2**16
TOTALS = {"total", "totals", "sum", "mean", "average"}


def sheet_of_rows(
    rows: Iterator[Row], choices: Choices, header: int | None, transpose: bool
) -> tuple[Sheet, list[str]]:
    """The columns, and notes on the rows."""
    notes, word = list[str](), "column" if transpose else "row"
    if transpose:
        rows, numbers = _transposed(rows, notes)
    head = list(islice(rows, FIRST_ROWS))
    body = layout.find_body(head, choices)
    start, named = layout.find_top(head, body, header)
    if body.has_strings and body.width == 1 and 0 < start < len(head):
        number, above = head[start - 1]
        if len(above) == len(head[start][1][0]):  # a name for each character of the strings
            named, head[start - 1] = start - 1, (number, [" ".join(above)])
    top = head[0 if named is None else named][1]
    notes += _doubts(head, body, start, named, word) if header is None else []

    sieve = Sieve(body, None if named is None else top)
    sieve.remarks += [n for k, (n, cells) in enumerate(head[:start]) if k != named and any(cells)]
    names = [None] * body.width if named is None else layout.names_in(top, body)
    data = sieve.data(chain(head[start:], rows))
    columns = _columns(data, names, numbers if transpose else range(1, body.width + 1))
    if header is None and named is not None:
        _refuse_answers_as_names([columns[k] for k in body.places], f"{word} {head[named][0]}")
    notes += _left_out("as holding no spins:", word, sieve.remarks)
    notes += _left_out("the remarks beside", word, sieve.longer)
    return Sheet(columns, sieve.kept, transpose), notes


def _doubts(head: list[Row], body: Body, start: int, named: int | None, word: str) -> list[str]:
    """Is 0,1 a header? Where the first row could be read the other way, the choice is stated."""
    number, cells = head[0 if named is None else named]
    answers = body.answers(cells)
    if named is None:
        could_be_names = start == 0 and layout.is_numbering(answers)
        return [
            f"{word} {number} is read as spins: --header {number} reads it as names"
        ] * could_be_names
    could_be_spins = any(
        value_of(a) in body.gaps or (body.is_spin(a) and not a.strip().isalpha()) for a in answers
    )
    return [f"{word} {number} is read as names: --header 0 reads it as spins"] * could_be_spins


def _refuse_answers_as_names(columns: list[Column], row: str) -> None:
    """A column of Yes and No is not called Yes. It may be called 1, as pandas has it."""
    for column in columns:
        word = value_of(column.name)
        require(
            word == "" or isinstance(word, float) or word not in map(value_of, column.cells[:9]),
            f"{row} holds the answer {column.name!r} among what may be names: give --header 0 if"
            f" it holds answers, or --header {row.split()[1]} if names",
        )


class Sieve:
    """Parts the rows of data from the others, and keeps the numbers of both."""

    def __init__(self, body: Body, header: Cells | None) -> None:
        self.body, self.header = body, header
        self.kept, self.remarks, self.longer = array("q"), list[int](), list[int]()

    def data(self, rows: Iterable[Row]) -> Iterator[Cells]:
        """All of one width. Only a row that does not begin and end with a spin is looked into."""
        body, spins = self.body, set[str]()
        width, first, last = body.width, body.places[0], body.places[-1]
        for number, cells in rows:
            is_plain = len(cells) == width and (
                (cells[first] in spins and cells[last] in spins)
                or (body.has_strings and STRING.fullmatch(cells[first]))
            )
            if not is_plain:
                if self._is_remark(cells):
                    self.remarks += [number] * bool(len(cells) > 1 or cells[0].strip())
                    continue
                self.longer += [number] * (layout.filled_width(cells) > width)
                cells = cells if len(cells) == width else _fitted(number, cells, body)
                spins |= {cells[k] for k in (first, last) if body.is_spin(cells[k])}
            self.kept.append(number)
            yield cells

    def _is_remark(self, cells: Cells) -> bool:
        """A blank row, a comment, a line of text, the header again, or a row of totals."""
        body, fits = self.body, len(cells) == self.body.width
        answers = body.answers(cells)
        if all(value_of(answer) in body.gaps for answer in answers):  # dashes are a row of units
            return not ("".join(answers).strip(" -") or (body.blank_is_spin and fits))
        if layout.is_comment(cells) and not (fits and body.is_data(cells)):
            return True
        if all(body.is_spin(answer) or value_of(answer) in body.gaps for answer in answers):
            return False
        if str(value_of(cells[0])).rstrip(":") in TOTALS or cells == self.header:
            return True
        is_line = not fits or (layout.filled_width(cells) == 1 and len(body.places) > 1)
        return is_line and not body.is_spin(cells[0]) and not body.is_data(cells)


def _fitted(number: int, cells: Cells, body: Body) -> Cells:
    """A row may end before the last labels, or go on with a remark, but not with spins."""
    ragged = f"row {number} has {len(cells)} cells, but other rows have {body.width}"
    if len(cells) < body.width:
        fit = (body.is_spin(cell) or value_of(cell) in body.gaps for cell in body.answers(cells))
        require(len(cells) > body.places[-1] and all(fit), f"{ragged}: write NA for no answer")
    require(not any(map(body.is_spin, cells[body.width :])), ragged)
    return [*cells, *[""] * body.width][: body.width]


def _columns(
    rows: Iterator[Cells], names: Sequence[str | None], numbers: Sequence[int]
) -> list[Column]:
    width = len(names)
    known, parts = [Codes() for _ in names], []
    while cells := reduce(iadd, islice(rows, max(CELLS_AT_ONCE // width, 128)), list[str]()):
        parts.append([codes.of(cells[k::width]) for k, codes in enumerate(known)])
    require(parts, NO_SPINS)
    return [
        Column(number, name, list(codes), np.concatenate(part))
        for number, name, codes, *part in zip(numbers, names, known, *parts, strict=True)
    ]


def _transposed(rows: Iterable[Row], notes: list[str]) -> tuple[Iterator[Row], list[int]]:
    """The file's columns, and the numbers of the rows that they run through."""
    lines = {n: list(map(sys.intern, cells)) for n, cells in rows if any(map(str.strip, cells))}
    require(lines, "the file is empty")
    width = mode(map(len, reversed(lines.values())))
    if width == 1:  # strings of digits, one for each spin
        lines = {n: list(cells[0]) if cells[0].isdecimal() else cells for n, cells in lines.items()}
        width = mode(map(len, reversed(lines.values())))
    texts = [n for n, cells in lines.items() if 2 * layout.filled_width(cells) < width]
    texts = [n for n in texts if not layout.are_numbers(lines[n][-1:])]
    notes += _left_out("as holding no spins:", "row", texts)
    lines = {n: cells for n, cells in lines.items() if n not in texts}
    require(lines, NO_SPINS)
    for k, (number, cells) in enumerate(lines.items()):
        if k == 0 and len(cells) == width - 1 and len(set(cells)) == len(cells):
            cells.insert(0, "")  # R's header
        require(
            len(cells) == width, f"row {number} has {len(cells)} cells, but other rows have {width}"
        )
    return enumerate(zip(*lines.values(), strict=True), 1), list(lines)


def _left_out(what: str, word: str, numbers: Sequence[int]) -> list[str]:
    more = f" and {len(numbers) - 10:,} more" if len(numbers) > 10 else ""
    listed = f"{word}{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"
    return [f"left out, {what} {listed}"] if numbers else []
