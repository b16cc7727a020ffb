"""The 16-bit files of which Pillow can be made to keep only 8 bits: deep PNM, and TIFF in planes.

Of a camera's 12 bits stored in 16, that would leave 4.
"""

import io
import re
import struct
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

import numpy as np
from PIL import ImageFile
from PIL.ExifTags import Base as Tag

from escher_ising.backend import Array
from escher_ising.pixels import at_depth

SHARED_BY_PLANES = (
    *(Tag.ImageWidth, Tag.ImageLength, Tag.Orientation, Tag.Compression, Tag.Predictor),
    *(Tag.RowsPerStrip, Tag.TileWidth, Tag.TileLength),
)
PLANAR = 2  # a TIFF's PlanarConfiguration, where each channel is stored apart
LONG = 4  # a TIFF's code for 32-bit values


def is_deep_pnm(image: ImageFile.ImageFile) -> bool:
    return image.format == "PPM" and image.mode in ("I", "RGB") and _white_of(image) > 255


def pnm_pixels(image: ImageFile.ImageFile, file: BinaryIO) -> Array:
    """A white of 65535 says only how the values are stored. Any other is the picture's own."""
    channels, white = len(image.getbands()), _white_of(image)
    shape, count = (image.height, image.width), image.height * image.width * channels
    file.seek(image.tile[0].offset)
    if image.tile[0].codec_name == "ppm_plain":
        values = np.array(re.sub(rb"#.*", b"", file.read()).split()[:count]).astype(np.uint32)
    else:
        values = np.frombuffer(file.read(2 * count), ">u2")
    if len(values) < count:
        raise EOFError("image file is truncated")
    pixels = (
        values.clip(0, white).astype(np.uint16).reshape(shape if channels == 1 else (*shape, -1))
    )
    return pixels if white == 65535 else at_depth(pixels, white)


def _white_of(image: Any) -> int:
    """Pillow notes it only where it would rescale the values."""
    tile = image.tile[0]
    return tile.args[-1] if tile.codec_name != "raw" else 65535 if image.mode == "I" else 255


def is_compressed_in_planes(tags: Mapping[int, Any]) -> bool:
    return tags.get(Tag.PlanarConfiguration) == PLANAR and tags.get(Tag.Compression, 1) != 1


def plane_files(tags: Any, file: BinaryIO) -> Iterator[BinaryIO]:
    """Each channel of such a TIFF page as a grey TIFF of its own, still compressed."""
    strips, tiles = (Tag.StripOffsets, Tag.StripByteCounts), (Tag.TileOffsets, Tag.TileByteCounts)
    starts, lengths = strips if Tag.StripOffsets in tags else tiles
    grey: dict[int, Any] = {tag: [tags[tag]] for tag in SHARED_BY_PLANES if tag in tags}
    grey |= {Tag.BitsPerSample: [16], Tag.PhotometricInterpretation: [1]}
    places = np.stack([tags[starts], tags[lengths]], axis=1)
    for own in np.split(places, tags[Tag.SamplesPerPixel]):
        data = bytearray()
        for start, length in own:
            file.seek(start)
            data += file.read(length)
        sizes = own[:, 1]
        yield _tiff(tags.prefix, data, grey | {starts: 8 + sizes.cumsum() - sizes, lengths: sizes})


def _tiff(prefix: bytes, data: bytearray, tags: Mapping[int, Any]) -> BinaryIO:
    """A header of 8 bytes, the data, the tags' values that need more than 4 bytes, and the tags."""
    order, entries = "<" if prefix == b"II" else ">", []
    data += bytes(len(data) % 2)
    for tag, values in sorted(tags.items()):
        value = values[0] if len(values) == 1 else 8 + len(data)
        entries.append(struct.pack(order + "HHII", tag, LONG, len(values), value))
        data += np.array(values, order + "u4").tobytes()
    header = prefix + struct.pack(order + "HI", 42, 8 + len(data))
    directory = struct.pack(order + "H", len(entries)) + b"".join(entries) + bytes(4)
    return io.BytesIO(header + data + directory)
