import os

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from escher_ising.errors import InputError, Notice
from escher_ising.images import find_pictures, read_pixels, write_png
from escher_ising.pixels import as_picture
from tests.test_escher_ising.encoders import pillow, png, tiff

PIXELS = np.random.default_rng(0).integers(0, 256, (12, 18, 3), dtype=np.uint8)
FILES = {
    **{kind: pillow(PIXELS, kind) for kind in ("PNG", "JPEG", "GIF", "BMP", "PPM", "TIFF", "WEBP")},
    "progressive JPEG": pillow(PIXELS, "JPEG", progressive=True),
    "16-bit PNG": png(PIXELS * np.uint16(250), 16),
    "LZW TIFF": pillow(PIXELS, "TIFF", compression="tiff_lzw"),
    "deflated TIFF": tiff(PIXELS, deflate=True),
}
ONE_LINE = r"\A.*picture\.png: .+\Z"


@pytest.mark.parametrize(
    "name", ["A.PNG", "é ü.Png", "壁紙.png", "$x$ [1].png", "wrong.jpg", "bare"]
)
def test_the_name_does_not_matter(name, read):
    assert_array_equal(read(FILES["PNG"], name), PIXELS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a readable form"),
        (tiff(PIXELS.astype(np.float32)), "not a readable form"),
        (tiff(np.array([[np.nan]], np.float32)), "NaN"),
        (pillow(PIXELS, "PDF"), "PDF files are not read"),
        (b'<?xml version="1.0"?>\n<!-- a note -->\n<svg width="1"/>', "SVG files are not read"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC files are not read"),
        (b"\x93NUMPY\1\0\x08\0{'descr'", "not an .npy file of plain numbers"),
        (png(PIXELS, 8, claimed_size=(13_400, 13_400)), "limit is 178 megapixels"),
    ],
    ids=["empty", "text", "colour floats", "NaN", "PDF", "SVG", "HEIC", "npy", "oversized"],
)
def test_an_unusable_file_gets_one_line_with_its_name_and_the_cause(content, cause, read):
    with pytest.raises(InputError, match=ONE_LINE) as refusal:
        read(content)
    assert cause in str(refusal.value).rpartition("picture.png")[2]


def test_a_picture_from_a_pipe():
    reader, writer = os.pipe()
    os.write(writer, FILES["16-bit PNG"])
    os.close(writer)
    assert_array_equal(read_pixels(f"/dev/fd/{reader}"), PIXELS * np.uint16(250))
    os.close(reader)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"picture\.png: No such file"):
        read_pixels(tmp_path / "picture.png")


@pytest.mark.filterwarnings("ignore:::PIL")
@pytest.mark.parametrize("form", FILES)
def test_a_truncated_file_is_refused_unless_every_pixel_is_there(form, read, capfd):
    content = FILES[form]
    whole, refusals = read(content), []
    for length in range(0, len(content), 3):
        try:
            assert_array_equal(read(content[:length]), whole)
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 0.9 * len(content) / 3
    assert all("picture.png: " in line and "\n" not in line for line in refusals)
    assert capfd.readouterr().err == ""


@pytest.mark.filterwarnings("ignore:::PIL", "ignore::escher_ising.errors.Notice")
@pytest.mark.parametrize("form", FILES)
def test_a_wrong_byte_in_a_header_gives_a_picture_or_one_line(form, read, monkeypatch):
    monkeypatch.setattr("PIL.Image.MAX_IMAGE_PIXELS", 10_000)  # the byte may be part of the size
    refusals = []
    for position in range(150):
        content = bytearray(FILES[form])
        content[position] ^= 0x55
        try:
            assert as_picture(read(content)).size > 0
        except InputError as error:
            refusals.append(str(error))
    assert refusals
    assert all("picture.png: " in line and "\n" not in line for line in refusals)


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [folder / name for name in names]


def test_a_folder_gives_its_pictures_at_any_depth_in_order(tmp_path):
    pictures = make(tmp_path, "B.JPG", "a.png", "c.png/d.Tiff", "phone.heic", "图.webp")
    make(tmp_path, "Thumbs.db", ".DS_Store", "._a.png", ".cache/e.png", "labels.csv", "README")
    assert find_pictures(tmp_path) == find_pictures([str(tmp_path)]) == pictures


def test_files_that_are_named_are_kept_as_they_come(tmp_path):
    named = [*make(tmp_path, "z.dat", ".hidden.png"), tmp_path / "missing.png"]
    assert find_pictures(named) == named


def test_links_are_followed_but_not_in_a_circle(tmp_path):
    make(tmp_path, "store/a.png", "set/b.png")
    (tmp_path / "set/linked").symlink_to(tmp_path / "store")
    (tmp_path / "store/back").symlink_to(tmp_path / "set")
    assert [path.name for path in find_pictures(tmp_path / "set")] == ["b.png", "a.png"]


def test_a_locked_folder_does_not_hide_the_others(tmp_path, monkeypatch):
    _, picture = make(tmp_path, "locked/a.png", "z.png")
    monkeypatch.setattr(os, "access", lambda path, mode: path.name != "locked")  # root may read all
    assert find_pictures(tmp_path) == [tmp_path / "locked", picture]


def test_a_link_to_a_folder_that_cannot_be_reached_is_named(tmp_path):
    (picture,) = make(tmp_path, "z.png")
    (link := tmp_path / "drive").symlink_to(tmp_path / "unmounted/photos")
    assert find_pictures(tmp_path) == [link, picture]
    with pytest.raises(InputError, match="drive: No such file"):
        read_pixels(link)


def test_a_picture_counts_once_however_it_is_named(tmp_path):
    first, second = make(tmp_path, "a.png", "set/b.png")
    (tmp_path / "set/link.png").symlink_to(first)
    (tmp_path / "set/twin.png").hardlink_to(first)
    named = [first, tmp_path / "set/../a.png", tmp_path, tmp_path / "set", second]
    assert find_pictures(named) == [first, second]


def test_our_plots_and_dithers_are_left_out_unless_they_are_meant(tmp_path):
    plot, dither = tmp_path / "plot.png", tmp_path / "out/dither.png"
    write_png(plot, np.eye(2), kind="plot")
    with pytest.raises(InputError, match="only this program's plots"):
        find_pictures(tmp_path)
    write_png(dither, np.eye(2) > 0, kind="dither")
    (photo,) = make(tmp_path, "photo.jpg")
    with pytest.warns(Notice, match=r"left out .*dither\.png and 1 more"):
        assert find_pictures(tmp_path) == [photo]
    with pytest.warns(Notice, match="because it was named"):
        assert find_pictures([photo, plot]) == [photo, plot]
    assert find_pictures(dither.parent) == [dither]


def test_a_folder_without_pictures(tmp_path):
    make(tmp_path, "Thumbs.db")
    with pytest.raises(InputError, match="no pictures"):
        find_pictures(tmp_path)


@pytest.mark.parametrize(("shape", "bits"), [((5, 7), 8), ((5, 7), 16), ((5, 7, 3), 8)])
def test_a_written_picture_reads_back(shape, bits, tmp_path, rng):
    picture = rng.random(shape, np.float32)
    write_png(tmp_path / "a.png", picture, bits)
    assert_allclose(as_picture(read_pixels(tmp_path / "a.png")), picture, atol=0.51 / 2**bits)


@pytest.mark.parametrize("picture", [np.array([[False, True]]), np.array([[-1, 1]], np.int8)])
def test_two_levels_are_written_from_a_device_as_black_and_white(picture, tmp_path, cupy):
    write_png(tmp_path / "a.PNG", cupy.asarray(picture))
    assert read_pixels(tmp_path / "a.PNG").tolist() == [[0, 255]]


def test_a_png_is_not_written_under_another_suffix(tmp_path):
    with pytest.raises(InputError, match=r"must end in \.png"):
        write_png(tmp_path / "a.jpg", np.zeros((2, 2)))
    assert not any(tmp_path.iterdir())
