import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from escher101 import GROUPS, EscherNet
from escher101.cli import main, run_folder
from escher101.cli import train as command
from escher101.network.architectures import ARCHITECTURES, batch_norm, convolution, dense
from escher101.network.layers import Average, ReLU, Standardise
from escher101.network.pictures import predict
from escher101.network.training import mixtures
from escher101.network.training.loop import Training
from escher101.network.training.recipes import PRESETS, Phase
from escher_ising.files import read_npz

GENERATED = ("--patterns", "1")
STORED = Path(__file__).parents[2] / "stored"


def small(classes):
    layers = [Standardise("standardise"), convolution("conv1", 7, 1, 4, stride=2), ReLU("relu")]
    return [*layers, Average("average"), batch_norm("norm", 4), dense("dense1", 4, classes)]


@pytest.fixture
def train(tmp_path, monkeypatch, capsys):
    """Run the command on small views, in a folder of its own. It gives the status and stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(mixtures.PAPER_PATTERNS, "batch", 2)
    for name in ("eschernet101", "eschernet102"):
        monkeypatch.setitem(
            PRESETS, name, replace(PRESETS[name], phases=(Phase(1, 44),), test_patterns={})
        )

    def run(*options, out="run", steps=2, batch=2):
        small = [
            "--batch",
            str(batch),
            "--held-out",
            "1",
            *(["--steps", str(steps)] if steps else []),
        ]
        status = main(["train", "--out", out, *small, *options])
        return status, capsys.readouterr().err

    return run


@pytest.fixture
def no_curves(monkeypatch):
    monkeypatch.setattr(run_folder, "training_curves", lambda log: None)
    monkeypatch.setattr(run_folder, "save_figure", lambda figure, path: None)


@pytest.fixture
def pictures(tmp_path, rng):
    def write(*names):
        for name in names:
            path = tmp_path / "pictures" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(rng.integers(256, size=(90, 70, 3), dtype=np.uint8)).save(path)
        return "--data", "pictures"

    return write


def test_the_log_does_not_call_batches_of_pictures_balanced(train, pictures, no_curves, tmp_path):
    data = pictures("oak/1.png", "oak/2.png", "elm/1.png", "elm/2.png")
    assert train("--preset", "paper", *data, steps=1)[0] == 0
    assert json.loads((tmp_path / "run/log.json").read_text())["settings"]["balanced"] is False


def test_a_run_leaves_weights_a_log_curves_and_a_checkpoint(train, tmp_path):
    assert train(*GENERATED) == (0, "")
    assert EscherNet.load("run/weights.npz").architecture == "products"
    (record,) = json.loads((tmp_path / "run/log.json").read_text())["records"]
    assert record["images"] == 4 and 0 <= record["held_out_accuracy"] <= 1
    with Image.open("run/curves.png") as curves:
        assert curves.format == "PNG"
    before = read_npz("run/weights.npz")
    assert train(*GENERATED) == (0, "resuming at step 2 of 2\n")
    np.testing.assert_equal(read_npz("run/weights.npz"), before)


@pytest.mark.usefixtures("no_curves")
def test_a_run_stopped_in_the_middle_of_an_update_ends_as_an_unbroken_one(train, monkeypatch):
    assert train(*GENERATED, out="unbroken", steps=14)[0] == 0
    step, calls = Training.update, []

    def interrupted(self, gradients, rate):
        step(self, gradients, rate)
        calls.append(rate)
        if len(calls) == 13:
            raise KeyboardInterrupt

    monkeypatch.setattr(Training, "update", interrupted)
    monkeypatch.setattr(run_folder, "CHECKPOINT_SECONDS", 0)
    assert train(*GENERATED, steps=14)[0] == 130
    assert EscherNet.load("run/weights.npz").parameters["dense2.bias"].any()  # as at step 10
    assert train(*GENERATED, steps=14) == (0, "resuming at step 12 of 14\n")
    for file in ("weights.npz", "checkpoint.npz"):
        np.testing.assert_equal(read_npz(f"run/{file}"), read_npz(f"unbroken/{file}"))


def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_last_good_checkpoint(
    train, monkeypatch, tmp_path
):
    monkeypatch.setattr(run_folder, "CHECKPOINT_SECONDS", 0)
    status, message = train(*GENERATED, "--rate", "1e30", steps=5)
    assert status == 1 and message.count("\n") == 1 and "the loss is nan" in message
    checkpoint = read_npz("run/checkpoint.npz")
    assert abs(checkpoint["conv1.weight"]).max() < 10
    assert not (tmp_path / "run/weights.npz").exists()


@pytest.mark.usefixtures("no_curves")
def test_a_checkpoint_of_another_run_is_refused_and_kept(train, tmp_path):
    train(*GENERATED)
    before = (tmp_path / "run/checkpoint.npz").read_bytes()
    for options, cause in [
        (("--preset", "eschernet101"), "architecture products and not tied"),
        (("--seed", "1"), "seed 0 and not 1"),
        (("--start", "run/weights.npz"), "another run"),
    ]:
        status, message = train(*GENERATED, *options)
        assert status == 1 and cause in message and message.count("\n") == 1
    assert (tmp_path / "run/checkpoint.npz").read_bytes() == before


def test_weights_without_a_checkpoint_are_not_overwritten(train, tmp_path):
    (tmp_path / "weights.npz").write_text("precious")
    status, message = train(out=".")
    assert status == 1 and "no checkpoint to resume" in message
    assert (tmp_path / "weights.npz").read_text() == "precious"


@pytest.mark.usefixtures("no_curves")
def test_a_start_keeps_its_weights_and_gets_a_last_layer_for_new_classes(train, pictures):
    start = EscherNet(seed=7, architecture="tied")
    start.save("start.npz")
    data = pictures("oak/1.png", "oak/deep/2.JPG", "élm/1.png", "élm/2.png")
    assert train(*data, "--start", "start.npz", "--rate", "1e-9")[0] == 0
    net = EscherNet.load("run/weights.npz")
    assert net.classes == ("oak", "élm") and net.parameters["dense2.bias"].shape == (2,)
    np.testing.assert_allclose(*(n.parameters["dense1.weight"] for n in (net, start)), atol=1e-6)

    message = train(*GENERATED, "--start", "start.npz", "--preset", "eschernet102", out="b")[1]
    assert "its architecture is tied, and the preset's is products" in message


@pytest.mark.usefixtures("no_curves")
def test_folders_named_after_groups_keep_the_17_classes(train, pictures):
    data = pictures("P4gm/1.png", "P4gm/2.png", "p2/1.png", "p2/2.png")
    assert command.read_classes("pictures")[1].tolist() == [11, 11, 1, 1]
    assert train(*data)[0] == 0
    assert EscherNet.load("run/weights.npz").classes == GROUPS
    assert "another run, with pictures" in train(*pictures("p2/3.png"))[1]


def test_a_run_inside_its_data_takes_steps_to_suit_it_and_resumes(train, pictures, monkeypatch):
    monkeypatch.setattr(command, "PASSES", 2)
    monkeypatch.setattr(command, "LEAST_STEPS", 1)
    data = pictures("a/1.png", "a/2.png", "b/1.png", "b/2.png", "b/3.png")
    line = "5 pictures of 2 classes, 2 held out; 5 steps of 2\n"
    assert train(*data, out="pictures/run", steps=None) == (0, line)
    status, message = train(*data, out="pictures/run", steps=None)
    left_out, rest = message.split("\n", 1)
    assert "curves.png" in left_out and (status, rest) == (0, line + "resuming at step 5 of 5\n")


def test_predict_answers_for_each_picture_that_it_can_read(train, pictures, tmp_path, capsys):
    net = EscherNet(None, architecture="products", classes=["oak", "élm"])
    net.assign({"dense2.bias": np.log([1, 3])})
    net.save("net.npz")
    pictures("b.png")
    (tmp_path / "pictures/a.png").write_text("not a picture")
    assert main(["predict", "net.npz", "pictures"]) == 1
    out, err = capsys.readouterr()
    assert out.endswith("b.png: élm (75%)\n") and "a.png: damaged" in err
    assert main(["predict", "net.npz", "pictures/b.png", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["class"] == "élm" and found["probabilities"]["oak"] == pytest.approx(0.25)


def test_predict_gives_each_picture_of_a_batch_its_own_answer(train, pictures, capsys, cupy):
    pictures("a.png", "b.png", "c.png")
    assert main(["predict", "eschernet102", "pictures", "--json", "--device", "cuda"]) == 0
    found = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    net = EscherNet.pretrained("eschernet102")
    assert len({tuple(own["probabilities"].values()) for own in found}) == 3
    for own in found:
        assert own["probabilities"] == pytest.approx(predict(net, own["file"]), abs=1e-4)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ((), "pictures: there is no such folder"),
        (("a/1.png", "a/2.png"), "two classes or more"),
        (("a/1.png", "a/2.png", "b/1.png"), "b: a class needs two pictures"),
        (("a/1.png", "loose.png"), "loose.png: has no class"),
        (("train/a/1.png", "train/b/1.png", "Val/a/1.png"), "Val and train are not classes"),
    ],
)
def test_a_folder_that_will_not_do_gets_one_clear_line(names, cause, train, pictures, tmp_path):
    status, message = train(*pictures(*names))
    assert status == 1 and cause in message and message.count("\n") == 1
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("options", [("--rate", "nan"), ("--rate", "0"), ("--batch", "1")])
def test_a_setting_that_will_not_do_gets_one_clear_line(options, train):
    status, message = train(*options)
    assert status == 1 and "must be" in message and message.count("\n") == 1


@pytest.mark.usefixtures("no_curves", "cupy")
def test_a_run_on_one_device_resumes_on_the_other(train, pictures):
    own = pictures("a/1.png", "a/2.png", "b/1.png", "b/2.png")
    for data, first, second in ((GENERATED, "cpu", "cuda"), (own, "cuda", "cpu")):
        assert train(*data, "--device", first, out=first)[0] == 0
        weights = read_npz(f"{first}/weights.npz")
        assert "resuming at step 2" in train(*data, "--device", second, out=first)[1]
        np.testing.assert_equal(read_npz(f"{first}/weights.npz"), weights)


@pytest.mark.usefixtures("no_curves")
def test_settings_of_the_patterns_and_views_hold_in_training_and_in_the_test(train, tmp_path):
    assert train(*GENERATED, "--blur", "2", "--cycles", "2", "3")[0] == 0
    settings = json.loads((tmp_path / "run/log.json").read_text())["settings"]
    assert settings["test_patterns"]["blur"] == 2 and settings["test_views"] == {"cycles": [2, 3]}
    for phase in settings["phases"]:
        assert phase["patterns"]["kinds"] == [[1, settings["test_patterns"]]]
        assert phase["views"]["kinds"] == [[1, settings["test_views"]]]
    assert "another run, with other patterns or views" in train("--blur", "1")[1]


@pytest.mark.usefixtures("no_curves")
def test_a_checkpoint_of_format_1_resumes_on_the_data_that_it_began_with(
    train, tmp_path, monkeypatch
):
    """Release 0.1.0 wrote it at step 2 of 4, for a small network, and went on to `ended`."""
    monkeypatch.setitem(ARCHITECTURES, "small", small)
    shutil.copytree(STORED / "run-1", tmp_path / "run")
    assert train(steps=None, batch=34) == (0, "resuming at step 2 of 4\n")
    (record,) = json.loads((tmp_path / "run/log.json").read_text())["records"]
    (ended,) = json.loads((STORED / "run-1-ended.json").read_text())["records"]
    assert record == pytest.approx(ended, rel=1e-4)
