"""How a table spells its spins: which two values stand for −1 and +1, and which for no answer."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

type Value = float | str
type Pair = tuple[Value, Value]  # down, up
type Spelling = tuple[tuple[str, str], ...]  # the pair of each spin, as text
type Tally = Counter[Value]  # how often a column holds each value, without its gaps

GAPS = frozenset(["", "?", ".", "-", "na", "n/a", "n.a.", "nan", "<na>", "null"])
GAPS |= {"#n/a", "#null!", "missing"}  # of Excel, SPSS and Julia
PLAIN: list[Pair] = [(0, 1), (-1, 1), ("false", "true"), ("no", "yes"), ("n", "y"), ("f", "t")]
KNOWN: list[Pair] = [
    *PLAIN,
    *[("-", "+"), ("off", "on"), ("low", "high"), ("absent", "present"), ("nay", "yea")],
    *[("disagree", "agree"), ("incorrect", "correct"), ("unchecked", "checked")],
    *[("nein", "ja"), ("falsch", "wahr"), ("non", "oui"), ("faux", "vrai"), ("nee", "ja")],
]
WORDS = frozenset(value for pair in KNOWN for value in pair)
# A whole row in one cell, as in 0110 or YNNY.
STRING = re.compile(r"[01?]{2,}|[12?]{2,}|[-+?]{2,}|[yn?]{2,}|[tf?]{2,}", re.IGNORECASE)
PADDING = " \t\r\n\xa0\"'[]"


def value_of(cell: object) -> Value:
    """A cell's number or else its word, whatever the case and the padding.

    >>> [value_of(cell) for cell in ("1,0", "−1", " Yes", "NaN")]
    [1.0, -1.0, 'yes', 'nan']
    """
    if cell is None:
        return ""
    word = str(cell).strip(PADDING).casefold().replace("−", "-").replace("–", "-")
    try:
        number = float(word.replace(",", "."))
    except ValueError:
        return word
    return number if math.isfinite(number) and "_" not in word else word


def show(value: Value) -> str:
    return repr(value[:30]) if isinstance(value, str) else f"{value:.10g}"


def as_text(pair: Pair) -> tuple[str, str]:
    down, up = (value if isinstance(value, str) else show(value) for value in pair)
    return down, up


def spelling_notes(pairs: Iterable[Pair]) -> list[str]:
    """One for each pair whose signs do not go without saying."""
    unusual = dict.fromkeys((value_of(down), value_of(up)) for down, up in dict.fromkeys(pairs))
    notes = {pair: f"{show(pair[0])} is read as −1, and {show(pair[1])} as +1" for pair in unusual}
    return [note for pair, note in notes.items() if pair not in PLAIN]


def known_pair(values: set[Value]) -> Pair | None:
    return next((pair for pair in KNOWN if values <= set(pair)), None)


def ordered(values: set[Value]) -> Pair:
    """Of two values that are no known pair, the later in order of number or alphabet is up."""
    down, up = sorted(values, key=lambda value: (isinstance(value, str), value))
    return known_pair(values) or (down, up)


def table_pair(tallies: Sequence[Tally]) -> set[Value]:
    """The value found in the most columns, and the one most often found beside it."""
    cells: Tally = Counter()
    for tally in tallies:
        cells.update(tally)
    if not cells:
        return set()
    # A column that never changes may be a label, so it counts only with a value such as "no".
    columns = Counter(v for tally in tallies for v in tally if len(tally) > 1 or v in WORDS)
    first = max(cells, key=lambda v: (columns[v], v in WORDS, cells[v]))
    beside = Counter(value for tally in tallies if first in tally for value in tally)
    known = {value for pair in KNOWN if first in pair for value in pair}
    others = [value for value in cells if value != first and (beside[value] or value in known)]
    return {first, max(others, key=lambda v: (beside[v], v in known, cells[v]), default=first)}


def pairs_in_use(tallies: Sequence[Tally], pair: Pair) -> list[Pair]:
    """The table's pair, and each known one that a column holds, if it shares no value with them."""
    pairs = [pair]
    for down, up in KNOWN:
        is_new = not any(down in other or up in other for other in pairs)
        if is_new and any(down in tally and up in tally for tally in tallies):
            pairs.append((down, up))
    return pairs


def spins_of(pairs: Sequence[Pair]) -> dict[Value, int]:
    return {value: spin for pair in pairs for value, spin in zip(pair, (-1, 1), strict=True)}
