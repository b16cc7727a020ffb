"""From a user's table to a model, a score, CSV files and a plot."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import isingprior
from isingprior import IsingModel, LearnedModel, load_model, save_model
from isingprior.cli.held_out import split_pictures, split_rows
from isingprior.enumeration import all_states
from isingprior.files.export import export_model
from isingprior.plots.network import network_figure
from isingprior.spins import Table

CHAIN = IsingModel([[0, 0.6, 0], [0.6, 0, -0.4], [0, -0.4, 0]], [0.2, 0, -0.3])


@pytest.fixture
def answers(draw):
    return pd.DataFrame(np.where(draw(CHAIN, 2000) > 0, "yes", "no"), columns=[*"abc"])


def test_learn_says_what_it_chose_and_keeps_the_notes_but_no_rows(run, answers):
    answers.to_csv("answers")
    status, output, messages = run("learn", "answers", "./answers", "--out", "m.npz")
    model = load_model("m.npz")
    assert (status, model.names, model.examples) == (0, ("a", "b", "c"), None)
    assert "learned by exact from 2,000 samples" in output
    assert (messages, model.notes) == (
        "isingprior: note: left out: column 1\n",
        ("left out: column 1",),
    )
    assert run("learn", "answers", "--keep-examples", "--out", "m.npz")[0] == 0
    assert load_model("m.npz").examples.shape == (2000, 3)


def test_counts_and_split_files_give_the_model_of_the_rows(run, answers):
    answers.value_counts().to_csv("counted.csv")
    answers[:700].to_csv("1.csv", index=False)
    answers[700:][[*"cab"]].to_csv("2.csv", index=False)
    for inputs in (["counted.csv", "--counts", "count"], ["1.csv", "2.csv"]):
        assert run("learn", *inputs, "--out", "m.npz")[0] == 0
        assert_allclose(load_model("m.npz").w, isingprior.learn(answers).w, atol=1e-6)


def test_missing_answers_are_used_and_counted(run, answers):
    answers.loc[:299, "a"] = answers.loc[300:399, "c"] = None
    answers.to_csv("t.csv", index=False)
    _, output, messages = run("learn", "t.csv", "--method", "sparse", "--out", "m.npz")
    assert "2,000 samples" in output and "400 answers are missing" in messages
    assert_array_equal(np.sign(load_model("m.npz").w), np.sign(CHAIN.w))


@pytest.mark.parametrize("length", [10, 37, 1000])
def test_held_out_rows_are_stretches_and_no_row_is_on_both_sides(length):
    table = Table(np.arange(length)[:, None])
    seen, unseen = (part.spins[:, 0] for part in split_rows(table, 0.2, seed=0))
    assert sorted([*seen, *unseen]) == list(range(length))
    assert len(unseen) == round(0.2 * length)
    assert np.count_nonzero(np.diff(unseen) > 1) <= 9


def test_held_out_counts_and_pictures_add_up():
    table = Table(np.eye(2), counts=np.array([10_000, 30_000]))
    seen, unseen = split_rows(table, 0.25, seed=0)
    assert_array_equal(seen.counts + unseen.counts, table.counts)
    assert_allclose(unseen.counts, [2500, 7500], rtol=0.05)
    pictures = [Path(f"{k}.png") for k in range(8)]
    seen, unseen = split_pictures(pictures, 0.25, seed=0)
    assert (sorted(seen + unseen), len(unseen)) == (pictures, 2)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_the_held_out_score_is_that_of_rows_that_the_fit_never_saw(run, answers, request, device):
    if device == "cuda":
        request.getfixturevalue("cupy")
    answers.to_csv("t.csv", index=False)
    output = run("learn", "t.csv", "--held-out", 0.3, "--out", "m.npz", "--device", device)[1]
    spins, is_held = isingprior.as_table(answers).spins, np.arange(2000) % 200 >= 140
    model = isingprior.learn(spins[~is_held])
    assert_allclose(load_model("m.npz").w, model.w, atol=1e-6)
    log_z = np.log(np.exp(-model.energy(all_states(3))).sum())
    printed = float(re.search(r"of a row +(\S+)", output)[1])
    assert printed == pytest.approx(-model.energy(spins[is_held]).mean() - log_z, abs=1e-3)


def test_whole_pictures_are_held_out(run, photos):
    status, output, messages = run(
        "learn", photos, "--patch", 2, "--held-out", "25%", "--out", "m.npz"
    )
    assert status == 0 and re.search(r"held out of the fit: \d\.png\n", messages)
    assert f"from {3 * 128**2:,} samples" in output and f"held out: {128**2:,} rows" in output


def test_exported_parameters_give_the_same_distribution(run):
    errors = {"w_error": abs(CHAIN.w) / 10, "h_error": np.full(3, 0.1)}
    save_model(
        "m.npz", LearnedModel(CHAIN.w, CHAIN.h, names=("=1+1", 'Zoë, "Z"', "SEPT2"), **errors)
    )
    assert run("export", "m.npz", "--plot", "net.png")[0] == 0
    assert pd.read_csv("m-csv/edges.csv").to_numpy().tolist() == [
        ["'=1+1", 'Zoë, "Z"', 0.6, 0.06],
        ['Zoë, "Z"', "'SEPT2", -0.4, 0.04],
    ]
    assert run("export", "m.npz", "--zero-one")[0] == 0
    w = pd.read_csv("m-csv/matrix.csv", index_col=0).to_numpy()
    h, states = pd.read_csv("m-csv/nodes.csv")["field"].to_numpy(), all_states(3)
    n = (states + 1) / 2
    assert np.ptp(((n @ w / 2 + h) * n).sum(axis=1) + CHAIN.energy(states)) < 1e-9
    assert pd.read_csv("m-csv/matrix-errors.csv").iloc[0, 2] == 0.24


def test_fields_for_zero_and_one_are_exported_with_their_errors(run):
    """Of two variables, each field is the log odds while the other is 0: Woolf's error."""
    Path("t.csv").write_text("a,b,n\n0,0,4000\n0,1,400\n1,0,1500\n1,1,900\n")
    assert run("learn", "t.csv", "--counts", "n", "--resamples", 200, "--out", "m.npz")[0] == 0
    assert run("export", "m.npz", "--zero-one")[0] == 0
    expected = np.sqrt(1 / 4000 + 1 / np.array([1500, 400]))
    assert list(pd.read_csv("m-csv/nodes.csv")["error"]) == pytest.approx(expected, rel=0.2)


def test_an_export_replaces_only_its_own_files(run):
    save_model("m.npz", CHAIN)
    export_model("m-csv", LearnedModel(CHAIN.w, CHAIN.h, w_error=CHAIN.w, h_error=CHAIN.h))
    assert run("export", "m.npz")[0] == 0
    assert not Path("m-csv/matrix-errors.csv").exists()
    pd.read_csv("m-csv/nodes.csv").assign(remark="mine").to_csv("m-csv/nodes.csv")
    status, _, messages = run("export", "m.npz")
    assert status == 1 and "--overwrite" in messages
    assert "mine" in Path("m-csv/nodes.csv").read_text()
    assert run("export", "m.npz", "--overwrite")[0] == 0


def test_an_export_that_was_edited_as_text_is_kept(run):
    save_model("m.npz", CHAIN)
    assert run("export", "m.npz")[0] == run("export", "m.npz")[0] == 0
    edges = Path("m-csv/edges.csv")
    edges.write_bytes(edited := edges.read_bytes().replace(b'"1"', b'"Insomnia"'))
    assert (run("export", "m.npz")[0], edges.read_bytes()) == (1, edited)


def test_the_network_shows_names_signs_and_strengths():
    axes = network_figure(LearnedModel(CHAIN.w, CHAIN.h, names=("$a$", "b", "c"))).axes[0]
    assert {text.get_text() for text in axes.texts} == {r"\$a\$", "b", "c"}
    positive, negative = axes.collections
    assert positive.get_color()[0, 2] > 0.5 > negative.get_color()[0, 2]  # blue, and not
    assert positive.get_linewidths()[0] / negative.get_linewidths()[0] == pytest.approx(1.5)


@pytest.mark.parametrize(("size", "scale"), [(1, 0), (4, 0), (200, 0.1)])
def test_any_network_is_drawn_with_names_that_can_be_read(planted, size, scale):
    model = planted(size, scale)
    assert (
        min(size, 100) <= len(network_figure(LearnedModel(model.w, model.h)).axes[0].texts) <= 120
    )
