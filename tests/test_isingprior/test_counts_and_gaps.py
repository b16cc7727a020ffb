"""Tables as they are: rows with counts, and missing answers."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import logsumexp

from isingprior import DataWarning, InputError, IsingModel, MonteCarloSettings, learn, sample
from isingprior.enumeration import all_states, probabilities
from isingprior.learners.exact import unpack
from isingprior.learners.methods import METHODS

pytestmark = pytest.mark.filterwarnings("ignore::isingprior.DataWarning")


@pytest.mark.parametrize("method", METHODS)
def test_counts_are_repeated_rows(planted, rng, method):
    counts = rng.multinomial(3000, probabilities(planted(4)))
    counts[5] = 0
    options = {"settings": MonteCarloSettings(steps=40, sweeps=3)}
    counted = learn(all_states(4), method, counts=counts, **options)
    repeated = learn(all_states(4).repeat(counts, axis=0), method, **options)
    assert counted.samples == len(counted.examples) == counts.sum()
    assert_allclose(counted.w, repeated.w, atol=0.02 if method == "mc" else 1e-4)
    assert_allclose(counted.h, repeated.h, atol=0.02 if method == "mc" else 1e-4)


@pytest.mark.parametrize("method", ["exact", "plm", "sparse"])
def test_vast_counts_give_the_planted_model(planted, method):
    model = planted(4)
    found = learn(all_states(4), method, counts=np.rint(1e12 * probabilities(model)))
    assert_allclose(found.w, model.w, atol=1e-4)


def test_counted_rows_have_the_error_bars_of_shuffled_ones(planted, rng):
    counts = rng.multinomial(5000, probabilities(planted(3)))
    counted = learn(all_states(3), counts=counts, resamples=60)
    repeated = learn(rng.permutation(all_states(3).repeat(counts, axis=0)), resamples=60)
    assert_allclose(counted.w_error, repeated.w_error, rtol=0.4)


@pytest.mark.parametrize("counts", [[1, 2], [1, 2, -1], [0.2, 0.3, 0.5], [1, np.nan, 1], [0, 0, 0]])
def test_what_is_no_count_is_refused(counts):
    with pytest.raises(InputError, match=r"counts|no row"):
        learn([[0, 1], [1, 1], [1, 0]], counts=counts)


def most_likely(answers):
    """The likelihood of the answers that are there, summed over all the states that fit them."""
    rows, counts = np.unique(np.nan_to_num(answers), axis=0, return_counts=True)
    states = all_states(size := rows.shape[1])
    fits = (rows[:, None] * states >= 0).all(axis=2)

    def loss(values):
        logs = -unpack(values, size).energy(states)
        return logsumexp(logs) - counts @ logsumexp(logs * fits, axis=1, b=fits) / len(answers)

    return unpack(minimize(loss, np.zeros(size * (size + 1) // 2)).x, size)


def test_missing_answers_give_the_model_of_their_exact_likelihood(rng, draw):
    """Spin 1 is mostly missing where spin 0 is up, so the complete rows alone would mislead."""
    chain = 0.6 * np.eye(4, k=1)
    spins = draw(IsingModel(chain + chain.T, [0.2, 0, -0.2, 0]), 4000)
    chance = np.array([0, 0.1, 0.2, 0.2]) + np.outer(spins[:, 0] > 0, [0, 0.5, 0, 0])
    answers = np.where(rng.random(spins.shape) < chance, np.nan, spins)
    with pytest.warns(DataWarning, match=f"{np.isnan(answers).sum():,} answers are missing"):
        found = learn(answers)
    best, complete = most_likely(answers), learn(answers[~np.isnan(answers).any(axis=1)])
    assert (found.method, found.samples) == ("plm", 4000)
    assert_allclose(found.w, best.w, atol=0.015)
    assert_allclose(found.h, best.h, atol=0.015)
    assert abs(complete.h - best.h).max() > 0.3
    assert (found.examples == spins)[~np.isnan(answers)].all() and found.examples.all()

    rows, counts = np.unique(np.nan_to_num(answers), axis=0, return_counts=True)
    assert_allclose(learn(np.where(rows, rows, np.nan), counts=counts).w, best.w, atol=0.015)


@pytest.mark.parametrize("method", ["nmf", "ba", "mc", "exact"])
def test_a_learner_that_cannot_use_missing_answers_names_those_that_can(method):
    with pytest.raises(InputError, match=r"missing answers.*: use plm or sparse"):
        learn([[0, 1], [1, np.nan], [1, 0]], method)


@pytest.mark.parametrize("method", ["plm", "sparse"])
def test_what_the_gaps_leave_undecided_is_named(rng, method):
    answers = (rng.random((200, 5)) < 0.5).astype(float)
    answers[:100, 0] = answers[100:, 1] = answers[:, 2] = answers[7] = answers[::2, 3] = np.nan
    answers[:, 3] *= 0
    model = learn(answers, method, names="abcde", resamples=2)
    notes = " ".join(model.notes)
    assert "(a, b) are never answered together" in notes
    assert "the spins c, d never change" in notes
    assert f"{np.isnan(answers).sum()} answers are missing" in notes
    assert "no answer at all: 1 of the 200 rows" in notes
    assert (model.samples, model.h[2], model.w_error[0, 1]) == (199, 0, 1)
    assert model.h[3] < -2 and abs(model.w).max() < 0.5


def test_a_missing_answer_does_not_cost_the_default_its_likeness_to_the_data(bursts):
    answers = bursts[:3000, :12].astype(float)
    answers[0, 0] = answers[1:300, 1] = np.nan
    assert "not like its data" in learn(answers, "sparse").notes[-1]
    model = learn(answers, resamples=2)
    assert model.method == "exact" and "plm only drew the missing answers" in model.notes[1]
    assert (sample(model, 2000, 100) > 0).mean() == pytest.approx(np.nanmean(answers), abs=0.006)


def test_counts_may_be_a_column_of_a_data_frame():
    frame = pd.DataFrame({"a": [1, 0, 1, 0], "b": [1, 0, 0, 1], "count": [40, 40, 10, 10]})
    for counts in ("count", frame["count"]):
        model = learn(frame, counts=counts)
        assert (model.names, model.w[0, 1]) == (("a", "b"), pytest.approx(np.log(16) / 4))


def test_counts_and_gaps_on_the_gpu(cupy, planted, draw, rng, monkeypatch):
    monkeypatch.setattr("isingprior.learners.missing.COPIES", 256)  # the devices draw differently
    answers = np.where(rng.random((300, 4)) < 0.1, np.nan, draw(planted(4), 300))
    options = {"counts": rng.integers(3, size=300), "resamples": 2}
    on_cpu, on_gpu = (learn(x, "sparse", **options) for x in (answers, cupy.asarray(answers)))
    assert_allclose(on_gpu.w.get(), on_cpu.w, atol=0.015)
