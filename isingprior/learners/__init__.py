"""From binary data to an Ising model: the inverse Ising problem."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from escher_ising.backend import Array, array_module, to_host
from escher_ising.errors import require
from escher_ising.progress import Progress, silent
from escher_ising.seeds import random_stream
from isingprior.learned import DataWarning, LearnedModel
from isingprior.learners.examples import Examples
from isingprior.learners.methods import Learner, blas_threads_for
from isingprior.learners.missing import SWEEPS_FROM_SCRATCH, first_completion, redraw
from isingprior.learners.monte_carlo import DEFAULT_SETTINGS, MonteCarloSettings
from isingprior.learners.resampling import check_resamples, split, with_errors
from isingprior.learners.samples import Samples, samples_of
from isingprior.sampling import quick_check
from isingprior.spins import Table, as_table, row_chunks, spin_names
from isingprior.spins.row_values import checked_counts, checked_groups


def learn(
    spins: Any,
    method: str = "auto",
    *,
    counts: Any = None,
    ridge: float = 0,
    resamples: int = 0,
    groups: Any = None,
    names: Sequence[str] | None = None,
    patch: int | None = None,
    settings: MonteCarloSettings = DEFAULT_SETTINGS,
    seed: int = 0,
    progress: Progress = silent,
) -> LearnedModel:
    """The model of (samples, spins) data: an array, a DataFrame or a Table. NaN is no answer.

    method:    "nmf", "ba", "mc", "exact", "plm" or "sparse";
               "auto" takes exact where it fits, then mc, and plm past that
    counts:    how often each row was seen, or the name of the DataFrame's column that says so
    ridge:     the penalty (ridge / 2) Σ_{i<j} w_ij² on the mean log-likelihood;
               nmf and ba add it to the diagonal of the covariance
    resamples: how many fits to make for `w_error` and `h_error`; 50 is usual
    groups:    a label for each row, such as its picture; groups are resampled whole
    patch:     L, to say that the rows are patches of L × L pixels
    settings:  for mc

    >>> model = learn([[1, 1], [0, 0], [1, 0], [0, 1]], counts=[40, 40, 10, 10])
    >>> model.method, round(float(model.w[0, 1]), 4)  # log(40 · 40 / (10 · 10)) / 4
    ('exact', 0.6931)
    """
    learner = Learner(method, ridge, settings, seed, progress)
    table, counts = _table(spins, counts)
    size, names = table.spins.shape[1], table.names if names is None and not patch else names
    learner.check_size(size)
    check_resamples(resamples)
    fits = patch is None or (patch > 0 and patch**2 == size)
    require(fits, f"its {size} columns are not a patch of {patch} × {patch}")
    names = None if names is None else spin_names(size, names)
    with blas_threads_for(size):
        data, groups = _usable_rows(table.spins, counts, groups)
        parts = split(data, groups, learner) if resamples else []
    model = learner.fit(data, names)
    seen = len(table.spins) if counts is None else int(counts.sum())
    notes = (*table.notes, *_note_of_gaps(data, seen), *model.notes)
    if model.method == "sparse" or (method, model.method) == ("auto", "plm"):
        notes += tuple(filter(None, [quick_check(model, seed)]))
    model = replace(model, names=names, spelling=table.spelling, notes=notes)
    return finish(model, _examples(model, data, seed), parts, learner, resamples, patch)


def finish(
    model: LearnedModel,
    examples: Examples,
    groups: list[Samples],
    learner: Learner,
    resamples: int,
    patch: int | None = None,
) -> LearnedModel:
    """Add the examples and any error bars, and pass the notes on as warnings."""
    for note in model.notes:
        warnings.warn(note, DataWarning, stacklevel=3)
    model = replace(model, examples=examples.rows(), patch=patch)
    chosen = replace(learner, method=model.method or learner.method)
    if chosen.row.takes_missing or not any(group.missing for group in groups):
        learner = chosen  # so that every resample is fitted by the method that auto took
    return with_errors(model, groups, learner, resamples) if resamples else model


def _table(spins: Any, counts: Any) -> tuple[Table, Array | None]:
    """`counts` may be the name of a DataFrame's column, or the column itself."""
    if isinstance(counts, str):
        require(not isinstance(spins, Table), f"write load_table(..., counts={counts!r})")
        table, counts = as_table(spins, counts=counts), None
    elif (column := getattr(counts, "name", None)) in list(getattr(spins, "columns", [])):
        table = as_table(spins, leave_out=[column])
    else:
        table = as_table(spins)
    return table, checked_counts(table.counts if counts is None else counts, len(table.spins))


def _usable_rows(spins: Array, counts: Array | None, labels: Any) -> tuple[Samples, Any]:
    """The rows that were seen and that hold an answer, and their labels."""
    xp, used = array_module(spins), np.ones(len(spins), bool) if counts is None else counts > 0
    labels = checked_groups(labels, len(spins))
    if spins.dtype.kind == "f":
        spins = xp.where(xp.isnan(spins), 0, spins).astype(np.int8)
        used &= to_host(spins.any(axis=1))
    require(used.any(), "no row was seen, or holds an answer: nothing to learn")
    if not used.all():
        spins = spins[xp.asarray(np.flatnonzero(used))]
        counts, labels = (None if x is None else x[used] for x in (counts, labels))
    return samples_of(spins, None if counts is None else xp.asarray(counts)), labels


def _note_of_gaps(data: Samples, seen: int) -> list[str]:
    size, blank = data.rows.shape[1], seen - round(data.moments.count)
    missing = data.missing + blank * size
    are = "answer is" if missing == 1 else "answers are"
    note = f"{missing:,} {are} missing ({missing / seen / size:.1%}); all the others are used"
    if blank:
        note += f". Left out, with no answer at all: {blank:,} of the {seen:,} rows"
    return [note] if missing else []


def _examples(model: LearnedModel, data: Samples, seed: int) -> Examples:
    """Their missing answers are drawn from the model."""
    examples = Examples()
    for rows in row_chunks(data.rows):
        examples.add(data.rows[rows], None if data.counts is None else data.counts[rows])
    if not data.missing or model.data_means is None:
        return examples
    rng, spins, completed = random_stream(seed, 1), examples.rows(), Examples()
    start = first_completion(spins, model.data_means, rng)
    completed.add(redraw(model, start, spins == 0, SWEEPS_FROM_SCRATCH, rng))
    return completed
