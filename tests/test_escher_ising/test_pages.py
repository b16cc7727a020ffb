import io

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, TiffImagePlugin

from escher_ising.errors import InputError, Notice
from escher_ising.files import check_output
from escher_ising.images import find_pictures, is_picture, read_pixels
from escher_ising.pixels import as_grey

PAGES = np.random.default_rng(0).integers(20, 230, (3, 12, 18), dtype=np.uint8)
FORMS = {
    "a.tif": {},
    "lzw.tif": {"compression": "tiff_lzw"},
    "a.gif": {},
    "a.png": {},
    "a.webp": {"lossless": True},
    "a.npy": {},
}


def save_stack(path, pages=PAGES, **options):
    first, *others = map(Image.fromarray, pages)
    if path.suffix == ".npy":
        np.save(path, pages)
    else:
        first.save(path, save_all=True, append_images=others, **options)
    return path


@pytest.mark.parametrize("name", FORMS)
def test_every_page_is_a_picture_in_any_order(name, tmp_path):
    path = save_stack(tmp_path / name, **FORMS[name])
    pages = find_pictures([path, f"{path}[1]"])
    assert [page.name for page in pages] == [f"{name}[{n}]" for n in range(3)]
    for number in (0, 1, 2, 2, 1):
        assert_allclose(as_grey(read_pixels(pages[number])), PAGES[number] / 255, atol=2e-7)
    with pytest.raises(InputError, match="no such page"):
        read_pixels(f"{path}[3]")
    with pytest.warns(Notice, match="first of 3 pages"):
        assert_array_equal(read_pixels(path), read_pixels(pages[0]))
    with pytest.raises(InputError, match="also an input"):
        check_output(path, pages[1:])
    assert is_picture(pages[1]) == (name != "a.npy")


def test_pages_may_differ_and_a_stack_may_change(tmp_path):
    for pages in (PAGES, [PAGES[0], PAGES[1].T * np.uint16(200), PAGES.transpose(1, 2, 0)]):
        found = find_pictures(save_stack(tmp_path / "a.tif", pages))
        for path, page in zip(found, pages, strict=True):
            assert_array_equal(read_pixels(path), page)


def test_thumbnails_and_a_phone_s_previews_are_no_pages(tmp_path):
    with TiffImagePlugin.AppendingTiffWriter(stack := io.BytesIO()) as file:
        for kind, page in enumerate((PAGES[0], PAGES[0, ::2, ::2])):
            Image.fromarray(page).save(file, "TIFF", tiffinfo={254: kind})
            file.newFrame()
    (tmp_path / "map.tif").write_bytes(stack.getvalue())
    save_stack(tmp_path / "phone.jpg", format="MPO")
    assert [path.name for path in find_pictures(tmp_path)] == ["map.tif", "phone.jpg"]


@pytest.mark.filterwarnings("ignore:::PIL")
def test_a_stack_that_is_cut_short_names_its_damaged_page(tmp_path):
    path = save_stack(tmp_path / "a.tif")
    path.write_bytes(path.read_bytes()[:-330])
    *whole, last = find_pictures(path)
    assert_array_equal([read_pixels(page) for page in whole], PAGES[:2])
    with pytest.raises(InputError, match=r"a\.tif\[2\]: the picture is damaged"):
        read_pixels(last)


@pytest.mark.parametrize("pixels", [PAGES[0], PAGES.transpose(1, 2, 0) / 255])
def test_an_npy_file_of_one_picture(pixels, tmp_path):
    np.save(path := tmp_path / "a.npy", pixels)
    assert find_pictures(path) == [path]
    assert_array_equal(read_pixels(path), pixels, strict=True)


def test_an_npy_file_past_the_limit_is_refused_unread(tmp_path):
    np.lib.format.open_memmap(tmp_path / "a.npy", "w+", np.uint8, (13_400, 13_400))
    with pytest.raises(InputError, match="limit is 178 megapixels"):
        read_pixels(tmp_path / "a.npy")
