"""What a release carries, and that the files in stored/, which 0.1.0 wrote, still open whole.

Its checkpoint is resumed in test_train_command.py, and its experiments in test_reproduce.py.
"""

import configparser
import csv
import json
import lzma
import shutil
from pathlib import Path

import numpy as np
import pytest

import escher101.cli
import isingprior
from escher_ising.images import read_pixels
from escher_ising.reference import relative_error

ROOT = Path(__file__).parent.parent
STORED = ROOT / "tests" / "stored"
PACKAGES = ("escher101", "isingprior", "escher_ising")


def test_every_weights_file_goes_into_the_wheel():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    listed = {
        path
        for package, patterns in setup["options.package_data"].items()
        for pattern in patterns.split(",")
        for path in ROOT.joinpath(*package.split(".")).glob(pattern.strip())
    }
    present = {path for package in PACKAGES for path in (ROOT / package).rglob("*.npz")}
    assert present and present <= listed


def test_a_model_of_format_1_opens_whole():
    model = isingprior.load_model(STORED / "ising-model-1.npz")
    assert model.w[0, 1] == pytest.approx(np.log(40 * 40 / (10 * 10)) / 4, abs=1e-4)
    assert (model.method, model.samples, model.names) == ("exact", 100, ("left", "right"))
    assert model.examples.shape == (100, 2) and model.w_error[0, 1] > 0


@pytest.mark.parametrize(("name", "patch"), [("ising-model-1", None), ("ising-patches-1", 2)])
def test_a_model_of_format_1_loses_nothing_when_it_is_saved_again(name, patch, tmp_path):
    old, new = STORED / f"{name}.npz", tmp_path / "new.npz"
    isingprior.save_model(new, isingprior.load_model(old), examples=True)
    with np.load(old) as before, np.load(new) as after:
        assert [key for key in before if not np.array_equal(before[key], after[key])] == ["version"]
    assert isingprior.load_model(new).patch == patch


@pytest.mark.parametrize("architecture", ["tied", "products"])
def test_weights_of_format_1_give_the_logits_that_they_gave(architecture, tmp_path):
    """Each array repeats 67 numbers, so that the file compresses."""
    folder, path = STORED / "weights-1", tmp_path / "weights.npz"
    path.write_bytes(lzma.decompress((folder / f"{architecture}.npz.xz").read_bytes()))
    net = escher101.EscherNet.load(path)
    assert (net.architecture, *net.classes) == (architecture, "brick", "tile", "weave")
    logits = net.logits(read_pixels(STORED / "stimuli-1/p4g/p4g_0000.png")[None])[0]
    expected = json.loads((folder / "logits.json").read_bytes())[architecture]
    assert relative_error(logits, np.array(expected)) < 2e-4


def test_a_stimuli_folder_of_format_1_is_read_made_again_and_added_to(
    tmp_path, monkeypatch, capsys
):
    def run(command):
        return escher101.cli.main(command.split())

    def rows(folder):
        with (folder / "stimuli.csv").open(newline="", encoding="utf-8") as file:
            return {row["file"]: row for row in csv.DictReader(file)}

    monkeypatch.chdir(tmp_path)
    old, new = STORED / "stimuli-1", shutil.copytree(STORED / "stimuli-1", tmp_path / "patterns")
    assert run("evaluate patterns") == 0 and "3 of 3 right" in capsys.readouterr().out

    turned = "generate p4g --count 1 --size 72 --augment --cycles 7 8"
    assert run(turned) == 1  # today's default blur would replace the picture by another
    assert run(f"{turned} --blur 1") == 0
    assert run("generate pg p6 cm --count 1 --size 72 --cell-size 16 --blur 0.5") == 0
    assert rows(new).keys() == {*rows(old), "cm/cm_0000.png"}
    for file, row in rows(old).items():
        assert {key for key in row if rows(new)[file][key] != row[key]} <= {"digest"}
        assert relative_error(read_pixels(new / file), read_pixels(old / file)) < 2.5 / 255
