"""Where a table's spins begin, and which row above them holds their names."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from escher_ising.errors import require
from isingprior.spins.columns import Choices, check_width, column_of, ticks_in
from isingprior.spins.rules import NO_SPINS, own_pairs
from isingprior.spins.spelling import WORDS, Value, known_pair, table_pair, value_of
from isingprior.spins.strings import is_string, string_columns

type Cells = Sequence[str]
type Row = tuple[int, Cells]  # with its number in the file, from 1

MOST_HEADERS = 3  # Qualtrics writes a name, a question and a key for each column
MOST_TITLES = 3  # that look like rows with few answers; more of them are such rows
TICKS = "its columns hold blanks and one answer each: give --values ,any if a blank means no"


@dataclass(frozen=True)
class Body:
    """What rows of data look like."""

    width: int
    filled: int  # the usual width without the blank cells on the right
    places: list[int]  # of the columns of spins
    spins: frozenset[Value]
    gaps: frozenset[Value]
    has_strings: bool
    blank_is_spin: bool

    def is_spin(self, cell: str) -> bool:
        return value_of(cell) in self.spins or (self.has_strings and is_string(cell))

    def answers(self, cells: Cells) -> list[str]:
        """What a row holds in the columns of spins, without the blanks."""
        return [cells[k] for k in self.places if k < len(cells) and cells[k].strip()]

    def is_full(self, cells: Cells) -> bool:
        """Whether it spans the table, as a title does not. R's header is one cell short."""
        filled = self.answers(cells) if len(cells) == self.width else [*filter(None, cells)]
        return len(cells) >= len(self.places) and 2 * len(filled) > len(self.places)

    def is_data(self, cells: Cells) -> bool:
        """Whether a row near the top is meant as data, even if it has a gap or a third value."""
        answers = self.answers(cells)
        is_sparse = self.blank_is_spin and len(cells) == self.width and not self.is_full(cells)
        if is_sparse and not (self.places[0] == 0 and cells[0].strip()):  # where a title stands
            return True
        if len(cells) != self.width and not all(map(self.is_spin, filter(None, cells))):
            return (
                not is_comment(cells) and len(answers) == len(self.places) and self._fits(answers)
            )
        if is_numbering(answers):  # as pandas names its columns
            has_corner = not cells[0].strip() and self.places[0] > 0
            return all(map(self.is_spin, answers)) and not has_corner
        repeats = len(set(answers)) < len(answers)
        return self._fits(answers) or (repeats and are_numbers(answers))

    def _fits(self, answers: list[str]) -> bool:
        fitting = sum(self.is_spin(cell) or value_of(cell) in self.gaps for cell in answers)
        return 2 * fitting > len(answers) or (fitting > 0 and len(set(answers)) < len(answers))


def is_comment(cells: Cells) -> bool:
    return cells[0].partition(" ")[0] in ("#", "##", "%", "//")


def is_numbering(cells: Cells) -> bool:
    values = list(map(value_of, cells))
    return len(cells) > 1 and any(values == list(range(k, k + len(cells))) for k in (0, 1))


def are_numbers(cells: Cells) -> bool:
    return all(isinstance(value_of(cell), float) for cell in cells)


def filled_width(cells: Cells) -> int:
    return next((k for k in range(len(cells), 0, -1) if cells[k - 1].strip()), 0)


def find_body(head: Sequence[Row], choices: Choices) -> Body:
    """From the first rows of the usual width, less the topmost, which may be titles and headers."""
    rows = [cells for _, cells in head if any(map(str.strip, cells))]
    require(rows, "the file is empty")
    check_width(width := mode(len(cells) for cells in rows[len(rows) // 2 :]))
    rows = [cells for cells in rows if len(cells) == width]
    lower = rows[min(len(rows) // 2, max(len(rows) // 4, MOST_HEADERS)) :]
    columns = [column_of(k, None, cells) for k, cells in enumerate(zip(*lower, strict=True))]
    gaps, strings = choices.gaps(columns), string_columns(columns)
    tallies = {column.number: tally for column in columns if (tally := column.tally(gaps))}
    pair = choices.pair or ([] if strings else table_pair([*tallies.values()]))
    ticks = {column.number: tick for column, (_, tick) in choices.ticks(columns).items()}
    spins = frozenset({*ticks.values(), *pair, *WORDS} - gaps - {""})
    places = [column.number for column in strings] or [
        k for k, t in tallies.items() if k in ticks or 2 * sum(t[v] for v in pair) >= t.total()
    ]
    are_ticks = len(places) < len({tick for _, tick in ticks_in(columns).values()} - gaps) > 1
    require(choices.pair or len(places) > 1 or not are_ticks, TICKS)
    require(places, NO_SPINS)
    if not strings:  # a row may hold its only answers in columns with another pair
        rest = {c: tallies[c.number] for c in columns if c.number in tallies.keys() - places}
        own = {*own_pairs(rest, len(places), are_chosen=False)}
        own |= {c for c, tally in rest.items() if len(tally) == 2 and known_pair({*tally})}
        places = sorted([*places, *(column.number for column in own)])
        spins |= {value for column in own for value in rest[column]}
    filled = max(mode(map(filled_width, lower)), places[-1] + 1)
    return Body(width, filled, places, spins, gaps, bool(strings), "" in choices.pair)


def find_top(head: Sequence[Row], body: Body, header: int | None) -> tuple[int, int | None]:
    """The places in `head` of the first row of data, and of the header if there is one."""
    rows, numbers = [cells for _, cells in head], [number for number, _ in head]
    require(not header or header in numbers, f"--header {header}: that row holds no names")
    given = [numbers.index(header)] if header else []
    headers = [] if header == 0 else _headers(head, body, given)
    start = headers[-1] + 1 if headers else 0
    while not headers and start < len(rows) and _is_title(rows[start], body):
        start += 1
    by_names = sorted(headers, key=lambda k: -len(set(body.answers(rows[k]))))
    return start, next(iter(given + by_names), None)


def _headers(head: Sequence[Row], body: Body, given: list[int]) -> list[int]:
    """The last unbroken run of rows that span the table and stand above its data."""
    run, sparse_rows = list(given), 0
    for k in range(run[0] + 1 if run else 0, len(head)):
        (number, cells), (above, cells_above) = head[k], head[k - 1]
        if not body.is_full(uncommented(cells)) or filled_width(cells) > body.width + 1:
            sparse_rows += (
                len(cells) == body.width and body.is_data(cells) and any(body.answers(cells))
            )
            if sparse_rows > MOST_TITLES:
                break
            continue
        answers = body.answers(cells)
        are_names = is_numbering(answers) and not all(map(body.is_spin, answers))
        if body.is_data(cells) or (run and are_numbers(answers) and not are_names):
            break
        goes_on = run[-1:] == [k - 1] and number == above + 1 and not is_comment(cells_above)
        run = [*run, k] if goes_on else [k]
    return run if len(run) <= MOST_HEADERS else run[:1]  # the others are data in another spelling


def _is_title(cells: Cells, body: Body) -> bool:
    return not (body.is_data(cells) or (len(cells) == body.width and body.is_full(cells)))


def uncommented(cells: Cells) -> list[str]:
    """The names in a header such as NumPy's, `# a b c`."""
    names = [" ".join(cell.split()) for cell in cells]
    return [names[0][1:].strip(), *names[1:]] if names[0][:2] in ("# ", "% ") else names


def names_in(cells: Cells, body: Body) -> list[str]:
    """A name for each column. R gives none to its row names, and starts with the next."""
    names = uncommented(cells)
    names = names[1:] if names[0] in ("#", "%") and len(names) > body.width else names
    unnamed = body.filled - len(names)
    names = [""] * unnamed + names if 0 < unnamed <= body.places[0] else names
    return (names + [""] * body.width)[: body.width]
