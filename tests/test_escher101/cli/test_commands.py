import csv
import json
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

import escher101
from escher101.cli import main
from escher101.plots.explanation import explanation


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return run


def table(folder="patterns"):
    return list(csv.DictReader((Path(folder) / "stimuli.csv").read_text("utf-8").splitlines()))


def files(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_the_demo_names_every_group_and_leaves_a_picture(run):
    lines = run("demo").out.splitlines()
    assert [line.split()[1:4:2] for line in lines] == [[name, name] for name in escher101.GROUPS]
    assert Image.open("escher101-demo.png").width > 1000


def test_groups(run):
    assert "p6     632       hexagonal    p1 (6), p2 (3), p3 (2)" in run("groups --out art").out
    assert sorted(path.name for path in files()) == ["hierarchy.png", "unit-cells.png"]


def test_a_row_of_the_table_makes_its_file_again(run):
    run("generate PMG cm --count 3 --seed 7 --cell-size 40 --size 90 --mask --mean 0.4 --bits 16")
    rows = table()
    assert [row["group"] for row in rows] == ["cm"] * 3 + ["pmg"] * 3
    row = rows[4]
    again = escher101.generate(
        row["source"], int(row["count"]), int(row["seed"]), cell_size=float(row["cell_size"])
    )
    image = again[int(row["index"])].images(int(row["size"]))
    expected = escher101.present(image, float(row["mean"]), mask=True)[0]
    assert_allclose(np.asarray(Image.open("patterns/" + row["file"])) / 65535, expected, atol=1e-5)


def test_controls_join_their_patterns_and_are_labelled_p1(run):
    run("generate p4g --count 2 --augment")
    run("generate p4g --count 2 --augment --scramble")
    assert [(row["group"], row["source"]) for row in table()[1:3]] == [
        ("p1", "p4g"),
        ("p4g", "p4g"),
    ]
    assert "4 of 4 right" in run("evaluate patterns").out
    assert Path("escher101-confusion.png").exists()


def test_other_stimuli_are_not_overwritten_unasked(run):
    run("generate pm --count 2")
    before = files()
    run("generate pm --count 2")
    assert "is not what these settings make" in run("generate pm --count 2 --seed 1", 1).err
    assert files() == before
    run("generate pm --count 2 --seed 1 --overwrite")
    assert {row["seed"] for row in table()} == {"1"}
    Path("patterns/pm/pm_0001.png").write_bytes(b"retouched")
    assert "pm_0001.png: exists" in run("generate pm --count 2 --seed 1", 1).err


def test_the_contrast_that_a_refusal_offers_fits_every_picture(run):
    line = "generate p2 --count 20 --no-equalise --augment --size 48 --contrast"
    most = float(run(f"{line} 0.9", status=1).err.split()[-1])
    run(f"{line} {most + 0.01}", status=1)
    run(f"{line} {most}")


def test_augmented_cells_follow_the_cell_size(run):
    run("generate p4 --count 1 --augment --cell-size 128 --size 400")
    lattice = escher101.classify("patterns/p4/p4_0000.png").lattice
    assert 64 <= np.linalg.norm(lattice[0]) <= 128 and table()[0]["cycles"] == "1.0 to 2.0"


@pytest.mark.parametrize("name", ["why.png", "why.JPG"])
def test_a_plot_replaces_an_earlier_plot(run, name):
    Image.new("L", (60, 60)).save("blank.png")
    run(f"classify blank.png --plot {name}")
    assert run(f"classify blank.png --plot {name}").err == f"wrote {name}\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("generate p5", "unknown group 'p5'"),
        ("generate p4 --aspect 2", "p4 has a square lattice"),
        ("generate p1 --contrast 0.9", "would clip"),
        ("generate p1 --mean 2", "mean luminance"),
        ("generate p1 --cycles 2 4", "--cycles needs --augment"),
        ("generate p1 --size 99999", "from 1 to 8192"),
        ("generate all --count 100000000", "limit"),
        ("generate p1 --motif tiny.png", "tiny.png: the motif is too small"),
        ("generate p1 --out tiny.png", "cannot write"),
        ("classify missing.png", "missing.png: No such file"),
        ("classify empty.png", "empty.png: the file is empty"),
        ("classify cut.png", "cut.png: the picture is damaged"),
        ("classify tiny.png", "tiny.png: the picture is too small"),
        ("classify good.png --plot good.png", "it is also an input"),
        ("classify --plot good.png tiny.png", "--overwrite"),
        ("classify good.png --plot plot.docx", "must end in"),
        ("classify good.png --crop 0 0 500 500", "good.png: the crop"),
        ("classify good.png --device cuda", "CuPy"),
        ("evaluate .", "folders named for their groups"),
        ("evaluate nowhere", "nowhere: not a folder"),
        ("demo --out tiny.png/demo.png", "cannot write"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(run, line, cause, monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    Image.fromarray(np.eye(4, dtype=bool)).save("tiny.png")
    Image.fromarray(escher101.generate("p2").images()[0] > 0.5).save("good.png")
    Path("empty.png").touch()
    Path("cut.png").write_bytes(Path("good.png").read_bytes()[:150])
    before = files()
    printed = run(line, status=1)
    assert cause in printed.err and printed.err.count("\n") == 1 and not printed.out
    assert files() == before


def test_a_folder_is_answered_around_a_damaged_picture(run):
    run("generate pg p6 --count 1 --out in")
    Image.new("L", (60, 60)).save("in/Blank $\\x$.JPG", "JPEG")
    Path("in/Thumbs.db").write_text("not a picture")
    answers = [
        json.loads(line) for line in run("classify in --json --plot out.png").out.splitlines()
    ]
    assert [(a["group"], a["orbifold"]) for a in answers] == [
        (None, None),
        ("p6", "632"),
        ("pg", "××"),
    ]
    assert answers[0]["reason"] == "the picture is blank" and answers[1]["confidence"] > 0.9
    assert len(list(Path().glob("out-*.png"))) == 3

    Path("in/p6/broken.png").write_bytes(b"\x89PNG")
    printed = run("classify in", status=1)
    assert len(printed.out.splitlines()) == 3 and "broken.png" in printed.err


@pytest.mark.parametrize("method", ["robust", "umethod"])
def test_one_picture_shows_its_lattice_and_scores(run, method):
    run("generate p4g --count 1")
    out = run(f"classify patterns/p4g/p4g_0000.png --method {method} --plot why.png").out
    assert "p4g (4*2)" in out and "T1 32.0 px and T2 32.0 px, 90.0° apart" in out
    assert "glide T1        1.00" in out
    assert Path("why.png").exists()


def test_evaluate_counts_mistakes_under_any_spelling_of_the_groups(run):
    run("generate p2 p4m --count 2")
    Path("patterns/p4m").rename("patterns/P4MM")
    Path("patterns/p2/p2_0000.png").rename("patterns/P4MM/stray.png")
    result = json.loads(run("evaluate patterns --json --plot c.png").out)
    assert result["accuracy"] == 0.75 and result["groups"] == {"p2": 1, "p4m": 2 / 3}
    assert result["wrong"] == {str(Path("patterns/P4MM/stray.png")): "p2"}
    Path("patterns/p2").rename("patterns/p7")
    assert "unknown group 'p7'" in run("evaluate patterns", status=1).err


def test_the_commands_run_on_a_gpu(run, cupy):
    run("generate cm --count 2 --mask --contrast 0.3 --augment --device cuda")
    assert run("classify patterns --plot why --device cuda").out.count("cm (*×)") == 2


def test_a_stretched_pattern_gives_its_affine_group_its_lengths_and_a_tile(run):
    np.save("wide.npy", escher101.generate("p4", blur=1.5).images(128)[0].repeat(3, 1)[:, ::2])
    out = run("classify wide.npy --pixel-size 0.25nm --tile tile.png").out
    assert "p2 (2222)" in out and "affine group: p4" in out and "8 nm" in out and "12 nm" in out
    assert Image.open("tile.png").size == (48, 32)
    np.save("twin.npy", np.load("wide.npy"))
    assert run("classify wide.npy twin.npy --pixel-size 0.25nm").out.count("12 nm") == 2
    record = json.loads(run("classify wide.npy --json --pixel-size 2 --tile tile.png").out)
    assert sorted(record["lengths"]) == pytest.approx([64, 96], rel=0.01)
    assert record["cells"] == pytest.approx(16, abs=2) and record["affine_group"] == "p4"


def test_a_refusal_shows_the_lattice_that_was_tried(run):
    noise = np.random.default_rng(0).random((16, 16)).repeat(6, 0).repeat(6, 1)
    np.save("blocks.npy", noise)
    assert "no group" in run("classify blocks.npy --plot why.png").out
    titles = [axes.get_title() for axes in explanation(noise, escher101.classify(noise)).axes]
    assert "two cells correlate by" in titles[1]


def test_evaluate_takes_a_users_own_network_and_classes(run):
    run("generate p2 p6 --count 2 --size 64 --out own")
    Path("own/p2").rename("own/cotton")
    Path("own/p6").rename("own/wool")
    escher101.EscherNet(architecture="tied", classes=("cotton", "wool")).save("net.npz")
    result = json.loads(run("evaluate own --network net.npz --json").out)
    assert list(result["groups"]) == ["cotton", "wool"] and np.sum(result["confusion"]) == 4
    Path("own/wool").rename("own/silk")
    assert "the classes are cotton, wool" in run("evaluate own --network net.npz", 1).err
