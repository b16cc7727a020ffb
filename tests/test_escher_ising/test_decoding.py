"""However a picture was saved, it gives the clean picture's pixels."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from escher_ising.errors import InputError
from escher_ising.images import write_png
from escher_ising.pixels import as_grey, as_picture
from tests.test_escher_ising.encoders import colour_tiff, pillow, png, pnm, tiff

# Neither black nor white occurs, so a picture that has been stretched is told from the clean one.
COLOUR = np.random.default_rng(0).integers(20, 230, (12, 18, 3), dtype=np.uint8)
GREY = COLOUR[..., 0].copy()
OPAQUE, NO_INK = np.full_like(GREY, 255), np.zeros_like(COLOUR)


def deep(pixels, white=65535):
    return np.rint(pixels / 255 * white).astype(np.uint16)


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return tags


def shuffled_palette(kind):
    order = np.random.default_rng(1).permutation(256).astype(np.uint8)
    image, file = Image.fromarray(np.argsort(order).astype(np.uint8)[GREY]), io.BytesIO()
    image.putpalette(order.repeat(3).tobytes())
    image.save(file, kind)
    return file.getvalue()


def palette_of_alphas():
    image, file = Image.fromarray(~GREY), io.BytesIO()
    image.putpalette(bytes(3 * 256))
    image.save(file, "PNG", transparency=bytes(range(256)))
    return file.getvalue()


GREY_FILES = {
    **{kind: pillow(GREY, kind) for kind in ("PNG", "TIFF", "GIF", "BMP", "PPM")},
    **{f"palette {kind}": shuffled_palette(kind) for kind in ("PNG", "TIFF", "GIF", "BMP")},
    **{f"{mode} PNG": pillow(GREY, "PNG", mode) for mode in ("LA", "RGB", "RGBA")},
    "WebP": pillow(GREY, "WEBP", lossless=True),
    "LZW TIFF": pillow(GREY, "TIFF", compression="tiff_lzw"),
    "16-bit PNG": png(deep(GREY), 16),
    "16-bit PNG with alpha": png(deep(np.dstack([GREY, OPAQUE])), 16),
    "16-bit PGM": pnm(deep(GREY)),
    "16-bit TIFF": tiff(deep(GREY)),
    "16-bit big-endian TIFF": tiff(deep(GREY), ">"),
    "8-in-16 PNG": png(GREY, 16),
    "signed 32-bit TIFF": tiff(GREY.astype(np.int32)),
    "float TIFF": tiff(GREY / np.float32(255)),
    "float TIFF to 255": tiff(GREY.astype(np.float32), ">"),
    "double TIFF": tiff(GREY / 255),
    "deflated double TIFF": tiff(GREY / 255, deflate=True),
    "white-is-zero TIFF": tiff(~GREY, white_is_zero=True),
    "white-is-zero 16-bit TIFF": tiff(~deep(GREY), white_is_zero=True),
    "white-is-zero float TIFF": tiff(~GREY / np.float32(255), white_is_zero=True),
    "black ink in alpha": pillow(np.dstack([NO_INK, ~GREY]), "PNG"),
    "white ink in alpha": pillow(np.dstack([OPAQUE, GREY]), "PNG"),
    "16-bit ink in alpha": png(deep(np.dstack([NO_INK, ~GREY])), 16),
    "ink in alpha, WebP": pillow(np.dstack([NO_INK, ~GREY]), "WEBP", lossless=True),
    "ink in alpha, TIFF": pillow(np.dstack([NO_INK, ~GREY]), "TIFF"),
    "ink in a palette's alpha": palette_of_alphas(),
}
COLOUR_FILES = {
    **{kind: pillow(COLOUR, kind) for kind in ("PNG", "TIFF", "BMP", "PPM")},
    "WebP": pillow(COLOUR, "WEBP", lossless=True),
    "CMYK TIFF": pillow(COLOUR, "TIFF", "CMYK"),
    "16-bit PNG": png(deep(COLOUR), 16),
    "alpha left at zero": pillow(np.dstack([COLOUR, 0 * GREY]), "PNG"),
}
DEEP_WRITERS = {
    "PNG": lambda pixels: png(pixels, 16),
    "PNM": pnm,
    "plain PNM": lambda pixels: pnm(pixels, plain=True),
    "TIFF": tiff,
    "big-endian TIFF": lambda pixels: tiff(pixels, ">"),
    "deflated TIFF": lambda pixels: tiff(pixels, deflate=True),
    "deflated big-endian TIFF": lambda pixels: tiff(pixels, ">", deflate=True),
}


@pytest.mark.parametrize("form", GREY_FILES)
def test_grey_pictures(form, read):
    assert_allclose(as_grey(read(GREY_FILES[form])), GREY / 255, atol=2e-7)


@pytest.mark.parametrize("form", COLOUR_FILES)
def test_colour_pictures(form, read):
    assert_allclose(as_picture(read(COLOUR_FILES[form])), COLOUR / 255, atol=2e-7)


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg(mode, progressive, read):
    content = pillow(GREY, "JPEG", mode, quality=100, progressive=progressive)
    assert_allclose(as_grey(read(content)), GREY / 255, atol=2.1 / 255)


@pytest.mark.parametrize("form", DEEP_WRITERS)
@pytest.mark.parametrize("shape", [(5, 7), (5, 7, 3)])
def test_all_sixteen_bits_are_kept(form, shape, read, rng):
    pixels = rng.integers(0, 65536, shape, dtype=np.uint16)
    assert_array_equal(read(DEEP_WRITERS[form](pixels)), pixels, strict=True)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("deflate", [False, True])
@pytest.mark.parametrize("tiled", [False, True])
def test_all_sixteen_bits_are_kept_in_planes(order, deflate, tiled, read, rng):
    pixels = rng.integers(0, 65536, (18, 21, 3), dtype=np.uint16)
    found = read(colour_tiff(pixels, order, True, deflate, tiled, more={274: 6}))
    assert_array_equal(found, np.rot90(pixels, -1), strict=True)


@pytest.mark.parametrize(("planes", "deflate"), [(False, False), (False, True), (True, True)])
def test_premultiplied_alpha_is_divided_out_at_sixteen_bits(planes, deflate, read, rng):
    colour, alpha = rng.integers(4096, size=(6, 7, 3)), rng.integers(2**15, 2**16, (6, 7, 1))
    stored = np.dstack([np.rint(colour * alpha / 65535), alpha])
    found = read(colour_tiff(stored, planes=planes, deflate=deflate, more={338: 1}))
    assert_allclose(found, np.dstack([colour, alpha]), atol=1)


@pytest.mark.parametrize("plain", [False, True])
def test_a_deep_ppm_has_its_stated_white_and_must_be_whole(plain, read):
    content = pnm(deep(COLOUR // 8, 1000), 1000, plain)
    assert_allclose(as_picture(read(content)), COLOUR // 8 / 255, atol=0.51 / 1000)
    with pytest.raises(InputError, match="truncated"):
        read(content[:-40])


@pytest.mark.parametrize("channels", [2, 4])
def test_all_sixteen_bits_are_kept_beside_alpha(channels, read, rng):
    pixels = rng.integers(0, 65536, (5, 7, channels), dtype=np.uint16)
    assert_array_equal(read(png(pixels, 16)), pixels, strict=True)


@pytest.mark.parametrize("form", DEEP_WRITERS)
@pytest.mark.parametrize("clean", [GREY, COLOUR], ids=["grey", "colour"])
@pytest.mark.parametrize("white", [1023, 4095, 16383])
def test_fewer_bits_in_sixteen(form, clean, white, read):
    content = DEEP_WRITERS[form](deep(clean, white))
    assert_allclose(as_picture(read(content)), clean / 255, atol=0.51 / white)


@pytest.mark.parametrize("clean", [GREY, GREY // 8], ids=["bright", "dark"])
def test_a_stated_depth_is_not_guessed(clean, read, tmp_path):
    pgm = pnm(deep(clean, 1023), 1023)
    write_png(tmp_path / "ours.png", clean / 255 + 1e-4, 16, kind="pattern")
    for content in (tiff(deep(clean, 4095), bits=12), pgm, (tmp_path / "ours.png").read_bytes()):
        assert_allclose(as_grey(read(content)), clean / 255, atol=0.51 / 1023)


@pytest.mark.parametrize(
    ("pixels", "value"),
    [
        *[(GREY, "0"), (COLOUR, "255"), (deep(GREY), "65535"), (GREY.astype(np.int32), "-9999")],
        *[(GREY / np.float32(255), value) for value in ("-3.4028234663852886e+38", "nan", "-inf")],
    ],
)
def test_declared_no_data_is_missing(pixels, value, read):
    spoilt = pixels.copy()
    spoilt[:3] = float(value)
    found = read(pillow(spoilt, "TIFF", tiffinfo={42113: value}))
    assert np.isnan(found[:3]).all()
    assert_allclose(as_picture(found)[3:], as_picture(pixels)[3:], atol=2e-7)


def test_unsigned_32_bits_keep_their_order(read):
    pixels = np.array([[0, 2**31 - 1, 2**31, 2**32 - 1]], np.uint32)
    assert_allclose(as_grey(read(tiff(pixels))), [[0, 0.5, 0.5, 1]])


@pytest.mark.parametrize("bits", [1, 2, 4])
def test_fewer_than_eight_bits(bits, read):
    levels, white = GREY >> (8 - bits), 2**bits - 1
    negative = tiff(white - levels, bits=bits, white_is_zero=True)
    for content in (png(levels, bits), tiff(levels, bits=bits), negative):
        assert_allclose(as_grey(read(content)), levels / white, atol=1e-7)


@pytest.mark.parametrize("kind", ["PNG", "GIF", "BMP", "PPM", "TIFF"])
def test_one_bit(kind, read):
    options = {"compression": "group4"} if kind == "TIFF" else {}
    assert_array_equal(as_grey(read(pillow(GREY > 127, kind, **options))), GREY > 127)


@pytest.mark.parametrize("bits", [2, 4, 8, 16])
def test_a_grey_key_is_transparent(bits, read):
    white = 2**bits - 1
    content = png(np.array([[0, 1, 2, white]]), bits, key=[2])
    assert_allclose(as_grey(read(content)), [[0, 1 / white, 1, 1]], atol=1e-7)


@pytest.mark.parametrize("bits", [8, 16])
def test_a_colour_key_hides_that_colour_alone(bits, read):
    white = 2**bits - 1
    pixels = np.array([[[1, 2, white], [1, 3, white], [0, 0, 0]]])
    expected = [[[1, 1, 1], pixels[0, 1] / white, [0, 0, 0]]]
    assert_allclose(as_picture(read(png(pixels, bits, key=[1, 2, white]))), expected, atol=1e-7)


@pytest.mark.parametrize("kind", ["PNG", "GIF"])
def test_a_transparent_entry_of_a_palette(kind, read):
    content = pillow(GREY, kind, "P", transparency=int(GREY[0, 0]), optimize=False)
    assert_allclose(as_grey(read(content)), np.where(GREY[0, 0] == GREY, 255, GREY) / 255)


# How the upright picture is stored under each EXIF orientation.
STORED = [GREY, GREY[:, ::-1], GREY[::-1, ::-1], GREY[::-1]]
STORED += [GREY.T, np.rot90(GREY), GREY[::-1, ::-1].T, np.rot90(GREY, -1)]


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *[("PNG", {}), ("JPEG", {"quality": 100}), ("WEBP", {"lossless": True})],
        *[("TIFF", {}), ("TIFF", {"compression": "tiff_lzw"})],
    ],
)
def test_exif_orientation(kind, options, orientation, read):
    content = pillow(STORED[orientation - 1], kind, exif=exif(orientation), **options)
    assert_allclose(as_grey(read(content)), GREY / 255, atol=2.1 / 255)


def test_an_exif_tag_of_the_wrong_type_does_no_harm(read):
    tags = exif(6)
    tags[0x010F] = "72"
    resolution_as_text = tags.tobytes().replace(b"\x01\x0f\x00\x02", b"\x01\x1a\x00\x02")
    assert resolution_as_text != tags.tobytes()
    content = pillow(STORED[5], "PNG", exif=resolution_as_text)
    assert_array_equal(read(content), GREY)
