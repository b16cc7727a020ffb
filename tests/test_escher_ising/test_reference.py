"""The reference check passes what is unchanged, and fails whatever is not."""

import argparse
import json
from dataclasses import replace

import numpy as np
import pytest

from escher_ising import verify
from escher_ising.errors import InputError
from escher_ising.reference import Case, case_differences, load_case, relative_error, rewrite_case

CASE = Case(
    name="toy.double",
    about="Twice the input.",
    source="none",
    vouched_by="none",
    tolerance=1e-6,
    reason="exact",
    inputs=lambda rng: {"x": 1e-9 * rng.random((3, 3))},
    compute=lambda x: {"y": 2 * x, "total": 1e9 * x.sum()},
    recipe="`y` and its `total`",
)
BUGS = {
    "a lost factor, in a tiny output": lambda x: CASE.compute(x) | {"y": x},
    "swapped axes": lambda x: CASE.compute(x.T),
    "just past the tolerance": lambda x: CASE.compute(x * (1 + 2e-6)),
    "a shape that broadcasts": lambda x: CASE.compute(x[None]),
    "NaN in the last output": lambda x: CASE.compute(x) | {"total": np.nan},
    "a missing output": lambda x: {"y": 2 * x},
    "an error": lambda x: {"y": x @ x[:2]},
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(verify, "reference_folder", lambda: tmp_path)
    rewrite_case(CASE, tmp_path)
    return tmp_path


def run(cases, *options):
    parser = argparse.ArgumentParser()
    verify.add_arguments(parser)
    return verify.verify(cases, parser.parse_args(options))


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_an_unchanged_case_holds(device, folder, cupy, capsys):
    assert run([CASE], "--device", device) == 0
    row = capsys.readouterr().out.splitlines()[1].split()
    assert (row[0], row[-1]) == ("toy.double", "ok")


@pytest.mark.parametrize("bug", BUGS)
def test_a_bug_is_named_and_nothing_is_rewritten(bug, folder, capsys):
    stored = (folder / "toy.double.npz").read_bytes()
    assert run([replace(CASE, compute=BUGS[bug]), CASE]) == 1
    _, row, *details, next_row = capsys.readouterr().out.splitlines()
    assert row.endswith("DIFFERS") and details and next_row.endswith("ok")
    assert (folder / "toy.double.npz").read_bytes() == stored


def test_the_check_uses_the_stored_inputs(folder):
    assert {found.error for found in case_differences(replace(CASE, inputs=None), folder)} == {0}


def test_a_case_receives_its_inputs_on_the_device(folder, cupy):
    with pytest.raises(TypeError):
        case_differences(replace(CASE, compute=lambda x: {"y": np.asarray(x)}), folder, "cuda")


def test_rewriting_shows_what_changed_and_stores_it(folder, capsys):
    cases = [replace(CASE, compute=BUGS["swapped axes"]), replace(CASE, name="toy.added")]
    assert run(cases, "--rewrite") == 0
    _, changed, output, added, *arrays = capsys.readouterr().out.splitlines()
    assert changed.endswith("rewritten") and output.startswith("    out.y is off by")
    assert added.endswith("rewritten") and arrays[0] == "    in.x is new"
    assert run(cases) == 0
    manifest = json.loads((folder / "manifest.json").read_bytes())
    assert list(manifest["cases"]) == ["toy.added", "toy.double"]


def test_rewriting_an_unchanged_case_leaves_the_same_bytes(folder, capsys):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert run([CASE], "--rewrite") == 0
    assert capsys.readouterr().out.endswith("unchanged\n")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.fixture
def port(folder):
    """A port that knows only JSON: it reads the exported inputs, and writes what it is told to."""
    assert run([CASE], "--export", str(folder / "port")) == 0
    case = json.loads((folder / "port/toy.double.reference.json").read_text())
    assert case["outputs"]["y"]["shape"] == [3, 3] and case["inputs"]["x"]["type"] == "float64"
    x = case["inputs"]["x"]["values"]
    right = {"y": [[2 * value for value in row] for row in x], "total": [1e9 * sum(map(sum, x))]}

    def check(change, *names):
        text = change if isinstance(change, str) else json.dumps(right | change)
        (folder / "port/toy.double.json").write_text(text)
        cases = [replace(CASE, compute=None), replace(CASE, name="toy.not_ported")]
        return run(cases, *names, "--against", str(folder / "port"))

    return check


def test_a_right_port_holds_though_it_covers_only_some_cases(port, capsys):
    assert port({"comment": "in C", "log": [[1], [1, 2]]}) == 0
    assert capsys.readouterr().out.splitlines()[-1].split()[::3] == ["toy.double", "ok"]


@pytest.mark.parametrize(
    ("change", "detail"),
    [
        ({"total": 1}, "total is off by"),
        ({"total": None}, "total does not hold finite numbers"),
        ({"y": [0] * 9}, "y has the shape (9,), not (3, 3)"),
        ({"y": [[0, 0], [0]]}, "toy.double.json: not a JSON object of rectangular arrays"),
        ('{"total": 1}', "y is missing"),
        ("[1, 2]", "toy.double.json: not a JSON object"),
        ("", "toy.double.json: not a JSON object"),
    ],
)
def test_a_wrong_port_is_told_what_differs(change, detail, port, capsys):
    assert port(change) == 1
    assert detail in capsys.readouterr().out


def test_a_port_cannot_pass_by_having_no_file(port, folder):
    with pytest.raises(InputError, match=r"no outputs such as toy\.double\.json"):
        run([CASE], "--against", str(folder / "port"))
    with pytest.raises(InputError, match=r"no outputs such as toy\.not_ported\.json"):
        port({}, "double", "not_ported")


def test_a_port_may_write_npz(folder):
    assert run([CASE], "--against", str(folder)) == 0
    (folder / "port").mkdir()
    np.savez(folder / "port/toy.double.npz", **load_case(CASE, folder)[1] | {"total": 0})
    assert run([CASE], "--against", str(folder / "port")) == 1


def test_cases_are_chosen_by_name(folder):
    cases = [CASE, replace(CASE, name="toy.never_stored")]
    assert run(cases, "dou*") == 0
    with pytest.raises(InputError, match="no case is called 'triple'"):
        run(cases, "triple")


@pytest.mark.parametrize(
    ("found", "expected", "error"),
    [
        ([1.0, 3.0], [1.0, 4.0], 0.25),
        (np.array([1], np.uint8), np.array([2], np.uint8), 0.5),
        ([True, False], [True, True], 1),
        ([1j], [-1j], 2),
        ([0.5], [0.0], 0.5),
    ],
)
def test_the_error_is_relative_to_the_largest_magnitude(found, expected, error):
    assert relative_error(np.asarray(found), np.asarray(expected)) == error
