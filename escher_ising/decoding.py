"""From the bytes of a picture file to its pixels: Pillow, and what Pillow leaves undone."""

import io
import sys
from collections.abc import Callable
from itertools import islice, zip_longest
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageFile, TiffImagePlugin
from PIL.ExifTags import Base as Tag

from escher_ising.backend import Array
from escher_ising.deep_pixels import is_compressed_in_planes, is_deep_pnm, plane_files, pnm_pixels
from escher_ising.pixels import PLAIN_MODES, at_depth, plain_pixels, with_missing

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "TIFF", "WEBP")
TURNS = ("FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_270")
TURNS_BY_ORIENTATION = dict(enumerate((*TURNS, "TRANSVERSE", "ROTATE_90"), start=2))  # EXIF's
OTHER_BYTE_ORDER = {
    "16B": "16L",
    "16L": "16B",
    "16N": "16B" if sys.byteorder == "little" else "16L",
}
PREMULTIPLIED = 1  # a TIFF's ExtraSamples, where the colour is stored times its alpha
GDAL_NODATA = 42113  # the TIFF tag in which maps declare the value that stands for "no data"


def open_image(file: BinaryIO) -> ImageFile.ImageFile:
    """Pillow's image, from the start of the file, with its pixels still to be read."""
    # A grey TIFF of 64-bit floats is what NumPy's users save. Pillow can unpack it, but its table
    # of TIFF forms lacks the line, and it has no other way to be told. No existing line changes.
    TiffImagePlugin.OPEN_INFO.setdefault((b"II", 1, (3,), 1, (64,), ()), ("F", "F;64F"))
    return Image.open(file, formats=FORMATS)


def decode(image: ImageFile.ImageFile, file: BinaryIO) -> Array:
    """The image's current page, with what its tags say of no-data and of depth."""
    if is_deep_pnm(image):
        return pnm_pixels(image, file)
    tags, pixels = getattr(image, "tag_v2", {}), _stored_pixels(image, file)
    if GDAL_NODATA in tags:
        with np.errstate(over="ignore"):  # the lowest double is -inf in float32, as its pixels are
            is_no_data = pixels == float(tags[GDAL_NODATA].strip("\0"))
        return with_missing(pixels, is_no_data.all(axis=2) if pixels.ndim == 3 else is_no_data)
    return at_depth(pixels, 4095) if tags.get(Tag.BitsPerSample) == (12,) else pixels


def _stored_pixels(image: ImageFile.ImageFile, file: BinaryIO) -> Array:
    """Upright and at their own depth: grey or RGB, and alpha if there is any."""
    _check_strips(image, size=file.seek(0, io.SEEK_END))
    layout = _layout(image.tile[0]) if image.tile else ""
    if layout == "LA;16B":  # read as four bytes a pixel
        return _unpack_as(file, image.tell(), lambda _: "RGBA").view(">u2").astype(np.uint16)
    if image.mode.startswith(("I", "F")):
        pixels = _deep_grey(image)
    elif image.mode in ("RGB", "RGBA") and layout[-3:] in OTHER_BYTE_ORDER:
        pixels = _deep_colour(image, file)
    elif image.mode in PLAIN_MODES:
        pixels = np.asarray(_upright(image))
    else:  # one bit, a palette, CMYK, ...
        return plain_pixels(_upright(image))
    key = image.info.get("transparency")
    return pixels if key is None else _with_alpha(pixels, key, layout)


def _check_strips(image: Image.Image, size: int) -> None:
    """Refuse a compressed TIFF that is cut short, before libtiff prints lines of its own."""
    tags = getattr(image, "tag_v2", {})
    starts = tags.get(Tag.StripOffsets) or tags.get(Tag.TileOffsets, ())
    lengths = tags.get(Tag.StripByteCounts) or tags.get(Tag.TileByteCounts, ())
    end = max(map(sum, zip_longest(starts, lengths, fillvalue=1)), default=size + 1)
    if end > size and tags.get(Tag.Compression, 1) != 1:
        raise EOFError("image file is truncated")


def _upright(image: Image.Image) -> Image.Image:
    """`ImageOps.exif_transpose` also writes the tags back, and fails on those of some cameras."""
    image.load()  # this turns a TIFF, and removes its tag
    turn = TURNS_BY_ORIENTATION.get(image.getexif().get(Tag.Orientation, 1))
    return image.transpose(Image.Transpose[turn]) if turn else image


def _deep_grey(image: Image.Image) -> Array:
    """More than 8 bits. Pillow heeds neither a TIFF's white-is-zero here, nor its lack of sign."""
    tags = getattr(image, "tag_v2", {})
    pixels = np.asarray(_upright(image), np.uint16 if image.mode.startswith("I;16") else None)
    if image.mode == "I" and tags.get(Tag.SampleFormat, (1,)) == (1,):
        pixels = pixels.view(np.uint32)
    if tags.get(Tag.PhotometricInterpretation) == 0:
        return 1 - pixels if image.mode == "F" else ~pixels
    return pixels


def _deep_colour(image: Image.Image, file: BinaryIO) -> Array:
    """Of 16-bit colour Pillow keeps the high bytes. Told the wrong byte order, it keeps the low."""
    tags = getattr(image, "tag_v2", {})
    if is_compressed_in_planes(tags):
        planes = islice(plane_files(tags, file), len(image.mode))
        pixels = np.dstack([_deep_grey(open_image(plane)) for plane in planes])
    else:  # "a" is premultiplied alpha, which Pillow would divide out of each byte
        high = _unpack_as(file, image.tell(), lambda old: old.replace("a", "A"))
        low = _unpack_as(file, image.tell(), lambda old: _swapped(old.replace("a", "A")))
        pixels = high.astype(np.uint16) << 8 | low
    if tags.get(Tag.ExtraSamples, ())[:1] == (PREMULTIPLIED,):
        colour, alpha = pixels[..., :3], np.maximum(pixels[..., 3:], 1)
        colour[...] = np.rint(colour * (np.float32(65535) / alpha)).clip(0, 65535)
    return pixels


def _swapped(layout: str) -> str:
    return layout[:-3] + OTHER_BYTE_ORDER[layout[-3:]]


def _with_alpha(pixels: Array, key: Any, layout: str) -> Array:
    """A PNG may name one grey or colour, the key, as transparent."""
    if layout in ("L;2", "L;4"):  # the pixels come scaled to 8 bits, and the key may not
        white = 2 ** int(layout[-1]) - 1
        key = (key & white) * 255 // white
    opaque = (np.atleast_3d(pixels) != np.array(key)).any(axis=2)
    return np.dstack([pixels, opaque.astype(pixels.dtype) * np.iinfo(pixels.dtype).max])


def _layout(tile: Any) -> str:
    """Pillow's name for how a part of the file holds its pixels, such as "RGB;16B"."""
    return str(tile.args[0] if isinstance(tile.args, tuple) else tile.args)


def _unpack_as(file: BinaryIO, page: int, new_layout: Callable[[str], str]) -> Array:
    """The pixels, as if the file held them in another layout.

    Pillow has no 16-bit colour. Without this, 12 bits stored in 16 would keep 4 of them.
    """
    image = open_image(file)
    image.seek(page)
    for index, tile in enumerate(image.tile):
        others = tile.args[1:] if isinstance(tile.args, tuple) else ()
        image.tile[index] = tile._replace(args=(new_layout(_layout(tile)), *others))
    return np.asarray(_upright(image))
