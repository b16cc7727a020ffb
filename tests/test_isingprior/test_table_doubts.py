"""Tables that could be misread: each is read rightly, or refused with advice that works."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from scipy import io

from escher_ising.errors import Notice
from isingprior import InputError, as_table, load_model, load_table, score
from isingprior.spins import aligned, as_spins


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def frame(rng):
    return pd.DataFrame(rng.integers(2, size=(300, 3)), columns=[*"abc"])


def load(frame, index=False, names=True, **options):
    frame.to_csv("t.csv", index=index, header=names)
    return load_table("t.csv", **options)


def advice(option, *arguments, **options):
    with pytest.raises(InputError) as refusal:
        load(*arguments, **options)
    return re.search(rf"--{option} (\S+)", str(refusal.value))[1]


def model_of(table):
    return SimpleNamespace(size=table.spins.shape[1], names=table.names, spelling=table.spelling)


@pytest.mark.parametrize("name", ["No. of cases", "No", "group size", "sample size", "cases", 0])
@pytest.mark.parametrize("groups", [[], ["site"], ["year", "site"]])
@pytest.mark.parametrize("index", [False, True])
def test_counts_are_not_dropped_whatever_their_name_and_groups(frame, rng, name, groups, index):
    frame = frame.assign(site=rng.choice([*"ABC"], 300), year=rng.choice([2020, 2021], 300))
    counted = frame.groupby([*groups, *"abc"]).size().reset_index(name=name)
    key = advice("counts", counted, index)
    assert load(counted, index, counts=key).counts.sum() == 300


def test_keys_are_no_counts_and_one_option_settles_all_other_numbers(rng):
    frame = pd.DataFrame(rng.integers(2, size=(120, 40))).add_prefix("q")
    frame = frame.assign(id=rng.permutation(120) * 7).sample(frac=1, random_state=0)
    assert load(frame, index=True).spins.shape == (120, 40)
    frame = frame.assign(age=rng.integers(18, 80, 120), height=rng.integers(150, 200, 120))
    assert load(frame, leave_out=advice("leave-out", frame)).spins.shape == (120, 40)


def test_columns_that_are_named_by_numbers_go_by_name(frame):
    model = model_of(table := as_table(frame.set_axis([12, 15, 23], axis=1)))
    assert_array_equal(as_spins({23: frame.c, 12: frame.a, 15: frame.b}, model), table.spins)
    for places in ([0, 1, 2], [1, 2, 3]):
        assert_array_equal(as_spins(frame.set_axis(places, axis=1), model), table.spins)
    with pytest.raises(InputError, match="column '41' where the model has '15'"):
        aligned(frame.set_axis([23, 41, 12], axis=1), model)


def test_a_model_s_spelling_is_used_again_or_the_conflict_refused(frame):
    spins, model = as_spins(frame), model_of(load(2 - frame, values="2,1"))
    again = aligned(load(2 - frame[[*"cab"]]), model)
    assert again.notes == ("2 is read as −1, and 1 as +1",)
    for data in (again, 2 - frame, 2 - frame.to_numpy(), spins, frame):
        assert_array_equal(as_spins(data, model), spins)
    assert_array_equal(as_spins(load(frame + 1, values="1,2"), model), spins)
    with pytest.raises(InputError, match="spelled 1,2, but were 0,1 before"):
        aligned(frame + 1, model_of(as_table(frame)))


def test_a_stored_model_reads_its_data_as_it_was_learned(run, frame):
    frame = frame.assign(a=frame.a * frame.b)
    (2 - frame).to_csv("t.csv", index=False)
    assert run("learn", "t.csv", "--values", "2,1", "--out", "m.npz")[0] == 0
    assert run("score", "m.npz", "t.csv") == run("score", "m.npz", "t.csv", "--values", "2,1")
    model = load_model("m.npz")
    assert_array_equal(model.energy(2 - frame[[*"cab"]]), model.energy(as_spins(frame)))
    row = frame.query("a == 0 and b == 0 and c == 1").iloc[0]
    assert model.energy(2 - row[[*"cab"]]) == model.energy([-1, -1, 1])


def test_tables_that_disagree_on_a_value_are_not_joined(run, frame):
    frame.to_csv("1.csv", index=False)
    (frame + 1).to_csv("2.csv", index=False)
    status, _, messages = run("learn", "1.csv", "2.csv", "--out", "m.npz")
    assert status == 1 and "2.csv: its spins are spelled 1,2" in messages


def test_none_is_an_answer_and_each_gap_is_named(frame, rng):
    with pytest.raises(InputError, match="a third value"):
        load(pd.DataFrame(rng.choice(["None", "Mild", "Severe"], (50, 3)), columns=[*"abc"]))
    frame = frame.astype(object)
    frame.iloc[5:8, 0], frame.iloc[9, 1:] = "missing", None
    for table in (load(frame), as_table(frame.to_dict("list"))):
        assert table.notes == ("read as no answer: 'missing' (3), a blank (2)",)


def test_a_spin_that_may_be_a_label_is_named(frame):
    table = frame.assign(sex=frame.a, weight=frame.b)
    table.insert(0, "who", [f"R_{k}" for k in range(300)])
    table.insert(0, "Finished", frame.c)
    assert re.findall(r"'(\w+)'", load(table).notes[1]) == ["Finished", "sex", "weight"]
    assert len(load(table, columns="a:sex").notes) == 1


def test_a_stray_number_of_spikes_is_not_taken_for_counts(frame):
    frame.loc[9, "b"] = 2
    with pytest.raises(InputError, match="spike counts") as refusal:
        load(frame)
    assert "--counts" not in str(refusal.value)
    assert f"count is 0: {sum(frame.b == 0)} of 300 rows" in load(frame, counts="b").notes[-1]


@pytest.mark.parametrize("index", [False, True])
def test_under_a_header_of_numbers_the_advice_names_the_right_column(rng, index):
    frame = pd.DataFrame(rng.integers(2, size=(50, 6)))
    frame.loc[7, 2] = 2
    key = advice("leave-out", frame, index)
    assert load(frame, index, leave_out=key).names == (*"01345",)
    with pytest.raises(InputError, match=r"3 may be a name or a number: write @\d for .*'3'"):
        load(frame, index, leave_out="3")


@pytest.mark.parametrize("first", [["Refused"] * 3, ["Refused", "Yes", "Skipped"]])
def test_a_respondent_does_not_become_the_header(frame, first):
    frame = frame.replace({0: "No", 1: "Yes"}).rename(index="p{}@example.org".format)
    frame.iloc[0] = first
    assert advice("header", frame, True, names=False) == "0"
    table = load(frame, True, names=False, header=0, missing="Refused,Skipped")
    assert len(table.spins) == 300 and "@" not in str(table.notes)


def test_a_header_of_codes_is_not_quoted_and_names_may_not_repeat(frame):
    frame.iloc[0] = 7, 8, 9
    assert "@" not in str(load(frame.rename(index="p{}@x".format), True, names=False).notes)
    for read in (load, as_table):
        with pytest.raises(InputError, match="same name"):
            read(frame[1:].set_axis([*"aba"], axis=1))


@pytest.mark.parametrize(
    "line",
    [
        *("3d.npy --transpose", "3d.npy --transpose --spin-axis 1", "t.npy --header 1"),
        *("t.npy --encoding cp1252", "t.csv --sheet a", "t.csv --spin-axis 1", "t.csv --offset 1"),
        *("t.csv --full-range", "t.csv --method nmf --rounds 3", "a.png --counts n"),
        *("a.png --columns 1", "a.png --header 0"),
    ],
)
def test_an_option_that_does_not_apply_is_refused(run, frame, line):
    frame.to_csv("t.csv")
    np.save("t.npy", frame)
    np.save("3d.npy", frame.to_numpy().reshape(10, 30, 3))
    Image.new("L", (32, 32)).save("a.png")
    status, _, messages = run("learn", *line.split(), "--out", "m.npz")
    assert status == 1 and "not apply" in messages and not Path("m.npz").exists()


def test_a_table_that_was_read_takes_no_more_choices(frame):
    with pytest.raises(InputError, match="leave_out"):
        as_table(as_table(frame), leave_out="a")


@pytest.mark.parametrize("extra", [None, "counts", "groups"])
def test_rows_with_no_answer_are_not_scored(frame, planted, extra):
    model, rows = planted(3), np.vstack([np.full((900, 3), np.nan), frame])
    values = 1 + np.arange(1200) // 50
    expected = score(model, frame, **({extra: values[900:]} if extra else {}))
    with pytest.warns(Notice, match="no answer"):
        judged = score(model, rows, **({extra: values} if extra else {}))
    for name in ("rows", "log_likelihood", "error"):
        assert getattr(judged, name) == pytest.approx(getattr(expected, name))


def test_a_formula_without_a_value_is_no_missing_answer(frame):
    book = openpyxl.Workbook()
    for row in [[*"abc"], *frame[:20].to_numpy().tolist(), [0, 1]]:
        book.active.append(row)
    book.active["C22"].number_format = "0"  # stored, but blank
    book.save("t.xlsx")
    assert np.isnan(load_table("t.xlsx").spins).sum() == 1
    book.active["B5"] = "=1-A5"
    book.save("t.xlsx")
    with pytest.raises(InputError, match="row 5, column 2 holds a formula"):
        load_table("t.xlsx")


def test_a_cell_array_is_named(frame):
    trials = np.array([frame.to_numpy(), frame.to_numpy()[:100]], object)
    io.savemat("t.mat", {"trials": trials, "dt": 0.02})
    with pytest.raises(InputError, match=r"cell array.*vertcat"):
        load_table("t.mat")


def test_a_question_of_several_ticks_is_read_as_advised(frame):
    frame = frame.assign(rare=(frame.index == 299).astype(int))
    ticked = frame.apply(lambda column: column.map({0: "", 1: f"{column.name} pain"}))
    table = load(ticked.assign(language="EN"), values=advice("values", ticked))
    assert_array_equal(table.spins, as_spins(frame))


def test_a_blank_between_spaces_is_blamed_on_its_row(frame):
    frame = frame.astype(object).assign(age=20 + frame.index % 50)
    frame.iloc[5, 1] = ""
    frame.to_csv("t.txt", sep=" ", index=False)
    with pytest.raises(InputError, match="row 7 has 3 cells, but other rows have 4: write NA"):
        load_table("t.txt")


def test_ordered_categories_keep_their_order(frame):
    words = frame.apply(pd.Categorical.from_codes, categories=["never", "ever"], ordered=True)
    assert_array_equal(as_spins(words), as_spins(frame))
    assert as_table(words).notes == ("'never' is read as −1, and 'ever' as +1",)


def test_a_numbered_series_of_names_raises_no_doubt(rng):
    table = pd.DataFrame(rng.integers(2, size=(300, 5)), columns=["n0", "n1", "n2", "n10", "sex"])
    table.to_csv("spikes.csv", index=False)
    (note,) = load_table("spikes.csv").notes
    assert "sex" in note and "n1" not in note
