from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from escher101 import GROUPS, EscherNet, augment, generate
from escher101.cli import main
from escher101.network.model import SHIPPED
from escher_ising.images import read_pixels, write_png


@pytest.fixture(autouse=True)
def net(tmp_path, monkeypatch):
    """An untrained network in net.npz, and a view of p4g with cells of 24 pixels in view.png."""
    monkeypatch.chdir(tmp_path)
    write_png("view.png", augment(generate("p4g"), cycles=128 / 24)[0])
    net = EscherNet(architecture="tied")
    net.save("net.npz")
    return net


@pytest.fixture
def inspect(capsys):
    def inspect(line, status=0):
        assert main(["inspect", *line.split()]) == status
        return capsys.readouterr()

    return inspect


def test_it_gives_the_networks_answer_beside_the_geometry_and_leaves_a_figure(
    net, inspect, monkeypatch
):
    monkeypatch.setitem(SHIPPED, "eschernet101", Path("net.npz"))
    best = GROUPS[net.logits(read_pixels("view.png")[None]).argmax()]
    _, network, geometry, peaks, period, cell = inspect("view.png").out.splitlines()
    assert network.split()[1] == best and geometry.split()[2] == "p4g"
    assert f"for {best} at relu5" in peaks and "24.0 px by 24.0 px" in cell
    assert float(period.split()[-2]) == pytest.approx(24, abs=1.5)
    assert Image.open("escher101-inspect.png").width > 1000


def test_a_large_pattern_is_brought_to_the_networks_scale_on_the_gpu_too(inspect, cupy):
    write_png("large.png", generate("p4", cell_size=64).images((300, 400))[0])
    out = inspect("large.png --network net.npz --explain p6 --layer relu2 --device cuda").out
    assert "24.0 px by 24.0 px" in out and "for p6 at relu2" in out


def test_the_group_by_geometry_is_the_pictures_and_not_that_of_its_view(inspect, monkeypatch):
    other = augment(generate("p2"), cycles=128 / 24)[0]
    monkeypatch.setattr("escher101.network_view.view_of", lambda picture, cell: other)
    assert "p4g (4*2)" in inspect("view.png --network net.npz").out


def test_a_network_of_other_classes_takes_a_picture_that_does_not_repeat(inspect, rng):
    EscherNet(architecture="products", classes=["$oak^$", "elm"]).save("trees.npz")
    write_png("$^$.png", rng.random((90, 200, 3)))
    out = inspect("$^$.png --network trees.npz --out trees.svg").out
    assert "elm" in out and "no group" in out and Path("trees.svg").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("missing.png --network net.npz", "missing.png: No such file"),
        ("blank.png --network net.npz", "blank.png: the picture is blank"),
        ("view.png --network eschernet103", "eschernet101 and eschernet102"),
        ("view.png --network blank.png", "blank.png: damaged, or not an .npz"),
        ("view.png --network net.npz --explain p5", "no class 'p5'"),
        ("view.png --network net.npz --layer dense1", "no layer with maps"),
        ("view.png --network net.npz --out view.png", "it is also an input"),
        ("view.png --network net.npz --out sight.txt", "must end in"),
    ],
)
def test_what_is_wrong_is_said_in_one_line_and_nothing_is_written(inspect, line, cause):
    write_png("blank.png", np.ones((64, 64)))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    said = inspect(line, status=1)
    assert cause in said.err and said.err.count("\n") == 1 and not said.out
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_picture_is_not_replaced_by_the_figure(inspect):
    write_png("mine.png", np.eye(20))
    assert "--overwrite" in inspect("--out mine.png view.png", status=1).err
    inspect("view.png --network net.npz --explain P4G")
