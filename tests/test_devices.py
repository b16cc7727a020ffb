"""Every command and public function on the GPU: the stand-in, or with --gpu the real CuPy."""

import sys
from dataclasses import replace
from pathlib import Path

import matplotlib.figure
import numpy as np
import pytest
from PIL import Image

import escher101
import escher101.cli
import isingprior
import isingprior.cli
from escher101.experiments.settings import SIZES
from escher101.network.training.data import GeneratedData
from escher101.network.training.folders import SIDE, Labelled
from escher101.network.training.loop import Training
from escher101.network.training.picture_data import PictureData
from escher101.network.training.recipes import PRESETS
from escher101.references import CASES as ESCHER_CASES
from escher_ising.backend import device_module, on_gpu, to_host
from escher_ising.commands import Parser
from escher_ising.images import write_png
from escher_ising.reference import case_differences, reference_folder, relative_error
from isingprior.files import photos
from isingprior.references import CASES as ISING_CASES

PROGRAMS = {"escher101": escher101.cli, "isingprior": isingprior.cli}
COMMANDS = [
    "escher101 demo",
    "escher101 generate p3 --augment --mask --motif {inputs}/photos/1.png",
    "escher101 classify {inputs}/patterns/p4/1.png --json --plot why.png",
    "escher101 classify {inputs}/patterns/p4/1.png --method umethod --plot why.png",
    "escher101 evaluate {inputs}/patterns --method eschernet102",
    "escher101 train --start eschernet101 --patterns 1 --steps 1 --batch 2 --held-out 1 --out run",
    "escher101 predict {inputs}/net.npz {inputs}/photos",
    "escher101 inspect {inputs}/patterns/p4/1.png --network {inputs}/net.npz",
    "escher101 reproduce confusion --network eschernet102 --out report",
    "escher101 verify augmentation",
    "isingprior demo",
    "isingprior dither {inputs}/photos --out dithered --method floyd",
    "isingprior learn {inputs}/photos --patch 3 --method plm --out model.npz --plot model.png",
    "isingprior learn {inputs}/spins.npy --method exact --out model.npz",
    "isingprior report {inputs}/model.npz",
    "isingprior score {inputs}/model.npz {inputs}/photos",
    "isingprior sample {inputs}/model.npz --count 16 --sweeps 2",
    "isingprior denoise {inputs}/binary.png {inputs}/model.npz --out restored.png",
    "isingprior reproduce {inputs}/photos --no-mc --out report",
    "isingprior verify metropolis",
]
every_command = pytest.mark.parametrize("command", COMMANDS)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    with Image.open(f"{matplotlib.get_data_path()}/sample_data/grace_hopper.jpg") as image:
        grey = np.asarray(image.convert("L")) / 255
    write_png(folder / "photos/1.png", grey[:320, 100:420])
    write_png(folder / "binary.png", grey[200:224, 200:224] > 0.5)
    write_png(folder / "patterns/p4/1.png", escher101.generate("p4", blur=1.5).images(100)[0])
    spins = isingprior.load_patches(folder / "photos", 3)
    np.save(folder / "spins.npy", spins[:, :4])
    isingprior.save_model(folder / "model.npz", isingprior.learn(spins, "nmf"))
    escher101.EscherNet(architecture="products", classes=["a", "b"]).save(folder / "net.npz")
    return folder


@pytest.fixture
def run_on_the_gpu(inputs, tmp_path, monkeypatch):
    """Figures are built, which is when matplotlib takes their arrays, but not rendered."""
    blank = Image.new("L", (1, 1))
    monkeypatch.setattr(
        matplotlib.figure.Figure, "savefig", lambda _, file, **__: blank.save(file, "PNG")
    )
    monkeypatch.setitem(SIZES, "quick", replace(SIZES["quick"], test=1, large_test=1, shared=1))
    monkeypatch.chdir(tmp_path)

    def run(command):
        program, *words = (word.format(inputs=inputs) for word in command.split())
        return PROGRAMS[program].main([*words, "--device", "cuda"])

    return run


@every_command
def test_a_command_computes_on_the_gpu(command, run_on_the_gpu, cupy, monkeypatch, capsys):
    uploads, asarray = [], cupy.asarray
    monkeypatch.setattr(cupy, "asarray", lambda *a, **k: uploads.append(1) or asarray(*a, **k))
    assert run_on_the_gpu(command) == 0, capsys.readouterr().err
    on_the_host = command.startswith(("escher101 classify", "isingprior dither"))  # docs/gpu.md
    assert bool(uploads) != on_the_host


@every_command
def test_without_cupy_it_says_so_once_and_writes_nothing(
    command, run_on_the_gpu, monkeypatch, capsys
):
    monkeypatch.setitem(sys.modules, "cupy", None)
    assert run_on_the_gpu(command) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1) and "install cupy-cuda12x" in err
    assert not [path for path in Path().rglob("*") if path.is_file()]


def test_no_command_is_left_out():
    tested = {tuple(command.split()[:2]) for command in COMMANDS}
    for program, cli in PROGRAMS.items():
        for command in cli.COMMANDS:
            name, parser = command.__name__.rpartition(".")[2], Parser()
            command.add_arguments(parser)
            computes = name not in ("groups", "export")
            assert computes == ((program, name) in tested) == bool(parser.get_default("device"))


@pytest.mark.parametrize("case", [*ESCHER_CASES, *ISING_CASES], ids=lambda case: case.name)
def test_the_stored_outputs_hold_on_the_gpu(case, cupy):
    differences = case_differences(case, reference_folder(), device="cuda")
    assert not [d for d in differences if d.error > case.tolerance]


def patterns_on(device):
    return escher101.generate(["pg", "p6"], count=2, device=device)


def grey_on(device):
    return device_module(device).asarray(np.random.default_rng(0).random((40, 52), np.float32))


def model_on(device, inputs):
    return isingprior.load_model(inputs / "model.npz", device)


# Each gives an array, from the device's name and the folder of inputs.
FUNCTIONS = {
    "generate": lambda d, _: patterns_on(d).images(40),
    "augment": lambda d, _: escher101.augment(patterns_on(d)[1:], reflect=True, size=40),
    "present": lambda d, _: escher101.present(grey_on(d)[None], 0.5, 0.2, mask=True),
    "EscherNet": lambda d, at: escher101.EscherNet.load(at / "net.npz", d).logits(
        grey_on("cpu")[None]
    ),
    "dither": lambda d, _: isingprior.dither(grey_on(d)),
    "cut_patches": lambda d, _: isingprior.cut_patches(isingprior.dither(grey_on(d), "none"), 4),
    "load_patches": lambda d, at: isingprior.load_patches(at / "photos", 4, device=d),
    "learn_from_pictures": lambda d, at: (
        isingprior.learn_from_pictures(at / "photos", 3, device=d).w
    ),
    "load_model": lambda d, at: model_on(d, at).w,
    "sample": lambda d, at: isingprior.sample(model_on(d, at), 2000, sweeps=9).mean(axis=1).std(),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_answers_on_the_gpu_what_it_does_on_the_cpu(name, cupy, inputs):
    found, expected = (FUNCTIONS[name](device, inputs) for device in ("cuda", "cpu"))
    assert on_gpu(found) and found.dtype == expected.dtype
    assert relative_error(to_host(found), to_host(expected)) < (0.1 if name == "sample" else 0.02)


@pytest.mark.parametrize("dither", ["riemersma", "floyd"])
def test_a_folder_may_hold_pictures_for_the_host_and_for_the_gpu(
    dither, cupy, rng, tmp_path, monkeypatch
):
    monkeypatch.setattr(photos, "LEAST_FOR_A_GPU", 50 * 50)
    for side in (48, 50):
        write_png(tmp_path / f"{side}.png", rng.random((side, side)))
    placed = photos.map_pictures(on_gpu, sorted(tmp_path.iterdir()), "cuda")
    assert [is_there for _, is_there in placed] == [False, True]
    found, expected = (
        isingprior.learn_from_pictures(tmp_path, 2, "nmf", dither=dither, device=device).w
        for device in ("cuda", "cpu")
    )
    np.testing.assert_allclose(found.get(), expected, atol=1e-8)


def test_a_model_saved_on_one_device_opens_on_the_other(cupy, inputs, tmp_path):
    isingprior.save_model(tmp_path / "model.npz", model_on("cuda", inputs))
    assert np.array_equal(model_on("cpu", tmp_path).w, model_on("cpu", inputs).w)
    escher101.EscherNet(architecture="tied", device="cuda").save(tmp_path / "net.npz")
    loaded = escher101.EscherNet.load(tmp_path / "net.npz")
    np.testing.assert_equal(loaded.arrays, escher101.EscherNet(architecture="tied").arrays)


@pytest.mark.parametrize(
    ("preset", "own_pictures"), [("paper", False), ("eschernet101", True), ("eschernet102", False)]
)
def test_a_training_step_waits_three_times(preset, own_pictures, cupy, waits, rng):
    """To check the views, to check the labels, and to give the loss."""
    recipe = replace(PRESETS[preset], batch=2, patterns=1)
    pictures = Labelled(
        rng.integers(256, size=(4, SIDE, SIDE), dtype=np.uint8),
        np.arange(4) % 2,
        "ab",
        np.arange(4),
    )
    data = (
        PictureData(pictures, recipe, 0, "cuda")
        if own_pictures
        else GeneratedData(recipe, 0, "cuda")
    )
    net = escher101.EscherNet(architecture=recipe.architecture, device="cuda")
    steps = Training(net, recipe, data).steps()
    next(steps)
    waits.clear()
    next(steps)  # the update, the next batch, and both passes
    assert len(waits) <= 3, waits
