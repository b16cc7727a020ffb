"""What was left out or chosen in reading a table. The notes are stored with a model."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby

import numpy as np

from escher_ising.backend import Array
from isingprior.spins import labels
from isingprior.spins.columns import Column, Sheet
from isingprior.spins.spelling import Value, show, value_of

MOST_NAMED = 10


def on_left_out(
    sheet: Sheet, columns: Sequence[Column], spins: Collection[Column], gaps: frozenset[Value]
) -> list[str]:
    """Names such as 9 and 99 may be somebody's answers, so then the header is not quoted."""
    is_header = 2 * sum(isinstance(value_of(c.name), float) for c in spins) < len(spins)

    def describe(column: Column) -> str:
        tally = column.tally(gaps)
        remark = {0: ", which is empty", 2: ", whose two values --columns would take for a spin"}
        title = sheet.title(column, with_name=is_header)
        return title + ("" if tally is None else remark.get(len(tally), ""))

    return [f"left out: {'; '.join(map(describe, columns))}"] if columns else []


def on_doubtful_spins(
    sheet: Sheet, columns: Sequence[Column], spins: Collection[Column]
) -> list[str]:
    """Those that are named like labels, or that labels part from the longest run of spins."""
    filled = [column for column in columns if len(column.cells) > 1 or column in spins]
    runs = [list(run) for are_spins, run in groupby(filled, spins.__contains__) if are_spins]
    longest = max(runs, key=len)
    block, named = set(longest), labels.named_like_labels(spins)
    doubtful = [c for c in spins if c not in block or c in named]
    more = f" and {len(doubtful) - MOST_NAMED:,} more" if doubtful[MOST_NAMED:] else ""
    titles = "; ".join(map(sheet.title, doubtful[:MOST_NAMED])) + more
    return [f"read as spins, though they may be labels for --leave-out: {titles}"] * bool(doubtful)


def on_counts(counts: Array | None) -> list[str]:
    if counts is None or counts.all():
        return []
    return [f"left out, as their count is 0: {(counts == 0).sum():,} of {len(counts):,} rows"]


def on_gaps(spins: Collection[Column], gaps: frozenset[Value]) -> list[str]:
    found: Counter[Value] = Counter()
    for column in spins:
        for code, value in enumerate(map(value_of, column.cells)):
            if value in gaps:
                found[value] += int(np.count_nonzero(column.codes == code))
    listed = [f"{'a blank' if v == '' else show(v)} ({n:,})" for v, n in found.most_common() if n]
    return [f"read as no answer: {', '.join(listed)}"] if listed else []
