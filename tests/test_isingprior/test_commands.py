import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import isingprior
from escher_ising.images import read_pixels, write_png
from isingprior.experiments.claims import CLAIMS
from isingprior.experiments.summaries import summary
from isingprior.plots.models import parameters_figure


def test_help_imports_nothing_slow():
    code = "import sys, isingprior.cli; sys.exit(bool({'scipy', 'matplotlib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_denoise_says_when_it_may_have_removed_a_pictures_own_dots(run):
    isingprior.save_model("m.npz", isingprior.IsingModel(np.zeros((4, 4)), np.zeros(4)))
    for share, is_doubtful in ((0.005, True), (0.1, False)):
        write_png(f"{share}.png", np.random.default_rng(0).random((100, 100)) > share)
        status, _, messages = run("denoise", f"{share}.png", "m.npz", "--out", "r.png")
        assert (status, "may be the picture's own" in messages) == (0, is_doubtful)


def test_denoise_asks_for_the_share_that_it_cannot_find(run, rng):
    isingprior.save_model("m.npz", isingprior.IsingModel(np.zeros((4, 4)), np.zeros(4)))
    write_png("noise.png", rng.random((100, 100)) > 0.5)
    status, output, messages = run("denoise", "noise.png", "m.npz", "--out", "r.png")
    assert (status, output) == (0, "wrote r.png: 0 pixels flipped, 0 filled in\n")
    assert "noise.png: flips cannot be told" in messages
    assert "--flip" in messages


def test_denoise_gives_what_the_function_gives(run, photograph, rng):
    clean = isingprior.dither(photograph)[100:300, 100:300]
    noisy = np.where(rng.random(clean.shape) < 0.1, -clean, clean)
    model = isingprior.learn(isingprior.cut_patches(clean, 4), "nmf")
    isingprior.save_model("m.npz", model)
    write_png("noisy.png", noisy > 0)
    assert run("denoise", "noisy.png", "m.npz", "--out", "r.png")[0] == 0
    assert_array_equal(read_pixels("r.png") > 0, isingprior.denoise(noisy, model) > 0)


def test_the_demo_leaves_its_picture(run):
    assert run("demo")[0] == 0
    assert read_pixels("isingprior-demo.png").shape[1] > 1000


def test_dither_writes_one_picture_or_a_folder(run, photos):
    assert run("dither", photos / "0.png", "--method", "floyd-steinberg", "--out", "a.png")[0] == 0
    assert run("dither", photos, "--dither", "floyd", "--out", "all")[0] == 0
    expected = isingprior.dither(read_pixels(photos / "0.png"), "floyd") > 0
    assert_array_equal(read_pixels("a.png") > 0, expected)
    assert_array_equal(read_pixels("all/0.png") > 0, expected)


def test_dither_never_writes_over_an_input_or_another_output(run, photos):
    before = (photos / "0.png").read_bytes()
    assert "also an input" in run("dither", photos, "--out", photos)[2]
    assert "need a folder" in run("dither", photos, "--out", "one.png")[2]
    shutil.copy(photos / "0.png", photos / "0.jpg")
    assert "would go there" in run("dither", photos, "--out", "all")[2]
    assert (photos / "0.png").read_bytes() == before
    assert not Path("all").exists()


def test_learn_passes_over_clutter_and_names_damage(run, photos):
    expected = isingprior.learn(isingprior.load_patches(photos, 8), "nmf")
    for name in ("Thumbs.db", "notes.txt", "._0.png"):
        (photos / name).write_bytes(b"clutter")
    assert (
        run("learn", photos, "--patch", 8, "--method", "nmf", "--out", "m.npz", "--plot", "m.png")[
            0
        ]
        == 0
    )
    (photos / "cut.png").write_bytes((photos / "0.png").read_bytes()[:999])
    status, output, messages = run(
        "learn", photos, "--patch", 8, "--method", "nmf", "--out", "n.npz"
    )
    assert (status, messages.count("\n")) == (1, 1)
    assert "cut.png" in messages
    assert "4,096 samples" in output
    for name in ("m.npz", "n.npz"):
        assert_allclose(np.load(name)["w"], expected.w)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("learn absent.png --out m.npz", "absent.png: No such file"),
        ("learn absent.csv --out m.npz", "absent.csv: cannot read"),
        ("learn absent --dither floyd --out m.npz", "absent: cannot read: No such file"),
        ("learn empty.png --out m.npz", "empty.png: the file is empty"),
        ("learn small.png --out m.npz", "small.png: the picture is too small"),
        ("learn photos --out small.png/m.npz", "cannot write"),
        ("learn photos --out small.png", "must end in .npz"),
        ("learn photos --method exact --out m.npz", "use mc or plm"),
        ("learn book.XLSX --out m.npz", "book.XLSX: damaged, or not a .xlsx"),
        ("learn photos table.csv --out m.npz", "not both"),
        ("learn table.csv --patch 4 --out m.npz", "table.csv: its 2 columns are not a patch"),
        ("learn photos/0.png --resamples 9 --out m.npz", "two or more pictures"),
        ("sample table.csv", "table.csv: damaged, or not an .npz"),
        ("denoise photos/0.png m.npz --out r.png", "not black and white"),
        ("reproduce photos --out photos/report", "would be taken for pictures"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(run, photos, arguments, cause):
    Path("empty.png").touch()
    Path("m.npz").write_text("kept")
    Path("book.XLSX").write_text("PK")
    Path("table.csv").write_text("0,1\n1,0\n")
    Image.new("L", (9, 9)).save("small.png")
    status, output, messages = run(*arguments.split(), "--overwrite")
    assert (status, output, messages.count("\n")) == (1, "", 1)
    assert cause in messages
    assert Path("m.npz").read_text() == "kept"


def test_a_table_goes_to_a_model_a_report_and_samples(run, planted, draw):
    spins, names = draw(planted(3), 999), ["$5_$", "a|b", "神経", "silent"]
    table = np.column_stack([spins > 0, np.zeros(999)])
    np.savetxt("t.csv", table, "%d", ",", header=",".join(names), comments="", encoding="utf-8")
    status, output, messages = run("learn", "t.csv", "--method", "exact", "--out", "t.npz")
    assert status == 0
    assert "w($5_$, a|b)" in output
    assert "the spins silent never change" in messages
    labels = parameters_figure(isingprior.load_model("t.npz")).axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == [r"\$5_\$", *names[1:]]

    assert run("report", "t.npz")[0] == 0
    numbers = json.loads(Path("t-report/results.json").read_bytes())
    assert numbers["comparison"]["rms_gaps"]["pairs"] < 0.02
    assert 0.1 < numbers["comparison"]["rms_noise"]["means"] * 8192**0.5 < 2  # a standard error
    assert run("sample", "t.npz", "--count", 4000, "--sweeps", 30, "--out", "s.npy")[0] == 0
    assert_allclose(np.load("s.npy").mean(axis=0), [*spins.mean(axis=0), -1], atol=0.05)


def test_by_default_a_table_of_sparse_spikes_gives_its_true_couplings(run, draw):
    model = isingprior.IsingModel([[0, 0.7, 0], [0.7, 0, 0], [0, 0, 0]], [-0.7, -0.7, -1.5])
    np.save("t.npy", draw(model, 50_000))
    assert run("learn", "t.npy", "--out", "m.npz")[0] == 0
    assert_allclose(np.load("m.npz")["w"], model.w, atol=0.1)


def test_the_median_error_is_of_the_couplings_and_not_of_the_diagonal():
    errors = {"w_error": np.array([[0, 0.4], [0.4, 0]]), "h_error": np.full(2, 0.1)}
    model = isingprior.LearnedModel(np.zeros((2, 2)), np.zeros(2), **errors)
    assert "0.4 on w, 0.1 on h" in summary(model)


def test_a_table_that_may_lie_on_its_side_is_not_guessed_at(run, rng):
    np.save("t.npy", rng.random((5, 40)) < 0.5)
    assert "--transpose" in run("learn", "t.npy", "--out", "m.npz")[2]
    assert not Path("m.npz").exists()
    assert (
        "40 spins" in run("learn", "t.npy", "--ridge", 0.1, "--method", "plm", "--out", "m.npz")[1]
    )
    assert "5 spins" in run("learn", "t.npy", "--transpose", "--out", "m.npz")[1]


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_pictures_go_to_a_model_a_report_samples_and_a_restoration(
    run, photos, rng, request, device
):
    if device == "cuda":
        request.getfixturevalue("cupy")
    clean = isingprior.dither(read_pixels(photos / "3.png")) > 0
    noisy = (clean ^ (rng.random(clean.shape) < 0.1)).astype(float)
    noisy[:4, :4] = 0.5
    write_png("noisy.png", noisy)
    for command in (
        "dither photos --out dithered",
        "learn photos --patch 4 --method ba --resamples 3 --out m.npz --plot m.svg",
        "report m.npz --out report",
        "sample m.npz --sweeps 20",
        "denoise noisy.png m.npz --out restored.png",
    ):
        status, output, _ = run(*command.split(), "--device", device)
        assert status == 0
    assert "16 filled in" in output
    assert ((read_pixels("restored.png") > 0) != clean).mean() < 0.067
    assert Path("m-samples.png").exists()
    assert len(list(Path("report").glob("*.png"))) == 6


def test_reproduce_tests_every_claim_that_its_pictures_allow(run, photos):
    Path("damaged").mkdir()
    Path("damaged/empty.png").touch()
    status, _, messages = run("reproduce", photos, "damaged", "--no-mc", "--out", "out")
    assert status == 1
    assert "the category damaged is left out" in messages
    assert "without 'nmf 32'" in messages  # 256 patches are too few for 1,024 spins
    claims = json.loads(Path("out/results.json").read_bytes())["claims"]
    measured = [claim["results"]["photos"]["value"] is not None for claim in claims]
    assert measured == [not {"mc 8", "nmf 32", "half", "quarter"} & set(c.models) for c in CLAIMS]
    assert {claim["results"]["photos"]["verdict"] for claim in claims} == {"not decided here"}
    report = Path("out/report.md").read_text("utf-8")
    figures = [path.name for path in Path("out").glob("*.png")]
    assert len(figures) == 11
    assert all(f"({name})" in report for name in figures)


def test_reproduce_writes_no_report_without_a_model(run):
    Path("blank").mkdir()
    Image.new("L", (40, 40)).save("blank/black.png")
    status, output, messages = run("reproduce", "blank", "--out", "out")
    assert (status, output, messages.count("\n")) == (1, "", 1)
    assert "no spin ever changes" in messages
    assert not Path("out").exists()


def test_a_picture_is_not_replaced_by_the_plot(run, photos):
    line = ("learn", "--patch", "4", "--out", "m.npz", "--plot", photos / "0.png", photos / "1.png")
    assert "--overwrite" in run(*line)[2]
