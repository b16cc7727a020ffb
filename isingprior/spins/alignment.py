"""A table's columns as the spins of a model: in its order, and with its value for +1."""

from dataclasses import replace

import numpy as np

from escher_ising.backend import array_module
from escher_ising.errors import require
from isingprior.spins.arrays import Table
from isingprior.spins.spelling import Spelling, spelling_notes

type Names = tuple[str, ...]


def in_order(table: Table, names: Names | None) -> Table:
    """Columns go by their names. Only 0, 1, 2, ... and 1, 2, 3, ... are no names, but places."""
    if names is None or table.names is None or names == table.names:
        return table
    places = {name: k for k, name in enumerate(table.names)}
    if sorted(places) != sorted(names):
        ours = next((name for name in names if name not in places), names[0])
        theirs = next((name for name in places if name not in names), table.names[0])
        require(
            _are_places(names) or _are_places(table.names),
            f"the data have the column {theirs!r} where the model has {ours!r}",
        )
        return table
    order = [places[name] for name in names]
    spins = table.spins[:, array_module(table.spins).asarray(order)]
    spelling = table.spelling and tuple(table.spelling[k] for k in order)
    return replace(table, spins=spins, names=names, spelling=spelling)


def _are_places(names: Names) -> bool:
    return any(names == tuple(map(str, range(k, k + len(names)))) for k in (0, 1))


def respelled(table: Table, spelling: Spelling | None) -> Table:
    """Each value keeps the sign that it has in `spelling`, unless the user has said otherwise."""
    if spelling is None or table.spelling is None or table.spelling_is_given:
        return table
    turned = []
    for (down, up), own in zip(spelling, table.spelling, strict=True):
        turned.append(own == (up, down))
        require(
            turned[-1] or (own[0] != up and own[1] != down),
            f"its spins are spelled {','.join(own)}, but were {down},{up} before:"
            " spell them alike, or say with --values what stands for −1 and for +1",
        )
    if not any(turned):
        return table
    factors = array_module(table.spins).asarray(np.where(turned, -1, 1).astype(np.int8))
    new = tuple((b, a) if t else (a, b) for (a, b), t in zip(table.spelling, turned, strict=True))
    outdated = tuple(spelling_notes(table.spelling))
    notes = (*(note for note in table.notes if not note.endswith(outdated)), *spelling_notes(new))
    return replace(table, spins=table.spins * factors, spelling=new, notes=notes)
