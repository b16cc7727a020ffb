"""Which columns are spins. Whatever is left out or chosen is noted, and the rest is refused."""

from collections import Counter

import numpy as np

from escher_ising.backend import Array
from escher_ising.errors import InputError, require
from isingprior.spins import labels, notes
from isingprior.spins.arrays import Table
from isingprior.spins.columns import Choices, Column, Sheet
from isingprior.spins.spelling import (
    KNOWN,
    Pair,
    Tally,
    Value,
    as_text,
    known_pair,
    ordered,
    pairs_in_use,
    show,
    spelling_notes,
    spins_of,
    table_pair,
    value_of,
)
from isingprior.spins.strings import split_strings, string_columns

type Spelled = dict[Column, list[Pair]]  # the columns of spins, and how each is spelled

NO_SPINS = "it holds no rows of spins, which are a pair of values such as 0 and 1"
STRAY = 2  # beside −1, +1, and 0 for a gap


def table_of_sheet(sheet: Sheet, choices: Choices) -> Table:
    counted = sheet.named(choices.counts)
    require(len(counted) <= 1, f"--counts names {len(counted)} columns: give the number of one")
    spared = {*counted, *sheet.named(choices.leave_out)}
    offered = [c for c in sheet.named(choices.columns) or sheet.columns if c not in spared]
    strings = string_columns(offered)
    columns = [part for c in offered for part in (split_strings(sheet, c) if c in strings else [c])]

    gaps = choices.gaps(columns)
    spelled = _spin_columns(columns, gaps, choices)
    names = _names(sheet, spelled)
    spins = _read(sheet, spelled, gaps)
    others = [c for c in sheet.columns if c not in spelled and c not in strings]
    if not counted:
        _refuse_counts(sheet, [c for c in columns if c not in spelled], spins, others)
    if len(spelled) == 1 < len(columns) and choices.columns is None:  # more likely a misreading
        (only,) = spelled
        raise InputError(f"only {sheet.title(only)} holds spins: name them with --columns")

    said = notes.on_left_out(sheet, [c for c in others if c not in counted], spelled, gaps)
    said += notes.on_doubtful_spins(sheet, columns, spelled) if choices.columns is None else []
    said += spelling_notes(pair for pairs in spelled.values() for pair in pairs)
    counts = labels.counts_in(sheet, counted[0]) if counted else None
    return Table(
        spins if spins.all() else np.where(spins, spins, np.float32("nan")),
        names,
        counts,
        (*said, *notes.on_gaps(spelled, gaps), *notes.on_counts(counts)),
        tuple(as_text(pairs[0]) for pairs in spelled.values()),
        spelling_is_given=bool(choices.pair),
    )


def _names(sheet: Sheet, spelled: Spelled) -> tuple[str, ...] | None:
    """No two may be the same. That also keeps a row of "Refused" from becoming the header."""
    if not any(column.name for column in spelled):
        return None
    named: dict[str, Column] = {}
    for k, column in enumerate(spelled, 1):
        if (first := named.setdefault(column.name or str(k), column)) is not column:
            raise InputError(
                f"{sheet.title(first)} and {sheet.title(column)} have the same name: rename one,"
                " or give --header 0 if these are answers"
            )
    return tuple(named)


def _refuse_counts(sheet: Sheet, unsure: list[Column], spins: Array, others: list[Column]) -> None:
    if found := [column for column in unsure if labels.may_be_counts(column, spins, others)]:
        likeliest = next(filter(labels.is_named_counts, found), found[-1])
        raise InputError(
            f"{sheet.holds(0, likeliest)}: give --counts {sheet.key(likeliest)} if the column"
            f" counts the rows, or else --leave-out {','.join(map(sheet.key, found))} or --columns"
        )


def _spin_columns(columns: list[Column], gaps: frozenset[Value], choices: Choices) -> Spelled:
    """Each column that holds the table's pair or one of its own, or that was asked for."""
    tallies = {column: tally for column in columns if (tally := column.tally(gaps))}
    require(tallies, NO_SPINS)
    pairs = pairs_in_use([*tallies.values()], _pair([*tallies.values()], columns, gaps, choices))
    spelled = {c: spelling for c, t in tallies.items() if (spelling := _spelling(c, t, pairs))}
    others = {column: tally for column, tally in tallies.items() if column not in spelled}
    spelled |= own_pairs(others, len(spelled), choices.columns is not None)
    spelled |= {column: [column.pair] for column in tallies if column.pair and not choices.pair}
    spelled |= {column: [pair] for column, pair in choices.ticks(columns).items()}
    if choices.columns is not None:
        spelled = dict.fromkeys(columns, pairs[:1]) | spelled
    require(spelled, NO_SPINS)
    return {column: spelled[column] for column in columns if column in spelled}


def _spelling(column: Column, tally: Tally, pairs: list[Pair]) -> list[Pair]:
    """None for a label. Known pairs may mix in a column, but 1 and 2 beside yes and no may not."""
    found = sum(tally[value] for value in spins_of(pairs))
    if not found or (labels.is_named_label(column) and 3 * found <= 2 * tally.total()):
        return []
    may_mix = pairs[0] in KNOWN or tally.keys().isdisjoint(pairs[0])
    allowed = [pair for pair in pairs if pair in KNOWN] if may_mix else pairs[:1]
    return sorted(allowed, key=lambda pair: -tally[pair[0]] - tally[pair[1]])  # its own comes first


def own_pairs(tallies: dict[Column, Tally], spins: int, are_chosen: bool) -> Spelled:
    """A column of two other values, such as a party beside its votes, is as a rule a label.

    It is a spin if another column has the same two, or if most columns have pairs of their own.
    """
    own = {c: ordered(set(tally)) for c, tally in tallies.items() if len(tally) == 2}
    if not are_chosen:
        own = {column: pair for column, pair in own.items() if not labels.has_label_name(column)}
    sharing, are_usual = Counter(own.values()), are_chosen or len(own) > spins
    return {column: [pair] for column, pair in own.items() if are_usual or sharing[pair] > 1}


def _pair(
    tallies: list[Tally], columns: list[Column], gaps: frozenset[Value], choices: Choices
) -> Pair:
    if choices.pair:
        return choices.pair[0], choices.pair[1]
    if len(values := table_pair(tallies)) == 2:
        return ordered(values)
    (only,) = values
    held = [set(map(value_of, column.cells)) for column in columns if len(column.cells) < 5]
    for gap in sorted({str(v) for values in held if only in values for v in values & gaps}):
        raise InputError(
            f"its only answer is {show(only)}: if {show(gap) if gap else 'a blank'} is the other"
            f" one, and not a missing one, give --values={gap},{show(only)}"
        )
    if (pair := known_pair(values)) is None:
        raise InputError(NO_SPINS)
    return pair


def _read(sheet: Sheet, spelled: Spelled, gaps: frozenset[Value]) -> Array:
    """(rows, spins) int8, with 0 for a gap. The first third value is refused."""
    spins = np.empty((len(spelled), len(sheet.rows)), np.int8)
    for line, (column, pairs) in zip(spins, spelled.items(), strict=True):
        meanings = dict.fromkeys(gaps, 0) | spins_of(pairs)
        meant = [meanings.get(value_of(cell), STRAY) for cell in column.cells]
        line[:] = np.array(meant, np.int8)[column.codes]
    if spins.max() == STRAY:
        row = int((spins.max(axis=0) == STRAY).argmax())
        column = list(spelled)[place := int(spins[:, row].argmax())]
        raise InputError(_third_value(sheet, row, column, spelled[column][0], spins[place]))
    return np.ascontiguousarray(spins.T)


def _third_value(sheet: Sheet, row: int, column: Column, pair: Pair, read: Array) -> str:
    """--counts is advised only for a column that does not look like spins."""
    key, are_numbers = sheet.key(column), column.numbers().min() >= 0
    is_unlike = len(column.cells) > 2 and (np.mean(read == STRAY) > 0.5 or -1 not in read)
    advice = ["give --missing if it marks no answer"]
    if are_numbers and (is_unlike or labels.is_named_counts(column)):
        advice.append(f"--counts {key} if it counts the rows")
    advice += ["--header if the row holds names"] * (row == 0)
    advice.append(f"or --leave-out {key} or --columns if the column is no spin")
    spikes = "; spike counts must first be made 0 or 1" if are_numbers and pair == (0, 1) else ""
    beside = f"a third value beside {show(pair[0])} and {show(pair[1])}"
    return f"{sheet.holds(row, column)}, {beside}: {', '.join(advice)}{spikes}"
