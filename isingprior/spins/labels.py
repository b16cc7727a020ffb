"""Columns that are no spins: labels, which are left out, and counts, which never are."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from escher_ising.backend import Array
from escher_ising.errors import InputError
from isingprior.spins.columns import Column, Sheet

LABEL_WORDS = {
    *("", "unnamed", "index", "id", "no", "nr", "row", "label", "name", "code", "key"),
    *("subject", "participant", "respondent", "patient", "person", "case", "sample"),
    *("trial", "block", "session", "run", "wave", "group", "condition", "site", "bin", "frame"),
    *("t", "time", "timestamp", "date", "day", "year", "duration", "seconds", "ms", "progress"),
    *("age", "sex", "gender", "score", "note", "notes", "remark", "remarks", "comment", "comments"),
}
COUNT_WORDS = {"n", "count", "counts", "freq", "frequency", "weight", "weights", "wt", "times"}
COUNT_WORDS |= {"occurrences", "multiplicity", "probability", "prob", "proportion"}
MANY_ROWS = 100  # so many counts do not all differ


def _words(column: Column) -> list[str]:
    """Of a short name, such as "SubjectID" or "time (s)". A longer one is a question."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", column.name or "")
    is_blank = column.name is not None and not column.name.strip("# ")
    return [""] if is_blank else [word.lower() for word in words] if len(words) <= 3 else []


def is_named_label(column: Column) -> bool:
    return not LABEL_WORDS.isdisjoint(_words(column))


def is_named_counts(column: Column) -> bool:
    return not COUNT_WORDS.isdisjoint(_words(column))


def has_label_name(column: Column) -> bool:
    return is_named_label(column) or is_named_counts(column)


def named_like_labels(spins: Collection[Column]) -> set[Column]:
    """A numbered series, such as t0, t1 and t2, is no set of labels."""
    stems = {column: re.sub(r"\d+", "#", column.name or "") for column in spins}
    members = Counter(stems.values())
    return {column for column in spins if has_label_name(column) and members[stems[column]] < 3}


def may_be_counts(column: Column, spins: Array, labels: Sequence[Column]) -> bool:
    """Whether its name says so; or it has none, or no two rows are alike.

    A column that numbers the rows does not count them.
    """
    first_cells = [str(cell).strip() for cell in column.cells[:20]]
    if 2 * sum(cell[:1].isdecimal() for cell in first_cells) <= len(first_cells):
        return False
    if is_named_counts(column):
        return True
    if _is_key(column) or not (column.name is None or _rows_differ(column, spins, labels)):
        return False
    numbers = column.numbers()
    steps, are_shares = np.diff(numbers), abs(numbers.sum() - 1) < 0.01
    is_index = np.allclose(steps, steps[:1]) and (numbers[0] == 0 or (abs(steps) <= 1).all())
    if is_index or not (are_shares or np.mean(numbers % 1 == 0) > 0.5):
        return False
    return not (steps > 0).all() or _rows_differ(column, spins, labels)


def _is_key(column: Column) -> bool:
    """It never repeats, under a blank or, in many rows, under a name such as id."""
    rows, is_blank = len(column.codes), _words(column) in ([""], ["unnamed"])
    return len(column.cells) == rows and (is_blank or (is_named_label(column) and rows > MANY_ROWS))


def _rows_differ(column: Column, spins: Array, labels: Sequence[Column]) -> bool:
    """Rows that were counted in groups, such as sites, differ in their spins or in their group."""
    groups = [c.codes for c in labels if c is not column and 2 * len(c.cells) <= len(spins)]
    seen = set()
    for row in zip(map(bytes, spins), *groups, strict=True):
        if row in seen:
            return False
        seen.add(row)
    return True


def counts_in(sheet: Sheet, column: Column) -> Array:
    counts = column.numbers()
    if (
        wrong := _has_thousands(column)
        | ~((counts >= 0) & (counts < 2**53) & (counts == np.rint(counts)))
    ).any():
        raise InputError(f"{sheet.holds(int(wrong.argmax()), column)}, which is no count")
    return counts.astype(np.int64)


def _has_thousands(column: Column) -> Array:
    """Beside 500, 2.000 is not two."""
    found = np.array(
        [bool(re.fullmatch(r"\d+[.,]000", str(cell).strip())) for cell in column.cells]
    )
    return found[column.codes] & ~found.all()
