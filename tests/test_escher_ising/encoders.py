"""Picture files as bytes, with the forms of PNG and TIFF that Pillow reads but cannot write."""

import io
import struct
import zlib

import numpy as np
from PIL import Image


def pillow(pixels, kind, mode=None, **options):
    image, file = Image.fromarray(pixels), io.BytesIO()
    (image.convert(mode) if mode else image).save(file, kind, **options)
    return file.getvalue()


def packed_rows(pixels, bits):
    rows = pixels.reshape(len(pixels), -1)
    digits = rows[..., None].astype(int) >> np.arange(bits)[::-1] & 1
    return np.packbits(digits.reshape(len(pixels), -1), axis=1)


def png(pixels, bits, key=(), claimed_size=None):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + zlib.crc32(name + body).to_bytes(4)

    height, width, channels = np.atleast_3d(pixels).shape
    colour_type = {1: 0, 2: 4, 3: 2, 4: 6}[channels]
    header = struct.pack(">IIBB3x", *(claimed_size or (width, height)), bits, colour_type)
    rows = np.pad(packed_rows(pixels, bits), ((0, 0), (1, 0)))  # each starts with its filter, 0
    chunks = [chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND", b"")]
    if key:
        chunks.insert(1, chunk(b"tRNS", np.array(key, ">u2").tobytes()))
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def tiff(pixels, order="<", bits=None, white_is_zero=False, deflate=False):
    """One strip, after the tags, as ImageJ and tifffile lay it out."""
    height, width, channels = np.atleast_3d(pixels).shape
    stored = packed_rows(pixels, bits) if bits else pixels.astype(pixels.dtype.newbyteorder(order))
    strip = zlib.compress(stored.tobytes()) if deflate else stored.tobytes()
    tags = {
        **{256: width, 257: height, 258: bits or 8 * pixels.itemsize, 259: 8 if deflate else 1},
        **{262: 2 if channels == 3 else int(not white_is_zero), 273: 134, 277: channels},
        **{278: height, 279: len(strip), 339: "uif".index(pixels.dtype.kind) + 1},
    }
    entries = [struct.pack(order + "HHIH2x", tag, 3, 1, value) for tag, value in tags.items()]
    header = {"<": b"II", ">": b"MM"}[order] + struct.pack(order + "HIH", 42, 8, len(tags))
    return header + b"".join(entries) + bytes(4) + strip


def colour_tiff(pixels, order="<", planes=False, deflate=False, tiled=False, more=()):
    """16 bits, in strips of 4 rows or in tiles of 16 × 16, before the tags, as libtiff has it."""
    height, width, channels = pixels.shape
    if tiled:
        pixels = np.pad(pixels, ((0, -height % 16), (0, -width % 16), (0, 0)))
    rows, columns = (16, 16) if tiled else (4, width)
    parts = [
        plane[top : top + rows, left : left + columns].astype(order + "u2").tobytes()
        for plane in (np.moveaxis(pixels, 2, 0) if planes else [pixels])
        for top in range(0, height, rows)
        for left in range(0, width, columns)
    ]
    parts = [zlib.compress(part) for part in parts] if deflate else parts
    sizes, data, entries = np.array([len(part) for part in parts]), b"".join(parts), b""
    starts = 8 + sizes.cumsum() - sizes
    tags = {256: width, 257: height, 258: [16] * channels, 259: 8 if deflate else 1, 262: 2}
    tags |= {277: channels, 284: 1 + planes, **dict(more)}
    tags |= (
        {322: 16, 323: 16, 324: starts, 325: sizes} if tiled else {273: starts, 278: 4, 279: sizes}
    )
    for tag, values in sorted(tags.items()):
        field = np.array(values, order + "u2").tobytes()
        if len(field) > 4:
            field, data = struct.pack(order + "I", 8 + len(data)), data + field
        entries += struct.pack(order + "HHI4s", tag, 3, np.size(values), field)
    header = {"<": b"II", ">": b"MM"}[order] + struct.pack(order + "HI", 42, 8 + len(data))
    return header + data + struct.pack(order + "H", len(tags)) + entries + bytes(4)


def pnm(pixels, white=65535, plain=False):
    kind = (2 if pixels.ndim == 2 else 3) + (0 if plain else 3)
    text = "\n# a comment\n".join(" ".join(map(str, row.ravel())) for row in pixels)
    header = f"P{kind} {pixels.shape[1]} {len(pixels)} {white}\n".encode()
    return header + (text.encode() if plain else pixels.astype(">u2").tobytes())
